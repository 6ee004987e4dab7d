package main

import (
	"fmt"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// stage is a world with one hero. It prints each task as it starts, and the tree's result.
type stage struct {
	world ecs.World
	ai    *bttask.Plugin
	hero  ecs.Entity
	walk  blueprint.Node
}

func newStage() *stage {
	s := &stage{world: ecs.NewWorld()}
	s.ai = bttask.New(&s.world, bttask.Rate(8))
	s.walk = registerWalk(s.ai)
	position := bttask.Access[Position](s.ai)
	s.hero = s.world.NewEntity(position.ID())
	s.ai.Observe(s.hero, func(step bttask.Step) {
		switch {
		case step.Kind == blueprint.KindTask && step.Event == bttask.Entered:
			fmt.Printf("%v, at %v: %s\n", step.Time, position.Get(s.hero).X, step.Name)
		case step.Node == "root" && step.Event == bttask.Ended:
			fmt.Printf("%v, at %v: %s\n", step.Time, position.Get(s.hero).X, step.Outcome)
		}
	})
	return s
}

func (s *stage) start(tree *blueprint.Tree) {
	s.ai.MustStart(s.hero, s.ai.MustCompile(tree))
}

func (s *stage) play(d time.Duration) {
	for end := s.ai.Now() + d; s.ai.Now() < end; {
		s.ai.Update(&s.world)
	}
}
