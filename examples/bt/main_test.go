package main

import (
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/exampletest"
	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/space"
)

const limit = 5 * harness.Rate // in frames

// trip is a game of one traveller, whose market is at (20, 20).
type trip struct {
	*game
	agent ecs.Entity
}

func newTrip(seed uint64, home space.Vec2) trip {
	g := newGame(harness.Settings{Agents: 40, Seed: seed})
	agent := g.world.NewEntity()
	g.travellers.Set(agent, Traveller{At: home, Home: home})
	return trip{g, agent}
}

func (t trip) start(root bp.Node) {
	t.ai.MustStart(t.agent, t.ai.MustCompile(bp.NewTree("test", root)))
}

func (t trip) run(frames int) {
	for range frames {
		t.ai.Update(&t.world)
	}
}

func (t trip) me() *Traveller { return t.travellers.Get(t.agent) }

func (t trip) target() space.Vec2 { return bttask.Access[GoTo](t.ai).Get(t.agent).Target.Value }

func (t trip) result() bp.Outcome {
	outcome, _ := t.ai.Result(t.agent)
	return outcome
}

func TestTheSeedDecidesTheRun(t *testing.T) { exampletest.Repeats(t, example) }

func TestASaveResumesInAnotherProcess(t *testing.T) { exampletest.ResumesInAnotherProcess(t) }

func TestANearDestinationSucceeds(t *testing.T) {
	trip := newTrip(1, space.V(10, 10))
	trip.start(trip.goTo.Set("target", space.V(11.99, 10)))
	trip.run(harness.Rate)
	assert.Equal(t, space.V(11.99, 10), trip.me().At)
	assert.Empty(t, trip.result())
	trip.run(1)
	assert.Equal(t, bp.Success, trip.result())
}

func TestAFarDestinationFailsAtTheLimitAndTheFallbackStarts(t *testing.T) {
	trip := newTrip(1, space.V(1, 1))
	trip.start(bp.Selector(trip.goTo.Set("target", trip.market), trip.goTo.Bind("target", "Traveller.Home")))
	trip.run(limit)
	assert.Equal(t, trip.market, trip.target())
	trip.run(1)
	assert.Equal(t, space.V(1, 1), trip.target())
}

func TestArrivingOnTheDeadlineFrameIsLate(t *testing.T) {
	for frames, outcome := range map[float64]bp.Outcome{limit - 1: bp.Success, limit: bp.Failure} {
		trip := newTrip(1, space.V(0, 0))
		target := space.V((frames-0.5)*2/harness.Rate, 0)
		trip.start(trip.goTo.Set("target", target))
		trip.run(limit + 1)
		assert.Equal(t, target, trip.me().At)
		assert.Equal(t, outcome, trip.result())
	}
}

func TestTheOriginIsADestination(t *testing.T) {
	trip := newTrip(1, space.V(5, 5))
	trip.start(trip.goTo.Set("target", space.V(0, 0)))
	trip.run(limit)
	assert.Equal(t, space.V(0, 0), trip.me().At)
}

func TestTheDestinationIsReadOnce(t *testing.T) {
	trip := newTrip(1, space.V(5, 5))
	trip.me().At = space.V(8, 5)
	trip.start(trip.goTo.Bind("target", "Traveller.Home"))
	trip.run(1)
	trip.me().Home = space.V(9, 9)
	trip.run(limit)
	assert.Equal(t, space.V(5, 5), trip.me().At)
}

func TestRandomDestinationsRepeatForTheSameSeed(t *testing.T) {
	destinations := func(seed uint64) (targets []space.Vec2) {
		trip := newTrip(seed, space.V(20, 20))
		trip.start(bp.Forever(trip.goTo))
		for range 3 {
			trip.run(limit)
			targets = append(targets, trip.target())
		}
		return targets
	}
	first := destinations(1)
	assert.NotEqual(t, first[0], first[1])
	assert.Equal(t, first, destinations(1))
	assert.NotEqual(t, first, destinations(2))
}

func TestTheNextTaskAppearsAfterOneUpdateHoweverDeep(t *testing.T) {
	trip := newTrip(1, space.V(5, 5))
	first, next := trip.goTo.Bind("target", "Traveller.Home"), trip.pick
	for range 50 {
		first, next = bp.Selector(first), bp.Sequence(bp.Succeed(), next)
	}
	trip.start(bp.Sequence(first, next))
	trip.run(1) // It is at home, so GoTo ends at once.
	require.True(t, trip.ai.IsRunning(trip.agent, trip.goTo))
	trip.run(1)
	assert.True(t, trip.ai.IsRunning(trip.agent, trip.pick))
	assert.False(t, trip.ai.IsRunning(trip.agent, trip.goTo))
}

func TestOnlyTravellersNearTheMarketSell(t *testing.T) {
	for home, sells := range map[space.Vec2]bool{space.V(19, 20): true, space.V(1, 1): false} {
		trip := newTrip(1, home)
		trip.start(trip.tree().Root.Children[0]) // one round
		sold, most := false, 0
		for range 40 * harness.Rate {
			trip.run(1)
			sold, most = sold || trip.ai.IsRunning(trip.agent, trip.sell), max(most, trip.me().Berries)
		}
		assert.Equal(t, sells, sold)
		assert.Equal(t, 2, most)
		assert.Equal(t, Traveller{At: home, Home: home}, *trip.me())
		assert.Equal(t, bp.Success, trip.result())
	}
}

func TestTheLimitIsAPort(t *testing.T) {
	trip := newTrip(1, space.V(0, 0))
	trip.start(trip.goTo.With(GoTo{Target: bp.Some(trip.market), Limit: time.Second}))
	trip.run(harness.Rate + 1)
	assert.Equal(t, bp.Failure, trip.result())
}
