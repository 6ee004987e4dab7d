package pool

import (
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func deep(calls int) int {
	if calls == 0 {
		return Current()
	}
	return deep(calls - 1)
}

func TestEachWorkerDoesOneShareAndKnowsItsNumber(t *testing.T) {
	var p Pool
	for _, workers := range []int{1, 3, 70, 2} {
		got, want := make([]int, workers), make([]int, workers)
		p.Run(workers, func(worker int) { got[worker] += 1 + deep(7*worker) })
		for worker := range want {
			want[worker] = 1 + worker
		}
		assert.Equal(t, want, got)
	}
}

func TestWorkersExitByThemselves(t *testing.T) {
	var p Pool
	p.Run(8, func(int) {})
	assert.Eventually(t, func() bool {
		for _, w := range p.others {
			if w.state.Load() != exited {
				return false
			}
		}
		return true
	}, time.Minute, time.Millisecond)
}

func TestAWorkerWhoseGoroutineEndsIsReplaced(t *testing.T) {
	defer func(was bool) { Eager = was }(Eager)
	Eager = true
	var p Pool
	var shares [2]int
	for range 3 {
		p.Run(2, func(worker int) {
			if shares[worker]++; worker == 1 {
				runtime.Goexit()
			}
		})
	}
	assert.Equal(t, [2]int{3, 3}, shares)
}

func TestOnlyWorkThatPaysIsShared(t *testing.T) {
	defer func(was bool) { Eager = was }(Eager)
	Eager = false
	var g Gauge
	assert.True(t, g.Due())
	g.Note(100, 100*time.Microsecond)
	assert.Equal(t, []int{1, 1, 2, 8}, []int{g.Workers(0, 8), g.Workers(29, 8), g.Workers(30, 8), g.Workers(1e6, 8)})
	g.Note(10, time.Second)
	assert.Equal(t, 1, g.Workers(10, 8), "after one interruption")
}

func TestOnlyAFrameWithMuchWorkIsShared(t *testing.T) {
	defer func(was bool) { Eager = was }(Eager)
	Eager = false
	var steps Gauge
	systems := make([]Gauge, 2)
	steps.Note(100, 400*time.Microsecond)
	systems[0].Note(1, 200*time.Microsecond)
	assert.Equal(t, 1, Limit(8, &steps, systems))
	systems[1].Note(1, 200*time.Microsecond)
	assert.Equal(t, 8, Limit(8, &steps, systems))
}
