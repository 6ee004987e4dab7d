package agents

import (
	"unsafe"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/storage"
)

// A step follows a chain of pointers, from the record to a runner's row, and in a large crowd each link is a
// cache miss. Reading the chains of several agents first, a link at a time, lets the misses overlap. It has no other effect.

const readAheadBatch = 48

type readAhead struct {
	ids [readAheadBatch + 64]uint32
	// sink keeps the reads from being optimised away.
	sink uint32
}

// outgrowsCache reports whether reading ahead is worth its cost. It is not for a small crowd that has only records.
func (t *Table) outgrowsCache() bool { return len(t.extras.pages) > 0 || len(t.records.pages) > 32 }

// readAhead does so for the next agents with reason to think, and returns the word of the bitmaps at which it stopped.
func (s *Thinkers) readAhead(word, end int) int {
	t, count := s.table, 0
	for polledHaveFrames := len(t.arena.bases) > 1; word < end && count < readAheadBatch; word++ {
		left := t.due.word(word)
		if polledHaveFrames {
			left |= t.rung.word(word) | t.polled.word(word)
		}
		for left &^= t.resting.word(word); left != 0; left &= left - 1 {
			s.ahead.ids[count] = lowest(word, left)
			count++
		}
	}
	ids := s.ahead.ids[:count]
	s.ahead.sink += t.touchRecords(ids) + t.touchBlocks(ids) + t.touchRunners(ids, s.world)
	return word
}

// ReadAhead does so for the agents that some cursors name, which lie a stride apart.
func (t *Table) ReadAhead(first *components.TaskTree, stride uintptr, count int) (sink uint32) {
	var ids [readAheadBatch]uint32
	for done := 0; done < count && len(t.extras.pages) > 0; {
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
	for _, id := range ids {
		if sink += t.records.get(id).generation; t.extras.find(id) != nil {
			sink += t.extras.get(id).count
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
		if x.count > 0 {
			branches := unsafe.Slice((*Branch)(t.arena.at(x.branches)), x.count)
			sink += branches[0].Run + uint32(branches[x.count-1].Depth)
		}
	}
	return sink
}

// touchRunners reads those whose task has ended, as they are about to move.
func (t *Table) touchRunners(ids []uint32, world storage.Reader) (sink uint32) {
	for _, id := range ids {
		switch r := t.records.get(id); {
		case !r.root.Result.Ended() && r.Is(hasExtra) && t.due.has(id):
			x := t.extras.get(id)
			for _, b := range unsafe.Slice((*Branch)(t.arena.at(x.branches)), min(x.count, 8)) {
				if b.Result.Ended() {
					sink += world.Touch(b.Runner)
				}
			}
		case !r.root.Result.Ended():
		case r.Is(Detached):
			sink += world.Touch(t.extras.get(id).root.Runner)
		default:
			sink += world.Touch(storage.EntityOf(id, r.generation))
		}
	}
	return sink
}
