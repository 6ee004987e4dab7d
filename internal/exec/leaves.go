package exec

import (
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/program"
)

// ask answers a condition, comparison or event. A condition is read only once
// in a step, unless something has run since that could change its answer.
func (m *Machine) ask(i index) (answer bool) {
	link := &m.links[i]
	switch link.asks {
	case askPresence:
		return m.world.Has(m.place.Agent, link.id)
	case askExpression:
		m.place.Node = uint16(i)
		holds, ok := link.test(m)
		return holds && ok
	case askEvents:
		return m.events != nil && m.hear(i)
	case askAndWrite:
		return !m.act(i).Failed()
	}
	if known := m.answers[i]; known>>1 == m.epoch {
		return known&1 != 0
	}
	if m.place.Node = uint16(i); link.asks == askPlainly {
		answer = link.call(&m.view, link.template)
	} else {
		answer = m.callLeaf(i, link, m.ports[link.slot])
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

// askKind is how a condition is answered.
type askKind uint8

const (
	askPlainly askKind = iota
	askWithInputs
	askAndWrite
	askPresence
	askExpression
	askEvents
)

// act calls an instant leaf that may change things.
func (m *Machine) act(i index) result {
	link := &m.links[i]
	data := m.ports[link.slot]
	m.changed()
	answer := m.verdict(link, m.callLeaf(i, link, data))
	if m.tracing && m.insts[i].Op == program.OpAction && m.Gone() && !m.stopping {
		m.note(i, Finished, answer) // the step ends here, but the action was not interrupted
	}
	m.AfterUserCode()
	return m.withOutputs(link, data, answer)
}

// verdict is the result of an instant leaf that has returned.
func (m *Machine) verdict(link *link, ok bool) result {
	reason := m.view.reason
	if reason == "" {
		return program.Verdict(ok)
	}
	if m.view.reason = ""; !slices.Contains(link.leaf.Failures, reason) {
		panic(fmt.Sprintf("%s %q failed with %q, which is not among its Failures", link.leaf.Kind, link.leaf.Name, reason))
	}
	return m.tree.ResultOf(components.CodeOf(reason))
}

// withOutputs writes them, unless the leaf has failed without saying why.
func (m *Machine) withOutputs(link *link, data unsafe.Pointer, answer result) result {
	if link.outputs != nil && answer != failure && (data == nil || !m.write(link, data)) {
		return failure
	}
	return answer
}

func (m *Machine) callLeaf(i index, l *link, data unsafe.Pointer) bool {
	m.place.Node = uint16(i)
	return m.fill(l, data) && l.call(&m.view, data)
}

// rate is [Machine.score] by an expression or, if that is nil, by the node's leaf.
func (m *Machine) rate(i index, expression eval[float64]) float64 {
	link := &m.links[i]
	if m.place.Node = uint16(i); expression != nil {
		if score, ok := expression(m); ok {
			return score
		}
		return math.NaN()
	}
	data := m.ports[link.slot]
	if !m.fill(link, data) {
		return math.NaN()
	}
	score := link.leaf.Score(&m.view, data)
	m.AfterUserCode()
	return score
}

// enterScope calls a scope's enter hook. If that succeeds, exactly one exit follows.
// Unless it is entered afresh, its value stays as it is.
func (m *Machine) enterScope(i index, afresh bool) result {
	link, data := &m.links[i], m.mem.State(i)
	m.epoch, m.effects, m.place.Node = m.epoch+1, m.effects+1, uint16(i)
	entered := (!afresh || m.fill(link, data)) && link.call(&m.view, data)
	if entered {
		*m.mem.Word(&m.insts[i], program.Held) = 1
	}
	answer := m.verdict(link, entered)
	m.AfterUserCode()
	if answer = m.withOutputs(link, data, answer); answer.Failed() {
		m.exitScope(i, End{})
	}
	return answer
}

func (m *Machine) exitScope(i index, end End) {
	if held := m.mem.Word(&m.insts[i], program.Held); *held != 0 {
		*held, m.place.Node = 0, uint16(i)
		m.links[i].leaf.Stop(&m.view, m.mem.State(i), end)
		m.epoch++
		m.AfterUserCode()
	}
}
