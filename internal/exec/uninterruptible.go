package exec

import (
	"slices"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/program"
)

// resumeUninterruptible gives the inside of each uninterruptible node its turn, innermost first and
// before anything else. One that ends leaves its result at its own node, like a task,
// so that the guards which were held off are read before the tree goes on.
func (m *Machine) resumeUninterruptible(l *lane, top index) {
	for branch := l.branches; branch != nil; branch = branch.next {
		m.resumeUninterruptible(branch, branch.top)
	}
	m.enterLane(l)
	for i := m.sites[l.at].Uninterruptible; i >= top; i = m.sites[i].Uninterruptible {
		if answer := m.noteEnd(i, m.think(i+1)); answer != running {
			l.cursor, l.moved, l.woke = cursor{at: i, result: answer}, false, none
		}
	}
}

// holdsOff reports whether a cursor, or any below it, is inside an uninterruptible node at or below top.
func (m *Machine) holdsOff(c cursor, top index) bool {
	return m.sites[c.at].Uninterruptible >= top || m.anyHoldsOff(c.branches)
}

func (m *Machine) anyHoldsOff(first *lane) bool {
	for l := first; l != nil; l = l.next {
		if m.contextOf(l.call).sites[l.at].Uninterruptible >= l.top || m.anyHoldsOff(l.branches) {
			return true
		}
	}
	return false
}

// heldOff is a watch above the lane at hand that may not act now, or nil for a parallel that has decided.
type heldOff struct {
	watch *program.Watch
	lane  *lane
}

// holdOff keeps the event of this pass for a watch that would have been read for it.
func (m *Machine) holdOff(w *program.Watch) {
	m.held = append(m.held, heldOff{w, m.lane})
	if m.events != nil && m.isOffered(w, w.Asks) && !m.lane.taken.all.has(m.offered) {
		m.kept = append(m.kept, keeping{m.offered, agents.Guards, w.Node, m.tree.Index})
	}
}

// beginUninterruptible waits while a node above is waiting for the others to end, which could else take for ever.
func (m *Machine) beginUninterruptible(i index) result {
	if own := m.lane; !m.tree.Info[i].Instant && len(m.held) > 0 {
		notes := len(m.notes)
		waits := slices.ContainsFunc(m.held, m.isWaiting)
		m.notes = m.notes[:notes]
		if m.enterLane(own); waits {
			if m.tracing {
				m.notes = m.notes[:len(m.notes)-1] // it is not entered after all
			}
			return m.postpone(i)
		}
	}
	return m.descend(i, i+1)
}

// isWaiting reports whether a node that is held off would act, or might.
func (m *Machine) isWaiting(h heldOff) bool {
	if h.watch == nil {
		return true
	}
	m.enterLane(h.lane)
	i, child := h.watch.Node, h.watch.Child
	n := &m.insts[i]
	switch {
	case m.namesAny(h.watch, h.watch.Asks):
		return true
	case h.watch.Timed && m.now < *m.mem.Time(n, program.Deadline):
		return false
	case n.Op == program.OpReactive:
		return slices.ContainsFunc(m.tree.Children[i][:m.tree.Info[child].Place], func(earlier index) bool {
			answer := m.foresee(earlier)
			return answer == running || n.StopsAt(answer)
		})
	case n.Op == program.OpReactiveIf:
		answer := m.foresee(i + 1)
		return answer == running || m.branch(i, answer) != child
	case n.Op == program.OpMachine:
		wouldHalt := func(edge index) bool { return m.insts[edge].Halts() && !m.foresee(edge+1).Failed() }
		return slices.ContainsFunc(m.tree.Edges[i], wouldHalt) || slices.ContainsFunc(m.tree.Edges[child], wouldHalt)
	case n.Op == program.OpTimeout:
		return true
	}
	next, _ := m.choice(i, child)
	return next != child
}
