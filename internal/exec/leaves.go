package exec

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/archebt/arche-bt/internal/program"
)

// ask answers a condition, comparison or event. A condition is read only once
// in a step, unless something has run since that could change its answer.
func (m *Machine) ask(i index) (answer bool) {
	link := &m.tree.links[i]
	switch leaf := link.leaf; {
	case leaf == nil:
		return m.askBuiltIn(i, &m.insts[i])
	case leaf.Call == nil:
		return m.world.Has(m.place.Agent, leaf.ID)
	case m.answers[i]>>1 == m.epoch:
		return m.answers[i]&1 != 0
	case link.copy == nil && link.inputs == nil && link.outputs == nil:
		m.place.Node = uint16(i)
		answer = leaf.Call(&m.view, link.template)
	case link.outputs != nil:
		return m.act(i)
	default:
		answer = m.call(i, link, m.portsOf(link))
	}
	m.afterUserCode()
	if m.answers[i] = m.epoch << 1; answer {
		m.answers[i] |= 1
	}
	return answer
}

func (m *Machine) askBuiltIn(i index, n *program.Inst) bool {
	if n.Op == program.OpCompare {
		return m.compare(i, n)
	}
	m.eventsRead |= 1 << n.Arg
	return m.events&(1<<n.Arg) != 0
}

// portsOf returns the value for a call of an instant leaf.
func (m *Machine) portsOf(l *link) unsafe.Pointer {
	if m.ports[l.slot] == nil {
		m.ports[l.slot] = reflect.New(l.leaf.Type).UnsafePointer()
	}
	return m.ports[l.slot]
}

// act calls an instant leaf that may change things.
func (m *Machine) act(i index) bool {
	link := &m.tree.links[i]
	data := m.portsOf(link)
	m.epoch++
	ok := m.call(i, link, data)
	m.afterUserCode()
	return ok && m.write(link, data)
}

func (m *Machine) call(i index, l *link, data unsafe.Pointer) bool {
	m.place.Node = uint16(i)
	return m.fill(l, data) && l.leaf.Call(&m.view, data)
}

// score returns NaN, which rules a child out, if an input is absent.
func (m *Machine) score(i index) float64 {
	link := &m.tree.links[i]
	data := m.portsOf(link)
	if m.place.Node = uint16(i); !m.fill(link, data) {
		return math.NaN()
	}
	score := link.leaf.Score(&m.view, data)
	m.afterUserCode()
	return score
}

// enterScope calls a scope's enter hook. If that succeeds, exactly one exit follows.
func (m *Machine) enterScope(i index) bool {
	n, link, data := &m.insts[i], &m.tree.links[i], m.mem.State(i)
	m.epoch++
	entered := m.call(i, link, data)
	if entered {
		*m.mem.Word(n, program.Held) = 1
	}
	if m.afterUserCode(); entered && !m.write(link, data) {
		m.exitScope(i, n)
		return false
	}
	return entered
}

func (m *Machine) exitScope(i index, n *program.Inst) {
	if held := m.mem.Word(n, program.Held); *held != 0 {
		*held, m.place.Node = 0, uint16(i)
		m.tree.links[i].leaf.Stop(&m.view, m.mem.State(i), End{})
		m.epoch++
		m.afterUserCode()
	}
}
