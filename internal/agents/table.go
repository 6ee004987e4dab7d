// Package agents holds what each agent remembers: its record, its lanes, the frames of
// its calls, its deadlines and its events. It never moves an entity.
//
// All of it is indexed by entity ID, which gives agents an order that does not depend on arche's storage.
package agents

import (
	"iter"

	"github.com/archebt/arche-bt/internal/storage"
)

// Entity is arche's handle.
type Entity = storage.Entity

// Table is the memory of all the agents of a world.
type Table struct {
	clock Clock
	// seed is mixed with an entity to start its random stream.
	seed   uint64
	seeded bool
	// firstRun is where each entity's run numbers start. It moves on with
	// each reset of the world, so that an old ticket does not fit a new agent.
	firstRun uint32

	// lastID is the highest that has had a record.
	lastID  uint32
	records paged[record]
	extras  paged[extra]
	timings paged[timing]
	arena   arena
	// early holds the streams of entities whose record is still that of a removed agent.
	early   map[Entity]*Stream
	detours map[uint32][]Detour

	schedule
	ahead readAhead
	// changes belong to the feeds, and are no part of the agents' state.
	changes []*Changes
}

// New returns an empty table.
func New(seed uint64, rate Rate) *Table {
	t := &Table{seed: seed, clock: Clock{rate: rate}}
	t.Clear(seed)
	return t
}

// Clear forgets every agent, and sets the clock to zero.
func (t *Table) Clear(seed uint64) {
	t.arena.clear()
	*t = Table{seed: seed, firstRun: t.firstRun, arena: t.arena, changes: t.changes, clock: Clock{rate: t.clock.rate}, early: map[Entity]*Stream{}, detours: map[uint32][]Detour{}}
	t.clock.BeginFixed()
	t.MarkAllChanged()
}

// Reset is [Table.Clear] for a world whose entities are gone, and will be given out again.
func (t *Table) Reset(seed uint64) {
	t.firstRun += 0x9e3779b9
	t.Clear(seed)
}

// Clock returns the plugin's time.
func (t *Table) Clock() *Clock { return &t.clock }

// Origin returns what the streams and the run numbers of new agents start from.
func (t *Table) Origin() (seed uint64, firstRun uint32) { return t.seed, t.firstRun }

// SetOrigin restores what [Table.Origin] returned.
func (t *Table) SetOrigin(seed uint64, firstRun uint32) {
	t.seed, t.firstRun, t.seeded = seed, firstRun, true
}

// Find returns the agent that an entity is, if it has a record. It may have been removed.
func (t *Table) Find(entity Entity) (_ Agent, found bool) {
	r := t.records.find(entity.ID())
	return Agent{entity, r, t}, r != nil && r.generation == entity.Generation() && r.flags != 0
}

// At returns the agent with an ID, which must have had a record at some time.
func (t *Table) At(id uint32) Agent {
	r := t.records.find(id)
	return Agent{storage.EntityOf(id, r.generation), r, t}
}

// Occupant returns the agent with a tree that has an entity's ID, whether or not that is the entity.
func (t *Table) Occupant(entity Entity) (_ Agent, found bool) {
	if r := t.records.find(entity.ID()); r != nil && r.flags&Started != 0 {
		return t.At(entity.ID()), true
	}
	return Agent{}, false
}

// Enrol returns the agent that an entity is, making its record if there is none.
// Any earlier entity with its ID must have been stopped.
func (t *Table) Enrol(entity Entity) Agent {
	a, found := t.Find(entity)
	if !found {
		a.record = t.records.at(entity.ID())
		a.Forget()
		t.lastID = max(t.lastID, entity.ID())
		*a.record = record{generation: entity.Generation(), flags: enrolled, random: firstDraw(t.seed, entity), root: Cursor{Run: t.firstRun}}
		if stream := t.early[entity]; stream != nil {
			a.random = *stream
			delete(t.early, entity)
		}
	}
	return a
}

// All yields the agents that have all of some flags, in order. Some may have been removed.
func (t *Table) All(flags Flags) iter.Seq[Agent] {
	flags |= enrolled
	return func(yield func(Agent) bool) {
		for number, page := range t.records.pages {
			for i := 0; page != nil && i < len(page); i++ {
				if r := &page[i]; r.flags&flags == flags && !yield(Agent{storage.EntityOf(uint32(number*pageSize+i), r.generation), r, t}) {
					return
				}
			}
		}
	}
}

// Sample visits a few of the agents that have a tree. Over the frames, it comes to each in turn.
func (t *Table) Sample(visit func(Agent)) {
	const size = 64
	first := uint32(t.clock.now.Frame%int64(t.lastID/size+1)) * size
	for id := first; id < first+size && t.records.find(first) != nil; id++ {
		if t.records.get(id).Is(Started) {
			visit(t.At(id))
		}
	}
}

// Blocks returns how many frames and other blocks of memory are in use.
func (t *Table) Blocks() int { return t.arena.used() }
