package engine

import (
	"slices"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/storage"
)

// Loop is a task system's way through the runs of its task, or through a worker's share of them.
type Loop struct {
	exec.View
	w    *Worker
	b    *Behaviours
	task *exec.Leaf
	// pass is its own, or the one that workers share.
	pass *storage.Pass
	own  storage.Pass
	// The chunks from chunk up to end are yet to come.
	chunk, end int
	size       uintptr
	open       bool
}

// Open starts a loop of a worker. It has several at a time only if they are nested.
func (b *Behaviours) Open(task *exec.Leaf, worker int) *Loop {
	w, env := &b.alone, &b.env
	if worker != Alone && b.team.sharing {
		w = b.team.workers[worker]
		env = &w.env
	}
	for _, outer := range w.loops {
		w.deliver(&outer.View)
	}
	i := slices.IndexFunc(w.loops, func(l *Loop) bool { return !l.open })
	if i < 0 {
		i, w.loops = len(w.loops), append(w.loops, &Loop{w: w, b: b})
		w.loops[i].Init(env, b.store)
	}
	l := w.loops[i]
	if shared := &b.team.pass; w.aside == nil {
		b.openPass(&l.own, task)
		l.pass, l.chunk, l.end = &l.own, 0, l.own.Chunks()
	} else {
		l.pass, l.chunk, l.end = shared, shared.Share(worker), shared.Share(worker+1)
		w.mark()
	}
	l.task, l.size, l.open, l.Delta = task, task.Type.Size(), true, b.table.Clock().Read().Seconds
	w.suspect = w.suspect || !l.pass.Sound
	return l
}

// Next moves on to the next stretch of rows whose tasks are to run. It closes the loop when there is none.
func (l *Loop) Next() bool {
	for !l.Take(l.size) {
		if l.chunk == l.end {
			l.Close()
			return false
		}
		l.nextChunk()
	}
	return true
}

func (l *Loop) nextChunk() {
	l.Seek(l.pass, l.chunk)
	l.chunk++
	l.Uniform = l.b.table.AllInStep()
	switch {
	case !l.pass.Sound || !l.AreAgents() && !l.AllAlive(l.Uniform):
		l.w.suspect = true
		fallthrough
	case l.b.hasEnded[l.task.Task] || len(l.w.reports) > 0:
		l.pickChecked()
	case !l.Uniform:
		l.pickThinking()
	}
}

// pickThinking leaves out the agents that rest.
func (l *Loop) pickThinking() {
	room, count, table := l.Room(), 0, l.b.table
	for row, cursors := 0, l.Cursors(); row < len(cursors); row++ {
		if room[uint8(count)] = uint8(row); !table.Rests(cursors[row].Agent.ID()) {
			count++
		}
	}
	l.Pick(count)
}

// pickChecked also leaves out the runs that have ended, those of agents that are gone, and the rows that the library did not make.
func (l *Loop) pickChecked() {
	picked := l.Room()[:0]
	for row, cursor := range l.Cursors() {
		if l.runs(row, cursor) {
			picked = append(picked, uint8(row))
		}
	}
	l.Pick(len(picked))
}

func (l *Loop) runs(row int, cursor components.TaskTree) bool {
	a, found := l.b.table.Find(cursor.Agent)
	if !found || !a.Is(agents.Started) || !l.b.store.Alive(cursor.Agent) || l.b.table.Rests(cursor.Agent.ID()) {
		return false
	}
	lane, found := a.LaneOf(cursor.Run, program.Index(cursor.Node))
	return found && lane.Result == program.Running && a.Runner(lane) == storage.Runner{Entity: l.Runner(row), Task: l.task.Task}
}

// Close ends a loop.
func (l *Loop) Close() {
	l.Leave()
	if l.open = false; l.w.aside == nil {
		l.own.Close()
	} else {
		l.w.mark()
	}
	l.w.deliver(&l.View)
}

// closeLoops returns the place of the innermost loop that a panic has left open.
func (w *Worker) closeLoops() (place string, agent agents.Entity) {
	for _, l := range w.loops {
		if !l.open {
			continue
		}
		if len(l.Cursors()) > 0 {
			cursor := l.Cursor(l.Round)
			place, agent = w.b.env.Trees[cursor.Tree].Path(program.Index(cursor.Node)), cursor.Agent
		}
		l.Close()
	}
	return place, agent
}
