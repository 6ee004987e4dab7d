package components_test

import (
	"fmt"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/ecs/event"
	"github.com/mlange-42/arche/listener"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/components"
)

func ExampleTaskTransition() {
	type Hunt struct{}
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world), world.NewEntity()
	hunt := bttask.External[Hunt](ai, "Hunt", bttask.Outcomes("caught", "lost"))
	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", hunt)))
	ai.Update(&world)

	// A listener sees each result go by.
	signals := bttask.Access[components.TaskTransition](ai)
	spy := listener.NewCallback(func(_ *ecs.World, e ecs.EntityEvent) {
		fmt.Println("lost:", signals.Get(e.Entity).Outcome == components.CodeOf("lost"))
	}, event.ComponentAdded, signals.ID())
	world.SetListener(&spy)

	ai.End(agent, "lost")
	ai.Update(&world)
	// Output: lost: true
}

func ExampleTaskTree() {
	type Sing struct{}
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world), world.NewEntity()
	sing := bttask.External[Sing](ai, "Sing", bttask.OnBranches())
	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", blueprint.Parallel(sing, blueprint.Idle()))))
	ai.Update(&world)

	// The cursor leads from any runner to its agent.
	cursor, branch := ecs.ComponentID[components.TaskTree](&world), ecs.ComponentID[components.Branch](&world)
	query := world.Query(ecs.All(cursor, ecs.ComponentID[Sing](&world)))
	for query.Next() {
		fmt.Println(query.Has(branch), (*components.TaskTree)(query.Get(cursor)).Agent == agent)
	}
	// Output: true true
}

func ExampleTreeResult() {
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world), world.NewEntity()
	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", blueprint.Fail())))
	ai.Update(&world)

	for runner, result := range bttask.Access[components.TreeResult](ai).All() {
		fmt.Println(runner == agent, result.Outcome == components.Failure)
	}
	// Output: true true
}
