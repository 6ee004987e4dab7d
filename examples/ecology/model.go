package main

import (
	"time"

	"github.com/mlange-42/arche-model/model"
	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/space"
)

const (
	day        = 24 * time.Hour
	ticksInDay = 4

	// Lengths are in cells of grass, and energy in the days that an animal can live on it.
	cellsEach                       = 4
	regrowth                        = 5 * day
	sheepSpeed, wolfSpeed, sight    = 2.0, 4.0, 0.7
	grassEnergy, sheepEnergy, birth = 2.5, 7.0, 12.0
	sheepForAWolf                   = 15
)

// Animal is what sheep and wolves have in common.
type Animal struct {
	At     space.Vec2
	Energy float64
	IsWolf bool
}

// ecology is the model. Its plugin, leaves and trees outlast a reset.
type ecology struct {
	model   *model.Model
	ai      *bttask.Plugin
	animals bttask.Component[Animal]
	leaves
	sheep, wolf *bttask.Tree

	founders int
	side     int
	// grownAt has the time at which each cell has grass again, and flock the sheep as the tick began.
	grownAt []time.Duration
	flock   *space.Grid
}

func newEcology(founders, workers int) *ecology {
	e := &ecology{model: model.New(), founders: founders, side: int(space.Square(founders, cellsEach).X) + 1}
	e.grownAt, e.flock = make([]time.Duration, e.side*e.side), space.NewGrid(e.size(), 1)
	// Without Shuffled, the animals with the lowest IDs would always get the grass and the sheep.
	// There is no Seed, so the plugin follows the model's.
	e.ai = bttask.New(&e.model.World, bttask.TimeStep(day/ticksInDay), bttask.Shuffled(), bttask.Workers(workers))
	e.animals = bttask.Access[Animal](e.ai)
	e.register()

	e.sheep = e.ai.MustCompile(blueprint.NewTree("sheep", e.life("sheep",
		blueprint.Sequence(e.onGrass, e.graze.WithID("graze")),
	)))
	e.wolf = e.ai.MustCompile(blueprint.NewTree("wolf", e.life("wolves", blueprint.Sequence(
		e.spot.Bind("prey", "prey"),
		blueprint.Timeout(day, e.chase.Bind("prey", "prey").WithID("chase")),
		blueprint.Wait(3*day).WithID("digest"),
	)), blueprint.Var("prey", ecs.Entity{})))
	return e
}

// life is the same for both species, but for how they feed.
func (e *ecology) life(species string, feed blueprint.Node) blueprint.Node {
	return blueprint.Selector(
		blueprint.While(blueprint.Expr("Animal.Energy > 0"), blueprint.Forever(blueprint.Selector(
			blueprint.Sequence(blueprint.Compare("Animal.Energy", ">=", birth), e.breed),
			feed,
			e.roam,
		))).WithID(species),
		e.starve,
	)
}

func (e *ecology) size() space.Vec2 { return space.V(float64(e.side), float64(e.side)) }

func (e *ecology) cell(at space.Vec2) *time.Duration {
	return &e.grownAt[min(int(at.Y), e.side-1)*e.side+min(int(at.X), e.side-1)]
}

// reset makes the model ready for a run. A reset takes its systems away too.
func (e *ecology) reset(seed uint64) {
	e.model.Reset()
	e.model.Seed(seed)
	e.model.AddSystem(&nature{e})
	e.model.AddSystem(e.ai)
}

func (e *ecology) spawn(entity ecs.Entity, animal Animal) {
	if e.animals.Set(entity, animal); animal.IsWolf {
		e.ai.MustStart(entity, e.wolf)
	} else {
		e.ai.MustStart(entity, e.sheep)
	}
}

// nature is the system that founds the populations, and makes them hungry.
type nature struct{ *ecology }

func (n *nature) Initialize(world *ecs.World) {
	random := n.ai.Rand(world.NewEntity())
	for i := range n.grownAt {
		n.grownAt[i] = time.Duration(random.Int64N(int64(2*regrowth))) - regrowth
	}
	for i := range n.founders {
		n.spawn(world.NewEntity(), Animal{At: space.Anywhere(random, n.size()), Energy: birth * (1 + random.Float64()) / 2, IsWolf: i%sheepForAWolf == 1})
	}
}

func (n *nature) Update(*ecs.World) {
	n.flock.Clear()
	for entity, animal := range n.animals.All() {
		if animal.Energy -= 1.0 / ticksInDay; !animal.IsWolf {
			n.flock.Add(entity, animal.At)
		}
	}
}

func (*nature) Finalize(*ecs.World) {}
