// Package safe makes structural changes to a world without corrupting
// components that hold pointers. Every such change of the library goes through it.
//
// arche v0.15.3 moves rows as raw bytes. The garbage collector does not see
// that, and can free what a moved row points to. A move shifts two rows: the
// entity's own, and the last of its archetype, which fills the gap. Copying the
// pointers of both to the heap beforehand lets the write barrier see them.
package safe

import (
	"unsafe"

	"github.com/mlange-42/arche/ecs"
)

// Mover changes the entities of one world.
type Mover struct {
	world *ecs.World
	// suspect has every component that is not known to be free of pointers.
	suspect ecs.Mask
	shapes  shapes
	held    []unsafe.Pointer
}

// NewMover returns the mover for a world.
func NewMover(world *ecs.World) *Mover {
	none := ecs.All()
	return &Mover{world: world, suspect: none.Not()}
}

// Exchange is [ecs.World.Exchange]. The lists may both be empty.
func (m *Mover) Exchange(entity ecs.Entity, add, remove []ecs.ID) {
	if len(add)+len(remove) == 0 {
		return // arche would panic if there is a listener
	}
	m.hold(entity)
	m.world.Exchange(entity, add, remove)
	m.release()
}

// RemoveEntity is [ecs.World.RemoveEntity].
func (m *Mover) RemoveEntity(entity ecs.Entity) {
	m.hold(entity)
	m.world.RemoveEntity(entity)
	m.release()
}

// Relate is [ecs.Relations.Set].
func (m *Mover) Relate(entity ecs.Entity, relation ecs.ID, target ecs.Entity) {
	m.hold(entity)
	m.world.Relations().Set(entity, relation, target)
	m.release()
}

func (m *Mover) hold(entity ecs.Entity) {
	mask := m.world.Mask(entity)
	if !mask.ContainsAny(&m.suspect) {
		return
	}
	s := m.shapeOf(&mask)
	if len(s.pointers) == 0 {
		return
	}
	m.holdRow(entity, s)
	if last := m.lastBeside(entity, s); last != entity {
		m.holdRow(last, s)
	}
}

func (m *Mover) holdRow(entity ecs.Entity, s *shape) {
	for _, p := range s.pointers {
		m.held = append(m.held, *(*unsafe.Pointer)(unsafe.Add(m.world.GetUnchecked(entity, p.component), p.offset)))
	}
}

func (m *Mover) release() {
	if len(m.held) > 0 {
		clear(m.held)
		m.held = m.held[:0]
	}
}

// lastBeside returns the last entity in the archetype of another.
func (m *Mover) lastBeside(entity ecs.Entity, s *shape) ecs.Entity {
	if !s.hasRelation {
		rows := s.rows
		return rows.EntityAt(rows.Count() - 1)
	}
	s.related.Target = m.world.Relations().Get(entity, s.relation)
	rows := m.world.Query(&s.related)
	last := rows.EntityAt(rows.Count() - 1)
	rows.Close()
	return last
}

// Rows returns the length of the archetype with exactly these components,
// which must exist. With a relation there are many such, and ok is false.
func (m *Mover) Rows(mask *ecs.Mask) (count int, ok bool) {
	s := m.shapeOf(mask)
	if s.hasRelation {
		return 0, false
	}
	rows := s.rows
	return rows.Count(), true
}
