package main

import (
	"image"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/exampletest"
	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/space"
)

func populated(workers int) *mine {
	m := newMine(harness.Settings{Agents: workers, Seed: 1})
	m.populate(workers)
	return m
}

// leaveInPeace runs frames with no orders, deaths or camera.
func (m *mine) leaveInPeace(frames int) {
	for range frames {
		m.deliverPaths()
		m.ai.Update(&m.world)
	}
}

// roughRun is two minutes of the game with far more orders and deaths, half of which go behind the plugin's back.
func roughRun(m *mine, afterEachFrame func()) {
	random := rand.New(rand.NewPCG(7, 7))
	for range 120 * harness.Rate {
		i := random.IntN(len(m.crew))
		agent, home := m.crew[i], m.workers.Get(m.crew[i]).Home
		switch random.IntN(30) {
		case 0:
			m.ai.Remove(agent)
			m.crew[i] = m.hire(home)
		case 1:
			m.world.RemoveEntity(agent)
			m.crew[i] = m.hire(home)
		case 2, 3, 4:
			m.send(agent, m.land.openSpot(random, home))
		}
		m.update()
		afterEachFrame()
	}
}

func TestEachPatchHasOneHolderAndIsReleasedOnce(t *testing.T) {
	m := populated(48)
	roughRun(m, func() {
		// What the workers believe must be what the patches say.
		believed, held := map[space.Vec2][]ecs.Entity{}, map[space.Vec2][]ecs.Entity{}
		fetching := 0
		for agent := range m.tree.AgentsAt("fetch") {
			status, _ := m.ai.Inspect(agent)
			at := status.Variables["patch"].(space.Vec2)
			believed[at] = append(believed[at], agent)
			fetching++
		}
		for _, patch := range m.patches.All() {
			if !patch.Holder.IsZero() {
				held[patch.At] = append(held[patch.At], patch.Holder)
			}
		}
		require.True(t, maps.EqualFunc(believed, held, slices.Equal), "frame %d: %v, %v", m.ai.Frame(), believed, held)
		require.Equal(t, fetching, m.tally.reserved-m.tally.released, "frame %d", m.ai.Frame())
	})
	for _, agent := range m.crew {
		m.ai.Remove(agent)
	}
	assert.Equal(t, m.tally.reserved, m.tally.released)
	assert.Greater(t, m.tally.delivered, 100)
	assert.Greater(t, m.tally.reserved, 2*m.tally.delivered, "many trips were cut short")
}

func TestAPathThatArrivesAfterANewOrderIsDropped(t *testing.T) {
	// The second order comes at any time up to the very frame in which the first path arrives.
	for delay := 1; delay <= searchFrames; delay++ {
		m := populated(1)
		agent, first, second := m.crew[0], space.V(0.5, 0.5), space.V(11.5, 11.5)
		m.leaveInPeace(1)
		did := exampletest.Record(m.ai, agent)
		m.send(agent, first)
		m.leaveInPeace(delay)
		m.send(agent, second)
		m.leaveInPeace(searchFrames + 1)

		ordered := int64(1 + delay)
		require.Len(t, *did, 3)
		assert.Equal(t, []exampletest.Spell{
			{Task: "FindPath", From: ordered, To: ordered + searchFrames, End: "success"},
			{Task: "Walk", From: ordered + searchFrames},
		}, (*did)[1:])
		path := bttask.Access[Walk](m.ai).Get(agent).Path
		assert.Equal(t, second, path[len(path)-1])
	}
}

func TestNobodyWalksAStalePathInARoughRun(t *testing.T) {
	m := populated(48)
	asked, dropped := map[ecs.Entity]space.Vec2{}, 0
	m.ai.Observe(ecs.Entity{}, func(step bttask.Step) {
		if step.Name == "FindPath" && step.Event == bttask.Interrupted {
			dropped++
		}
	})
	finds, walks := bttask.Access[FindPath](m.ai), bttask.Access[Walk](m.ai)
	roughRun(m, func() {
		for agent, find := range finds.All() {
			asked[agent] = find.To
		}
		for agent, walk := range walks.All() {
			if n := len(walk.Path); n > 0 && walk.Path[n-1] != asked[agent] {
				t.Fatalf("frame %d: a worker asked for %v and walks to %v", m.ai.Frame(), asked[agent], walk.Path[n-1])
			}
		}
	})
	assert.Greater(t, dropped, 50)
}

func TestAnOrderIntoAWallFailsAndWorkGoesOn(t *testing.T) {
	m := populated(1)
	m.leaveInPeace(1)
	did := exampletest.Record(m.ai, m.crew[0])
	wall := slices.Index(m.land.walls, true)
	m.send(m.crew[0], centreOf(image.Pt(wall%campSide, wall/campSide)))
	m.leaveInPeace(10 * harness.Rate)
	assert.Equal(t, "failure", (*did)[0].End)
	assert.Positive(t, m.tally.delivered)
}

func TestDistantWorkersKeepTimeToWithinOneThink(t *testing.T) {
	for _, pace := range []int{1, farPace} {
		m := populated(12)
		for _, agent := range m.crew {
			m.ai.SetPace(agent, pace)
		}
		think := float64(time.Duration(pace) * time.Second / harness.Rate)
		began, rested := map[ecs.Entity]time.Duration{}, map[ecs.Entity]time.Duration{}
		breaks, refusals, thinks := 0, 0, map[int64]bool{}
		m.ai.Observe(ecs.Entity{}, func(step bttask.Step) {
			if step.Agent == m.crew[0] && step.Frame > 0 { // the first step does not wait its turn
				thinks[step.Frame%farPace] = true
			}
			last, hasRested := rested[step.Agent]
			switch {
			case step.Event == bttask.Entered:
				began[step.Agent] = step.Time
				if step.Node == "break" && hasRested {
					assert.GreaterOrEqual(t, step.Time-last, breakGap)
				}
			case step.Node == "break":
				breaks, rested[step.Agent] = breaks+1, step.Time
				assert.InDelta(t, breakTime, step.Time-began[step.Agent], think)
			case step.Name == "Dig":
				assert.InDelta(t, 2*time.Second, step.Time-began[step.Agent], think)
			case step.Kind == blueprint.KindCooldown && step.Outcome == blueprint.Failure:
				refusals++
				assert.Less(t, step.Time-last, breakGap+time.Duration(think))
			}
		})
		m.leaveInPeace(120 * harness.Rate)
		assert.Greater(t, breaks, 50)
		assert.Greater(t, refusals, 50)
		assert.Equal(t, pace == farPace, len(thinks) == 1, "a distant worker thinks in one frame of ten")
	}
}

func TestTheCameraSetsThePace(t *testing.T) {
	m := populated(48)
	for range 10 * harness.Rate {
		m.update()
	}
	m.setPaces()
	m.ai.Flush()
	centre, radius := m.camera()
	paces := map[bool]int{}
	for agent, worker := range m.workers.All() {
		far := worker.At.Dist(centre) > radius
		status, _ := m.ai.Inspect(agent)
		assert.Equal(t, far, status.Pace == farPace)
		paces[far]++
	}
	assert.Len(t, paces, 2)
}

func TestEveryOpenCellIsReachedWithoutCrossingAWall(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	l := newLand(27, random)
	for range 500 {
		from, to := l.openSpot(random, space.Anywhere(random, l.size())), l.openSpot(random, space.Anywhere(random, l.size()))
		path := l.path(from, to)
		require.NotEmpty(t, path)
		require.Equal(t, []space.Vec2{from, to}, []space.Vec2{path[0], path[len(path)-1]})
		for i := 1; i < len(path); i++ {
			require.Less(t, path[i].Dist(path[i-1]), 1.5)
			require.True(t, l.open(cellOf(path[i])))
		}
	}
}

func TestReport(t *testing.T) {
	assert.Regexp(t, `Loads delivered: [1-9]\d*\. Orders: [1-9]\d*\. Deaths: [1-9]`, exampletest.Repeats(t, example))
}
