package systems

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/safe"
)

// Nothing in this file changes a result. It orders work for the processor's caches.

// arrange sorts the reported results by agent. That is not worth it
// when most of the tasks end together: those lie in order already.
func (s *Complete) arrange() {
	b := s.b
	if len(b.Reported) > b.Expected.Tasks/2 {
		return
	}
	for _, result := range b.Reported {
		s.sorter.Add(result.Agent.ID())
	}
	s.sorter.Sort(b.Reported)
}

// readAhead fetches the records and rows of the agents that are about to move.
func (s *Complete) readAhead(batch []engine.Result) {
	var room [safe.TouchBatch]ecs.Entity
	b, living := s.b, room[:0]
	for _, result := range batch {
		if b.Find(result.Agent) != nil && b.World.Alive(result.Agent) && b.World.HasUnchecked(result.Agent, b.IDs.Tree) {
			living = append(living, result.Agent)
		}
	}
	b.Moves.Touch(living)
}
