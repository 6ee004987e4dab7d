package main

import (
	"fmt"
	"io"

	"github.com/archebt/arche-bt/bttask"
)

// ringSize is far more than the caches hold, as it would be on a server.
const ringSize = 64 << 20

// recorded is arche-bt with the recorder on.
var recorded = contender{"arche-bt-recorded", func(w workload, agents int) simulation {
	s := newArcheBT(w, agents)
	pluginOf(s).Record(ringSize)
	return s
}}

func pluginOf(s simulation) *bttask.Plugin {
	if colony, is := s.(*archeColony); is {
		return colony.ai
	}
	return s.(*archeBT).ai
}

// printRecorded prints how many times as much some cells cost with the recorder on.
func printRecorded(out io.Writer) error {
	for _, c := range []cell{{"patrol", 10_000}, {"patrol", 100_000}, {"colony", 20_000}} {
		results, err := measure(workloadNamed(c.workload), c.agents, []contender{contenders[0], recorded})
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%s, %d agents: with the recorder on, it costs %.2f times as much, and allocates %.3g times a frame.\n",
			c.workload, c.agents, results[1].Nanos/results[0].Nanos, results[1].Allocs)
	}
	return nil
}
