package systems

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/engine"
)

// Tasks runs the users' task systems, in the order of their registration. It then ends the frame.
type Tasks struct{ b *engine.Behaviours }

// Initialize finds the plugin's resource.
func (s *Tasks) Initialize(world *ecs.World) { s.b = resource(world) }

// Update runs the system.
func (s *Tasks) Update(*ecs.World) {
	b, left, ended := s.b, s.b.Tasks(), false
	b.Run(func() {
		for len(left) > 0 {
			task := left[0]
			if left = left[1:]; task.System != nil {
				b.RunSystem(task)
			}
		}
		if !ended {
			ended = true
			b.EndFrame()
		}
		carryOutOrders(b)
	})
}
