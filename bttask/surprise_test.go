package bttask_test

// These tests are about what is shared, deferred or timed: nothing is so by surprise.

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/mlange-42/arche-model/model"
	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/ecs/event"
	"github.com/mlange-42/arche/listener"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/components"
)

type (
	vigour struct{ Points int }
	route  struct{ Stops []int }
	// detour scribbles on its input, and gives it back.
	detour struct {
		Stops []int `bt:"stops"`
		Left  []int `bt:"left,out"`
	}
)

// panicText returns what a call panics with.
func panicText(t *testing.T, call func()) (text string) {
	t.Helper()
	defer func() {
		t.Helper()
		cause := recover()
		require.NotNil(t, cause, "no panic")
		text = fmt.Sprint(cause)
	}()
	call()
	return ""
}

func (s *stage) listen(to event.Subscription, hear func(ecs.EntityEvent)) {
	s.world.SetListener(new(listener.NewCallback(func(_ *ecs.World, e ecs.EntityEvent) { hear(e) }, to)))
}

func TestInputsOutputsAndAssignmentsAreCopies(t *testing.T) {
	inEveryMode(t, func(t *testing.T, s *stage) {
		routes, kept := bttask.Access[route](s.Plugin), []int{0}
		routes.Set(s.agent, route{[]int{1}})
		scribble := func(_ bttask.Run, d *detour) bool {
			d.Stops[0], d.Left = 9, kept
			return true
		}
		task := bttask.Task[detour](s.Plugin, "Task", nil, bttask.OnStart(func(run bttask.Run, d *detour) { scribble(run, d); run.Succeed() }))
		action := bttask.ActionWith(s.Plugin, "Action", scribble)
		s.start(bp.Sequence(
			task.Bind("stops", "route.Stops").Bind("left", "a"), action.Bind("stops", "route.Stops").Bind("left", "b"), bp.Assign("c", bp.Key("route.Stops")),
		), bp.Var("a", []int{}), bp.Var("b", []int{}), bp.Var("c", []int{}))
		s.step(2)
		require.Equal(t, []int{1}, routes.Get(s.agent).Stops)
		kept[0], routes.Get(s.agent).Stops[0] = 9, 9
		status, _ := s.Inspect(s.agent)
		assert.Equal(t, map[string]any{"a": []int{0}, "b": []int{0}, "c": []int{1}}, status.Variables)
	})
}

func TestAGeneratorStaysWithItsEntityOrExpires(t *testing.T) {
	s, twin := newStage(t), newStage(t)
	first, second := s.Rand(s.agent), s.Rand(s.world.NewEntity())
	second.Uint64()
	assert.Equal(t, twin.Rand(twin.agent).Uint64(), first.Uint64())

	var draw func() uint64
	s.start(s.do("Keep", func(run bttask.Run) { draw = run.Rand().Uint64 }))
	s.step(1)
	assert.Contains(t, panicText(t, func() { draw() }), "call Rand again")
}

func TestAComponentOfTheGameIsNotTakenForATask(t *testing.T) {
	const mistake = `the game has given the entity a bttask_test.vigour, which is the type of task "Rest"`
	for _, merged := range [][]bttask.PluginOption{nil, {bttask.Merged()}} {
		s := newStage(t, merged...)
		rest, own := bttask.Task[vigour](s.Plugin, "Rest", nil), bttask.Access[vigour](s.Plugin)
		tree := s.start(bp.Sequence(job("A", 2), rest))
		s.step(1)
		own.Set(s.agent, vigour{7})
		assert.Contains(t, panicText(t, func() { s.step(2) }), mistake)
		assert.ErrorContains(t, s.Start(s.agent, tree), mistake)
		assert.Equal(t, &vigour{7}, own.Get(s.agent))
		s.assertNothingIsLeft()
	}
}

func TestOverwritingAComponentShowsAtOnce(t *testing.T) {
	type strike struct{}
	inEveryMode(t, func(t *testing.T, s *stage) {
		health := bttask.Access[vigour](s.Plugin)
		health.Set(s.agent, vigour{100})
		hit := func(bttask.Run) { health.Set(s.agent, vigour{health.Get(s.agent).Points - 10}) }
		tree := s.compile(bp.Sequence(s.do("Hit", hit), bttask.Task(s.Plugin, "Strike", func(tasks bttask.Running[strike]) {
			for run := range tasks.All() {
				hit(run)
				health.Get(s.agent).Points--
			}
		})))
		for range 3 {
			s.spawn(tree)
		}
		s.step(1)
		assert.Equal(t, 37, health.Get(s.agent).Points)

		for range health.All() {
			health.Remove(s.agent)
			health.Set(s.agent, vigour{1})
			health.Set(s.agent, vigour{2})
		}
		s.Flush()
		assert.Equal(t, &vigour{2}, health.Get(s.agent), "the last order wins")
	})
}

func TestARemovedAgentTakesNoFurtherStep(t *testing.T) {
	type smite struct{}
	inEveryMode(t, func(_ *testing.T, s *stage) {
		s.start(holding("H", bp.Sequence(s.do("Die", func(run bttask.Run) { s.Remove(run.Agent()) }), say("strike"), job("A", 1))))
		s.expect("0 [H H]")
	})
	inEveryMode(t, func(t *testing.T, s *stage) {
		var agents []ecs.Entity
		turns := 0
		tree := s.compile(bttask.Task(s.Plugin, "Smite", func(tasks bttask.Running[smite]) {
			for range tasks.All() {
				turns++
				for _, agent := range agents {
					s.Remove(agent)
				}
			}
		}))
		for range 300 {
			agents = append(agents, s.spawn(tree))
		}
		s.step(1)
		assert.Equal(t, 1, turns)
		s.assertNothingIsLeft()
	})
}

func TestAListenerSeesFilledComponents(t *testing.T) {
	inEveryMode(t, func(t *testing.T, s *stage) {
		jobs, results := bttask.Access[scripted[int]](s.Plugin), bttask.Access[components.TreeResult](s.Plugin)
		cursors, health := bttask.Access[components.TaskTree](s.Plugin), bttask.Access[vigour](s.Plugin)
		var seen []any
		s.listen(event.ComponentAdded, func(e ecs.EntityEvent) {
			switch {
			case e.Added.Get(health.ID()):
				seen = append(seen, health.Get(e.Entity).Points)
			case e.Added.Get(jobs.ID()):
				seen = append(seen, jobs.Get(e.Entity).Name, cursors.Get(e.Entity).Agent)
			case e.Added.Get(results.ID()):
				seen = append(seen, results.Get(e.Entity).Outcome)
			}
		})
		health.Set(s.agent, vigour{5})
		s.start(bp.Sequence(job("A", 1), job("B", 1), failing("C", 1)))
		s.step(4)
		assert.Equal(t, []any{5, "A", s.agent, "C", s.agent, components.Failure}, seen)
	})
}

func TestOutputsThatWouldBeDroppedAreNamed(t *testing.T) {
	inEveryMode(t, func(t *testing.T, s *stage) {
		var ticket bttask.Ticket
		s.start(bttask.Task[vigour](s.Plugin, "Ask", nil, bttask.OnStart(func(run bttask.Run, _ *vigour) { ticket = run.Ticket() })))
		s.step(1)
		s.Finish(ticket, bp.Success, vigour{3})
		assert.Contains(t, panicText(t, func() { s.step(1) }), `port "Points", which is no output`)
		s.Finish(ticket, bp.Success, nil)
		s.expect("2 =success")
	})
}

func TestAFrameEndsThoughASystemPanics(t *testing.T) {
	type broken struct{}
	inEveryMode(t, func(t *testing.T, s *stage) {
		s.spawn(s.compile(bttask.Task(s.Plugin, "Broken", func(bttask.Running[broken]) { panic("again") })))
		s.start(bp.Parallel(job("A", 3), bp.Sequence(bp.Wait(3*sec), say("late"))))
		for range 5 {
			assert.Contains(t, panicText(t, func() { s.step(1) }), "again")
		}
		assert.Equal(t, "0 +A | 3 A:success late", s.traced())
		assert.Equal(t, 5*sec, s.Now())
	})
}

func TestNoTimePassesForAnExternalTaskWhileAGateIsShut(t *testing.T) {
	s, open := newStage(t), true
	s.Gate(func() bool { return open })
	s.start(endless("A"))
	for _, want := range []time.Duration{sec, 0, sec} {
		open = want > 0
		s.step(1)
		assert.Equal(t, want, s.DeltaTime(s.agent))
		assert.Equal(t, want.Seconds(), s.Delta(s.agent))
	}
}

func TestTheRateIsTheModelsUnlessItIsGiven(t *testing.T) {
	for _, c := range []struct {
		tps     float64
		options []bttask.PluginOption
		want    time.Duration
	}{{30, nil, 2 * sec}, {0, nil, sec}, {0.5, nil, 120 * sec}, {30, []bttask.PluginOption{bttask.Rate(10)}, 6 * sec}} {
		m := model.New()
		ai := bttask.New(&m.World, c.options...)
		m.AddSystem(ai)
		m.TPS = c.tps
		m.Initialize()
		for range 60 {
			m.Update()
		}
		assert.Equal(t, c.want, ai.Now(), "at %v", c.tps)
	}
}

func TestTheClockRunsToItsEndAndSaysSo(t *testing.T) {
	inEveryMode(t, func(t *testing.T, s *stage) {
		s.Advance(math.MaxInt64 - 10*sec)
		s.start(bp.Parallel(bp.Sequence(bp.Wait(2*sec), say("soon")), bp.Sequence(bp.Wait(time.Hour), say("never")), bp.Forever(bp.Cooldown(time.Hour, say("once")))))
		s.step(9)
		assert.Contains(t, panicText(t, func() { s.step(1) }), "past its end")
		assert.Contains(t, panicText(t, func() { s.Advance(math.MaxInt64) }), "past its end")
		s.Advance(0)
		assert.Equal(t, "1 once | 3 soon", s.traced())
	})
}

func TestANumberFromAKeyAtTheEdgeOfItsRange(t *testing.T) {
	nan := math.NaN()
	for name, c := range map[string]struct {
		root  bp.Node
		port  string
		value any
		want  string
	}{
		"repeat -3":        {bp.Repeat(1, say("a")), "count", -3, "0 =success"},
		"retry -3":         {bp.Retry(1, say("a")), "count", int8(-3), "0 =failure"},
		"limit -1":         {bp.Limit(1, say("a")), "count", -1, "0 =failure"},
		"a vast limit":     {bp.Limit(1, say("a")), "count", uint64(math.MaxUint64), "0 a =success"},
		"a vast repeat":    {bp.Repeat(1, sayNo("a")), "count", uint64(1 << 63), "0 a =failure"},
		"a negative wait":  {bp.Wait(sec), "duration", time.Duration(math.MinInt64), "0 =success"},
		"a vast wait":      {bp.Wait(sec), "duration", time.Duration(math.MaxInt64), ""},
		"a vast spread":    {bp.WaitBetween(0, sec), "upTo", time.Duration(math.MaxInt64), ""},
		"a vast timeout":   {bp.Timeout(sec, bp.Wait(2*sec)), "duration", time.Duration(math.MaxInt64), "2 =success"},
		"a chance of NaN":  {bp.Chance(1), "probability", nan, "0 =failure"},
		"a chance above 1": {bp.Chance(0), "probability", 2.0, "0 =success"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t)
			s.start(c.root.Bind(c.port, "n"), bp.Variable{Name: "n", Type: fmt.Sprintf("%T", c.value), Initial: c.value})
			s.expect(c.want)
		})
	}
	for weight, want := range map[float64]string{math.Inf(1): "0 a =success", math.MaxFloat64: "0 a =success", math.Inf(-1): "0 b =success", nan: "0 b =success"} {
		s := newStage(t)
		heavy := bp.Weighted(1, say("a")).Bind("weight", "n")
		s.start(bp.Random(heavy, heavy, say("b")), bp.Var("n", weight))
		s.expect(want)
	}
}

func TestAnObserverOfOneAgentEndsWithAReset(t *testing.T) {
	s, one, all := newStage(t), 0, 0
	s.Observe(s.agent, func(bttask.Step) { one++ })
	s.Observe(ecs.Entity{}, func(bttask.Step) { all++ })
	s.world.Reset()
	require.Equal(t, s.agent, s.spawn(s.compile(bp.Idle())))
	s.step(1)
	assert.Equal(t, [2]int{0, 1}, [2]int{one, all})
}

func TestAReloadTakesEffectEverywhere(t *testing.T) {
	inEveryMode(t, func(t *testing.T, s *stage) {
		part := bp.NewTree("part", bp.Sequence(job("A", 2)))
		s.start(bp.Repeat(2, bp.Call(bp.NewTree("between", bp.Call(part)))))
		s.step(1)
		part.Root.Children[0] = job("B", 2) // in place
		s.step(2)
		require.NoError(t, s.Reload(part))
		s.expect("0 +A | 2 A:success +A | 3 -A +B | 5 B:success =success")
	})
}

func TestAQueuedReloadOutlastsAReset(t *testing.T) {
	s := newStage(t)
	tree := s.compile(say("old"))
	query := s.world.Query(ecs.All())
	require.NoError(t, s.Reload(bp.NewTree(tree.Name(), say("new"))))
	query.Close()
	s.world.Reset()
	s.agent = s.spawn(tree)
	s.expect("0 new =success")
}
