package bttest

import (
	"reflect"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/program"
)

// unhandled names the action, and its state, that an outcome without an edge leads to.
const unhandled = "\x00unhandled"

func (r *rewriter) reportUnhandled(bttask.Run) bool {
	if end := r.lastEnd; end.outcome != "" {
		r.failf("%.60q ended in %.60q, and its state has no edge for that", end.name, end.outcome)
	}
	r.failf("a state ended in a way for which it has no edge")
	return true
}

// completeMachines allows for stand-ins, which may end in any way.
func (r *rewriter) completeMachines(roots []*blueprint.Tree) {
	done := map[*blueprint.Tree]bool{}
	for _, root := range roots {
		for _, tree := range root.Trees() {
			if done[tree] {
				continue
			}
			done[tree] = true
			for n := range tree.Nodes() {
				if n.Kind != blueprint.KindMachine {
					continue
				}
				if r.withoutGame {
					r.leadSuccessOn(n)
				}
				n.Children = append(n.Children,
					blueprint.State(unhandled, blueprint.Sequence(blueprint.Leaf(unhandled), blueprint.Idle())),
					blueprint.On(blueprint.AnyOutcome, unhandled))
			}
		}
	}
}

// leadSuccessOn is for unscripted tasks, which succeed: where that has no edge, it goes the way of the first named outcome.
func (r *rewriter) leadSuccessOn(machine *blueprint.Node) {
	takesSuccess := func(edge blueprint.Node) bool {
		return len(edge.Children) == 0 && (outcomeOf(edge) == blueprint.Success || outcomeOf(edge) == blueprint.AnyOutcome)
	}
	takesNamed := func(edge blueprint.Node) bool {
		return len(edge.Children) == 0 && isNamed(outcomeOf(edge)) && !r.script.failures[outcomeOf(edge)]
	}
	sharedNamed := slices.IndexFunc(machine.Children, takesNamed)
	sharedSuccess := slices.ContainsFunc(machine.Children, takesSuccess)
	for i, state := range machine.Children {
		if state.Kind != blueprint.KindState || sharedSuccess || slices.ContainsFunc(state.Children, takesSuccess) {
			continue
		}
		edges, named := state.Children, slices.IndexFunc(state.Children, takesNamed)
		if named < 0 {
			edges, named = machine.Children, sharedNamed
		}
		if named >= 0 {
			machine.Children[i].Children = append(state.Children, edges[named].WithID("").Set("on", string(blueprint.Success)))
		}
	}
}

// outcomeOf returns the outcome that an edge is for, and nothing for any other node.
func outcomeOf(edge blueprint.Node) blueprint.Outcome {
	if on, given := edge.Ports["on"]; given && edge.Kind == blueprint.KindEdge {
		if text, err := program.Convert(on, reflect.TypeFor[string]()); err == nil {
			return blueprint.Outcome(text.String())
		}
	}
	return ""
}

// closeEdge is for an edge on an outcome that the stand-in in its state does not have, though the game's leaf may.
func closeEdge(edge *blueprint.Node) (closed bool) {
	if closed = isNamed(outcomeOf(*edge)); closed {
		*edge = edge.Set("on", string(blueprint.Success)).If(blueprint.Fail())
	}
	return closed
}
