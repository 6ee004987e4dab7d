package sim

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/program"
)

// treeCopier copies trees with a stand-in wherever the game would be needed.
// One stand-in of each kind serves every leaf, whose name it gets through a port.
type treeCopier struct {
	script Script
	copies map[callee]*blueprint.Tree
	// outcomes and events are those that the trees mention.
	outcomes map[blueprint.Outcome]bool
	events   map[string]bool
	// keyed counts the comparisons and assignments, each of which gets an ID to be found by.
	keyed int
}

// callee is a tree, and what its leaves of unknown kind are where it is called.
type callee struct {
	tree   *blueprint.Tree
	likely blueprint.Kind
}

func standIn(kind blueprint.Kind, name string, original *blueprint.Node) blueprint.Node {
	return blueprint.Node{Kind: kind, Name: string(kind), ID: original.ID, Source: original.Source, Children: original.Children}.Set("name", name)
}

func (copier *treeCopier) tree(c callee) *blueprint.Tree {
	if original := c.tree; copier.copies[c] == nil {
		tree := &blueprint.Tree{Name: original.Name, Source: original.Source, Variables: slices.Clone(original.Variables)}
		for i, v := range tree.Variables {
			if !program.IsBuiltinType(v.Type) {
				tree.Variables[i].Type = ""
			}
		}
		copier.copies[c] = tree
		tree.Root = copier.node(original.Root, c.likely)
		declareKeys(tree)
	}
	return copier.copies[c]
}

// node copies a node. A leaf of which nothing else is known is of kind likely.
func (copier *treeCopier) node(n blueprint.Node, likely blueprint.Kind) blueprint.Node {
	n.Children = slices.Clone(n.Children)
	for i, child := range n.Children {
		n.Children[i] = copier.node(child, likelyKind(n.Kind, i, likely))
	}
	name := scriptName(&n)
	scripted := copier.script.leaves[name].kind
	switch n.Kind {
	case blueprint.KindLeaf, blueprint.KindTask, blueprint.KindCondition, blueprint.KindAction:
		if n.Kind != blueprint.KindLeaf {
			likely = n.Kind
		}
		if likely == blueprint.KindScore {
			scripted = ""
		}
		return standIn(cmp.Or(scripted, likely), name, &n)
	case blueprint.KindScope, blueprint.KindScore:
		return standIn(n.Kind, name, &n)
	case blueprint.KindCompare:
		if scripted == blueprint.KindCondition {
			return standIn(scripted, name, &n)
		}
		fallthrough
	case blueprint.KindAssign:
		copier.keyed++
		n.ID = fmt.Sprint("\x00", copier.keyed)
	case blueprint.KindEvent:
		copier.events[name] = true
	case blueprint.KindEdge:
		if on := outcomeOf(n); on != "" && on != blueprint.AnyOutcome {
			copier.outcomes[on] = true
		}
	case blueprint.KindMachine:
		completeMachine(&n)
	case blueprint.KindSubtree:
		n.Tree = copier.tree(callee{n.Tree, likely})
	}
	return n
}

func likelyKind(parent blueprint.Kind, place int, above blueprint.Kind) blueprint.Kind {
	switch parent {
	case blueprint.KindScored:
		if place == 0 {
			return blueprint.KindScore
		}
	case blueprint.KindWhile, blueprint.KindReactiveIf, blueprint.KindWaitUntil, blueprint.KindEdge:
		if place == 0 {
			return blueprint.KindCondition
		}
	}
	return above
}

// declareKeys turns the keys that name the game's components into variables, which start as zero.
// A comparison or assignment with any other such key becomes a condition.
func declareKeys(tree *blueprint.Tree) {
	declared := map[blueprint.Key]bool{}
	for _, v := range tree.Variables {
		declared[blueprint.Key(v.Name)] = true
	}
	for n := range tree.Nodes() {
		if isKeyed(n) {
			continue
		}
		for _, port := range slices.Sorted(maps.Keys(n.Ports)) {
			if key, isKey := n.Ports[port].(blueprint.Key); isKey && !declared[key] {
				declared[key] = true
				tree.Variables = append(tree.Variables, blueprint.Variable{Name: string(key)})
			}
		}
	}
	for n := range tree.Nodes() {
		for _, argument := range n.Ports {
			key, isKey := argument.(blueprint.Key)
			if head, _, _ := strings.Cut(string(key), "."); isKey && isKeyed(n) && !declared[key] && !declared[blueprint.Key(head)] {
				*n = standIn(blueprint.KindCondition, scriptName(n), n)
			}
		}
	}
}

func isKeyed(n *blueprint.Node) bool {
	return n.Kind == blueprint.KindCompare || n.Kind == blueprint.KindAssign
}

// replaceUncompiled makes conditions of the comparisons and assignments that did not
// compile: the tree is sound, so they can only be missing the game's types.
// It reports whether there were any.
func replaceUncompiled(tree *blueprint.Tree, problems blueprint.Problems) (replaced bool) {
	faulty := map[string]bool{}
	for _, p := range problems {
		faulty[p.Node] = true
	}
	for _, tree := range tree.Trees() {
		for n := range tree.Nodes() {
			if isKeyed(n) && faulty[n.ID] {
				*n, replaced = standIn(blueprint.KindCondition, scriptName(n), n), true
			}
		}
	}
	return replaced
}

// unhandled names the action, and its state, that an outcome without an edge leads to.
const unhandled = "\x00unhandled"

// completeMachine allows for not knowing which outcomes the game's tasks declare.
// Where success has no edge, it goes the way of the first named outcome.
func completeMachine(machine *blueprint.Node) {
	takesSuccess := func(edge blueprint.Node) bool {
		return len(edge.Children) == 0 && (outcomeOf(edge) == blueprint.Success || outcomeOf(edge) == blueprint.AnyOutcome)
	}
	takesNamed := func(edge blueprint.Node) bool {
		return len(edge.Children) == 0 && outcomeOf(edge) != "" && outcomeOf(edge) != blueprint.Failure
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
	machine.Children = append(machine.Children,
		blueprint.State(unhandled, blueprint.Sequence(blueprint.Leaf(unhandled), blueprint.Idle())),
		blueprint.On(blueprint.AnyOutcome, unhandled))
}

// outcomeOf returns the outcome that an edge is for, and nothing for any other node.
func outcomeOf(edge blueprint.Node) blueprint.Outcome {
	if on, given := edge.Ports["on"]; given && edge.Kind == blueprint.KindEdge {
		text, _ := program.Convert(on, reflect.TypeFor[string]()) // the tree is sound
		return blueprint.Outcome(text.String())
	}
	return ""
}
