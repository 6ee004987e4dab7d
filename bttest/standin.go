package bttest

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/base/suggest"
	"github.com/archebt/arche-bt/internal/program"
)

// A leaf that is not registered is replaced by a stand-in. One of each kind serves them all,
// since a world has room for few types of task. It gets the leaf's name through its only port.
type (
	standInPorts struct {
		Name string `bt:"name"`
	}
	standInTask standInPorts
)

// refusing is the stand-in for a condition with named failures, which the engine reads otherwise than a plain one.
const refusing = "scripted condition with reasons"

func standInName(kind blueprint.Kind) string { return "scripted " + string(kind) }

// rewriter copies trees with a stand-in wherever the game would be needed.
type rewriter struct {
	*player
	// withoutGame: whatever is missing gets a stand-in, and not only what the script names.
	withoutGame bool
	catalogue   *blueprint.Catalogue
	copies      map[callee]*blueprint.Tree
	// names, events and outcomes are those that the trees mention.
	names, events map[string]bool
	outcomes      map[blueprint.Outcome]bool
	// scores are the nodes of the copies that stand first in a scored node.
	scores map[*blueprint.Node]bool
	// standIns counts the uses of them.
	standIns int
}

// callee is a tree, and what its leaves of unknown kind are where it is called.
type callee struct {
	tree   *blueprint.Tree
	likely blueprint.Kind
}

func newRewriter(p *player, withoutGame bool) *rewriter {
	return &rewriter{
		player: p, withoutGame: withoutGame, catalogue: p.ai.Catalogue(), copies: map[callee]*blueprint.Tree{},
		names: map[string]bool{}, events: map[string]bool{}, outcomes: map[blueprint.Outcome]bool{}, scores: map[*blueprint.Node]bool{},
	}
}

func (r *rewriter) standIn(kind blueprint.Kind, name string, original *blueprint.Node) blueprint.Node {
	r.names[name] = true
	r.standIns++
	n := blueprint.Node{Kind: kind, Name: standInName(kind), ID: original.ID, Source: original.Source, Children: original.Children}
	if leaf := r.script.leaves[name]; kind == blueprint.KindCondition && leaf != nil && slices.ContainsFunc(leaf.results, Result.isNamedFailure) {
		n.Name = refusing
	}
	return n.Set("name", name)
}

func (r *rewriter) tree(c callee) *blueprint.Tree {
	if r.copies[c] != nil {
		return r.copies[c]
	}
	tree := &blueprint.Tree{Name: c.tree.Name, Source: c.tree.Source, Variables: slices.Clone(c.tree.Variables), Constants: c.tree.Constants}
	tree.Note = "Scripted." // else a plugin that has the same tree would not compile it again
	before := r.standIns
	r.copies[c] = tree
	tree.Root = r.node(c.tree.Root, c.likely)
	for i, v := range tree.Variables {
		// A port that has just been dropped may have written it, or had its type.
		if r.withoutGame || r.standIns > before {
			if tree.Variables[i].Required = false; !r.knowsType(v) {
				tree.Variables[i].Type = ""
			}
		}
	}
	return tree
}

func (r *rewriter) knowsType(v blueprint.Variable) bool {
	initial := reflect.TypeOf(v.Initial)
	return program.IsBuiltinType(v.Type) || initial != nil && initial.String() == v.Type || r.catalogue.Types[strings.TrimLeft(v.Type, "[]")] != nil
}

// node copies a node. A leaf of which nothing else is known is of kind likely.
func (r *rewriter) node(n blueprint.Node, likely blueprint.Kind) blueprint.Node {
	name := scriptName(&n)
	if r.names[name] = true; n.Kind == blueprint.KindControl || n.Kind == blueprint.KindLeaf && len(n.Children) > 0 {
		n = r.control(n)
	}
	n.Ports, n.Children = maps.Clone(n.Ports), slices.Clone(n.Children)
	for i, child := range n.Children {
		below := likely
		if n.Kind == blueprint.KindScored && i == 0 {
			below, r.scores[&n.Children[i]] = blueprint.KindScore, true
		} else if r.withoutGame {
			below = likelyKind(&n, i, likely)
		}
		n.Children[i] = r.node(child, below)
	}
	scripted := r.script.kindOf(name)
	switch kind, _ := grammar.Of(n.Kind); {
	case kind.Registered && r.engine.Leaf(name) == nil && (r.withoutGame || scripted != ""):
		return r.standIn(leafKind(&n, scripted, likely), name, &n)
	case n.Kind == blueprint.KindExpr && (scripted == blueprint.KindCondition || scripted == blueprint.KindScore),
		n.Kind == blueprint.KindCompare && scripted == blueprint.KindCondition:
		return r.standIn(leafKind(&n, scripted, likely), name, &n)
	case n.Kind == blueprint.KindRun && scripted != "", n.Kind == blueprint.KindSubtree && n.Tree == nil && (r.withoutGame || scripted != ""):
		return r.standIn(leafKind(&n, scripted, likely), name, &n)
	case n.Kind == blueprint.KindSubtree && n.Tree != nil:
		n.Tree = r.tree(callee{n.Tree, likely})
	case n.Kind == blueprint.KindRaise && r.withoutGame && n.Ports["on"] != nil && n.Ports["on"] != blueprint.Key("self"):
		return r.standIn(blueprint.KindAction, "raise "+n.Name, &n)
	case n.Kind == blueprint.KindEvent:
		r.events[name] = true
	case isNamed(outcomeOf(n)):
		r.outcomes[outcomeOf(n)] = true
	}
	return n
}

// control gives a node with children, if it is the game's and no scope, the built-in one that stands in for it.
func (r *rewriter) control(n blueprint.Node) blueprint.Node {
	as, scripted := r.script.controls[n.Name]
	isScope := n.Kind == blueprint.KindLeaf && len(n.Children) == 1 && r.script.kindOf(n.Name) == blueprint.KindCondition
	switch {
	case scripted:
	case isScope || !r.withoutGame:
		return n
	default:
		as = blueprint.Sequence()
		r.warnAt(&n, fmt.Sprintf(`a sequence stands in for control node %.60q; name another node for it in the script's "controls"`, n.Name))
	}
	as.ID, as.Source, as.Children = n.ID, n.Source, n.Children
	return as
}

func (r *rewriter) warnAt(n *blueprint.Node, message string) {
	r.warn(blueprint.Problem{Source: n.Source, Message: message, Warning: true})
}

func leafKind(n *blueprint.Node, scripted, likely blueprint.Kind) blueprint.Kind {
	switch {
	case len(n.Children) > 0:
		return blueprint.KindScope
	case n.Kind == blueprint.KindScore || likely == blueprint.KindScore:
		return blueprint.KindScore
	case scripted != "":
		return scripted
	case n.Kind == blueprint.KindCondition || n.Kind == blueprint.KindAction || n.Kind == blueprint.KindTask:
		return n.Kind
	case likely == blueprint.KindCondition || likely == blueprint.KindAction:
		return likely
	}
	return blueprint.KindTask
}

// triedAgain is the likely kind within an earlier branch of a reactive selector. A leaf there may take time to succeed, but not to fail.
const triedAgain = blueprint.KindLeaf

// likelyKind makes a condition of a leaf that must be instant, or that as a task would halt its later siblings at every think.
func likelyKind(parent *blueprint.Node, place int, above blueprint.Kind) blueprint.Kind {
	isEarlier := place < len(parent.Children)-1
	switch parent.Kind {
	case blueprint.KindWhile, blueprint.KindReactiveIf, blueprint.KindWaitUntil, blueprint.KindEdge:
		if place == 0 {
			return blueprint.KindCondition
		}
	case blueprint.KindReactiveSequence:
		if isEarlier {
			return blueprint.KindCondition
		}
	case blueprint.KindReactiveSelector:
		if isEarlier && parent.Children[place].Kind == blueprint.KindLeaf && len(parent.Children[place].Children) == 0 {
			return blueprint.KindCondition
		} else if isEarlier && above == blueprint.KindTask {
			return triedAgain
		}
	case blueprint.KindOnHalt:
		if place == 1 {
			return blueprint.KindAction
		}
	case blueprint.KindInvert, blueprint.KindForceFailure:
		if above == triedAgain {
			return blueprint.KindCondition
		}
	}
	return above
}

// scriptName returns the name by which a script can speak of a node, if it can.
func scriptName(n *blueprint.Node) string {
	if port, isNamedByPort := namingPorts[n.Kind]; isNamedByPort {
		if text := reflect.ValueOf(n.Ports[port]); text.Kind() == reflect.String {
			return text.String()
		}
	}
	if kind, _ := grammar.Of(n.Kind); kind.Registered || n.Kind == blueprint.KindEvent || n.Kind == blueprint.KindSubtree && n.Tree == nil {
		return n.Name
	}
	return ""
}

var namingPorts = map[blueprint.Kind]string{blueprint.KindCompare: "left", blueprint.KindExpr: "expr", blueprint.KindRun: "run"}

// register adds the stand-ins, with every outcome that the trees or the script name, and hands all leaves to the script.
func (r *rewriter) register() error {
	failures := maps.Clone(r.script.failures)
	for _, leaf := range r.catalogue.Leaves {
		for _, reason := range leaf.Failures {
			put(&failures, reason, true)
		}
	}
	for _, name := range sortedKeys(r.script.leaves) {
		if r.events[name] {
			r.pulsed = append(r.pulsed, name)
		}
		for _, result := range r.script.leaves[name].results {
			r.outcomes[result.outcome] = true
		}
	}
	outcomes := slices.DeleteFunc(sortedKeys(r.outcomes), func(o blueprint.Outcome) bool { return !isNamed(o) || failures[o] })
	if outcomes = append(outcomes, blueprint.Success, blueprint.Failure); len(outcomes)+len(failures) > maxOutcomes {
		return fmt.Errorf("the tree and the script name more than %d outcomes", maxOutcomes)
	}
	if r.withoutGame || r.standIns > 0 {
		r.registerStandIns(outcomes, sortedKeys(failures))
	}
	err := r.intercept()
	bttask.Action(r.ai, unhandled, r.reportUnhandled) // not intercepted, since it is nothing that the agent does
	return err
}

func (r *rewriter) registerStandIns(outcomes, failures []blueprint.Outcome) {
	reasons := bttask.Failures(failures...)
	bttask.Task[standInTask](r.ai, standInName(blueprint.KindTask), nil, bttask.Outcomes(outcomes...), reasons)
	bttask.ConditionWith[standInPorts](r.ai, standInName(blueprint.KindCondition), nil)
	bttask.ConditionWith[standInPorts](r.ai, refusing, nil, reasons)
	bttask.ActionWith[standInPorts](r.ai, standInName(blueprint.KindAction), nil, reasons)
	bttask.ScoreWith[standInPorts](r.ai, standInName(blueprint.KindScore), nil)
	bttask.Scope[standInPorts](r.ai, standInName(blueprint.KindScope), nil, nil, reasons)
}

// unused describes the scripted names that neither a tree nor the game has.
func (r *rewriter) unused() (faults []string) {
	for _, leaf := range r.catalogue.Leaves {
		r.names[leaf.Name] = true
	}
	const most = 20 // each hint costs a search
	for _, name := range slices.Concat(sortedKeys(r.script.leaves), sortedKeys(r.script.controls)) {
		if !r.names[name] && len(faults) < most {
			faults = append(faults, fmt.Sprintf("the tree has no leaf %.60q%s", name, suggest.Key(name, r.names)))
		}
	}
	return faults
}

// prepare gives the plugin, and the copies of some trees, all that the script supplies.
func (r *rewriter) prepare(roots []*blueprint.Tree) error {
	if err := r.register(); err != nil {
		return err
	}
	if r.withoutGame || r.standIns > 0 {
		r.completeMachines(roots)
	}
	if r.withoutGame && len(r.script.values) > 0 {
		r.supplyValues(roots)
	}
	var given []program.Given
	for _, root := range roots {
		ports, _ := program.Survey(root, r.ai.Catalogue())
		given = append(given, ports...)
	}
	if r.declareEvents(given); r.withoutGame {
		r.numberEnums(given)
	}
	return nil
}
