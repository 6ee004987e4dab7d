// Sailor fills a sea with ships that mostly sail, sometimes hunt, and always
// shoot back. Sailing belongs to a system outside the tree, which ends the task by ticket.
package main

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/space"
)

var example = harness.Example{
	Name:   "sailor",
	About:  "ships sail, hunt and retaliate",
	Agents: 12, Frames: 40 * harness.Rate,
	Saves: true,
	New:   newGame,
}

func main() { example.Main() }

const (
	horizon   = 8.0
	topSpeed  = 1.5
	fullHull  = 10
	wreckTime = 4 * time.Second
)

// Ship is an agent's vessel. With no hull left it counts as sunk, though its
// sailor notices that only when the round is over.
type Ship struct {
	At             space.Vec2
	Heading, Speed float64
	Hull           int
	// Wrecked is for how long the sailor's tree has been over.
	Wrecked time.Duration
	// Sinkings counts the ships that this one has replaced.
	Sinkings int
}

// Course is a job for the helm, with the ticket to hand in when it is done.
type Course struct {
	To     space.Vec2
	Ticket bttask.Ticket
}

// behaviour is a round that repeats for as long as the ship is afloat.
func behaviour(l leaves) *blueprint.Tree {
	afloat := blueprint.Compare("Ship.Hull", ">", 0)
	fire, foeAfloat := l.fire.Bind("foe", "foe"), l.foeAfloat.Bind("foe", "foe")

	retaliate := blueprint.Sequence(
		l.underAttack, l.stop, l.pickAggressor.Bind("foe", "foe"),
		blueprint.UntilFailure(fire, foeAfloat, l.foeAttacking.Bind("foe", "foe")))
	hunt := blueprint.Sequence(
		l.stop, l.pickNearest.Bind("foe", "foe"),
		blueprint.UntilFailure(fire, foeAfloat))

	return blueprint.NewTree("sailor", blueprint.UntilFailure(
		afloat,
		blueprint.ForceSuccess(retaliate.WithID("retaliate")),
		blueprint.ForceSuccess(blueprint.Random( // a hunt fails on an empty sea
			blueprint.Weighted(85, l.sail.WithID("voyage")),
			blueprint.Weighted(15, hunt.WithID("hunt")),
		)),
	), blueprint.Var("foe", ecs.Entity{}))
}

type sea struct {
	leaves
	world ecs.World
	ai    *bttask.Plugin
	tree  *bttask.Tree
	size  space.Vec2

	ships   bttask.Component[Ship]
	courses bttask.Component[Course]
	fires   bttask.Component[Fire]

	// The lookout makes these anew in each frame, so a save does not need them.
	afloat     *space.Grid
	aggressors map[ecs.Entity][]ecs.Entity
}

func newSea(settings harness.Settings) *sea {
	s := &sea{world: ecs.NewWorld(), size: space.Square(settings.Agents, 50), aggressors: map[ecs.Entity][]ecs.Entity{}}
	s.ai = bttask.New(&s.world, settings.Options()...)
	s.afloat = space.NewGrid(s.size, horizon)
	s.ships = bttask.Access[Ship](s.ai)
	s.courses = bttask.Access[Course](s.ai)
	s.fires = bttask.Access[Fire](s.ai)
	s.leaves = s.register()
	s.tree = s.ai.MustCompile(behaviour(s.leaves))
	return s
}

// openWater draws a point near another, far enough from the shore for a ship to stop.
func (s *sea) openWater(random *rand.Rand, near space.Vec2, radius float64) space.Vec2 {
	const offshore = 2
	for {
		if at := space.Around(random, near, radius); min(at.X, at.Y, s.size.X-at.X, s.size.Y-at.Y) >= offshore {
			return at
		}
	}
}

func (s *sea) launch(agent ecs.Entity, sinkings int) {
	at := s.openWater(s.ai.Rand(agent), s.size.Scale(0.5), s.size.Len()/2)
	s.ships.Set(agent, Ship{At: at, Hull: fullHull, Sinkings: sinkings})
	s.ai.MustStart(agent, s.tree)
}

func (s *sea) update() {
	s.helm()
	s.lookout()
	s.ai.Update(&s.world)
	s.shipyard()
}

// helm moves the ships. It knows nothing of trees: it only hands in a ticket on arrival.
func (s *sea) helm() {
	const step = 1.0 / harness.Rate
	for agent, ship := range s.ships.All() {
		course := s.courses.Get(agent)
		if course == nil {
			ship.Speed = max(ship.Speed-step, 0)
			ship.At = ship.At.Add(space.Polar(ship.Heading, ship.Speed*step))
			continue
		}
		ship.Heading, ship.Speed = course.To.Sub(ship.At).Angle(), min(ship.Speed+2*step, topSpeed)
		if ship.At = ship.At.Towards(course.To, ship.Speed*step); ship.At == course.To {
			s.ai.Finish(course.Ticket, blueprint.Success, nil)
		}
	}
}

// lookout notes where the ships are, and who fires at whom.
func (s *sea) lookout() {
	s.afloat.Clear()
	for agent, ship := range s.ships.All() {
		if ship.Hull > 0 {
			s.afloat.Add(agent, ship.At)
		}
	}
	clear(s.aggressors)
	for agent, fire := range s.fires.All() {
		s.aggressors[fire.Foe] = append(s.aggressors[fire.Foe], agent)
	}
	// A loaded world is queried in another order, which must not change whom a ship picks.
	for _, aggressors := range s.aggressors {
		slices.SortFunc(aggressors, func(a, b ecs.Entity) int { return cmp.Compare(a.ID(), b.ID()) })
	}
}

// shipyard replaces each ship a while after its sailor's tree has ended.
func (s *sea) shipyard() {
	for agent, ship := range s.ships.All() {
		if _, ended := s.ai.Result(agent); ended {
			if ship.Wrecked += time.Second / harness.Rate; ship.Wrecked >= wreckTime {
				s.launch(agent, ship.Sinkings+1)
			}
		}
	}
	s.ai.Flush() // the orders were queued, since they were given inside a query
}

func (s *sea) summary(out io.Writer) {
	sunk := 0
	for _, ship := range s.ships.All() {
		if sunk += ship.Sinkings; ship.Hull <= 0 {
			sunk++
		}
	}
	fmt.Fprintf(out, "Ships sunk: %d.\n", sunk)
}

func newGame(settings harness.Settings) (*harness.Game, error) {
	s := newSea(settings)
	return &harness.Game{
		Stages: []harness.Stage{{Title: "sailors", World: &s.world, AI: s.ai, Size: s.size, Draw: s.draw}},
		Legend: legend,
		Populate: func() error {
			for range settings.Agents {
				s.launch(s.world.NewEntity(), 0)
			}
			return nil
		},
		Update:  func() error { s.update(); return nil },
		Summary: s.summary,
	}, nil
}
