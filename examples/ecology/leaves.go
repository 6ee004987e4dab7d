package main

import (
	"math"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/space"
)

// Roam takes one step in any direction.
type Roam struct{}

// Graze eats the grass of a cell, unless another sheep is quicker.
type Graze struct{}

// Spot finds the nearest sheep in sight.
type Spot struct {
	Prey ecs.Entity `bt:"prey,out"`
}

// Chase runs a sheep down and eats it.
type Chase struct {
	Prey ecs.Entity `bt:"prey"`
}

type leaves struct{ onGrass, graze, roam, spot, chase, breed, starve blueprint.Node }

func (e *ecology) register() {
	e.onGrass = bttask.Condition(e.ai, "OnGrass", func(run bttask.Run) bool { return *e.cell(e.animals.Of(run).At) <= run.Now() })
	e.graze = bttask.Task(e.ai, "Graze", e.grazeAll)
	e.roam = bttask.Task(e.ai, "Roam", e.roamAll, bttask.Concurrent()) // the others compete
	e.chase = bttask.Task(e.ai, "Chase", e.chaseAll)
	e.spot = bttask.ActionWith(e.ai, "Spot", func(run bttask.Run, spot *Spot) bool {
		nearest, found := e.flock.Nearest(e.animals.Of(run).At, sight, func(sheep space.Item) bool { return e.ai.Alive(sheep.Entity) })
		spot.Prey = nearest.Entity
		return found
	})
	e.breed = bttask.Action(e.ai, "Breed", func(run bttask.Run) bool {
		e.animals.Of(run).Energy /= 2
		e.spawn(e.model.World.NewEntity(), *e.animals.Of(run))
		return true
	})
	e.starve = bttask.Action(e.ai, "Starve", func(run bttask.Run) bool {
		e.ai.Remove(run.Agent())
		return true
	})
}

func days(run bttask.Run) float64 { return run.Delta() / day.Seconds() }

func (e *ecology) grazeAll(tasks bttask.Running[Graze]) {
	for run := range tasks.All() {
		sheep := e.animals.Of(run)
		if grownAt := e.cell(sheep.At); *grownAt > run.Now() {
			run.Fail()
		} else {
			*grownAt, sheep.Energy = run.Now()+regrowth, sheep.Energy+grassEnergy
			run.Succeed()
		}
	}
}

func (e *ecology) roamAll(tasks bttask.Running[Roam]) {
	for run := range tasks.All() {
		animal, speed := e.animals.Of(run), sheepSpeed
		if animal.IsWolf {
			speed = wolfSpeed
		}
		animal.At = animal.At.Add(space.Polar(2*math.Pi*run.Rand().Float64(), speed*days(run))).Within(e.size())
		run.Succeed()
	}
}

func (e *ecology) chaseAll(tasks bttask.Running[Chase]) {
	for run, chase := range tasks.All() {
		// A sheep that another wolf has just caught is in the world until this system ends, but not alive.
		if !e.ai.Alive(chase.Prey) {
			run.Fail()
			continue
		}
		wolf, prey := e.animals.Of(run), e.animals.Get(chase.Prey)
		if wolf.At = wolf.At.Towards(prey.At, wolfSpeed*days(run)); wolf.At == prey.At {
			wolf.Energy += sheepEnergy
			e.ai.Remove(chase.Prey)
			run.Succeed()
		}
	}
}
