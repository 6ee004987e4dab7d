package main

import (
	"fmt"
	"slices"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/exampletest"
	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/space"
)

type spells = []exampletest.Spell

func emptySea() *sea { return newSea(harness.Settings{Agents: 400, Seed: 1}) }

func (s *sea) run(frames int) {
	for range frames {
		s.update()
	}
}

// hulk is a ship with no sailor.
func (s *sea) hulk(x float64, hull int) ecs.Entity {
	ship := s.world.NewEntity()
	s.ships.Set(ship, Ship{At: space.V(x, 50), Hull: hull})
	return ship
}

// gunboat fires a number of shots at a target, and does nothing else.
func (s *sea) gunboat(x float64, target ecs.Entity, shots int) ecs.Entity {
	ship := s.hulk(x, 100)
	volley := blueprint.Repeat(shots, s.fire.With(Fire{Foe: target}))
	s.ai.MustStart(ship, s.ai.MustCompile(blueprint.NewTree(fmt.Sprint("gunboat ", ship.ID()), volley)))
	return ship
}

// board starts a sailor on a ship, trying seeds until its first round is a "voyage" or a "hunt".
// That takes a frame for each try. The list begins with that round.
func (s *sea) board(ship ecs.Entity, round string) *spells {
	for seed := uint64(0); ; seed++ {
		s.ai.Stop(ship)
		did := exampletest.Record(s.ai, ship)
		s.ai.MustStart(ship, s.tree)
		s.ai.Reseed(ship, seed)
		s.update()
		if s.ai.IsAt(ship, round) {
			return did
		}
	}
}

// since counts frames from the start of the first spell.
func since(did spells) spells {
	did = slices.Clone(did)
	for i, start := 0, did[0].From; i < len(did); i++ {
		did[i].From, did[i].To = did[i].From-start, max(did[i].To-start, 0)
	}
	return did
}

var stopAndTwoShots = spells{
	{Task: "Stop", From: 0, To: 90, End: "success"},
	{Task: "Fire", From: 90, To: 150, End: "success"},
	{Task: "Fire", From: 150, To: 210, End: "success"},
}

func TestMostRoundsAreVoyages(t *testing.T) {
	s := emptySea()
	for range 400 {
		s.launch(s.world.NewEntity(), 0)
	}
	draws := map[string]int{}
	total := func() int { return draws["voyage"] + draws["hunt"] }
	s.ai.Observe(ecs.Entity{}, func(step bttask.Step) {
		if step.Event == bttask.Entered && total() < 10_000 {
			draws[step.Node]++
		}
	})
	for frame := 0; total() < 10_000; frame++ {
		require.Less(t, frame, 100_000)
		s.update()
	}
	assert.InDelta(t, 8500, draws["voyage"], 150)
}

func TestAHuntLastsUntilTheNearestShipSinksAndTheLoopGoesOn(t *testing.T) {
	s := emptySea()
	hunter, far, near := s.hulk(50, fullHull), s.hulk(55, 2), s.hulk(47, 2)
	did := s.board(hunter, "hunt")
	s.run(210)
	require.Len(t, *did, 4)
	assert.Equal(t, stopAndTwoShots, since(*did)[:3])
	assert.NotEqual(t, "Fire", (*did)[3].Task)
	assert.Equal(t, 0, s.ships.Get(near).Hull)
	assert.Equal(t, 2, s.ships.Get(far).Hull)
}

func TestAHuntOnAnEmptySeaIsHarmlessAndHasNoFallback(t *testing.T) {
	s := emptySea()
	hunter := s.hulk(50, fullHull)
	did := s.board(hunter, "hunt")
	census := s.ai.Census()
	s.run(90)
	require.Len(t, *did, 2)
	assert.EqualValues(t, 90, since(*did)[1].From)
	for _, count := range census.Of(s.tree) {
		if count.Node == "root.2.0" {
			assert.Equal(t, 1, count.Failed, "the draw fails, and the next round draws again")
			return
		}
	}
	t.Fatal("the tree has no draw")
}

// ambush runs until a voyage under fire is over. Its result lists what the sailor has done since.
func ambush(t *testing.T, s *sea, sailor ecs.Entity, did *spells) func() spells {
	for (*did)[0].End == "" {
		s.update()
	}
	require.Equal(t, exampletest.Spell{Task: "Sail", From: (*did)[0].From, To: s.ai.Frame() - 1, End: "success"}, (*did)[0],
		"an attack is noticed only between rounds")
	require.Less(t, s.ships.Get(sailor).Hull, 100)
	return func() spells { return since((*did)[1:]) }
}

func TestRetaliation(t *testing.T) {
	for name, test := range map[string]struct {
		// meanwhile happens to the aggressor as the sailor opens fire.
		meanwhile func(s *sea, aggressor ecs.Entity)
		shots     int
	}{
		"ends when the foe sinks":       {func(s *sea, foe ecs.Entity) { s.ships.Get(foe).Hull = 2 }, 2},
		"ends when the foe ceases fire": {func(s *sea, foe ecs.Entity) { s.ai.Stop(foe) }, 1},
		"fires once even at a sunk foe": {func(s *sea, foe ecs.Entity) { s.ships.Get(foe).Hull = 0 }, 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := emptySea()
			sailor, bystander := s.hulk(50, 100), s.hulk(51, fullHull)
			voyage := s.board(sailor, "voyage")
			aggressor := s.gunboat(70, sailor, 100)
			did := ambush(t, s, sailor, voyage)

			s.run(89)
			assert.Nil(t, s.fires.Get(sailor))
			s.run(1)
			assert.InDelta(t, 0, s.ships.Get(sailor).Speed, 1e-9)
			assert.Equal(t, aggressor, s.fires.Get(sailor).Foe)
			test.meanwhile(s, aggressor)
			s.run(60 * test.shots)
			assert.Equal(t, stopAndTwoShots[:1+test.shots], did()[:1+test.shots])
			assert.False(t, s.ai.IsAt(sailor, "retaliate"))
			assert.Equal(t, fullHull, s.ships.Get(bystander).Hull)
		})
	}
}

func TestAnyAggressorMayBePicked(t *testing.T) {
	s := emptySea()
	sailor := s.hulk(50, 1000)
	picked := map[ecs.Entity]int{s.gunboat(60, sailor, 1000): 0, s.gunboat(70, sailor, 1000): 0}
	for range 20 {
		s.run(1)
		s.ai.MustStart(sailor, s.tree)
		s.run(91)
		picked[s.fires.Get(sailor).Foe]++
	}
	assert.Len(t, picked, 2)
	for _, times := range picked {
		assert.Positive(t, times)
	}
}

func TestASunkSailorsTreeEndsAfterTheRound(t *testing.T) {
	s := emptySea()
	sailor := s.hulk(50, fullHull)
	did := s.board(sailor, "voyage")
	s.ships.Get(sailor).Hull = 0
	for (*did)[0].End == "" {
		_, ended := s.ai.Result(sailor)
		require.False(t, ended)
		s.update()
	}
	outcome, _ := s.ai.Result(sailor)
	assert.Equal(t, blueprint.Success, outcome)
	assert.Len(t, *did, 1)
	assert.Equal(t, "success", (*did)[0].End)

	s.run(5 * harness.Rate)
	assert.Equal(t, 1, s.ships.Get(sailor).Sinkings)
	assert.Greater(t, len(*did), 1, "a new ship has put to sea")
}

func TestShipsKeepTheirOwnFoesAndProgress(t *testing.T) {
	s := emptySea()
	first, firstPrey := s.hulk(10, fullHull), s.hulk(12, 100)
	second, secondPrey := s.hulk(90, fullHull), s.hulk(92, 100)
	firstDid := s.board(first, "hunt")
	s.run(20)
	secondDid := s.board(second, "hunt")
	s.run(220)
	assert.Equal(t, firstPrey, s.fires.Get(first).Foe)
	assert.Equal(t, secondPrey, s.fires.Get(second).Foe)
	assert.NotEqual(t, s.fires.Get(first).For, s.fires.Get(second).For)
	assert.Equal(t, stopAndTwoShots, since(*firstDid)[:3])
	assert.Equal(t, stopAndTwoShots, since(*secondDid)[:3])
}

func TestOnlyTheCurrentTicketEndsAVoyage(t *testing.T) {
	s := emptySea()
	sailor := s.hulk(50, fullHull)
	s.board(sailor, "voyage")
	stale := s.courses.Get(sailor).Ticket
	did := s.board(sailor, "voyage")

	s.ai.Finish(stale, blueprint.Failure, nil)
	s.run(2)
	assert.Equal(t, spells{{Task: "Sail"}}, since(*did))
	s.ai.Finish(s.courses.Get(sailor).Ticket, blueprint.Success, nil)
	s.run(1)
	assert.Equal(t, exampletest.Spell{Task: "Sail", To: 3, End: "success"}, since(*did)[0])
}

func TestReport(t *testing.T) {
	assert.Regexp(t, `Ships sunk: [1-9]`, exampletest.Repeats(t, example))
}

func TestASaveResumesInAnotherProcess(t *testing.T) { exampletest.ResumesInAnotherProcess(t) }
