package storage

import "unsafe"

// row is where an entity's components are.
type row struct {
	layouts unsafe.Pointer
	index   uint32
	columns []ID
}

// Widest returns the size of the biggest row that has been seen.
func (s *Store) Widest() int { return int(s.shapes.widest) }

// Touch brings the rows of some entities that are about to move into the cache. It returns any number.
// The fewer instructions lie between two reads, the more of their misses overlap, so each link of the chain has its own loop.
func (s *Store) Touch(entities []Entity) (sink byte) {
	locations, rows := s.touched.locations[:0], s.touched.rows[:0]
	for _, e := range entities {
		if at, exists := s.private.locate(e); exists {
			locations = append(locations, at)
		}
	}
	for _, at := range locations {
		rows = append(rows, row{s.private.layoutsOf(at.arch), at.index, s.shapeOf(s.private.maskOf(at.arch)).columns})
	}
	for _, r := range rows {
		sink += r.touch()
	}
	s.touched.locations, s.touched.rows = locations, rows
	return sink
}

func (r *row) touch() (sink byte) {
	for _, id := range r.columns {
		sink += *(*byte)(cell(r.layouts, layoutOffset(id), r.index))
	}
	return sink
}
