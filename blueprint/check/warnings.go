package check

import (
	"fmt"
	"slices"

	"github.com/archebt/arche-bt/internal/program"
)

var verbs = map[results]string{succeeds: "succeeds", fails: "fails"}

func (a analysis) markUnreachableChildren(i program.Index) {
	n, children := &a.Nodes[i], slices.Collect(a.Children(i))
	// need marks nodes that run only after a result that another never gives.
	need := func(before program.Index, result results, nodes []program.Index) (met bool) {
		if a.ends[before]&result != 0 {
			return true
		}
		verb := verbs[result]
		if a.ends[before] == 0 {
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
			if !need(child, goesOn(n), children[place+1:]) {
				break
			}
		}
	case program.OpIf, program.OpReactiveIf:
		need(children[0], succeeds, children[1:2])
		need(children[0], fails, children[2:])
	case program.OpMachine:
		a.markUnreachableStates(n, children)
	}
	if isZero(n.Amount) && (n.Op == program.OpLoop || n.Op == program.OpLimit) {
		a.unreachable[i+1] = "the count is zero"
	} else if isZero(n.Amount) && n.Op == program.OpPass {
		a.unreachable[i+1] = "the weight is zero"
	}
}

func (a analysis) markUnreachableStates(machine *program.Node, children []program.Index) {
	reached := map[program.Index]bool{machine.Target: true}
	for edges := slices.Concat(machine.Edges, a.Nodes[machine.Target].Edges); len(edges) > 0; edges = edges[1:] {
		if state := a.Nodes[edges[0]].Target; !reached[state] {
			reached[state], edges = true, append(edges, a.Nodes[state].Edges...)
		}
	}
	for _, child := range children {
		if a.Nodes[child].Op != program.OpEdge && !reached[child] {
			a.unreachable[child] = fmt.Sprintf("no edges lead here from the first state, %q", a.Info[machine.Target].Source.Name)
		}
	}
}

// thrashing describes a reactive node that halts a later child at every think,
// because an earlier one always needs time to let it run.
func (a analysis) thrashing(i program.Index) string {
	n := &a.Nodes[i]
	if n.Op != program.OpReactive || n.Every != nil {
		return ""
	}
	slow := program.None
	for child := range a.Children(i) {
		switch {
		case a.unreachable[child] != "":
		case slow != program.None && !a.Info[child].Instant && len(a.Nodes[child].Shields) == 0:
			return fmt.Sprintf("thrashes: %s takes time before it %s, and starts again at the next think, which halts %s; "+
				"use a node that is not reactive, or put a condition first", a.label(slow), verbs[goesOn(n)], a.label(child))
		case slow == program.None && a.atOnce[child]&goesOn(n) == 0:
			slow = child
		}
	}
	return ""
}
