package systems

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/program"
)

// load reads the agent's cursors into the lanes, and sees off the tasks that have ended.
func (w *walker) load() {
	w.openNotebook()
	var whole bool
	if w.stations == nil {
		whole = w.loadLane(0, w.Engine.Root(w.Agent))
	} else {
		whole = w.loadStations()
	}
	w.loaded = true
	for i, lanes := 0, w.lanes; i < len(lanes); i++ {
		if l := &lanes[i]; l.phase == ended && l.task != nil {
			w.finish(l)
		}
	}
	if !whole {
		w.haltLost()
	}
}

// loadStations is [walker.loadLane] for every lane. It reads only the runners that were disturbed.
func (w *walker) loadStations() (whole bool) {
	whole = true
	for i := range w.stations {
		if station := &w.stations[i]; station.Disturbed || station.Runner.IsZero() {
			station.Disturbed = false
			whole = w.loadLane(i, station.Runner) && whole
		} else {
			w.lanes[i].stand(w.Tree, station.Runner, station.Node, station.Run)
		}
	}
	return whole
}

// loadLane reads one runner, and reports false if it or its cursor was removed by hand.
func (w *walker) loadLane(i int, runner ecs.Entity) bool {
	b, l := w.Engine, &w.lanes[i]
	tree := b.CursorOf(runner)
	if tree == nil {
		*l = lane{cursor: cursor{at: none}, owed: none, runner: runner}
		if !runner.IsZero() {
			w.loadLost(i)
		} else if i == 0 {
			l.at = root // the first step
		}
		return runner.IsZero()
	}
	l.stand(w.Tree, runner, tree.Node, tree.Run)
	signal := (*components.TaskTransition)(b.World.GetUnchecked(runner, b.IDs.Transition))
	l.signalled = signal != nil
	if l.task == nil {
		return true
	}
	if !b.World.HasUnchecked(runner, l.task.ID) {
		l.phase, l.result, l.owed = ended, failure, none
	}
	if l.signalled && (signal.Run == 0 || signal.Run == l.run) {
		l.phase, l.result = ended, signal.Outcome
	}
	return true
}

// stand sets a lane to a cursor at which nothing has happened.
func (l *lane) stand(tree *engine.Tree, runner ecs.Entity, node uint16, run uint32) {
	// Field by field: Go would build a literal this big on the stack, and stall on copying it.
	l.at, l.result, l.phase, l.moved, l.signalled = index(node), success, pending, false, false
	l.owed, l.run, l.runner, l.task = none, run, runner, tree.TaskAt(node, run)
	if run != 0 {
		l.phase = waiting
	}
	if l.task != nil {
		l.owed = l.at
	}
}

// loadLost fails a lane whose place is unknown. If the entity is still there,
// its components tell which task is owed a stop.
func (w *walker) loadLost(i int) {
	b, l, top := w.Engine, &w.lanes[i], w.Tree.Lanes[i]
	l.cursor = cursor{at: top, phase: ended, result: failure}
	b.Probes.Stale = true
	if !b.World.Alive(l.runner) {
		l.runner = ecs.Entity{}
		return
	}
	l.signalled = b.World.HasUnchecked(l.runner, b.IDs.Transition)
	for j := top; j < w.nodes[top].End; j++ {
		if n := &w.nodes[j]; n.Op == program.OpTask && int(n.Lane) == i && b.World.HasUnchecked(l.runner, w.Tree.Links[j].Leaf.ID) {
			l.owed = j
		}
	}
}

func (w *walker) haltLost() {
	for i, top := range w.Tree.Lanes {
		if l := &w.lanes[i]; l.phase == ended && l.run == 0 {
			if l.owed != none {
				l.task = w.Tree.Links[l.owed].Leaf
			}
			w.halt(top, l.cursor)
		}
	}
}

// finish writes the outputs of a task that has ended, and calls its stop hook.
func (w *walker) finish(l *lane) {
	link := &w.Tree.Links[l.at]
	outcome := l.task.Outcome(l.result)
	if outcome == "" {
		w.Cursor.Node = uint16(l.at)
		panic(l.task.Undeclared(""))
	}
	if len(link.Outputs) > 0 && l.result != failure {
		if data := w.taskData(l); data == nil || !w.Write(link, data) {
			l.result, outcome = failure, l.task.Outcome(failure)
		}
	}
	if w.noting {
		w.because(engine.ByResult, l.at)
		w.noteEnd(l.at, l.result)
	}
	w.stopTask(l, engine.End{Outcome: outcome})
}
