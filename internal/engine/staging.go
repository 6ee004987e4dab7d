package engine

import (
	"reflect"
	"unsafe"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/storage"
)

// staging is the commits of a worker that may move no entity. It fills and starts each new task beside the world, and lists the moves.
type staging struct {
	// moves[replayed:] are yet to be made. One without an agent is the removal of its runner.
	moves    []exec.Move
	replayed int
	// values is indexed by task.
	values [256]*stagedTasks
	// gone is the ID of the agent at which the worker has stopped, or 0, and left are those after it.
	gone uint32
	left agents.Thinkers

	// These have the method fill, bound once.
	switched func(unsafe.Pointer)
	restored Restoration
}

type stagedTasks struct {
	of          reflect.Type
	assign      value.Copier
	hasPointers bool
	all         []unsafe.Pointer
	used        int
}

// stage is [Behaviours.Commit] up to the moves.
func (w *Worker) stage(step *exec.Step) {
	m := w.machine
	for ; len(step.Closed) > 0; step.Closed = step.Closed[:len(step.Closed)-1] {
		runner := step.Closed[len(step.Closed)-1]
		w.moves = append(w.moves, exec.Move{Change: storage.Change{Runner: runner.Entity, From: runner.Task}})
	}
	for i := range step.Moves {
		move := &step.Moves[i]
		m.Committing(move)
		if move.Staged = nil; move.Change.To != 0 {
			move.Staged = w.newTask(move.Change.To)
			m.FillTask(move.Lane, move.Staged, false)
		}
		if w.moves = append(w.moves, *move); move.Lane.Result == program.Starting {
			m.View().Staged = move.Staged
			m.StartTask(move)
			m.View().Staged = nil
		}
	}
	if m.SwitchTo(0); m.View().HasReports() {
		w.reports = append(w.reports, m.View().TakeReports()...)
	}
	schedule(m, step)
}

func (w *Worker) newTask(task storage.Task) unsafe.Pointer {
	s := w.values[task]
	if s == nil {
		of := w.b.tasks[task-1].Type
		s = &stagedTasks{of: of, assign: value.Assigner(of), hasPointers: value.HasPointers(of)}
		w.values[task] = s
	}
	if s.used++; s.used > len(s.all) {
		count := max(len(s.all), 8)
		more := reflect.MakeSlice(reflect.SliceOf(s.of), count, count)
		for k := range count {
			s.all = append(s.all, more.Index(k).Addr().UnsafePointer())
		}
	}
	return s.all[s.used-1]
}

// replay makes the moves. After a panic it goes on from there.
func (w *Worker) replay() {
	b := w.b
	for w.replayed < len(w.moves) {
		move := &w.moves[w.replayed]
		w.replayed++
		switch change := &move.Change; {
		case change.Cursor.Agent.IsZero():
			b.store.Disown(storage.Runner{Entity: change.Runner, Task: change.From})
			b.store.Dismiss(change.Runner)
		case b.store.Switch(change, w.switched):
			*move.Lane.Task = change.To
		default:
			if a := b.table.At(change.Cursor.Agent.ID()); a.Is(agents.Started) {
				b.machine.Attend(a)
				b.Place(a, move.Lane, &w.restored)
				b.machine.Done()
			}
		}
	}
	w.moves, w.replayed = w.moves[:0], 0
	for _, s := range w.values[:len(b.tasks)+1] {
		if s != nil {
			s.used = 0
		}
	}
}

// fill gives the runner of the move at hand its task.
func (w *Worker) fill(task unsafe.Pointer) {
	move := &w.moves[w.replayed-1]
	s := w.values[move.Change.To]
	if s.assign(task, move.Staged); s.hasPointers {
		value.At(s.of, move.Staged).SetZero()
	}
}
