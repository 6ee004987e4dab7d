package exec

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/archebt/arche-bt/internal/agents"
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
	return m.descend(i, m.tree.Children[i][m.below(len(m.tree.Children[i]))])
}

// below draws a number, unless there is no choice.
func (m *Machine) below(count int) int {
	if count == 1 {
		return 0
	}
	return m.random().IntN(count)
}

// shuffleOn goes on with the children that are untried.
func (m *Machine) shuffleOn(i, child index, answer result) result {
	var untried agents.Remaining
	n, children, tried := &m.insts[i], m.tree.Children[i], m.mem.Bits(i, 0)
	tried.Add(m.tree.Info[child].Place)
	for untried.Count(tried, len(children)); untried.Left > 0 && !n.StopsAt(answer); {
		place := untried.Nth(m.below(untried.Left))
		if answer = m.enter(children[place]); answer == running {
			break
		}
		untried.Add(place)
	}
	return answer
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
	if len(m.ranks) == 0 {
		return failure
	}
	return m.descend(i, m.tree.Children[i][m.ranks[0]])
}

// tryOthers goes on with the best child of a utility that is left.
func (m *Machine) tryOthers(i, child index, answer result) result {
	for ranking := m.mem.Ranking(i); answer != running && answer.Failed(); answer = m.enter(child) {
		ranking.Remove(m.tree.Info[child].Place)
		best, found := ranking.Best()
		if !found {
			break
		}
		child = m.tree.Children[i][best]
	}
	return answer
}
