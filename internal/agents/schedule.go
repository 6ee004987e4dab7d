package agents

import (
	"math"
	"math/bits"
	"time"

	"github.com/archebt/arche-bt/internal/storage"
)

// schedule says which agents have reason to think.
type schedule struct {
	// Something has happened to a due agent. One that is only polled or rung may turn out
	// to have nothing to do: it has guards to read at each think, or its alarm has rung.
	due, polled, rung bitmap
	// Resting agents do not think in this frame.
	resting, paced bitmap
	// doomed has the generation, plus one, of the last entity with each ID whose removal was ordered.
	doomed paged[uint32]
	// unsignalled agents have a result that is neither a TaskTransition yet, nor stepped.
	unsignalled bitmap

	// Each agent has one alarm, and each 64 a bound on their earliest, so that setting one costs a store and
	// a frame looks only at the words that have one due. Both hold the time left until Never, so zero is none.
	alarms   paged[time.Duration]
	earliest []time.Duration
}

// Wake makes an agent due.
func (a Agent) Wake() { a.table.due.add(a.entity.ID()) }

// Report makes an agent due for a result that one of its cursors now holds.
func (a Agent) Report() { a.table.Report(a.entity.ID()) }

// Report is [Agent.Report] for the agent with an ID.
func (t *Table) Report(id uint32) {
	t.due.add(id)
	t.unsignalled.add(id)
}

// MarkDoomed says that the removal of an entity, with a tree or without, has been ordered. That is final.
func (t *Table) MarkDoomed(entity Entity) { *t.doomed.at(entity.ID()) = entity.Generation() + 1 }

// IsDoomed reports whether that is so.
func (t *Table) IsDoomed(entity Entity) bool {
	mark := t.doomed.find(entity.ID())
	return mark != nil && *mark != 0 && *mark == entity.Generation()+1
}

// Poll says whether the agent has guards to read at each think.
func (a Agent) Poll(polled bool) { a.table.polled.set(a.entity.ID(), polled) }

// SetAlarm has the agent looked at when its own time comes to a deadline, which may be [Never].
// An alarm rings early if the agent is paused meanwhile.
func (a Agent) SetAlarm(deadline time.Duration) {
	t, id := a.table, a.entity.ID()
	if deadline == Never {
		t.cancelAlarm(id)
		return
	}
	left := Never - max(Later(deadline, t.clock.now.Now-a.Now()), 0)
	*t.alarms.at(id) = left
	for int(id/64) >= len(t.earliest) {
		t.earliest = append(t.earliest, 0)
	}
	t.earliest[id/64] = max(t.earliest[id/64], left)
}

func (s *schedule) cancelAlarm(id uint32) {
	if alarm := s.alarms.find(id); alarm != nil {
		*alarm = 0
	}
}

func (s *schedule) unschedule(id uint32) {
	s.due.remove(id)
	s.polled.remove(id)
	s.rung.remove(id)
	s.unsignalled.remove(id)
	s.cancelAlarm(id)
}

// Ring marks the agents whose deadline has come.
func (t *Table) Ring() {
	now := max(Never-t.clock.now.Now, 1)
	for i, earliest := range t.earliest {
		if earliest < now {
			continue
		}
		var rung uint64
		earliest = 0
		alarms := t.alarms.pages[i*64/pageSize][i*64%pageSize:][:64]
		for bit, left := range alarms {
			if left >= now {
				rung, alarms[bit] = rung|1<<(bit%64), 0
			} else {
				earliest = max(earliest, left)
			}
		}
		if t.earliest[i] = earliest; rung != 0 {
			t.rung.add(lowest(i, rung))
			t.rung[i] |= rung
		}
	}
}

// Thinkers goes through the agents that have reason to think in this frame, in order.
type Thinkers struct {
	table *Table
	// word is the next of the bitmaps, up to end. The rest are what is left of the last.
	word, end             int
	base                  uint32
	records               *[64]record
	left, last, due, rung uint64

	// It has read ahead up to the word readUntil. store is nil if the runners' rows need no reading.
	ahead     *readAhead
	readUntil int
	store     *storage.Store
}

// Thinkers returns those of a span.
func (t *Table) Thinkers(store *storage.Store, span Span) Thinkers {
	s := Thinkers{table: t, word: span.From, end: span.To, ahead: &t.ahead, store: store}
	if !t.outgrowsCache(store) {
		s.readUntil = math.MaxInt
	} else if moved := t.ahead.moved; t.arena.loan.lender != nil || moved > 0 && moved*(agentBytes+store.Widest()) < cacheBytes {
		s.store = nil // another core is to move them, or they have just been given their TaskTransition
	}
	t.ahead.moved = 0
	return s
}

// More reports whether any agent is left.
func (s *Thinkers) More() bool { return s.left != 0 || s.nextWord() }

// Next returns the next agent. Its reason to think is used up.
func (s *Thinkers) Next() Agent {
	bit := uint(bits.TrailingZeros64(s.left)) % 64
	s.last = s.left & -s.left
	s.left ^= s.last
	r := &s.records[bit]
	return Agent{storage.EntityOf(s.base+uint32(bit), r.generation), r, s.table}
}

// Due reports whether something has happened to the last agent.
func (s *Thinkers) Due() bool { return s.due&s.last != 0 }

// Stirred reports whether that is so, or its alarm has rung.
func (s *Thinkers) Stirred() bool { return (s.due|s.rung)&s.last != 0 }

// Rung reports whether its alarm has.
func (s *Thinkers) Rung() bool { return s.rung&s.last != 0 }

func (s *Thinkers) nextWord() bool {
	t := s.table
	if t == nil {
		return false
	}
	for i, end := s.word, min(s.end, t.Words()); i < end; i++ {
		s.due, s.rung = t.due.word(i), t.rung.word(i)
		if s.left = (s.due | s.rung | t.polled.word(i)) &^ t.resting.word(i); s.left != 0 {
			if i >= s.readUntil {
				s.readUntil = s.readAhead(i, end)
			}
			s.take(i)
			return true
		}
	}
	*s = Thinkers{}
	return false
}

// take uses up the reasons to think of those that are left, which are in word i.
func (s *Thinkers) take(i int) {
	t := s.table
	t.due.removeWord(i, s.left)
	t.rung.removeWord(i, s.left)
	t.unsignalled.removeWord(i, s.left)
	s.word, s.base, s.records = i+1, uint32(i*64), (*[64]record)(t.records.pages[i*64/pageSize][i*64%pageSize:])
}

// Thinking appends the IDs of the agents that have reason to think.
func (t *Table) Thinking(ids []uint32) []uint32 {
	for i := range t.Words() {
		for left := t.thinking(i); left != 0; left &= left - 1 {
			ids = append(ids, lowest(i, left))
		}
	}
	return ids
}

// Thinker returns the one with an ID, if it still has.
func (t *Table) Thinker(id uint32) Thinkers {
	i := int(id / 64)
	s := Thinkers{table: t, due: t.due.word(i), rung: t.rung.word(i), left: t.thinking(i) & (1 << (id % 64))}
	s.take(i)
	return s
}

// Words returns the end of the span that has all thinkers.
func (t *Table) Words() int { return max(len(t.due), len(t.polled), len(t.rung)) }

// Shrink makes that as low as it can be.
func (t *Table) Shrink() {
	t.due.shrink()
	t.rung.shrink()
	t.polled.shrink()
}

// NextUnsignalled takes the last agent off those that have a result which is no TaskTransition.
func (t *Table) NextUnsignalled(store *storage.Store) (_ Agent, found bool) {
	if t.unsignalled.shrink(); len(t.unsignalled) == 0 {
		t.ahead.from = math.MaxInt
		return Agent{}, false
	}
	last := len(t.unsignalled) - 1
	if last < t.ahead.from && t.outgrowsCache(store) {
		t.readBack(last, store)
	}
	id := uint32(last*64 + bits.Len64(t.unsignalled[last]) - 1)
	t.unsignalled.remove(id)
	return t.At(id), true
}

// Unplaced calls visit for each agent that waits for its first step but does not think. It has nothing in the world to count.
func (t *Table) Unplaced(visit func(Agent)) {
	for i, resting := range t.resting {
		for waiting := resting & t.due.word(i); waiting != 0; waiting &= waiting - 1 {
			if a := t.At(lowest(i, waiting)); a.flags&(Started|Placed) == Started {
				visit(a)
			}
		}
	}
}
