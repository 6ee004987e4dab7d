package storage

import (
	"unsafe"

	"github.com/archebt/arche-bt/components"
)

// A task on a sub-entity finds its agent's components for a whole chunk at a time, in loops so tight that their cache misses overlap.
// They read arche's index as [private] does, since a call of GetUnchecked loads all of its tables again for each row.

func layoutOffset(id ID) uintptr {
	return uintptr(*(*uint8)(unsafe.Pointer(&id))) * unsafe.Sizeof(layout{})
}

// cell returns the component in a row of the column whose layout is at an offset, or nil.
func cell(layouts unsafe.Pointer, offset uintptr, row uint32) unsafe.Pointer {
	column := (*layout)(unsafe.Add(layouts, offset))
	return unsafe.Add(column.pointer, uintptr(column.itemSize)*uintptr(row)) // an absent one has no size
}

// gather finds a component of the agents in some rows, which are alive.
func (s *Store) gather(list *List, rows []uint8, first *components.TaskTree, id ID) {
	index, layouts, offset := *s.private.index, s.private.layouts, layoutOffset(id)
	for _, row := range rows {
		at := index[cursorAt(first, row).Agent.ID()]
		list[row] = cell(*(*unsafe.Pointer)(unsafe.Add(at.arch, layouts)), offset, at.index)
	}
}

// gatherAlive finds two for all the rows, and reports whether all their agents are alive.
func (s *Store) gatherAlive(as, bs *List, cursors []components.TaskTree, a, b ID) bool {
	handles, layouts, offsetA, offsetB := s.private.pool.entities, s.private.layouts, layoutOffset(a), layoutOffset(b)
	index := (*s.private.index)[:len(handles)]
	for row := range cursors {
		agent := cursors[row].Agent
		if handles[agent.ID()].gen != agent.Generation() {
			return false
		}
		at := index[agent.ID()]
		columns := *(*unsafe.Pointer)(unsafe.Add(at.arch, layouts))
		as[uint8(row)], bs[uint8(row)] = cell(columns, offsetA, at.index), cell(columns, offsetB, at.index)
	}
	return true
}
