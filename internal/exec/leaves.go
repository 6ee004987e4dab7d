package exec

import (
	"math"
	"unsafe"

	"github.com/archebt/arche-bt/internal/program"
)

// ask answers a condition, comparison or event. A condition is read only once
// in a step, unless something has run since that could change its answer.
func (m *Machine) ask(i index) (answer bool) {
	link := &m.links[i]
	switch link.asks {
	case askPresence:
		return m.world.Has(m.place.Agent, link.id)
	case askOperands:
		return m.compare(link)
	case askEvents:
		n := &m.insts[i]
		m.eventsRead |= 1 << n.Arg
		return m.events&(1<<n.Arg) != 0
	case askAndWrite:
		return m.act(i)
	}
	if known := m.answers[i]; known>>1 == m.epoch {
		return known&1 != 0
	}
	if m.place.Node = uint16(i); link.asks == askPlainly {
		answer = link.call(&m.view, link.template)
	} else {
		answer = m.call(i, link, m.ports[link.slot])
	}
	if m.remember(i, answer); m.Gone() {
		m.abort()
	}
	return answer
}

func (m *Machine) remember(i index, answer bool) {
	if m.answers[i] = m.epoch << 1; answer {
		m.answers[i]++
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
// Unless it is entered afresh, its value stays as it is.
func (m *Machine) enterScope(i index, afresh bool) bool {
	n, link, data := &m.insts[i], &m.links[i], m.mem.State(i)
	m.epoch, m.place.Node = m.epoch+1, uint16(i)
	entered := (!afresh || m.fill(link, data)) && link.call(&m.view, data)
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
