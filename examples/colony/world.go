package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/space"
)

// Trees read and write these by name, as in "Home.Village.Store.Food".
type (
	// Body is where something is.
	Body struct{ At space.Vec2 }
	// Home is on colonists, squads and raiders.
	Home struct{ Village ecs.Entity }
	// Vitals is on colonists and raiders.
	Vitals struct{ HP, Max float64 }
	// Needs go from 0 to 1.
	Needs struct{ Hunger, Fatigue float64 }
	// Member is on a colonist.
	Member struct{ Squad ecs.Entity }
	// Orders is on a squad, whose members read it.
	Orders struct {
		Number int
		Stance Stance
		Target ecs.Entity
	}
	// Store is on a village.
	Store struct{ Food, Grain, Wood, Stolen int }
	// Roll lists what is in a village.
	Roll struct{ Offers, Squads, Raiders []ecs.Entity }
	// Offer is on a station or a tool.
	Offer struct {
		Lot
		Holder  ecs.Entity
		Carried bool
		Used    time.Duration
	}
)

// Lot is one line of a village's plan.
type Lot struct {
	// Job is the name of a tree, and Serves says what that is good for.
	Job, Serves string
	// At is measured from the middle of the village.
	At   space.Vec2
	Tool bool
}

// Stance is what a squad is about.
type Stance int

// The stances.
const (
	Peace Stance = iota
	Fight
)

const (
	villagers, squadSize = 8, 4
	villageSide          = 28.0
)

type colony struct {
	world     ecs.World
	ai        *bttask.Plugin
	colonists int
	size      space.Vec2
	// later holds what leaves have asked for that creates entities.
	later []func() error

	bodies  bttask.Component[Body]
	homes   bttask.Component[Home]
	vitals  bttask.Component[Vitals]
	needs   bttask.Component[Needs]
	members bttask.Component[Member]
	orders  bttask.Component[Orders]
	stores  bttask.Component[Store]
	rolls   bttask.Component[Roll]
	offers  bttask.Component[Offer]
}

func newColony(s harness.Settings, options ...bttask.PluginOption) *colony {
	side := math.Ceil(math.Sqrt(math.Ceil(float64(s.Agents)/villagers))) * villageSide
	c := &colony{world: ecs.NewWorld(), colonists: s.Agents, size: space.V(side, side)}
	c.ai = bttask.New(&c.world, s.Options(options...)...)
	c.bodies, c.homes, c.vitals = bttask.Access[Body](c.ai), bttask.Access[Home](c.ai), bttask.Access[Vitals](c.ai)
	c.needs, c.members, c.orders = bttask.Access[Needs](c.ai), bttask.Access[Member](c.ai), bttask.Access[Orders](c.ai)
	c.stores, c.rolls, c.offers = bttask.Access[Store](c.ai), bttask.Access[Roll](c.ai), bttask.Access[Offer](c.ai)
	c.register()
	return c
}

// populate shares the colonists out among squads and villages. The villages build the rest.
func (c *colony) populate() error {
	var village, squad ecs.Entity
	var err error
	for i := 0; i < c.colonists && err == nil; i++ {
		if i%villagers == 0 {
			number, columns := i/villagers, int(c.size.X/villageSide)
			village = c.world.NewEntity(c.stores.ID(), c.rolls.ID())
			c.bodies.Set(village, Body{space.V(float64(number%columns)+0.5, float64(number/columns)+0.5).Scale(villageSide)})
			err = c.start(village, "village")
		}
		if i%squadSize == 0 {
			squad = c.world.NewEntity()
			roll := c.rolls.Get(village)
			roll.Squads = append(roll.Squads, squad)
			c.orders.Set(squad, Orders{Number: len(roll.Squads) - 1})
			c.homes.Set(squad, Home{village})
			err = errors.Join(err, c.start(squad, "squad"))
		}
		colonist := c.newPerson(village, space.Around(c.ai.Rand(village), c.bodies.Get(village).At, 4))
		c.needs.Set(colonist, Needs{Hunger: c.ai.Rand(colonist).Float64() / 2, Fatigue: c.ai.Rand(colonist).Float64() / 2})
		c.members.Set(colonist, Member{squad})
		err = errors.Join(err, c.start(colonist, "colonist"))
	}
	return err
}

func (c *colony) newPerson(village ecs.Entity, at space.Vec2) ecs.Entity {
	person := c.world.NewEntity()
	c.bodies.Set(person, Body{at})
	c.homes.Set(person, Home{village})
	c.vitals.Set(person, Vitals{HP: 100, Max: 100})
	return person
}

func (c *colony) start(agent ecs.Entity, tree string) error {
	if c.ai.Tree(tree) == nil {
		return fmt.Errorf("the folder has no tree named %q", tree)
	}
	return c.ai.Start(agent, c.ai.Tree(tree))
}

// build makes a village's stations and tools those of a plan. What is there already stays as it is.
func (c *colony) build(village ecs.Entity, plan []Lot) {
	old, offers := slices.Clone(c.rolls.Get(village).Offers), make([]ecs.Entity, len(plan))
	for i, lot := range plan {
		if found := slices.IndexFunc(old, func(e ecs.Entity) bool { return c.offers.Get(e).Lot == lot }); found >= 0 {
			offers[i] = old[found]
			old = slices.Delete(old, found, found+1)
			continue
		}
		offers[i] = c.world.NewEntity()
		c.bodies.Set(offers[i], Body{c.bodies.Get(village).At.Add(lot.At)})
		c.offers.Set(offers[i], Offer{Lot: lot})
	}
	c.rolls.Get(village).Offers = offers
	for _, gone := range old {
		c.ai.Remove(gone)
	}
}

func (c *colony) update() (err error) {
	c.ai.Update(&c.world)
	for _, do := range c.later {
		err = errors.Join(err, do())
	}
	c.later = c.later[:0]
	for tool, offer := range c.offers.All() {
		if holder := c.bodies.Get(offer.Holder); offer.Carried && holder != nil {
			*c.bodies.Get(tool) = *holder
		}
	}
	return err
}
