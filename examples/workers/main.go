// Workers is a mine. Each worker reserves an ore patch, has a goroutine find the
// way, digs, and carries the ore home. At any moment it may get a new order or be
// killed, and far from the camera it thinks ten times less often.
package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/space"
)

var example = harness.Example{
	Name:   "workers",
	About:  "reservations, paths from goroutines, new orders, deaths and slow thinkers",
	Agents: 12, Frames: 30 * harness.Rate,
	New: newGame,
}

func main() { example.Main() }

const (
	farPace   = 10
	breakTime = 1500 * time.Millisecond
	breakGap  = 12 * time.Second
)

// Worker is an agent's body.
type Worker struct {
	At, Home space.Vec2
	Loaded   bool
	Far      bool
}

// Order is where the player last sent a worker.
type Order struct{ To space.Vec2 }

// Patch is ore that one worker may dig at a time.
type Patch struct {
	At     space.Vec2
	Holder ecs.Entity
}

func behaviour(l leaves) *blueprint.Tree {
	travel := blueprint.Call(blueprint.NewTree("travel", blueprint.Sequence(
		l.findPath.Bind("to", "goal").Bind("path", "path"),
		l.walk.Bind("path", "path"),
	), blueprint.Var("goal", space.Vec2{}), blueprint.Var[[]space.Vec2]("path", nil)))

	deliver := blueprint.Sequence(
		blueprint.Compare("Worker.Loaded", "==", true),
		travel.Bind("goal", "Worker.Home").WithID("homeward"),
		l.unload,
		blueprint.ForceSuccess(blueprint.Cooldown(breakGap, blueprint.Wait(breakTime).WithID("break"))))
	// The patch is held for just as long as the worker is inside this scope, however it leaves.
	fetch := l.reserve.Bind("at", "patch").WithID("fetch").Over(
		blueprint.Sequence(travel.Bind("goal", "patch").WithID("outward"), l.dig))
	work := blueprint.Forever(blueprint.Selector(deliver, fetch, blueprint.Wait(time.Second)))

	return blueprint.NewTree("worker", blueprint.Machine(
		blueprint.State("working", work),
		blueprint.State("obeying", travel.Bind("goal", "Order.To").WithID("errand"),
			blueprint.On(blueprint.AnyOutcome, "working")),
		// From any state; without Restart, a second order would not replace the first.
		blueprint.When(blueprint.Event("order"), "obeying").Restart(),
	), blueprint.Var("patch", space.Vec2{}))
}

type mine struct {
	leaves
	world  ecs.World
	ai     *bttask.Plugin
	tree   *bttask.Tree
	random *rand.Rand

	workers bttask.Component[Worker]
	orders  bttask.Component[Order]
	patches bttask.Component[Patch]

	land     *land
	ore      *space.Grid
	crew     []ecs.Entity
	searches []search
	graves   []grave

	tally struct{ reserved, released, delivered, orders int }
}

// grave is where and when a worker died.
type grave struct {
	at   space.Vec2
	time time.Duration
}

func newMine(settings harness.Settings) *mine {
	m := &mine{world: ecs.NewWorld(), random: rand.New(rand.NewPCG(settings.Seed, settings.Seed))}
	m.ai = bttask.New(&m.world, settings.Options()...)
	m.land = newLand(settings.Agents, m.random)
	m.ore = space.NewGrid(m.land.size(), campSide/2)
	m.workers = bttask.Access[Worker](m.ai)
	m.orders = bttask.Access[Order](m.ai)
	m.patches = bttask.Access[Patch](m.ai)
	m.leaves = m.register()
	m.tree = m.ai.MustCompile(behaviour(m.leaves))
	return m
}

// populate shares the workers out among the camps, with a patch for each.
func (m *mine) populate(workers int) {
	for i := range workers {
		home := m.land.camps[i%len(m.land.camps)]
		m.addPatch(home)
		m.crew = append(m.crew, m.hire(home))
	}
}

func (m *mine) addPatch(camp space.Vec2) {
	for {
		at := m.land.openSpot(m.random, camp)
		if _, crowded := m.ore.Nearest(at, 1, nil); !crowded {
			patch := m.world.NewEntity()
			m.patches.Set(patch, Patch{At: at})
			m.ore.Add(patch, at)
			return
		}
	}
}

func (m *mine) hire(home space.Vec2) ecs.Entity {
	agent := m.world.NewEntity()
	m.workers.Set(agent, Worker{At: home, Home: home})
	m.ai.MustStart(agent, m.tree)
	return agent
}

func (m *mine) send(agent ecs.Entity, to space.Vec2) {
	m.tally.orders++
	m.orders.Set(agent, Order{To: to})
	m.ai.Raise(agent, "order")
}

// meddle stands in for the player and the enemy. Neither cares what a worker is doing.
func (m *mine) meddle() {
	const secondsPerOrder, secondsPerDeath = 30, 80 // for each worker, on average
	for i, agent := range m.crew {
		worker := *m.workers.Get(agent)
		switch {
		case m.random.IntN(secondsPerOrder*harness.Rate) == 0:
			m.send(agent, m.land.openSpot(m.random, worker.Home))
		case m.random.IntN(secondsPerDeath*harness.Rate) == 0:
			m.graves = append(m.graves, grave{worker.At, m.ai.Now()})
			m.ai.Remove(agent)
			m.crew[i] = m.hire(worker.Home)
		}
	}
}

// camera circles over the mine.
func (m *mine) camera() (centre space.Vec2, radius float64) {
	size := m.land.size()
	return size.Scale(0.5).Add(space.Polar(m.ai.Now().Seconds()/5, size.X/5)), size.X / 3
}

func (m *mine) setPaces() {
	centre, radius := m.camera()
	for agent, worker := range m.workers.All() {
		switch far := worker.At.Dist(centre) > radius; {
		case far && !worker.Far:
			worker.Far = true
			m.ai.SetPace(agent, farPace)
		case !far && worker.Far:
			worker.Far = false
			m.ai.SetPace(agent, 1)
		}
	}
}

func (m *mine) update() {
	m.meddle()
	m.setPaces()
	m.deliverPaths()
	m.ai.Update(&m.world)
}

func (m *mine) summary(out io.Writer) {
	held := 0
	for _, patch := range m.patches.All() {
		if !patch.Holder.IsZero() {
			held++
		}
	}
	fmt.Fprintf(out, "Loads delivered: %d. Orders: %d. Deaths: %d.\n", m.tally.delivered, m.tally.orders, len(m.graves))
	fmt.Fprintf(out, "Reservations: %d made, %d released, %d still held.\n", m.tally.reserved, m.tally.released, held)
}

func newGame(settings harness.Settings) (*harness.Game, error) {
	m := newMine(settings)
	return &harness.Game{
		Stages:   []harness.Stage{{Title: "workers", World: &m.world, AI: m.ai, Size: m.land.size(), Draw: m.draw}},
		Legend:   legend,
		Populate: func() error { m.populate(settings.Agents); return nil },
		Update:   func() error { m.update(); return nil },
		Summary:  m.summary,
	}, nil
}
