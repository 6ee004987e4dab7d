package exec

import (
	"math"
	"unsafe"

	"github.com/archebt/arche-bt/internal/program"
)

// ask answers a condition, comparison or event. A condition is read only once
// in a step, unless something has run since that could change its answer.
func (m *Machine) ask(i index) bool {
	switch link := &m.links[i]; link.asks {
	case askPlainly:
		return m.askPlainly(i, link)
	case askWithInputs:
		return m.askWithInputs(i, link)
	case askPresence:
		return m.world.Has(m.place.Agent, link.id)
	case askOperands:
		return m.compare(link)
	case askEvents:
		n := &m.insts[i]
		m.eventsRead |= 1 << n.Arg
		return m.events&(1<<n.Arg) != 0
	}
	return m.act(i)
}

func (m *Machine) askPlainly(i index, link *link) bool {
	known := &m.answers[i]
	if *known>>1 != m.epoch {
		m.place.Node = uint16(i)
		m.remember(known, link.call(&m.view, link.template))
		if m.Gone() {
			m.abort()
		}
	}
	return *known&1 != 0
}

func (m *Machine) askWithInputs(i index, link *link) bool {
	known := &m.answers[i]
	if *known>>1 != m.epoch {
		m.remember(known, m.call(i, link, m.ports[link.slot]))
		m.AfterUserCode()
	}
	return *known&1 != 0
}

func (m *Machine) remember(known *uint64, answer bool) {
	if *known = m.epoch << 1; answer {
		*known++
	}
}

// asking is how a condition is answered.
type asking uint8

const (
	askPlainly asking = iota
	askWithInputs
	askAndWrite
	askPresence
	askOperands
	askEvents
)

// act calls an instant leaf that may change things.
func (m *Machine) act(i index) bool {
	link := &m.links[i]
	data := m.ports[link.slot]
	m.epoch++
	ok := m.call(i, link, data)
	m.AfterUserCode()
	return ok && m.write(link, data)
}

func (m *Machine) call(i index, l *link, data unsafe.Pointer) bool {
	m.place.Node = uint16(i)
	return m.fill(l, data) && l.call(&m.view, data)
}

// score returns NaN, which rules a child out, if an input is absent.
func (m *Machine) score(i index) float64 {
	link := &m.links[i]
	data := m.ports[link.slot]
	if m.place.Node = uint16(i); !m.fill(link, data) {
		return math.NaN()
	}
	score := link.leaf.Score(&m.view, data)
	m.AfterUserCode()
	return score
}

// enterScope calls a scope's enter hook. If that succeeds, exactly one exit follows.
func (m *Machine) enterScope(i index) bool {
	n, link, data := &m.insts[i], &m.links[i], m.mem.State(i)
	m.epoch++
	entered := m.call(i, link, data)
	if entered {
		*m.mem.Word(n, program.Held) = 1
	}
	if m.AfterUserCode(); entered && !m.write(link, data) {
		m.exitScope(i, n)
		return false
	}
	return entered
}

func (m *Machine) exitScope(i index, n *program.Inst) {
	if held := m.mem.Word(n, program.Held); *held != 0 {
		*held, m.place.Node = 0, uint16(i)
		m.links[i].leaf.Stop(&m.view, m.mem.State(i), End{})
		m.epoch++
		m.AfterUserCode()
	}
}
