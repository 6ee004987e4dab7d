package storage

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/base/value"
)

// Image is a copy of a world's entities and their components, column by column, and of the store's claims.
// Any goroutine may read it while the world goes on.
type Image struct {
	pool  entityPool
	index []location
	// tables are those of the archetypes that had entities. known keeps their buffers from one copy to the next.
	tables []*table
	known  map[unsafe.Pointer]*table

	claimed            counts
	checksums          [256]uint64
	tasks              [256]ID
	cursor, transition ID
}

// table is the copy of one archetype. arche keeps an archetype's address and components for good, and never shrinks it.
type table struct {
	archetype unsafe.Pointer
	shape     *shape
	target    Entity
	entities  []Entity
	// columns are parallel to the shape's.
	columns []*value.Buffer
	builder *ecs.Builder
}

// archetypes lists those that have entities. The list is good until the next call.
func (s *Store) archetypes() []unsafe.Pointer {
	s.occupied = s.occupied[:0]
	query := s.world.Query(&s.everything)
	for length := 1; query.Step(length); {
		archetype := s.private.locationOf(query.Entity()).arch
		s.occupied, length = append(s.occupied, archetype), len(s.private.rowsOf(archetype))
	}
	return s.occupied
}

// tableOf returns the one for an archetype that has entities.
func (s *Store) tableOf(image *Image, archetype unsafe.Pointer) *table {
	if t := image.known[archetype]; t != nil {
		return t
	}
	first := s.private.rowsOf(archetype)[0]
	mask := s.world.Mask(first)
	t := &table{archetype: archetype, shape: s.shapeOf(&mask)}
	for _, id := range t.shape.columns {
		t.columns = append(t.columns, value.NewBuffer(s.TypeOf(id)))
	}
	if t.shape.hasRelation {
		t.builder = ecs.NewBuilder(s.world, s.world.Ids(first)...).WithRelation(t.shape.relation)
	}
	if image.known == nil {
		image.known = map[unsafe.Pointer]*table{}
	}
	image.known[archetype] = t
	return t
}

// Copy fills an image that is new, or of this store. Unless it is to be whole, it leaves out the values of the game's components.
func (s *Store) Copy(image *Image, whole bool) {
	for _, t := range image.tables {
		t.entities = t.entities[:0]
	}
	image.pool.copy(s.private.pool)
	image.index, image.tables = append(image.index[:0], (*s.private.index)[:len(image.pool.entities)]...), image.tables[:0]
	own := s.ownMask()
	for _, archetype := range s.archetypes() {
		t := s.tableOf(image, archetype)
		image.tables, t.entities = append(image.tables, t), append(t.entities, s.private.rowsOf(archetype)...)
		for k, id := range t.shape.columns {
			if whole || own.Get(id) {
				t.columns[k].Take(s.world.GetUnchecked(t.entities[0], id), len(t.entities))
			}
		}
		if t.shape.hasRelation {
			t.target = s.world.Relations().GetUnchecked(t.entities[0], t.shape.relation)
		}
	}
	image.claimed, image.cursor, image.transition = s.claimed, s.cursor, s.transition
	for task := range s.tasks {
		image.tasks[task], image.checksums[task] = s.tasks[task].id, s.tasks[task].claimed
	}
}

func (p *entityPool) copy(from *entityPool) {
	*p = entityPool{append(p.entities[:0], from.entities...), from.next, from.available}
}

// Buffers yields those that hold the components.
func (image *Image) Buffers(yield func(*value.Buffer) bool) {
	for _, t := range image.tables {
		for _, column := range t.columns {
			if !yield(column) {
				return
			}
		}
	}
}

// Exists reports whether any handle was that of a living entity.
func (image *Image) Exists(entity Entity) bool {
	id := entity.ID()
	return id > 0 && int(id) < len(image.index) && image.pool.entities[id] == handle{id, entity.Generation()} && image.index[id].arch != nil
}

func (image *Image) get(entity Entity, id ID) unsafe.Pointer {
	if !image.Exists(entity) {
		return nil
	}
	at := image.index[entity.ID()]
	t := image.known[at.arch]
	if !t.shape.mask.Get(id) {
		return nil
	} else if k := slices.Index(t.shape.columns, id); k >= 0 {
		return t.columns[k].At(int(at.index))
	}
	return unsafe.Pointer(t) // any place holds a value of size zero
}

// CursorOn is [Store.CursorOn] for the copy.
func (image *Image) CursorOn(runner Entity) *components.TaskTree {
	return (*components.TaskTree)(image.get(runner, image.cursor))
}

// SignalOn is [Store.SignalOn] for the copy.
func (image *Image) SignalOn(runner Entity) *components.TaskTransition {
	return (*components.TaskTransition)(image.get(runner, image.transition))
}

// TaskOn is [Store.TaskOn] for the copy.
func (image *Image) TaskOn(runner Runner) unsafe.Pointer {
	if runner.Task == 0 {
		return nil
	}
	return image.get(runner.Entity, image.tasks[runner.Task])
}

// Rows returns, by ID, each runner's place in a [Pass] over its task, as far as that depends on its row. There are so many tasks.
func (image *Image) Rows(tasks int) []int32 {
	rows, tables := make([]int32, len(image.index)), slices.Clone(image.tables)
	slices.SortFunc(tables, func(a, b *table) int { return cmp.Compare(a.shape.rank, b.shape.rank) })
	for _, task := range image.tasks[1:][:tasks] {
		var row int32
		for _, t := range tables {
			if mask := &t.shape.mask; mask.Get(task) && mask.Get(image.cursor) && !mask.Get(image.transition) && !t.shape.hasRelation {
				for _, runner := range t.entities {
					rows[runner.ID()] = row
					row++
				}
			}
		}
	}
	return rows
}
