// Package pool runs the shares of a job on several goroutines, many times in a frame.
//
// Waking a goroutine takes longer than many a job, so a worker spins for a moment after each.
// Then it exits. A pool therefore needs no closing, and leaves nothing behind.
package pool

import (
	"runtime"
	"sync/atomic"
	"time"
)

// linger is how long a worker waits for its next share.
const linger = 500 * time.Microsecond

// Pool belongs to one goroutine, which is its worker 0.
type Pool struct {
	job    func(worker int)
	others []*worker
}

// The states of a worker.
const (
	exited int32 = iota
	idle
	offered
	working
)

type worker struct {
	state atomic.Int32
	run   func()
	_     [128]byte // so that no two spin on one cache line
}

// Run calls job once for each of so many workers, and returns when all have. It must not panic.
func (p *Pool) Run(workers int, job func(worker int)) {
	for len(p.others) < workers-1 {
		w, number := &worker{}, len(p.others)+1
		w.run, p.others = func() { p.serve(w, number) }, append(p.others, w)
	}
	p.job = job
	for _, w := range p.others[:workers-1] {
		if w.state.Swap(offered) == exited {
			go w.run()
		}
	}
	job(0)
	for k, w := range p.others[:workers-1] {
		if !Eager && w.state.CompareAndSwap(offered, idle) { // it has got no core
			nest(k+1, k+1, job)
		}
		for w.state.Load() > idle {
			runtime.Gosched()
		}
	}
}

func (p *Pool) serve(w *worker, number int) {
	for since := time.Now(); time.Since(since) < linger || !w.state.CompareAndSwap(idle, exited); runtime.Gosched() {
		if w.state.Load() == offered && w.state.CompareAndSwap(offered, working) {
			p.work(w, number)
			since = time.Now()
		}
	}
}

func (p *Pool) work(w *worker, number int) {
	next := exited // if the job calls runtime.Goexit, as a test's FailNow does
	defer func() { w.state.Store(next) }()
	nest(number, number, p.job)
	next = idle
}
