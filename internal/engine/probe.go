package engine

import (
	"slices"
	"time"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
)

// Observer is told the notes of each step of an agent, or of all if Agent is zero.
type Observer struct {
	Agent agents.Entity
	Tell  func(agent agents.Entity, tree *exec.Tree, notes []exec.Note)
}

func (o *Observer) watches(agent agents.Entity) bool { return o.Agent.IsZero() || o.Agent == agent }

// Tally is the census of one node.
type Tally struct {
	Inside, Succeeded, Failed, Interrupted int
	// Seconds is the time that all agents together have spent inside.
	Seconds float64
}

// probes are the ways of watching the engine. They cost nothing while there are none.
type probes struct {
	observers []*Observer
	// censuses counts the users of the tallies, which are parallel to each tree's nodes.
	censuses int
	tallies  map[*exec.Tree][]Tally
	// stale: cursors have changed without notes, so [Tally.Inside] needs a recount.
	stale bool
	epoch int
}

// Epoch counts the times that every agent was forgotten.
func (b *Behaviours) Epoch() int { return b.probes.epoch }

// Observe adds an observer, and returns the call that takes it away.
func (b *Behaviours) Observe(o *Observer) (stop func()) {
	b.probes.observers = append(b.probes.observers, o)
	b.traceAsAsked()
	return func() {
		b.probes.drop(func(other *Observer) bool { return other == o })
		b.traceAsAsked()
	}
}

// drop makes a new list, so that a loop over the old one is not disturbed.
func (p *probes) drop(unwanted func(*Observer) bool) {
	p.observers = slices.DeleteFunc(slices.Clone(p.observers), unwanted)
}

// dropAgents ends the observers of single agents, whose handles a reset gives to others.
func (p *probes) dropAgents() { p.drop(func(o *Observer) bool { return !o.Agent.IsZero() }) }

// dropFinished ends the observers of the agents that are gone, and have been cleared away.
func (b *Behaviours) dropFinished() {
	finished := func(o *Observer) bool {
		a, found := b.table.Find(o.Agent)
		return !o.Agent.IsZero() && (!found || !a.Is(agents.Started)) && !b.store.Exists(o.Agent)
	}
	if slices.ContainsFunc(b.probes.observers, finished) {
		b.probes.drop(finished)
		b.traceAsAsked()
	}
}

func (b *Behaviours) traceAsAsked() {
	if b.env.Traced = nil; b.probes.censuses > 0 || len(b.probes.observers) > 0 {
		b.env.Traced = b.Traced
	}
}

// Traced reports whether the steps of an agent need notes.
func (b *Behaviours) Traced(agent agents.Entity) bool {
	return b.probes.censuses > 0 || slices.ContainsFunc(b.probes.observers, func(o *Observer) bool { return o.watches(agent) })
}

// Publish hands on the notes of one step.
func (b *Behaviours) Publish(agent agents.Entity, tree *exec.Tree, notes []exec.Note) {
	if tallies := b.probes.tallies[tree]; tallies != nil {
		for _, note := range notes {
			tallies[note.Node].add(note)
		}
	}
	for _, o := range b.probes.observers {
		if o.watches(agent) {
			o.Tell(agent, tree, notes)
		}
	}
}

func (t *Tally) add(note exec.Note) {
	if note.Happening == exec.Entered {
		t.Inside++
		return
	}
	t.Inside--
	switch {
	case note.Happening == exec.Halted:
		t.Interrupted++
	case note.Result.Failed():
		t.Failed++
	default:
		t.Succeeded++
	}
}

// CountCensuses changes the number of users of the tallies.
func (b *Behaviours) CountCensuses(change int) {
	if b.probes.censuses += change; b.probes.censuses == 0 || b.probes.tallies == nil {
		b.probes.tallies = map[*exec.Tree][]Tally{}
	}
	b.probes.stale = true
	b.traceAsAsked()
}

// MovedQuietly says that cursors have changed without notes.
func (b *Behaviours) MovedQuietly() { b.probes.stale = true }

// Tallies returns those of a tree.
func (b *Behaviours) Tallies(tree *exec.Tree) []Tally {
	if !b.Busy() {
		b.recount()
	}
	return b.probes.tallies[tree]
}

// recount brings the tallies in line with the cursors, if they may be out of it.
func (b *Behaviours) recount() {
	p := &b.probes
	if p.censuses == 0 || !p.stale {
		return
	}
	p.stale = false
	for _, tree := range b.env.Trees {
		if p.tallies[tree] == nil {
			p.tallies[tree] = make([]Tally, len(tree.Insts))
		}
		for i := range p.tallies[tree] {
			p.tallies[tree][i].Inside = 0
		}
	}
	var inside []program.Index
	for a := range b.table.All(agents.Started) {
		for k := range a.Lanes() {
			tree := b.TreeOf(a, a.Lane(k))
			inside = tree.Inside(inside[:0], a, a.Lane(k))
			for tallies, i := p.tallies[tree], 0; i < len(inside); i++ {
				tallies[inside[i]].Inside++
			}
		}
	}
}

// accrue adds a frame's time to the tallies.
func (b *Behaviours) accrue(step time.Duration) {
	b.recount()
	for _, tallies := range b.probes.tallies {
		for i := range tallies {
			tallies[i].Seconds += float64(tallies[i].Inside) * step.Seconds()
		}
	}
}
