package bttask_test

import (
	"fmt"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

type Position struct{ X float64 }

type Walk struct {
	To    float64 `bt:"to"`
	Speed float64 `bt:"speed" default:"2"`
}

func Example() {
	world := ecs.NewWorld()
	ai := bttask.New(&world, bttask.Rate(10))
	position := bttask.Access[Position](ai)

	walk := bttask.Task(ai, "Walk", func(tasks bttask.Running[Walk]) {
		for run, task := range tasks.All() {
			at := position.Of(run)
			if at.X = min(at.X+task.Speed*run.Delta(), task.To); at.X == task.To {
				run.Succeed()
			}
		}
	})
	tree := ai.MustCompile(blueprint.NewTree("stroll", blueprint.Sequence(
		walk.With(Walk{To: 1, Speed: 2.5}),
		blueprint.Wait(time.Second),
		blueprint.Race(walk.With(Walk{To: 100}), blueprint.Wait(2*time.Second)),
	)))

	agent := world.NewEntity(position.ID())
	if err := ai.Start(agent, tree); err != nil {
		panic(err)
	}
	for ended := false; !ended; _, ended = ai.Result(agent) {
		ai.Update(&world)
	}
	fmt.Printf("at %.1f after %v\n", position.Get(agent).X, ai.Now())
	// Output: at 5.0 after 3.5s
}
