package systems

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/safe"
)

// Nothing in this file changes a result. It orders work for the processor's caches.

// fewRunners is about as many as stay in a core's own cache.
const fewRunners = 2000

// arrange sorts the reported results by agent, and reports whether their rows lie
// scattered in memory. When most of the tasks end together, they are in order already.
func (s *Complete) arrange() (scattered bool) {
	b := s.b
	if len(b.Reported) > b.Expected.Tasks/2 {
		return false
	}
	for _, result := range b.Reported {
		s.sorter.Add(result.Agent.ID())
	}
	s.sorter.Sort(b.Reported)
	return b.Expected.Anchors > fewRunners
}

// readAhead fetches the records and rows of the runners that are about to move.
func (s *Complete) readAhead(batch []engine.Result) {
	var room [safe.TouchBatch]ecs.Entity
	b, runners := s.b, room[:len(batch)]
	for i, result := range batch {
		runners[i] = b.LikelyRunner(result)
	}
	b.Moves.Touch(runners)
}
