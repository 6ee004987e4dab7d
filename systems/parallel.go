package systems

import (
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/program"
)

func (w *walker) beginParallel(i index) code {
	n := &w.nodes[i]
	children := int64(len(w.Tree.Info[i].Source.Children))
	for word, threshold := range [...]*program.Number{program.Successes: n.Amount, program.Failures: n.Bound} {
		count, _, ok := w.Number(threshold)
		if !ok || threshold != nil && (count < 1 || count > children) {
			return failure
		}
		*w.Word(n.Memory + int32(word)) = count
	}
	*w.Word(n.Memory + program.Verdict) = 0
	w.clearMarks(i)
	if result := w.runBranches(i); result != running {
		return result
	}
	return w.rest(i)
}

// runBranches gives each branch that has not ended its turn, left to right,
// and decides after each.
func (w *walker) runBranches(i index) code {
	result := w.decide(i)
	for child := i + 1; result == running && child < w.nodes[i].End; child = w.nodes[child].End {
		if *w.mark(child) != 0 {
			continue
		}
		var answer code
		l := w.laneOf(child)
		if l.at == none {
			answer = w.enter(child)
		} else {
			answer = w.resume(l, child)
		}
		if answer != running {
			l.close()
			*w.mark(child) = program.BranchSucceeded
			if answer == failure {
				*w.mark(child) = program.BranchFailed
			}
		}
		// A branch that goes on may still have left the uninterruptible node that held up a verdict.
		if answer != running || len(w.nodes[i].Shields) > 0 {
			result = w.decide(i)
		}
	}
	return result
}

// decide returns the answer of a parallel as its branches stand, and halts them if it has ended.
// A verdict that an uninterruptible node holds up is kept, and does not change.
func (w *walker) decide(i index) code {
	verdict := w.Word(w.nodes[i].Memory + program.Verdict)
	if *verdict == 0 {
		*verdict = w.count(i)
	}
	if *verdict == 0 || w.shielded(i) {
		return running
	}
	reason := w.why
	w.because(engine.ByParallel, i)
	w.haltBelow(i)
	w.why = reason
	return resultOf(*verdict != program.BranchFailed)
}

// count returns the verdict that the branches' marks amount to, or 0.
func (w *walker) count(i index) int64 {
	n := &w.nodes[i]
	var succeeded, failed, open int64
	for child := i + 1; child < n.End; child = w.nodes[child].End {
		switch *w.mark(child) {
		case 0:
			open++
		case program.BranchFailed:
			failed++
		default:
			succeeded++
		}
	}
	all := succeeded + failed + open
	successes, failures := *w.Word(n.Memory + program.Successes), *w.Word(n.Memory + program.Failures)
	if successes <= 0 || successes > all {
		successes = all
	}
	switch {
	case n.Join && open > 0:
		return 0
	case failures > 0 && failed >= failures, succeeded+open < successes:
		return program.BranchFailed
	case succeeded >= successes:
		return program.BranchSucceeded
	}
	return 0
}
