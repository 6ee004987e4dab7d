package exec

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/archebt/arche-bt/internal/program"
)

func (m *Machine) random() *rand.Rand { return rand.New(m.agent.Stream()) }

func (m *Machine) chance(i index) result {
	probability, ok := m.number(i, program.First)
	return program.Verdict(ok && m.random().Float64() < probability)
}

func (m *Machine) beginRandom(i index) result {
	total := 0.0
	for _, child := range m.tree.Children[i] {
		weight, ok := m.weight(child)
		if !ok {
			return failure
		}
		total += weight
	}
	if total == 0 {
		return failure
	}
	// The last child with a weight takes whatever rounding leaves over.
	chosen, draw := none, m.random().Float64()*total
	for _, child := range m.tree.Children[i] {
		if weight, _ := m.weight(child); weight > 0 && (chosen == none || draw >= 0) {
			chosen, draw = child, draw-weight
		}
	}
	return m.enter(chosen)
}

// weight returns a child's weight. One from a key counts as zero unless it is positive, and is capped so that the sum stays finite.
func (m *Machine) weight(child index) (_ float64, ok bool) {
	if m.insts[child].Op != program.OpWeighted {
		return 1, true
	}
	if weight, ok := m.number(child, program.First); !ok || weight > 0 {
		return min(weight, math.MaxFloat64/math.MaxInt16), ok
	}
	return 0, true
}

func (m *Machine) beginShuffled(i index) result {
	m.Prime(i)
	return m.descend(i, m.untried(i))
}

// beginUtility ranks the children by score. Ties go left, and NaN rules a child out.
func (m *Machine) beginUtility(i index) result {
	m.scores, m.ranks = m.scores[:0], m.ranks[:0]
	for place, child := range m.tree.Children[i] {
		if m.scores = append(m.scores, m.score(child+1)); !math.IsNaN(m.scores[place]) {
			m.ranks = append(m.ranks, place)
		}
	}
	scores := m.scores
	slices.SortFunc(m.ranks, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })
	m.mem.Ranking(i).Set(m.ranks)
	return m.descendIf(len(m.ranks) > 0, i, m.untried(i))
}

// tryOthers goes on with a shuffled node or a utility.
func (m *Machine) tryOthers(i, child index, answer result) result {
	for n := &m.insts[i]; answer != running && !n.StopsAt(answer); answer = m.enter(child) {
		if place := m.tree.Info[child].Place; n.Op == program.OpUtility {
			m.mem.Ranking(i).Remove(place)
		} else {
			m.mem.Bits(i, 0).Add(place)
		}
		if child = m.untried(i); child == none {
			break
		}
	}
	return answer
}

// untried returns the best child that is left, or in a shuffle a random one.
func (m *Machine) untried(i index) index {
	children := m.tree.Children[i]
	if m.insts[i].Op == program.OpUtility {
		if best, found := m.mem.Ranking(i).Best(); found {
			return children[best]
		}
		return none
	}
	tried := m.mem.Bits(i, 0)
	switch left := len(children) - tried.Count(); left {
	case 0:
		return none
	case 1:
		return children[tried.Unset(0)]
	default:
		return children[tried.Unset(m.random().IntN(left))]
	}
}
