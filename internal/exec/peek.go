package exec

import "github.com/archebt/arche-bt/internal/program"

// peek reads the leading conditions of node i: those that it would ask before it does anything. It returns the
// node's answer if they settle that, and otherwise running. The events that they hold for are the caller's to give back.
func (m *Machine) peek(i index) (answer result) {
	switch n := &m.insts[i]; {
	case !m.tree.IsPure(i):
		return running
	case n.Op == program.OpEvent && m.links[i].outputs != nil:
		if k := m.pick(i); k >= 0 {
			m.fire(i, k)
			return running // what follows may depend on its data
		}
		return failure
	case n.Op <= program.OpEvent:
		return program.Verdict(m.ask(i))
	case n.Op == program.OpConstant:
		return n.Result
	case n.Op == program.OpInvert, n.Op == program.OpForce:
		if answer = m.peek(i + 1); answer != running {
			answer = m.after(i, i+1, answer, true)
		}
		return answer
	}
	for _, child := range m.tree.Children[i] {
		if answer = m.peek(child); answer == running || m.insts[i].StopsAt(answer) {
			break
		}
	}
	return answer
}

// foresee is [Machine.peek] that leaves the events as they were.
func (m *Machine) foresee(i index) result {
	before := m.bookmark()
	answer := m.peek(i)
	m.unfire(before)
	return answer
}
