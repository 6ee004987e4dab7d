package bttask_test

import (
	"slices"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/components"
)

// probe is a task whose behaviour each test gives.
type probe struct{ N int }

// probe registers it, with a system that calls each for every run. It is traced as P.
func (s *stage) probe(each func(bttask.Run, *probe)) bp.Node {
	return bttask.Task(s.Plugin, "Probe", func(tasks bttask.Running[probe]) {
		for run, task := range tasks.All() {
			each(run, task)
		}
	},
		bttask.OnStart(func(bttask.Run, *probe) { s.note("+P") }),
		bttask.OnStop(func(_ bttask.Run, _ *probe, end bttask.End) { s.noteEnd("P", end) }))
}

// inQuery calls a function while the world is locked.
func (s *stage) inQuery(do func()) {
	query := s.world.Query(ecs.All())
	defer query.Close()
	do()
}

func TestOnlyTheFirstResultOfARunCounts(t *testing.T) {
	s := newStage(t)
	s.start(bp.Selector(s.probe(func(run bttask.Run, _ *probe) { run.Fail(); run.Succeed() }), job("A", 2)))
	s.expect("0 +P | 1 P:failure +A | 3 A:success =success")
}

func TestResultFromAStopHookReachesNoSuccessor(t *testing.T) {
	s := newStage(t)
	task := bttask.Task[probe](s.Plugin, "Late", nil, bttask.OnStop(func(run bttask.Run, _ *probe, _ bttask.End) { run.Fail() }))
	s.start(bp.Repeat(2, bp.TimeBox(3*sec, task)))
	s.expect("6 =success")
}

func TestTaskEndedByItsStartHookIsNotSeenByItsSystem(t *testing.T) {
	s := newStage(t)
	s.start(bttask.Task(s.Plugin, "Quick", func(tasks bttask.Running[probe]) {
		for range tasks.All() {
			s.note("seen")
		}
	}, bttask.OnStart(func(run bttask.Run, _ *probe) { run.Fail() })))
	s.expect("1 =failure")
}

func TestTaskStartsFromScratchWhenItFollowsItself(t *testing.T) {
	s := newStage(t)
	s.start(bp.Repeat(2, s.probe(func(run bttask.Run, task *probe) {
		if task.N++; task.N == 2 {
			run.Succeed()
		}
	})))
	s.expect("0 +P | 2 P:success +P | 4 P:success =success")
}

func TestEndedAgentIsIdleAndItsResultCanBeQueried(t *testing.T) {
	s := newStage(t)
	result := bttask.Access[components.TreeResult](s.Plugin)
	tree := s.start(bp.While(since(0), job("A", 1, "left")))
	s.expect("0 +A | 1 A:left =left")
	assert.Equal(t, 2, s.reads)
	assert.Equal(t, &components.TreeResult{Outcome: components.CodeOf("left")}, result.Get(s.agent))
	assert.False(t, s.IsRunning(s.agent, bp.Leaf("Fork")))

	require.NoError(t, s.Start(s.agent, tree))
	_, ended := s.Result(s.agent)
	assert.False(t, ended)
	assert.Nil(t, result.Get(s.agent))
}

func TestStopLeavesTheEntityAsItWas(t *testing.T) {
	for frames := range 4 {
		s := newStage(t)
		s.start(bp.Sequence(job("A", 1), job("B", 1)))
		s.step(frames)
		s.Stop(s.agent)
		assert.Equal(t, ecs.All(), s.world.Mask(s.agent), "after %d frames", frames)
		assert.Empty(t, slices.Collect(s.Agents()))
		s.assertNothingIsLeft()
	}
}

func TestNewStartForgetsWhatNodesRemember(t *testing.T) {
	s := newStage(t)
	tree := s.start(bp.Limit(1, bp.Cooldown(99*sec, bp.ResumingSequence(say("a"), sayNo("b")))))
	s.step(2)
	require.NoError(t, s.Start(s.agent, tree))
	s.ended = false
	s.expect("0 a b =failure | 2 a b =failure")
}

func TestOrdersWaitWhileTheWorldIsLocked(t *testing.T) {
	s := newStage(t)
	s.start(endless("A"))
	s.step(1)
	s.inQuery(func() {
		s.Remove(s.agent)
		s.Flush()
	})
	assert.True(t, s.world.Alive(s.agent))
	s.Flush()
	assert.False(t, s.world.Alive(s.agent))
	assert.Equal(t, "0 +A | 1 -A", s.traced())
}

func TestLastOrderWinsButRemovalIsFinal(t *testing.T) {
	for name, c := range map[string]struct {
		orders []string
		want   string
	}{
		"two starts":    {[]string{"B", "C"}, "0 +A | 1 -A +C"},
		"start, stop":   {[]string{"B", "stop"}, "0 +A | 1 -A"},
		"stop, start":   {[]string{"stop", "B"}, "0 +A | 1 -A +B"},
		"remove, start": {[]string{"remove", "B"}, "0 +A | 1 -A"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t)
			trees := map[string]*bttask.Tree{"B": s.compile(endless("B")), "C": s.compile(endless("C"))}
			s.start(endless("A"))
			s.step(1)
			s.inQuery(func() {
				for _, order := range c.orders {
					switch order {
					case "stop":
						s.Stop(s.agent)
					case "remove":
						s.Remove(s.agent)
					default:
						require.NoError(t, s.Start(s.agent, trees[order]))
					}
				}
			})
			s.expect(c.want)
			assert.Equal(t, c.orders[0] != "remove", s.world.Alive(s.agent))
		})
	}
}

func TestOrderFromAnActionAppliesBeforeTasksRun(t *testing.T) {
	s := newStage(t)
	marks := bttask.Access[rating](s.Plugin)
	marked := bttask.Has[rating](s.Plugin, "Marked")
	mark := s.do("Mark", func(run bttask.Run) { marks.Set(run.Agent(), rating{1}); marks.Set(run.Agent(), rating{2}) })
	s.start(bp.Sequence(mark, bp.Invert(marked), s.probe(func(run bttask.Run, _ *probe) {
		s.note("%v", marks.Of(run).Value)
		run.Succeed()
	}), marked))
	s.expect("0 +P 2 | 1 P:success =success")
}

func TestOrdersFromStopHooksAreCarriedOut(t *testing.T) {
	s := newStage(t)
	var agents []ecs.Entity
	tree := s.compile(bttask.Task[probe](s.Plugin, "Domino", nil, bttask.OnStop(func(run bttask.Run, _ *probe, _ bttask.End) {
		if i := slices.Index(agents, run.Agent()); i > 0 {
			s.Remove(agents[i-1])
		}
	})))
	for range 100 {
		agents = append(agents, s.spawn(tree))
	}
	s.step(1)
	s.Remove(agents[99])
	assert.Equal(t, 1, s.count())
}

func TestTaskThatRemovesItsAgentAsItEndsHasFinished(t *testing.T) {
	inEveryMode(t, func(_ *testing.T, s *stage) {
		s.start(bp.Sequence(s.probe(func(run bttask.Run, _ *probe) { s.Remove(run.Agent()); run.Succeed() }), say("never")))
		s.expect("0 +P | 1 P:success")
		s.assertNothingIsLeft()
	})
}

func TestComponentOrders(t *testing.T) {
	type follows struct{ ecs.Relation }
	s := newStage(t)
	marks, leader := bttask.Access[rating](s.Plugin), bttask.Access[follows](s.Plugin)
	other := s.world.NewEntity()

	marks.Remove(s.agent)
	marks.Set(s.agent, rating{1})
	assert.Equal(t, &rating{1}, marks.Get(s.agent))

	s.inQuery(func() {
		marks.Set(other, rating{2})
		marks.Set(s.agent, rating{3})
		marks.Remove(s.agent)
		leader.Relate(s.agent, other)
		assert.Nil(t, marks.Get(other))
	})
	s.step(1)
	assert.Nil(t, marks.Get(s.agent))
	assert.Equal(t, &rating{2}, marks.Get(other))
	assert.Equal(t, other, s.world.Relations().Get(s.agent, leader.ID()))

	s.Remove(other)
	marks.Set(other, rating{4})
	leader.Relate(s.agent, other)
	assert.Nil(t, marks.Get(other))
	assert.Zero(t, s.world.Relations().Get(s.agent, leader.ID()))
}

func TestOrdersDoNothingToAnEntityThatIsGone(t *testing.T) {
	s := newStage(t)
	gone := s.world.NewEntity()
	s.world.RemoveEntity(gone)
	s.agent = s.world.NewEntity() // with the same ID
	s.start(bp.ReactiveSelector(bp.Event("e"), job("A", 3)))
	s.step(1)
	for _, entity := range []ecs.Entity{gone, {}} {
		s.Stop(entity)
		s.Remove(entity)
		s.Pause(entity)
		s.SetPace(entity, 9)
		s.Raise(entity, "e")
		s.Reseed(entity, 1)
	}
	s.expect("0 +A | 3 A:success =success")
}
