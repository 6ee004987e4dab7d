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
	case l.result.Ended() && (m.phase == lastPass || m.phase == resultsOnly):
		m.because(ByResult, at)
		return m.climb(at, top, l.result, false)
	case m.phase != lastPass:
		return m.climb(at, top, m.noteEnd(at, m.listen(at)), false)
	case l.result == pending && l.moved: // by an earlier pass
		return running
	case l.result == pending && m.agent.Is(agents.Placed):
		m.because(ByNextFrame, at)
	case l.result == pending:
		m.because(ByStart, at)
	default:
		return m.climb(at, top, m.noteEnd(at, m.poll(at)), false)
	}
	m.wake(at)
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
	i, was := watch.Node, m.lane.cursor
	op := m.insts[i].Op
	switch {
	case m.tree.Uninterruptible && m.holdsOff(was, watch.Child):
		m.holdOff(watch)
	case op == program.OpTimeout:
		if m.isFirstVisit(i) {
			answer, halted = m.checkTimeout(i, watch.Child, was)
		}
	default:
		answer, halted = m.checkGuards(watch, was)
	}
	if !halted {
		return running, false
	}
	return m.noteEnd(i, answer), true
}

func (m *Machine) checkGuards(watch *program.Watch, was cursor) (answer result, halted bool) {
	t, any := m.turnOf(watch)
	if !any || m.events == nil && (!t.plain || was.result != pending && m.unchanged(watch)) {
		return running, false
	}
	outer := m.asking
	switch m.reading = watch.Node; m.insts[watch.Node].Op {
	case program.OpReactive:
		answer, halted = m.checkEarlierChildren(t, was)
	case program.OpReactiveIf, program.OpRescoring, program.OpSwitch:
		answer, halted = m.checkChoice(t, was)
	case program.OpMachine:
		answer, halted = m.checkEdges(t, was)
	default:
		panic(m.unhandled(watch.Node))
	}
	m.asking = outer
	return answer, halted
}
