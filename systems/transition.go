package systems

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/exec"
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
	b, thinkers := s.b, s.b.Agents().Thinkers(s.b.Store())
	// Each TaskTransition ends the run that the TaskTree beside it names.
	s.signals.read(b)
	b.Run(func() {
		s.signals.removeStray(b)
		for m := b.Machine(); m.Next(&thinkers); {
			s.step(m)
		}
		b.SignalAll() // the results that start hooks gave, and those of agents that rest
		carryOutOrders(b)
	})
}

// step takes one agent from the tasks it had to the tasks it should have, through any number of nodes.
func (s *Transition) step(m *exec.Machine) {
	if m.Gone() {
		s.b.Stop(m.Agent())
		return
	}
	m.Load()          // Read the cursors. Finished tasks write their outputs and are stopped.
	moves := m.Walk() // Move the cursors. This calls instant leaves, and touches no entity.
	s.b.Commit(moves) // Make one exchange for each runner whose task changed, and start the new tasks.
}
