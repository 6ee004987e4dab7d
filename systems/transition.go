package systems

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/engine"
)

// Transition steps each agent that has a TaskTransition, a deadline that has come
// or guards to read: once, and in the order of their entity IDs unless that is shuffled.
type Transition struct {
	b       *engine.Behaviours
	signals signals
}

// Initialize finds the plugin's resource.
func (s *Transition) Initialize(world *ecs.World) { s.b = resource(world) }

// Update runs the system.
func (s *Transition) Update(*ecs.World) {
	b := s.b
	// Each TaskTransition ends the run that the TaskTree beside it names.
	s.signals.read(b)
	b.BeginThinking()
	b.Run(func() {
		s.signals.removeStray(b)
		b.CatchUp() // the steps that agents with a pace have missed
		b.Think(step)
		b.SignalAll() // the results that start hooks gave, and those of agents that rest
		carryOutOrders(b)
	})
}

// step takes each of a worker's agents from the tasks it had to the tasks it should have, through any number of nodes.
func step(w *engine.Worker) {
	for m, thinkers := w.Machine(), w.Thinkers(); m.Next(thinkers); {
		if m.Gone() {
			w.Stop(m.Agent())
			continue
		}
		m.Load()          // Read the cursors. Finished tasks write their outputs and are stopped.
		moves := m.Walk() // Move the cursors. This calls instant leaves, and touches no entity.
		w.Commit(moves)   // Make one exchange for each runner whose task changed, and start the new tasks.
	}
}
