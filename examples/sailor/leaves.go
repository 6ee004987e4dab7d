package main

import (
	"slices"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/space"
)

// Sail is a voyage to a random point. It has no system: its hooks give the helm a course, and take it away.
// It is persistent, since the course is saved with its ticket.
type Sail struct{}

// Stop lets the ship lose its way.
type Stop struct {
	For time.Duration `bt:"for" default:"1.5s"`
}

// Fire is one shot, which strikes at its end.
type Fire struct {
	Foe ecs.Entity    `bt:"foe"`
	For time.Duration `bt:"for" default:"1s"`
}

// pick and about are the ports of the leaves that choose a foe, and of those that ask about one.
type (
	pick struct {
		Foe ecs.Entity `bt:"foe,out"`
	}
	about struct {
		Foe ecs.Entity `bt:"foe"`
	}
)

type leaves struct {
	sail, stop, fire                     blueprint.Node
	pickAggressor, pickNearest           blueprint.Node
	underAttack, foeAfloat, foeAttacking blueprint.Node
}

func (s *sea) register() leaves {
	return leaves{
		sail: bttask.Task[Sail](s.ai, "Sail", nil, bttask.OnStart(s.setCourse), bttask.OnStop(s.dropCourse), bttask.Persistent()),
		stop: bttask.Task(s.ai, "Stop", stopping),
		fire: bttask.Task(s.ai, "Fire", s.firing),

		pickAggressor: bttask.ActionWith(s.ai, "PickAggressor", s.anyAggressor),
		pickNearest:   bttask.ActionWith(s.ai, "PickNearest", s.nearestShip),

		underAttack: bttask.Condition(s.ai, "UnderAttack", func(run bttask.Run) bool {
			return len(s.aggressors[run.Agent()]) > 0
		}),
		foeAfloat: bttask.ConditionWith(s.ai, "FoeAfloat", func(_ bttask.Run, p *about) bool {
			return s.ships.Get(p.Foe).Hull > 0
		}),
		foeAttacking: bttask.ConditionWith(s.ai, "FoeAttacking", func(run bttask.Run, p *about) bool {
			return slices.Contains(s.aggressors[run.Agent()], p.Foe)
		}),
	}
}

func (s *sea) setCourse(run bttask.Run, _ *Sail) {
	to := s.openWater(run.Rand(), s.ships.Of(run).At, horizon)
	s.courses.Set(run.Agent(), Course{To: to, Ticket: run.Ticket()})
}

func (s *sea) dropCourse(run bttask.Run, _ *Sail, _ bttask.End) { s.courses.Remove(run.Agent()) }

func stopping(tasks bttask.Running[Stop]) {
	for run, stop := range tasks.All() {
		if stop.For -= run.DeltaTime(); stop.For <= 0 {
			run.Succeed()
		}
	}
}

func (s *sea) firing(tasks bttask.Running[Fire]) {
	for run, fire := range tasks.All() {
		if fire.For -= run.DeltaTime(); fire.For <= 0 {
			s.ships.Get(fire.Foe).Hull--
			run.Succeed()
		}
	}
}

func (s *sea) anyAggressor(run bttask.Run, p *pick) bool {
	aggressors := s.aggressors[run.Agent()]
	if len(aggressors) == 0 {
		return false
	}
	p.Foe = aggressors[run.Rand().IntN(len(aggressors))]
	return true
}

func (s *sea) nearestShip(run bttask.Run, p *pick) bool {
	nearest, found := s.afloat.Nearest(s.ships.Of(run).At, horizon, func(other space.Item) bool {
		return other.Entity != run.Agent()
	})
	p.Foe = nearest.Entity
	return found
}
