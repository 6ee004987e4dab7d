package engine

import (
	"slices"
	"unsafe"

	"github.com/mlange-42/arche/ecs"
)

// Gathering has an entry for each row of a stretch, at the row's low byte.
type Gathering [256]unsafe.Pointer

// Column returns the index of a component in [View.Columns] and [View.Gathered].
func (b *Behaviours) Column(id ecs.ID) uint8 {
	if !slices.Contains(b.columns, id) {
		b.columns = append(b.columns, id)
	}
	return uint8(slices.Index(b.columns, id))
}

// Find returns a component of a round's agent, or nil.
// In a task system, it notes where to find that of the rows that follow.
func (v *View) Find(round Round, column uint8) unsafe.Pointer {
	agent, id := v.Current(round).Agent, v.Engine.columns[column]
	if v.open {
		v.fill(column, id)
	}
	if !v.world.Alive(agent) {
		return nil
	}
	return v.world.GetUnchecked(agent, id)
}

func (v *View) fill(column uint8, id ecs.ID) {
	if !v.direct {
		v.Gathered[column] = v.gather(id)
	} else if v.Columns[column] = v.query.Get(id); v.Columns[column] == nil {
		return
	}
	v.filled = append(v.filled, column)
}

// gather finds a component for a whole stretch of branches, whose agents are all
// alive. They lie anywhere, but in so tight a loop the cache misses overlap.
func (v *View) gather(id ecs.ID) *Gathering {
	if len(v.spare) == len(v.filled) {
		v.spare = append(v.spare, new(Gathering))
	}
	found, world, from := v.spare[len(v.filled)], v.world, v.From
	cursors := unsafe.Slice(v.Cursor(from), v.To-from)
	for i := range cursors {
		found[uint8(from+i)] = world.GetUnchecked(cursors[i].Agent, id)
	}
	return found
}

func (v *View) forgetColumns() {
	for _, column := range v.filled {
		v.Columns[column], v.Gathered[column] = nil, nil
	}
	v.filled = v.filled[:0]
}
