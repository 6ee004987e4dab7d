package bttask_test

import (
	"fmt"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

func ExampleTask() {
	type Chop struct {
		For time.Duration `bt:"for" default:"2s"`
	}
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world, bttask.Rate(1)), world.NewEntity()
	chop := bttask.Task(ai, "Chop", func(tasks bttask.Running[Chop]) {
		for run, task := range tasks.All() {
			fmt.Println("chopping at", run.Now())
			if task.For -= run.DeltaTime(); task.For <= 0 {
				run.Succeed()
			}
		}
	}, bttask.Describe("Fells a tree."))

	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", chop)))
	for range 3 {
		ai.Update(&world)
	}
	fmt.Println(ai.Result(agent))
	// Output:
	// chopping at 0s
	// chopping at 1s
	// success true
}

func ExampleOnStop() {
	type Aim struct{}
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world, bttask.Rate(1)), world.NewEntity()
	aim := bttask.Task[Aim](ai, "Aim", nil,
		bttask.OnStart(func(bttask.Run, *Aim) { fmt.Println("bow drawn") }),
		bttask.OnStop(func(_ bttask.Run, _ *Aim, end bttask.End) {
			fmt.Println("bow lowered; interrupted:", end.Interrupted())
		}))

	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", blueprint.Timeout(time.Second, aim))))
	for range 2 {
		ai.Update(&world)
	}
	// Output:
	// bow drawn
	// bow lowered; interrupted: true
}

func ExampleOutcomes() {
	type Fish struct{}
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world), world.NewEntity()
	fish := bttask.Task(ai, "Fish", func(tasks bttask.Running[Fish]) {
		for run := range tasks.All() {
			run.End("boot")
		}
	}, bttask.Outcomes("trout", "boot"))

	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", blueprint.Machine(
		blueprint.State("fishing", fish, blueprint.On("trout", "fed"), blueprint.On("boot", "cross")),
		blueprint.Final("fed", blueprint.Success),
		blueprint.Final("cross", blueprint.Failure),
	))))
	for range 2 {
		ai.Update(&world)
	}
	fmt.Println(ai.Result(agent))
	// Output: failure true
}

func ExampleExternal() {
	type Blink struct{}
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world), world.NewEntity()
	blink := bttask.External[Blink](ai, "Blink")
	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", blink)))
	ai.Update(&world)

	// A plain arche system, which runs after the plugin.
	for query := world.Query(ecs.All(ecs.ComponentID[Blink](&world))); query.Next(); {
		ai.End(query.Entity(), blueprint.Success)
	}

	ai.Update(&world)
	fmt.Println(ai.Result(agent))
	// Output: success true
}

func ExampleCondition() {
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world, bttask.Rate(1)), world.NewEntity()
	isLate := bttask.Condition(ai, "IsLate", func(run bttask.Run) bool { return run.Now() >= 2*time.Second })

	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", blueprint.WaitUntil(isLate))))
	for range 3 {
		ai.Update(&world)
	}
	fmt.Println(ai.Result(agent))
	// Output: success true
}

func ExampleConditionWith() {
	type Beyond struct{ X float64 }
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world), world.NewEntity()
	position := bttask.Access[Position](ai)
	beyond := bttask.ConditionWith(ai, "Beyond", func(run bttask.Run, line *Beyond) bool { return position.Of(run).X > line.X })

	position.Set(agent, Position{X: 3})
	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", beyond.With(Beyond{X: 5}))))
	ai.Update(&world)
	fmt.Println(ai.Result(agent))
	// Output: failure true
}

func ExampleHas() {
	type Hungry struct{}
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world), world.NewEntity()
	isHungry := bttask.Has[Hungry](ai, "IsHungry")

	bttask.Access[Hungry](ai).Set(agent, Hungry{})
	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", isHungry)))
	ai.Update(&world)
	fmt.Println(ai.Result(agent))
	// Output: success true
}

func ExampleAction() {
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world), world.NewEntity()
	bark := bttask.Action(ai, "Bark", func(bttask.Run) bool {
		fmt.Println("woof in frame", ai.Frame())
		return true
	})

	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", blueprint.Sequence(bark, bark))))
	ai.Update(&world)
	// Output:
	// woof in frame 0
	// woof in frame 0
}

func ExampleActionWith() {
	type Mirror struct {
		X float64 `bt:"x,inout"`
	}
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world), world.NewEntity()
	position := bttask.Access[Position](ai)
	mirror := bttask.ActionWith(ai, "Mirror", func(_ bttask.Run, ports *Mirror) bool {
		ports.X = -ports.X
		return true
	})

	position.Set(agent, Position{X: 3})
	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", mirror.Bind("x", "Position.X"))))
	ai.Update(&world)
	fmt.Println(position.Get(agent).X)
	// Output: -3
}

func ExampleScore() {
	type Needs struct{ Food, Sleep float64 }
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world), world.NewEntity()
	needs := bttask.Access[Needs](ai)
	hunger := bttask.Score(ai, "Hunger", func(run bttask.Run) float64 { return needs.Of(run).Food })
	fatigue := bttask.Score(ai, "Fatigue", func(run bttask.Run) float64 { return needs.Of(run).Sleep })

	needs.Set(agent, Needs{Food: 0.3, Sleep: 0.8})
	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", blueprint.Utility(
		blueprint.Scored(hunger, blueprint.Idle().WithID("eat")),
		blueprint.Scored(fatigue, blueprint.Idle().WithID("sleep")),
	))))
	ai.Update(&world)
	fmt.Println(ai.IsAt(agent, "sleep"))
	// Output: true
}

func ExampleScope() {
	type Seat struct{ Number int }
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world), world.NewEntity()
	seated := bttask.Scope(ai, "Seated",
		func(_ bttask.Run, seat *Seat) bool {
			fmt.Println("seat", seat.Number, "is taken")
			return true
		},
		func(_ bttask.Run, seat *Seat) { fmt.Println("seat", seat.Number, "is free") })

	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", seated.With(Seat{Number: 7}).Over(blueprint.Idle()))))
	ai.Update(&world)
	world.RemoveEntity(agent)
	ai.Update(&world)
	// Output:
	// seat 7 is taken
	// seat 7 is free
}
