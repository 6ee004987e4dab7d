package systems

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/store"
)

// Timer marks the agents whose deadline has come as due, and says which of the
// agents with a pace think in this frame. It does not visit an agent that merely waits.
type Timer struct{ b *engine.Behaviours }

// Initialize finds the plugin's resource.
func (s *Timer) Initialize(world *ecs.World) { s.b = resource(world) }

// Update runs the system.
func (s *Timer) Update(*ecs.World) {
	b := s.b
	for id, rings := b.Alarms.Pop(b.Clock.Now); rings; id, rings = b.Alarms.Pop(b.Clock.Now) {
		b.Due.Add(id)
	}
	for i, paced := range b.Paced {
		for ; paced != 0; paced &= paced - 1 {
			id := store.Lowest(i, paced)
			if a := b.Agents.Find(id); !a.Is(engine.Paused) {
				s.pace(a, id)
			}
		}
	}
}

func (s *Timer) pace(a *engine.Agent, id uint32) {
	b, extra := s.b, s.b.Extra(a)
	now := b.Clock.Now - extra.Lag
	if a.Is(engine.PaceIsNew) {
		a.Flags &^= engine.PaceIsNew
		extra.Through = now
	}
	// The ID staggers the turns. A tree that has just been started does not wait for one.
	if a.Is(engine.Seated) && (uint64(b.Clock.Frame)+uint64(id))%uint64(extra.Pace) != 0 {
		b.Resting.Add(id)
		return
	}
	b.Resting.Remove(id)
	if extra.Pace == 1 && extra.Through == now {
		b.Paced.Remove(id) // it has caught up, and is like any other again
		return
	}
	extra.Delta, extra.Through = (now + b.Clock.Step - extra.Through).Seconds(), now+b.Clock.Step
}
