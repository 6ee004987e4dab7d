package bttask

import (
	"iter"
	"reflect"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/engine"
)

// Component reads and changes one type of component.
//
// Prefer its Set and Remove, and [Plugin.Remove], to arche's own calls. They work
// inside queries, and they are safe for entities whose components hold pointers,
// slices, strings or maps: arche v0.15.3 moves those in a way that the garbage
// collector does not see, and can so free what is still in use.
type Component[T any] struct {
	changes *changes[T]
	column  uint8
}

// changes holds the values of the orders that are queued.
type changes[T any] struct {
	plugin  *Plugin
	id      []ecs.ID
	holders ecs.Mask
	values  []T
	// flushes tells when the queue was last emptied, and the values with it.
	flushes uint64
}

// Access returns the [Component] for type T, and makes the type known to the world.
//
// Panics if the world has no room for another component type.
func Access[T any](p *Plugin) Component[T] {
	id := p.state().MustComponent(reflect.TypeFor[T]())
	return Component[T]{changes: &changes[T]{plugin: p, id: []ecs.ID{id}, holders: ecs.All(id)}, column: p.b.Column(id)}
}

// ID returns the component's ID, for arche's own calls.
func (c Component[T]) ID() ecs.ID { return c.changes.id[0] }

// Of returns the component of a run's agent, or nil if it has none.
// It works alike whether the leaf runs on the agent or on a branch.
func (c Component[T]) Of(run Run) *T {
	return (*T)(run.find(c.column, unsafe.Sizeof(*new(T)), (*engine.View).Find))
}

// find takes its slow path as a parameter because Go's inliner charges little for calling one.
func (r Run) find(column uint8, size uintptr, slow func(*engine.View, engine.Round, uint8) unsafe.Pointer) unsafe.Pointer {
	if r.round == r.view.Round {
		if start := r.view.Columns[column]; start != nil {
			return unsafe.Add(start, uintptr(uint32(r.round))*size)
		}
		if list := r.view.Gathered[column]; list != nil {
			return list[uint8(r.round)]
		}
	}
	return slow(r.view, r.round, column)
}

// Get returns the component of any entity, or nil if it has none or is gone.
// As with all of arche's pointers, do not keep it across a structural change.
func (c Component[T]) Get(entity ecs.Entity) *T {
	b := c.changes.plugin.b
	if !b.Alive(entity) {
		return nil
	}
	return (*T)(b.World.GetUnchecked(entity, c.ID()))
}

// All yields every entity that has the component, with it, in no particular order.
// The world is locked meanwhile. For more than one component, arche's own queries are faster.
func (c Component[T]) All() iter.Seq2[ecs.Entity, *T] {
	return func(yield func(ecs.Entity, *T) bool) {
		query, open := c.changes.plugin.b.World.Query(&c.changes.holders), true
		defer func() {
			if open {
				query.Close()
			}
		}()
		for open = query.Next(); open && yield(query.Entity(), (*T)(query.Get(c.ID()))); {
			open = query.Next()
		}
	}
}

// Set adds the component to an entity, or overwrites it. It is an order.
func (c Component[T]) Set(entity ecs.Entity, value T) {
	s := c.changes
	if flushes := s.plugin.state().Flushes; s.flushes != flushes {
		clear(s.values)
		s.values, s.flushes = s.values[:0], flushes
	}
	s.values = append(s.values, value)
	s.plugin.order(engine.Order{Entity: entity, Change: s, Index: len(s.values) - 1})
}

// Remove takes the component off an entity, if it is there. It is an order.
func (c Component[T]) Remove(entity ecs.Entity) {
	c.changes.plugin.order(engine.Order{Entity: entity, Change: c.changes, Index: removal})
}

// Relate points a relation component, which is added if absent, at a target. It is an order.
// If the target is gone by then, the relation gets the zero target.
func (c Component[T]) Relate(entity, target ecs.Entity) {
	b := c.changes.plugin.b
	c.changes.plugin.order(engine.Order{Entity: entity, Change: engine.ChangeFunc(func() {
		if !b.World.Has(entity, c.ID()) {
			b.Moves.Exchange(entity, c.changes.id, nil)
		}
		if !b.Alive(target) {
			target = ecs.Entity{}
		}
		if c.Get(entity) != nil { // a listener may have been at it
			b.Moves.Relate(entity, c.ID(), target)
		}
	})})
}

const removal = -1

// Apply makes changes an [engine.Change].
func (s *changes[T]) Apply(entity ecs.Entity, index int) {
	b := s.plugin.b
	present := b.World.Has(entity, s.id[0])
	if index == removal {
		if present {
			b.Moves.Exchange(entity, nil, s.id)
		}
		return
	}
	if !present {
		b.Moves.Exchange(entity, s.id, nil)
	}
	if b.World.Alive(entity) && b.World.Has(entity, s.id[0]) { // a listener may have been at it
		*(*T)(b.World.Get(entity, s.id[0])) = s.values[index]
	}
}
