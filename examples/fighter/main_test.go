package main

import (
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/examples/internal/exampletest"
	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/space"
)

type spells = []exampletest.Spell

// duel is a hero on patrol along a line, and a rival far away who stands still and only takes hits, until it is started again.
type duel struct {
	*arena
	hero, rival ecs.Entity
	did         *spells
}

func newDuel() duel {
	d := duel{arena: newArena(harness.Settings{Agents: 100, Seed: 1})}
	d.hero, d.rival = d.recruit(0), d.recruit(1)
	route := [3]space.Vec2{{X: 40, Y: 20}, {X: 10, Y: 20}, {X: 20, Y: 20}}
	d.fighters.Set(d.hero, Fighter{Team: 0, At: space.V(20, 20), Reach: 1.5, Rest: time.Second, Health: fullHealth, Route: route})
	d.fighters.Set(d.rival, Fighter{Team: 1, Reach: 1.5, Rest: time.Second, Health: fullHealth, Route: route})
	takeHit := d.tree.Blueprint().Root.Children[0].Children[0]
	dummy := blueprint.NewTree("dummy", blueprint.Forever(takeHit), d.tree.Blueprint().Variables...)
	d.ai.MustStart(d.rival, d.ai.MustCompile(dummy))
	d.did = exampletest.Record(d.ai, d.hero)
	return d
}

func (d duel) runTo(frame int64) {
	for d.ai.Frame() < frame {
		d.update()
	}
}

// place puts the rival at a distance from the hero.
func (d duel) place(distance float64) {
	d.fighters.Get(d.rival).At = d.fighters.Get(d.hero).At.Add(space.V(0, distance))
}

func TestASightingEndsPatrolAndLosingItBringsPatrolBack(t *testing.T) {
	d := newDuel()
	d.runTo(60)
	assert.InDelta(t, 21.5, d.fighters.Get(d.hero).At.X, 1e-9, "mid-leg")
	d.place(sight - 0.1)
	d.runTo(72)
	assert.InDelta(t, 20.5, d.fighters.Get(d.hero).At.Y, 1e-9, "closing in")
	d.place(sight + 0.1)
	d.runTo(80)
	assert.Equal(t, spells{
		{Task: "Patrol", From: 0, To: 60, End: "interrupted"},
		{Task: "Track", From: 60, To: 72, End: "interrupted"},
		{Task: "Patrol", From: 72},
	}, *d.did)
}

func TestPatrolGoesRoundItsWaypointsAndNeverEnds(t *testing.T) {
	d := newDuel()
	var legs []int
	for _, seconds := range []int64{1, 20, 35, 45} {
		d.runTo(seconds * harness.Rate)
		legs = append(legs, d.fighters.Get(d.hero).Leg)
	}
	assert.Equal(t, []int{0, 1, 2, 0}, legs)
	assert.Equal(t, spells{{Task: "Patrol"}}, *d.did)
}

func TestAWholeSwingHurtsAndThenCoolsDown(t *testing.T) {
	d := newDuel()
	d.place(1)
	d.runTo(100)
	assert.Equal(t, fullHealth-1, d.fighters.Get(d.rival).Health)
	assert.Equal(t, spells{
		{Task: "Attack", From: 0, To: 30, End: "success"},
		{Task: "Track", From: 30, To: 90, End: "interrupted"},
		{Task: "Attack", From: 90},
	}, *d.did)
}

func TestAHitDuringTheSwingStopsItOnceWithNoDamage(t *testing.T) {
	d := newDuel()
	d.ai.Stop(d.hero)
	d.place(1)
	d.ai.MustStart(d.rival, d.tree)
	d.runTo(10) // the rival's blow will fall first
	d.ai.MustStart(d.hero, d.tree)
	d.runTo(60)
	assert.Equal(t, spells{
		{Task: "Attack", From: 10, To: 30, End: "interrupted"},
		{Task: "Hurt", From: 30, To: 54, End: "success"},
		{Task: "Track", From: 54},
	}, *d.did)
	assert.Equal(t, fullHealth-1, d.fighters.Get(d.hero).Health)
	assert.Equal(t, fullHealth, d.fighters.Get(d.rival).Health)
}

func TestEveryHitCountsForWhoeverLandedIt(t *testing.T) {
	d := newDuel()
	third := d.recruit(0)
	d.fighters.Get(d.hero).Health = 10
	d.runTo(10)
	d.hit.Raise(d.hero, Hit{By: d.rival, Damage: 1})
	d.hit.Raise(d.hero, Hit{By: third, Damage: 2})
	d.runTo(20)
	d.hit.Raise(d.hero, Hit{By: third, Damage: 4})
	d.runTo(50)
	assert.Equal(t, 3, d.fighters.Get(d.hero).Health)
	assert.Equal(t, 1, d.fighters.Get(d.rival).Blows)
	assert.Equal(t, 2, d.fighters.Get(third).Blows)
	assert.Equal(t, exampletest.Spell{Task: "Hurt", From: 20, To: 44, End: "success"}, (*d.did)[len(*d.did)-2])
}

func TestAThreatStartsDodgeWhichTheFightersOwnAttackReplaces(t *testing.T) {
	d := newDuel()
	d.place(1)
	d.runTo(84) // the hero has struck, and may again in frame 90
	d.ai.MustStart(d.rival, d.tree)
	d.runTo(91)
	assert.Equal(t, spells{
		{Task: "Track", From: 30, To: 85, End: "interrupted"},
		{Task: "Dodge", From: 85, To: 90, End: "interrupted"},
		{Task: "Attack", From: 90},
	}, (*d.did)[1:])
}

func TestADodgeInTimeEscapesTheBlow(t *testing.T) {
	d := newDuel()
	d.fighters.Get(d.hero).Reach = 0
	d.place(1.5)
	d.ai.MustStart(d.rival, d.tree)
	rivalDid := exampletest.Record(d.ai, d.rival)
	d.runTo(31)
	assert.Equal(t, exampletest.Spell{Task: "Dodge", From: 1, To: 19, End: "success"}, (*d.did)[1])
	assert.Equal(t, exampletest.Spell{Task: "Attack", From: 0, To: 30, End: "failure"}, (*rivalDid)[0])
	assert.Equal(t, fullHealth, d.fighters.Get(d.hero).Health)
}

func TestABeatenFighterIsOutForAWhile(t *testing.T) {
	d := newDuel()
	d.fighters.Get(d.rival).Health = 1
	d.place(1)
	d.runTo(270)
	assert.Equal(t, exampletest.Spell{Task: "Patrol", From: 31}, (*d.did)[2])
	require.NotNil(t, d.downs.Get(d.rival))
	d.runTo(272)
	assert.Equal(t, fullHealth, d.fighters.Get(d.rival).Health)
	assert.True(t, d.ai.IsRunning(d.rival, d.patrol))
}

func TestReport(t *testing.T) {
	assert.Regexp(t, `Knocked out: [1-9]\d* of the blue team, [1-9]`, exampletest.Repeats(t, example))
}

func TestASaveResumesInAnotherProcess(t *testing.T) { exampletest.ResumesInAnotherProcess(t) }
