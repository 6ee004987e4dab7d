package systems

import "github.com/archebt/arche-bt/internal/program"

// after tells node i that a child has ended, and returns the node's answer.
// The result is fresh if the child was entered in this step, and so took no time.
func (w *walker) after(i, child index, result code, fresh bool) code {
	switch n := &w.nodes[i]; n.Op {
	case program.OpSequence, program.OpReactive:
		if next := w.nodes[child].End; next < n.End && !n.Stop.At(result) {
			return w.inTurn(n, next)
		}
	case program.OpLoop:
		return w.loop(i, child, result, fresh)
	case program.OpMachine:
		return w.travel(i, child, result, fresh)
	case program.OpIf, program.OpReactiveIf:
		if child != i+1 {
			break
		}
		if branch := w.branch(i, result); branch != none {
			return w.enter(branch)
		}
	case program.OpWaitUntil:
		if result == failure {
			return w.rest(i)
		}
		return success
	case program.OpInvert:
		return resultOf(result == failure)
	case program.OpForce:
		return n.Result
	case program.OpLimit:
		*w.Word(n.Memory + program.Runs)++
		*w.Word(n.Memory + program.LastResult) = int64(resultOf(result != failure))
	case program.OpScope, program.OpCooldown:
		w.release(i)
	case program.OpResuming:
		return w.goOn(i, child, result, fresh)
	case program.OpShuffled, program.OpUtility:
		return w.tryOthers(i, child, result)
	case program.OpControl:
		return w.control(i, child, result, fresh)
	}
	return result
}

// inTurn runs the children of a sequence or selector, starting at one of them.
func (w *walker) inTurn(n *program.Node, child index) code {
	for {
		result := w.enter(child)
		if child = w.nodes[child].End; result == running || child == n.End || n.Stop.At(result) {
			return result
		}
	}
}

// branch returns the child that an if chooses for the result of its test, or none.
func (w *walker) branch(i index, test code) index {
	branch := w.nodes[i+1].End
	if test == failure {
		branch = w.nodes[branch].End
	}
	if branch == w.nodes[i].End {
		return none
	}
	return branch
}

// loop goes round until a child takes time, the loop ends, or a round has taken no time.
func (w *walker) loop(i, child index, result code, fresh bool) code {
	n := &w.nodes[i]
	roundIsFresh := fresh && child == i+1
	for ; result != running; result = w.enter(child) {
		if n.Stop.At(result) {
			if result == failure {
				return n.Result
			}
			return result
		}
		if child = w.nodes[child].End; child < n.End {
			continue
		}
		if n.Amount != nil {
			// A negative count never runs out.
			if left := w.Word(n.Memory + program.Rounds); *left == 0 || *left == 1 {
				return resultOf(n.Stop == program.AtFailure)
			} else if *left > 0 {
				*left--
			}
		}
		if child = i + 1; roundIsFresh && !n.Eager || n.Yield {
			return w.postpone(child)
		}
		roundIsFresh = true
	}
	return running
}

// beginResuming enters the first child that is not marked as having succeeded.
func (w *walker) beginResuming(i index) code {
	for child := range w.Tree.Children(i) {
		if *w.mark(child) == 0 {
			return w.goOn(i, child, w.enter(child), true)
		}
	}
	w.clearMarks(i) // a reload has removed the children that were left
	return w.goOn(i, i+1, w.enter(i+1), true)
}

func (w *walker) goOn(i, child index, result code, fresh bool) code {
	n := &w.nodes[i]
	for ; result != running && result != failure; result, fresh = w.enter(child), true {
		*w.mark(child) = 1
		if child = w.nodes[child].End; child == n.End {
			w.clearMarks(i)
			break
		}
		if fresh && n.Yield {
			return w.postpone(child)
		}
	}
	return result
}

// mark returns the word that its parent keeps about a child.
func (w *walker) mark(child index) *int64 { return w.Word(w.nodes[child].Mark) }

func (w *walker) clearMarks(i index) {
	for child := range w.Tree.Children(i) {
		*w.mark(child) = 0
	}
}
