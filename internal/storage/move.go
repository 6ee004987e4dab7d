package storage

import (
	"unsafe"

	"github.com/mlange-42/arche/ecs"
)

// arche v0.15.3 moves rows as raw bytes. The garbage collector does not see
// that, and can free what a moved row points to. A move shifts two rows: the
// entity's own, and the last of its archetype, which fills the gap. Copying the
// pointers of both to the heap beforehand lets the write barrier see them.
//
// Each call here ends in the world's listener, which may remove entities or panic.

// exchange moves an entity that has a mask. It calls fill, if not nil, before the listener.
func (s *Store) exchange(entity Entity, mask *ecs.Mask, add, remove []ID, fill func(Entity)) {
	if len(add)+len(remove) == 0 { // arche would panic if there is a listener
		if fill != nil {
			fill(entity)
		}
		return
	}
	if !mask.ContainsAny(&s.shapes.mayHavePointers) {
		s.world.ExchangeFn(entity, add, remove, fill)
		return
	}
	s.hold(entity, s.shapeOf(mask))
	s.world.ExchangeFn(entity, add, remove, fill)
	s.release()
}

// Add gives a living entity a component if it lacks it, and has that filled in either way.
func (s *Store) Add(entity Entity, id ID, fill func(unsafe.Pointer)) {
	mask, add := s.world.Mask(entity), s.add[:0]
	if !mask.Get(id) {
		add = append(add, id)
	}
	s.exchange(entity, &mask, add, nil, func(Entity) { fill(s.world.GetUnchecked(entity, id)) })
}

// Remove takes those of some components off a living entity that it has.
func (s *Store) Remove(entity Entity, ids ...ID) {
	mask, remove := s.world.Mask(entity), s.remove[:0]
	for _, id := range ids {
		if mask.Get(id) {
			remove = append(remove, id)
		}
	}
	s.exchange(entity, &mask, nil, remove, nil)
}

// Relate points a living entity's relation, which is added if absent, at a target that is alive or zero.
func (s *Store) Relate(entity Entity, relation ID, target Entity) {
	mask := s.world.Mask(entity)
	if s.hold(entity, s.shapeOf(&mask)); mask.Get(relation) {
		s.world.Relations().Set(entity, relation, target)
	} else {
		s.world.Relations().Exchange(entity, append(s.add[:0], relation), nil, relation, target)
	}
	s.release()
}

// RemoveEntity removes a living entity.
func (s *Store) RemoveEntity(entity Entity) {
	mask := s.world.Mask(entity)
	shape := s.shapeOf(&mask)
	if shape.hasRelation && s.world.Relations().Get(entity, shape.relation) == entity {
		// arche frees an archetype twice if its last entity is its own target.
		if s.Relate(entity, shape.relation, Entity{}); s.Alive(entity) {
			s.RemoveEntity(entity)
		}
		return
	}
	defer func() {
		if s.Locked() && s.Alive(entity) { // the listener panicked, and arche went no further
			s.Unlock()
			s.world.RemoveEntity(entity)
		}
	}()
	s.hold(entity, shape)
	s.world.RemoveEntity(entity)
	s.release()
}

func (s *Store) hold(entity Entity, shape *shape) {
	if len(shape.pointers) == 0 {
		return
	}
	at := s.private.locationOf(entity)
	s.holdRow(at, shape)
	if last := *s.private.lengthOf(at.arch) - 1; last != at.index {
		s.holdRow(location{at.arch, last}, shape)
	}
}

func (s *Store) holdRow(at location, shape *shape) {
	layouts := s.private.layoutsOf(at.arch)
	for _, p := range shape.pointers {
		s.held = append(s.held, *(*unsafe.Pointer)(unsafe.Add(cell(layouts, layoutOffset(p.component), at.index), p.offset)))
	}
}

func (s *Store) release() {
	if len(s.held) > 0 {
		clear(s.held)
		s.held = s.held[:0]
	}
}
