package proof

import (
	"flag"
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/require"
)

var soakRounds = flag.Int("soak", 0, "run the soak test with 100,000 agents for this many rounds")

func TestSoak(t *testing.T) {
	agents, rounds := 1000, 6
	if *soakRounds > 0 {
		agents, rounds = 100_000, *soakRounds
	}
	defer debug.SetGCPercent(debug.SetGCPercent(25))
	h := newSoakGame(t, agents)

	var firstHeap, lastHeap uint64
	for round := range rounds {
		for frame := range 100 {
			h.churn()
			if frame%50 == 25 {
				h.reload()
			}
			// Seldom, because a new plugin would hide what the old one had leaked.
			if frame == 60 && round%5 == 1 {
				h.save(round%20 == 1)
			}
			h.ai.Update(h.world)
		}
		entities, memory := h.audit()
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		if lastHeap = stats.HeapAlloc; round <= 2 {
			firstHeap = max(firstHeap, lastHeap)
		}
		t.Logf("round %d: %d entities, %d blocks of memory, %.1f MB after %d collections; %d starts, %d plain removals, %d reloads, %d saves",
			round, entities, memory, float64(lastHeap)/1e6, stats.NumGC, h.starts, h.plainRemovals, h.reloads, h.saves)
		require.Less(t, lastHeap, firstHeap+firstHeap/4, "the heap has grown")
	}

	for _, agent := range h.agents {
		h.ai.Remove(agent)
	}
	h.agents = nil
	entities, memory := h.audit()
	require.Zero(t, entities+memory)
}

func BenchmarkSnapshots(b *testing.B) {
	const agents = 10_000
	h := newSoakGame(b, agents)
	for range 50 {
		h.ai.Update(h.world)
	}
	data, err := h.ai.Save()
	require.NoError(b, err)
	measure := func(name string, do func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				do()
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*agents), "µs/agent")
			b.ReportMetric(float64(len(data))/agents, "B/agent")
		})
	}
	measure("save", func() { h.save(false) })
	measure("load", func() { h.load(data) })
	measure("reload", h.reload)
}
