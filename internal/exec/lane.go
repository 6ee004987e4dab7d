package exec

import (
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/program"
)

// lane is an open lane of the agent at hand, for the length of a step.
// Until that ends, the agent's memory still says how things stand in the world.
type lane struct {
	cursor
	// next is the lane's right neighbour below the same parallel.
	next *lane
	// stored is its place among the lanes in the agent's memory, or [unstored].
	stored int32
	top    index
	// moved: the cursor was set in this step. stopped: the stored task has had its stop hook.
	moved, stopped, closed bool
	// call is the number of its context.
	call int32

	// The rest is for a think with events. woke is a node that it has entered only in the last pass, or none.
	taken      taken
	woke       index
	wasPending bool
}

const unstored = -1

type cursor struct {
	at     index
	result result
	// branches is the first open lane of the parallel that the cursor is on.
	branches *lane
}

// open adds a lane, whose top node is yet to be entered.
func (m *Machine) open(top index, stored int32) *lane {
	if m.used == len(m.lanes) {
		m.lanes = append(m.lanes, new(lane))
	}
	l := m.lanes[m.used]
	m.used++
	// Field by field: Go would build a literal this big on the stack, and stall on copying it.
	l.at, l.result, l.branches, l.next, l.stored, l.top = top, pending, nil, nil, stored, top
	l.moved, l.stopped, l.closed, l.call = false, false, false, m.call
	return l
}

// stored returns what the agent's memory holds of a lane.
func (m *Machine) stored(l *lane) agents.Lane { return m.agent.Lane(int(l.stored)) }

// branchOff opens a lane from another, which it inherits the use of events from.
func (m *Machine) branchOff(from *lane, top index) *lane {
	l := m.open(top, unstored)
	if m.reshaped = true; m.events != nil {
		l.taken, l.woke, l.wasPending = from.taken, none, from.wasPending
		if l.taken.waiter = none; from.woke != none {
			l.woke = top
		}
	}
	return l
}

// close ends a branch of a lane that is, or was, on a node.
func (m *Machine) close(l, from *lane, at index) {
	if m.events != nil {
		m.giveBack(l, from, at)
	}
	m.giveUpRunner(l)
}

// giveUpRunner leaves it for another lane, or for the commit to remove.
func (m *Machine) giveUpRunner(l *lane) {
	if !l.closed && l.stored != unstored {
		if runner := m.agent.Runner(m.stored(l)); !runner.Entity.IsZero() {
			m.step.Closed = append(m.step.Closed, runner)
		}
	}
	l.closed, m.reshaped = true, true
}

// rest leaves the cursor on node i, which takes time.
func (m *Machine) rest(i index) result { return m.move(i, running) }

// postpone leaves node i to be entered in the next frame.
func (m *Machine) postpone(i index) result { return m.move(i, pending) }

func (m *Machine) move(i index, state result) result {
	l := m.lane
	if l.at, l.result, l.moved = i, state, true; l.branches != nil {
		l.branches = nil
	}
	return running
}

// innermost returns the deepest node that a cursor has entered and not left.
func (c *context) innermost(at cursor) index {
	if at.result == running || at.result == program.Starting {
		return at.at
	}
	return c.insts[at.at].Parent
}
