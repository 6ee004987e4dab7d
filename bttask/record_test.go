package bttask_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/recording"
)

// Each call of the condition is either a run or a re-read, by whichever way the guard is read.
func TestTheCensusCountsEveryAnswerOfAGuard(t *testing.T) {
	tick := bp.Forever(bp.Wait(2 * time.Second))
	for name, root := range map[string]func(guard bp.Node) bp.Node{
		"alone": func(g bp.Node) bp.Node { return bp.ReactiveSelector(bp.While(g, bp.Idle()), bp.Idle()) },
		"beside a timer": func(g bp.Node) bp.Node {
			return bp.Parallel(bp.Forever(bp.Selector(bp.While(g, bp.Idle()), bp.Wait(time.Second))), tick)
		},
		"above a timer": func(g bp.Node) bp.Node { return bp.ReactiveSelector(bp.Sequence(g, bp.Idle()), tick) },
		"not flat": func(g bp.Node) bp.Node {
			return bp.ReactiveSelector(bp.Sequence(bp.Chance(1), g, bp.Wait(time.Second)), bp.Idle())
		},
		"at an interval": func(g bp.Node) bp.Node { return bp.ReactiveSelector(bp.While(g, tick), tick).Every(3 * time.Second) },
		"in a wait":      func(g bp.Node) bp.Node { return bp.Parallel(bp.Sequence(bp.WaitUntil(g), bp.Wait(time.Second)), tick) },
	} {
		t.Run(name, func(t *testing.T) {
			world := ecs.NewWorld()
			ai, answers := bttask.New(&world, bttask.Rate(1)), map[bool]int{}
			guard := bttask.Condition(ai, "Guard", func(run bttask.Run) bool {
				holds := (ai.Frame()+int64(run.Agent().ID()))%10 < 4
				answers[holds]++
				return holds
			})
			tree, census := ai.MustCompile(bp.NewTree("watch", bp.Forever(root(guard)))), ai.Census()
			for range 5 {
				ai.MustStart(world.NewEntity(), tree)
			}
			for range 50 {
				ai.Update(&world)
			}
			for _, count := range census.Of(tree) {
				if count.Name == "Guard" {
					assert.Positive(t, count.RereadHeld+count.RereadFailed)
					assert.Equal(t, answers, map[bool]int{true: count.Succeeded + count.RereadHeld, false: count.Failed + count.RereadFailed})
				} else {
					assert.Zero(t, count.RereadHeld+count.RereadFailed)
				}
			}
		})
	}
}

func TestRecordingAllocatesNothing(t *testing.T) {
	world := ecs.NewWorld()
	ai := bttask.New(&world, bttask.Rate(1))
	tree := ai.MustCompile(bp.NewTree("busy", bp.Forever(bp.ReactiveSelector(
		bp.While(bp.Expr(`now() % 5s == 0s && mood != "calm"`), bp.Idle()),
		bp.Utility(bp.Scored(bp.Expr("len(mood)"), bp.Sequence(bp.Raise("sigh"), bp.Assign("mood", "cross"), bp.Wait(time.Second))), bp.Scored(bp.Expr("-1"), bp.Event("sigh"))),
	)), bp.Var("mood", "cross")))
	for range 50 {
		ai.MustStart(world.NewEntity(), tree)
	}
	ai.Record(64 << 10)
	// The first run, which is not counted, has gone round the ring too.
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		for range 500 {
			ai.Update(&world)
		}
	}))
}

func TestARecordingIsWrittenOnAPanic(t *testing.T) {
	world, path := ecs.NewWorld(), filepath.Join(t.TempDir(), "crash.rec")
	ai := bttask.New(&world, bttask.Rate(1))
	recorder := ai.Record(1 << 20)
	trip := bttask.Action(ai, "Trip", func(bttask.Run) bool {
		_, err := recorder.WriteTo(io.Discard)
		panic(err)
	})
	ai.MustStart(world.NewEntity(), ai.MustCompile(bp.NewTree("walk", bp.Sequence(bp.Wait(3*time.Second), trip))))
	play := func(frames int) {
		defer recorder.WriteOnPanic(path)
		for range frames {
			ai.Update(&world)
		}
	}
	play(2)
	assert.NoFileExists(t, path)
	assert.Panics(t, func() { play(5) })

	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	rec, err := recording.Read(file)
	require.NoError(t, err)
	assert.EqualValues(t, 3, rec.Last())
	assert.Regexp(t, "panic in walk/.*Trip.*, agent 1 .*cannot be written inside a leaf or hook", rec.Panic)
}

func TestARecorderIsUsedWrongly(t *testing.T) {
	world := ecs.NewWorld()
	ai := bttask.New(&world)
	assert.PanicsWithValue(t, "bttask: a recorder takes from 64 KiB to 1 GiB, such as 16<<20, not 16 bytes", func() { ai.Record(16) })
	first := ai.Record(1 << 20)
	assert.PanicsWithValue(t, "bttask: the plugin has a recorder already", func() { ai.Record(1 << 20) })
	assert.ErrorIs(t, first.WriteFile(filepath.Join(t.TempDir(), "no", "folder")), os.ErrNotExist)
	first.Close()
	second := ai.Record(1 << 20)
	first.Close()
	_, err := first.WriteTo(io.Discard)
	assert.EqualError(t, err, "the recorder was closed")
	_, err = second.WriteTo(io.Discard)
	assert.NoError(t, err)
}
