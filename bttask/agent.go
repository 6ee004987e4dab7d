package bttask

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/suggest"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/program"
)

// StartOption is an option of [Plugin.Start].
type StartOption func(*start)

type start struct {
	tree      *Tree
	detached  bool
	variables []blueprint.Variable
}

// Var gives one of the tree's variables its first value.
func Var(name string, value any) StartOption {
	return func(s *start) { s.variables = append(s.variables, blueprint.Variable{Name: name, Initial: value}) }
}

// Detached runs the whole tree on sub-entities. The agent gets one tag and then
// never moves. Use it for agents with relations, whose archetypes would
// otherwise be multiplied by the tasks; for others it is slower.
func Detached() StartOption { return func(s *start) { s.detached = true } }

// Start gives an entity a tree, whose first step is in the next update.
// A tree that it had is stopped first. It is an order.
func (p *Plugin) Start(agent ecs.Entity, tree *Tree, options ...StartOption) error {
	s := &start{tree: tree}
	for _, option := range options {
		option(s)
	}
	if tree == nil {
		return errors.New("there is no tree to start")
	}
	if tree.plugin != p {
		return fmt.Errorf("tree %q was compiled by another plugin; compile its blueprint with this one", tree.Name())
	}
	if err := p.state().CanHost(agent, tree.current(), s.detached); err != nil {
		return err
	}
	for i, given := range s.variables {
		_, value, err := s.variable(given)
		if err != nil {
			return fmt.Errorf("tree %q: %w", tree.Name(), err)
		}
		s.variables[i].Initial = value.Interface() // a copy, as the order may have to wait
	}
	p.order(engine.Order{Entity: agent, Kind: engine.Stop, Change: s})
	return nil
}

// MustStart is [Plugin.Start] where an error would be a mistake in the program. It panics on one.
func (p *Plugin) MustStart(agent ecs.Entity, tree *Tree, options ...StartOption) {
	if err := p.Start(agent, tree, options...); err != nil {
		panic(err)
	}
}

func (s *start) variable(given blueprint.Variable) (*program.Variable, reflect.Value, error) {
	var names []string
	for _, v := range s.tree.current().Variables {
		if v.ID == given.Name {
			value, err := program.Convert(given.Initial, v.Type)
			if err != nil {
				err = fmt.Errorf("variable %q has type %v: %w", v.ID, v.Type, err)
			}
			return v, value, err
		}
		if !strings.Contains(v.ID, "/") {
			names = append(names, v.ID)
		}
	}
	return nil, reflect.Value{}, fmt.Errorf("there is no variable %q%s", given.Name, suggest.Hint(given.Name, names))
}

// Apply makes start an [engine.Change].
func (s *start) Apply(entity ecs.Entity, _ int) {
	b, tree := s.tree.plugin.b, s.tree.current()
	a := b.Enrol(entity)
	b.Start(a, tree, s.detached)
	for _, given := range s.variables {
		// A reload may have come between the order and now.
		if v, value, err := s.variable(given); err == nil {
			engine.SetVariable(tree, a, v, value)
		}
	}
}

// Stop interrupts an agent's tasks, releases its scopes and takes its tree away.
// The entity stays. It is an order, and like all of them does nothing to an entity that is gone.
func (p *Plugin) Stop(agent ecs.Entity) { p.order(engine.Order{Entity: agent, Kind: engine.Stop}) }

// Remove stops an entity's tree, if it has one, and removes the entity. It is an order,
// and a final one. Unlike [ecs.World.RemoveEntity], it runs the stop hooks and
// is safe for components that hold pointers; see [Component].
func (p *Plugin) Remove(entity ecs.Entity) {
	p.order(engine.Order{Entity: entity, Kind: engine.Remove})
}

// Pause stops an agent from thinking and its tasks from running, and freezes its
// timers. Results and events wait for it. It is an order, and outlasts a change of tree.
func (p *Plugin) Pause(agent ecs.Entity) { p.adjust(agent, p.b.Pause) }

// Resume undoes [Plugin.Pause]. It is an order.
func (p *Plugin) Resume(agent ecs.Entity) { p.adjust(agent, p.b.Resume) }

// SetPace makes an agent think only in one of every so many frames: it is then
// stepped, and its tasks run with a [Run.Delta] that covers the frames between.
// Agents take their turns in different frames. It is an order, and outlasts a change of tree.
//
// Panics if frames is less than 1.
func (p *Plugin) SetPace(agent ecs.Entity, frames int) {
	if frames < 1 {
		panic("bttask: a pace is at least 1 frame")
	}
	pace := uint32(min(frames, math.MaxInt32))
	// Games set the pace of every agent in every frame, and it seldom changes.
	if a := p.state().Find(agent); a != nil && max(p.b.Peek(a).Pace, 1) == pace && len(p.b.Orders) == 0 {
		return
	}
	p.order(engine.Order{Entity: agent, Change: paceChange{p.b}, Index: int(pace)})
}

type paceChange struct{ b *engine.Behaviours }

// Apply makes paceChange an [engine.Change].
func (c paceChange) Apply(agent ecs.Entity, pace int) { c.b.SetPace(c.b.Enrol(agent), uint32(pace)) }

// Reseed restarts an agent's random stream, which is SplitMix64, from a state. It is an order.
// By default the state comes from the plugin's [Seed] and the entity.
func (p *Plugin) Reseed(agent ecs.Entity, state uint64) {
	p.adjust(agent, func(a *engine.Agent) { a.Random = state })
}

func (p *Plugin) adjust(agent ecs.Entity, change func(*engine.Agent)) {
	p.order(engine.Order{Entity: agent, Change: engine.ChangeFunc(func() { change(p.b.Enrol(agent)) })})
}

// Raise makes [blueprint.Event] hold for the agent's next think.
// An event that the agent's tree does not name has no effect.
func (p *Plugin) Raise(agent ecs.Entity, event string) {
	b := p.state()
	b.Raised = append(b.Raised, engine.Event{Agent: agent, Name: event})
}

// Result returns how the root of an agent's tree ended, if it has.
// To find all such agents, query for components.TreeResult.
func (p *Plugin) Result(agent ecs.Entity) (outcome blueprint.Outcome, ended bool) {
	if a := p.find(agent); a != nil && a.Is(engine.Ended) {
		return p.b.Peek(a).Result, true
	}
	return "", false
}

// IsRunning reports whether the agent, or any of its branches, holds a task.
func (p *Plugin) IsRunning(agent ecs.Entity, task blueprint.Node) bool {
	a := p.find(agent)
	if a == nil {
		return false
	}
	for _, cursor := range p.b.Cursors(a) {
		if leaf := p.b.Trees[a.Tree].TaskAt(cursor.Node, cursor.Run); leaf != nil && leaf.Name == task.Name {
			return true
		}
	}
	return false
}

// IsAt reports whether the agent is inside the node with an ID; see [blueprint.Node.WithID].
func (p *Plugin) IsAt(agent ecs.Entity, node string) bool {
	a := p.find(agent)
	if a == nil {
		return false
	}
	i, found := p.b.Trees[a.Tree].ByID[node]
	return found && p.b.IsInside(a, i)
}

// Delta is [Run.Delta] for the system of an external task, which should run after
// the plugin. It is 0 if the agent is paused or does not think in this frame.
func (p *Plugin) Delta(agent ecs.Entity) float64 {
	if b := p.state(); !b.Resting.Has(agent.ID()) {
		return b.DeltaOf(agent.ID())
	}
	return 0
}

// DeltaTime is [Plugin.Delta] on the integer clock; see [Run.DeltaTime].
func (p *Plugin) DeltaTime(agent ecs.Entity) time.Duration {
	if b := p.state(); !b.Resting.Has(agent.ID()) {
		return b.StepOf(agent.ID())
	}
	return 0
}

// Rand is [Run.Rand] for code outside the plugin. It serves any entity.
func (p *Plugin) Rand(entity ecs.Entity) *rand.Rand {
	b := p.state()
	if !b.Alive(entity) {
		return b.Rand(nil)
	}
	return b.Rand(b.Enrol(entity))
}

// find returns the record of a living agent that has a tree, or nil.
func (p *Plugin) find(agent ecs.Entity) *engine.Agent {
	if a := p.state().Find(agent); a != nil && a.Is(engine.HasTree) && p.b.World.Alive(agent) {
		return a
	}
	return nil
}
