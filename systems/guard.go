package systems

import (
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/engine"
)

// Guard hands the events that were raised since the last frame to the agents whose trees ask for them.
// One that is raised later in this frame waits for the next, so that it does not matter which agent is stepped first.
type Guard struct{ b *engine.Behaviours }

// Initialize finds the plugin's resource.
func (s *Guard) Initialize(world *ecs.World) { s.b = resource(world) }

// Update runs the system.
func (s *Guard) Update(*ecs.World) {
	for _, event := range s.b.TakeRaised() {
		if a, tree, found := s.b.Find(event.Agent); found && a.Active() {
			if bit := slices.Index(tree.Events, event.Name); bit >= 0 {
				a.SetEvents(a.Events() | 1<<bit)
				a.Wake()
			}
		}
	}
}
