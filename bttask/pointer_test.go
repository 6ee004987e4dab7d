package bttask_test

import (
	"runtime"
	"runtime/debug"
	"strconv"
	"testing"

	"github.com/mlange-42/arche/ecs"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// cargo has one of each kind of reference, to memory that nothing else refers to.
type cargo struct {
	N       int
	Pointer *[4]int
	Slice   []int
	String  string
	Map     map[int]int
}

func cargoLabel(n int) string { return strconv.FormatInt(1e15+int64(n), 10) }

func cargoOf(n int) cargo {
	return cargo{n, &[4]int{n, n, n, n}, []int{n, n, n, n}, cargoLabel(n), map[int]int{0: n}}
}

// check looks at the map last, as reading one that was freed can crash.
func (c *cargo) check(t *testing.T) {
	if want := [4]int{c.N, c.N, c.N, c.N}; *c.Pointer != want || [4]int(c.Slice) != want || c.String != cargoLabel(c.N) || c.Map[0] != c.N {
		t.Fatalf("the cargo of agent %d was corrupted", c.N)
	}
}

type (
	haul     struct{ load cargo }
	sideline struct{}
	squad    struct{ ecs.Relation }
)

// TestPointerComponentsSurviveMoves moves entities while the collector marks.
// The script .ci/unguarded checks that it fails without the guard of package storage.
func TestPointerComponentsSurviveMoves(t *testing.T) {
	// On one processor the collector marks a little at each allocation,
	// and so between the moves, however busy the machine is.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	defer debug.SetGCPercent(debug.SetGCPercent(25))
	t.Run("agents", func(t *testing.T) { moveCargo(t, "agents", false) })
	t.Run("related agents", func(t *testing.T) { moveCargo(t, "agents", true) })
	t.Run("tasks", func(t *testing.T) { moveCargo(t, "tasks", false) })
	t.Run("related tasks", func(t *testing.T) { moveCargo(t, "tasks", true) })
	t.Run("branches", func(t *testing.T) { moveCargo(t, "branches", false) })
}

var litter cargo

func moveCargo(t *testing.T, where string, related bool) {
	const agents, rounds = 6000, 15
	world := ecs.NewWorld()
	ai := bttask.New(&world)
	carried, hauled := bttask.Access[cargo](ai), bttask.Access[haul](ai)
	aside, member := bttask.Access[sideline](ai), bttask.Access[squad](ai)

	// One agent in ten moves in each frame: as its task ends, or by an order.
	root := bttask.Task(ai, "Haul", func(tasks bttask.Running[haul]) {
		for run := range tasks.All() {
			switch agent := run.Agent(); run.Rand().IntN(30) {
			case 0:
				run.Succeed()
			case 1:
				aside.Set(agent, sideline{})
			case 2:
				aside.Remove(agent)
			}
		}
	}, bttask.OnStart(func(run bttask.Run, task *haul) {
		if where != "agents" {
			task.load = cargoOf(int(run.Agent().ID()))
		}
	}))
	if where == "branches" {
		root = bp.Parallel(root)
	}
	tree := ai.MustCompile(bp.NewTree("haul", bp.Forever(root)))
	leaders := []ecs.Entity{world.NewEntity(), world.NewEntity()}
	for i := range agents {
		agent := world.NewEntity()
		if related {
			member.Relate(agent, leaders[i/(agents-10)]) // nearly all in one large archetype, which is not the last
		}
		if where == "agents" {
			carried.Set(agent, cargoOf(int(agent.ID())))
		}
		ai.MustStart(agent, tree)
	}

	for range rounds {
		for range 10 {
			ai.Update(&world)
			for i := range 200 { // drives the collector, and overwrites what it has freed
				litter = cargoOf(-i)
			}
		}
		for _, c := range carried.All() {
			c.check(t)
		}
		for _, h := range hauled.All() {
			if where != "agents" {
				h.load.check(t)
			}
		}
	}
}
