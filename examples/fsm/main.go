// Fsm runs wanderers on a state machine, under arche-model.
//
// A wanderer stands and strolls in turn, and runs at any marked wanderer that it sees.
// The states are in states.go, as plain arche systems, and the sensor is in sight.go.
package main

import (
	"math"
	"time"

	"github.com/mlange-42/arche-model/model"
	"github.com/mlange-42/arche/ecs"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/space"
)

// Body is where an entity is, and the angle at which it looks.
type Body struct {
	At     space.Vec2
	Facing float64
}

type game struct {
	model   *model.Model
	ai      *bttask.Plugin
	machine *bttask.Tree
	size    space.Vec2

	bodies     bttask.Component[Body]
	targets    bttask.Component[Target]
	targetable bttask.Component[Targetable]
}

func newGame(s harness.Settings) *game {
	m := model.New()
	ai := bttask.New(&m.World, s.Options()...)
	g := &game{
		model: m, ai: ai, size: space.Square(s.Agents, 30),
		bodies: bttask.Access[Body](ai), targets: bttask.Access[Target](ai), targetable: bttask.Access[Targetable](ai),
	}

	// The plugin adds and removes the component of an external task. Our own systems do the rest.
	idle := bttask.External[Idle](ai, "Idle", bttask.Outcomes(bp.Success))
	walk := bttask.External[Walk](ai, "Walk", bttask.Outcomes(bp.Success), bttask.OnStart(func(run bttask.Run, _ *Walk) {
		g.bodies.Of(run).Facing = run.Rand().Float64() * 2 * math.Pi
	}))
	chase := bttask.External[Chase](ai, "Chase", bttask.Outcomes(lost, tired))
	hasTarget := bttask.Has[Target](ai, "HasTarget")

	g.machine = ai.MustCompile(bp.NewTree("wanderer", bp.Machine(
		bp.State("idle", idle.With(Idle{For: 2 * time.Second}),
			bp.When(hasTarget, "chase"),
			bp.On(bp.Success, "walk")),
		bp.State("walk", walk.With(Walk{For: 3 * time.Second, Speed: 1}),
			bp.When(hasTarget, "chase"),
			bp.On(bp.Success, "idle")),
		bp.State("chase", chase.With(Chase{For: 5 * time.Second, Speed: 3}),
			bp.On(lost, "idle"),
			bp.On(tired, "idle")),
	)))

	// Sense, decide, act.
	m.AddSystem(&SightSystem{game: g})
	m.AddSystem(ai)
	m.AddSystem(&IdleSystem{game: g})
	m.AddSystem(&WalkSystem{game: g})
	m.AddSystem(&ChaseSystem{game: g})
	m.Initialize()
	return g
}

func (g *game) spawn() ecs.Entity {
	agent := g.model.World.NewEntity()
	random := g.ai.Rand(agent)
	g.bodies.Set(agent, Body{At: space.Anywhere(random, g.size), Facing: random.Float64() * 2 * math.Pi})
	g.ai.MustStart(agent, g.machine)
	return agent
}

var example = harness.Example{
	Name: "fsm", About: "wanderers that stand, stroll and chase what they see",
	Agents: 24, Frames: 1200,
	New: func(s harness.Settings) (*harness.Game, error) {
		g := newGame(s)
		return &harness.Game{
			Populate: func() error {
				for i := range s.Agents {
					if agent := g.spawn(); i%3 == 2 {
						g.targetable.Set(agent, Targetable{})
					}
				}
				return nil
			},
			Update: func() error {
				g.model.Update()
				return nil
			},
			Stages: g.stages(), Legend: legend,
		}, nil
	},
}

func main() { example.Main() }
