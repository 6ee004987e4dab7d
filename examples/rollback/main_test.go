package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/examples/internal/exampletest"
	"github.com/archebt/arche-bt/examples/internal/harness"
)

func played(t *testing.T, seed uint64, lag, frames int) *match {
	m := newMatch(harness.Settings{Agents: 30, Seed: seed}, lag)
	m.populate(30)
	for range frames {
		require.NoError(t, m.update())
	}
	return m
}

func TestTheSeedDecidesTheRun(t *testing.T) {
	assert.Contains(t, exampletest.Repeats(t, example), "end in the same state")
}

func TestWorkersChangeNothing(t *testing.T) { exampletest.SameForAnyWorkers(t, example) }

func TestLateInputsGiveTheSameStateAndTheClientStaysRight(t *testing.T) {
	for seed, lag := range []int{0, 1, 7, 40} {
		m := played(t, uint64(seed), lag, 400)
		same, err := m.settle()
		require.NoError(t, err)
		assert.True(t, same, "lag %d", lag)
		assert.Zero(t, m.wrongFrames)
		assert.Equal(t, lag > 0, m.server.rollbacks > 0)
		assert.Positive(t, min(m.server.score.Released, m.server.score.Caught))
	}
}

func TestALostInputShows(t *testing.T) {
	m := played(t, 1, 5, 20)
	m.timely.spawn(m.timely.size)
	same, err := m.settle()
	require.NoError(t, err)
	assert.False(t, same)
}

func TestTheLagIsChecked(t *testing.T) {
	assert.EqualError(t, example.Run([]string{"-lag", "-1"}, os.Stdout), "-lag must be from 0 to 120, not -1")
}
