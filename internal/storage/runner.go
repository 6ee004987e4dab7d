package storage

import (
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/components"
)

// Runner is an entity that the library has given a cursor, and the task that it has given it.
// It is a claim: the game may have removed any of the three since.
type Runner struct {
	Entity Entity
	Task   Task
}

// Placement is what a runner is to hold.
type Placement struct {
	Cursor components.TaskTree
	Task   Task
	// Signal, if not nil, is a TaskTransition that it is to have.
	Signal *components.TaskTransition
	// Ended gives it a TreeResult with the outcome.
	Ended   bool
	Outcome components.Code
}

// Filler completes a placement, before the world's listener hears of it.
type Filler interface {
	// Fill is told the runner, and where its task is, if it has one. A task that is blank has just been added.
	Fill(runner Entity, task unsafe.Pointer, blank bool)
}

// Change is a runner's trade of one task for another.
type Change struct {
	Runner   Entity
	Cursor   components.TaskTree
	From, To Task
}

// Switch is [Store.Place] at its most common, which it does with fewer questions. It reports
// whether the runner had all that it should. Before the listener, done is told where the new task is.
func (s *Store) Switch(c *Change, done func(task unsafe.Pointer)) (ok bool) {
	world, e := s.world, c.Runner
	if c.From == 0 || c.To == 0 || !world.Alive(e) {
		return false
	}
	mask, old, next := world.Mask(e), &s.tasks[c.From], &s.tasks[c.To]
	if !mask.Get(old.id) || mask.Get(next.id) || !mask.Get(s.cursor) {
		return false
	}
	s.add[0], s.remove[0], s.remove[1] = next.id, old.id, s.transition
	remove := s.remove[:1]
	if mask.Get(s.transition) {
		remove = s.remove[:2]
	}
	if mask.ContainsAny(&s.shapes.mayHavePointers) {
		s.hold(e, s.shapeOf(&mask))
	}
	sum := checksum(e)
	old.claimed, next.claimed = old.claimed-sum, next.claimed+sum
	world.ExchangeFn(e, s.add[:1], remove, func(e Entity) {
		*(*components.TaskTree)(world.GetUnchecked(e, s.cursor)) = c.Cursor
		done(world.GetUnchecked(e, s.add[0]))
	})
	s.release()
	return true
}

// Place gives a runner its next cursor and task in one move.
// If from is no runner yet, or is gone, the entity onto becomes one; or if that is zero, a new sub-entity.
// It does nothing, and reports so, if the game has put the task's type on the entity.
func (s *Store) Place(from Runner, onto Entity, to *Placement, filler Filler) (ok bool) {
	if s.Alive(from.Entity) {
		onto = from.Entity
	}
	var has ecs.Mask
	if !onto.IsZero() {
		has = s.world.Mask(onto)
	}
	blank := to.Task != 0 && !has.Get(s.tasks[to.Task].id)
	if !blank && to.Task != 0 && to.Task != from.Task {
		return false
	}
	add, remove := s.add[:0], s.remove[:0]
	if signalled := has.Get(s.transition); signalled && to.Signal == nil {
		remove = append(remove, s.transition)
	} else if !signalled && to.Signal != nil {
		add = append(add, s.transition)
	}
	if from.Task != 0 && from.Task != to.Task && has.Get(s.tasks[from.Task].id) { // one of the same type is overwritten in place
		remove = append(remove, s.tasks[from.Task].id)
	}
	if blank {
		add = append(add, s.tasks[to.Task].id)
	}
	if to.Ended && !has.Get(s.result) {
		add = append(add, s.result)
	}
	if !has.Get(s.cursor) {
		add = append(add, s.cursor)
	}
	if onto != to.Cursor.Agent && !has.Get(s.branch) {
		add = append(add, s.branch)
	}

	fill := func(runner Entity) {
		if !from.Entity.IsZero() {
			s.Disown(from)
		}
		s.Claim(Runner{runner, to.Task})
		*(*components.TaskTree)(s.world.GetUnchecked(runner, s.cursor)) = to.Cursor
		var task unsafe.Pointer
		if to.Task != 0 {
			task = s.world.GetUnchecked(runner, s.tasks[to.Task].id)
		} else if to.Ended {
			(*components.TreeResult)(s.world.GetUnchecked(runner, s.result)).Outcome = to.Outcome
		}
		if to.Signal != nil {
			*(*components.TaskTransition)(s.world.GetUnchecked(runner, s.transition)) = *to.Signal
		}
		filler.Fill(runner, task, blank)
	}
	if onto.IsZero() {
		s.world.NewEntityFn(fill, add...)
	} else {
		s.exchange(onto, &has, add, remove, fill)
	}
	return true
}

// Dismiss removes a sub-entity that is no longer claimed, unless it is gone.
func (s *Store) Dismiss(runner Entity) {
	if s.Alive(runner) {
		s.RemoveEntity(runner)
	}
}

// Detach gives an agent the tag by whose count its removal is noticed.
func (s *Store) Detach(agent Entity) {
	s.Add(agent, s.detached, func(unsafe.Pointer) {
		mask := s.world.Mask(agent)
		s.shapeOf(&mask) // now, with the archetype, so that the removal allocates nothing
	})
}

// Vacate takes the library's components, and a task, off a living agent.
func (s *Store) Vacate(agent Entity, task Task) {
	if task == 0 {
		s.Remove(agent, s.cursor, s.transition, s.result, s.detached)
	} else {
		s.Remove(agent, s.cursor, s.transition, s.result, s.detached, s.tasks[task].id)
	}
}

// Signal gives a runner its TaskTransition, unless it is gone.
func (s *Store) Signal(runner Entity, signal components.TaskTransition) {
	world := s.world
	if !world.Alive(runner) {
		return
	}
	mask, add := world.Mask(runner), s.add[:0]
	if !mask.Get(s.transition) {
		add = append(add, s.transition)
	}
	s.exchange(runner, &mask, add, nil, func(e Entity) { *(*components.TaskTransition)(world.GetUnchecked(e, s.transition)) = signal })
}

// Unsignal takes a TaskTransition away, unless the runner is gone.
func (s *Store) Unsignal(runner Entity) {
	if s.Alive(runner) {
		s.Remove(runner, s.transition)
	}
}

// SignalOn returns the TaskTransition of a runner, or nil.
func (s *Store) SignalOn(runner Entity) *components.TaskTransition {
	return (*components.TaskTransition)(s.Get(runner, s.transition))
}

// CursorOn returns the TaskTree of a runner, or nil.
func (s *Store) CursorOn(runner Entity) *components.TaskTree {
	return (*components.TaskTree)(s.Get(runner, s.cursor))
}

// TaskOn returns the component of a runner's task, or nil.
func (s *Store) TaskOn(runner Runner) unsafe.Pointer {
	if runner.Task == 0 {
		return nil
	}
	return s.Get(runner.Entity, s.tasks[runner.Task].id)
}

// Signalled calls visit, with the world locked, for the entities that have a TaskTree and a TaskTransition: some at a time.
func (s *Store) Signalled(visit func([]Entity, []components.TaskTree, []components.TaskTransition)) {
	query := s.world.Query(&s.signalled)
	for length := 1; query.Step(length); {
		entities := s.entitiesAt(&query)
		length = len(entities)
		visit(entities, unsafe.Slice((*components.TaskTree)(query.Get(s.cursor)), length), unsafe.Slice((*components.TaskTransition)(query.Get(s.transition)), length))
	}
}
