package bttask_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/ecs/event"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/components"
)

func TestAMergedMoveShowsNoTaskTransition(t *testing.T) {
	signals := func(options ...bttask.PluginOption) (count int) {
		s := newStage(t, options...)
		signal := ecs.ComponentID[components.TaskTransition](s.world)
		s.listen(event.ComponentAdded, func(e ecs.EntityEvent) {
			if e.Added.Get(signal) {
				count++
			}
		})
		tree := s.compile(bp.Forever(bp.Sequence(job("A", 1), bp.Parallel(job("B", 1), job("C", 2)))))
		for range 10 { // the game spawns and removes in each frame
			s.spawn(tree)
			s.Remove(s.spawn(tree))
			query := s.world.Query(ecs.All())
			s.MustStart(s.agent, tree)
			query.Close()
			s.step(1)
		}
		return count
	}
	assert.Positive(t, signals())
	assert.Zero(t, signals(bttask.Merged()))
	assert.Zero(t, signals(bttask.Merged(), bttask.Detached()))
}

func TestStaggeredSpreadsTheReadingsOfACrowd(t *testing.T) {
	readings := func(options ...bttask.PluginOption) (perFrame []int) {
		s := newStage(t, options...)
		tree := s.compile(bp.While(since(0), bp.Idle()).Every(10 * sec))
		for range 1000 {
			s.spawn(tree)
		}
		s.step(1)
		for range 20 {
			s.reads = 0
			s.step(1)
			perFrame = append(perFrame, s.reads)
		}
		return perFrame
	}
	assert.Equal(t, 1000, slices.Max(readings()))
	spread := readings(bttask.Staggered())
	assert.Equal(t, spread[:10], spread[10:], "each keeps its interval")
	assert.InDeltaSlice(t, slices.Repeat([]int{100}, 20), spread, 5)
}

func TestAStartMayOverruleThePluginsAttachment(t *testing.T) {
	s := newStage(t, bttask.Detached())
	tree, jobs := s.start(endless("A")), bttask.Access[scripted[int]](s.Plugin)
	attached := s.world.NewEntity()
	s.MustStart(attached, tree, bttask.Attached())
	s.step(1)
	assert.Nil(t, jobs.Get(s.agent))
	assert.NotNil(t, jobs.Get(attached))
	assert.Equal(t, 2, s.count(jobs.ID()))
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // pools are emptied by the second
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestAnAgentPaysOnlyForTheSubtreeThatItIsIn(t *testing.T) {
	const agents = 2000
	cost := func(jobs int) (heap, save int) {
		s := newStage(t)
		work := bttask.Task[vigour](s.Plugin, "Work", nil)
		var calls []bp.Node
		for i := range jobs {
			body := bp.Sequence(bp.Retry(3, bp.Timeout(time.Hour, work.Bind("Points", "effort"))), bp.Parallel(bp.Wait(sec), bp.ShuffledSequence(work, work)))
			job := bp.NewTree(fmt.Sprint("job", i), body, bp.Var("effort", 1), bp.Var("spot", [3]float64{}))
			calls = append(calls, bp.Sequence(bp.Compare("job", "==", i), bp.Call(job)))
		}
		tree := s.compile(bp.Forever(bp.Selector(calls...)), bp.Var("job", 0))
		// The first half pays for what all share.
		for range 2 {
			before, err := s.Save()
			require.NoError(t, err)
			heap, save = -liveHeap(), -len(before)
			for i := range agents {
				s.MustStart(s.world.NewEntity(), tree, bttask.Var("job", i%jobs))
			}
			s.step(1)
			heap += liveHeap()
			runtime.KeepAlive(before)
			after, err := s.Save()
			require.NoError(t, err)
			save += len(after)
		}
		return heap / agents, save / agents
	}
	heapOfOne, saveOfOne := cost(1)
	heap, save := cost(100)
	t.Logf("with 1 and 100 jobs, an agent takes %d and %d bytes of heap, and %d and %d of a save", heapOfOne, heap, saveOfOne, save)
	assert.LessOrEqual(t, heap, 2*heapOfOne)
	assert.LessOrEqual(t, save, 2*saveOfOne)
}
