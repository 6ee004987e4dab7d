package bttest

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/program"
)

// Without a game, some keys and expressions of a sound tree mean nothing: they name its
// components, resources, constants or functions, or a variable whose type only its leaves know.

// replaceUnknown deals with those that name what is missing.
func (r *rewriter) replaceUnknown(root *blueprint.Tree) {
	given, _ := program.Survey(root, r.ai.Catalogue())
	if r.replaceOrDeclare(given) { // what a subtree makes of such an argument shows only now
		given, _ = program.Survey(root, r.ai.Catalogue())
		r.replaceOrDeclare(given)
	}
	for _, g := range given {
		if _, isKey := g.Node.Ports["forEach"].(blueprint.Key); isKey && g.Node.Kind == blueprint.KindForEach && g.Port == "forEach" && g.Type == nil {
			r.replaceFaulty(g.Node, fmt.Errorf("nothing gives {%.80s} a type", g.Node.Ports["forEach"]))
		}
	}
}

// replaceOrDeclare reports whether it has declared a variable for any key.
func (r *rewriter) replaceOrDeclare(given []program.Given) (declaredAny bool) {
	declared := map[*blueprint.Tree]map[string]int{}
	for _, g := range given {
		argument, stillThere := g.Node.Ports[g.Port]
		if g.Err != nil && g.Node.Kind == blueprint.KindRun && g.Port != "run" {
			delete(g.Node.Ports, g.Port) // its type would be that of the tree that is chosen
			continue
		}
		if g.Err == nil || !stillThere || g.Node.Name == standInName(g.Node.Kind) || r.replaceLeaf(g.Node, g.Err) {
			continue
		}
		name := reflect.ValueOf(argument).String()
		if g.Node.Kind == blueprint.KindCase {
			g.Node.Ports[g.Port] = name // most likely a member of an enum
			continue
		}
		if _, isKey := argument.(blueprint.Key); !isKey {
			r.warnAt(g.Node, fmt.Sprintf("without the game, %.80q reads as zero: %v", name, g.Err))
		}
		// One key of the game's can serve ports of several types, as a count and as a weight.
		kind, _ := grammar.Of(g.Node.Kind)
		if i := slices.IndexFunc(kind.Ports, func(p grammar.Port) bool { return p.Name == g.Port }); i >= 0 && program.ClassOf(kind.Ports[i].Type) >= program.Integer {
			name += " as " + kind.Ports[i].Type.String()
		}
		if declared[g.Tree] == nil {
			declared[g.Tree] = variablesOf(g.Tree)
		}
		if _, has := declared[g.Tree][name]; !has {
			declared[g.Tree][name], g.Tree.Variables = len(g.Tree.Variables), append(g.Tree.Variables, blueprint.Variable{Name: name})
		}
		g.Node.Ports[g.Port] = blueprint.Key(name)
	}
	return len(declared) > 0
}

// replaceLeaf puts a stand-in in the place of a node without children, if there is one for its kind.
func (r *rewriter) replaceLeaf(n *blueprint.Node, cause error) (replaced bool) {
	kind, name := blueprint.KindCondition, scriptName(n)
	switch n.Kind {
	case blueprint.KindCompare, blueprint.KindAssign:
	case blueprint.KindExpr:
		if r.scores[n] {
			kind = blueprint.KindScore
		}
		r.warnAt(n, fmt.Sprintf("without the game, %.80q is an unscripted %s: %v", name, kind, cause))
	case blueprint.KindRun:
		kind = blueprint.KindTask
	default:
		return false
	}
	*n = r.standIn(kind, name, n)
	return true
}

// replaceFaulty deals with a node that does not compile, and reports whether it could.
func (r *rewriter) replaceFaulty(n *blueprint.Node, cause error) (replaced bool) {
	switch {
	case closeEdge(n):
		return true
	case !r.withoutGame:
		return false
	case r.replaceLeaf(n, cause):
		return true
	case n.Kind == blueprint.KindForEach:
		*n = blueprint.Node{Kind: n.Kind, ID: n.ID, Source: n.Source, Children: n.Children}.Set("forEach", []int{})
	case n.Kind == blueprint.KindSwitch && n.Ports["switch"] != noCase:
		n.Ports["switch"] = noCase
		for i := range n.Children {
			if n.Children[i].Kind == blueprint.KindCase {
				n.Children[i].Ports["case"] = true
			}
		}
	case (n.Kind == blueprint.KindEvent || n.Kind == blueprint.KindRaise || n.Kind == blueprint.KindSubtree) && len(n.Ports) > 0:
		n.Ports = nil
	default:
		return false
	}
	r.warnAt(n, fmt.Sprintf("without the game, the %s node %s: %v", n.Kind, cmp.Or(withoutTypes[n.Kind], "has no ports"), cause))
	return true
}

// noCase is the key of a switch whose cases have all been made true.
const noCase = blueprint.Expression("false")

var withoutTypes = map[blueprint.Kind]string{blueprint.KindForEach: "has an empty list", blueprint.KindSwitch: "matches no case"}

// compile calls try until it has no problems with some trees, or none that a stand-in would remove.
func (r *rewriter) compile(roots []*blueprint.Tree, try func() error) error {
	const rounds = 20 // one error need not list every node at fault
	err := try()
	for round := 0; round < rounds && (r.withoutGame || r.standIns > 0); round++ {
		problems, _ := errors.AsType[blueprint.Problems](err)
		if problems == nil || !r.replaceAll(roots, problems) {
			break
		}
		err = try()
	}
	return err
}

func (r *rewriter) replaceAll(roots []*blueprint.Tree, problems blueprint.Problems) (replaced bool) {
	type place struct {
		tree, node string
		source     blueprint.Source
	}
	causes := map[place]error{}
	for _, p := range slices.Backward(problems) {
		causes[place{p.Tree, p.Node, p.Source}] = errors.New(p.Message)
	}
	for _, root := range roots {
		for _, tree := range root.Trees() {
			parents := map[*blueprint.Node]*blueprint.Node{}
			for id, n := range tree.Walk() {
				for i := 0; i < len(n.Children) && n.Kind == blueprint.KindSwitch; i++ {
					parents[&n.Children[i]] = n
				}
				cause := causes[place{tree.Name, id, n.Source}]
				if n.Kind == blueprint.KindCase {
					n = cmp.Or(parents[n], n)
				}
				replaced = cause != nil && r.replaceFaulty(n, cause) || replaced
			}
		}
	}
	return replaced
}
