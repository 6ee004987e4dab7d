package main

import (
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/bttask"
)

func TestEachStallHasARow(t *testing.T) {
	stalls, err := measureStalls(50)
	require.NoError(t, err)
	var calls []string
	for _, s := range stalls {
		calls = append(calls, s.Call)
	}
	assert.Equal(t, []string{"update", "snapshot", "restore", "reload a port", "save", "load"}, calls)
}

func TestARollbackAllocatesNothingOnceWarm(t *testing.T) {
	for _, name := range []string{"colony", "game"} {
		var ai *bttask.Plugin
		var c *crowd
		sim := newArcheBT(workloadNamed(name), 500)
		switch s := sim.(type) {
		case *archeColony:
			ai, c = s.ai, &s.crowd
		case *archeBT:
			ai, c = s.ai, &s.crowd
		}
		steps(sim, warmUp)
		var snapshot bttask.Snapshot
		ledger, entities := c.ledger, append(c.entities[:0:0], c.entities...)
		assert.Zero(t, testing.AllocsPerRun(10, func() {
			assert.NoError(t, ai.Snapshot(&snapshot))
			steps(sim, framesBack)
			assert.NoError(t, ai.Restore(&snapshot))
			c.ledger = ledger
			copy(c.entities, entities)
		}), name)
	}
}

// BenchmarkRemoval replaces one of 500,000 waiting agents in each frame. An operation is a frame.
func BenchmarkRemoval(b *testing.B) {
	s := newArcheBT(workloadNamed("asleep"), 500_000).(*archeBT)
	steps(s, 2)
	removePlainly := func(e ecs.Entity) { s.world.RemoveEntity(e) }
	for _, way := range []struct {
		name   string
		remove func(ecs.Entity)
	}{
		{"Remove", s.ai.Remove},
		{"RemoveEntity", removePlainly},
		{"RemoveEntity-and-NewEntity", func(e ecs.Entity) { removePlainly(e); s.world.NewEntity() }},
	} {
		b.Run(way.name, func(b *testing.B) {
			for b.Loop() {
				place, newcomer := replaced(s.frame, len(s.entities))
				way.remove(s.entities[place])
				s.step()
				s.add(place, newcomer)
			}
		})
	}
}
