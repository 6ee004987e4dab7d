package systems

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/safe"
	"github.com/archebt/arche-bt/internal/store"
)

// Nothing in this file changes a result. It orders work for the processor's caches.

const (
	// fewRunners is about as many as stay in a core's own cache. With manyRunners,
	// not even those that Complete has just moved are still there for Transition.
	fewRunners, manyRunners = 2000, 50_000
	// wordsAhead is the length of bitmap that Transition reads ahead at a time.
	wordsAhead = 32
)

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

// readAhead fetches what a step reads first of the agents that are due, from a word of the bitmap on.
func (s *Transition) readAhead(from int) {
	var room [256]uint32
	b, ids, touched := s.w.Engine, room[:0], false
	for i := from; i < from+wordsAhead; i++ {
		for due := b.Due.Word(i); due != 0 && len(ids) < len(room); due &= due - 1 {
			ids = append(ids, store.Lowest(i, due))
		}
	}
	for _, id := range ids {
		if agent := b.Agents.Find(id).Entity; b.World.Alive(agent) {
			touched = touched != b.World.HasUnchecked(agent, b.IDs.Tree)
		}
	}
	s.touched = touched
}
