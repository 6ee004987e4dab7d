package bttask

import (
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/systems"
)

// Plugin runs the behaviour of all agents of one world. It is a system for
// arche-model's AddSystem, and needs only [Plugin.Update] in a bare loop.
//
// After the world was reset, the plugin has no agents and its clock is at zero,
// but its leaves and trees remain.
type Plugin struct {
	b     *engine.Behaviours
	world *ecs.World
	trees []*Tree
	// users holds, by name, the trees that are or have called one of that name.
	users map[string]map[*Tree]bool
	// knownNodes are IDs that some tree has, though the one that was asked does not.
	knownNodes map[string]bool
	gates      []*func() bool
	// frame holds the systems, in order.
	frame  []system
	orders systems.Orders
	// skipped: a gate held back the last update.
	skipped                    bool
	detached, hasRate, hasSeed bool
	meters                     meters
	// starting is room for the options of a start, and changes holds one [changes] for each type of component.
	starting start
	changes  map[reflect.Type]any
	// scratch guards such room while several workers give orders.
	scratch sync.Mutex
	// These are orders' functions, made once.
	applyPace, applyPause, applySeed func(ecs.Entity, uint64)
}

type system interface {
	Initialize(*ecs.World)
	Update(*ecs.World)
}

// New adds a plugin to a world.
//
// Panics if the world has one already.
func New(world *ecs.World, options ...PluginOption) *Plugin {
	p := &Plugin{world: world, users: map[string]map[*Tree]bool{}, knownNodes: map[string]bool{}, changes: map[reflect.Type]any{}}
	s := settings{Settings: engine.Settings{Rate: agents.PerSecond(60), Save: func() ([]byte, error) { return p.Save() }, Load: p.Load}}
	for _, option := range options {
		option.configure(&s)
	}
	p.b, p.detached, p.hasRate, p.hasSeed = engine.New(world, s.Settings), s.detached, s.hasRate, s.hasSeed
	p.applyPace, p.applyPause, p.applySeed = p.setPace, p.setPaused, p.reseed
	p.frame = []system{&systems.Reap{}, &systems.Complete{}, &p.orders, &systems.Timer{}, &systems.Guard{}, &systems.Transition{}, &systems.Tasks{}}
	for _, system := range p.frame {
		system.Initialize(world)
	}
	return p
}

// Initialize is for arche-model, whose TPS and seed it takes if no [Rate] or [Seed] was given. Call it yourself
// only between resetting a world and saving or loading it with arche-serde, to put the plugin's resource back.
//
// Panics if the world is not the plugin's.
func (p *Plugin) Initialize(world *ecs.World) {
	p.mustOwn(world)
	p.b.Attach()
	p.followModel()
}

func (p *Plugin) mustOwn(world *ecs.World) {
	if world != p.world {
		panic("bttask: the plugin was made for another world")
	}
}

// Finalize is for arche-model. It does nothing: agents stay as they are.
func (p *Plugin) Finalize(*ecs.World) {}

// Update runs one frame of the length that [Rate] gives. Run your sensors before it.
//
// A panic in a leaf or hook comes out of it as an error that names the tree,
// node and agent. The frame is finished first, and an agent that was in mid-step is stopped.
func (p *Plugin) Update(world *ecs.World) {
	p.mustOwn(world)
	p.update(-1)
}

// Advance is [Plugin.Update] for a frame of any length.
//
// Panics if step is negative, or would take the clock past its end, at 292 years.
func (p *Plugin) Advance(step time.Duration) {
	if step < 0 {
		panic("bttask: the clock cannot go backwards")
	}
	p.update(step)
}

// update takes a negative step for the fixed rate.
func (p *Plugin) update(step time.Duration) {
	if !p.free() {
		panic("bttask: the plugin cannot be updated inside a query, leaf or hook")
	}
	if p.skipped = !p.gatesAreOpen(); p.skipped {
		p.state().HandOnEvents() // there they are bounded
		return
	}
	p.state().BeginFrame(step)
	left := p.frame
	p.b.Run(func() {
		for len(left) > 0 {
			system := left[0]
			left = left[1:]
			system.Update(p.world)
		}
	})
}

// Gate has open called before each update. If it returns false, the update is
// skipped and the clock stands still. It runs between frames, so it may do all
// that the game's own loop may. Call remove to take the gate away.
func (p *Plugin) Gate(open func() bool) (remove func()) {
	p.gates = append(p.gates, &open)
	return func() { p.gates = without(p.gates, &open) }
}

func (p *Plugin) gatesAreOpen() bool {
	all := true
	for _, open := range p.gates {
		all = (*open)() && all
	}
	return all
}

// without returns a new list, so that a loop over the old one is not disturbed.
func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(other T) bool { return other == item })
}

// Frame returns the number of updates that have ended. Inside one, that is its number.
func (p *Plugin) Frame() int64 { return p.state().Agents().Clock().Read().Frame }

// Now returns the length of all the updates that have ended.
func (p *Plugin) Now() time.Duration { return p.state().Agents().Clock().Read().Now }

// Flush carries out the queued orders now. Call it after a query in which you
// gave orders that must take effect before the next update.
// Inside a query, leaf or hook it does nothing.
func (p *Plugin) Flush() {
	if p.free() {
		p.orders.Update(p.world)
	}
}

// state returns the resource, after noticing any reset of the world.
func (p *Plugin) state() *engine.Behaviours {
	p.b.Attach()
	return p.b
}

// free reports whether entities may be moved now.
func (p *Plugin) free() bool { return p.state().Free() }

// order queues an order for an entity, unless that is gone.
func (p *Plugin) order(o engine.Order) {
	if b := p.state(); b.Store().Exists(o.Entity) {
		b.Queue(o)
		p.Flush()
	}
}
