package storage

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/mlange-42/arche/ecs"
)

// private reaches the fields of an arche world for which it has no call, or only a slow one. Its calls can bring back a removed
// entity only by resetting the world, and the order of rows only by moving each twice. The fields are found by name and
// checked against the types below, so a release of arche that has changed them is refused, and not corrupted.
type private struct {
	pool *entityPool
	// index says where each living entity is, by ID.
	index                 *[]location
	components, resources *[]uint8
	relations             *ecs.Mask
	listener              *ecs.Listener
	// These are offsets in an archetype.
	length, entities, layouts, mask uintptr
}

// entityPool has the handle of each living entity at its ID. A free entry has the next free ID, and its own next generation.
type entityPool struct {
	entities        []handle
	next, available uint32
}

type handle struct{ id, gen uint32 }

type location struct {
	arch  unsafe.Pointer
	index uint32
}

// layout is where an archetype has a component. It has one for each ID, in a row.
type layout struct {
	pointer  unsafe.Pointer
	itemSize uint32
}

func findPrivate(world *ecs.World) private {
	w := reflect.ValueOf(world).Elem()
	p := private{
		pool: field[entityPool](w, "entityPool"), index: field[[]location](w, "entities"), relations: field[ecs.Mask](w, "registry", "IsRelation"),
		components: field[[]uint8](w, "registry", "IDs"), resources: field[[]uint8](w, "resources", "registry", "IDs"),
		listener: field[ecs.Listener](w, "listener"),
	}
	archetype := reflect.New(w.FieldByName("entities").Type().Elem().Field(0).Type.Elem())
	p.length = uintptr(unsafe.Pointer(field[uint32](archetype.Elem(), "len"))) - archetype.Pointer()
	p.entities = uintptr(unsafe.Pointer(field[unsafe.Pointer](archetype.Elem(), "entityPointer"))) - archetype.Pointer()
	p.layouts = uintptr(unsafe.Pointer(field[unsafe.Pointer](archetype.Elem(), "basePointer"))) - archetype.Pointer()
	p.mask = uintptr(unsafe.Pointer(field[ecs.Mask](archetype.Elem(), "Mask"))) - archetype.Pointer()
	field[[]layout](reflect.New(archetype.Type().Elem().Field(0).Type.Elem()).Elem(), "layouts") // which checks their type
	return p
}

func field[T any](v reflect.Value, path ...string) *T {
	for i := 0; i < len(path) && v.IsValid(); i++ {
		v = v.FieldByName(path[i])
	}
	if !v.IsValid() || !laidOutAs(v.Type(), reflect.TypeFor[T]()) {
		panic(fmt.Sprintf("bttask: this release of arche has changed its field %v; use v0.15.3", path))
	}
	return (*T)(v.Addr().UnsafePointer())
}

func laidOutAs(theirs, ours reflect.Type) bool {
	switch kind := theirs.Kind(); {
	case kind == reflect.Pointer:
		return ours.Kind() == reflect.UnsafePointer
	case kind != ours.Kind() || theirs.Size() != ours.Size():
		return false
	case kind == reflect.Slice:
		return laidOutAs(theirs.Elem(), ours.Elem())
	}
	for i := 0; ours.Kind() == reflect.Struct && i < ours.NumField(); i++ {
		f, found := theirs.FieldByName(ours.Field(i).Name)
		if !found || f.Offset != ours.Field(i).Offset || !laidOutAs(f.Type, ours.Field(i).Type) {
			return false
		}
	}
	return true
}

func (p *private) lengthOf(archetype unsafe.Pointer) *uint32 {
	return (*uint32)(unsafe.Add(archetype, p.length))
}

// rowsOf returns the entities in an archetype.
func (p *private) rowsOf(archetype unsafe.Pointer) []Entity {
	return unsafe.Slice(*(**Entity)(unsafe.Add(archetype, p.entities)), *p.lengthOf(archetype))
}

// locate returns where any handle is, if it is that of a living entity.
func (p *private) locate(entity Entity) (at location, exists bool) {
	if index, id := *p.index, uint(entity.ID()); id < uint(len(index)) && index[id].arch != nil {
		return index[id], p.pool.entities[id].gen == entity.Generation()
	}
	return location{}, false
}

// locationOf is [private.locate] for an entity that is known to be alive.
func (p *private) locationOf(entity Entity) location { return (*p.index)[entity.ID()] }

func (p *private) layoutsOf(archetype unsafe.Pointer) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Add(archetype, p.layouts))
}

func (p *private) maskOf(archetype unsafe.Pointer) *ecs.Mask {
	return (*ecs.Mask)(unsafe.Add(archetype, p.mask))
}

// Registered counts the types of components and resources that the world knows.
func (s *Store) Registered() int { return len(*s.private.components) + len(*s.private.resources) }

// Issued returns the highest ID that the world has given out.
func (s *Store) Issued() uint32 { return uint32(len(s.private.pool.entities) - 1) }

// newestRows is how many of an archetype's last rows are taken for new entities.
const newestRows = 256

// Recycled yields the IDs that are free, the most recently freed first. It goes on with those that may
// just have been given out again: of the newest entities that are neither runners nor detached agents.
func (s *Store) Recycled(yield func(id uint32) bool) {
	pool := s.private.pool
	for id, left := pool.next, pool.available; left > 0; id, left = pool.entities[id].id, left-1 {
		if !yield(id) {
			return
		}
	}
	for _, archetype := range s.archetypes() {
		rows := s.private.rowsOf(archetype)
		if s.Has(rows[0], s.cursor) || s.Has(rows[0], s.detached) {
			continue
		}
		for _, entity := range slices.Backward(rows[max(len(rows)-newestRows, 0):]) {
			if !yield(entity.ID()) {
				return
			}
		}
	}
}
