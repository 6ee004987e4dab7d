package systems

import (
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/program"
)

// check lets an ancestor of a cursor think again. If it halts its running child,
// check returns the ancestor's new answer.
func (w *walker) check(watch program.Watch) (result code, halted bool) {
	i, child := watch.Node, watch.Child
	n, was := &w.nodes[i], w.laneOf(i).cursor
	switch {
	case w.shielded(child):
		w.heldOff = w.heldOff || n.Op != program.OpTimeout
		return running, false
	case n.Op == program.OpTimeout:
		if halted = w.Now >= *w.Time(n.Memory + program.Deadline); halted {
			w.because(engine.ByTimer, i)
			w.halt(child, was)
			result = n.Result
		}
	case !w.timeToRead(n):
	case n.Op == program.OpReactive:
		result, halted = w.checkEarlierChildren(i, child, was)
	case n.Op == program.OpReactiveIf:
		result, halted = w.checkTest(i, child, was)
	case n.Op == program.OpMachine:
		result, halted = w.checkEdges(i, child, was)
	}
	if !halted {
		return running, false
	}
	return w.noteEnd(i, result), true
}

// timeToRead reports whether a node's interval is over, and if so begins the next.
func (w *walker) timeToRead(n *program.Node) bool {
	if n.Every == nil {
		return true
	}
	if w.Now < *w.Time(n.Memory + program.Deadline) && w.events == 0 {
		return false
	}
	w.Prime(n)
	return true
}

// reread enters a node as a guard. If that changes nothing, the caller should [walker.forget] it.
func (w *walker) reread(i index) code {
	w.bookmark()
	w.because(engine.ByGuard, i)
	return w.enter(i)
}

func (w *walker) checkEarlierChildren(i, child index, was cursor) (code, bool) {
	for earlier := i + 1; earlier < child; earlier = w.nodes[earlier].End {
		if result := w.reread(earlier); result == running || w.nodes[i].Stop.At(result) {
			w.halt(child, was)
			return result, true
		}
		w.forget()
	}
	return running, false
}

func (w *walker) checkTest(i, child index, was cursor) (code, bool) {
	result := w.reread(i + 1)
	if w.branch(i, result) == child {
		w.forget()
		return running, false
	}
	w.halt(child, was)
	return w.after(i, i+1, result, true), true
}
