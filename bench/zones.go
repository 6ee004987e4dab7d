package main

import (
	"sync"
	"time"
)

// twoWorlds returns how many times the work of one world two worlds get through
// in the same time, each on its own goroutine.
func twoWorlds(w workload, agents int) float64 {
	const frames = 15
	sims := []simulation{newArcheBT(w, agents), newArcheBT(w, agents)}
	together := func(sims []simulation, frames int) float64 {
		var group sync.WaitGroup
		start := time.Now()
		for _, sim := range sims {
			group.Go(func() { steps(sim, frames) })
		}
		group.Wait()
		return float64(len(sims)) / time.Since(start).Seconds()
	}
	together(sims, warmUp)
	var ratios []float64
	for range rounds {
		ratios = append(ratios, together(sims, frames)/together(sims[:1], frames))
	}
	return median(ratios)
}
