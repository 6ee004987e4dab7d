package bttask_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

func TestObserveTellsWhatHappenedAndWhy(t *testing.T) {
	for name, c := range map[string]struct {
		root bp.Node
		want string
	}{
		"results and timers": {bp.Sequence(job("A", 1, "left"), bp.Wait(2*sec)), `
			0 root entered (start root)
			0 root.0 entered (start root)
			1 root.0 ended left (result root.0)
			1 root.1 entered (result root.0)
			3 root.1 ended success (timer root.1)
			3 root ended success (timer root.1)`},
		"a guard, only when it changes": {bp.While(before(3), endless("A").WithID("walk")), `
			0 root entered (start root)
			0 root.0 entered (start root)
			0 root.0 ended success (start root)
			0 walk entered (start root)
			3 root.0 entered (guard root.0)
			3 root.0 ended failure (guard root.0)
			3 walk interrupted (guard root.0)
			3 root ended failure (guard root.0)`},
		"a parallel": {bp.Race(bp.Idle(), job("A", 1)), `
			0 root entered (start root)
			0 root.0 entered (start root)
			0 root.1 entered (start root)
			1 root.1 ended success (result root.1)
			1 root.0 interrupted (parallel root)
			1 root ended success (result root.1)`},
		"a loop, and an order": {bp.Forever(bp.Call(bp.NewTree("sub", bp.If(before(1), bp.Fail(), bp.Idle()).WithID("if")))), `
			0 root entered (start root)
			0 root.0 entered (start root)
			0 root.0/if entered (start root)
			0 root.0/if.0 entered (start root)
			0 root.0/if.0 ended success (start root)
			0 root.0/if.1 entered (start root)
			0 root.0/if.1 ended failure (start root)
			0 root.0/if ended failure (start root)
			0 root.0 ended failure (start root)
			1 root.0 entered (next frame root.0)
			1 root.0/if entered (next frame root.0)
			1 root.0/if.0 entered (next frame root.0)
			1 root.0/if.0 ended failure (next frame root.0)
			1 root.0/if.2 entered (next frame root.0)
			5 root.0/if.2 interrupted (order )
			5 root.0/if interrupted (order )
			5 root.0 interrupted (order )
			5 root interrupted (order )`},
	} {
		t.Run(name, func(t *testing.T) {
			s, got := newStage(t), ""
			tree := s.start(c.root)
			s.spawn(tree)
			s.Observe(s.agent, func(step bttask.Step) {
				assert.Equal(t, []any{s.agent, tree, time.Duration(step.Frame) * sec}, []any{step.Agent, step.Tree, step.Time})
				what := strings.TrimSpace(fmt.Sprint(step.Event, " ", step.Outcome))
				got += fmt.Sprintf("\n\t\t\t%d %s %s (%s %s)", step.Frame, step.Node, what, step.Reason, step.Cause)
			})
			s.step(5)
			s.Stop(s.agent)
			assert.Equal(t, c.want, got)
		})
	}
}

func TestObserverOfAllAgentsMayGiveOrdersAndStop(t *testing.T) {
	s := newStage(t)
	other := s.spawn(s.start(bp.Forever(job("A", 1))))
	var seen []ecs.Entity
	stop := s.Observe(ecs.Entity{}, func(step bttask.Step) {
		if step.Event == bttask.Ended {
			seen = append(seen, step.Agent)
			s.Remove(other)
		}
	})
	s.step(3)
	stop()
	s.step(3)
	assert.Equal(t, []ecs.Entity{s.agent, other, s.agent}, seen)
}

func TestCensus(t *testing.T) {
	s := newStage(t)
	tree := s.start(bp.Sequence(job("A", 2), bp.Timeout(3*sec, bp.Idle())))
	census := s.Census()
	s.step(3)
	s.spawn(tree)
	s.step(3)
	assert.Equal(t, []bttask.NodeCount{
		{Node: "root", Kind: bp.KindSequence, Inside: 1, Failed: 1, Seconds: 8, Total: 8 * sec, Mean: 8 * sec},
		{Node: "root.0", Kind: bp.KindTask, Name: "Odd", Succeeded: 2, Seconds: 4, Total: 4 * sec, Mean: 2 * sec},
		{Node: "root.1", Kind: bp.KindTimeout, Inside: 1, Failed: 1, Seconds: 4, Total: 4 * sec, Mean: 4 * sec},
		{Node: "root.1.0", Kind: bp.KindIdle, Inside: 1, Interrupted: 1, Seconds: 4, Total: 4 * sec, Mean: 4 * sec},
	}, census.Of(tree))

	census.Close()
	census.Close()
	assert.Nil(t, census.Of(tree))
}

func TestCensusFindsAgentsThatBeganBeforeItAndLosesThoseRemoved(t *testing.T) {
	s := newStage(t)
	tree := s.start(bp.Parallel(endless("A"), bp.Idle()))
	other := s.spawn(tree)
	s.step(1)
	census := s.Census()
	inside := func() (counts []int) {
		for _, count := range census.Of(tree) {
			counts = append(counts, count.Inside)
		}
		return counts
	}
	assert.Equal(t, []int{2, 2, 2}, inside())
	assert.Equal(t, []ecs.Entity{s.agent, other}, slices.Collect(tree.AgentsAt("root.1")))

	s.world.RemoveEntity(s.agent)
	s.step(1)
	assert.Equal(t, []int{1, 1, 1}, inside())
	assert.Equal(t, []ecs.Entity{other}, slices.Collect(tree.AgentsAt("root")))
}

func TestInspect(t *testing.T) {
	inEveryMode(t, func(t *testing.T, s *stage) {
		_, ok := s.Inspect(s.agent)
		assert.False(t, ok)

		tree := s.start(bp.Sequence(say("a"), bp.Race(job("A", 2, bp.Failure), bp.Invert(bp.Idle()))), bp.Var("list", []int{1}))
		s.step(1)
		s.Pause(s.agent)
		s.SetPace(s.agent, 2)
		status, ok := s.Inspect(s.agent)
		require.True(t, ok)
		require.Len(t, status.Branches, 3)
		assert.Equal(t, []any{tree, true, 2}, []any{status.Tree, status.Paused, status.Pace})
		for i, path := range [][]string{{"root", "root.1"}, {"root.1.0"}, {"root.1.1", "root.1.1.0"}} {
			assert.Equal(t, path, status.Branches[i].Path)
		}
		assert.Equal(t, bp.KindIdle, status.Branches[2].Node.Kind)
		assert.Same(t, tree.Node("root.1.1.0"), status.Branches[2].Node)
		assert.True(t, s.IsAt(s.agent, "root.1.1"))
		assert.False(t, s.IsAt(s.agent, "root.0"))
		task := status.Branches[1].Task.(scripted[int])
		assert.Equal(t, scripted[int]{Name: "A", Frames: 2, Outcomes: []bp.Outcome{bp.Failure}, ran: 1}, task)

		// These are copies.
		task.Outcomes[0], status.Variables["list"].([]int)[0] = bp.Success, 2
		s.Resume(s.agent)
		s.step(5)
		status, _ = s.Inspect(s.agent)
		assert.Equal(t, bp.Failure, status.Result)
		assert.Equal(t, []int{1}, status.Variables["list"])
		assert.Empty(t, status.Branches[0].Path)
	})
}
