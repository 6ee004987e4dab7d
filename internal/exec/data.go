package exec

import "github.com/archebt/arche-bt/internal/program"

func (m *Machine) compare(l *link) bool {
	left, right := m.address(&l.sides[program.First]), m.address(&l.sides[program.Second])
	return left != nil && right != nil && l.order(left, right)&l.accepts != 0
}

func (m *Machine) assign(i index) result {
	sides := m.tree.Operands[i]
	to, from := m.address(&sides[program.First]), m.address(&sides[program.Second])
	if to == nil || from == nil {
		return failure
	}
	m.links[i].copy(to, from)
	m.epoch, m.effects = m.epoch+1, m.effects+1
	return success
}

// beginCall opens the frame of a subtree, which [Machine.release] closes.
func (m *Machine) beginCall(i index, n *program.Inst) result {
	if m.mem.Open(n.Arg); len(m.tree.Frames[n.Arg].Variables) > 0 {
		m.epoch++
	}
	return m.descend(i, i+1)
}
