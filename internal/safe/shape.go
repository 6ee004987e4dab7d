package safe

import (
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/base/value"
)

// shape is what is known of the archetypes with one set of components.
type shape struct {
	mask     ecs.Mask
	pointers []pointer
	// columns are the components that have a size.
	columns []ecs.ID
	// rows is a closed query over the one archetype of a shape without a
	// relation. arche never drops such an archetype, and a copy of the query
	// counts and indexes it afresh, without the cost of a lock or a lookup.
	rows ecs.Query

	hasRelation bool
	relation    ecs.ID
	related     ecs.RelationFilter
}

// pointer locates one pointer in a row.
type pointer struct {
	component ecs.ID
	offset    uintptr
}

type shapes struct {
	all map[ecs.Mask]*shape
	// recent is a cache in front of the map, which costs as much as a small move.
	recent [1024]*shape
}

func (m *Mover) shapeOf(mask *ecs.Mask) *shape {
	// A mask starts with a word of bits, with or without arche's tag "tiny".
	slot := &m.shapes.recent[*(*uint64)(unsafe.Pointer(mask))*0x9e3779b97f4a7c15>>54]
	if s := *slot; s != nil && s.mask.Contains(mask) && mask.Contains(&s.mask) {
		return s
	}
	if m.shapes.all[*mask] == nil {
		m.shapes.all[*mask] = m.study(*mask)
	}
	*slot = m.shapes.all[*mask]
	return *slot
}

func (m *Mover) study(mask ecs.Mask) *shape {
	s := &shape{mask: mask}
	for _, id := range ecs.ComponentIDs(m.world) {
		if !mask.Get(id) {
			continue
		}
		info, _ := ecs.ComponentInfo(m.world, id)
		offsets := value.PointerOffsets(info.Type)
		m.suspect.Set(id, len(offsets) > 0)
		for _, offset := range offsets {
			s.pointers = append(s.pointers, pointer{id, offset})
		}
		if info.Type.Size() > 0 {
			s.columns = append(s.columns, id)
		}
		if info.IsRelation {
			s.hasRelation, s.relation = true, id
		}
	}
	exactly := mask.Exclusive()
	if s.hasRelation {
		s.related.Filter = &exactly
		return s
	}
	cached := m.world.Cache().Register(&exactly)
	s.rows = m.world.Query(&cached)
	s.rows.Close()
	m.world.Cache().Unregister(&cached)
	return s
}
