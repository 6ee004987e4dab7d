package systems

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/engine"
)

// Timer marks the agents whose deadline has come. It does not visit an agent that merely waits.
type Timer struct{ b *engine.Behaviours }

// Initialize finds the plugin's resource.
func (s *Timer) Initialize(world *ecs.World) { s.b = resource(world) }

// Update runs the system.
func (s *Timer) Update(*ecs.World) { s.b.Agents().Ring() }
