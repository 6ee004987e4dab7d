package main

import (
	"runtime"
	"sync/atomic"

	"github.com/archebt/arche-bt/bttask"
)

// mode is how a contender uses this library.
type mode struct {
	options []bttask.PluginOption
	// concurrent: its leaves make that promise, and keep it by adding to the checksum in parts.
	concurrent bool
	parts      *[64]part
}

type part struct {
	sum atomic.Uint64
	_   [120]byte // a cache line of its own
}

func withWorkers(w workload, agents int) simulation {
	options := []bttask.PluginOption{bttask.Merged(), bttask.Detached(), bttask.Workers(min(runtime.GOMAXPROCS(0), 256))}
	return newInMode(w, agents, mode{options, true, new([64]part)})
}

// promise returns the options for any leaf.
func (m *mode) promise(more ...bttask.LeafOption) []bttask.LeafOption {
	if m.concurrent {
		return append(more, bttask.Concurrent())
	}
	return more
}

// count adds to the checksum. Workers have agents with neighbouring IDs, so they seldom meet in a part.
func (m *mode) count(run bttask.Run, amount uint64) {
	m.parts[run.Agent().ID()/4096%64].sum.Add(amount)
}

// settle moves the parts into a ledger.
func (m *mode) settle(l *ledger) {
	for k := 0; m.concurrent && k < len(m.parts); k++ {
		l.starts += m.parts[k].sum.Swap(0)
	}
}

// start is [ledger.start] for a worker.
func (m *mode) start(l *ledger, run bttask.Run, task int) int32 {
	draw := run.Rand().Uint64()
	m.count(run, l.stamp(task, draw))
	return l.length(draw)
}
