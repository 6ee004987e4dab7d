package exec

import (
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/storage"
)

// lane is an open lane of the agent at hand, for the length of a step.
type lane struct {
	cursor
	// next is the lane's right neighbour below the same parallel.
	next *lane
	top  index
	// moved: the cursor was set in this step.
	moved, closed bool

	// The rest says how things stand in the world, until the commit.

	// owed is the node of a task that is still owed its stop hook, or none.
	owed    index
	run     uint32
	started agents.Handle
	runner  storage.Runner
}

type cursor struct {
	at     index
	result result
	// branches is the first open lane of the parallel that the cursor is on.
	branches *lane
}

// open adds a lane, whose top node is yet to be entered.
func (m *Machine) open(top index) *lane {
	if m.used == len(m.lanes) {
		m.lanes = append(m.lanes, new(lane))
	}
	l := m.lanes[m.used]
	m.used++
	// Field by field: Go would build a literal this big on the stack, and stall on copying it.
	l.at, l.result, l.branches, l.next, l.top, l.moved, l.closed = top, pending, nil, nil, top, false, false
	l.owed, l.run, l.started, l.runner = none, 0, 0, storage.Runner{}
	return l
}

// close gives up a lane's runner, for another lane or for the commit to remove.
func (m *Machine) close(l *lane) {
	if !l.closed && !l.runner.Entity.IsZero() {
		m.step.Closed = append(m.step.Closed, l.runner)
	}
	l.closed = true
}

// rest leaves the cursor on node i, which takes time.
func (m *Machine) rest(i index) result { return m.move(i, running) }

// postpone leaves node i to be entered in the next frame.
func (m *Machine) postpone(i index) result { return m.move(i, pending) }

func (m *Machine) move(i index, state result) result {
	l := m.lane
	l.at, l.result, l.branches, l.moved = i, state, nil, true
	return running
}

// innermost returns the deepest node that a cursor has entered and not left.
func (m *Machine) innermost(c cursor) index {
	if c.result == running || c.result == program.Starting {
		return c.at
	}
	return m.insts[c.at].Parent
}
