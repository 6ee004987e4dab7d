package systems

import (
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/program"
)

// resume goes on from a lane's cursor, and returns the answer of top, which is
// the cursor's node or an ancestor in the lane. Ancestors that can halt the
// cursor come first, outermost first: so a guard beats a result of the same frame.
func (w *walker) resume(l *lane, top index) code {
	at := l.at
	for shield := w.nodes[at].Shield; shield >= top; shield = w.nodes[shield].Shield {
		at = shield // what is inside has had its turn
	}
	for _, watch := range w.nodes[at].Watches {
		if watch.Node < top {
			continue
		}
		if result, halted := w.check(watch); halted {
			return w.climb(watch.Node, top, result, false)
		}
	}
	switch {
	case at != l.at:
		return running
	case l.phase == ended:
		w.because(engine.ByResult, at)
		return w.climb(at, top, l.result, false)
	case l.phase == pending:
		w.because(w.reasonToEnter(), at)
		return w.climb(at, top, w.enter(at), true)
	}
	return w.climb(at, top, w.noteEnd(at, w.poll(at)), false)
}

// climb hands the result of node i up to top, and returns the answer of top.
// It is fresh if the node was entered in this step.
func (w *walker) climb(i, top index, result code, fresh bool) code {
	for result != running && i != top {
		parent := w.nodes[i].Parent
		result = w.noteEnd(parent, w.after(parent, i, result, fresh))
		i, fresh = parent, false
	}
	return result
}

// poll asks the node that a cursor waits on for its answer.
func (w *walker) poll(i index) code {
	switch n := &w.nodes[i]; n.Op {
	case program.OpParallel:
		return w.runBranches(i)
	case program.OpWait, program.OpEdge, program.OpDelay:
		if w.Now < *w.Time(n.Memory + program.Deadline) {
			return running
		}
		w.because(engine.ByTimer, i)
		if n.Op == program.OpDelay {
			return w.enter(i + 1)
		}
		return success
	case program.OpWaitUntil:
		if !w.timeToRead(n) {
			break
		}
		if w.reread(i+1) != failure {
			return success
		}
		w.forget()
	}
	return running
}

// resumeShields gives the inside of each uninterruptible node its turn, before
// anything else. One that ends leaves its result at its own node, like a task,
// so that the guards which were held off are read before the tree goes on.
func (w *walker) resumeShields() {
	for _, shield := range w.nodes[root].Shields {
		if !w.inside(shield) {
			continue
		}
		l := w.laneOf(shield)
		if result := w.noteEnd(shield, w.resume(l, shield+1)); result != running {
			l.cursor = cursor{at: shield, phase: ended, result: result}
		}
	}
}

func (w *walker) inside(shield index) bool {
	at := w.laneOf(shield).at
	return shield < at && at < w.nodes[shield].End
}

// shielded reports whether any runner is inside an uninterruptible node at or below i.
func (w *walker) shielded(i index) bool {
	for _, shield := range w.nodes[i].Shields {
		if w.inside(shield) {
			return true
		}
	}
	return false
}
