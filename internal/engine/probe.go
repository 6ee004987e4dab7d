package engine

import (
	"slices"
	"time"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/recording"
)

// Observer is told the notes of each step of an agent, or of all if Agent is zero.
type Observer struct {
	Agent agents.Entity
	Tell  func(agent agents.Entity, tree *exec.Tree, notes []exec.Note)
}

func (o *Observer) watches(agent agents.Entity) bool { return o.Agent.IsZero() || o.Agent == agent }

// probes are the ways of watching the engine. They cost nothing while there are none.
type probes struct {
	observers []*Observer
	censuses  []*Census
	ring      *recording.Ring
	// nodes and notes are room for those that are made outside a step.
	nodes []program.Index
	notes []exec.Note
	// stale: cursors have changed without notes, so [exec.Tally.Inside] needs a recount.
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
	b.env.Counting = len(b.probes.censuses) > 0 || b.probes.ring != nil
	b.env.Terse = b.probes.ring != nil && len(b.probes.censuses) == 0 && len(b.probes.observers) == 0
	if b.env.Traced = nil; b.env.Counting || len(b.probes.observers) > 0 {
		b.env.Traced = b.Traced
	}
}

// Traced reports whether the steps of an agent need notes.
func (b *Behaviours) Traced(agent agents.Entity) bool {
	return b.env.Counting || slices.ContainsFunc(b.probes.observers, func(o *Observer) bool { return o.watches(agent) })
}

// keep adds notes to the censuses and the ring.
func (b *Behaviours) keep(agent agents.Entity, tree *exec.Tree, notes []exec.Note) {
	for _, c := range b.probes.censuses {
		if tallies := c.tallies[tree]; tallies != nil {
			exec.Count(tallies, notes)
		}
	}
	if b.probes.ring != nil {
		b.probes.ring.Write(agent, tree, notes)
	}
}

// accrue ends a frame of some length for the censuses and the ring, before the clock moves on.
func (b *Behaviours) accrue(step time.Duration) {
	b.env.TakeRereads(func(tree *exec.Tree, notes []exec.Note) { b.keep(agents.Entity{}, tree, notes) })
	if b.addTime(step); b.probes.ring != nil {
		b.Ring().EndFrame(b.table.Clock().Read().Now)
	}
}

// Publish hands on the notes of one step.
func (b *Behaviours) Publish(agent agents.Entity, tree *exec.Tree, notes []exec.Note) {
	b.keep(agent, tree, notes)
	for _, o := range b.probes.observers {
		if o.watches(agent) {
			o.Tell(agent, tree, notes)
		}
	}
}
