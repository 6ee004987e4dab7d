package systems

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/engine"
)

// Guard marks the agents whose guards are to be read in this frame as alert:
// those below a reactive node that think now. It reads no guard itself.
type Guard struct{ b *engine.Behaviours }

// Initialize finds the plugin's resource.
func (s *Guard) Initialize(world *ecs.World) { s.b = resource(world) }

// Update runs the system.
func (s *Guard) Update(*ecs.World) {
	b := s.b
	b.Alert = b.Alert[:0]
	for i, guarded := range b.Guarded {
		b.Alert = append(b.Alert, guarded&^b.Resting.Word(i))
	}
}
