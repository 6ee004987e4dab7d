package engine

import (
	"errors"
	"sync"
	"time"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/base/pool"
	"github.com/archebt/arche-bt/internal/exec"
)

// Workers never change a run. Each takes a share of some work that follows that of the one before, and puts aside whatever
// all have in common: moves, results, orders and events. The game's goroutine then takes those over, in the order of the workers.

// Worker steps agents, or loops over the runs of a task. One that is alone does everything at once.
type Worker struct {
	b        *Behaviours
	machine  *exec.Machine
	thinkers agents.Thinkers
	loops    []*Loop
	// reports are yet to be announced.
	reports []exec.Report
	// suspect: the game has tampered with the world in a way that the store's counts may not show.
	suspect bool
	// aside is nil for the worker that is alone.
	*aside
}

// aside is what a worker has to itself while others work too.
type aside struct {
	table  agents.Table
	env    exec.Env
	number int

	staging
	orders []Order
	// marks say how many orders and events there were at the start and the end of each loop.
	marks []mark

	// fault is the value of a panic, which has ended the share.
	fault any
	spent time.Duration
}

type mark struct{ orders, raised int }

// team is all the workers of a world.
type team struct {
	// workers[:active] have the job at hand, and are at it if sharing is true.
	workers []*Worker
	active  int
	sharing bool
	// limit is the most that this frame is worth.
	limit int
	pool  pool.Pool
	job   func(*Worker)
	// work is the method, bound once.
	work func(int)
	// arena guards the blocks that workers borrow, and told the problems.
	arena, told sync.Mutex

	concurrency exec.Concurrency
	// stale: the trees have changed since that was worked out.
	stale bool

	stepping
	looping
}

// Sharing reports whether workers are at work side by side.
func (b *Behaviours) Sharing() bool { return b.team.sharing }

// caller returns the worker on whose goroutine it is called, while there are several.
func (t *team) caller() *Worker { return t.workers[pool.Current()] }

// ownEnv returns the one that the calling goroutine may write to.
func (b *Behaviours) ownEnv() *exec.Env {
	if b.team.sharing {
		return &b.team.caller().env
	}
	return &b.env
}

func (b *Behaviours) concurrency() *exec.Concurrency {
	if t := &b.team; t.stale {
		t.concurrency, t.stale = exec.ConcurrencyOf(b.env.Trees), false
		for _, w := range t.workers {
			w.machine.ForgetTrees()
		}
	}
	return &b.team.concurrency
}

// prepare makes so many workers ready for a job.
func (b *Behaviours) prepare(workers int) []*Worker {
	t := &b.team
	for len(t.workers) < workers {
		w := &Worker{b: b, aside: &aside{env: b.env, number: len(t.workers)}}
		w.env.Raised = nil // the one list that it does not share
		w.machine, w.switched, w.restored.Fill = exec.NewMachine(&w.env, b.store), w.fill, w.fill
		t.workers = append(t.workers, w)
	}
	for _, w := range t.workers[:workers] {
		w.table.Borrow(b.table, &t.arena)
		raised := w.env.Raised[:0]
		w.env = b.env
		w.env.Agents, w.env.Raised, w.marks, w.fault = &w.table, raised, append(w.marks[:0], mark{}), nil
	}
	t.active = workers
	return t.workers[:workers]
}

// share has the workers that were prepared do a job side by side, and returns the time that they have spent.
func (t *team) share(job func(*Worker)) (spent time.Duration) {
	t.job, t.sharing = job, true
	t.pool.Run(t.active, t.work)
	t.sharing = false
	for _, w := range t.workers[:t.active] {
		w.table.Return()
		w.mark()
		spent += w.spent
	}
	return spent
}

var errGoexit = errors.New("it has ended the goroutine of a worker")

func (t *team) do(worker int) {
	w, start := t.workers[worker], time.Now()
	w.fault = errGoexit
	defer func() {
		if cause := recover(); cause != nil {
			w.fault = cause
		}
		w.spent, w.machine.View().Staged = time.Since(start), nil
	}()
	t.job(w)
	w.fault = nil
}

func (w *Worker) mark() { w.marks = append(w.marks, mark{len(w.orders), len(w.env.Raised)}) }

// handOver takes the orders and events from the mark with a number to the next, and reports whether there is such a mark.
func (w *Worker) handOver(number int) bool {
	if number+1 >= len(w.marks) {
		return false
	}
	b, from, to := w.b, w.marks[number], w.marks[number+1]
	b.orders.list = append(b.orders.list, w.orders[from.orders:to.orders]...)
	b.env.Raised = append(b.env.Raised, w.env.Raised[from.raised:to.raised]...)
	if number+2 == len(w.marks) {
		clear(w.orders)
		w.orders = w.orders[:0]
	}
	return true
}

// Machine returns the worker's own.
func (w *Worker) Machine() *exec.Machine { return w.machine }

// Thinkers returns the agents that it has yet to look at.
func (w *Worker) Thinkers() *agents.Thinkers { return &w.thinkers }

// Commit is [Behaviours.Commit], or as much of it as a worker may do while others work.
func (w *Worker) Commit(step *exec.Step) {
	if w.aside == nil {
		w.b.Commit(step)
	} else {
		w.stage(step)
	}
}
