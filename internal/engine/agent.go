package engine

import (
	"iter"
	"math"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/components"
)

// Agent is the one record that every agent pays for. It lies at its entity's
// ID, and lasts as long as the entity, whether or not that has a tree.
type Agent struct {
	Entity ecs.Entity
	Random uint64
	// Row is the agent's memory in the rows of its tree.
	Row  uint32
	Tree uint16
	Flags
}

// Flags are an agent's yes-or-no state.
type Flags uint16

// The flags of an agent.
const (
	// HasTree: it was started and not stopped since.
	HasTree Flags = 1 << iota
	// Seated: it has been stepped, so it has a root runner.
	Seated
	// Sole: its own entity is its only runner. This is a short cut, and need not be set.
	Sole
	// HasTask: its own entity holds a task.
	HasTask
	Ended
	Detached
	Paused
	// PaceIsNew: [Extra.Through] is yet to be set.
	PaceIsNew
	hasExtra
)

// Is reports whether any of the flags is set.
func (f Flags) Is(flags Flags) bool { return f&flags != 0 }

// HasOwnTime reports whether the agent's time or time step may differ from the clock's.
func (f Flags) HasOwnTime() bool { return f.Is(hasExtra) }

// Extra is the state that only some agents need.
type Extra struct {
	// Root is the root runner of a detached agent.
	Root   ecs.Entity
	Result blueprint.Outcome
	// Events are those that the next think will see, as bits.
	Events uint64
	// Lag is how far the agent's time is behind the clock. All its deadlines are
	// in its own time, so a pause or a move to another world shifts just this.
	Lag      time.Duration
	PausedAt time.Duration
	// Pace is the number of frames from one think to the next. Through is the
	// agent's time up to which its tasks have run, and Delta their step in seconds.
	Pace    uint32
	Through time.Duration
	Delta   float64
}

// Remains are what is needed to clear up after a removed agent.
type Remains struct {
	Agent Agent
	Root  ecs.Entity
}

// Find returns the record of an entity, or nil. The entity may have been removed.
func (b *Behaviours) Find(entity ecs.Entity) *Agent {
	if a := b.Agents.Find(entity.ID()); a != nil && a.Entity == entity && !entity.IsZero() {
		return a
	}
	return nil
}

// Enrol returns the record of a living entity, making it if there is none.
func (b *Behaviours) Enrol(entity ecs.Entity) *Agent {
	a := b.Agents.At(entity.ID())
	if a.Entity != entity {
		if a.Is(HasTree) {
			b.Departed = append(b.Departed, Remains{*a, b.Root(a)})
		}
		b.Forget(a)
		identity := uint64(entity.ID())<<32 | uint64(entity.Generation())
		*a = Agent{Entity: entity, Random: mix(mix(b.Seed) ^ mix(identity))}
	}
	return a
}

// Forget clears a record, and all that is scheduled for it.
func (b *Behaviours) Forget(a *Agent) {
	id := a.Entity.ID()
	b.Unschedule(id)
	b.Paced.Remove(id)
	b.Resting.Remove(id)
	*a = Agent{}
}

// Unschedule cancels every reason to step an agent.
func (b *Behaviours) Unschedule(id uint32) {
	b.Due.Remove(id)
	b.Guarded.Remove(id)
	b.Alarms.Cancel(id)
}

// Started yields the agents that have a tree, in order. Some may have been removed.
func (b *Behaviours) Started() iter.Seq[*Agent] {
	return func(yield func(*Agent) bool) {
		for _, page := range b.Agents.Pages() {
			for i := 0; page != nil && i < len(page); i++ {
				if page[i].Is(HasTree) && !yield(&page[i]) {
					return
				}
			}
		}
	}
}

// Extra returns an agent's extra state, making it if there is none.
func (b *Behaviours) Extra(a *Agent) *Extra {
	extra := b.extras.At(a.Entity.ID())
	if !a.Is(hasExtra) {
		a.Flags |= hasExtra
		*extra = Extra{}
	}
	return extra
}

// noExtra is never written.
var noExtra Extra

// Peek returns an agent's extra state for reading only.
func (b *Behaviours) Peek(a *Agent) *Extra {
	if a.Is(hasExtra) {
		return b.extras.Find(a.Entity.ID())
	}
	return &noExtra
}

// TimeOf returns an agent's own time, which stands still while it is paused.
func (b *Behaviours) TimeOf(a *Agent) time.Duration {
	extra := b.Peek(a)
	if a.Is(Paused) {
		return extra.PausedAt - extra.Lag
	}
	return b.Clock.Now - extra.Lag
}

// DeltaOf returns the seconds that an agent's tasks cover in this frame, if they run.
func (b *Behaviours) DeltaOf(id uint32) float64 {
	if b.Paced.Has(id) {
		if delta := b.extras.Find(id).Delta; delta > 0 {
			return delta
		}
	}
	return b.Clock.Seconds
}

// StepOf is [Behaviours.DeltaOf] on the integer clock.
func (b *Behaviours) StepOf(id uint32) time.Duration {
	if delta := b.DeltaOf(id); delta != b.Clock.Seconds {
		return time.Duration(math.Round(delta * float64(time.Second)))
	}
	return b.Clock.Step
}

// Root returns the runner of an agent's root lane, or zero if it has none yet.
func (b *Behaviours) Root(a *Agent) ecs.Entity {
	switch a.Flags & (Seated | Detached) {
	case Seated:
		return a.Entity
	case Seated | Detached:
		return b.extras.Find(a.Entity.ID()).Root
	}
	return ecs.Entity{}
}

// Runner returns the runner of any lane of an agent, or zero.
func (b *Behaviours) Runner(a *Agent, lane int) ecs.Entity {
	if lane == 0 {
		return b.Root(a)
	}
	return b.Trees[a.Tree].Stations(a)[lane].Runner
}

// Cursors yields each of an agent's runners that still exists, with its cursor.
func (b *Behaviours) Cursors(a *Agent) iter.Seq2[ecs.Entity, *components.TaskTree] {
	return func(yield func(ecs.Entity, *components.TaskTree) bool) {
		if !a.Is(Seated) {
			return
		}
		for lane := range b.Trees[a.Tree].Lanes {
			runner := b.Runner(a, lane)
			if cursor := b.CursorOf(runner); cursor != nil && !yield(runner, cursor) {
				return
			}
		}
	}
}

// CursorOf returns the cursor on a runner, or nil if either is gone.
func (b *Behaviours) CursorOf(runner ecs.Entity) *components.TaskTree {
	if b.World.Alive(runner) { // which the zero entity never is
		return (*components.TaskTree)(b.World.GetUnchecked(runner, b.IDs.Tree))
	}
	return nil
}
