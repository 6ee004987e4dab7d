package bttask_test

import (
	"fmt"
	"log"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// Knead is the task of the examples that save, move and edit a baker.
type Knead struct {
	Dough string `bt:"dough"`
	Folds int    `bt:"-"`
}

// newBakery sets a world up as a game would at every launch.
func newBakery() (*ecs.World, *bttask.Plugin, *bttask.Tree) {
	world := ecs.NewWorld()
	ai := bttask.New(&world)
	knead := bttask.Task(ai, "Knead", func(tasks bttask.Running[Knead]) {
		for run, task := range tasks.All() {
			task.Folds++
			fmt.Println(task.Dough, "fold", task.Folds)
			if task.Folds == 2 {
				run.Succeed()
			}
		}
	})
	return &world, ai, ai.MustCompile(blueprint.NewTree("baker", blueprint.Forever(knead.Set("dough", "rye"))))
}

func ExamplePlugin_Save() {
	world, ai, baker := newBakery()
	ai.MustStart(world.NewEntity(), baker)
	ai.Update(world)

	entities := world.DumpEntities()
	state, err := ai.Save()
	if err != nil {
		log.Fatal(err)
	}

	fmt.Println("the next day")
	world, ai, _ = newBakery()
	world.LoadEntities(&entities) // and then the game's own components
	if err := ai.Load(state); err != nil {
		log.Fatal(err)
	}
	ai.Update(world)
	// Output:
	// rye fold 1
	// the next day
	// rye fold 2
}

func ExamplePlugin_Export() {
	town, townAI, baker := newBakery()
	agent := town.NewEntity()
	townAI.MustStart(agent, baker)
	townAI.Update(town)

	behaviour, err := townAI.Export(agent)
	if err != nil {
		log.Fatal(err)
	}
	townAI.Remove(agent)

	fmt.Println("in the village")
	village, villageAI, _ := newBakery()
	if err := villageAI.Import(village.NewEntity(), behaviour, nil); err != nil {
		log.Fatal(err)
	}
	villageAI.Update(village)
	// Output:
	// rye fold 1
	// in the village
	// rye fold 2
}

func ExamplePlugin_Reload() {
	world, ai, baker := newBakery()
	ai.MustStart(world.NewEntity(), baker)
	ai.Update(world)

	// The task that is running carries on. The new dough is for its next start.
	edited := blueprint.NewTree("baker", blueprint.Forever(blueprint.Leaf("Knead").Set("dough", "spelt")))
	if err := ai.Reload(edited); err != nil {
		log.Fatal(err)
	}
	ai.Update(world)
	ai.Update(world)
	// Output:
	// rye fold 1
	// rye fold 2
	// spelt fold 1
}
