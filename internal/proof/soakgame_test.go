package proof

import (
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/components"
)

// Cargo is heap data that only a component, task or variable keeps alive.
// All its parts repeat one number, so memory that was freed and reused shows.
type Cargo struct {
	Number int
	Box    *[4]int
	Label  string
}

func newCargo(number int) Cargo {
	return Cargo{number, &[4]int{number, number, number, number}, strconv.Itoa(number)}
}

type (
	Hauler struct{ Cargo Cargo }
	haul   struct {
		Cargo Cargo `bt:"cargo,inout"`
		Left  int   `bt:"-"`
	}
	Carry haul
	Stack haul
)

// soakGame is the game of the soak test. It keeps no pointer to any cargo.
type soakGame struct {
	t      testing.TB
	random *rand.Rand
	world  *ecs.World
	ai     *bttask.Plugin
	hauler bttask.Component[Hauler]
	trees  []*bttask.Tree
	// edition picks the version of the trees.
	edition int

	agents                                 []ecs.Entity
	spawned, starts, stops, berths         int
	plainRemovals, reloads, saves, corrupt int
}

func newSoakGame(t testing.TB, agents int) *soakGame {
	h := &soakGame{t: t, random: rand.New(new(splitMix(1))), agents: make([]ecs.Entity, agents)}
	h.open()
	for i := range h.agents {
		h.spawn(i)
	}
	return h
}

// open makes a new world and plugin.
func (h *soakGame) open() {
	h.world = new(ecs.NewWorld())
	h.ai = bttask.New(h.world, bttask.Rate(rate))
	h.hauler = bttask.Access[Hauler](h.ai)
	registerHaul[Carry](h, "Carry")
	registerHaul[Stack](h, "Stack")
	bttask.Scope(h.ai, "Berth", func(run bttask.Run, berth *haul) bool {
		berth.Cargo = newCargo(h.hauler.Of(run).Cargo.Number)
		h.berths++
		return true
	}, func(_ bttask.Run, berth *haul) {
		h.check(berth.Cargo, berth.Cargo.Number)
		h.berths--
	})
	h.trees = nil
	for _, tree := range h.blueprints() {
		h.trees = append(h.trees, h.ai.MustCompile(tree))
	}
}

func registerHaul[T Carry | Stack](h *soakGame, name string) {
	bttask.Task(h.ai, name, func(tasks bttask.Running[T]) {
		for run, task := range tasks.All() {
			t, own := haul(*task), h.hauler.Of(run).Cargo
			h.check(own, own.Number)
			h.check(t.Cargo, own.Number)
			if t.Left--; t.Left == 0 {
				run.Succeed()
			}
			*task = T(t)
		}
	}, bttask.OnStart(func(run bttask.Run, task *T) {
		number := h.hauler.Of(run).Cargo.Number
		h.check(haul(*task).Cargo, number)
		*task = T(haul{Cargo: newCargo(number), Left: 1 + run.Rand().IntN(20)})
		h.starts++
	}), bttask.OnStop(func(_ bttask.Run, task *T, _ bttask.End) {
		h.check(haul(*task).Cargo, haul(*task).Cargo.Number)
		h.stops++
	}))
}

func (h *soakGame) check(c Cargo, number int) {
	if n, _ := strconv.Atoi(c.Label); n != number || c.Number != number || *c.Box != [4]int{n, n, n, n} {
		h.corrupt++
	}
}

// blueprints returns one of two editions, which differ in nodes that agents stand on and inside.
func (h *soakGame) blueprints() []*bp.Tree {
	carry, stack := bp.Leaf("Carry").Bind("cargo", "load"), bp.Leaf("Stack").Bind("cargo", "Hauler.Cargo")
	rest, unload := bp.WaitBetween(step, 3*time.Second), bp.Leaf("Berth").Over(bp.Race(stack, bp.Sequence(carry, stack), bp.Wait(time.Second)))
	if h.edition%2 == 1 {
		rest, unload = bp.Timeout(time.Second, rest), bp.Parallel(bp.Leaf("Berth").Over(carry), stack)
	}
	load := bp.Var("load", Cargo{})
	return []*bp.Tree{
		bp.NewTree("docker", bp.Forever(bp.ReactiveSelector(
			bp.Sequence(bp.Event("horn"), bp.Uninterruptible(carry)),
			bp.Sequence(carry, unload, rest),
		)), load),
		bp.NewTree("crane", bp.Machine(
			bp.State("lift", bp.Timeout(time.Second, stack), bp.On(success, "swing"), bp.On(failure, "rest")),
			bp.State("swing", unload, bp.When(bp.Event("horn"), "lift")),
			bp.State("rest", rest),
			bp.On(bp.AnyOutcome, "lift").After(step),
		), load),
	}
}

func (h *soakGame) spawn(i int) {
	h.spawned++
	h.agents[i] = h.world.NewEntity()
	h.hauler.Set(h.agents[i], Hauler{newCargo(h.spawned)})
	h.start(h.agents[i])
}

func (h *soakGame) start(agent ecs.Entity) {
	options := []bttask.StartOption{bttask.Var("load", newCargo(h.hauler.Get(agent).Cargo.Number))}
	if h.random.IntN(5) == 0 {
		options = append(options, bttask.Detached())
	}
	h.ai.MustStart(agent, h.trees[h.random.IntN(len(h.trees))], options...)
}

// churn does something to one agent in fifty.
func (h *soakGame) churn() {
	for range len(h.agents) / 50 {
		i := h.random.IntN(len(h.agents))
		switch agent := h.agents[i]; h.random.IntN(10) {
		case 0:
			h.ai.Remove(agent)
			h.spawn(i)
		case 1:
			h.removePlainly(agent)
			h.spawn(i)
		case 2:
			h.start(agent)
		case 3:
			h.ai.Pause(agent)
		case 4, 5, 6:
			h.ai.Resume(agent)
		case 7:
			h.ai.SetPace(agent, 1+h.random.IntN(4))
		default:
			h.ai.Raise(agent, "horn")
		}
	}
}

// removePlainly uses arche's own call, which could corrupt the row that fills the gap
// in its archetype. So it first moves the agent to an archetype of its own.
func (h *soakGame) removePlainly(agent ecs.Entity) {
	type doomed struct{}
	bttask.Access[doomed](h.ai).Set(agent, doomed{})
	h.world.RemoveEntity(agent)
	h.plainRemovals++
}

func (h *soakGame) tasksOf(agent ecs.Entity) (tasks int) {
	status, _ := h.ai.Inspect(agent)
	for _, branch := range status.Branches {
		if branch.Task != nil {
			tasks++
		}
	}
	return tasks
}

func (h *soakGame) reload() {
	h.edition++
	for _, tree := range h.blueprints() {
		require.NoError(h.t, h.ai.Reload(tree))
	}
	h.reloads++
}

func (h *soakGame) save(andLoad bool) {
	data, err := h.ai.Save()
	require.NoError(h.t, err)
	if h.saves++; andLoad {
		h.load(data)
	}
}

func (h *soakGame) load(data []byte) {
	entities, haulers := h.world.DumpEntities(), h.hauler
	h.open()
	h.world.LoadEntities(&entities)
	for _, agent := range h.agents {
		h.hauler.Set(agent, *haulers.Get(agent))
	}
	require.NoError(h.t, h.ai.Load(data))
}

// audit accounts exactly for every entity, row, task and scope.
func (h *soakGame) audit() (entities, memory int) {
	require.Zero(h.t, h.corrupt, "checks that found corrupt cargo")
	tasks, berths, branches := 0, 0, 0
	for _, agent := range h.agents {
		status, _ := h.ai.Inspect(agent)
		h.check(status.Variables["load"].(Cargo), h.hauler.Get(agent).Cargo.Number)
		tasks += h.tasksOf(agent)
		for _, branch := range status.Branches {
			if h.world.Has(branch.Runner, ecs.ComponentID[components.Branch](h.world)) {
				branches++
			}
			for _, id := range branch.Path {
				if status.Tree.Node(id).Name == "Berth" {
					berths++
				}
			}
		}
	}
	require.Equal(h.t, h.starts, h.stops+tasks, "starts against stops and tasks that run")
	require.Equal(h.t, berths, h.berths, "scopes that are held")
	require.Equal(h.t, len(h.agents)+branches, countEntities(h.world), "entities")
	require.LessOrEqual(h.t, blocks(h.world), 2*len(h.agents)+tasks, "blocks of memory")
	return len(h.agents) + branches, blocks(h.world)
}
