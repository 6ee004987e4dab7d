package systems

import (
	"math"
	"unsafe"

	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/program"
)

// calling prepares for user code at node i, and reports whether the agent is still there for it.
func (w *walker) calling(i index) bool {
	w.Cursor.Node = uint16(i)
	return w.Alive()
}

// ask answers a condition, comparison or event. A condition is read only once
// in a step, unless something has run since that could change its answer.
func (w *walker) ask(i index) bool {
	switch n := &w.nodes[i]; n.Op {
	case program.OpEvent:
		w.eventsRead |= 1 << n.Leaf
		return w.events&(1<<n.Leaf) != 0
	case program.OpCompare:
		left, right := w.Operand(&n.Args[0]), w.Operand(&n.Args[1])
		return left != nil && right != nil && w.Tree.Links[i].Order(left, right)&n.Accept != 0
	}
	link := &w.Tree.Links[i]
	switch {
	case link.Leaf.Call == nil:
		return w.Alive() && w.Engine.World.HasUnchecked(w.Cursor.Agent, link.Leaf.ID)
	case w.answers[i]>>1 == w.epoch:
		return w.answers[i]&1 != 0
	case len(link.Outputs) > 0:
		return w.act(i)
	}
	answer := w.call(i, link, link.Leaf.Scratch)
	w.remember(i, answer)
	return answer
}

func (w *walker) remember(i index, answer bool) {
	if w.answers[i] = w.epoch << 1; answer {
		w.answers[i] |= 1
	}
}

// act calls an instant leaf that may change things.
func (w *walker) act(i index) bool {
	link := &w.Tree.Links[i]
	w.epoch++
	return w.call(i, link, link.Leaf.Scratch) && w.Write(link, link.Leaf.Scratch)
}

func (w *walker) call(i index, link *engine.Link, data unsafe.Pointer) bool {
	return w.calling(i) && (link.Init == nil && link.Inputs == nil || w.Fill(link, data)) && link.Leaf.Call(&w.View, data)
}

// score returns NaN, which rules a child out, if an input is absent.
func (w *walker) score(i index) float64 {
	link := &w.Tree.Links[i]
	if !w.calling(i) || !w.Fill(link, link.Leaf.Scratch) {
		return math.NaN()
	}
	return link.Leaf.Score(&w.View, link.Leaf.Scratch)
}

func (w *walker) assign(i index) bool {
	args := w.nodes[i].Args
	to, from := w.Operand(&args[0]), w.Operand(&args[1])
	if to == nil || from == nil {
		return false
	}
	w.Tree.Links[i].Init(to, from)
	w.epoch++
	return true
}

// enterScope calls a scope's enter hook. If that succeeds, exactly one exit follows.
func (w *walker) enterScope(i index) bool {
	link := &w.Tree.Links[i]
	w.epoch++
	if !w.call(i, link, w.Data(i)) {
		return false
	}
	*w.Word(w.nodes[i].Memory + program.Held) = 1
	if !w.Write(link, w.Data(i)) {
		w.release(i)
		return false
	}
	return true
}
