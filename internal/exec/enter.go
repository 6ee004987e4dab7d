package exec

import (
	"fmt"

	"github.com/archebt/arche-bt/internal/program"
)

// enter starts node i from scratch, goes on to the end of its block (see [program.Flow]), and returns the answer
// of that. If it is running, the cursor of the lane has been moved to where it waits; if not, it is untouched.
// A node sets up its memory here, which is why a halt has nothing to reset.
func (m *Machine) enter(i index) (answer result) {
	if !m.careful {
		return m.run(m.flow[i].First)
	}
	if i, answer = m.stepTo(i, pending); i == none {
		return answer
	}
	return m.run(i)
}

// run is [Machine.enter] from a node that a jump leads to.
func (m *Machine) run(i index) (answer result) {
	for {
		switch n := &m.insts[i]; {
		case n.Op == program.OpTask:
			if !m.links[i].mayLackInputs || m.hasInputs(i) {
				return m.move(i, program.Starting)
			}
			answer = failure
		case n.Op <= program.OpEvent:
			answer = program.Verdict(m.ask(i))
		default:
			if answer = m.begin(i, n); answer == running {
				return running
			}
		}
		if m.careful {
			i, answer = m.stepTo(i, m.noteEnd(i, answer))
		} else {
			i = m.flow[i].Next[answer&1]
		}
		if i == none {
			return answer
		}
	}
}

func (m *Machine) hasInputs(i index) bool {
	m.place.Node = uint16(i)
	return m.reaches(m.links[i].inputs)
}

// begin is [Machine.enter] for the less common nodes, kept apart so that those above stay cheap.
func (m *Machine) begin(i index, n *program.Inst) result {
	switch n.Op {
	case program.OpAction:
		return m.act(i)
	case program.OpRaise:
		return m.raise(i)
	case program.OpIdle:
		return m.rest(i)
	case program.OpConstant, program.OpFinal:
		return n.Result
	case program.OpInvert, program.OpForce, program.OpWeighted, program.OpCase, program.OpState, program.OpIf, program.OpOnHalt:
		return m.descend(i, i+1)
	case program.OpReactiveIf, program.OpTimeout:
		return m.descendIf(m.Prime(i), i, i+1)
	case program.OpReactive:
		return m.beginReactive(i, n)
	case program.OpWaitUntil:
		return m.beginWaitUntil(i)
	case program.OpUninterruptible:
		return m.beginUninterruptible(i)
	case program.OpRescoring:
		return m.beginRescoring(i)
	case program.OpMachine:
		return m.beginMachine(i, n)
	case program.OpScored:
		return m.enter(m.insts[i+1].End)
	case program.OpChance:
		return m.chance(i)
	case program.OpAssign:
		return m.assign(i)
	case program.OpCall:
		return m.beginCall(i, n)
	case program.OpWait, program.OpEdge, program.OpDelay:
		return m.beginWait(i, n)
	case program.OpCooldown:
		return m.beginCooldown(i)
	case program.OpReset:
		return program.Verdict(m.reset(n.Target()))
	case program.OpForEach:
		return m.beginForEach(i, n)
	case program.OpSwitch:
		return m.beginSwitch(i)
	case program.OpRun:
		return m.beginRun(i)
	case program.OpLimit:
		return m.beginLimit(i, n)
	case program.OpLoop:
		return m.beginLoop(i, n)
	case program.OpRandom:
		return m.beginRandom(i)
	case program.OpResuming:
		return m.beginResuming(i)
	case program.OpShuffled:
		return m.beginShuffled(i)
	case program.OpUtility:
		return m.beginUtility(i)
	case program.OpParallel:
		return m.beginParallel(i, n)
	case program.OpScope:
		return m.beginScope(i)
	case program.OpControl:
		return m.beginControl(i)
	}
	panic(m.unhandled(i))
}

// descend enters a child of node i, and returns the node's answer.
func (m *Machine) descend(i, child index) result {
	answer := m.enter(child)
	if answer == running {
		return running
	}
	return m.after(i, child, answer, true)
}

// descendIf fails unless the node is ready for its child.
func (m *Machine) descendIf(ready bool, i, child index) result {
	if !ready {
		return failure
	}
	return m.descend(i, child)
}

// after tells node i that a child has ended, and returns the node's answer.
// The result is fresh if the child was entered in this step, and so took no time.
func (m *Machine) after(i, child index, answer result, fresh bool) result {
	switch n := &m.insts[i]; n.Op {
	case program.OpReactive:
		return m.afterReactive(n, child, answer)
	case program.OpRandom, program.OpWeighted, program.OpScored, program.OpState, program.OpSwitch, program.OpCase,
		program.OpTimeout, program.OpDelay, program.OpUninterruptible, program.OpOnHalt:
		return answer
	case program.OpScope, program.OpCooldown, program.OpCall:
		m.release(i, answer)
		return answer
	case program.OpInvert:
		return program.Verdict(answer.Failed())
	case program.OpForce:
		return n.Result
	case program.OpLoop:
		return m.loop(i, child, answer, fresh)
	case program.OpMachine:
		return m.followEdges(i, child, answer, fresh)
	case program.OpIf, program.OpReactiveIf:
		return m.afterIf(i, child, answer)
	case program.OpRescoring:
		return m.afterRescoring(i, child, answer)
	case program.OpLimit:
		return m.countRun(i, answer)
	case program.OpForEach:
		return m.forEach(i, n, answer)
	case program.OpResuming:
		return m.goOn(i, child, answer, fresh)
	case program.OpShuffled:
		return m.shuffleOn(i, child, answer)
	case program.OpUtility:
		return m.tryOthers(i, child, answer)
	case program.OpControl:
		return m.control(i, child, answer, fresh)
	}
	panic(m.unhandled(i))
}

// poll asks the node that a cursor waits on for its answer.
func (m *Machine) poll(i index) result {
	switch n := &m.insts[i]; n.Op {
	case program.OpTask, program.OpIdle:
		if m.links[i].live != nil {
			return m.follow(i)
		}
		return running
	case program.OpRun:
		return m.resumeRun(i)
	case program.OpParallel:
		return m.runBranches(i, &m.lane.branches, false)
	case program.OpWait, program.OpEdge, program.OpDelay:
		return m.pollWait(i, n)
	case program.OpWaitUntil:
		return m.pollTest(i)
	}
	panic(m.unhandled(i))
}

func (m *Machine) unhandled(i index) string {
	m.place.Node = uint16(i)
	return fmt.Sprintf("the machine has no rule here for a node of kind %s", m.tree.Info[i].Kind)
}
