package bttask_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/mlange-42/arche-model/model"
	"github.com/mlange-42/arche-model/reporter"
	"github.com/mlange-42/arche-model/resource"
	"github.com/mlange-42/arche-model/system"
	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// lottery is a model in which each agent draws one number.
type lottery struct {
	*model.Model
	ai    *bttask.Plugin
	tree  *bttask.Tree
	draws []uint64
}

func newLottery(options ...bttask.PluginOption) *lottery {
	l := &lottery{Model: model.New()}
	l.ai = bttask.New(&l.World, options...)
	l.tree = l.ai.MustCompile(bp.NewTree("t", bttask.Action(l.ai, "Draw", func(run bttask.Run) bool {
		l.draws = append(l.draws, run.Rand().Uint64())
		return true
	})))
	return l
}

// replicate starts its agents before the model is seeded, and lets the test do more after that.
func (l *lottery) replicate(seed uint64, more func(first ecs.Entity)) []uint64 {
	l.Reset()
	first := l.World.NewEntity()
	l.ai.MustStart(first, l.tree)
	l.ai.MustStart(l.World.NewEntity(), l.tree)
	l.Seed(seed)
	if l.draws = nil; more != nil {
		more(first)
	}
	l.AddSystem(l.ai)
	l.Initialize()
	l.Update()
	return l.draws
}

func TestThePluginFollowsTheModelsSeed(t *testing.T) {
	l := newLottery()
	one, two := l.replicate(1, nil), l.replicate(2, nil)
	assert.NotEqual(t, one[0], two[0])
	assert.NotEqual(t, one[0], one[1])
	assert.Equal(t, one, l.replicate(1, nil))
	assert.Equal(t, ecs.GetResource[resource.Rand](&model.New().Seed(1).World).Uint64(), ecs.GetResource[resource.Rand](&l.World).Uint64(), "the model's own draws")

	early := func(first ecs.Entity) { l.draws = append(l.draws, l.ai.Rand(first).Uint64()) }
	assert.Equal(t, two[0], l.replicate(2, early)[0], "a draw before Initialize")

	reseed := func(first ecs.Entity) { l.ai.Reseed(first, 5) }
	assert.Equal(t, []uint64{l.replicate(1, reseed)[0], two[1]}, l.replicate(2, reseed))
}

func TestASeedThatIsGivenOrLoadedBeatsTheModels(t *testing.T) {
	given, set := newLottery(bttask.Seed(7)), newLottery()
	want := given.replicate(1, nil)
	assert.Equal(t, want, given.replicate(2, nil))
	assert.Equal(t, want, set.replicate(3, func(ecs.Entity) { set.ai.SetSeed(7) }))
	assert.Equal(t, want, set.replicate(4, nil), "after a reset")

	var save []byte
	given.replicate(1, func(ecs.Entity) { save, _ = given.ai.Save() })
	loaded := newLottery()
	assert.Equal(t, want, loaded.replicate(5, func(ecs.Entity) {
		for _, agent := range slices.Collect(loaded.ai.Agents()) {
			loaded.ai.Stop(agent)
		}
		require.NoError(t, loaded.ai.Load(save))
	}))
}

// contest has 200 agents, and notes the order of their steps and runs.
type contest struct {
	*stage
	steps, runs []uint32
}

func newContest(t *testing.T, options ...bttask.PluginOption) *contest {
	c := &contest{stage: newStage(t, append(options, bttask.Shuffled())...)}
	step := c.do("Step", func(run bttask.Run) { c.steps = append(c.steps, run.Agent().ID()) })
	task := bttask.Task(c.Plugin, "Eat", func(tasks bttask.Running[probe]) {
		for run := range tasks.All() {
			c.runs = append(c.runs, run.Agent().ID())
			run.Succeed()
		}
	})
	tree := c.start(bp.Forever(bp.Sequence(step, task)))
	for range 199 {
		c.spawn(tree)
	}
	return c
}

func (c *contest) play(frames int) [2][]uint32 {
	c.steps, c.runs = nil, nil
	c.step(frames)
	return [2][]uint32{c.steps, c.runs}
}

func TestShuffledGivesEveryAgentTheSameChance(t *testing.T) {
	for _, order := range newContest(t).play(100) {
		require.Len(t, order, 200*100)
		var meals [10]int
		for frame := range slices.Chunk(order, 200) {
			assert.Len(t, slices.Compact(slices.Sorted(slices.Values(frame))), 200)
			for _, id := range frame[:100] {
				meals[(id-1)/20]++
			}
		}
		assert.InDeltaSlice(t, slices.Repeat([]int{1000}, 10), meals[:], 85, "four standard deviations")
	}
}

func TestAShuffledOrderDependsOnlyOnTheSeedAndTheFrame(t *testing.T) {
	c := newContest(t)
	first := c.play(2)
	entities := c.world.DumpEntities()
	save, err := c.Save()
	require.NoError(t, err)
	next := c.play(2)
	assert.NotEqual(t, first[0], first[1])
	for k := range first {
		assert.NotEqual(t, first[k], next[k])
		assert.NotEqual(t, first[k], newContest(t, bttask.Seed(1)).play(2)[k])
	}
	for _, mode := range [][]bttask.PluginOption{{bttask.Merged()}, {bttask.Detached()}, {bttask.Merged(), bttask.Detached()}, {bttask.Workers(2)}} {
		assert.Equal(t, first, newContest(t, mode...).play(2))
	}
	c.world.Reset()
	c.world.LoadEntities(&entities)
	require.NoError(t, c.Load(save))
	assert.Equal(t, next, c.play(2))
}

func TestASheepIsEatenOnce(t *testing.T) {
	for _, asks := range []string{"call", "alive(prey)", "has(prey.vigour)", "prey.vigour.Points == 0"} {
		inEveryMode(t, func(_ *testing.T, s *stage) {
			sheep := s.world.NewEntity(bttask.Access[vigour](s.Plugin).ID())
			isThere := bp.Expr(asks)
			if asks == "call" {
				isThere = bttask.Condition(s.Plugin, "There", func(bttask.Run) bool { return s.Alive(sheep) })
			}
			tree := s.compile(bp.Sequence(isThere, s.do("Eat", func(bttask.Run) { s.Remove(sheep) }), say("ate")), bp.Var("prey", sheep))
			s.spawn(tree)
			s.spawn(tree)
			s.expect("0 ate")
		})
	}
}

func TestAnEntityIsNotAliveFromTheMomentOfItsRemoval(t *testing.T) {
	for _, queued := range []bool{false, true} {
		s := newStage(t)
		s.start(bttask.Task[probe](s.Plugin, "Live", nil, bttask.OnStop(func(bttask.Run, *probe, bttask.End) { s.note("%v", s.Alive(s.agent)) })))
		s.step(1)
		query := s.world.Query(ecs.All())
		if queued {
			s.Remove(s.agent)
			assert.False(t, s.Alive(s.agent))
		}
		query.Close()
		s.Remove(s.agent)
		assert.Equal(t, "1 false", s.traced(), "in its own stop hook")
	}
}

func TestACensusCountsAnActionThatRemovesItsAgentAsEnded(t *testing.T) {
	inEveryMode(t, func(t *testing.T, s *stage) {
		census := s.Census()
		tree := s.start(bp.Sequence(s.do("Die", func(run bttask.Run) { s.Remove(run.Agent()) }), say("never")))
		s.step(1)
		// Inside, succeeded, failed, interrupted and seconds, for each node.
		assert.Equal(t, []float64{0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0}, census.Row(tree).Values(s.world))
	})
}

func TestAQueuedRemovalDoesNotDoomTheNextEntityWithThatID(t *testing.T) {
	s := newStage(t)
	query := s.world.Query(ecs.All())
	s.Remove(s.agent)
	query.Close()
	s.world.RemoveEntity(s.agent)
	next := s.world.NewEntity()
	require.Equal(t, s.agent.ID(), next.ID())
	assert.True(t, s.Alive(next))
	assert.False(t, s.Alive(ecs.Entity{}))
}

func TestAStepOfAYearCountsRightlyOrSaysThatItCannot(t *testing.T) {
	const year = 365 * 24 * time.Hour
	s := newStage(t, bttask.TimeStep(year))
	tree, census := s.start(bp.Forever(bp.Wait(10*year))), s.Census()
	s.spawn(tree)
	s.step(292)
	assert.Equal(t, 292*year, s.Now())
	assert.Equal(t, year.Seconds(), s.Delta(s.agent))
	wait := census.Of(tree)[1]
	assert.Equal(t, 2*29, wait.Succeeded)
	assert.Equal(t, 2*292*year.Seconds(), wait.Seconds)
	assert.Equal(t, time.Duration(-1), wait.Total)
	assert.InEpsilon(t, float64(year)*292/29, float64(wait.Mean), 1e-9)
	assert.Contains(t, fmt.Sprint(recovered(func() { s.step(1) })), "past its end")
	assert.Panics(t, func() { bttask.TimeStep(0) })
}

func recovered(do func()) (cause any) {
	defer func() { cause = recover() }()
	do()
	return nil
}

func TestEachCensusHasItsOwnCountsAndAResetClearsThem(t *testing.T) {
	s := newStage(t)
	tree, old := s.start(bp.Forever(bp.Wait(sec))), s.Census()
	s.step(3)
	young := s.Census()
	s.step(1)
	assert.Equal(t, []float64{1, 3, 0, 0, 4}, old.Row(tree, "root.0").Values(nil))
	assert.Equal(t, []float64{1, 1, 0, 0, 1}, young.Row(tree, "root.0").Values(nil))
	s.world.Reset()
	assert.Equal(t, make([]float64, 10), old.Row(tree).Values(nil))

	row := old.Row(tree, "root.0")
	require.NoError(t, s.Reload(bp.NewTree(tree.Name(), bp.Idle())))
	assert.True(t, math.IsNaN(row.Values(nil)[4]))
	assert.Contains(t, recovered(func() { old.Row(tree, "rot") }), `"root"`)
}

func TestACensusGoesToACSVFile(t *testing.T) {
	m, file := model.New(), filepath.Join(t.TempDir(), "census.csv")
	ai := bttask.New(&m.World, bttask.Rate(1))
	tree := ai.MustCompile(bp.NewTree("t", bp.Wait(sec).WithID("nap")))
	ai.MustStart(m.World.NewEntity(), tree)
	m.AddSystem(ai)
	m.AddSystem(&reporter.CSV{File: file, Observer: ai.Census().Row(tree)})
	m.AddSystem(&system.FixedTermination{Steps: 2})
	m.Run()
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, "t,nap.inside,nap.succeeded,nap.failed,nap.interrupted,nap.seconds\n0,1,0,0,0,1\n1,0,1,0,0,1\n", string(text))
}
