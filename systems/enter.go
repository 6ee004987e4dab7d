package systems

import (
	"time"

	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/program"
)

// enter starts node i from scratch and returns its answer. If that is running,
// the cursor of its lane has been moved to where it waits; if not, it is untouched.
// A node sets up its memory here, which is why a halt has nothing to reset.
func (w *walker) enter(i index) (result code) {
	if w.noting {
		w.note(i, engine.Entered, 0)
	}
	switch n := &w.nodes[i]; n.Op {
	case program.OpTask:
		if link := &w.Tree.Links[i]; len(link.Inputs) == 0 || w.Reaches(link.Inputs) {
			return w.rest(i)
		}
		result = failure
	case program.OpCondition, program.OpCompare, program.OpEvent:
		result = resultOf(w.ask(i))
	case program.OpSequence:
		result = w.inTurn(n, i+1)
	case program.OpAction:
		result = resultOf(w.act(i))
	default:
		result = w.begin(i, n)
	}
	return w.noteEnd(i, result)
}

// begin is [walker.enter] for the less common nodes, kept apart so that those above stay cheap.
func (w *walker) begin(i index, n *program.Node) code {
	switch n.Op {
	case program.OpIdle:
		return w.rest(i)
	case program.OpConstant, program.OpFinal:
		return n.Result
	case program.OpChance:
		_, probability, ok := w.Number(n.Amount)
		return resultOf(ok && w.Engine.Rand(w.Agent).Float64() < probability)
	case program.OpAssign:
		return resultOf(w.assign(i))
	case program.OpWait, program.OpEdge, program.OpDelay:
		return w.beginWait(i, n)
	case program.OpScore:
		return failure // only ever asked for its score
	case program.OpScored:
		return w.enter(w.nodes[i+1].End)
	case program.OpRandom:
		return w.beginRandom(i)
	case program.OpResuming:
		return w.beginResuming(i)
	case program.OpShuffled, program.OpUtility:
		return w.beginUnordered(i)
	case program.OpParallel:
		return w.beginParallel(i)
	case program.OpControl:
		return w.beginControl(i)
	}

	// What is left runs its first child, if it is allowed to.
	if result, refused := w.refuse(i, n); refused {
		return result
	}
	child := i + 1
	if n.Op == program.OpMachine {
		child = n.Target
	}
	result := w.enter(child)
	if result == running {
		return running
	}
	return w.after(i, child, result, true)
}

// refuse sets up a node for its first child, or gives the result that it has without one.
func (w *walker) refuse(i index, n *program.Node) (_ code, refused bool) {
	switch n.Op {
	case program.OpCooldown:
		if w.Now < *w.Time(n.Memory + program.ReadyAt) {
			return failure, true
		}
	case program.OpLimit:
		limit, _, ok := w.Number(n.Amount)
		switch runs := *w.Word(n.Memory + program.Runs); {
		case !ok:
			return failure, true
		case runs >= limit && runs > 0 && n.Replay:
			return resultOf(*w.Word(n.Memory + program.LastResult) == 0), true
		default:
			return n.Result, runs >= limit
		}
	case program.OpScope:
		return failure, !w.enterScope(i)
	case program.OpSubtree:
		for _, v := range n.Locals {
			engine.SetVariable(w.Tree, w.Agent, v, v.Initial)
			w.epoch++
		}
	}
	if n.Memory < 0 {
		return running, false
	}
	if !w.Prime(n) {
		return failure, true
	}
	return resultOf(n.Stop == program.AtFailure), n.Op == program.OpLoop && *w.Word(n.Memory + program.Rounds) == 0
}

func (w *walker) beginWait(i index, n *program.Node) code {
	d, ok := w.Duration(n.Amount)
	upTo, upToOK := w.Duration(n.Bound)
	if !ok || !upToOK {
		return failure
	}
	if upTo > d {
		d += time.Duration(w.Engine.Rand(w.Agent).Uint64N(uint64(upTo-d) + 1))
	}
	switch {
	case d > 0:
		*w.Time(n.Memory + program.Deadline) = engine.Later(w.Now, d)
		return w.rest(i)
	case n.Op == program.OpDelay:
		return w.enter(i + 1)
	}
	return success
}
