package check

import (
	"fmt"
	"slices"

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
		a.markUnreachableStates(i)
	}
	switch amount, isLiteral := a.Operand(i, program.First).Number(); {
	case !isLiteral || amount != 0:
	case n.Op == program.OpLoop || n.Op == program.OpLimit:
		a.unreachable[i+1] = "the count is zero"
	case n.Op == program.OpWeighted:
		a.unreachable[i+1] = "the weight is zero"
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
