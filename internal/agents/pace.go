package agents

import (
	"sort"
	"time"
)

// Pace returns the number of frames from one turn to the next.
func (a Agent) Pace() uint32 {
	if a.table.paced.has(a.entity.ID()) {
		return a.timing().pace
	}
	return 1
}

// SetPace gives an agent a turn in one frame of every pace.
func (a Agent) SetPace(pace uint32) {
	if id := a.entity.ID(); !a.table.paced.has(id) {
		if pace == 1 {
			return
		}
		a.table.paced.add(id)
		a.timing().turns = turns{paceIsNew: true}
	}
	a.timing().pace = pace
}

// turns is the part of its timing that only an agent with a pace has.
type turns struct {
	// through is the agent's time up to which its tasks have run, and step their last step.
	through, step time.Duration
	// resultAt is its time when a result last came from outside.
	resultAt time.Duration
	// missed counts the frames since its last turn, and late those before the turn that it has in this frame.
	pace, missed, late uint32
	// paceIsNew: through is yet to be set.
	paceIsNew bool
}

// Step returns the time that the tasks of the agent with an ID cover in this frame, if they run.
func (t *Table) Step(id uint32) (step time.Duration, seconds float64) {
	if t.paced.has(id) {
		if step := t.timings.get(id).step; step > 0 {
			return step, step.Seconds()
		}
	}
	return t.clock.now.Step, t.clock.now.Seconds
}

// TakeTurns says which of the agents with a pace think in this frame.
func (t *Table) TakeTurns() {
	for i, paced := range t.paced {
		for ; paced != 0; paced &= paced - 1 {
			if id := lowest(i, paced); !t.timings.get(id).paused {
				t.takeTurn(id, t.timings.get(id))
			}
		}
	}
	t.paced.shrink()
	t.resting.shrink()
}

func (t *Table) takeTurn(id uint32, own *timing) {
	clock, r := &t.clock.now, t.records.get(id)
	now := clock.Now - own.lag
	if own.paceIsNew {
		own.paceIsNew, own.through, own.missed = false, now, 0
	}
	// The ID staggers the turns. A tree that has just been started does not wait for one, and nor does an event.
	if (uint64(clock.Frame)+uint64(id))%uint64(own.pace) != 0 && r.Is(Placed) && (own.unheard == 0 || own.events.count == 0 || !r.Active()) {
		t.resting.add(id)
		own.missed++
		return
	}
	t.resting.remove(id)
	if own.pace == 1 && own.through == now {
		t.paced.remove(id) // it has caught up, and is like any other again
		return
	}
	own.step, own.through = now+clock.Step-own.through, now+clock.Step
	own.late, own.missed = own.missed, 0
}

// NoteResult says that a task has been ended from outside, perhaps between the agent's turns.
func (a Agent) NoteResult() {
	if a.table.paced.has(a.entity.ID()) {
		a.timing().resultAt = a.Now()
	}
}

// ResultAt returns the agent's time when that last happened.
func (a Agent) ResultAt() time.Duration { return a.timing().resultAt }

// Late appends the IDs of the agents whose turn it is, and to which something may have happened in the frames that they have missed.
func (t *Table) Late(ids []uint32) []uint32 {
	for i, paced := range t.paced {
		for left := paced & (t.due.word(i) | t.rung.word(i)) &^ t.resting.word(i); left != 0; left &= left - 1 {
			if id := lowest(i, left); t.timings.get(id).late > 0 {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// Missed is the frames between an agent's last turn and this one, which began in its own time from one moment up to another.
type Missed struct {
	Frames   int
	from, to time.Duration
	clock    *Clock
}

// Missed returns those of an agent that is late.
func (a Agent) Missed() Missed {
	own := a.timing()
	return Missed{int(own.late), own.through - own.step, a.Now(), &a.table.clock}
}

// Ago returns how long ago one of them began. That is exact at the fixed rate; frames of other lengths count as all alike.
func (m *Missed) Ago(frame int) time.Duration {
	if span := m.to - m.from; span != m.clock.lastFixed(m.Frames) {
		return span - span/time.Duration(m.Frames)*time.Duration(frame)
	}
	return m.clock.lastFixed(m.Frames - frame)
}

// First returns the first of them that began at or after a time, or their number if none did.
func (m *Missed) First(from time.Duration) (frame int) {
	if from <= m.from {
		return 0
	}
	return sort.Search(m.Frames, func(frame int) bool { return m.to-m.Ago(frame) >= from })
}

// Rewind sets the agent's time back, or forward again, for a step that it has missed.
func (a Agent) Rewind(by time.Duration) { a.timing().lag += by }

// MakeUp uses up the agent's reason to think on such a step. It leaves it rung, so that its turn sets the alarm by its true time.
func (a Agent) MakeUp() {
	a.table.due.remove(a.entity.ID())
	a.table.rung.add(a.entity.ID())
}

// Pace is the state of an agent that has one, or is catching up after one.
type Pace struct {
	Frames   uint32        `json:"frames"`
	New      bool          `json:"new,omitempty"`
	Resting  bool          `json:"resting,omitempty"`
	Through  time.Duration `json:"through"`
	Step     time.Duration `json:"step"`
	Missed   uint32        `json:"missed,omitempty"`
	ResultAt time.Duration `json:"resultAt,omitempty"`
}
