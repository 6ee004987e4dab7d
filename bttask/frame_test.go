package bttask_test

import (
	"slices"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/ecs/event"
	"github.com/mlange-42/arche/listener"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/components"
)

func TestNoFrameIsLostBetweenTasks(t *testing.T) {
	deep := job("B", 1)
	for range 50 {
		deep = bp.Selector(bp.Fail(), bp.Sequence(since(0), deep))
	}
	plays(t, "however far apart they are", bp.Sequence(job("A", 1), deep, job("C", 1)),
		"0 +A | 1 A:success +B | 2 B:success +C | 3 C:success =success")
}

// moves returns the number of times that entities move in each of the next frames.
func (s *stage) moves(frames int) []int {
	counts := make([]int, 0, frames)
	counter := listener.NewCallback(func(*ecs.World, ecs.EntityEvent) { counts[len(counts)-1]++ }, event.All)
	s.world.SetListener(&counter)
	for range frames {
		counts = append(counts, 0)
		s.step(1)
	}
	return counts
}

func TestEntityMovesNoMoreThanItMust(t *testing.T) {
	for name, c := range map[string]struct {
		root bp.Node
		want []int
	}{
		"a task ends with a signal and one exchange": {bp.Sequence(job("A", 2), say("a"), endless("B")), []int{1, 0, 2, 0}},
		"a halt is one exchange":                     {bp.ReactiveIf(before(2), endless("A"), endless("B")), []int{1, 0, 1, 0}},
		"a task of the same type is overwritten":     {bp.ReactiveIf(before(2), endless("A"), endless("C")), []int{1, 0, 0, 0}},
		"instant rounds move nothing":                {bp.Forever(say("a")), []int{1, 0, 0, 0}},
		"nor do waits":                               {bp.Forever(bp.Wait(sec)), []int{1, 0, 0, 0}},
		"nor does a cycle of states":                 {orEnd(bp.State("a", say("a"), bp.On(bp.Success, "a"))), []int{1, 0, 0, 0}},
	} {
		s := newStage(t)
		s.start(c.root)
		assert.Equal(t, c.want, s.moves(4), name)
	}
}

func TestResultTravelsThroughTaskTransition(t *testing.T) {
	s := newStage(t)
	signal := ecs.ComponentID[components.TaskTransition](s.world)
	var added, removed int
	spy := listener.NewCallback(func(_ *ecs.World, e ecs.EntityEvent) {
		if e.Added.Get(signal) {
			added++
		} else if e.Removed.Get(signal) {
			removed++
		}
	}, event.Components)
	s.world.SetListener(&spy)
	s.start(bp.Sequence(job("A", 1), job("B", 1)))
	s.step(3)
	assert.Equal(t, [2]int{2, 2}, [2]int{added, removed})
}

func TestResultsAreHandledLeftToRightNotAsTheyArrive(t *testing.T) {
	// The system of A runs before that of B.
	plays(t, "B first", bp.Parallel(bp.Sequence(job("B", 1), say("b")), bp.Sequence(job("A", 1), say("a"))),
		"0 +B +A | 1 B:success A:success b a =success")
}

func TestAgentsAreSteppedInTheOrderOfTheirIDs(t *testing.T) {
	type other struct{}
	s := newStage(t)
	var agents, stepped []ecs.Entity
	tree := s.compile(bp.Sequence(job("A", 1), s.do("Count", func(run bttask.Run) { stepped = append(stepped, run.Agent()) })))
	for i := range 200 {
		agents = append(agents, s.world.NewEntity())
		if i%3 == 0 {
			s.world.Add(agents[i], ecs.ComponentID[other](s.world))
		}
	}
	for _, agent := range slices.Backward(agents) {
		require.NoError(t, s.Start(agent, tree))
	}
	s.step(2)
	assert.Equal(t, agents, stepped)
	assert.Equal(t, agents, slices.Collect(s.Agents()))
}

func TestFixedClockDoesNotDrift(t *testing.T) {
	s := newStage(t, bttask.Rate(60))
	s.start(bp.Repeat(3, bp.Sequence(bp.Wait(sec), say("a"))))
	s.step(6000)
	assert.Equal(t, "60 a | 120 a | 180 a =success", s.traced())
	assert.Equal(t, 100*sec, s.Now())
	assert.EqualValues(t, 6000, s.Frame())
}

func TestAdvanceTakesFramesOfAnyLength(t *testing.T) {
	type timed struct{}
	s := newStage(t)
	var deltas []float64
	var times []time.Duration
	task := bttask.Task(s.Plugin, "Timed", func(tasks bttask.Running[timed]) {
		for run := range tasks.All() {
			deltas, times = append(deltas, run.Delta()), append(times, run.Now())
		}
	})
	s.start(bp.Sequence(bp.TimeBox(sec, task), say("over")))
	for _, step := range []time.Duration{sec / 4, 0, sec / 2, 2 * sec, sec} {
		s.Advance(step)
	}
	assert.Equal(t, []float64{0.25, 0, 0.5, 2}, deltas)
	assert.Equal(t, []time.Duration{0, sec / 4, sec / 4, 3 * sec / 4}, times)
	assert.Equal(t, "4 over", s.traced())
	assert.Equal(t, 15*sec/4, s.Now())
}

func TestGateHoldsUpdatesAndTheClock(t *testing.T) {
	s, open := newStage(t), false
	remove := s.Gate(func() bool { return open })
	s.start(bp.Forever(say("a")))
	s.step(3)
	assert.Zero(t, s.Now())
	open = true
	s.step(1)
	open = false
	remove()
	s.step(1)
	assert.Equal(t, "0 a | 1 a", s.traced())
}

func TestSystemMayLeaveItsLoopOrGoRoundAgain(t *testing.T) {
	type pair struct{}
	s := newStage(t)
	task := bttask.Task(s.Plugin, "Pair", func(tasks bttask.Running[pair]) {
		for run := range tasks.All() {
			run.Succeed()
			break
		}
		pairs := 0
		for range tasks.All() {
			for range tasks.All() {
				pairs++
			}
		}
		if pairs > 0 {
			s.note("%d", pairs)
		}
	})
	s.start(bp.Parallel(task, task, task))
	s.expect("0 4 | 1 1 | 3 =success")
}

func TestFramesAllocateNothing(t *testing.T) {
	type spot struct{ X, Y float64 }
	type move struct {
		To    spot    `bt:"to"`
		Label string  `bt:"label"`
		Took  float64 `bt:"took,out"`
	}
	type rest struct{}
	world := ecs.NewWorld()
	ai := bttask.New(&world, bttask.Rate(1))
	place, ends := bttask.Access[spot](ai), 0
	moves := bttask.Task(ai, "Move", func(tasks bttask.Running[move]) {
		for run, task := range tasks.All() {
			if task.Took += run.Delta(); task.Took >= 2 {
				place.Set(run.Agent(), spot{X: place.Of(run).X + run.Rand().Float64()})
				ai.Raise(run.Agent(), "moved")
				run.Succeed()
			}
		}
	}, bttask.OnStop(func(bttask.Run, *move, bttask.End) { ends++ })).Bind("to", "spot").Set("label", "text").Bind("took", "took")
	rests := bttask.Task[rest](ai, "Rest", nil)
	sometimes := bttask.Condition(ai, "Sometimes", func(bttask.Run) bool { return ai.Frame()%16 < 3 })
	scope := bttask.Scope(ai, "Scope", func(bttask.Run, *spot) bool { return true }, func(bttask.Run, *spot) {})
	tree := ai.MustCompile(bp.NewTree("all", bp.Forever(bp.ReactiveSelector(
		bp.While(sometimes, rests),
		bp.ShuffledSequence(
			scope.Over(bp.Race(moves, rests)),
			bp.Call(bp.NewTree("nap", bp.Sequence(bp.Assign("n", 2), bp.Repeat(0, bp.WaitBetween(sec, 2*sec)).Bind("count", "n")), bp.Var("n", 0))),
			orEnd(bp.State("a", bp.Timeout(9*sec, moves), bp.When(bp.Event("moved"), "end"), bp.When(bp.Compare("took", ">", 9), "end"))),
		),
	)), bp.Var("took", 0.0)))
	for i := range 300 {
		agent := world.NewEntity(place.ID())
		require.NoError(t, ai.Start(agent, tree, []bttask.StartOption{bttask.Detached()}[:i%2]...))
		ai.SetPace(agent, 1+i%3)
	}
	frames := func() {
		for range 160 {
			ai.Update(&world)
		}
	}
	frames()
	assert.Zero(t, testing.AllocsPerRun(1, frames))
	assert.Greater(t, ends, 10_000)
}

func TestTaskThatCountsDownEndsWhenAWaitWould(t *testing.T) {
	type countdown struct{ For time.Duration }
	for _, d := range []time.Duration{sec / 2, sec / 10, 7 * sec / 60, sec + 1} {
		s := newStage(t, bttask.Rate(60))
		task := bttask.Task(s.Plugin, "Countdown", func(tasks bttask.Running[countdown]) {
			for run, task := range tasks.All() {
				if task.For -= run.DeltaTime(); task.For <= 0 {
					run.Succeed()
				}
			}
		})
		s.start(bp.Parallel(bp.Sequence(task.With(countdown{d}), say("a")), bp.Delay(d, say("b"))))
		s.step(70)
		assert.Regexp(t, `^\d+ a b =success$`, s.traced())
	}
}
