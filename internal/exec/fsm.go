package exec

import "github.com/archebt/arche-bt/internal/program"

// followEdges goes on from a state or edge that has ended, until a state or a delay
// takes time, the machine ends, or a state comes round again.
func (m *Machine) followEdges(machine, from index, answer result, fresh bool) result {
	pass := m.beginPass(from, fresh)
	for ; answer != running; answer = m.enter(from) {
		switch n := &m.insts[from]; n.Op {
		case program.OpFinal:
			return answer
		case program.OpState:
			if from = m.edgeFor(answer, from, machine); from == none {
				return failure // only a failure that the leaf did not declare has no edge
			}
		case program.OpEdge:
			if answer.Failed() {
				return failure // the key of its delay is absent
			}
			if from = n.Target(); !m.visit(from, pass) {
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
			if n := &m.insts[edge]; n.Matches(answer) && (n.End == edge+1 || !m.enter(edge+1).Failed()) {
				return edge
			}
		}
	}
	return none
}

// checkEdges reads the edges that can halt a machine's child: a state, or an edge with a delay.
func (m *Machine) checkEdges(machine, child index, was cursor) (_ result, halted bool) {
	current := child
	if m.insts[child].Op == program.OpEdge {
		current = m.insts[child].Target()
	}
	edge := m.firstThatHolds(machine)
	// An edge to where the machine is, or is about to be, keeps it there against the later ones.
	if edge != none && m.insts[edge].Target() == current && (!m.insts[edge].Is(program.Restart) || was.at == child) {
		m.forget()
		edge = none
	}
	if edge == none && was.at != child {
		edge = m.firstThatHolds(child)
	}
	if edge == none {
		return running, false
	}
	m.halt(m.lane, child, was)
	return m.followEdges(machine, edge, m.enter(edge), false), true
}

func (m *Machine) firstThatHolds(owner index) index {
	for _, edge := range m.tree.Edges[owner] {
		if !m.insts[edge].Halts() {
			continue
		}
		if !m.reread(edge + 1).Failed() {
			return edge
		}
		m.forget()
	}
	return none
}
