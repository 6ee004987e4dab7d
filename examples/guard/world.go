package main

import (
	"math"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/space"
)

type (
	// Body is where a guard or an intruder is.
	Body struct{ At space.Vec2 }
	// Course is where a body goes in this frame. Moving uses it up.
	Course struct {
		To    space.Vec2
		Speed float64
	}
	// Guard marks a guard.
	Guard struct{ Post space.Vec2 }
	// Intruder marks an entity with no tree, which sneaks from place to place.
	Intruder struct {
		Goal   space.Vec2
		Health float64
		// Stunned is the number of frames for which it stays where it was struck.
		Stunned int
	}
	// Target is on a guard that sees an intruder, and names the nearest.
	Target struct {
		Entity ecs.Entity
		At     space.Vec2
	}
	// Blow is on a guard that has struck in this frame.
	Blow struct {
		Victim ecs.Entity
		Damage float64
	}
)

const (
	sightRange    = 5.0
	postSpacing   = 12.0
	intruderSpeed = 1.6
	fullHealth    = 100.0
	stunFrames    = harness.Rate
)

type game struct {
	world  ecs.World
	ai     *bttask.Plugin
	agents int
	size   space.Vec2
	grid   *space.Grid

	bodies    bttask.Component[Body]
	courses   bttask.Component[Course]
	guards    bttask.Component[Guard]
	intruders bttask.Component[Intruder]
	targets   bttask.Component[Target]
	blows     bttask.Component[Blow]
}

func newGame(s harness.Settings) *game {
	side := math.Ceil(math.Sqrt(float64(s.Agents))) * postSpacing
	g := &game{world: ecs.NewWorld(), agents: s.Agents, size: space.V(side, side)}
	g.grid = space.NewGrid(g.size, sightRange)
	g.ai = bttask.New(&g.world, s.Options()...)
	g.bodies, g.courses = bttask.Access[Body](g.ai), bttask.Access[Course](g.ai)
	g.guards, g.intruders = bttask.Access[Guard](g.ai), bttask.Access[Intruder](g.ai)
	g.targets, g.blows = bttask.Access[Target](g.ai), bttask.Access[Blow](g.ai)
	g.registerLeaves()
	return g
}

// populate posts the guards in rows, and lets in three intruders for every two of them.
func (g *game) populate(tree *bttask.Tree) {
	columns := int(g.size.X / postSpacing)
	for i := range g.agents {
		g.ai.MustStart(g.newGuard(space.V(float64(i%columns)+0.5, float64(i/columns)+0.5).Scale(postSpacing)), tree)
	}
	for range (3*g.agents + 1) / 2 {
		g.letIn(g.world.NewEntity(g.bodies.ID(), g.courses.ID(), g.intruders.ID()))
	}
}

func (g *game) newGuard(post space.Vec2) ecs.Entity {
	guard := g.world.NewEntity(g.courses.ID())
	g.bodies.Set(guard, Body{post})
	g.guards.Set(guard, Guard{post})
	return guard
}

// letIn puts an intruder, unhurt, on a corner between the posts, where no guard at its post sees it.
func (g *game) letIn(intruder ecs.Entity) {
	spot := space.Anywhere(g.ai.Rand(intruder), g.size).Scale(1 / postSpacing)
	spot = space.V(math.Round(spot.X), math.Round(spot.Y)).Scale(postSpacing)
	*g.bodies.Get(intruder), *g.intruders.Get(intruder) = Body{spot}, Intruder{Goal: spot, Health: fullHealth}
}

func (g *game) update() {
	g.look()
	g.ai.Update(&g.world)
	g.sneak()
	g.move()
	g.hurt()
}

func (g *game) look() {
	g.grid.Clear()
	for intruder := range g.intruders.All() {
		g.grid.Add(intruder, g.bodies.Get(intruder).At)
	}
	for guard := range g.guards.All() {
		if nearest, found := g.grid.Nearest(g.bodies.Get(guard).At, sightRange, nil); found {
			g.targets.Set(guard, Target(nearest))
		} else if g.targets.Get(guard) != nil {
			g.targets.Remove(guard)
		}
	}
}

func (g *game) sneak() {
	for entity, intruder := range g.intruders.All() {
		if intruder.Stunned > 0 {
			intruder.Stunned--
			continue
		}
		if g.bodies.Get(entity).At == intruder.Goal {
			intruder.Goal = space.Around(g.ai.Rand(entity), intruder.Goal, postSpacing).Within(g.size)
		}
		*g.courses.Get(entity) = Course{To: intruder.Goal, Speed: intruderSpeed}
	}
}

func (g *game) move() {
	for entity, course := range g.courses.All() {
		body := g.bodies.Get(entity)
		body.At = body.At.Towards(course.To, course.Speed/harness.Rate)
		*course = Course{}
	}
}

// hurt lands all blows before it looks for the beaten, so the order of the guards does not matter.
func (g *game) hurt() {
	for guard, blow := range g.blows.All() {
		victim := g.intruders.Get(blow.Victim)
		victim.Health, victim.Stunned = victim.Health-blow.Damage, stunFrames
		g.blows.Remove(guard)
	}
	g.ai.Flush()
	for entity, intruder := range g.intruders.All() {
		if intruder.Health <= 0 {
			g.letIn(entity)
		}
	}
}
