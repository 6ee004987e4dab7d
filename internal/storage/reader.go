package storage

import (
	"iter"
	"reflect"
	"slices"
	"unsafe"

	"github.com/mlange-42/arche/ecs"
)

// Reader reaches components and moves nothing, so several goroutines may use it together.
type Reader struct {
	world   *ecs.World
	private *private
}

// Alive reports whether an entity that once lived in this world still does. The zero entity does not.
func (r Reader) Alive(entity Entity) bool { return r.world.Alive(entity) }

// Has reports whether a living entity has a component.
func (r Reader) Has(entity Entity, id ID) bool { return r.world.HasUnchecked(entity, id) }

// Get returns a component of an entity that once lived in this world, or nil.
func (r Reader) Get(entity Entity, id ID) unsafe.Pointer {
	if !r.world.Alive(entity) {
		return nil
	}
	return r.world.GetUnchecked(entity, id)
}

// GetLiving is [Reader.Get] for an entity that is known to be alive.
func (r Reader) GetLiving(entity Entity, id ID) unsafe.Pointer {
	return r.world.GetUnchecked(entity, id)
}

// Resource returns one of the world's, or nil.
func (r Reader) Resource(id ResourceID) unsafe.Pointer {
	resource := r.world.Resources().Get(id)
	return (*[2]unsafe.Pointer)(unsafe.Pointer(&resource))[1] // the pointer in the interface, for which reflect would take sixty instructions
}

// Resources returns those that the world has ever had, if their type is a struct with a name.
func (s *Store) Resources() []ResourceID {
	return slices.DeleteFunc(ecs.ResourceIDs(s.world), func(id ResourceID) bool {
		return s.ResourceType(id).Kind() != reflect.Struct || s.ResourceType(id).Name() == ""
	})
}

// ResourceType returns the type of a resource.
func (s *Store) ResourceType(id ResourceID) reflect.Type {
	t, _ := ecs.ResourceType(s.world, id)
	return t
}

// Exists is [Reader.Alive] for any handle. arche panics on one that it has not given out, as from before a reset or in a corrupt save.
func (r Reader) Exists(entity Entity) bool {
	_, exists := r.private.locate(entity)
	return exists
}

// Holders yields every entity that matches a mask, with one of its components. The world is locked meanwhile.
func (s *Store) Holders(mask *ecs.Mask, id ID) iter.Seq2[Entity, unsafe.Pointer] {
	return func(yield func(Entity, unsafe.Pointer) bool) {
		query, open := s.world.Query(mask), true
		defer func() {
			if open {
				query.Close()
			}
		}()
		for open = query.Next(); open && yield(query.Entity(), query.Get(id)); {
			open = query.Next()
		}
	}
}

// EntityOf returns the handle with an ID and a generation, which arche has no call for.
func EntityOf(id, generation uint32) Entity {
	return *(*Entity)(unsafe.Pointer(&struct{ id, generation uint32 }{id, generation}))
}
