package agents

import (
	"cmp"
	"maps"
	"slices"

	"github.com/archebt/arche-bt/internal/base/shuffle"
	"github.com/archebt/arche-bt/internal/storage"
)

// Stream is the state of a SplitMix64 generator.
type Stream uint64

// Uint64 makes a stream a source for package rand.
func (s *Stream) Uint64() uint64 {
	*s += 0x9e3779b97f4a7c15
	return shuffle.Mix(uint64(*s))
}

func firstDraw(seed uint64, entity Entity) Stream {
	return Stream(shuffle.Mix(shuffle.Mix(seed) ^ shuffle.Mix(uint64(entity.ID())<<32|uint64(entity.Generation()))))
}

// Stream returns the agent's random stream.
func (r *record) Stream() *Stream { return &r.random }

// StreamOf returns the random stream of any living entity.
func (t *Table) StreamOf(entity Entity) *Stream {
	if other, taken := t.Occupant(entity); !taken || other.entity == entity {
		return t.Enrol(entity).Stream()
	}
	if t.early[entity] == nil {
		t.early[entity] = new(firstDraw(t.seed, entity))
	}
	return t.early[entity]
}

// SpareStream returns a stream that belongs to nobody, for an entity that is gone.
func (t *Table) SpareStream() Stream { return Stream(shuffle.Mix(t.seed) + uint64(t.clock.now.Frame)) }

// Early returns the entities that have a stream but no record, in order.
func (t *Table) Early() []Entity {
	if len(t.early) == 0 {
		return nil
	}
	return slices.SortedFunc(maps.Keys(t.early), func(a, b Entity) int {
		return cmp.Or(cmp.Compare(a.ID(), b.ID()), cmp.Compare(a.Generation(), b.Generation()))
	})
}

// EarlyStream returns the stream of such an entity.
func (t *Table) EarlyStream(entity Entity) Stream { return *t.early[entity] }

// SettleEarly gives such an entity its record once that is free, and forgets one that is gone.
func (t *Table) SettleEarly(world storage.Reader) {
	for entity := range t.early {
		if _, taken := t.Occupant(entity); !world.Alive(entity) {
			delete(t.early, entity)
		} else if !taken {
			t.Enrol(entity)
		}
	}
}
