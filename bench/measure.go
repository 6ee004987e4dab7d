package main

import (
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/archebt/arche-bt/bttask"
)

// simulation is one contender running one workload.
type simulation interface {
	step()
	// sum is a checksum of the task starts and the positions so far.
	sum() uint64
}

type contender struct {
	name string
	make func(workload, int) simulation
}

var contenders = []contender{
	{"arche-bt", with()}, {"arche-bt-merged", with(bttask.Merged())}, {"arche-bt-detached", with(bttask.Merged(), bttask.Detached())},
	{"arche-bt-workers", withWorkers},
	{"hand-fsm", newHandFSM}, {"pointer-tree", newPointerTree}, {"go-behaviortree", newGoBT},
}

// contendersFor leaves go-behaviortree out of crowds that would take it minutes.
// Nobody would write a colony as a flat machine.
func contendersFor(w workload, agents int) []contender {
	return slices.DeleteFunc(slices.Clone(contenders), func(c contender) bool {
		return c.name == "go-behaviortree" && (agents > 100_000 || w.colony) || c.name == "hand-fsm" && w.colony
	})
}

// result is one contender's line of a cell.
type result struct {
	Workload  string  `json:"workload"`
	Agents    int     `json:"agents"`
	Contender string  `json:"contender"`
	Nanos     float64 `json:"ns_per_agent_frame"`
	// Slowest is the longest frame of all rounds.
	Slowest  float64 `json:"slowest_frame_ms"`
	Allocs   float64 `json:"allocs_per_frame"`
	Bytes    float64 `json:"bytes_per_agent"`
	Checksum string  `json:"checksum"`
}

const (
	// warmUp is about how many frames it takes to shuffle arche's storage, which doubles the cost in a large crowd.
	warmUp = 100
	// checkedFrames follow the warm-up, and show how many frames fill a round.
	checkedFrames = 2
	rounds        = 11
	// roundTime is long enough for a contender to get the caches back from the others.
	roundTime = 60 * time.Millisecond
)

// measure runs the contenders in interleaved rounds, so that a slow spell of the
// machine hits all alike, and reports the median round of each, and its slowest frame.
func measure(w workload, agents int, field []contender) ([]result, error) {
	results, sims, frames := make([]result, len(field)), make([]simulation, len(field)), make([]int, len(field))
	for i, c := range field {
		before := liveHeap()
		sims[i] = c.make(w, agents)
		warm(sims[i], warmUp)
		results[i] = result{Workload: w.name, Agents: agents, Contender: c.name, Bytes: (liveHeap() - before) / float64(agents)}

		elapsed, _, _ := round(sims[i], checkedFrames)
		const mostFrames = 1000
		frames[i] = min(1+int(roundTime*checkedFrames/max(elapsed, 1)), mostFrames)
		if results[i].Checksum = fmt.Sprintf("%016x", sims[i].sum()); results[i].Checksum != results[0].Checksum {
			return nil, fmt.Errorf("%s: %s and %s did not do the same work", w.name, field[0].name, c.name)
		}
	}
	nanos, allocs := make([][]float64, len(field)), make([][]float64, len(field))
	for range rounds {
		for i, sim := range sims {
			elapsed, slowest, allocated := round(sim, frames[i])
			results[i].Slowest = max(results[i].Slowest, slowest.Seconds()*1000)
			nanos[i] = append(nanos[i], float64(elapsed)/float64(frames[i]*agents))
			allocs[i] = append(allocs[i], float64(allocated)/float64(frames[i]))
		}
	}
	for i := range results {
		results[i].Nanos, results[i].Allocs = median(nanos[i]), median(allocs[i])
	}
	return results, nil
}

func round(sim simulation, frames int) (elapsed, slowest time.Duration, allocated uint64) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	for range frames {
		sim.step()
		last := elapsed
		elapsed = time.Since(start)
		slowest = max(slowest, elapsed-last)
	}
	runtime.ReadMemStats(&after)
	if after.TotalAlloc-before.TotalAlloc > 1<<20 {
		runtime.GC() // or the next contender would pay for this one's garbage
	}
	return elapsed, slowest, after.Mallocs - before.Mallocs
}

// warm is [steps], by a contender's short cut if it has one.
func warm(sim simulation, frames int) {
	if quick, has := sim.(interface{ warm(frames int) }); has {
		quick.warm(frames)
	} else {
		steps(sim, frames)
	}
}

func steps(sim simulation, frames int) {
	for range frames {
		sim.step()
	}
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
