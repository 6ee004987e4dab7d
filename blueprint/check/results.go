package check

import (
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/program"
)

// results is a set of success and failure.
type results uint8

const (
	succeeds results = 1 << iota
	fails
	either = succeeds | fails
)

func (r results) swapped() results { return r&succeeds<<1 | r&fails>>1 }

// goesOn returns the results of a child at which a composite runs the next.
func goesOn(n *program.Node) results {
	switch n.Stop {
	case program.AtFailure:
		return succeeds
	case program.AtSuccess:
		return fails
	}
	return either
}

func isZero(n *program.Number) bool { return n != nil && n.Key == nil && n.Float == 0 }

func isComponent(key *program.Key) bool { return key != nil && key.Variable == nil }

// readsComponent reports whether a node fails for an agent that lacks some component.
func readsComponent(n *program.Node) bool {
	return slices.ContainsFunc(n.Args, func(arg program.Arg) bool { return isComponent(arg.Key) }) ||
		slices.ContainsFunc([]*program.Number{n.Amount, n.Bound, n.Every},
			func(number *program.Number) bool { return number != nil && isComponent(number.Key) })
}

// findResults goes backwards, so that each node sees its children finished.
func (a analysis) findResults() {
	// A node that may miss a key has results that the compiler leaves out.
	nextMiss := program.Index(len(a.Nodes))
	for i := nextMiss - 1; i >= 0; i-- {
		n := &a.Nodes[i]
		for _, outcome := range a.Info[i].Outcomes {
			if outcome == blueprint.Failure {
				a.ends[i] |= fails
			} else {
				a.ends[i] |= succeeds
			}
		}
		if readsComponent(n) {
			nextMiss = i
		}
		isEndless := n.Op == program.OpLoop && n.Stop == program.Never
		if nextMiss < n.End && !isEndless {
			a.ends[i] = either
		}
		if a.atOnce[i] = a.ends[i] & a.instantResults(i); nextMiss == i {
			a.atOnce[i] |= fails
		}
	}
}

// instantResults returns at least the results that node i can give without taking time.
func (a analysis) instantResults(i program.Index) results {
	n := &a.Nodes[i]
	switch n.Op {
	case program.OpTask:
		if !a.Info[i].Instant {
			return 0
		}
	case program.OpWait, program.OpDelay:
		if n.Amount.Key == nil && n.Amount.Int > 0 {
			return 0
		}
	case program.OpSubtree, program.OpPass, program.OpShield, program.OpTimeout:
		return a.atOnce[i+1]
	case program.OpCooldown, program.OpScope:
		return a.atOnce[i+1] | fails
	case program.OpInvert:
		return a.atOnce[i+1].swapped()
	case program.OpSequence, program.OpReactive:
		var stops results
		for child := range a.Children(i) {
			if stops |= a.atOnce[child] &^ goesOn(n); a.atOnce[child]&goesOn(n) == 0 {
				return stops
			}
		}
	case program.OpForce, program.OpIf, program.OpLoop:
		mayBeSkipped := n.Amount != nil && (n.Amount.Key != nil || isZero(n.Amount))
		if a.atOnce[i+1] == 0 && !mayBeSkipped {
			return 0
		}
	case program.OpParallel, program.OpRandom, program.OpShuffled:
		if !slices.ContainsFunc(slices.Collect(a.Children(i)), func(child program.Index) bool { return a.atOnce[child] != 0 }) {
			return 0
		}
	}
	return either
}
