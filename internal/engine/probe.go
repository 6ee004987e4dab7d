package engine

import (
	"fmt"
	"slices"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/program"
)

// Note records one thing that happened to a node in a step.
type Note struct {
	Node, Cause program.Index
	Result      components.Code
	Happening   Happening
	Reason      Reason
}

// Happening is what happened to a node.
type Happening uint8

// A node that was entered later ends or is halted.
const (
	Entered Happening = iota
	Finished
	Halted
)

// Reason is what set off a chain of happenings.
type Reason uint8

// The reasons; see bttask.Reason.
const (
	ByStart Reason = iota
	ByResult
	ByTimer
	ByGuard
	ByParallel
	ByNextFrame
	ByOrder
	ByReload
)

// Observer is told the notes of each step of an agent, or of all if Agent is zero.
type Observer struct {
	Agent ecs.Entity
	Tell  func(agent ecs.Entity, tree *Tree, notes []Note)
}

// Tally is the census of one node.
type Tally struct {
	Inside, Succeeded, Failed, Interrupted int
	// Seconds is the time that all agents together have spent inside.
	Seconds float64
}

// Probes are the ways of watching the engine. They cost nothing while there are none.
type Probes struct {
	Observers []*Observer
	// Censuses counts the users of the trees' tallies.
	Censuses int
	// Stale: cursors have changed without notes, so [Tally.Inside] needs a recount.
	Stale bool
}

// Want reports whether the steps of an agent need notes.
func (p *Probes) Want(agent ecs.Entity) bool {
	return p.Censuses > 0 || len(p.Observers) > 0 &&
		slices.ContainsFunc(p.Observers, func(o *Observer) bool { return o.watches(agent) })
}

func (o *Observer) watches(agent ecs.Entity) bool { return o.Agent.IsZero() || o.Agent == agent }

// Publish hands on the notes of one step.
func (p *Probes) Publish(agent ecs.Entity, tree *Tree, notes []Note) {
	if tallies := tree.Tallies; tallies != nil {
		for _, note := range notes {
			tallies[note.Node].add(note)
		}
	}
	for _, o := range p.Observers {
		if o.watches(agent) {
			o.Tell(agent, tree, notes)
		}
	}
}

func (t *Tally) add(note Note) {
	if note.Happening == Entered {
		t.Inside++
		return
	}
	t.Inside--
	switch {
	case note.Happening == Halted:
		t.Interrupted++
	case note.Result == components.Failure:
		t.Failed++
	default:
		t.Succeeded++
	}
}

// Recount brings the tallies in line with the cursors, if they may be out of it.
func (b *Behaviours) Recount() {
	if b.Probes.Censuses == 0 || !b.Probes.Stale {
		return
	}
	b.Probes.Stale = false
	for _, tree := range b.Trees {
		if tree.Tallies == nil {
			tree.Tallies = make([]Tally, len(tree.Nodes))
		}
		for i := range tree.Tallies {
			tree.Tallies[i].Inside = 0
		}
	}
	for a := range b.Started() {
		tree := b.Trees[a.Tree]
		for _, cursor := range b.Cursors(a) {
			for _, i := range tree.Entered(cursor) {
				tree.Tallies[i].Inside++
			}
		}
	}
}

// Accrue adds a frame's time to the tallies.
func (b *Behaviours) Accrue(step time.Duration) {
	if b.Probes.Censuses == 0 {
		return
	}
	b.Recount()
	for _, tree := range b.Trees {
		for i := range tree.Tallies {
			tree.Tallies[i].Seconds += float64(tree.Tallies[i].Inside) * step.Seconds()
		}
	}
}

// Entered returns the nodes of its lane that a cursor is inside, innermost first.
func (t *Tree) Entered(cursor *components.TaskTree) (nodes []program.Index) {
	i := program.Index(cursor.Node)
	lane := t.Nodes[i].Lane
	if cursor.Run == 0 {
		i = t.Nodes[i].Parent
	}
	for ; i != program.None && t.Nodes[i].Lane == lane; i = t.Nodes[i].Parent {
		nodes = append(nodes, i)
	}
	return nodes
}

// Blame wraps the value of a panic in user code with the place where it happened.
func Blame(cause any, path string, agent ecs.Entity) error {
	err, isError := cause.(error)
	if !isError {
		err = fmt.Errorf("%v", cause)
	}
	if !agent.IsZero() {
		path += fmt.Sprintf(", agent %d (generation %d)", agent.ID(), agent.Generation())
	}
	return fmt.Errorf("bttask: panic in %s: %w", path, err)
}

// IsInside reports whether an agent has entered node i and not left it.
func (b *Behaviours) IsInside(a *Agent, i program.Index) bool {
	nodes := b.Trees[a.Tree].Nodes
	cursor := b.CursorOf(b.Runner(a, int(nodes[i].Lane)))
	if cursor == nil {
		return false
	}
	at := program.Index(cursor.Node)
	if cursor.Run == 0 {
		at = nodes[at].Parent
	}
	for at > i {
		at = nodes[at].Parent
	}
	return at == i
}
