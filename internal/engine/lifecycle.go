package engine

import (
	"fmt"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/storage"
)

// CanHost says why an entity cannot be given a tree, if it cannot.
func (b *Behaviours) CanHost(entity agents.Entity, tree *exec.Tree, detached bool) error {
	name := tree.Blueprint().Name
	switch {
	case !b.store.Exists(entity):
		return fmt.Errorf("tree %q: entity %d is not alive", name, entity.ID())
	case b.store.IsBranch(entity) && b.isClaimed(entity):
		return fmt.Errorf("tree %q: entity %d is a branch of another agent", name, entity.ID())
	case detached:
		return CanDetach(tree)
	}
	if task := b.store.OtherTask(storage.Runner{Entity: entity}); task != 0 && b.store.CursorOn(entity) == nil {
		if a, found := b.table.Find(entity); !found || !a.Is(agents.Placed) {
			return fmt.Errorf("tree %q: %w", name, b.TaskTypeError(task))
		}
	}
	return nil
}

// CanDetach says why a tree cannot run on sub-entities alone, if it cannot.
func CanDetach(tree *exec.Tree) error {
	var problems blueprint.Problems
	for _, i := range tree.AgentOnly() {
		problems = append(problems, tree.Problem(i, "a detached agent runs this external task on a sub-entity, "+
			"where a plain query would never see it; make its system handle branches and register it with OnBranches"))
	}
	if problems != nil {
		return problems
	}
	return nil
}

func (b *Behaviours) isClaimed(runner agents.Entity) bool {
	cursor := b.store.CursorOn(runner)
	if cursor == nil {
		return false
	}
	a, found := b.table.Find(cursor.Agent)
	for k := 0; found && k < a.Lanes(); k++ {
		if a.Runner(a.Lane(k)).Entity == runner {
			return true
		}
	}
	return false
}

// Stop takes its tree off an agent, with the hooks that it is owed. Its entity may be gone.
func (b *Behaviours) Stop(a agents.Agent) { b.stop(a, false) }

// Remove stops an entity's tree, if it has one, and removes the entity.
func (b *Behaviours) Remove(entity agents.Entity) {
	if a, found := b.table.Find(entity); found && a.Is(agents.Started) {
		b.stop(a, true)
		return
	} else if found {
		a.Forget()
	}
	b.store.RemoveEntity(entity)
}

func (b *Behaviours) stop(a agents.Agent, remove bool) {
	// A task that has been signalled has finished, whatever comes next.
	for k := 0; k < a.Lanes() && b.store.Alive(a.Entity()); k++ {
		lane := a.Lane(k)
		if signal := b.store.SignalOn(a.Runner(lane).Entity); signal != nil && !lane.Result.Ended() {
			b.TakeSignal(a, lane, signal)
		}
	}
	b.machine.Attend(a)
	b.clearAway(b.machine.Stop(), remove)
}

// clearAway removes the library's components from an agent that has stopped, or else the agent, and then its sub-entities.
func (b *Behaviours) clearAway(step *exec.Step, remove bool) {
	a := b.machine.Agent()
	own, placed := storage.Runner{Entity: a.Entity()}, a.Is(agents.Placed)
	if !a.Is(agents.Detached) {
		own.Task = *a.Root().Task
	}
	if placed {
		b.store.Disown(own)
	}
	for _, e := range a.Events() {
		if !e.Heard {
			b.env.Events[e.Type].Dropped++
		}
	}
	a.Stop()
	switch alive := b.store.Alive(own.Entity); {
	case !alive:
		a.Forget()
	case remove:
		a.Forget()
		b.store.RemoveEntity(own.Entity)
	case placed:
		b.store.Vacate(own.Entity, own.Task)
	}
	b.dismiss(step)
	b.endStep()
}

// Find returns a living agent that has a tree.
func (b *Behaviours) Find(entity agents.Entity) (_ agents.Agent, _ *exec.Tree, found bool) {
	if a, found := b.ownEnv().Agents.Find(entity); found && a.Is(agents.Started) && b.store.Alive(entity) {
		return a, b.env.Trees[a.Tree()], true
	}
	return agents.Agent{}, nil, false
}

// Release frees an agent's memory and gives up its claims, but leaves the world as it is, for a reload to take over.
func (b *Behaviours) Release(a agents.Agent) {
	for k := range a.Lanes() {
		if runner := a.Runner(a.Lane(k)); !runner.Entity.IsZero() {
			b.store.Disown(runner)
		}
	}
	if a.Is(agents.Detached) && a.Is(agents.Placed) {
		b.store.Disown(storage.Runner{Entity: a.Entity()})
	}
	b.machine.Attend(a)
	step := b.machine.Withdraw()
	step.Closed = step.Closed[:0]
	a.Stop()
	b.machine.Done()
}
