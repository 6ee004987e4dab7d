package systems

import (
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/store"
)

// Orders carries out the starts, stops, removals and component changes that the
// user has asked for. Those for one entity happen in the order of asking, and
// entities are served by ID, so the order of arche's storage does not show.
type Orders struct {
	w        walker
	complete Complete
	sorter   store.Sorter[engine.Order]
}

// Initialize finds the plugin's resource.
func (s *Orders) Initialize(world *ecs.World) {
	s.w.Init(resource(world))
	s.complete.Initialize(world)
}

// Update runs the system. It also carries out the orders that hooks give meanwhile.
func (s *Orders) Update(world *ecs.World) {
	b := s.w.Engine
	if len(b.Orders) == 0 {
		return
	}
	defer s.w.rescue()
	done := 0
	defer func() { b.Orders = slices.Delete(b.Orders, 0, min(done, len(b.Orders))) }()

	for done < len(b.Orders) {
		batch := b.Orders[done:]
		for _, order := range batch {
			s.sorter.Add(order.Entity.ID())
		}
		s.sorter.Sort(batch)
		// A task that has reported its end has finished, whatever the order.
		if slices.ContainsFunc(batch, func(o engine.Order) bool { return o.Kind != engine.Leave }) {
			s.complete.Update(world)
		}
		for range batch {
			done++
			s.carryOut(b.Orders[done-1])
		}
	}
	b.Flushes++
}

func (s *Orders) carryOut(order engine.Order) {
	b := s.w.Engine
	gone := func() bool { return !order.Entity.IsZero() && !b.World.Alive(order.Entity) }
	if gone() {
		return
	}
	a := b.Find(order.Entity)
	if order.Kind >= engine.Stop && a != nil && a.Is(engine.HasTree) {
		s.w.stop(a, order.Kind != engine.Withdraw)
	}
	switch {
	case gone():
	case order.Kind == engine.Remove:
		if a != nil {
			b.Forget(a)
		}
		b.Moves.RemoveEntity(order.Entity)
	case order.Change != nil:
		order.Change.Apply(order.Entity, order.Index)
	}
}
