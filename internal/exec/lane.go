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
	l.moved, l.stopped, l.closed = false, false, false
	return l
}

// stored returns what the agent's memory holds of a lane.
func (m *Machine) stored(l *lane) agents.Lane { return m.agent.Lane(int(l.stored)) }

// close gives up a lane's runner, for another lane or for the commit to remove.
func (m *Machine) close(l *lane) {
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
func (m *Machine) innermost(c cursor) index {
	if c.result == running || c.result == program.Starting {
		return c.at
	}
	return m.insts[c.at].Parent
}
