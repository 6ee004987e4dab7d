package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/storage"
)

// Loop is a task system's way through the runs of its task.
type Loop struct {
	exec.View
	b     *Behaviours
	task  *exec.Leaf
	pass  storage.Pass
	chunk int
	size  uintptr
	open  bool
}

// Open starts a loop. There are several at a time only if they are nested.
func (b *Behaviours) Open(task *exec.Leaf) *Loop {
	for _, outer := range b.loops {
		b.Deliver(&outer.View)
	}
	i := slices.IndexFunc(b.loops, func(l *Loop) bool { return !l.open })
	if i < 0 {
		i, b.loops = len(b.loops), append(b.loops, &Loop{b: b})
		b.loops[i].Init(&b.env, b.store)
	}
	l := b.loops[i]
	b.store.Open(&l.pass, task.Task)
	l.task, l.size, l.chunk, l.open, l.Delta = task, task.Type.Size(), 0, true, b.table.Clock().Read().Seconds
	b.suspect = b.suspect || !l.pass.Sound
	return l
}

// Next moves on to the next stretch of rows whose tasks are to run. It closes the loop when there is none.
func (l *Loop) Next() bool {
	for !l.Take(l.size) {
		if l.chunk == l.pass.Chunks() {
			l.Close()
			return false
		}
		l.nextChunk()
	}
	return true
}

func (l *Loop) nextChunk() {
	l.Seek(&l.pass, l.chunk)
	l.chunk++
	l.Uniform = l.b.table.AllInStep()
	switch {
	case !l.pass.Sound || !l.AreAgents() && !l.AllAlive(l.Uniform):
		l.b.suspect = true
		fallthrough
	case l.b.hasEnded[l.task.Task]:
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
	a, _, found := l.b.Find(cursor.Agent)
	if !found || l.b.table.Rests(cursor.Agent.ID()) {
		return false
	}
	lane, found := a.LaneOf(cursor.Run, program.Index(cursor.Node))
	return found && lane.Result == program.Running && a.Runner(lane) == storage.Runner{Entity: l.Runner(row), Task: l.task.Task}
}

// Close ends a loop.
func (l *Loop) Close() {
	l.Leave()
	l.open = false
	l.pass.Close()
	l.b.Deliver(&l.View)
}

// closeLoops returns the place of the innermost loop that a panic has left open.
func (b *Behaviours) closeLoops() (place string, agent agents.Entity) {
	for _, l := range b.loops {
		if !l.open {
			continue
		}
		if len(l.Cursors()) > 0 {
			cursor := l.Cursor(l.Round)
			place, agent = b.env.Trees[cursor.Tree].Path(program.Index(cursor.Node)), cursor.Agent
		}
		l.Close()
	}
	return place, agent
}

// RunSystem calls a task's system, and names the place of a panic in it.
func (b *Behaviours) RunSystem(task *exec.Leaf) {
	defer func() {
		place, agent := b.closeLoops()
		if cause := recover(); cause != nil {
			panic(Blame(cause, cmp.Or(place, fmt.Sprintf("the system of task %q", task.Name)), agent))
		}
	}()
	task.System()
}
