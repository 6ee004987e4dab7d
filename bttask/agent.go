package bttask

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/exec"
)

// Stop interrupts an agent's tasks, releases its scopes and takes its tree away.
// The entity stays. It is an order, and like all of them does nothing to an entity that is gone.
func (p *Plugin) Stop(agent ecs.Entity) { p.order(engine.Order{Entity: agent, Kind: engine.Stop}) }

// Remove stops an entity's tree, if it has one, and removes the entity. It is an order,
// and a final one. Unlike [ecs.World.RemoveEntity], it runs the stop hooks while the agent
// still has its components, and is safe for components that hold pointers; see [Component].
func (p *Plugin) Remove(entity ecs.Entity) {
	p.order(engine.Order{Entity: entity, Kind: engine.Remove})
}

// Pause stops an agent from thinking and its tasks from running, and freezes its
// timers. Results and events wait for it. It is an order, and outlasts a change of tree.
func (p *Plugin) Pause(agent ecs.Entity) {
	p.order(engine.Order{Entity: agent, Apply: p.applyPause, Argument: flag(true)})
}

// Resume undoes [Plugin.Pause]. It is an order.
func (p *Plugin) Resume(agent ecs.Entity) { p.order(engine.Order{Entity: agent, Apply: p.applyPause}) }

func (p *Plugin) setPaused(agent ecs.Entity, paused uint64) {
	if a := p.b.Agents().Enrol(agent); paused != 0 {
		a.Pause()
	} else {
		a.Resume()
	}
}

// SetPace gives an agent a turn only in one of every so many frames, and when an event comes. It then takes the steps that
// it has missed, so its timers lose no time, and its tasks run with a [Run.Delta] that covers the frames between.
// Agents take their turns in different frames. It is an order, and outlasts a change of tree.
//
// Panics if frames is less than 1.
func (p *Plugin) SetPace(agent ecs.Entity, frames int) {
	if frames < 1 {
		panic("bttask: a pace is at least 1 frame")
	}
	pace := uint32(min(frames, math.MaxInt32))
	// Games set the pace of every agent in every frame, and it seldom changes.
	if a, found := p.state().Agents().Find(agent); found && a.Pace() == pace && !p.b.HasOrders() {
		return
	}
	p.order(engine.Order{Entity: agent, Apply: p.applyPace, Argument: uint64(pace)})
}

func (p *Plugin) setPace(agent ecs.Entity, pace uint64) {
	p.b.Agents().Enrol(agent).SetPace(uint32(pace))
}

// Reseed restarts an agent's random stream, which is SplitMix64, from a state. It is an order.
// By default the state comes from the plugin's [Seed] and the entity.
func (p *Plugin) Reseed(agent ecs.Entity, state uint64) {
	p.order(engine.Order{Entity: agent, Apply: p.applySeed, Argument: state})
}

func (p *Plugin) reseed(agent ecs.Entity, state uint64) {
	*p.b.Agents().StreamOf(agent) = agents.Stream(state)
}

// Result returns how the root of an agent's tree ended, if it has.
// To find all such agents, query for components.TreeResult.
func (p *Plugin) Result(agent ecs.Entity) (outcome blueprint.Outcome, ended bool) {
	if a, tree, found := p.state().Find(agent); found && a.Is(agents.Finished) {
		return tree.Outcome(a.Root().Result), true
	}
	return "", false
}

// IsRunning reports whether the agent, or any of its branches, holds a task.
// A node that is no registered task is reported to [OnProblem].
func (p *Plugin) IsRunning(agent ecs.Entity, task blueprint.Node) bool {
	a, _, found := p.state().Find(agent)
	for k := 0; found && k < a.Lanes(); k++ {
		if lane := a.Lane(k); p.b.IsOnTask(a, lane) && p.b.TreeOf(a, lane).Leaf(lane.Node).Name == task.Name {
			return true
		}
	}
	p.checkTask(task.Name)
	return false
}

// IsAt reports whether the agent is inside the node with an ID, in its tree or one that it runs; see [blueprint.Node.WithID].
// An ID that no tree of the plugin has is reported to [OnProblem].
func (p *Plugin) IsAt(agent ecs.Entity, node string) bool {
	a, _, found := p.state().Find(agent)
	var last *exec.Tree
	for k := 0; found && k < a.Lanes(); k++ {
		if tree := p.b.TreeOf(a, a.Lane(k)); tree != last {
			if i, has := p.findNode(tree, node); has && tree.IsInside(a, i) {
				return true
			}
			last = tree
		}
	}
	return false
}

// Reset does for an agent what [blueprint.Reset] does, to the cooldown or limit with an ID in its tree. It is an order.
//
// An ID that no tree has, or that of another kind of node, is reported to [OnProblem].
func (p *Plugin) Reset(agent ecs.Entity, node string) {
	p.order(engine.Order{Entity: agent, Apply: func(ecs.Entity, uint64) {
		if a, tree, found := p.b.Find(agent); found {
			if i, has := p.findNode(tree, node); has {
				p.b.Reset(a, i)
			}
		}
	}})
}

// Alive reports whether an entity exists and is not about to be removed by [Plugin.Remove]. Any handle may be asked about, the zero one too.
func (p *Plugin) Alive(entity ecs.Entity) bool { return p.state().Alive(entity) }

// Delta is [Run.Delta] for the system of an external task, which should run after the plugin.
// It is 0 if the agent did not think in the last update: for a pause, a pace or a gate.
func (p *Plugin) Delta(agent ecs.Entity) float64 {
	_, seconds := p.step(agent)
	return seconds
}

// DeltaTime is [Plugin.Delta] on the integer clock; see [Run.DeltaTime].
func (p *Plugin) DeltaTime(agent ecs.Entity) time.Duration {
	step, _ := p.step(agent)
	return step
}

func (p *Plugin) step(agent ecs.Entity) (time.Duration, float64) {
	table := p.state().Agents()
	if p.skipped || table.Rests(agent.ID()) {
		return 0, 0
	}
	return table.Step(agent.ID())
}

// Rand is [Run.Rand] for code outside the plugin. It serves any entity, and stays with that one.
func (p *Plugin) Rand(entity ecs.Entity) *rand.Rand {
	p.followSeed()
	s := &entityStream{plugin: p, entity: entity, spare: p.state().Agents().SpareStream()}
	s.generator = *rand.New(s)
	return &s.generator
}

// entityStream finds its stream at each draw, since the record may have gone to another entity.
type entityStream struct {
	generator rand.Rand
	plugin    *Plugin
	entity    ecs.Entity
	// spare serves once the entity is gone.
	spare agents.Stream
}

func (s *entityStream) Uint64() uint64 {
	if b := s.plugin.state(); b.Store().Exists(s.entity) {
		return b.Agents().StreamOf(s.entity).Uint64()
	}
	return s.spare.Uint64()
}
