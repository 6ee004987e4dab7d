package systems

import (
	"fmt"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/engine"
)

func (w *walker) beginControl(i index) code {
	link := &w.Tree.Links[i]
	if !link.Leaf.Remembers {
		if !w.Fill(link, w.Data(i)) {
			return failure
		}
	} else if !w.Refill(link, w.Data(i)) {
		return failure
	}
	return w.control(i, none, success, false)
}

// control asks a user's control node what comes next, until a child takes time,
// the node ends, or a child comes round again. On entry, child is none.
func (w *walker) control(i, child index, result code, fresh bool) code {
	link, journey := &w.Tree.Links[i], w.setOut(child, fresh)
	turn := engine.Turn{Child: -1, Children: len(w.Tree.Info[i].Source.Children)}
	for ; result != running && w.calling(i); result = w.enter(child) {
		if child != none {
			turn.Child, turn.Outcome = w.Tree.Info[child].Place, w.Tree.Outcome(result)
		}
		next, outcome := link.Leaf.Control(&w.View, w.Data(i), turn)
		w.epoch++
		if outcome != "" {
			if result = components.CodeOf(outcome); w.Tree.Outcome(result) != outcome || len(link.Leaf.Outcomes) > 0 && link.Leaf.Outcome(result) == "" {
				panic(fmt.Sprintf("control node %q ended with the outcome %q, which it did not declare", link.Leaf.Name, outcome))
			}
			if result != failure && !w.Write(link, w.Data(i)) {
				return failure
			}
			return result
		}
		if next < 0 || next >= turn.Children {
			panic(fmt.Sprintf("control node %q chose child %d, but has %d", link.Leaf.Name, next, turn.Children))
		}
		for child = i + 1; next > 0; next-- {
			child = w.nodes[child].End
		}
		if !w.visit(child, journey) {
			return w.postpone(child)
		}
	}
	return result
}
