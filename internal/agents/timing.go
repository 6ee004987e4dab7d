package agents

import "time"

// timing is there for an agent whose time or time step may differ from the clock's, or who has had an event.
type timing struct {
	// lag is how far the agent's time is behind the clock. All its deadlines are
	// in its own time, so a pause or a move to another world shifts just this.
	lag      time.Duration
	pausedAt time.Duration
	turns
	events list[Event]
	// unheard counts the events at the end of the queue that have come since the last think.
	unheard uint16
	paused  bool
}

func (a Agent) timing() *timing {
	if !a.Is(hasTiming) {
		a.flags |= hasTiming
		*a.table.timings.at(a.entity.ID()) = timing{}
	}
	return a.table.timings.get(a.entity.ID())
}

// Now returns the agent's own time, which stands still while it is paused.
func (a Agent) Now() time.Duration {
	if !a.Is(hasTiming) {
		return a.table.clock.now.Now
	}
	return a.table.ownTime(a.entity.ID())
}

func (t *Table) ownTime(id uint32) time.Duration {
	own := t.timings.get(id)
	if own.paused {
		return own.pausedAt - own.lag
	}
	return t.clock.now.Now - own.lag
}

// Paused reports whether the agent is.
func (a Agent) Paused() bool { return a.Is(hasTiming) && a.timing().paused }

// Pause stops an agent's thinking and its time.
func (a Agent) Pause() {
	if own := a.timing(); !own.paused {
		own.paused, own.pausedAt = true, a.table.clock.now.Now
		a.table.resting.add(a.entity.ID())
	}
}

// Resume undoes [Agent.Pause].
func (a Agent) Resume() {
	if !a.Paused() {
		return
	}
	own, id := a.timing(), a.entity.ID()
	own.paused, own.lag = false, own.lag+a.table.clock.now.Now-own.pausedAt
	if !a.table.paced.has(id) {
		a.table.resting.remove(id)
	}
}

// Rests reports whether the agent with an ID does not think in this frame.
func (t *Table) Rests(id uint32) bool { return t.resting.has(id) }

// AllInStep reports whether it is certain that every agent thinks in this frame, with the clock's step.
func (t *Table) AllInStep() bool { return len(t.resting)+len(t.paced) == 0 }

// Timing is an agent's time as a save holds it.
type Timing struct {
	// Time is the agent's own, in which its deadlines are.
	Time   time.Duration `json:"time"`
	Paused bool          `json:"paused,omitempty"`
	Pace   *Pace         `json:"pace,omitempty"`
	// Unheard is a number of its events.
	Unheard uint16 `json:"unheard,omitempty"`
}

// Timing returns the agent's.
func (a Agent) Timing() Timing {
	saved := Timing{Time: a.Now(), Paused: a.Paused()}
	if a.HasEvents() {
		saved.Unheard = min(a.timing().unheard, uint16(len(a.Events())))
	}
	if id := a.entity.ID(); a.table.paced.has(id) {
		own := a.timing()
		saved.Pace = &Pace{Frames: own.pace, New: own.paceIsNew, Resting: a.table.resting.has(id), Step: own.step, ResultAt: own.resultAt}
		if !own.paceIsNew {
			saved.Pace.Through, saved.Pace.Missed = own.through, own.missed
		}
	}
	return saved
}

// SetTiming restores what [Agent.Timing] returned, whatever the clock says now.
func (a Agent) SetTiming(saved Timing) {
	t, id := a.table, a.entity.ID()
	if a.Is(hasTiming) {
		*a.timing() = timing{events: a.timing().events}
	}
	t.paced.set(id, saved.Pace != nil)
	t.resting.set(id, saved.Pace != nil && saved.Pace.Resting)
	if lag := t.clock.now.Now - saved.Time; lag != 0 {
		a.timing().lag = lag
	}
	if pace := saved.Pace; pace != nil {
		a.timing().turns = turns{pace: pace.Frames, paceIsNew: pace.New, through: pace.Through, step: pace.Step, missed: pace.Missed, resultAt: pace.ResultAt}
	}
	if saved.Unheard > 0 {
		a.timing().unheard = saved.Unheard
	}
	if saved.Paused {
		a.Pause()
	}
}
