package engine

import (
	"time"

	"github.com/archebt/arche-bt/internal/agents"
)

// An agent with a pace begins its turn with the steps that it has missed: one for each frame in which a wait or a timeout
// ran out, or a task ended. Its time is set back for each, so the timers that it starts end when they would without a pace.

// maxMissedSteps bounds those of one turn.
const maxMissedSteps = 1000

// catchingUp is how far those steps have got in this frame.
type catchingUp struct {
	// late[next:] are the IDs of the agents that are yet to be looked at.
	late []uint32
	next int
	// The agent that is behind has had its time rewound, and is without the events that came after that time.
	behind  agents.Entity
	rewound time.Duration
	unheard []agents.Event
}

// findLate lists the agents that may have missed a step.
func (b *Behaviours) findLate() {
	c := &b.catchingUp
	c.late, c.next = b.inOrder(b.table.Late(c.late[:0])), 0
}

// CatchUp takes the steps that they have missed. After a panic it goes on with the next agent.
func (b *Behaviours) CatchUp() {
	c := &b.catchingUp
	for b.returnToNow(); c.next < len(c.late); b.returnToNow() {
		a := b.table.At(c.late[c.next])
		if c.next++; a.Active() && a.Is(agents.Placed) && b.store.Alive(a.Entity()) {
			b.catchUp(a)
		}
	}
}

func (b *Behaviours) catchUp(a agents.Agent) {
	c, m, missed := &b.catchingUp, b.machine, a.Missed()
	// A deadline that had come before the last step is held off, and is no reason for another.
	for frame, steps, last := 0, 0, -agents.Never; frame < missed.Frames && steps < maxMissedSteps && a.Active(); frame, steps = frame+1, steps+1 {
		m.Attend(a)
		if frame = max(frame, missed.First(m.NextMoment(last))); frame == missed.Frames {
			break
		}
		if steps == 0 {
			c.behind, c.unheard = a.Entity(), a.TakeUnheard(c.unheard)
		}
		a.Rewind(missed.Ago(frame) - c.rewound)
		c.rewound, last = missed.Ago(frame), a.Now()
		a.MakeUp()
		m.Attend(a)
		m.Load()
		b.Commit(m.Walk())
	}
	m.Done()
}

// returnToNow gives the agent that is behind its time and its events back.
func (b *Behaviours) returnToNow() {
	c := &b.catchingUp
	if c.behind.IsZero() {
		return
	}
	a, found := b.table.Find(c.behind)
	if found {
		a.Rewind(-c.rewound)
	}
	for _, e := range c.unheard {
		t, queued, replaced := b.env.Events[e.Type], false, false
		if found && a.Active() {
			queued, replaced = a.Enqueue(e, t.Pool != nil)
		}
		if !queued || replaced {
			t.Dropped++
		}
		if !queued {
			b.table.Free(e.Data)
		}
	}
	c.behind, c.rewound, c.unheard = agents.Entity{}, 0, c.unheard[:0]
}
