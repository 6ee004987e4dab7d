package main

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/mlange-42/arche/ecs"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/space"
)

// Deer is the game's one component.
type Deer struct{ At space.Vec2 }

// Plan waits for the planner's answer. All that the answer depends on is in its ports, and so in its ticket.
type Plan struct {
	From space.Vec2 `bt:"from"`
	To   space.Vec2 `bt:"to,out"`
}

// Walk goes to a place.
type Walk struct {
	To    space.Vec2 `bt:"to"`
	Speed float64    `bt:"speed" default:"2"`
}

// input is what a player does in a frame.
type input struct {
	Verb verb
	At   space.Vec2
}

type verb int

const (
	nothing verb = iota
	release
	catch
	shout
)

const earshot = 5

// game is a simulation that knows nothing of the network.
type game struct {
	world ecs.World
	ai    *bttask.Plugin
	deer  bttask.Component[Deer]
	tree  *bttask.Tree
	size  space.Vec2
	// score lies outside the world, so a snapshot does not hold it.
	score   score
	planner planner
}

type score struct{ Released, Caught int }

func newGame(s harness.Settings) *game {
	g := &game{world: ecs.NewWorld(), size: space.Square(s.Agents, 25)}
	g.ai, g.planner = bttask.New(&g.world, s.Options()...), planner{}
	g.deer = bttask.Access[Deer](g.ai)
	plan := bttask.Task[Plan](g.ai, "Plan", nil, bttask.OnStart(g.askPlanner)).Bind("from", "Deer.At").Bind("to", "goal")
	walk := bttask.Task(g.ai, "Walk", g.walking, bttask.Concurrent()).Bind("to", "goal")
	g.tree = g.ai.MustCompile(bp.NewTree("deer", bp.Forever(bp.ReactiveSelector(
		bp.Sequence(bp.Event("shout"), plan.WithID("startle"), walk.Set("speed", 7.0).WithID("flee")),
		bp.Sequence(
			plan.WithID("plan"),
			bp.Race(walk.WithID("walk"), bp.Wait(2*time.Second)), // its branches are entities, which come and go too
			bp.WaitBetween(time.Second/2, 2*time.Second).WithID("graze"),
		),
	)), bp.Var("goal", space.Vec2{})))
	return g
}

func (g *game) walking(tasks bttask.Running[Walk]) {
	for run, task := range tasks.All() {
		me := g.deer.Of(run)
		if me.At = me.At.Towards(task.To, task.Speed*run.Delta()); me.At == task.To {
			run.Succeed()
		}
	}
}

func (g *game) spawn(at space.Vec2) {
	entity := g.world.NewEntity()
	g.deer.Set(entity, Deer{at})
	g.ai.MustStart(entity, g.tree)
}

// play runs one frame.
func (g *game) play(in input) {
	switch in.Verb {
	case release:
		g.spawn(in.At)
		g.score.Released++
	case catch:
		if nearest := g.nearest(in.At); !nearest.IsZero() {
			g.ai.Remove(nearest)
			g.score.Caught++
		}
	case shout:
		for agent := range g.ai.Agents() {
			if g.deer.Get(agent).At.Dist(in.At) < earshot {
				g.ai.Raise(agent, "shout")
			}
		}
	}
	for ticket, to := range g.planner[g.ai.Frame()] {
		g.ai.Finish(ticket, bp.Success, Plan{To: to})
	}
	g.ai.Update(&g.world)
}

func (g *game) nearest(to space.Vec2) (nearest ecs.Entity) {
	least := math.Inf(1)
	for agent := range g.ai.Agents() {
		if distance := g.deer.Get(agent).At.Dist(to); distance < least {
			nearest, least = agent, distance
		}
	}
	return nearest
}

// planner stands for slow work on another goroutine. It holds the answers, by the frame in which they are due.
// It is not rolled back: a replay finds the answers that it needs under the same tickets, and the others end nothing.
type planner map[int64]map[bttask.Ticket]space.Vec2

const planningFrames = 4

func (g *game) askPlanner(run bttask.Run, task *Plan) {
	due, ticket := g.ai.Frame()+planningFrames, run.Ticket()
	if g.planner[due] == nil {
		g.planner[due] = map[bttask.Ticket]space.Vec2{}
	}
	if _, known := g.planner[due][ticket]; !known {
		random := rand.New(rand.NewPCG(math.Float64bits(task.From.X), math.Float64bits(task.From.Y)))
		g.planner[due][ticket] = space.Around(random, task.From, 6).Within(g.size)
	}
}
