package agents

import (
	"unsafe"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/storage"
)

// A step follows a chain of pointers, from the record to a runner's row, and in a large crowd each link is a
// cache miss. Reading the chains of several agents first, a link at a time, lets the misses overlap. It has no other effect.

const (
	readAheadBatch = 32
	// cacheBytes is about what a core's own cache holds, and agentBytes what an agent needs of it besides its row.
	cacheBytes, agentBytes = 1 << 20, 48
)

type readAhead struct {
	ids     [readAheadBatch + 64]uint32
	count   int
	runners []Entity
	// from is the lowest word of the unsignalled agents that has been read, and moved counts those.
	from, moved int
	// sink keeps the reads from being optimised away.
	sink uint32
}

func (r *readAhead) add(word int, ids uint64) {
	for ; ids != 0; ids &= ids - 1 {
		r.ids[r.count] = lowest(word, ids)
		r.count++
	}
}

// read includes the runners that are about to move, if there is a store.
func (r *readAhead) read(t *Table, store *storage.Store) {
	ids := r.ids[:r.count]
	if r.sink, r.count = r.sink+t.touchRecords(ids)+t.touchBlocks(ids), 0; store != nil {
		r.runners = t.endedRunners(r.runners[:0], ids)
		r.sink += uint32(store.Touch(r.runners))
	}
}

// readBack reads for the unsignalled agents, from a word of their bitmap down.
func (t *Table) readBack(word int, store *storage.Store) {
	r := &t.ahead
	for r.from = word + 1; r.from > 0 && r.count < readAheadBatch; {
		r.from--
		r.add(r.from, t.unsignalled[r.from])
	}
	r.moved += r.count
	r.read(t, store)
}

// outgrowsCache reports whether reading ahead is worth its cost.
func (t *Table) outgrowsCache(store *storage.Store) bool {
	return len(t.extras.pages) > 4 || len(t.records.pages)*pageSize*(agentBytes+store.Widest()) > cacheBytes
}

// readAhead does so for the next agents with reason to think, and returns the word of the bitmaps at which it stopped.
func (s *Thinkers) readAhead(word, end int) int {
	t := s.table
	for polledHaveFrames := len(t.arena.bases) > 1; word < end && s.ahead.count < readAheadBatch; word++ {
		ids := t.due.word(word)
		if polledHaveFrames {
			ids |= t.rung.word(word) | t.polled.word(word)
		}
		s.ahead.add(word, ids&^t.resting.word(word))
	}
	s.ahead.read(t, s.store)
	return word
}

// ReadAhead does so for the agents that some cursors name, which lie a stride apart.
func (t *Table) ReadAhead(first *components.TaskTree, stride uintptr, count int) (sink uint32) {
	var ids [readAheadBatch]uint32
	for done := 0; done < count && len(t.extras.pages) > 4; {
		n := 0
		for ; n < len(ids) && done < count; done++ {
			if id := (*components.TaskTree)(unsafe.Add(unsafe.Pointer(first), uintptr(done)*stride)).Agent.ID(); t.records.find(id) != nil {
				ids[n], n = id, n+1
			}
		}
		sink += t.touchRecords(ids[:n]) + t.touchBlocks(ids[:n])
	}
	return sink
}

func (t *Table) touchRecords(ids []uint32) (sink uint32) {
	if n := uint32(len(ids)); n > 0 && ids[n-1]-ids[0] < 2*n {
		return 0 // neighbours, which the processor reads ahead by itself
	}
	for _, id := range ids {
		if sink += t.records.get(id).generation; t.extras.find(id) != nil {
			sink += t.extras.get(id).branches.count
		}
	}
	return sink
}

func (t *Table) touchBlocks(ids []uint32) (sink uint32) {
	for i := 0; i < len(ids) && len(t.arena.bases) > 1; i++ {
		if !t.records.get(ids[i]).Is(hasExtra) {
			continue
		}
		x := t.extras.get(ids[i])
		if x.root.Frame != 0 {
			sink += *(*uint32)(t.arena.at(x.root.Frame))
		}
		if x.branches.count > 0 {
			branches := x.branches.all(&t.arena)
			sink += branches[0].Run + uint32(branches[x.branches.count-1].Depth)
		}
	}
	return sink
}

// endedRunners appends the first few runners of each agent whose task has ended.
func (t *Table) endedRunners(runners []Entity, ids []uint32) []Entity {
	for _, id := range ids {
		switch r := t.records.get(id); {
		case r.root.Result.Ended() && r.Is(Detached):
			runners = append(runners, t.extras.get(id).root.Runner)
		case r.root.Result.Ended():
			runners = append(runners, storage.EntityOf(id, r.generation))
		case r.Is(hasExtra) && t.due.has(id):
			x := t.extras.get(id)
			for _, b := range x.branches.all(&t.arena)[:min(x.branches.count, 8)] {
				if b.Result.Ended() {
					runners = append(runners, b.Runner)
				}
			}
		}
	}
	return runners
}
