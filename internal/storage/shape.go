package storage

import (
	"hash/fnv"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/base/value"
)

// shape is what is known of the archetypes with one set of components.
type shape struct {
	mask     ecs.Mask
	pointers []pointer
	// columns are the components that have a size.
	columns []ID
	// rank orders shapes by the names of their components, and so alike in every process.
	rank uint64

	hasRelation bool
	relation    ID
}

// pointer locates one pointer in a row.
type pointer struct {
	component ID
	offset    uintptr
}

type shapes struct {
	all   map[ecs.Mask]*shape
	facts map[ID]facts
	// recent is a cache in front of the map, which costs as much as a small move.
	recent [1024]*shape
	// mayHavePointers has every component that is not known to be free of them.
	mayHavePointers ecs.Mask
	// widest is the size of the biggest row.
	widest uintptr
}

func newShapes() shapes {
	none := ecs.All()
	return shapes{all: map[ecs.Mask]*shape{}, facts: map[ID]facts{}, mayHavePointers: none.Not()}
}

func (s *Store) shapeOf(mask *ecs.Mask) *shape {
	// A mask is words of bits, with or without arche's tag "tiny".
	var hash uint64
	for _, word := range unsafe.Slice((*uint64)(unsafe.Pointer(mask)), unsafe.Sizeof(*mask)/8) {
		hash = (hash + word) * 0x9e3779b97f4a7c15
	}
	slot := &s.shapes.recent[hash>>54]
	if known := *slot; known != nil && known.mask == *mask {
		return known
	}
	if s.shapes.all[*mask] == nil {
		s.shapes.all[*mask] = s.study(*mask)
	}
	*slot = s.shapes.all[*mask]
	return *slot
}

func (s *Store) study(mask ecs.Mask) *shape {
	found, width := &shape{mask: mask}, uintptr(0)
	for _, id := range ecs.ComponentIDs(s.world) {
		if !mask.Get(id) {
			continue
		}
		facts := s.factsOf(id)
		found.pointers, found.rank = append(found.pointers, facts.pointers...), found.rank+facts.rank
		if width += facts.size; facts.size > 0 {
			found.columns, s.shapes.widest = append(found.columns, id), max(s.shapes.widest, width)
		}
		if facts.isRelation {
			found.hasRelation, found.relation = true, id
		}
	}
	return found
}

// facts are what a shape needs to know of one component.
type facts struct {
	pointers   []pointer
	rank       uint64
	size       uintptr
	isRelation bool
}

func (s *Store) factsOf(id ID) facts {
	f, known := s.shapes.facts[id]
	if !known {
		info, _ := ecs.ComponentInfo(s.world, id)
		name := fnv.New64a()
		name.Write([]byte(info.Type.PkgPath() + " " + info.Type.String()))
		f = facts{rank: mix(name.Sum64()), size: info.Type.Size(), isRelation: info.IsRelation}
		for _, offset := range value.PointerOffsets(info.Type) {
			f.pointers = append(f.pointers, pointer{id, offset})
		}
		s.shapes.facts[id] = f
		s.shapes.mayHavePointers.Set(id, f.pointers != nil)
	}
	return f
}

// entitiesAt returns those of the archetype on whose first row a query stands.
// arche's calls give them one at a time, which would make the check for copies (see [Pass]) cost half as much as a small task.
func (s *Store) entitiesAt(query *ecs.Query) []Entity {
	return s.private.rowsOf(s.private.locationOf(query.Entity()).arch)
}

func mix(x uint64) uint64 {
	x *= 0x9e3779b97f4a7c15
	return x ^ x>>29
}
