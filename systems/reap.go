package systems

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/store"
)

// Reap notices what was removed with plain arche calls. It frees the branches,
// scopes and memory of a removed agent, stops an agent that lost its TaskTree,
// and has a removed task or branch fail.
//
// It compares counts, and looks at agents only in a frame in which they differ.
// The world's one listener is left to the user.
type Reap struct{ w walker }

// Initialize finds the plugin's resource.
func (s *Reap) Initialize(world *ecs.World) { s.w.Init(resource(world)) }

// Update runs the system.
func (s *Reap) Update(*ecs.World) {
	w, b := &s.w, s.w.Engine
	defer w.rescue()
	s.buryDeparted()
	// An agent that was paused before its first step has nothing on it to count.
	for i, resting := range b.Resting {
		for waiting := resting & b.Due.Word(i); waiting != 0; waiting &= waiting - 1 {
			if a := b.Agents.Find(store.Lowest(i, waiting)); a.Flags&(engine.HasTree|engine.Seated) == engine.HasTree {
				s.buryIfGone(a)
			}
		}
	}
	if b.TakeStock() == b.Expected {
		return
	}
	for a := range b.Started() {
		s.buryIfGone(a)
	}
	s.buryDeparted()
	if b.TakeStock() == b.Expected {
		return
	}
	for a := range b.Started() {
		s.inspect(a)
	}
	s.dismissStrangers()
	b.Expected = b.TakeStock()
}

func (s *Reap) buryIfGone(a *engine.Agent) {
	if b := s.w.Engine; !b.World.Alive(a.Entity) {
		s.w.turnTo(a)
		s.w.bury(b.Root(a))
	}
}

func (s *Reap) buryDeparted() {
	for b := s.w.Engine; len(b.Departed) > 0; {
		remains := b.Departed[0]
		b.Departed = b.Departed[1:]
		s.w.turnTo(&remains.Agent)
		s.w.bury(remains.Root)
	}
}

// dismissStrangers takes the cursors off entities that the plugin did not give
// them to, such as those of a save that it refused. Their tasks could never end.
func (s *Reap) dismissStrangers() {
	b := s.w.Engine
	var strangers []ecs.Entity
	query := b.World.Query(&b.Runners)
	for query.Next() {
		a := b.Find((*components.TaskTree)(query.Get(b.IDs.Tree)).Agent)
		if a == nil || !a.Is(engine.Seated) || a.Entity != query.Entity() && !query.Has(b.IDs.Branch) {
			strangers = append(strangers, query.Entity())
		}
	}
	for _, stranger := range strangers {
		s.w.strip(stranger, b.IDs.Tree, b.IDs.Transition)
	}
}

// inspect marks an agent as due if a runner or a task of it is missing.
func (s *Reap) inspect(a *engine.Agent) {
	w, b := &s.w, s.w.Engine
	if !a.Is(engine.Seated) || !b.World.Alive(a.Entity) {
		return
	}
	if !a.Is(engine.Detached) && b.CursorOf(a.Entity) == nil {
		w.stop(a, true)
		return
	}
	if a.Is(engine.Detached) && !b.World.Has(a.Entity, b.IDs.Detached) {
		b.Moves.Exchange(a.Entity, append(w.add[:0], b.IDs.Detached), nil) // it is how a removal of the agent shows
	}
	w.turnTo(a)
	w.loadQuietly(b.Root(a))
	if task := w.lanes[0].task; task != nil && !a.Is(engine.Detached) && !b.World.Has(a.Entity, task.ID) {
		a.Flags &^= engine.HasTask // the loss is written off now, even if the agent does not think
	}
	for i := range w.lanes {
		if w.lanes[i].phase == ended {
			b.Disturb(a, b.Runner(a, i))
		}
	}
	w.done()
}
