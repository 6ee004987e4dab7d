package main

import (
	"encoding/csv"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/exampletest"
)

func TestReport(t *testing.T) {
	example := newExample()
	example.Agents, example.Frames = 60, 40
	assert.Contains(t, exampletest.Repeats(t, example), "On the last day of each replicate")

	var out strings.Builder
	require.NoError(t, example.Run([]string{"-profile"}, &out))
	assert.Regexp(t, `% .* Graze\n`, out.String())
	assert.ErrorContains(t, example.Run([]string{"-replicates", "0"}, io.Discard), "at least 1")
	assert.ErrorContains(t, example.Run([]string{"-csv", t.TempDir()}, io.Discard), "is a folder")
}

func TestWorkersChangeNothing(t *testing.T) { exampletest.SameForAnyWorkers(t, newExample()) }

func TestAReplicateDependsOnlyOnItsSeed(t *testing.T) {
	const days = 10
	table := func(seed, replicates string) [][]string {
		file := filepath.Join(t.TempDir(), "out.csv")
		require.NoError(t, newExample().Run([]string{"-frames", "40", "-seed", seed, "-replicates", replicates, "-csv", file}, io.Discard))
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		records, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
		require.NoError(t, err)
		return records
	}
	both, second := table("1", "2"), table("2", "1")
	require.Len(t, both, 1+2*days)
	assert.Equal(t, []string{"seed", "day", "sheep.inside"}, both[0][:3])
	assert.Equal(t, second[1:], both[1+days:])
	assert.NotEqual(t, both[days][2:], both[2*days][2:])
}

func TestEachMealIsASheepOfItsOwn(t *testing.T) {
	e := newEcology(300, 1)
	e.reset(1)
	e.model.Initialize()
	meals, eaten := 0, 0
	e.ai.Observe(ecs.Entity{}, func(step bttask.Step) {
		switch {
		case step.Node == "chase" && step.Outcome == "success":
			meals++
		case step.Node == "sheep" && step.Event == bttask.Interrupted:
			eaten++
		}
	})
	for range 200 {
		e.model.Update()
	}
	for entity, animal := range e.animals.All() {
		if animal.IsWolf {
			e.ai.Stop(entity) // which tells the meals of the last tick
		}
	}
	e.ai.Flush()
	assert.Greater(t, meals, 100)
	assert.Equal(t, eaten, meals)
}
