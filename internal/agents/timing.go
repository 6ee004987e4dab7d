package agents

import "time"

// timing is there for an agent whose time or time step may differ from the clock's, or who has had an event.
type timing struct {
	// lag is how far the agent's time is behind the clock. All its deadlines are
	// in its own time, so a pause or a move to another world shifts just this.
	lag      time.Duration
	pausedAt time.Duration
	// through is the agent's time up to which its tasks have run, and step their last step.
	through, step time.Duration
	// pace is the number of frames from one think to the next.
	pace uint32
	// paceIsNew: through is yet to be set.
	paused, paceIsNew bool
	events            list[Event]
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

// Pace returns the number of frames from one think to the next.
func (a Agent) Pace() uint32 {
	if a.table.paced.has(a.entity.ID()) {
		return a.timing().pace
	}
	return 1
}

// SetPace makes an agent think in one frame of every pace.
func (a Agent) SetPace(pace uint32) {
	if id := a.entity.ID(); !a.table.paced.has(id) {
		if pace == 1 {
			return
		}
		a.table.paced.add(id)
		a.timing().paceIsNew, a.timing().step = true, 0
	}
	a.timing().pace = pace
}

// Rests reports whether the agent with an ID does not think in this frame.
func (t *Table) Rests(id uint32) bool { return t.resting.has(id) }

// AllInStep reports whether it is certain that every agent thinks in this frame, with the clock's step.
func (t *Table) AllInStep() bool { return len(t.resting)+len(t.paced) == 0 }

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
	clock := &t.clock.now
	now := clock.Now - own.lag
	if own.paceIsNew {
		own.paceIsNew, own.through = false, now
	}
	// The ID staggers the turns. A tree that has just been started does not wait for one.
	if (uint64(clock.Frame)+uint64(id))%uint64(own.pace) != 0 && t.records.get(id).Is(Placed) {
		t.resting.add(id)
		return
	}
	t.resting.remove(id)
	if own.pace == 1 && own.through == now {
		t.paced.remove(id) // it has caught up, and is like any other again
		return
	}
	own.step, own.through = now+clock.Step-own.through, now+clock.Step
}

// Timing is an agent's time as a save holds it.
type Timing struct {
	// Time is the agent's own, in which its deadlines are.
	Time   time.Duration `json:"time"`
	Paused bool          `json:"paused,omitempty"`
	Pace   *Pace         `json:"pace,omitempty"`
}

// Pace is the state of an agent that has one, or is catching up after one.
type Pace struct {
	Frames  uint32        `json:"frames"`
	New     bool          `json:"new,omitempty"`
	Resting bool          `json:"resting,omitempty"`
	Through time.Duration `json:"through"`
	Step    time.Duration `json:"step"`
}

// Timing returns the agent's.
func (a Agent) Timing() Timing {
	saved := Timing{Time: a.Now(), Paused: a.Paused()}
	if id := a.entity.ID(); a.table.paced.has(id) {
		own := a.timing()
		saved.Pace = &Pace{Frames: own.pace, New: own.paceIsNew, Resting: a.table.resting.has(id), Step: own.step}
		if !own.paceIsNew {
			saved.Pace.Through = own.through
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
		own := a.timing()
		own.pace, own.paceIsNew, own.through, own.step = pace.Frames, pace.New, pace.Through, pace.Step
	}
	if saved.Paused {
		a.Pause()
	}
}
