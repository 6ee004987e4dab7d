package engine

import (
	"fmt"
	"reflect"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/program"
)

// Order is a change that waits until no query, leaf or hook is in its way.
// It is dropped if its entity is gone by then. A zero Entity means the whole world.
type Order struct {
	Entity ecs.Entity
	Kind   OrderKind
	// Change, if not nil, is applied last, with Index.
	Change Change
	Index  int
}

// OrderKind says what happens to the entity's tree before an order's change.
type OrderKind uint8

// The kinds of order.
const (
	// Leave lets the tree run on.
	Leave OrderKind = iota
	// Settle lets it run on, but first turns reported results into transitions.
	Settle
	// Stop takes the tree off the agent, running its hooks.
	Stop
	// Remove stops the tree and removes the entity.
	Remove
	// Withdraw takes the tree off without hooks, as it goes on elsewhere.
	Withdraw
)

// Change is the work of an order. The index lets one value serve many orders.
type Change interface {
	Apply(entity ecs.Entity, index int)
}

// ChangeFunc is a [Change] for orders that are rare enough to allocate.
type ChangeFunc func()

// Apply calls the function.
func (f ChangeFunc) Apply(ecs.Entity, int) { f() }

// Event is a name raised on an agent.
type Event struct {
	Agent ecs.Entity
	Name  string
}

// Start gives a tree to an agent that has none. Its first step is in the next
// Transition, so until then its entity does not move.
func (b *Behaviours) Start(a *Agent, tree *Tree, detached bool) {
	a.Tree = tree.Index
	a.Flags |= HasTree | PaceIsNew
	if detached {
		a.Flags |= Detached
	}
	if tree.Rows != nil {
		a.Row = tree.Rows.New()
		for _, v := range tree.Variables {
			SetVariable(tree, a, v, v.Initial)
		}
	}
	b.Due.Add(a.Entity.ID())
}

// SetVariable gives an agent its own copy of a value, or zero if that is invalid.
func SetVariable(tree *Tree, a *Agent, v *program.Variable, to reflect.Value) {
	place := tree.Variable(tree.Memory(a), v)
	if !to.IsValid() {
		place.SetZero()
		return
	}
	place.Set(to)
	value.Unshare(place)
}

// Retire frees what [Behaviours.Start] gave an agent. Its runners are the caller's business.
func (b *Behaviours) Retire(a *Agent) {
	if rows := b.Trees[a.Tree].Rows; rows != nil {
		rows.Free(a.Row)
	}
	a.Flags &^= HasTree | Seated | Sole | HasTask | Ended | Detached
	if b.Find(a.Entity) != a {
		return // a copy: the ID is another agent's by now
	}
	b.Unschedule(a.Entity.ID())
	if a.Is(hasExtra) {
		b.Extra(a).Events = 0
	}
}

// Pause stops an agent's thinking and its time.
func (b *Behaviours) Pause(a *Agent) {
	if !a.Is(Paused) {
		a.Flags |= Paused
		b.Extra(a).PausedAt = b.Clock.Now
		b.Resting.Add(a.Entity.ID())
	}
}

// Resume undoes [Behaviours.Pause].
func (b *Behaviours) Resume(a *Agent) {
	if !a.Is(Paused) {
		return
	}
	a.Flags &^= Paused
	id, extra := a.Entity.ID(), b.Extra(a)
	extra.Lag += b.Clock.Now - extra.PausedAt
	if !b.Paced.Has(id) {
		b.Resting.Remove(id)
	}
}

// SetPace makes an agent think in one frame of every pace.
func (b *Behaviours) SetPace(a *Agent, pace uint32) {
	id := a.Entity.ID()
	if !b.Paced.Has(id) {
		if pace == 1 {
			return
		}
		b.Paced.Add(id)
		a.Flags |= PaceIsNew
		b.Extra(a).Delta = 0
	}
	b.Extra(a).Pace = pace
}

// CanHost says why an entity cannot be given a tree, if it cannot.
func (b *Behaviours) CanHost(entity ecs.Entity, tree *Tree, detached bool) error {
	switch {
	case !b.Alive(entity):
		return fmt.Errorf("tree %q: entity %d is not alive", tree.Blueprint.Name, entity.ID())
	case b.World.Has(entity, b.IDs.Branch):
		return fmt.Errorf("tree %q: entity %d is a branch of another agent", tree.Blueprint.Name, entity.ID())
	}
	var problems blueprint.Problems
	for i := 0; detached && i < len(tree.Links); i++ {
		if leaf := tree.Links[i].Leaf; leaf != nil && leaf.AgentOnly {
			problems = append(problems, tree.Problem(program.Index(i), "a detached agent runs this external task on a sub-entity, "+
				"where a plain query would never see it; make its system handle branches and register it with OnBranches"))
		}
	}
	if problems != nil {
		return problems
	}
	return nil
}
