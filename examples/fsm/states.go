package main

import (
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/examples/internal/space"
)

// Idle is the state of standing still.
type Idle struct {
	For time.Duration `bt:"for"`
}

// Walk is the state of holding one heading.
type Walk struct {
	For   time.Duration `bt:"for"`
	Speed float64       `bt:"speed"`
}

// Chase is the state of running where one faces.
type Chase struct {
	For   time.Duration `bt:"for"`
	Speed float64       `bt:"speed"`
}

// The ways in which a chase ends.
const (
	lost  bp.Outcome = "lost"
	tired bp.Outcome = "tired"
)

// ended is on an entity whose state is over, until the plugin has moved it on. Each system leaves those out.
var ended = generic.T[components.TaskTransition]()

func (g *game) advance(body *Body, distance float64) {
	body.At = body.At.Add(space.Polar(body.Facing, distance)).Within(g.size)
}

// IdleSystem drives [Idle].
type IdleSystem struct {
	*game
	filter *generic.Filter1[Idle]
}

// Initialize makes the filter.
func (s *IdleSystem) Initialize(*ecs.World) { s.filter = generic.NewFilter1[Idle]().Without(ended) }

// Update ends the state when its time is up.
func (s *IdleSystem) Update(world *ecs.World) {
	for query := s.filter.Query(world); query.Next(); {
		agent, idle := query.Entity(), query.Get()
		if idle.For -= s.ai.DeltaTime(agent); idle.For <= 0 {
			s.ai.End(agent, bp.Success)
		}
	}
}

// WalkSystem drives [Walk].
type WalkSystem struct {
	*game
	filter *generic.Filter2[Walk, Body]
}

// Initialize makes the filter.
func (s *WalkSystem) Initialize(*ecs.World) {
	s.filter = generic.NewFilter2[Walk, Body]().Without(ended)
}

// Update moves the walkers until their time is up.
func (s *WalkSystem) Update(world *ecs.World) {
	for query := s.filter.Query(world); query.Next(); {
		agent := query.Entity()
		walk, body := query.Get()
		s.advance(body, walk.Speed*s.ai.Delta(agent))
		if walk.For -= s.ai.DeltaTime(agent); walk.For <= 0 {
			s.ai.End(agent, bp.Success)
		}
	}
}

// ChaseSystem drives [Chase].
type ChaseSystem struct {
	*game
	filter *generic.Filter3[Chase, Body, Target]
}

// Initialize makes the filter.
func (s *ChaseSystem) Initialize(*ecs.World) {
	s.filter = generic.NewFilter3[Chase, Body, Target]().Optional(generic.T[Target]()).Without(ended)
}

// Update moves the chasers until their target is gone or their time is up.
func (s *ChaseSystem) Update(world *ecs.World) {
	for query := s.filter.Query(world); query.Next(); {
		agent := query.Entity()
		chase, body, target := query.Get()
		if target == nil {
			s.ai.End(agent, lost)
			continue
		}
		s.advance(body, chase.Speed*s.ai.Delta(agent))
		if chase.For -= s.ai.DeltaTime(agent); chase.For <= 0 {
			s.ai.End(agent, tired)
		}
	}
}

// Finalize completes arche-model's System for all that embed the game. None has anything to release.
func (*game) Finalize(*ecs.World) {}
