package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/exampletest"
	"github.com/archebt/arche-bt/examples/internal/harness"
)

func populated(t *testing.T, zones int) *land {
	l := newLand(harness.Settings{Agents: 40, Seed: 5}, zones)
	require.NoError(t, l.populate())
	return l
}

// doing is a courier in terms that hold in every world. Its depots are -1 while it has none.
type doing struct {
	Courier
	inTask, inVariable int
}

func survey(t *testing.T, l *land) []doing {
	all, seen := make([]doing, l.Agents), 0
	for _, z := range l.zones {
		for agent := range z.ai.Agents() {
			d := doing{*z.couriers.Get(agent), -1, -1}
			require.Same(t, z, l.zoneAt(d.At))
			if task := bttask.Access[Carry](z.ai).Get(agent); task != nil {
				d.inTask = z.depotNumbers[task.To]
			}
			status, _ := z.ai.Inspect(agent)
			for number, depot := range z.depotEntities {
				if status.Variables["depot"] == depot {
					d.inVariable = number
				}
			}
			all[d.Number] = d
			seen++
		}
	}
	require.Equal(t, l.Agents, seen, "no courier is lost or doubled")
	return all
}

func TestTheSeedDecidesTheRun(t *testing.T) { exampletest.Repeats(t, example) }

// If a crossing lost a frame, a timer, the random stream or a depot, the two runs would part.
func TestBordersChangeNothingThatACourierDoes(t *testing.T) {
	whole, split := populated(t, 1), populated(t, 4)
	require.NotEqual(t, split.zones[0].depotEntities, split.zones[1].depotEntities, "depots need translating")
	for frame := range 20 * harness.Rate {
		require.NoError(t, whole.update())
		require.NoError(t, split.update())
		if frame%10 == 0 {
			require.Equal(t, survey(t, whole), survey(t, split), "frame %d", frame)
		}
	}
	delivered := 0
	for _, z := range split.zones {
		assert.Positive(t, z.admitted)
		delivered += z.delivered
	}
	assert.Equal(t, whole.zones[0].delivered, delivered)
	assert.Greater(t, delivered, whole.Agents)
}

func TestZonesCompileOneBlueprintAtTheSameTime(t *testing.T) {
	l := &land{zones: make([]*zone, 4)}
	require.NoError(t, l.inEveryZone(func(*zone) error {
		assert.Equal(t, courier, newZone(l, 0).ai.Trees()[0].Blueprint())
		return nil
	}))
}

func TestTheNumberOfZonesIsChecked(t *testing.T) {
	assert.EqualError(t, example.Run([]string{"-zones", "0"}, os.Stdout), "-zones must be from 1 to 16, not 0")
}
