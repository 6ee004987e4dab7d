package bttask

import (
	"iter"
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/storage"
)

// Component reads and changes one type of component.
//
// Prefer its Set and Remove, and [Plugin.Remove], to arche's own calls. They work
// inside queries, and they are safe for entities whose components hold pointers,
// slices, strings or maps: arche v0.15.3 moves those in a way that the garbage
// collector does not see, and can so free what is still in use.
type Component[T any] struct {
	column  *storage.Column
	changes *changes[T]
	// index is the column's, which is 0 only in a Component that is zero.
	index uint8
}

// changes holds the values of the orders that are queued for one type of component.
type changes[T any] struct {
	plugin  *Plugin
	column  *storage.Column
	holders ecs.Mask
	values  []T
	// removing: the removal of this component from some entity is queued.
	removing atomic.Bool
	// restored is the last entity that an order has given the component back to.
	restored ecs.Entity
	// flushes tells when the queue last ran out, and the values with it.
	flushes                         uint64
	applySet, applyAdd, applyRemove func(ecs.Entity, uint64)
}

// Access returns the [Component] for type T, and makes the type known to the world.
//
// Panics if the world has no room for another component type.
func Access[T any](p *Plugin) Component[T] {
	s, known := p.changes[reflect.TypeFor[T]()].(*changes[T])
	if !known {
		id, err := p.state().Store().Component(reflect.TypeFor[T]())
		if err != nil {
			panic("bttask: " + err.Error())
		}
		s = &changes[T]{plugin: p, column: p.b.Store().Column(id), holders: ecs.All(id)}
		s.applySet, s.applyAdd, s.applyRemove = s.set, s.add, s.remove
		p.changes[reflect.TypeFor[T]()] = s
	}
	return Component[T]{column: s.column, changes: s, index: s.column.Index}
}

func (c Component[T]) known() *changes[T] {
	if c.changes == nil {
		panic(storage.ZeroColumn)
	}
	return c.changes
}

// ID returns the component's ID, for arche's own calls.
func (c Component[T]) ID() ecs.ID { return c.known().column.ID }

// Of returns the component of a run's agent, or nil if it has none.
// It works alike whether the leaf runs on the agent or on a branch.
func (c Component[T]) Of(run Run) *T {
	return (*T)(run.find(c.column, c.index, unsafe.Sizeof(*new(T)), lookUp))
}

// find and lookUp take the next function as a parameter because Go's inliner charges little for calling one.
func (r Run) find(column *storage.Column, index uint8, size uintptr, lookUp func(Run, *storage.Column, uint8, uintptr, slowFind) unsafe.Pointer) unsafe.Pointer {
	return lookUp(r, column, index, size, (*exec.View).Find)
}

type slowFind = func(*exec.View, storage.Round, *storage.Column) unsafe.Pointer

func lookUp(r Run, column *storage.Column, index uint8, size uintptr, slow slowFind) unsafe.Pointer {
	if r.round == r.view.Round {
		if r.view.Direct[index] == column {
			return unsafe.Add(r.view.Starts[index], uintptr(uint8(r.round))*size)
		}
		if r.view.Gathered[index] == column {
			return r.view.Lists[index][uint8(r.round)]
		}
	}
	return slow(r.view, r.round, column)
}

// Get returns the component of any entity, or nil if it has none or is gone.
// As with all of arche's pointers, do not keep it across a structural change.
func (c Component[T]) Get(entity ecs.Entity) *T {
	found, _ := c.known().column.Lookup(entity)
	return (*T)(found)
}

// All yields every entity that has the component, with it, in no particular order.
// The world is locked meanwhile. For more than one component, arche's own queries are faster.
func (c Component[T]) All() iter.Seq2[ecs.Entity, *T] {
	return func(yield func(ecs.Entity, *T) bool) {
		for entity, found := range c.known().plugin.b.Store().Holders(&c.changes.holders, c.ID()) {
			if !yield(entity, (*T)(found)) {
				return
			}
		}
	}
}

// Set overwrites the component of an entity, which shows at once. If the entity has none, adding it is an order.
func (c Component[T]) Set(entity ecs.Entity, value T) {
	s := c.known()
	s.plugin.state()
	present, exists := s.column.Lookup(entity)
	apply := s.applySet
	if present != nil {
		*(*T)(present), apply = value, s.applyAdd
	}
	if !exists || present != nil && !s.removing.Load() {
		return
	}
	defer s.plugin.exclusively().release()
	if s.current(); present == nil || s.removing.Load() {
		s.values = append(s.values, value)
		s.plugin.order(engine.Order{Entity: entity, Apply: apply, Argument: uint64(len(s.values) - 1)})
	}
}

// Remove takes the component off an entity, if it is there. It is an order.
func (c Component[T]) Remove(entity ecs.Entity) {
	defer c.known().plugin.exclusively().release()
	s := c.changes.current()
	s.removing.Store(true)
	s.plugin.order(engine.Order{Entity: entity, Apply: s.applyRemove})
}

// Relate points a relation component, which is added if absent, at a target. It is an order.
// If the target is gone by then, the relation gets the zero target.
func (c Component[T]) Relate(entity, target ecs.Entity) {
	p := c.known().plugin
	p.order(engine.Order{Entity: entity, Apply: func(ecs.Entity, uint64) {
		if !p.b.Store().Exists(target) {
			target = ecs.Entity{}
		}
		p.b.Store().Relate(entity, c.ID(), target)
	}})
}

// current forgets the orders that are over.
func (s *changes[T]) current() *changes[T] {
	if flushes := s.plugin.state().Flushes(); s.flushes != flushes {
		clear(s.values)
		s.removing.Store(false)
		s.values, s.restored, s.flushes = s.values[:0], ecs.Entity{}, flushes
	}
	return s
}

func (s *changes[T]) set(entity ecs.Entity, index uint64) {
	s.plugin.b.Store().Add(entity, s.column.ID, func(component unsafe.Pointer) {
		*(*T)(component), s.values[index] = s.values[index], *new(T)
	})
}

// add is for a value that was written at once, in case an earlier order has removed it since.
func (s *changes[T]) add(entity ecs.Entity, index uint64) {
	if s.restored == entity || !s.plugin.b.Store().Has(entity, s.column.ID) {
		s.restored = entity
		s.set(entity, index)
	}
}

func (s *changes[T]) remove(entity ecs.Entity, _ uint64) {
	s.plugin.b.Store().Remove(entity, s.column.ID)
}
