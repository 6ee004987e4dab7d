package systems

import (
	"cmp"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/engine"
)

// signals reads the TaskTransition components of a world, whoever has added them.
type signals struct {
	// stray are the entities with one that is for an earlier run, or for no task.
	stray []ecs.Entity
}

func (s *signals) read(b *engine.Behaviours) {
	b.Store().Signalled(func(runners []ecs.Entity, cursors []components.TaskTree, signals []components.TaskTransition) {
		for row, runner := range runners {
			if b.Agents().Knows(runner, &cursors[row], &signals[row]) {
				continue
			}
			a, lane, found := b.Agents().FindRun(&cursors[row])
			if !found || a.Runner(lane).Entity != runner || !b.TakeSignal(a, lane, &signals[row]) {
				s.stray = append(s.stray, runner)
			}
		}
	})
	slices.SortFunc(s.stray, func(a, b ecs.Entity) int { return cmp.Compare(b.ID(), a.ID()) })
}

func (s *signals) removeStray(b *engine.Behaviours) {
	for len(s.stray) > 0 {
		runner := s.stray[len(s.stray)-1]
		s.stray = s.stray[:len(s.stray)-1]
		b.Store().Unsignal(runner)
	}
}
