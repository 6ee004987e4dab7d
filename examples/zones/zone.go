package main

import (
	"math/rand/v2"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/space"
)

type (
	// Courier is an agent. Its number stays the same in every world; its entity does not.
	Courier struct {
		Number int
		At     space.Vec2
		// From is where it took its parcel.
		From space.Vec2
	}
	// Depot is a place that parcels go to. Every zone has an entity for each, also for those beyond its border.
	Depot struct{ At space.Vec2 }

	// Choice is the result of choosing a depot.
	Choice struct {
		Depot ecs.Entity `bt:"depot,out"`
	}
	// Carry is the task of taking a parcel to a depot.
	Carry struct {
		To    ecs.Entity `bt:"to"`
		Speed float64    `bt:"speed" default:"3"`
	}
)

// reach is about how far a parcel goes.
const reach = 20.0

// zone is a world with its plugin. One goroutine at a time works on it.
type zone struct {
	land  *land
	index int
	world ecs.World
	ai    *bttask.Plugin
	grid  *space.Grid

	couriers bttask.Component[Courier]
	depots   bttask.Component[Depot]

	// These two translate between a depot's number and its entity here. They never change after populate.
	depotEntities []ecs.Entity
	depotNumbers  map[ecs.Entity]int

	outbox              []migrant
	delivered, admitted int
}

func newZone(l *land, index int) *zone {
	z := &zone{land: l, index: index, world: ecs.NewWorld(), grid: space.NewGrid(l.size, reach), depotNumbers: map[ecs.Entity]int{}}
	z.ai = bttask.New(&z.world, l.Options()...)
	z.couriers, z.depots = bttask.Access[Courier](z.ai), bttask.Access[Depot](z.ai)
	bttask.ActionWith(z.ai, "ChooseDepot", z.chooseDepot)
	bttask.Task(z.ai, "Carry", z.carrying)
	z.ai.MustCompile(courier)
	return z
}

// populate creates the couriers that start here, and all depots.
func (z *zone) populate() error {
	// Every zone draws the same numbers and keeps its own share.
	random := rand.New(rand.NewPCG(z.land.Seed, 1))
	for number := range z.land.Agents {
		at, stream := space.Anywhere(random, z.land.size), random.Uint64()
		if z.land.zoneAt(at) != z {
			continue
		}
		agent := z.world.NewEntity()
		z.couriers.Set(agent, Courier{Number: number, At: at})
		z.ai.MustStart(agent, z.ai.Trees()[0])
		z.ai.Reseed(agent, stream) // By default a stream follows from the entity, which differs with the split.
	}
	for number, at := range z.land.depots {
		depot := z.world.NewEntity()
		z.depots.Set(depot, Depot{at})
		z.grid.Add(depot, at)
		z.depotEntities, z.depotNumbers[depot] = append(z.depotEntities, depot), number
	}
	return nil
}

func (z *zone) update() error {
	z.ai.Update(&z.world)
	return z.emigrate()
}

func (z *zone) chooseDepot(run bttask.Run, choice *Choice) bool {
	me := z.couriers.Of(run)
	elsewhere := func(depot space.Item) bool { return depot.At != me.At }
	depot, found := z.grid.Nearest(space.Around(run.Rand(), me.At, reach), reach, elsewhere)
	choice.Depot, me.From = depot.Entity, me.At
	return found
}

func (z *zone) carrying(tasks bttask.Running[Carry]) {
	for run, task := range tasks.All() {
		me, goal := z.couriers.Of(run), z.depots.Get(task.To).At
		if me.At = me.At.Towards(goal, task.Speed*run.Delta()); me.At == goal {
			z.delivered++
			run.Succeed()
		}
	}
}
