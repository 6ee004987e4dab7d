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
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/systems"
)

func TestSystemsNeedAPlugin(t *testing.T) {
	world := ecs.NewWorld()
	assert.PanicsWithValue(t, "systems: the world has no plugin; call bttask.New first", func() { new(systems.Transition).Initialize(&world) })
}

func run(world *ecs.World, system interface {
	Initialize(*ecs.World)
	Update(*ecs.World)
}) {
	system.Initialize(world)
	system.Update(world)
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

func TestWaitingAgentWithoutAGuardIsNotVisited(t *testing.T) {
	world := ecs.NewWorld()
	ai, sleeper, watcher := bttask.New(&world, bttask.Rate(1)), world.NewEntity(), world.NewEntity()
	wait := blueprint.Wait(3 * time.Second)
	ai.MustStart(sleeper, ai.MustCompile(blueprint.NewTree("sleep", wait)))
	ai.MustStart(watcher, ai.MustCompile(blueprint.NewTree("watch", blueprint.While(blueprint.Succeed(), wait))))
	b := ecs.GetResource[engine.Behaviours](&world)
	isMarked := func(agent ecs.Entity) bool { return b.Due.Has(agent.ID()) || b.Alert.Has(agent.ID()) }
	for frame := 1; frame <= 3; frame++ {
		ai.Update(&world)
		run(&world, &systems.Timer{})
		run(&world, &systems.Guard{})
		assert.Equal(t, frame == 3, isMarked(sleeper))
		assert.True(t, isMarked(watcher))
	}
}
