package agents

import (
	"cmp"
	"math/bits"
	"reflect"
	"sync"
)

// Workers step different agents side by side. Each has a table of its own, which shows the same records and
// bitmaps as the world's, and takes blocks from its arena in batches. No two have IDs of the same 64, which are a word of a bitmap.

// Reserve makes the room that steps may need, so that none has to grow what all share.
func (t *Table) Reserve() {
	words := int(t.lastID/64) + 1
	t.due.extend(words)
	t.polled.extend(words)
	for _, c := range t.changes {
		c.ids.extend(words)
	}
	for len(t.earliest) < words {
		t.earliest = append(t.earliest, 0)
	}
	for number, page := range t.records.pages {
		if page != nil {
			t.alarms.at(uint32(number * pageSize))
		}
	}
}

func (b *bitmap) extend(words int) {
	for len(*b) < words {
		*b = append(*b, 0)
	}
}

// Borrow makes a worker's table show the world's. The lock is for all that borrow at one time.
func (t *Table) Borrow(world *Table, lock *sync.Mutex) {
	ahead, spare := t.ahead, t.arena.loan.spare
	*t = *world
	t.ahead, t.arena.loan = ahead, loan{&world.arena, lock, spare}
}

// Return gives back the blocks that a worker has not used.
func (t *Table) Return() {
	own, lender := &t.arena, t.arena.loan.lender
	for class := range own.branchPools { // or it would make these again in each frame
		lender.branchPools[class] = cmp.Or(lender.branchPools[class], own.branchPools[class])
		lender.eventPools[class] = cmp.Or(lender.eventPools[class], own.eventPools[class])
	}
	for k := range t.arena.loan.spare {
		if s := &t.arena.loan.spare[k]; len(s.blocks) > 0 {
			s.pool.free, s.blocks = append(s.pool.free, s.blocks...), s.blocks[:0]
		}
	}
}

// loan is what makes an arena a worker's.
type loan struct {
	lender *arena
	lock   *sync.Mutex
	// spare is indexed by [Pool.number].
	spare []spare
}

type spare struct {
	pool   *Pool
	blocks []Handle
}

const batch = 32

// freeList returns where an arena keeps the free blocks of a pool.
func (a *arena) freeList(p *Pool) *[]Handle {
	if a.loan.lender == nil {
		return &p.free
	}
	return a.loan.freeList(p)
}

func (l *loan) freeList(p *Pool) *[]Handle {
	for len(l.spare) <= p.number {
		l.spare = append(l.spare, spare{})
	}
	l.spare[p.number].pool = p
	return &l.spare[p.number].blocks
}

// refill finds free blocks for a pool that has none.
func (a *arena) refill(p *Pool) {
	from := a.loan.lender
	if from == nil {
		a.grow(p)
		return
	}
	a.loan.lock.Lock()
	defer a.loan.lock.Unlock()
	if len(p.free) == 0 {
		from.grow(p)
	}
	own, left := a.freeList(p), max(len(p.free)-batch, 0)
	*own, p.free = append(*own, p.free[left:]...), p.free[:left]
	a.bases, a.owners = from.bases, from.owners
}

// listPool is [arena.pool] for the lists that grow in a step.
func (a *arena) listPool(of reflect.Type) *Pool {
	if a.loan.lender != nil {
		a.loan.lock.Lock()
		defer a.loan.lock.Unlock()
	}
	return a.pool(of)
}

// Span is the IDs from 64*From up to 64*To.
type Span struct{ From, To int }

func (t *Table) thinking(word int) uint64 {
	return (t.due.word(word) | t.rung.word(word) | t.polled.word(word)) &^ t.resting.word(word)
}

// Stretch returns the longest span from a word on whose thinkers all have a tree that is allowed, and no detour; and their number.
// A nil list allows every tree.
func (t *Table) Stretch(from int, allowed []bool) (_ Span, thinkers int) {
	check := allowed != nil || t.HasDetours()
	for word := from; word < t.Words(); word++ {
		ids := t.thinking(word)
		for left := ids; check && left != 0; left &= left - 1 {
			if a := t.At(lowest(word, left)); a.Active() && (allowed != nil && !allowed[a.tree] || a.Detours() != nil) {
				return Span{from, word}, thinkers
			}
		}
		thinkers += bits.OnesCount64(ids)
	}
	return Span{from, max(from, t.Words())}, thinkers
}

// Cut takes the shortest span with so many thinkers off the front of another. It returns how many it has.
func (t *Table) Cut(rest *Span, thinkers int) (front Span, has int) {
	for front.From = rest.From; rest.From < rest.To && has < thinkers; rest.From++ {
		has += bits.OnesCount64(t.thinking(rest.From))
	}
	front.To = rest.From
	return front, has
}

// TakeOver returns the thinkers that a worker has left, for the world's table to go through.
func (t *Table) TakeOver(left Thinkers) Thinkers {
	left.table, left.ahead = t, &t.ahead
	return left
}
