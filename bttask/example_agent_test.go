package bttask_test

import (
	"fmt"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

func ExampleNew() {
	world := ecs.NewWorld()
	ai := bttask.New(&world, bttask.Rate(50), bttask.Seed(1))
	ai.Update(&world)
	fmt.Println(ai.Frame(), ai.Now())
	// Output: 1 20ms
}

func ExamplePlugin_Advance() {
	world := ecs.NewWorld()
	ai := bttask.New(&world)
	ai.Advance(16 * time.Millisecond)
	ai.Advance(21 * time.Millisecond)
	fmt.Println(ai.Frame(), ai.Now())
	// Output: 2 37ms
}

func ExamplePlugin_Compile() {
	world := ecs.NewWorld()
	ai := bttask.New(&world)
	bttask.Task[Walk](ai, "Walk", nil)

	_, err := ai.Compile(blueprint.NewTree("guard", blueprint.Sequence(blueprint.Leaf("Wakl"), blueprint.Selector())))
	fmt.Println(err)
	// Output:
	// guard/sequence/Wakl[0]: no leaf "Wakl" is registered; did you mean "Walk"?
	// guard/sequence/selector[1]: selector is empty: it needs a child
}

func ExamplePlugin_Start() {
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world), world.NewEntity()
	tree := ai.MustCompile(blueprint.NewTree("shop", blueprint.Compare("coins", ">", 5), blueprint.Var("coins", 0)))

	fmt.Println(ai.Start(agent, tree, bttask.Var("coin", 9)))
	fmt.Println(ai.Start(agent, tree, bttask.Var("coins", 9)))
	ai.Update(&world)
	fmt.Println(ai.Result(agent))
	// Output:
	// tree "shop": there is no variable "coin"; did you mean "coins"?
	// <nil>
	// success true
}

func ExampleDetached() {
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world), world.NewEntity()
	walk := bttask.Task[Walk](ai, "Walk", nil)
	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", walk)), bttask.Detached())
	ai.Update(&world)
	fmt.Println(ai.IsRunning(agent, walk), world.Has(agent, ecs.ComponentID[Walk](&world)))
	// Output: true false
}

func ExamplePlugin_Stop() {
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world), world.NewEntity()
	walk := bttask.Task[Walk](ai, "Walk", nil)
	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", walk)))
	ai.Update(&world)

	ai.Stop(agent)
	fmt.Println(ai.IsRunning(agent, walk), world.Alive(agent))
	// Output: false true
}

func ExamplePlugin_Remove() {
	world := ecs.NewWorld()
	ai := bttask.New(&world)
	position := bttask.Access[Position](ai)
	agent := world.NewEntity(position.ID())

	for entity := range position.All() {
		ai.Remove(entity) // queued, as the world is locked
	}
	fmt.Println(world.Alive(agent))
	ai.Flush()
	fmt.Println(world.Alive(agent))
	// Output:
	// true
	// false
}

func ExampleAccess() {
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world), world.NewEntity()
	position := bttask.Access[Position](ai)

	position.Set(agent, Position{X: 2})
	fmt.Println(position.Get(agent))
	position.Remove(agent)
	fmt.Println(position.Get(agent))
	// Output:
	// &{2}
	// <nil>
}

func ExamplePlugin_Raise() {
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world), world.NewEntity()
	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", blueprint.WaitUntil(blueprint.Event("alarm")))))
	ai.Update(&world)

	ai.Raise(agent, "alarm")
	ai.Update(&world)
	fmt.Println(ai.Result(agent))
	// Output: success true
}

func ExamplePlugin_Pause() {
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world), world.NewEntity()
	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", blueprint.Wait(time.Second))))
	ai.Update(&world)

	ai.Pause(agent)
	ai.Advance(time.Hour)
	ai.Resume(agent)
	ai.Update(&world)
	_, ended := ai.Result(agent)
	fmt.Println(ended)
	// Output: false
}

func ExamplePlugin_SetPace() {
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world, bttask.Rate(1)), world.NewEntity()
	walk := bttask.Task(ai, "Walk", func(tasks bttask.Running[Walk]) {
		for run := range tasks.All() {
			fmt.Println("frame", ai.Frame(), "covers", run.DeltaTime())
		}
	})

	ai.SetPace(agent, 4)
	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", walk)))
	for range 8 {
		ai.Update(&world)
	}
	// Output:
	// frame 0 covers 1s
	// frame 3 covers 3s
	// frame 7 covers 4s
}

func ExamplePlugin_Finish() {
	type Plan struct {
		Route []string `bt:"route,out"`
	}
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world), world.NewEntity()
	done := make(chan struct{})
	plan := bttask.Task[Plan](ai, "Plan", nil, bttask.OnStart(func(run bttask.Run, _ *Plan) {
		ticket := run.Ticket()
		go func() {
			ai.Finish(ticket, blueprint.Success, Plan{Route: []string{"bridge", "mill"}})
			close(done)
		}()
	}))

	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", plan.Bind("route", "way"), blueprint.Var[[]string]("way", nil))))
	ai.Update(&world)
	<-done // a game would simply go on updating
	ai.Update(&world)
	status, _ := ai.Inspect(agent)
	fmt.Println(status.Result, status.Variables["way"])
	// Output: success [bridge mill]
}

func ExamplePlugin_Inspect() {
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world), world.NewEntity()
	walk := bttask.Task[Walk](ai, "Walk", nil)
	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", blueprint.Race(walk.With(Walk{To: 9}), blueprint.Idle()))))
	ai.Update(&world)

	status, _ := ai.Inspect(agent)
	for _, branch := range status.Branches {
		fmt.Println(branch.Path, branch.Node.Kind, branch.Task)
	}
	// Output:
	// [root] parallel <nil>
	// [root.0] task {9 2}
	// [root.1] idle <nil>
}

func ExamplePlugin_Observe() {
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world, bttask.Rate(1)), world.NewEntity()
	stop := ai.Observe(agent, func(step bttask.Step) { fmt.Println(step.Time, step.Kind, step.Event, "by", step.Reason) })
	defer stop()

	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", blueprint.Timeout(time.Second, blueprint.Idle()))))
	for range 2 {
		ai.Update(&world)
	}
	// Output:
	// 0s timeout entered by start
	// 0s idle entered by start
	// 1s idle interrupted by timer
	// 1s timeout ended by timer
}

func ExamplePlugin_Census() {
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world, bttask.Rate(1)), world.NewEntity()
	tree := ai.MustCompile(blueprint.NewTree("doze", blueprint.Forever(blueprint.Wait(2*time.Second))))
	census := ai.Census()
	defer census.Close()

	ai.MustStart(agent, tree)
	for range 6 {
		ai.Update(&world)
	}
	for _, count := range census.Of(tree) {
		fmt.Println(count.Node, count.Inside, count.Succeeded, count.Total)
	}
	// Output:
	// root 1 0 6s
	// root.0 1 2 6s
}

func ExamplePlugin_Gate() {
	world := ecs.NewWorld()
	ai := bttask.New(&world)
	remove := ai.Gate(func() bool { return ai.Frame() < 2 })
	defer remove()

	for range 10 {
		ai.Update(&world)
	}
	fmt.Println(ai.Frame())
	// Output: 2
}
