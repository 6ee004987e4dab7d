package check

import (
	"cmp"
	"encoding"
	"fmt"
	"reflect"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/suggest"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/program"
)

var verbs = map[bool]string{false: "succeeds", true: "fails"}

// goesOnAtFailure tells a selector from a sequence.
func goesOnAtFailure(n *program.Inst) bool { return !n.StopsAt(program.Failure) }

func (a analysis) markUnreachableChildren(i program.Index) {
	n, children := &a.Insts[i], a.Children[i]
	// need marks nodes that run only after a result that another never gives.
	need := func(before program.Index, fail bool, nodes []program.Index) (met bool) {
		if a.Info[before].Can(program.Possible, fail) {
			return true
		}
		verb := verbs[fail]
		if len(a.Info[before].Results[program.Possible]) == 0 {
			verb = "ends"
		}
		for _, node := range nodes {
			a.unreachable[node] = a.label(before) + " never " + verb
		}
		return false
	}
	switch n.Op {
	case program.OpSequence, program.OpResuming, program.OpReactive, program.OpLoop:
		for place, child := range children {
			if !need(child, goesOnAtFailure(n), children[place+1:]) {
				break
			}
		}
	case program.OpIf, program.OpReactiveIf:
		need(children[0], false, children[1:2])
		need(children[0], true, children[2:])
	case program.OpMachine:
		a.markShadowedEdges(i)
		a.markUnreachableStates(i)
	case program.OpState:
		a.markShadowedEdges(i)
	case program.OpSwitch:
		a.markRepeatedCases(i)
	case program.OpForEach:
		if list := a.Operand(i, program.First); list.Source == program.Literal && value.At(list.Type, list.Value).Len() == 0 {
			a.unreachable[i+1] = "the list is empty"
		}
	}
	switch amount, isLiteral := a.Operand(i, program.First).Number(); {
	case !isLiteral || amount != 0:
	case n.Op == program.OpLoop || n.Op == program.OpLimit:
		a.unreachable[i+1] = "the count is zero"
	case n.Op == program.OpWeighted:
		a.unreachable[i+1] = "the weight is zero"
	}
}

// markShadowedEdges finds those of a state or machine whose outcome an earlier one always takes.
func (a analysis) markShadowedEdges(owner program.Index) {
	var forAny, forFailure program.Index // the root is no edge, so 0 is none
	taken := map[program.Result]program.Index{}
	for _, edge := range a.Edges[owner] {
		n := &a.Insts[edge]
		if n.Halts() {
			continue
		}
		earlier := cmp.Or(taken[n.Result], forAny)
		if n.Result.Failed() {
			earlier = cmp.Or(earlier, forFailure)
		}
		switch {
		case earlier != 0:
			a.unreachable[edge] = a.label(earlier) + " comes first, and takes the same outcome"
		case len(a.Children[edge]) > 0:
		case n.Matches(program.Success) && n.Matches(program.Failure):
			forAny = edge
		case n.Result == program.Failure:
			forFailure = edge
		default:
			taken[n.Result] = edge
		}
	}
}

func (a analysis) markRepeatedCases(i program.Index) {
	first := map[any]program.Index{}
	for _, child := range a.Children[i] {
		// The stand-in for an enum that parses its own names does not tell them apart.
		literal := a.Operand(child, program.First)
		if a.Insts[child].Op != program.OpCase || literal.Source != program.Literal || literal.Class() == program.Other || reflect.PointerTo(literal.Type).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
			continue
		}
		if v := value.At(literal.Type, literal.Value).Interface(); first[v] != 0 {
			a.unreachable[child] = a.label(first[v]) + " comes first, and has the same value"
		} else {
			first[v] = child
		}
	}
}

func (a analysis) markUnreachableStates(machine program.Index) {
	first := a.Insts[machine].Target()
	reached := map[program.Index]bool{first: true}
	for edges := slices.Concat(a.Edges[machine], a.Edges[first]); len(edges) > 0; edges = edges[1:] {
		if state := a.Insts[edges[0]].Target(); !reached[state] {
			reached[state], edges = true, append(edges, a.Edges[state]...)
		}
	}
	for _, child := range a.Children[machine] {
		if a.Insts[child].Op != program.OpEdge && !reached[child] {
			a.unreachable[child] = fmt.Sprintf("no edges lead here from the first state, %.100q", a.Info[first].Source.Name)
		}
	}
}

// unknownCall describes a call by name that, for want of a catalogue, is taken on trust.
func (a analysis) unknownCall(i program.Index, catalogue *blueprint.Catalogue) string {
	info := &a.Info[i]
	if catalogue != nil || info.Kind != blueprint.KindSubtree || info.Source.Tree != nil {
		return ""
	}
	var names []string
	for _, tree := range a.Info[0].Tree.Subtrees {
		names = append(names, tree.Name)
	}
	return fmt.Sprintf("there is no tree %.100q here, so the game must have one%s", info.Source.Name, suggest.Hint(info.Source.Name, names))
}

// thrashing describes a reactive node that halts a later child at every think,
// because an earlier one always needs time to let it run.
func (a analysis) thrashing(i program.Index) string {
	n := &a.Insts[i]
	if n.Op != program.OpReactive || n.Is(program.Periodic) {
		return ""
	}
	slow := program.None
	for _, child := range a.Children[i] {
		switch info := &a.Info[child]; {
		case a.unreachable[child] != "":
		case slow != program.None && !info.Instant && !info.Uninterruptible:
			return fmt.Sprintf("thrashes: %s takes time before it %s, and starts again at the next think, which halts %s; "+
				"use a node that is not reactive, or put a condition first", a.label(slow), verbs[goesOnAtFailure(n)], a.label(child))
		case slow == program.None && !info.Can(program.Immediate, goesOnAtFailure(n)):
			slow = child
		}
	}
	return ""
}
