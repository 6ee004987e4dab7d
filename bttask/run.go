package bttask

import (
	"iter"
	"math/rand/v2"
	"reflect"
	"time"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/storage"
)

// Run is one agent's run of a leaf. It is valid only during the call, or the
// round of the loop, that gave it, and panics if it is used later. To finish a
// task later, keep its [Run.Ticket].
type Run struct {
	view  *exec.View
	round storage.Round
}

// lend returns the run for one call of a leaf or hook. The caller expires it afterwards.
func lend(view *exec.View) Run { return Run{view, view.Round} }

// Agent returns the agent, also when the leaf runs on one of its branches.
func (r Run) Agent() ecs.Entity { return r.view.Cursor(r.round).Agent }

// Delta returns the seconds that a task should cover in this frame.
func (r Run) Delta() float64 { return r.delta((*exec.View).Seconds) }

// delta takes its slow path as a parameter because Go's inliner charges little for calling one.
func (r Run) delta(slow func(*exec.View, storage.Round) float64) float64 {
	if r.view.Uniform {
		return r.view.Delta
	}
	return slow(r.view, r.round)
}

// DeltaTime is [Run.Delta] on the integer clock. A task that counts a duration
// down by it ends on the very frame on which a [blueprint.Wait] would.
func (r Run) DeltaTime() time.Duration { return r.view.Step(r.round) }

// Now returns the agent's own time, on which its timers run. It is the plugin's
// clock, less the time that the agent has been paused.
func (r Run) Now() time.Duration { return r.view.Now(r.round) }

// Rand returns the agent's own random stream. Like the run, it panics if it is used later.
func (r Run) Rand() *rand.Rand { return r.view.Rand(r.round) }

// Succeed ends a task. The tree goes on in the next update. Only the first result of a run counts.
func (r Run) Succeed() { r.view.Report(r.round, components.Success) }

// Fail is [Run.Succeed] for a failure.
func (r Run) Fail() { r.view.Report(r.round, components.Failure) }

// End is [Run.Succeed] for any outcome. A named one must be among the task's [Outcomes] or [Failures].
func (r Run) End(outcome blueprint.Outcome) {
	if task := r.view.Leaf(r.round); task != nil && !task.Declares(outcome) {
		panic(task.Undeclared(outcome))
	}
	r.view.Report(r.round, components.CodeOf(outcome))
}

// Refuse says why an instant leaf, or the entry of a scope, fails. It returns false, for the leaf to return. The reason must be among its [Failures].
func (r Run) Refuse(reason blueprint.Outcome) bool {
	r.view.Refuse(r.round, reason)
	return false
}

// Ticket names one run of a task, for [Plugin.Finish].
// It is plain data, and stays good across a save and a reload. See [Persistent] for what a load does with its run.
type Ticket struct {
	Agent ecs.Entity
	Run   uint32
	// Stamp tells the run from others that get its number after a [Plugin.Restore]. If it is 0, the number alone counts.
	Stamp uint32
}

// Ticket returns the ticket for this run of a task.
//
// Panics, as do the methods that end a task, if the leaf is not a task.
func (r Run) Ticket() Ticket {
	cursor, stamp := r.view.Ticket(r.round)
	return Ticket{Agent: cursor.Agent, Run: cursor.Run, Stamp: stamp}
}

// Finish ends a run of a task from outside, on any goroutine. The tree goes on in the
// next update. If that run is over by then, nothing happens.
//
// Outputs is nil, or a value of the task's type, or a pointer to one. Its output
// ports are copied to the task. Outputs of another type, a value that would be dropped, or an outcome that the
// task has not declared make the next update panic and leave the task running.
func (p *Plugin) Finish(ticket Ticket, outcome blueprint.Outcome, outputs any) {
	if pointer := reflect.ValueOf(outputs); pointer.Kind() == reflect.Pointer {
		if outputs = nil; !pointer.IsNil() {
			outputs = pointer.Elem().Interface()
		}
	}
	p.b.Post(engine.AsyncResult{Agent: ticket.Agent, Run: ticket.Run, Stamp: ticket.Stamp, Outcome: outcome, Outputs: outputs})
}

// End ends the task that an entity holds, from the system of an [External] task. The tree goes on in the next update.
// It moves nothing, so it is safe inside a query and for components that hold pointers. Only the first result of a run counts.
//
// Panics if the task has not declared the outcome.
func (p *Plugin) End(runner ecs.Entity, outcome blueprint.Outcome) { p.state().End(runner, outcome) }

// Running is what a task's system is given: the runs of the task in this frame, or a worker's share of them.
type Running[T any] struct {
	b      *engine.Behaviours
	task   *exec.Leaf
	worker int
}

// All yields each run with its task, in an order that a load restores. It leaves out the
// tasks that have ended and the agents that do not think in this frame.
// The world is locked meanwhile, as in any query.
func (r Running[T]) All() iter.Seq2[Run, *T] {
	// Small enough for Go to inline with the loop's body, which saves a call for each row.
	return func(yield func(Run, *T) bool) {
		loop := r.b.Open(r.task, r.worker)
		for view := &loop.View; loop.Next(); {
			for first, round, tasks := view.Round, view.Round, view.Tasks; round < view.End; round++ {
				view.Round = round
				task := unsafe.Add(tasks, uintptr(round-first)*unsafe.Sizeof(*new(T)))
				if !yield(Run{view, round}, (*T)(task)) {
					loop.Close()
					return
				}
			}
		}
	}
}
