package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/inspector"
)

func TestContendersDoTheSameWork(t *testing.T) {
	const agents, frames = 320, 400 // more of both than a period of the guards
	seen := map[uint64]string{}
	for _, w := range workloads {
		var sums []uint64
		for _, c := range contendersFor(w, agents) {
			sim := c.make(w, agents)
			warm(sim, frames/2)
			steps(sim, frames/2)
			sums = append(sums, sim.sum())
			assert.Equal(t, sums[0], sim.sum(), "%s on %s", c.name, w.name)
		}
		if w.wide && !w.game || w.depth > 0 {
			assert.Equal(t, "patrol", seen[sums[0]], "%s behaves as patrol does", w.name)
			continue
		}
		if w.expression {
			assert.Equal(t, "guarded", seen[sums[0]], "%s behaves as guarded does", w.name)
			continue
		}
		assert.NotContains(t, seen, sums[0], "the checksum tells %s from the others", w.name)
		seen[sums[0]] = w.name
	}
}

func TestNoWorkloadAllocatesPerFrame(t *testing.T) {
	for _, w := range workloads {
		for _, c := range append([]contender{recorded}, contenders...) {
			if strings.HasPrefix(c.name, "arche-bt") {
				sim := c.make(w, 500)
				steps(sim, 2*guardPeriod)
				assert.Zero(t, testing.AllocsPerRun(guardPeriod, sim.step), "%s on %s", c.name, w.name)
			}
		}
	}
}

func TestOneCellPrintsALineOfJSONForEachContender(t *testing.T) {
	cells, err := choose("patrol", 50, nil)
	require.NoError(t, err)
	var out bytes.Buffer
	require.NoError(t, run(cells, true, &out, io.Discard))

	var names []string
	for line := range bytes.Lines(out.Bytes()) {
		var r result
		require.NoError(t, json.Unmarshal(line, &r))
		assert.Equal(t, 50, r.Agents)
		assert.Len(t, r.Checksum, 16)
		names = append(names, r.Contender)
	}
	assert.Equal(t, []string{"arche-bt", "arche-bt-merged", "arche-bt-detached", "arche-bt-workers", "hand-fsm", "pointer-tree", "go-behaviortree"}, names)
}

func TestTheInspectorAnswersTheBenchmarksPage(t *testing.T) {
	watched := newArcheBT(workloadNamed("patrol"), 50).(*archeBT)
	in, err := inspector.New(watched.ai)
	require.NoError(t, err)
	defer in.Close()
	answer := make(chan error, 1)
	go func() { answer <- poll(t.Context(), in, "patrol") }()
	for len(answer) == 0 {
		watched.step()
	}
	require.NoError(t, <-answer)
}

func TestBadFlagsAreExplained(t *testing.T) {
	_, err := choose("patrl", 0, nil)
	require.ErrorContains(t, err, "choose from patrol, churn")
	_, err = choose("", -1, nil)
	require.ErrorContains(t, err, "-agents must be")
}

// Benchmark runs the cells of the table, for benchstat and pprof. An operation is a frame.
func Benchmark(b *testing.B) {
	for _, cell := range table {
		for _, c := range contendersFor(workloadNamed(cell.workload), cell.agents) {
			b.Run(fmt.Sprintf("workload=%s/agents=%d/contender=%s", cell.workload, cell.agents, c.name), func(b *testing.B) {
				sim := c.make(workloadNamed(cell.workload), cell.agents)
				warm(sim, warmUp)
				b.ReportAllocs()
				for b.Loop() {
					sim.step()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*cell.agents), "ns/agent-frame")
			})
		}
	}
}
