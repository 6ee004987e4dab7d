package bttask

import (
	"unsafe"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/exec"
)

// Control registers a control node of your own. Give it children with [blueprint.Node.Over].
//
// The node's decide function is called when it starts and whenever a child has
// ended. Each agent has its own S, which starts afresh with the node unless it
// [Remembers], and whose exported fields are ports. The engine does all halting.
// A child that is chosen twice with no time between runs in the next frame.
func Control[S any](p *Plugin, name string, decide func(Run, *S, Turn) Decision, options ...LeafOption) blueprint.Node {
	leaf := newLeaf[S](blueprint.KindControl, name)
	leaf.Control = func(view *exec.View, data unsafe.Pointer, turn exec.Turn) (int, blueprint.Outcome) {
		decision := decide(lend(view), (*S)(data), Turn{turn.Child, turn.Children, turn.Outcome, turn.NamedFailure})
		view.Expire()
		return decision.child, decision.outcome
	}
	return p.register(leaf, options)
}

// Turn is what a [Control] node decides on.
type Turn struct {
	// Child is the index of the child that has ended, or -1 when the node starts.
	Child int
	// Children is how many the node has.
	Children int
	// Outcome is how that child ended.
	Outcome      blueprint.Outcome
	namedFailure bool
}

// Failed reports whether the outcome is a failure, with a name or without.
func (t Turn) Failed() bool { return t.Outcome == blueprint.Failure || t.namedFailure }

// Decision is what a [Control] node does next: [Turn.Run] or [Turn.End].
type Decision struct {
	child   int
	outcome blueprint.Outcome
}

// Run decides to run a child, counted from 0.
func (Turn) Run(child int) Decision { return Decision{child: child} }

// End decides to end the node.
func (Turn) End(outcome blueprint.Outcome) Decision { return Decision{child: -1, outcome: outcome} }
