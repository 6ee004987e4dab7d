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
	// touched takes the bytes that Touch reads, so that the reads are not optimised away.
	touched byte
}

// NewMover returns the mover for a world.
func NewMover(world *ecs.World) *Mover {
	none := ecs.All()
	return &Mover{world: world, suspect: none.Not(), shapes: shapes{all: map[ecs.Mask]*shape{}}}
}

// Exchange is [ecs.World.Exchange]. The lists may both be empty.
func (m *Mover) Exchange(entity ecs.Entity, add, remove []ecs.ID) {
	if len(add)+len(remove) == 0 {
		return // arche would panic if there is a listener
	}
	mask := m.world.Mask(entity)
	m.Move(entity, &mask, add, remove)
}

// Move is [Mover.Exchange] for a caller that has the entity's mask, and lists that are not both empty.
func (m *Mover) Move(entity ecs.Entity, mask *ecs.Mask, add, remove []ecs.ID) {
	if !mask.ContainsAny(&m.suspect) {
		m.world.Exchange(entity, add, remove)
		return
	}
	m.holdRows(entity, m.shapeOf(mask))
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
	if mask := m.world.Mask(entity); mask.ContainsAny(&m.suspect) {
		m.holdRows(entity, m.shapeOf(&mask))
	}
}

func (m *Mover) holdRows(entity ecs.Entity, s *shape) {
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
	clear(m.held)
	m.held = m.held[:0]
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

// Touch reads the rows of some entities, if they are alive, just to get them into the cache.
// These reads do not depend on one another, so their misses overlap; those of a move cannot.
func (m *Mover) Touch(entities []ecs.Entity) {
	var sum byte
	var columns [TouchBatch][]ecs.ID
	for i, entity := range entities {
		if m.world.Alive(entity) {
			mask := m.world.Mask(entity)
			columns[i] = m.shapeOf(&mask).columns
		}
	}
	for i, entity := range entities {
		for _, id := range columns[i] {
			sum += *(*byte)(m.world.GetUnchecked(entity, id))
		}
	}
	m.touched += sum
}

// TouchBatch is the most entities that [Mover.Touch] takes.
const TouchBatch = 64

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
