package exec

import (
	"unsafe"

	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/program"
)

func (m *Machine) assign(i index) result {
	sides := m.tree.Operands[i]
	m.place.Node = uint16(i)
	to, from := m.address(&sides[program.First]), m.address(&sides[program.Second])
	if to == nil || from == nil {
		return failure
	}
	m.links[i].copy(to, from)
	m.changed()
	return success
}

// changed says that a node has done something, which may change the answer of any condition.
func (m *Machine) changed() { m.epoch, m.effects = m.epoch+1, m.effects+1 }

// beginCall opens the frame of a subtree, if it has one, which [Machine.release] closes.
func (m *Machine) beginCall(i index, n *program.Inst) result {
	link := &m.links[i]
	if m.place.Node = uint16(i); !m.reaches(link.inputs) {
		return failure
	}
	if m.mem.Open(n.Arg); len(m.tree.Frames[n.Arg].Variables) > 0 || link.inputs != nil {
		m.epoch++
	}
	for _, w := range link.inputs {
		w.copy(m.mem.Address(w.variable.Frame, w.variable.Offset), m.address(w.operand))
	}
	return m.descend(i, i+1)
}

func (m *Machine) beginForEach(i index, n *program.Inst) result {
	*m.mem.Word(n, program.Rounds) = 0
	return m.forEach(i, n, success)
}

// forEach goes on to the next element of the list as it is now.
func (m *Machine) forEach(i index, n *program.Inst, answer result) result {
	operands, next := m.tree.Operands[i], m.mem.Word(n, program.Rounds)
	for ; answer != running && !answer.Failed(); answer = m.enter(i + 1) {
		m.place.Node = uint16(i)
		list := m.address(&operands[program.First])
		element := value.Element(operands[program.First].Type, list, *next)
		if element == nil && list != nil {
			break
		}
		item := m.address(&operands[program.Second])
		if list == nil || item == nil && operands[program.Second].Output || !m.setCount(&operands[program.Third], *next) {
			return failure
		}
		if item != nil {
			m.links[i].copy(item, element)
		}
		if m.changed(); *next > 0 {
			m.endDetours(i)
		}
		*next++
	}
	return answer
}

// setCount writes to a key of any integer type, if one was given. It reports whether the key was there, and could hold the number.
func (m *Machine) setCount(o *program.Operand, count int64) bool {
	p := m.address(o)
	return o.Source == program.Omitted || p != nil && value.SetInt(o.Type, p, count)
}

// follow reads the live inputs of a running task again. It fails, as it would have at its start, if one is absent.
func (m *Machine) follow(i index) result {
	l := m.lane
	if l.moved || !m.isFirstVisit(i) {
		return running
	}
	m.place.Node = uint16(i)
	data := m.taskData(m.stored(l))
	for _, w := range m.links[i].live {
		from := m.address(w.operand)
		if from == nil {
			m.because(ByGuard, i)
			m.stopTask(l, End{})
			return failure
		}
		if data != nil {
			w.copy(unsafe.Add(data, w.field.Offset), from)
		}
	}
	return running
}
