package systems

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/engine"
)

// Complete turns the results that task systems and tickets have reported into TaskTransition
// components. If the plugin merges moves, it leaves them in the cursors for [Transition] to find.
type Complete struct{ b *engine.Behaviours }

// Initialize finds the plugin's resource.
func (s *Complete) Initialize(world *ecs.World) { s.b = resource(world) }

// Update runs the system.
func (s *Complete) Update(*ecs.World) {
	s.b.Run(func() {
		if s.b.DeliverPosted(); !s.b.Merged() {
			s.b.SignalAll()
		}
	})
}
