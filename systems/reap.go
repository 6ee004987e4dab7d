package systems

import (
	"errors"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/storage"
)

// Reap begins a frame, and notices what the game did with plain arche calls. It stops an agent that
// was removed or lost its TaskTree, has a removed task or branch fail, and makes the copy of a runner inert.
//
// It compares counts, and looks at all agents only in a frame in which they differ by more than the IDs that arche has just recycled explain.
// The world's one listener is left to the user.
type Reap struct {
	b       *engine.Behaviours
	removed []uint32
}

// Initialize finds the plugin's resource.
func (s *Reap) Initialize(world *ecs.World) { s.b = resource(world) }

// Update runs the system.
func (s *Reap) Update(*ecs.World) {
	b := s.b
	b.Attach()
	b.BeginFrame(-1)
	b.Run(func() {
		b.Agents().Unplaced(func(a agents.Agent) { s.stopIfGone(a) })
		if s.sample(); !b.Tampered() {
			return
		}
		for _, id := range s.recentlyRemoved() {
			s.stopIfGone(b.Agents().At(id))
			b.Suspect(false)
		}
		if s.sample(); !b.Tampered() {
			return
		}
		for a := range b.Agents().All(agents.Started) {
			if s.stopIfGone(a) {
				b.Suspect(false) // any other cause will show again
			}
		}
		if s.sample(); b.Tampered() {
			s.audit()
		}
	})
}

// recentlyRemoved returns, in order, the agents whose IDs arche has just recycled, if they are all that is missing.
func (s *Reap) recentlyRemoved() []uint32 {
	missing := s.b.Store().Missing()
	s.removed = s.removed[:0]
	for id := range s.b.Store().Recycled {
		if a, found := s.b.Agents().Occupant(storage.EntityOf(id, 0)); found && a.Is(agents.Placed) && !s.b.Store().Alive(a.Entity()) {
			s.removed = append(s.removed, id)
		}
		if len(s.removed) >= missing {
			break
		}
	}
	if slices.Sort(s.removed); len(s.removed) != missing {
		return nil
	}
	return s.removed
}

// sample looks at a few agents, since a copy can make up the counts for a runner that is gone.
// A task's loop would notice, but a runner may have no task.
func (s *Reap) sample() {
	s.b.Agents().Sample(func(a agents.Agent) {
		if !s.hasItsRunners(a) {
			s.b.Suspect(true)
		}
	})
}

func (s *Reap) hasItsRunners(a agents.Agent) bool {
	store := s.b.Store()
	for k := range a.Lanes() {
		if runner := a.Runner(a.Lane(k)).Entity; !runner.IsZero() && store.CursorOn(runner) == nil {
			return false
		}
	}
	return store.Alive(a.Entity())
}

func (s *Reap) stopIfGone(a agents.Agent) (gone bool) {
	if gone = !s.b.Store().Alive(a.Entity()); gone {
		s.b.DeliverPosted()
		s.b.Stop(a)
	}
	return gone
}

// audit makes the agents' claims and the world agree again.
func (s *Reap) audit() {
	b, store := s.b, s.b.Store()
	for a := range b.Agents().All(agents.Started | agents.Placed) {
		s.inspect(a)
	}
	claimed := map[ecs.Entity]bool{}
	store.DisownAll()
	for a := range b.Agents().All(agents.Started | agents.Placed) {
		if claimed[a.Entity()] = true; a.Is(agents.Detached) {
			store.Claim(storage.Runner{Entity: a.Entity()})
		}
		for k := range a.Lanes() {
			if runner := a.Runner(a.Lane(k)); !runner.Entity.IsZero() {
				store.Claim(runner)
				claimed[runner.Entity] = true
			}
		}
	}
	s.scrub(slices.DeleteFunc(store.Marked(), func(e ecs.Entity) bool { return claimed[e] }))
}

// inspect writes off what an agent's runners have lost, for its next step to find.
func (s *Reap) inspect(a agents.Agent) {
	b, store := s.b, s.b.Store()
	if !store.Alive(a.Entity()) || !a.Is(agents.Detached) && store.CursorOn(a.Entity()) == nil {
		b.DeliverPosted()
		b.Stop(a)
		return
	}
	for k := range a.Lanes() {
		lane := a.Lane(k)
		switch runner := a.Runner(lane); {
		case runner.Entity.IsZero():
		case store.CursorOn(runner.Entity) == nil && !a.IsOwnRunner(lane):
			lane.Runner, *lane.Task = ecs.Entity{}, 0
			a.Wake()
			store.Dismiss(runner.Entity)
		case store.Alive(runner.Entity) && store.OtherTask(runner) != 0:
			clash := b.TaskClash(a, store.OtherTask(runner))
			b.Stop(a)
			panic(clash)
		case runner.Task != 0 && store.TaskOn(runner) == nil:
			*lane.Task = 0
			a.Wake()
		}
	}
	if a.Is(agents.Detached) && store.Alive(a.Entity()) {
		store.Detach(a.Entity()) // it is how a removal of the agent shows
	}
}

var errNoResource = errors.New("the world has agents that the plugin knows nothing of, and they have been stopped: " +
	"if it was loaded, the plugin's resource, or what Save returned, must be loaded with it")

// scrub takes the library's components off the entities that it did not give them to.
func (s *Reap) scrub(strangers []ecs.Entity) {
	store, wasLoaded := s.b.Store(), false
	for _, e := range strangers {
		// A copy names the agent that it was made from, which the plugin knows or which is gone.
		if cursor := store.CursorOn(e); cursor != nil && store.Exists(cursor.Agent) {
			_, known := s.b.Agents().Find(cursor.Agent)
			wasLoaded = wasLoaded || !known && (cursor.Agent == e || store.IsDetached(cursor.Agent))
		}
	}
	for _, e := range strangers {
		if store.Alive(e) {
			store.Scrub(e)
		}
	}
	if s.b.Suspect(false); wasLoaded && !s.b.TakeRefusal() {
		panic(engine.Blame(errNoResource, "Reap", ecs.Entity{}))
	}
}
