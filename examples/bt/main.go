// Bt runs travellers on a behaviour tree, in a bare game loop.
//
// Each picks berries near its home and sets out for the market. One that does
// not get there in five seconds gives up, and eats the berries at home.
package main

import (
	"time"

	"github.com/mlange-42/arche/ecs"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/space"
)

// Traveller is an ordinary component. A tree can name its fields, as in "Traveller.Home".
type Traveller struct {
	At, Home space.Vec2
	Berries  int
}

// GoTo is a task: a component that an agent has only while it walks.
// Its fields are ports, which the tree sets when the task starts.
type GoTo struct {
	Target bp.Optional[space.Vec2] `bt:"target" doc:"Where to go. If omitted, somewhere nearby."`
	Speed  float64                 `bt:"speed" default:"2"`
	Limit  time.Duration           `bt:"limit" default:"5s" doc:"The time after which it fails."`
}

// Pick is the task of picking one berry.
type Pick struct {
	For time.Duration `bt:"for" default:"750ms"`
}

// Sell is the task of selling all berries.
type Sell struct {
	For time.Duration `bt:"for" default:"1.5s"`
}

const nearby = 4

type game struct {
	world        ecs.World
	ai           *bttask.Plugin
	travellers   bttask.Component[Traveller]
	size, market space.Vec2

	goTo, pick, sell bp.Node
}

func newGame(s harness.Settings) *game {
	g := &game{world: ecs.NewWorld(), size: space.Square(s.Agents, 40)}
	g.market = g.size.Scale(0.5)
	g.ai = bttask.New(&g.world, s.Options()...)
	g.travellers = bttask.Access[Traveller](g.ai)

	// Registering a task with its system returns a node to build trees from.
	g.goTo = bttask.Task(g.ai, "GoTo", g.walking, bttask.OnStart(g.setOut))
	g.pick = bttask.Task(g.ai, "Pick", g.picking)
	g.sell = bttask.Task(g.ai, "Sell", g.selling)
	return g
}

func (g *game) tree() *bp.Tree {
	goNearby := g.goTo
	goToMarket := g.goTo.Set("target", g.market)
	goHome := bp.Retry(3, g.goTo.Bind("target", "Traveller.Home"))
	eat := bp.Assign("Traveller.Berries", 0)

	return bp.NewTree("traveller", bp.Forever(bp.Sequence(
		bp.Repeat(2, bp.Sequence(goNearby, g.pick)),
		bp.Selector(
			bp.Sequence(goToMarket, g.sell, goHome),
			bp.Sequence(goHome, eat),
		),
		bp.WaitBetween(time.Second, 3*time.Second),
	)))
}

// setOut runs once as GoTo starts. The agent's own random stream keeps runs repeatable.
func (g *game) setOut(run bttask.Run, task *GoTo) {
	if !task.Target.Given {
		task.Target = bp.Some(space.Around(run.Rand(), g.travellers.Of(run).At, nearby).Within(g.size))
	}
}

// walking is the system of GoTo. It runs once a frame and meets only the agents that walk.
func (g *game) walking(tasks bttask.Running[GoTo]) {
	for run, task := range tasks.All() {
		me := g.travellers.Of(run)
		me.At = me.At.Towards(task.Target.Value, task.Speed*run.Delta())
		if task.Limit -= run.DeltaTime(); task.Limit <= 0 {
			run.Fail()
		} else if me.At == task.Target.Value {
			run.Succeed()
		}
	}
}

func (g *game) picking(tasks bttask.Running[Pick]) {
	for run, task := range tasks.All() {
		if task.For -= run.DeltaTime(); task.For <= 0 {
			g.travellers.Of(run).Berries++
			run.Succeed()
		}
	}
}

func (g *game) selling(tasks bttask.Running[Sell]) {
	for run, task := range tasks.All() {
		if task.For -= run.DeltaTime(); task.For <= 0 {
			g.travellers.Of(run).Berries = 0
			run.Succeed()
		}
	}
}

var example = harness.Example{
	Name: "bt", About: "travellers that pick berries and try to reach the market in time",
	Agents: 20, Frames: 1800, Saves: true,
	New: func(s harness.Settings) (*harness.Game, error) {
		g := newGame(s)
		tree := g.ai.MustCompile(g.tree()) // once, for all agents
		return &harness.Game{
			Populate: func() error {
				for range s.Agents {
					agent := g.world.NewEntity()
					home := space.Anywhere(g.ai.Rand(agent), g.size)
					g.travellers.Set(agent, Traveller{At: home, Home: home})
					g.ai.MustStart(agent, tree)
				}
				return nil
			},
			Update: func() error {
				g.ai.Update(&g.world)
				return nil
			},
			Stages: g.stages(), Legend: legend,
		}, nil
	},
}

func main() { example.Main() }
