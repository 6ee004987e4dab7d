package systems

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/engine"
)

// Transition steps each agent that has a TaskTransition, a deadline that has come
// or guards to read: once, and in the order of their entity IDs.
type Transition struct {
	b       *engine.Behaviours
	signals signals
}

// Initialize finds the plugin's resource.
func (s *Transition) Initialize(world *ecs.World) { s.b = resource(world) }

// Update runs the system.
func (s *Transition) Update(*ecs.World) {
	b, thinkers := s.b, s.b.Agents().Thinkers()
	// Each TaskTransition ends the run that the TaskTree beside it names.
	s.signals.read(b)
	b.Run(func() {
		s.signals.removeStray(b)
		for thinkers.More() {
			id, why := thinkers.Next()
			s.think(b.Agents().At(id), why)
		}
		b.SignalAll() // the results that start hooks gave, and those of agents that rest
		carryOutOrders(b)
	})
}

// think takes one agent from the tasks it had to the tasks it should have, through any number of nodes.
func (s *Transition) think(a agents.Agent, why agents.Why) {
	if !a.Active() {
		return
	}
	m := s.b.Machine()
	switch m.Attend(a); {
	case m.Gone():
		s.b.Stop(a)
	case why != agents.Due && m.Quiet(why == agents.Rung):
		m.Done() // its guards say what they said before
	default:
		m.Load()         // Read the cursors. Finished tasks write their outputs and are stopped.
		step := m.Walk() // Move the cursors. This calls instant leaves, and touches no entity.
		s.b.Commit(step) // Make one exchange for each runner whose task changed, and start the new tasks.
	}
}
