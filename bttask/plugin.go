package bttask

import (
	"slices"
	"time"

	"github.com/mlange-42/arche/ecs"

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
	trees []*Tree
	gates []*func() bool

	reap       systems.Reap
	complete   systems.Complete
	orders     systems.Orders
	timer      systems.Timer
	guard      systems.Guard
	transition systems.Transition
	tasks      systems.Tasks
}

// PluginOption is an option of [New].
type PluginOption func(*settings)

type settings struct {
	seed uint64
	rate int
}

// Rate sets how many updates make a second of the plugin's clock. The default is 60.
//
// Panics unless it is from 1 to 1,000,000.
func Rate(updatesPerSecond int) PluginOption {
	if updatesPerSecond < 1 || updatesPerSecond > 1_000_000 {
		panic("bttask: the rate must be from 1 to 1,000,000 updates a second")
	}
	return func(s *settings) { s.rate = updatesPerSecond }
}

// Seed sets the number from which every agent's random stream is derived. The default is 0.
func Seed(seed uint64) PluginOption { return func(s *settings) { s.seed = seed } }

// New adds a plugin to a world.
//
// Panics if the world has one already.
func New(world *ecs.World, options ...PluginOption) *Plugin {
	s := settings{rate: 60}
	for _, option := range options {
		option(&s)
	}
	p := &Plugin{b: engine.New(world, s.seed, s.rate)}
	p.b.Save = func() ([]byte, error) { return p.Save() }
	p.b.Load = p.Load
	for _, system := range []interface{ Initialize(*ecs.World) }{
		&p.reap, &p.complete, &p.orders, &p.timer, &p.guard, &p.transition, &p.tasks,
	} {
		system.Initialize(world)
	}
	return p
}

// Initialize is for arche-model. Call it yourself only between resetting a world
// and loading into it with arche-serde, to put the plugin's resource back.
//
// Panics if the world is not the plugin's.
func (p *Plugin) Initialize(world *ecs.World) {
	if world != p.b.World {
		panic("bttask: the plugin was made for another world")
	}
	p.b.Attach()
}

// Finalize is for arche-model. It does nothing: agents stay as they are.
func (p *Plugin) Finalize(*ecs.World) {}

// Update runs one frame of the length that [Rate] gives. Run your sensors before it.
//
// A panic in a leaf or hook comes out of it as an error that names the tree,
// node and agent. If that was in the middle of a step, the agent is stopped.
func (p *Plugin) Update(world *ecs.World) {
	p.Initialize(world)
	p.frame(p.b.Clock.Fixed())
}

// Advance is [Plugin.Update] for a frame of any length.
//
// Panics if step is negative.
func (p *Plugin) Advance(step time.Duration) {
	if step < 0 {
		panic("bttask: the clock cannot go backwards")
	}
	p.frame(step, step.Seconds())
}

func (p *Plugin) frame(step time.Duration, seconds float64) {
	if !p.free() {
		panic("bttask: the plugin cannot be updated inside a query, leaf or hook")
	}
	if !p.gatesAreOpen() {
		return
	}
	b, world := p.b, p.b.World
	b.Busy, b.Clock.Step, b.Clock.Seconds = true, step, seconds
	defer func() { b.Busy = false }()

	p.reap.Update(world)
	p.complete.Update(world)
	p.orders.Update(world)
	p.timer.Update(world)
	p.guard.Update(world)
	p.transition.Update(world)
	p.orders.Update(world)
	p.tasks.Update(world)
	b.Accrue(step)
	b.Clock.Tick()
	p.orders.Update(world)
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
func (p *Plugin) Frame() int64 { return p.state().Clock.Frame }

// Now returns the length of all the updates that have ended.
func (p *Plugin) Now() time.Duration { return p.state().Clock.Now }

// Flush carries out the queued orders now. Call it after a query in which you
// gave orders that must take effect before the next update.
// Inside a query, leaf or hook it does nothing.
func (p *Plugin) Flush() {
	if !p.free() || len(p.b.Orders) == 0 {
		return
	}
	p.b.Busy = true
	defer func() { p.b.Busy = false }()
	p.orders.Update(p.b.World)
}

// state returns the resource, after noticing any reset of the world.
func (p *Plugin) state() *engine.Behaviours {
	p.b.Attach()
	return p.b
}

// free reports whether entities may be moved now.
func (p *Plugin) free() bool { return !p.state().Busy && !p.b.World.IsLocked() }

// order queues an order for an entity, unless that is gone.
func (p *Plugin) order(o engine.Order) {
	if b := p.state(); b.Alive(o.Entity) {
		b.Orders = append(b.Orders, o)
		p.Flush()
	}
}
