package bttask_test

// Each test here is a kind of fault that behaviour tree libraries are prone to.
// Those of chance are in random_test.go.

import (
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

func TestHaltReachesATaskThroughAnyNode(t *testing.T) {
	walk := endless("Walk")
	for _, node := range []bp.Node{
		walk, bp.Invert(walk), bp.ForceSuccess(walk), bp.ForceFailure(walk), bp.Forever(walk), bp.Repeat(2, walk), bp.Retry(2, walk),
		bp.UntilFailure(walk), bp.UntilSuccess(walk), bp.Timeout(time.Hour, walk), bp.TimeBox(time.Hour, walk), bp.Delay(0, walk),
		bp.Cooldown(sec, walk), bp.Limit(1, walk), bp.Sequence(walk), bp.Selector(walk), bp.ResumingSequence(walk),
		bp.ShuffledSequence(walk), bp.ShuffledSelector(walk), bp.Random(bp.Weighted(2, walk)), bp.Utility(rated(1, walk)),
		bp.If(bp.Succeed(), walk), bp.ReactiveIf(bp.Succeed(), walk), bp.ReactiveSequence(walk), bp.ReactiveSelector(walk),
		bp.Parallel(bp.Race(walk)), orEnd(bp.State("walk", walk)), bp.Call(bp.NewTree("sub", walk)),
	} {
		plays(t, string(node.Kind), bp.Selector(bp.While(before(2), node), endless("Sit")), "0 +Walk | 2 -Walk +Sit")
	}
}

func TestFinishedTaskIsNotAlsoInterrupted(t *testing.T) {
	steps := bp.Sequence(job("A", 2), say("instant"), endless("B"))
	plays(t, "in a sequence", steps, "0 +A | 2 A:success instant +B")
	plays(t, "under a parallel that ends in the same frame", bp.Race(steps, bp.Wait(2*sec)), "0 +A | 2 A:success instant =success")
	plays(t, "when its agent is stopped before the next update", steps, "0 +A | 2 A:success", stopAt(2))
}

func TestHaltedNodeKeepsNoCountOrDeadline(t *testing.T) {
	haltedInFrame2 := func(node bp.Node) bp.Node { return bp.ReactiveSelector(bp.While(during(2, 3), bp.Idle()), node) }
	plays(t, "retry", haltedInFrame2(bp.Retry(3, failing("A", 1))),
		"0 +A | 1 A:failure +A | 2 A:failure | 3 +A | 4 A:failure +A | 5 A:failure +A | 6 A:failure =failure")
	plays(t, "timeout", haltedInFrame2(bp.Timeout(4*sec, endless("A"))), "0 +A | 2 -A | 3 +A | 7 -A =failure")
	plays(t, "wait", haltedInFrame2(bp.Wait(4*sec)), "7 =success")
	plays(t, "delay", haltedInFrame2(bp.Delay(4*sec, say("a"))), "7 a =success")
	plays(t, "parallel", haltedInFrame2(bp.Parallel(say("a"), bp.Wait(4*sec))), "0 a | 3 a | 7 =success")
}

func TestParallelKeepsAnEarlyResult(t *testing.T) {
	plays(t, "of a task", bp.Parallel(job("A", 1), job("B", 2)), "0 +A +B | 1 A:success | 2 B:success =success")
	plays(t, "of an action, under a guard", bp.While(since(0), bp.Parallel(say("a"), job("B", 2))), "0 a +B | 2 B:success =success")
}

func TestParallelThatCouldNeverEndIsRefused(t *testing.T) {
	for _, n := range []int{0, 3} {
		for _, port := range []string{"successes", "failures"} {
			_, err := newStage(t).Compile(bp.NewTree("t", bp.Parallel(bp.Idle(), bp.Idle()).Set(port, n)))
			assert.ErrorContains(t, err, "t/parallel: "+port+" is")
			assert.ErrorContains(t, err, "must be from 1 to the number of children, 2")
		}
		s := newStage(t)
		s.start(bp.Parallel(bp.Idle(), bp.Idle()).Bind("successes", "n"), bp.Var("n", n))
		s.expect("0 =failure")
	}
}

func TestAgentsShareNoValues(t *testing.T) {
	type pick struct {
		Point uint32 `bt:"point,out"`
	}
	type goTo struct {
		Point uint32 `bt:"point"`
		Route []uint32
		Seen  map[uint32]bool
	}
	s, got := newStage(t), map[ecs.Entity]goTo{}
	picks := bttask.ActionWith(s.Plugin, "Pick", func(run bttask.Run, p *pick) bool { p.Point = run.Agent().ID(); return true })
	goes := bttask.Task[goTo](s.Plugin, "GoTo", nil, bttask.OnStart(func(run bttask.Run, task *goTo) {
		task.Route[0], task.Seen[task.Point] = task.Point, true
		got[run.Agent()] = *task
	}))
	literal := goTo{Route: []uint32{9}, Seen: map[uint32]bool{9: true}}
	other := s.spawn(s.start(
		bp.Sequence(picks.Bind("point", "p"), bp.Wait(sec), goes.With(literal).Bind("point", "p")), bp.Variable{Name: "p"}))
	s.step(2)

	for _, agent := range []ecs.Entity{s.agent, other} {
		id := agent.ID()
		assert.Equal(t, goTo{id, []uint32{id}, map[uint32]bool{9: true, id: true}}, got[agent])
	}
	assert.Equal(t, goTo{Route: []uint32{9}, Seen: map[uint32]bool{9: true}}, literal)
}

func TestBranchesGoOnceWithTheirAgentOrItsTree(t *testing.T) {
	for name, c := range map[string]struct {
		end  func(*stage)
		want string
		left int
	}{
		"removed":          {func(s *stage) { s.Remove(s.agent); s.Remove(s.agent) }, " | 2 -A -B -C H]", 0},
		"stopped":          {func(s *stage) { s.Stop(s.agent); s.Stop(s.agent) }, " | 2 -A -B -C H]", 1},
		"removed by arche": {func(s *stage) { s.world.RemoveEntity(s.agent) }, " | 2 -A -B -C H]", 0},
	} {
		t.Run(name, func(t *testing.T) {
			inEveryMode(t, func(t *testing.T, s *stage) {
				s.start(bp.Parallel(endless("A"), holding("H", bp.Race(endless("B"), endless("C")))))
				s.expect("0 [H +A +B +C"+c.want, cue{2, c.end})
				assert.Equal(t, c.left, s.count())
			})
		})
	}
}

func TestTaskInterruptedBeforeItsSystemSawItIsStopped(t *testing.T) {
	s := newStage(t)
	next := s.compile(job("B", 1))
	swap := s.do("Swap", func(run bttask.Run) { require.NoError(t, s.Start(run.Agent(), next)) })
	s.start(bp.Sequence(swap, job("A", 1))) // had its system seen A, it would have succeeded
	s.expect("0 +A -A | 1 +B | 2 B:success =success")
}

func TestSubtreeCallsShareNothing(t *testing.T) {
	sub := bp.NewTree("sub", bp.Limit(1, bp.Delay(0, bp.Repeat(2, job("A", 1).Bind("Name", "x"))).Bind("duration", "d")),
		bp.Var("x", ""), bp.Var("d", sec))
	x, y := bp.Call(sub).Set("x", "X"), bp.Call(sub).Set("x", "Y").Set("d", 2*sec)
	plays(t, "in turn", bp.Sequence(x, y), "1 +X | 2 X:success +X | 3 X:success | 5 +Y | 6 Y:success +Y | 7 Y:success =success")
	plays(t, "at once", bp.Parallel(x, y), "1 +X | 2 X:success +X +Y | 3 X:success Y:success +Y | 4 Y:success =success")
}

func TestCooldownRunsOnTheClockNotOnVisits(t *testing.T) {
	t.Run("for an agent that seldom thinks", func(t *testing.T) {
		s := newStage(t, bttask.Rate(20))
		s.step(19) // to the agent's turn
		s.SetPace(s.agent, 20)
		s.start(bp.Forever(bp.Cooldown(sec, say("a"))))
		s.step(41)
		assert.Equal(t, "19 a | 39 a | 59 a", s.traced())
	})
	plays(t, "in a branch that is seldom visited", bp.Repeat(3, bp.Sequence(bp.Cooldown(3*sec, say("a")), bp.Wait(3*sec))), "0 a | 3 a | 6 a | 9 =success")
}

func TestResultBelongsToTheStateThatGaveIt(t *testing.T) {
	type shout struct{}
	s := newStage(t)
	a := bttask.Task(s.Plugin, "Shout", func(tasks bttask.Running[shout]) {
		for run := range tasks.All() {
			s.note("shout")
			s.Raise(run.Agent(), "e")
			run.Succeed()
		}
	})
	s.start(orEnd(bp.State("a", a, bp.When(bp.Event("e"), "b")), bp.State("b", endless("B"), bp.On(bp.Success, "a"))))
	s.expect("0 shout | 1 +B")
}

func TestTransitionAskedForOnEntryFollowsTheEntry(t *testing.T) {
	type eager struct{}
	for name, ask := range map[string]func(*stage, bttask.Run){
		"by a result": func(_ *stage, run bttask.Run) { run.Succeed() },
		"by an event": func(s *stage, run bttask.Run) { s.Raise(run.Agent(), "e") },
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t)
			first := bttask.Task[eager](s.Plugin, "Eager", nil,
				bttask.OnStart(func(run bttask.Run, _ *eager) { s.note("+first"); ask(s, run) }),
				bttask.OnStop(func(bttask.Run, *eager, bttask.End) { s.note("first.") }))
			inner := orEnd(bp.State("first", first, bp.On(bp.Success, "second"), bp.When(bp.Event("e"), "second")), bp.State("second", job("B", 1)))
			s.start(bp.Machine(bp.State("out", job("A", 1), bp.On(bp.AnyOutcome, "in")), bp.State("in", inner, bp.On("done", "out"))))
			s.expect("0 +A | 1 A:success +first | 2 first. +B | 3 B:success +A | 4 A:success +first | 5 first. +B | 6 B:success", stopAt(6))
		})
	}
}

func TestTaskMayGiveItsOwnAgentAnotherTree(t *testing.T) {
	type swap struct{}
	inEveryMode(t, func(t *testing.T, s *stage) {
		next := s.compile(job("B", 1))
		task := bttask.Task(s.Plugin, "Swap", func(tasks bttask.Running[swap]) {
			for run := range tasks.All() {
				require.NoError(t, s.Start(run.Agent(), next))
			}
		}, bttask.OnStop(func(_ bttask.Run, _ *swap, end bttask.End) { s.noteEnd("Swap", end) }))
		s.start(bp.Parallel(endless("A"), bp.Delay(2*sec, task)))
		s.expect("0 +A | 3 -A -Swap +B | 4 B:success =success")
		s.assertNothingIsLeft()
	})
}
