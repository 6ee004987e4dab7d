package systems

import (
	"math"

	"github.com/archebt/arche-bt/internal/program"
)

func (w *walker) beginRandom(i index) code {
	total := 0.0
	for child := range w.Tree.Children(i) {
		weight, ok := w.weight(child)
		if !ok {
			return failure
		}
		total += weight
	}
	if total == 0 {
		return failure
	}
	// The last child with a weight takes whatever rounding leaves over.
	chosen, draw := none, w.Engine.Rand(w.Agent).Float64()*total
	for child := range w.Tree.Children(i) {
		if weight, _ := w.weight(child); weight > 0 && (chosen == none || draw >= 0) {
			chosen, draw = child, draw-weight
		}
	}
	return w.enter(chosen)
}

// weight returns a child's weight. One from a key counts as zero unless it is positive.
func (w *walker) weight(child index) (_ float64, ok bool) {
	n := &w.nodes[child]
	if n.Op != program.OpPass {
		return 1, true
	}
	if _, weight, ok := w.Number(n.Amount); !ok || weight > 0 {
		return weight, ok
	}
	return 0, true
}

// A shuffled or utility node marks each child with its score, which is 0 in
// a shuffle, and with NaN once it has been tried.
var tried = int64(math.Float64bits(math.NaN()))

func (w *walker) scoreOf(child index) float64 { return math.Float64frombits(uint64(*w.mark(child))) }

func (w *walker) beginUnordered(i index) code {
	for child := range w.Tree.Children(i) {
		score := 0.0
		if w.nodes[i].Op == program.OpUtility {
			score = w.score(child + 1)
		}
		*w.mark(child) = int64(math.Float64bits(score))
	}
	first := w.untried(i)
	if first == none {
		return failure
	}
	return w.tryOthers(i, first, w.enter(first))
}

func (w *walker) tryOthers(i, child index, result code) code {
	for ; result != running && !w.nodes[i].Stop.At(result); result = w.enter(child) {
		*w.mark(child) = tried
		if child = w.untried(i); child == none {
			break
		}
	}
	return result
}

// untried returns the best child that is left, or in a shuffle a random one.
func (w *walker) untried(i index) index {
	best, left := none, 0
	for child := range w.Tree.Children(i) {
		if score := w.scoreOf(child); !math.IsNaN(score) {
			if left++; best == none || score > w.scoreOf(best) {
				best = child
			}
		}
	}
	if w.nodes[i].Op == program.OpUtility || left < 2 {
		return best
	}
	draw := w.Engine.Rand(w.Agent).IntN(left)
	for child := range w.Tree.Children(i) {
		if !math.IsNaN(w.scoreOf(child)) && draw >= 0 {
			best, draw = child, draw-1
		}
	}
	return best
}
