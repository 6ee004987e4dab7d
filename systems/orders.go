package systems

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/engine"
)

// Orders carries out the starts, stops, removals and component changes that the user has asked for.
// [Transition] and [Tasks] do so too, each at its end.
type Orders struct{ b *engine.Behaviours }

// Initialize finds the plugin's resource.
func (s *Orders) Initialize(world *ecs.World) { s.b = resource(world) }

// Update runs the system.
func (s *Orders) Update(*ecs.World) {
	if s.b.HasOrders() {
		s.b.Run(func() { carryOutOrders(s.b) })
	}
}

// carryOutOrders includes those that hooks give meanwhile.
func carryOutOrders(b *engine.Behaviours) {
	if b.HasOrders() {
		b.DeliverPosted() // a task that has reported its end has finished, whatever the order
	}
	for order, found := b.NextOrder(); found; order, found = b.NextOrder() {
		// An order that is under way is not lost to a panic in the hooks that it sets off.
		if a, found := b.Agents().Occupant(order.Entity); found && isThere(b, order) && (order.Kind != engine.Leave || a.Entity() != order.Entity) {
			b.RepeatOrder()
			clearTheWay(b, a, order)
			continue
		}
		switch {
		case !isThere(b, order):
		case order.Kind == engine.Remove:
			b.Remove(order.Entity)
		case order.Apply != nil:
			order.Apply(order.Entity, order.Argument)
		}
	}
}

// clearTheWay stops the agent that an order names, or a removed one that had its ID.
func clearTheWay(b *engine.Behaviours, a agents.Agent, order engine.Order) {
	if order.Kind == engine.Remove && a.Entity() == order.Entity {
		b.Remove(order.Entity)
	} else {
		b.Stop(a)
	}
}

func isThere(b *engine.Behaviours, order engine.Order) bool {
	return order.Entity.IsZero() || b.Store().Alive(order.Entity)
}
