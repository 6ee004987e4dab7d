package systems

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/engine"
)

// Guard hands the events that were raised since the last frame to the agents whose trees ask for them.
// One that is raised later in this frame waits for the next, so that it does not matter which agent is stepped first.
// It then says which of the agents with a pace have a turn, as one with a new event does.
type Guard struct{ b *engine.Behaviours }

// Initialize finds the plugin's resource.
func (s *Guard) Initialize(world *ecs.World) { s.b = resource(world) }

// Update runs the system.
func (s *Guard) Update(*ecs.World) {
	s.b.HandOnEvents()
	s.b.Agents().TakeTurns()
}
