package exec

import (
	"math"

	"github.com/archebt/arche-bt/internal/program"
)

// Some nodes choose a child by instant tests. They need no trial: to change their mind they
// read the tests again, halt the old child and enter the new.

// choice returns the child that node i would run, given the one that runs or none. If it would run none, it ends with the answer.
func (m *Machine) choice(i, child index) (_ index, answer result) {
	switch m.insts[i].Op {
	case program.OpRescoring:
		return m.best(i, child), failure
	case program.OpSwitch:
		return m.matchingCase(i), failure
	}
	m.seeAll()
	answer = m.enter(i + 1)
	return m.branch(i, answer), answer
}

func (m *Machine) checkChoice(t turn, was cursor) (_ result, halted bool) {
	i, child := t.watch.Node, t.watch.Child
	if m.insts[i].Op == program.OpReactiveIf && !m.reads(t, i+1) || m.insts[i].Op != program.OpReactiveIf && !t.plain {
		return running, false
	}
	before := m.reread(i + 1)
	next, answer := m.choice(i, child)
	if m.horizon = m.offered; next == child {
		m.forget(before)
		return running, false
	}
	if m.halt(m.lane, child, was); next != none {
		answer = m.descend(i, next)
	}
	return answer, true
}

func (m *Machine) beginSwitch(i index) result {
	if !m.Prime(i) {
		return failure
	}
	child := m.matchingCase(i)
	return m.descendIf(child != none, i, child)
}

// matchingCase returns the first that is equal to the key, or the default. It returns none if the key is absent.
func (m *Machine) matchingCase(i index) index {
	if m.tracing {
		m.noteKeys(m.links[i].readings)
	}
	for _, child := range m.tree.Children[i] {
		if isCase := m.insts[child].Op == program.OpCase; isCase && m.ask(child) || !isCase && m.ask(i) {
			return child
		}
	}
	return none
}

func (m *Machine) beginRescoring(i index) result {
	clear(m.mem.Bits(i, 0))
	if !m.Prime(i) {
		return failure
	}
	return m.afterRescoring(i, none, failure)
}

// afterRescoring goes on with the best of the children that have not failed in this run.
func (m *Machine) afterRescoring(i, child index, answer result) result {
	for answer.Failed() {
		if child != none {
			m.mem.Bits(i, 0).Add(m.tree.Info[child].Place)
		}
		if child = m.best(i, none); child == none {
			break
		}
		answer = m.enter(child)
	}
	return answer
}

// best adds the margin to the score of the child that runs, which also wins a tie.
// It passes over one whose leading conditions fail, so that the one that runs is not halted for nothing.
func (m *Machine) best(i, current index) index {
	best, highest := none, math.Inf(-1)
	if current != none {
		margin, _ := m.number(i, program.Second)
		if score := m.score(current + 1); !math.IsNaN(score) {
			if best, highest = current, score; margin > 0 {
				highest += margin
			}
		}
	}
	for place, child := range m.tree.Children[i] {
		if child == current || m.mem.Bits(i, 0).Has(place) {
			continue
		}
		if score := m.score(child + 1); (score > highest || best == none && score == highest) && !m.foresee(m.insts[child+1].End).Failed() {
			best, highest = child, score
		}
	}
	return best
}
