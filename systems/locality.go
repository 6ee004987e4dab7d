package systems

import (
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/safe"
)

// Nothing in this file changes a result. It orders work for the processor's caches.

// arrange sorts the reported results by agent, with a stable radix sort. That is
// not worth it for a few, nor for most of the agents: those lie in order already.
func (s *Complete) arrange() {
	const few = 64
	b := s.b
	if count := len(b.Reported); count < few || count > b.Expected.Tasks/2 {
		return
	}
	var allBits uint32
	for _, result := range b.Reported {
		allBits |= result.Agent.ID()
	}
	for shift := 0; allBits>>shift != 0; shift += 8 {
		from, to := b.Reported, slices.Grow(s.spare[:0], len(b.Reported))[:len(b.Reported)]
		var next [256]int32
		for _, result := range from {
			next[byte(result.Agent.ID()>>(shift&31))]++
		}
		var before int32
		for digit, count := range &next {
			next[digit], before = before, before+count
		}
		for _, result := range from {
			place := &next[byte(result.Agent.ID()>>(shift&31))]
			to[*place] = result
			*place++
		}
		b.Reported, s.spare = to, from
	}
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
