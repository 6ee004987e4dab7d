package engine

import (
	"cmp"
	"fmt"
	"time"

	"github.com/archebt/arche-bt/internal/base/pool"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/storage"
)

// Alone is the number that a task's system is given if it is called just once.
const Alone = -1

// looping is the task whose system is being called.
type looping struct {
	task *exec.Leaf
	// pass is the plan that workers share.
	pass storage.Pass
	// systems is indexed by task.
	systems [256]pool.Gauge
}

// RunSystem calls a task's system: on several workers, if that is allowed and pays.
func (b *Behaviours) RunSystem(task *exec.Leaf) {
	t, given := &b.team, len(b.orders.list)
	t.task = task
	defer func() {
		if t.task = nil; task.Concurrent {
			for _, order := range b.orders.list[min(given, len(b.orders.list)):] {
				b.doom(order)
			}
		}
	}()
	if b.settings.Workers < 2 || !b.concurrency().Allows(task) {
		b.alone.runSystem()
		return
	}
	switch gauge := &t.systems[task.Task]; {
	case gauge.Workers(1, t.limit) > 1:
		b.shareSystem(gauge)
	case gauge.Due():
		start := time.Now()
		b.alone.runSystem()
		gauge.Note(1, time.Since(start))
	default:
		b.alone.runSystem()
	}
}

func (b *Behaviours) shareSystem(gauge *pool.Gauge) {
	t := &b.team
	workers := b.prepare(gauge.Workers(1, t.limit))
	t.pass.Workers = len(workers)
	b.openPass(&t.pass, t.task)
	gauge.Note(1, t.share((*Worker).runSystem))
	t.pass.Close()
	for more, mark := true, 0; more; mark++ { // loop by loop
		more = false
		for _, w := range workers {
			more = w.handOver(mark) || more
		}
	}
	var fault any
	for _, w := range workers {
		b.announce(w.reports)
		b.alone.suspect, w.reports, w.suspect = b.alone.suspect || w.suspect, w.reports[:0], false
		if b.tellProblems(w.machine.Leftovers()); fault == nil {
			fault = w.fault
		}
	}
	if t.active = 0; fault != nil {
		panic(fault)
	}
}

// runSystem names the place of a panic.
func (w *Worker) runSystem() {
	task, number := w.b.team.task, Alone
	defer func() {
		place, agent := w.closeLoops()
		if cause := recover(); cause != nil {
			panic(Blame(cause, cmp.Or(place, fmt.Sprintf("the system of task %q", task.Name)), agent))
		}
	}()
	if w.aside != nil {
		number = w.number
	}
	task.System(number)
}
