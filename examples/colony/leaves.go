package main

import (
	"math"
	"slices"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/space"
)

// The leaves know nothing of bread, beds or battles. A tree may put any of them on any agent,
// so each fails on one that lacks its components.
type (
	// Move goes in a straight line.
	Move struct {
		To     space.Vec2 `bt:"to"`
		Speed  float64    `bt:"speed" default:"4"`
		Within float64    `bt:"within" default:"0.8"`
	}
	// Work takes time.
	Work struct {
		For  time.Duration `bt:"for" default:"1s"`
		Done time.Duration `bt:"-"`
	}
	// Live makes needs grow and wounds heal, by so much in a second.
	Live struct {
		Hunger  float64 `bt:"hunger"`
		Fatigue float64 `bt:"fatigue"`
		Healing float64 `bt:"healing"`
	}
	// Claim reserves a station or tool.
	Claim struct {
		Offer ecs.Entity `bt:"offer"`
	}
	// Build lays out a village.
	Build struct {
		Plan []Lot `bt:"plan"`
	}
	// Spawn lets a stranger into a village.
	Spawn struct {
		Tree     string  `bt:"tree"`
		Distance float64 `bt:"distance"`
	}
)

// Hit is the data of an event.
type Hit struct {
	By ecs.Entity `bt:"by"`
}

// register gives the designer all that trees can name, besides the components.
func (c *colony) register() {
	// The tasks touch only their own agent, so workers may share them out. The other leaves reach further.
	bttask.Task(c.ai, "Move", c.moving, bttask.Concurrent(), bttask.Describe("Goes straight to a point."))
	bttask.Task(c.ai, "Work", working, bttask.Concurrent(), bttask.Describe("Is busy for a time."))
	bttask.Task(c.ai, "Live", c.living, bttask.Concurrent(), bttask.Describe("Makes needs grow and wounds heal, and never ends."))
	bttask.Scope(c.ai, "Claim", c.claim, c.release, bttask.Describe("Holds a station or tool. Fails if another does."))
	bttask.ActionWith(c.ai, "Build", c.building, bttask.Describe("Makes a village's stations and tools those of a plan."))
	bttask.ActionWith(c.ai, "Spawn", c.spawning, bttask.Describe("Starts a tree on a new raider, on a circle round a village."))
	bttask.Action(c.ai, "Leave", c.leaving, bttask.Describe("Takes a raider out of the world."))

	bttask.EventOf[Hit](c.ai, "hit")
	bttask.Func2(c.ai, "dist", space.Vec2.Dist)
	bttask.Func2(c.ai, "add", space.Vec2.Add)
	bttask.Constant(c.ai, "Peace", Peace)
	bttask.Constant(c.ai, "Fight", Fight)
}

func (c *colony) moving(tasks bttask.Running[Move]) {
	for run, move := range tasks.All() {
		switch body := c.bodies.Of(run); {
		case body == nil:
			run.Fail()
		case body.At.Dist(move.To) <= move.Within:
			run.Succeed()
		default:
			body.At = body.At.Towards(move.To, move.Speed*run.Delta())
		}
	}
}

func working(tasks bttask.Running[Work]) {
	for run, work := range tasks.All() {
		if work.Done += run.DeltaTime(); work.Done >= work.For {
			run.Succeed()
		}
	}
}

func (c *colony) living(tasks bttask.Running[Live]) {
	for run, live := range tasks.All() {
		needs, vitals := c.needs.Of(run), c.vitals.Of(run)
		if needs == nil || vitals == nil {
			run.Fail()
			continue
		}
		needs.Hunger = min(needs.Hunger+live.Hunger*run.Delta(), 1)
		needs.Fatigue = min(needs.Fatigue+live.Fatigue*run.Delta(), 1)
		vitals.HP = min(vitals.HP+live.Healing*run.Delta(), vitals.Max)
	}
}

func (c *colony) claim(run bttask.Run, claim *Claim) bool {
	offer := c.offers.Get(claim.Offer)
	if offer == nil || !offer.Holder.IsZero() {
		return false
	}
	offer.Holder = run.Agent()
	return true
}

// release drops a tool where its holder stands.
func (c *colony) release(_ bttask.Run, claim *Claim) {
	if offer := c.offers.Get(claim.Offer); offer != nil {
		offer.Holder, offer.Carried, offer.Used = ecs.Entity{}, false, c.ai.Now()
	}
}

func (c *colony) building(run bttask.Run, build *Build) bool {
	village, plan := run.Agent(), build.Plan
	if c.rolls.Of(run) == nil {
		return false
	}
	c.later = append(c.later, func() error { c.build(village, plan); return nil })
	return true
}

func (c *colony) spawning(run bttask.Run, spawn *Spawn) bool {
	village, tree := run.Agent(), c.ai.Tree(spawn.Tree)
	if tree == nil || c.rolls.Of(run) == nil {
		return false
	}
	at := c.bodies.Of(run).At.Add(space.Polar(2*math.Pi*run.Rand().Float64(), spawn.Distance))
	c.later = append(c.later, func() error {
		raider := c.newPerson(village, at)
		roll := c.rolls.Get(village)
		roll.Raiders = append(roll.Raiders, raider)
		return c.ai.Start(raider, tree)
	})
	return true
}

func (c *colony) leaving(run bttask.Run) bool {
	home, raider := c.homes.Of(run), run.Agent()
	if home == nil {
		return false
	}
	roll := c.rolls.Get(home.Village)
	roll.Raiders = slices.DeleteFunc(roll.Raiders, func(e ecs.Entity) bool { return e == raider })
	c.ai.Remove(raider)
	return true
}
