package main

import (
	"math"
	"strings"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/exampletest"
	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/space"
)

const second = harness.Rate

// scene is a game of one wanderer, which starts in the middle of a wide world and looks east.
type scene struct {
	*game
	agent ecs.Entity
}

func newScene() scene {
	g := newGame(harness.Settings{Agents: 1000, Seed: 1})
	agent := g.spawn()
	*g.bodies.Get(agent) = Body{At: g.size.Scale(0.5)}
	return scene{g, agent}
}

func (s scene) body() *Body { return s.bodies.Get(s.agent) }

// ahead returns the point at a distance, and at an angle to where the wanderer looks.
func (s scene) ahead(distance, angle float64) space.Vec2 {
	return s.body().At.Add(space.Polar(s.body().Facing+angle, distance))
}

func (s scene) decoy(at space.Vec2) ecs.Entity {
	decoy := s.model.World.NewEntity()
	s.bodies.Set(decoy, Body{At: at})
	s.targetable.Set(decoy, Targetable{})
	return decoy
}

// step runs a frame and names all the state components that the wanderer then holds.
func (s scene) step() string {
	s.model.Update()
	var states []string
	for name, id := range map[string]ecs.ID{
		"idle": bttask.Access[Idle](s.ai).ID(), "walk": bttask.Access[Walk](s.ai).ID(), "chase": bttask.Access[Chase](s.ai).ID(),
	} {
		if s.model.World.Has(s.agent, id) {
			states = append(states, name)
		}
	}
	return strings.Join(states, "+")
}

func (s scene) expect(t *testing.T, state string, frames int) {
	t.Helper()
	for range frames {
		require.Equal(t, state, s.step(), "frame %d", s.ai.Frame())
	}
}

func TestTheSeedDecidesTheRun(t *testing.T) { exampletest.Repeats(t, example) }

func TestAloneItAlternatesOnSchedule(t *testing.T) {
	s := newScene()
	s.targetable.Set(s.agent, Targetable{}) // It must not chase itself.
	headings := map[float64]bool{}
	for range 4 {
		from := s.body().At
		s.expect(t, "idle", 2*second)
		assert.Equal(t, from, s.body().At)
		s.expect(t, "walk", 3*second)
		assert.InDelta(t, 3, from.Dist(s.body().At), 1e-9, "one heading at speed 1")
		headings[s.body().Facing] = true
	}
	assert.Len(t, headings, 4)
}

func TestASightingStartsChaseAtTheNextUpdate(t *testing.T) {
	// The second and the last are the frames on which a timer would change the state.
	for _, frames := range []int{1, 2 * second, 3 * second, 5 * second} {
		s := newScene()
		for range frames {
			s.step()
		}
		from, facing := s.body().At, s.body().Facing
		decoy := s.decoy(s.ahead(4, 0.3))
		assert.Equal(t, "chase", s.step(), "after %d frames", frames)
		assert.Equal(t, &Target{decoy}, s.targets.Get(s.agent))
		assert.InDelta(t, 0, math.Remainder(s.body().Facing-facing-0.3, 2*math.Pi), 1e-9)
		assert.InDelta(t, 3.0/second, from.Dist(s.body().At), 1e-9)
	}
}

func TestItSeesOnlyMarkedEntitiesInItsConeAndRange(t *testing.T) {
	s := newScene()
	s.decoy(s.ahead(sightRange+0.1, 0))
	s.decoy(s.ahead(3, sightCone/2+0.05))
	s.decoy(s.ahead(3, math.Pi))
	s.targetable.Remove(s.decoy(s.ahead(3, 0)))
	s.expect(t, "idle", second)
}

func TestTheNearestCandidateWins(t *testing.T) {
	s := newScene()
	s.decoy(s.ahead(4, 0))
	nearest := s.decoy(s.ahead(2, -0.4))
	s.decoy(s.ahead(3, 0.2))
	s.step()
	assert.Equal(t, &Target{nearest}, s.targets.Get(s.agent))
}

func TestLosingTheTargetEndsChaseInIdle(t *testing.T) {
	for name, lose := range map[string]func(scene, ecs.Entity){
		"out of range": func(s scene, decoy ecs.Entity) { s.bodies.Get(decoy).At = s.ahead(sightRange+1, 0) },
		"out of cone":  func(s scene, decoy ecs.Entity) { s.bodies.Get(decoy).At = s.ahead(3, 1) },
		"removed":      func(s scene, decoy ecs.Entity) { s.ai.Remove(decoy) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene()
			s.expect(t, "idle", 1)
			decoy := s.decoy(s.ahead(4, 0))
			s.expect(t, "chase", 10)
			lose(s, decoy)
			s.expect(t, "chase", 1) // The system reports the loss, and the next update acts on it.
			assert.Nil(t, s.targets.Get(s.agent))
			s.expect(t, "idle", 2*second)
		})
	}
}

func TestReachingTheTargetTurnsItRound(t *testing.T) {
	s := newScene()
	s.expect(t, "idle", 1)
	s.decoy(s.ahead(veryNear+2.99, 0))
	s.expect(t, "chase", second)
	assert.InDelta(t, 0, s.body().Facing, 1e-9)
	s.expect(t, "chase", 1)
	assert.InDelta(t, math.Pi, s.body().Facing, 1e-9)
	assert.Nil(t, s.targets.Get(s.agent))
	s.expect(t, "idle", 2*second)
}

func TestAnExpiredChasePassesThroughIdleAndStartsAfresh(t *testing.T) {
	s := newScene()
	s.expect(t, "idle", 1)
	decoy := s.decoy(s.ahead(3, 0))
	for range 2 {
		for range 5 * second {
			s.expect(t, "chase", 1)
			s.bodies.Get(decoy).At = s.ahead(3, 0)
		}
		s.expect(t, "idle", 1)
	}
}
