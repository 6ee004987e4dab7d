package exec

import (
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/program"
)

// resume goes on from the cursor of the lane at hand, and returns the answer of top, which is
// the cursor's node or an ancestor in the lane. Ancestors that can halt the
// cursor come first, outermost first: so a guard beats a result of the same frame.
func (m *Machine) resume(top index) result {
	l := m.lane
	at := l.at
	for m.tree.Uninterruptible && m.sites[at].Uninterruptible >= top {
		at = m.sites[at].Uninterruptible // what is inside has had its turn
	}
	for _, watch := range m.sites[at].Watches {
		if watch.Node < top || watch.Child == none {
			continue
		}
		if answer, halted := m.check(watch); halted {
			return m.climb(watch.Node, top, answer, false)
		}
	}
	switch {
	case at != l.at:
		return running
	case l.result.Ended():
		m.because(ByResult, at)
		return m.climb(at, top, l.result, false)
	case l.result == pending && m.agent.Is(agents.Placed):
		m.because(ByNextFrame, at)
	case l.result == pending:
		m.because(ByStart, at)
	default:
		return m.climb(at, top, m.noteEnd(at, m.poll(at)), false)
	}
	return m.climb(m.flow[at].Top, top, m.enter(at), m.flow[at].Top == at)
}

// climb hands the result of node i up to top, and returns the answer of top.
// It is fresh if the node was entered in this step.
func (m *Machine) climb(i, top index, answer result, fresh bool) result {
	for ; answer != running && i != top; fresh = false {
		if flow := &m.flow[i]; flow.Top != i {
			next := flow.Next[answer&1]
			if m.careful {
				next, answer = m.stepTo(i, answer)
			}
			if i = flow.Top; next != none {
				answer = m.run(next)
			}
		} else {
			child := i
			i = m.insts[child].Parent
			answer = m.noteEnd(i, m.after(i, child, answer, fresh))
		}
	}
	return answer
}

// check lets an ancestor of the cursor think again. If it halts its running child,
// check returns the ancestor's new answer.
func (m *Machine) check(watch *program.Watch) (answer result, halted bool) {
	i, child := watch.Node, watch.Child
	n, was := &m.insts[i], m.lane.cursor
	switch {
	case m.tree.Uninterruptible && m.holdsOff(was, child):
		m.heldOff = m.heldOff || n.Op != program.OpTimeout
	case n.Op == program.OpTimeout:
		answer, halted = m.checkTimeout(i, child, was)
	case !m.timeToRead(i), was.result != pending && m.unchanged(watch):
	case n.Op == program.OpReactive:
		answer, halted = m.checkEarlierChildren(i, child, was)
	case n.Op == program.OpReactiveIf:
		answer, halted = m.checkTest(i, child, was)
	case n.Op == program.OpMachine:
		answer, halted = m.checkEdges(i, child, was)
	default:
		panic(m.unhandled(i))
	}
	if !halted {
		return running, false
	}
	return m.noteEnd(i, answer), true
}
