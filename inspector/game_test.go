package inspector

import (
	"math"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// sentry has three agents, which wait for an alarm and then search in vain for a second.
func sentry(t *testing.T, options ...Option) (*testGame, []ecs.Entity) {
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
	return g, agents
}

func countOf(s snapshot, node string) (count wireCount) {
	for _, c := range s.Counts {
		if c.Node == node {
			count = c
		}
	}
	return count
}

func TestPopulationAndOneAgent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, agents := sentry(t)
		request := pollRequest{Tree: "sentry", Node: "search", Agent: agents[1].ID(), Pick: 1}
		g.pollFor(t, 0, request)
		g.between(t, func() { g.ai.Raise(agents[1], "alarm") })

		s := g.pollFor(t, 0, request)
		assert.Equal(t, 2, countOf(s, "watch").Inside)
		assert.Equal(t, []uint32{agents[1].ID()}, s.AgentsAt)
		assert.Equal(t, []wireBranch{{[]string{"root", "root.0", "limit", "search"}, []wireField{{"radius", "2.5"}}}}, s.Agent.Branches)
		assert.Equal(t, []wireField{{"reach", "2.5"}}, s.Agent.Variables)

		request.After = s.Steps[len(s.Steps)-1].Serial
		s = g.pollFor(t, 2*time.Second, request)
		assert.Equal(t, wireCount{Node: "search", Interrupted: 1, Mean: 1}, countOf(s, "search"))
		first := s.Steps[0]
		assert.Equal(t, []any{"search", bttask.Interrupted, bttask.ByTimer, "limit"}, []any{first.Node, first.Event, first.Reason, first.Cause})

		g.between(t, func() { g.ai.Census() }) // the game's own
		g.order(t, "recount")
		assert.Zero(t, countOf(g.pollFor(t, 0, request), "search").Interrupted)

		g.between(t, func() {
			assert.Equal(t, agents[1:2], g.game.viewers[""].observed, "with no breakpoint, no other agent is observed")
			g.ai.Remove(agents[1])
		})
		assert.Equal(t, "stopped or removed", g.pollFor(t, 0, request).Agent.Status)
		assert.Equal(t, "there is no such agent", g.pollFor(t, 0, pollRequest{Agent: 99, Pick: 2}).Agent.Status)
	})
}

func TestBreakpoints(t *testing.T) {
	for name, wanted := range map[string]struct{ setFor, hitBy uint32 }{"any agent": {0, 2}, "one agent": {3, 3}} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g, agents := sentry(t)
				request := pollRequest{Tree: "sentry", Breakpoints: []breakpoint{{"sentry", "search", wanted.setFor}, {"other", "root", 0}}}
				require.Nil(t, g.pollFor(t, time.Second, request).Hit)
				g.between(t, func() {
					g.ai.Raise(agents[1], "alarm")
					g.ai.Raise(agents[2], "alarm")
				})

				s := g.pollFor(t, time.Second, request)
				require.NotNil(t, s.Hit)
				assert.True(t, s.Paused)
				assert.Equal(t, wanted.hitBy, s.Hit.Agent)
				assert.Equal(t, wanted.hitBy, s.Agent.ID)
				last := s.Steps[len(s.Steps)-1]
				assert.Equal(t, []any{s.Hit.Serial, "search", s.Frame - 1}, []any{last.Serial, last.Node, last.Frame})
				assert.Greater(t, len(s.Steps), 1, "the steps that led there are kept")

				g.order(t, "resume")
				assert.Nil(t, g.pollFor(t, time.Second, request).Hit)
			})
		})
	}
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
		g.between(t, func() { assert.Equal(t, stopped+2, g.ownFrames) })
		refused(t, g, "command", map[string]string{"order": "rewind"}, http.StatusBadRequest, "rewind")
	})
}

func TestAPageThatHasGoneLeavesNothingBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, agents := sentry(t)
		g.pollFor(t, 0, pollRequest{Breakpoints: []breakpoint{{"sentry", "search", 0}}})
		g.order(t, "pause")
		time.Sleep(time.Second)
		require.True(t, g.Paused())

		time.Sleep(timeout)
		g.between(t, func() {
			assert.Nil(t, g.game.census)
			g.ai.Raise(agents[0], "alarm")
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
