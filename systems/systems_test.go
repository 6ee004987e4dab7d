package systems_test

// What the systems do together is tested through the plugin, in package bttask.

import (
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/systems"
)

func TestSystemsNeedAPlugin(t *testing.T) {
	world := ecs.NewWorld()
	assert.PanicsWithValue(t, "systems: the world has no plugin; call bttask.New first", func() { new(systems.Transition).Initialize(&world) })
}

func run(world *ecs.World, all ...interface {
	Initialize(*ecs.World)
	Update(*ecs.World)
}) {
	for _, system := range all {
		system.Initialize(world)
		system.Update(world)
	}
}

func TestCompleteSignalsAndTransitionDecides(t *testing.T) {
	type blink struct{}
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world), world.NewEntity()
	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("t", bttask.Task(ai, "Blink", func(tasks bttask.Running[blink]) {
		for run := range tasks.All() {
			run.Fail()
		}
	}))))
	cursor, task := ecs.ComponentID[components.TaskTree](&world), ecs.ComponentID[blink](&world)
	ai.Update(&world)
	assert.Equal(t, ecs.All(cursor, task), world.Mask(agent))

	run(&world, &systems.Complete{})
	assert.Equal(t, ecs.All(cursor, task, ecs.ComponentID[components.TaskTransition](&world)), world.Mask(agent))

	run(&world, &systems.Transition{})
	assert.Equal(t, ecs.All(cursor, ecs.ComponentID[components.TreeResult](&world)), world.Mask(agent))
}

func TestTheSystemsInOrderRunAWorld(t *testing.T) {
	world := ecs.NewWorld()
	ai, sleeper := bttask.New(&world, bttask.Rate(1)), world.NewEntity()
	ai.MustStart(sleeper, ai.MustCompile(blueprint.NewTree("sleep", blueprint.Wait(3*time.Second))))
	b := ecs.GetResource[engine.Behaviours](&world)
	for frame := range 4 {
		run(&world, &systems.Reap{}, &systems.Complete{}, &systems.Orders{}, &systems.Timer{}, &systems.Guard{})
		if frame == 1 || frame == 2 {
			thinkers := b.Agents().Thinkers(b.Store(), agents.Span{To: b.Agents().Words()})
			assert.False(t, thinkers.More(), "an agent that waits is not visited")
		}
		run(&world, &systems.Transition{}, &systems.Tasks{})
		_, ended := ai.Result(sleeper)
		assert.Equal(t, frame == 3, ended)
	}
	assert.Equal(t, 4*time.Second, ai.Now())
}

func TestAnAgentThatOnlyListensIsVisitedOnlyForAnEvent(t *testing.T) {
	alarm, idle := blueprint.Event("alarm"), blueprint.Idle()
	for name, root := range map[string]blueprint.Node{
		"a wait":   blueprint.WaitUntil(blueprint.Selector(alarm, blueprint.Event("bell"))),
		"a guard":  blueprint.ReactiveSelector(blueprint.Sequence(alarm, blueprint.Chance(1), idle), idle),
		"a veto":   blueprint.While(blueprint.Invert(alarm), idle),
		"an edge":  blueprint.Machine(blueprint.State("a", idle, blueprint.When(alarm, "a"))),
		"a branch": blueprint.Parallel(blueprint.Forever(blueprint.WaitUntil(alarm)), idle),
	} {
		for _, attachment := range []bttask.Attachment{bttask.Attached(), bttask.Detached()} {
			world := ecs.NewWorld()
			ai, listener := bttask.New(&world, attachment), world.NewEntity()
			ai.MustStart(listener, ai.MustCompile(blueprint.NewTree("listen", root)))
			b := ecs.GetResource[engine.Behaviours](&world)
			for frame := range 6 {
				if frame == 3 {
					ai.Raise(listener, "alarm")
				}
				run(&world, &systems.Reap{}, &systems.Complete{}, &systems.Orders{}, &systems.Timer{}, &systems.Guard{})
				if frame != 0 && frame != 3 {
					thinkers := b.Agents().Thinkers(b.Store(), agents.Span{To: b.Agents().Words()})
					assert.False(t, thinkers.More(), "%s in frame %d", name, frame)
				}
				run(&world, &systems.Transition{}, &systems.Tasks{})
			}
			assert.Zero(t, ai.Dropped("alarm"), name)
		}
	}
}
