package exec

import (
	"cmp"

	"github.com/archebt/arche-bt/internal/program"
)

func (m *Machine) beginMachine(i index, n *program.Inst) result {
	first := n.Target()
	if m.tree.Is(i, program.NamesNode) {
		first = cmp.Or(index(*m.mem.Word(n, program.LastState)), first)
		m.headFor(i, first)
	}
	return m.descendIf(m.Prime(i), i, first)
}

// headFor notes the state that a machine with history is in or on its way to, or 0 when it ends. So a halt has nothing to note.
func (m *Machine) headFor(machine, state index) {
	if m.tree.Is(machine, program.NamesNode) {
		*m.mem.Word(&m.insts[machine], program.LastState) = int64(state)
	}
}

// NoteStates brings the history of the machines above a cursor, in its lane, in line with it.
func (m *Machine) NoteStates(at program.Index) {
	for i := at; i > m.sites[at].Top; i = m.insts[i].Parent {
		if state := i; m.insts[i].Op == program.OpEdge {
			m.headFor(m.insts[i].Parent, m.insts[i].Target())
		} else {
			m.headFor(m.insts[i].Parent, state)
		}
	}
}

// followEdges goes on from a state or edge that has ended, until a state or a delay
// takes time, the machine ends, or a state comes round again.
func (m *Machine) followEdges(machine, from index, answer result, fresh bool) result {
	if !fresh {
		m.waitedWithin(machine)
	}
	for pass := m.beginPass(from, fresh); answer != running; answer = m.enter(from) {
		switch n := &m.insts[from]; {
		case n.Op == program.OpState:
			if from = m.edgeFor(answer, from, machine); from == none {
				m.headFor(machine, 0)
				return failure // only a failure that the leaf did not declare has no edge
			}
			m.headFor(machine, m.insts[from].Target())
		case n.Op == program.OpFinal, answer.Failed(): // an edge fails if the key of its delay is absent
			m.headFor(machine, 0)
			return answer
		default:
			if from = n.Target(); !m.visit(from, pass) && !m.waitedWithin(machine) {
				return m.postpone(from)
			}
		}
	}
	return running
}

// beginPass begins a pass at a node, which counts as visited if it was entered in this step.
func (m *Machine) beginPass(from index, fresh bool) (pass uint64) {
	if m.pass++; fresh {
		m.visits[from] = m.pass
	}
	return m.pass
}

// visit reports whether a pass has not been to node i yet.
func (m *Machine) visit(i index, pass uint64) bool {
	isFirst := m.visits[i] != pass
	m.visits[i] = pass
	return isFirst
}

// edgeFor returns the first edge of some owners for a state's result.
func (m *Machine) edgeFor(answer result, owners ...index) index {
	for _, owner := range owners {
		for _, edge := range m.tree.Edges[owner] {
			if n := &m.insts[edge]; n.Matches(answer) && (n.End == edge+1 || m.take(edge+1, -1)) {
				return edge
			}
		}
	}
	return none
}

// checkEdges reads the edges that can halt a machine's child: a state, or an edge with a delay.
func (m *Machine) checkEdges(t turn, was cursor) (_ result, halted bool) {
	machine, child := t.watch.Node, t.watch.Child
	current := child
	if m.insts[child].Op == program.OpEdge {
		current = m.insts[child].Target()
	}
	before, taken := m.bookmark(), m.lane.taken
	edge := m.firstThatHolds(t, machine)
	// An edge to where the machine is, or is about to be, keeps it there against the later ones.
	if edge != none && m.insts[edge].Target() == current && (!m.insts[edge].Is(program.Restart) || was.at == child) {
		m.forget(before)
		m.lane.taken, edge = taken, none
	}
	if edge == none && was.at != child {
		edge = m.firstThatHolds(t, child)
	}
	if edge == none {
		return running, false
	}
	m.preferred, m.reading = -1, none
	m.halt(m.lane, child, was)
	m.headFor(machine, m.insts[edge].Target())
	return m.followEdges(machine, edge, m.enter(edge), false), true
}

func (m *Machine) firstThatHolds(t turn, owner index) index {
	for _, edge := range m.tree.Edges[owner] {
		if !m.insts[edge].Halts() || !m.reads(t, edge) {
			continue
		}
		before := m.reread(edge + 1)
		if m.take(edge+1, m.preferred) {
			return edge
		}
		m.forget(before)
	}
	return none
}
