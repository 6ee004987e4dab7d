package main

import (
	"math"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/examples/internal/space"
)

// Targetable marks an entity that is worth a chase.
type Targetable struct{}

// Target is on a watcher for as long as it sees the entity that it spotted.
type Target struct{ Entity ecs.Entity }

const (
	sightRange = 5.0
	sightCone  = math.Pi / 3 // from edge to edge
	veryNear   = 0.8
)

// SightSystem adds and removes [Target]. It knows nothing of the states.
type SightSystem struct {
	*game
	grid *space.Grid
}

// Initialize makes the grid.
func (s *SightSystem) Initialize(*ecs.World) { s.grid = space.NewGrid(s.size, sightRange) }

// Update lets every body look.
func (s *SightSystem) Update(*ecs.World) {
	s.grid.Clear()
	for entity := range s.targetable.All() {
		s.grid.Add(entity, s.bodies.Get(entity).At)
	}
	for watcher, body := range s.bodies.All() {
		if target := s.targets.Get(watcher); target != nil {
			s.follow(watcher, body, s.bodies.Get(target.Entity))
		} else {
			s.search(watcher, body)
		}
	}
}

func (s *SightSystem) search(watcher ecs.Entity, body *Body) {
	// Leaving out the very near also leaves out the watcher itself.
	visible := func(item space.Item) bool { return body.At.Dist(item.At) > veryNear && body.sees(item.At) }
	if nearest, found := s.grid.Nearest(body.At, sightRange, visible); found {
		body.Facing = nearest.At.Sub(body.At).Angle()
		s.targets.Set(watcher, Target{nearest.Entity})
	}
}

func (s *SightSystem) follow(watcher ecs.Entity, body, target *Body) {
	if target != nil && body.At.Dist(target.At) <= veryNear {
		body.Facing += math.Pi
		s.targets.Remove(watcher)
	} else if target == nil || !body.sees(target.At) {
		s.targets.Remove(watcher)
	}
}

func (b *Body) sees(point space.Vec2) bool {
	away := point.Sub(b.At)
	distance := away.Len()
	return distance <= sightRange && away.Dot(space.Polar(b.Facing, 1)) >= distance*math.Cos(sightCone/2)
}
