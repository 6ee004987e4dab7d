package inspector

import (
	"math"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/storage"
)

// sentry has three agents, which wait for an alarm and then search in vain for a second.
func sentry(t *testing.T, options ...Option) (*testGame, []agentID) {
	type search struct {
		Radius float64 `bt:"radius"`
	}
	g := newTestGame()
	task := bttask.Task(g.ai, "Search", func(bttask.Running[search]) {})
	agents := g.spawn(t, blueprint.NewTree("sentry", blueprint.Forever(blueprint.Sequence(
		blueprint.WaitUntil(blueprint.Event("alarm")).WithID("watch"),
		blueprint.Timeout(time.Second, task.Bind("radius", "reach").WithID("search")).WithID("limit"),
	)), blueprint.Var("reach", 2.5)), 3)
	g.run(t, options...)
	var ids []agentID
	for _, agent := range agents {
		ids = append(ids, call[agentID](t, g, "find", findRequest{ID: agent.ID()}))
	}
	return g, ids
}

func countOf(s snapshot, node string) (count wireCount) {
	for _, c := range s.Census.Counts {
		if c.Node == node {
			count = c
		}
	}
	return count
}

func TestPopulationAndOneAgent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, agents := sentry(t)
		one := agents[1]
		request := pollRequest{Tree: "sentry", Node: "search", Agent: one, Timelines: map[agentID]int{one: 0}}
		g.pollFor(t, 0, request)
		g.between(t, func() { g.ai.Raise(one.entity, "alarm") })

		s := g.pollFor(t, 0, request)
		assert.Equal(t, 2, countOf(s, "watch").Inside)
		assert.Equal(t, []agentID{one}, s.Census.AgentsAt)
		branch := s.Agent.Branches[0]
		assert.Equal(t, []any{"limit", "search", []wireField{{"radius", "2.5"}}}, []any{branch.Path[2].ID, branch.Path[3].ID, branch.Task})
		assert.Equal(t, []wireField{{"reach", "2.5"}}, s.Agent.Variables)

		request.Timelines[one] = s.Timelines[one][len(s.Timelines[one])-1].Serial
		s = g.pollFor(t, 2*time.Second, request)
		assert.Equal(t, wireCount{Node: "search", Interrupted: 1, Mean: new(1.0)}, countOf(s, "search"))
		first := s.Timelines[one][0]
		assert.Equal(t, []any{"search", "interrupted", "timer", "limit"}, []any{first.At.ID, first.Event, first.Reason, first.Cause.ID})

		g.between(t, func() { g.ai.Census() }) // the game's own
		g.order(t, "recount")
		assert.Zero(t, countOf(g.pollFor(t, 0, request), "search").Interrupted)

		g.between(t, func() {
			assert.Equal(t, []agentID{one}, g.game.viewers[""].observed, "with no breakpoint, no other agent is observed")
			g.ai.Remove(one.entity)
		})
		assert.Equal(t, "was removed", g.pollFor(t, 0, request).Agent.Status)
		refused(t, g, "find", findRequest{ID: one.entity.ID()}, http.StatusNotFound, "no entity has the ID 2 now")
		never := agentID{one.run, storage.EntityOf(1<<30, 0)}
		assert.True(t, g.pollFor(t, 0, pollRequest{Agent: never, Timelines: map[agentID]int{never: 0}}).Agent.IsGone)
		refused(t, g, "poll", map[string]string{"agent": "14"}, http.StatusBadRequest, "not the JSON")
		refused(t, g, "poll", pollRequest{Page: "stranger"}, http.StatusPreconditionRequired, "does not know this page")
	})
}

func TestTheTotalsAccountForEveryEntityButBranches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newTestGame()
		busy := g.spawn(t, blueprint.NewTree("busy", blueprint.Parallel(blueprint.Idle(), blueprint.Idle())), 5)
		g.spawn(t, blueprint.NewTree("idle", blueprint.Idle()), 3)
		g.spawn(t, blueprint.NewTree("done", blueprint.Succeed()), 2)
		g.run(t)
		g.between(t, func() { g.ai.Stop(busy[0]) })
		assert.Equal(t, wireTotals{Here: 4, Elsewhere: 3, Outside: 2, Treeless: 1}, g.pollFor(t, 0, pollRequest{Tree: "busy"}).Census.Totals)
	})
}

func TestAResetWorldIsAnotherRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, agents := sentry(t)
		old := agents[0]
		request := pollRequest{Tree: "sentry", Agent: old, Timelines: map[agentID]int{old: 0}, Breakpoints: g.breakAt(t, "sentry", "root", old)}
		g.pollFor(t, 0, request)
		g.between(t, func() { g.ai.Raise(agents[1].entity, "alarm") })
		require.Equal(t, 1, countOf(g.pollFor(t, 0, request), "watch").Succeeded)
		g.between(t, func() {
			g.world.Reset()
			twin := g.world.NewEntity()
			assert.Equal(t, old.entity, twin)
			g.ai.MustStart(twin, g.ai.Trees()[0])
		})
		s := g.pollFor(t, time.Second, request)
		assert.Nil(t, s.Pause)
		assert.Len(t, s.Timelines[old], 1, "only the mark of its start")
		assert.Equal(t, "was in an earlier run", s.Agent.Status)
		assert.Equal(t, "its agent was in an earlier run", s.Breakpoints[0].Dropped)
		assert.Equal(t, wireCount{Node: "watch", Inside: 1}, countOf(s, "watch"))
	})
}

func TestBreakpoints(t *testing.T) {
	for name, hitBy := range map[string]int{"any agent": 1, "one agent": 2} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g, agents := sentry(t)
				request := pollRequest{Breakpoints: g.breakAt(t, "sentry", "search", map[int]agentID{2: agents[2]}[hitBy])}
				request.Breakpoints = append(request.Breakpoints, breakpointRequest{ID: 2, Tree: "other", Node: "root"})
				require.Nil(t, g.pollFor(t, time.Second, request).Pause)
				g.between(t, func() {
					g.ai.Raise(agents[1].entity, "alarm")
					g.ai.Raise(agents[2].entity, "alarm")
				})

				s := g.pollFor(t, time.Second, request)
				require.NotNil(t, s.Pause)
				assert.Equal(t, []any{agents[hitBy], s.Frame}, []any{s.Pause.Hit.Agent, s.Pause.Hit.Frame})
				assert.Equal(t, "the game has no such tree", s.Breakpoints[1].Dropped)
				request.Timelines = map[agentID]int{agents[hitBy]: 0}
				steps := g.pollFor(t, 0, request).Timelines[agents[hitBy]]
				assert.Equal(t, s.Pause.Hit.At, steps[len(steps)-1].At)
				assert.Greater(t, len(steps), 2, "the steps that led there are kept")

				g.order(t, "resume")
				assert.Nil(t, g.pollFor(t, time.Second, request).Pause)
			})
		})
	}
}

func TestABreakpointFollowsAReloadInTheMiddleOfAFrame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newTestGame()
		blink := func(first ...blueprint.Node) *blueprint.Tree {
			return blueprint.NewTree("blink", blueprint.Forever(blueprint.Sequence(append(first, blueprint.Wait(time.Second))...)))
		}
		agent := g.spawn(t, blink(), 1)[0]
		g.run(t)
		request := pollRequest{Breakpoints: g.breakAt(t, "blink", "root.0.0", agentID{})}
		g.pollFor(t, 0, request)
		g.between(t, func() { assert.NoError(t, g.ai.Reload(blink(blueprint.Succeed(), blueprint.Succeed()))) })
		assert.Nil(t, g.pollFor(t, 0, request).Pause, "to be carried over is not to enter")
		g.between(t, func() {
			g.ai.Gate(sync.OnceValue(func() bool { // after the inspector's
				assert.NoError(t, g.ai.Reload(blink(blueprint.Succeed())))
				g.ai.MustStart(agent, g.ai.Trees()[0])
				return true
			}))
		})
		s := g.pollFor(t, time.Second, request)
		require.NotNil(t, s.Pause)
		assert.Equal(t, []any{"root.0.1", blueprint.KindWait}, []any{s.Pause.Hit.At.ID, s.Pause.Hit.At.Node.Kind})
	})
}

func TestPauseAndStepHoldTheGamesOwnSystemsToo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, _ := sentry(t)
		g.pollFor(t, 0, pollRequest{})
		g.order(t, "pause")
		stopped := g.pollFor(t, 0, pollRequest{}).Frame
		assert.Equal(t, stopped, g.pollFor(t, 3*timeout, pollRequest{}).Frame)

		g.order(t, "step")
		g.order(t, "step")
		assert.Equal(t, stopped+2, g.pollFor(t, time.Second, pollRequest{}).Frame)
		g.between(t, func() { assert.Equal(t, stopped+3, g.ownFrames) })
		refused(t, g, "command", map[string]string{"order": "rewind"}, http.StatusBadRequest, "rewind")
	})
}

func TestAPageThatHasGoneLeavesNothingBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, agents := sentry(t)
		g.pollFor(t, 0, pollRequest{Breakpoints: g.breakAt(t, "sentry", "search", agentID{})})
		g.order(t, "pause")
		time.Sleep(time.Second)
		require.True(t, g.Paused())

		time.Sleep(timeout)
		g.between(t, func() {
			assert.Nil(t, g.game.census)
			g.ai.Raise(agents[0].entity, "alarm")
		})
		time.Sleep(time.Second)
		assert.False(t, g.Paused())
	})
}

func TestAGameThatDoesNotUpdate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in, err := New(newTestGame().ai)
		require.NoError(t, err)
		refused(t, in, "poll", pollRequest{}, http.StatusServiceUnavailable, "not updating")
		require.NoError(t, in.Close())
		refused(t, in, "setup", nil, http.StatusServiceUnavailable, "closed")
	})
}

func TestClosingResumes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, _ := sentry(t)
		g.pollFor(t, 0, pollRequest{})
		g.order(t, "pause")
		g.between(t, func() { assert.NoError(t, g.Close()) })
		time.Sleep(time.Second)
		assert.False(t, g.Paused())
	})
}

func TestTheArenaIsReadOnlyOnRequestAndOnlyInPart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		read := 0
		endless := func(yield func(Shape) bool) {
			for x := math.NaN(); yield(Shape{X: x}); x = 1 {
				read++
			}
		}
		g, _ := sentry(t, Arena(4, 3, endless))
		assert.Nil(t, g.pollFor(t, time.Second, pollRequest{}).Arena)
		picture := g.pollFor(t, 0, pollRequest{Arena: true}).Arena
		assert.Equal(t, maxShapes, read)
		assert.Len(t, picture.Shapes, maxShapes-1)
		assert.True(t, picture.Cut)
		assert.Panics(t, func() { Arena(0, 1, endless) })
	})
}

func TestNoPageCostsNoAllocation(t *testing.T) {
	in, err := New(newTestGame().ai)
	require.NoError(t, err)
	assert.Zero(t, testing.AllocsPerRun(100, func() { in.game.gate() }))
}
