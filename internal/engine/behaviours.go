// Package engine holds the state that the systems share: the leaves and trees
// of one world, and what each agent remembers. It decides nothing.
package engine

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/safe"
	"github.com/archebt/arche-bt/internal/store"
)

// Behaviours is the plugin's resource. arche-serde stores it under this type's
// name, "engine.Behaviours", so the name is part of the save format.
type Behaviours struct {
	World *ecs.World
	Moves *safe.Mover
	IDs   IDs
	Run

	Leaves []*Leaf
	// Tasks are the leaves that are tasks.
	Tasks []*Leaf
	Trees []*Tree

	// Serial is the last serial number given to a run. It outlives a reset of
	// the world, so that an old ticket does not fit a new agent.
	Serial uint32
	Inbox  Inbox
	Probes Probes
	// Busy is true inside an update or an order, when further orders must wait.
	Busy bool
	// Flushes counts the times that the queue of orders was emptied.
	Flushes uint64

	// Save and Load serve the resource's JSON methods.
	Save func() ([]byte, error)
	Load func([]byte) error

	// Runners matches every runner, and Signalled those with a transition.
	Runners, Signalled ecs.CachedFilter
	Views              Views

	detached ecs.CachedFilter
	seed     uint64
	resource ecs.ResID
	columns  []ecs.ID
	stream   stream
	random   *rand.Rand
}

// IDs are those of the library's own components.
type IDs struct {
	Tree, Transition, Result, Branch, Detached ecs.ID
}

// Run is the state that belongs to the world's entities, and goes when they do.
type Run struct {
	Clock Clock
	// Seed is mixed with an entity to seed its stream.
	Seed   uint64
	Agents store.Paged[Agent]
	extras store.Paged[Extra]
	// Departed are the agents whose entity ID was reused before Reap saw them gone.
	Departed []Remains

	// Due agents are to be stepped. Guarded ones have conditions to read at each
	// think, and Alert ones in this frame. Resting ones do not think in this frame.
	Due, Guarded, Alert, Paced, Resting store.Bitmap
	Alarms                              store.Alarms
	// Lookouts holds that of each guarded agent's cursor, or nil if it has none.
	Lookouts store.Paged[*Lookout]

	// Reported holds the results of task systems and hooks since the last Complete.
	Reported []Result
	Raised   []Event
	Orders   []Order

	// Expected is what the library has put in the world. Reap compares it with what is there.
	// Too high costs one search. Too low would hide a loss, so nothing may be counted off twice.
	Expected Stock
}

// Stock counts the library's marks on the world.
type Stock struct {
	// Anchors are the runners and the detached agents.
	Anchors int
	Tasks   int
}

// TakeStock counts what is in the world.
func (b *Behaviours) TakeStock() Stock {
	stock := Stock{Anchors: b.CountAnchors()}
	for _, task := range b.Tasks {
		stock.Tasks += b.Count(&task.Holders)
	}
	return stock
}

// New adds the resource to a world.
func New(world *ecs.World, seed uint64, rate int) *Behaviours {
	b := &Behaviours{World: world, Moves: safe.NewMover(world), seed: seed, resource: ecs.ResourceID[Behaviours](world)}
	if world.Resources().Has(b.resource) {
		panic("bttask: this world has a plugin already")
	}
	b.IDs = IDs{
		Tree:       b.MustComponent(reflect.TypeFor[components.TaskTree]()),
		Transition: b.MustComponent(reflect.TypeFor[components.TaskTransition]()),
		Result:     b.MustComponent(reflect.TypeFor[components.TreeResult]()),
		Branch:     b.MustComponent(reflect.TypeFor[components.Branch]()),
		Detached:   b.MustComponent(reflect.TypeFor[components.Detached]()),
	}
	b.Runners = world.Cache().Register(ecs.All(b.IDs.Tree))
	b.Signalled = world.Cache().Register(ecs.All(b.IDs.Tree, b.IDs.Transition))
	b.detached = world.Cache().Register(ecs.All(b.IDs.Detached))
	b.random = rand.New(&b.stream)
	b.Clock.Rate = rate
	b.Attach()
	return b
}

// Attach makes sure that the world has the resource. If it has not, the world
// is new or was reset, and no agent is left; leaves and trees remain.
func (b *Behaviours) Attach() {
	if found := b.World.Resources().Get(b.resource); found != any(b) {
		b.reattach(found)
	}
}

func (b *Behaviours) reattach(found any) {
	if found != nil {
		panic("bttask: the world was reset and has a newer plugin; use that one")
	}
	b.World.Resources().Add(b.resource, b)
	b.Clear()
	b.Inbox.Take(nil)
}

// Clear forgets every agent, without touching the world.
func (b *Behaviours) Clear() {
	b.Run = Run{Seed: b.seed, Clock: Clock{Rate: b.Clock.Rate}}
	b.Clock.Step, b.Clock.Seconds = b.Clock.Fixed()
	b.Flushes++
	b.Probes.Stale = true
	for _, tree := range b.Trees {
		if tree.Rows != nil {
			tree.Rows.Clear()
		}
	}
}

// MarshalJSON lets arche-serde save the plugin with the world.
func (b *Behaviours) MarshalJSON() ([]byte, error) { return b.Save() }

// UnmarshalJSON lets arche-serde load the plugin with the world.
func (b *Behaviours) UnmarshalJSON(data []byte) error { return b.Load(data) }

// NextSerial returns the serial number for a new run. It is never 0.
func (b *Behaviours) NextSerial() uint32 {
	if b.Serial++; b.Serial == 0 {
		b.Serial++
	}
	return b.Serial
}

// Alive is [ecs.World.Alive] for any handle. arche panics on an ID that it has
// not given out, as after a reset or in a corrupt save.
func (b *Behaviours) Alive(entity ecs.Entity) (alive bool) {
	defer func() { _ = recover() }()
	if entity.IsZero() || !b.World.Alive(entity) {
		return false
	}
	// A free ID can have the right generation, but has no archetype to give a mask.
	_ = b.World.Mask(entity)
	return true
}

// Issued reports whether the world has ever given out an entity's ID.
func (b *Behaviours) Issued(entity ecs.Entity) (issued bool) {
	defer func() { _ = recover() }()
	b.World.Alive(entity)
	return !entity.IsZero()
}

// maxComponents is how many component types work in arche v0.15.3:
// a count of 256 overflows a byte in its last chunk of 16.
const maxComponents = min(ecs.MaskTotalBits, 240)

// Component returns the ID of a component type, registering it if there is room.
func (b *Behaviours) Component(t reflect.Type) (ecs.ID, error) {
	ids := ecs.ComponentIDs(b.World)
	for _, id := range ids {
		if info, _ := ecs.ComponentInfo(b.World, id); info.Type == t {
			return id, nil
		}
	}
	if len(ids) >= maxComponents {
		return ecs.ID{}, fmt.Errorf("too many component types: there is no room for %v, as arche handles %d", t, maxComponents)
	}
	return ecs.TypeID(b.World, t), nil
}

// MustComponent is [Behaviours.Component] where no error can be returned.
func (b *Behaviours) MustComponent(t reflect.Type) ecs.ID {
	id, err := b.Component(t)
	if err != nil {
		panic("bttask: " + err.Error())
	}
	return id
}

// Count returns the number of entities that match a filter.
func (b *Behaviours) Count(filter ecs.Filter) int {
	query := b.World.Query(filter)
	count := query.Count()
	query.Close()
	return count
}

// CountAnchors counts in the world what [Stock.Anchors] expects.
func (b *Behaviours) CountAnchors() int { return b.Count(&b.Runners) + b.Count(&b.detached) }

// Later returns t+d, or the end of time if that overflows.
func Later(t, d time.Duration) time.Duration {
	if d > 0 && t+d < t {
		return Never
	}
	return t + d
}
