// The guide's first program: one agent with one task.
package main

import (
	"fmt"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// Position is an ordinary component.
type Position struct{ X float64 }

// Walk is a task: a component that an agent has while it is walking.
type Walk struct {
	To    float64 `bt:"to"`
	Speed float64 `bt:"speed" default:"2"`
}

func registerWalk(ai *bttask.Plugin) blueprint.Node {
	position := bttask.Access[Position](ai)
	return bttask.Task(ai, "Walk", func(tasks bttask.Running[Walk]) {
		for run, walk := range tasks.All() {
			at, stride := position.Of(run), walk.Speed*run.Delta()
			at.X = min(max(walk.To, at.X-stride), at.X+stride)
			if at.X == walk.To {
				run.Succeed()
			}
		}
	})
}

func main() {
	world := ecs.NewWorld()
	ai := bttask.New(&world)
	position := bttask.Access[Position](ai)

	walk := registerWalk(ai)
	stroll := ai.MustCompile(blueprint.NewTree("stroll", walk.With(Walk{To: 5})))

	hero := world.NewEntity(position.ID())
	ai.MustStart(hero, stroll)
	for range 3 {
		for range 60 {
			ai.Update(&world)
		}
		fmt.Printf("after %v the hero is at %.1f\n", ai.Now(), position.Get(hero).X)
	}
}
