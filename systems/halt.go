package systems

import (
	"unsafe"

	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/program"
)

// halt ends all that runs at and below node i. The cursor of the node's own
// lane, which stood at was, is left for the caller to move.
func (w *walker) halt(i index, was cursor) {
	if l := w.laneOf(i); w.Tree.Contains(i, l.owed) {
		w.stopTask(l, engine.End{})
	}
	w.haltBelow(i)
	w.noteHalt(i, was)
}

// haltBelow closes the lanes below node i, left to right, and then releases
// what is held, innermost first. It needs no code for any kind of node.
func (w *walker) haltBelow(i index) {
	n := &w.nodes[i]
	for _, top := range n.Lanes {
		if l := w.laneOf(top); l.at != none {
			w.stopTask(l, engine.End{})
			w.noteHalt(top, l.cursor)
			l.close()
		}
	}
	for _, hold := range n.Holds {
		w.release(hold)
	}
}

// stopTask calls the stop hook of a lane's task, if it is still owed.
func (w *walker) stopTask(l *lane, end engine.End) {
	node := l.owed
	if l.owed = none; node == none || l.task.Stop == nil || !w.calling(node) {
		return
	}
	if data := w.taskData(l); data != nil {
		w.Cursor.Run = l.run
		l.task.Stop(&w.View, data, end)
		w.Cursor.Run = 0
		w.epoch++
	}
}

// taskData returns the component of a lane's task, unless user code has removed it.
func (w *walker) taskData(l *lane) unsafe.Pointer {
	if !w.Engine.World.Alive(l.runner) {
		return nil
	}
	return w.Engine.World.GetUnchecked(l.runner, l.task.ID)
}

// release leaves a scope or cooldown, if the agent is inside it.
// A scope is released even if the agent is gone.
func (w *walker) release(i index) {
	n := &w.nodes[i]
	switch held := w.Word(n.Memory + program.Held); {
	case *held == 0:
	case n.Op == program.OpCooldown:
		w.CoolDown(n)
	default:
		*held = 0
		w.calling(i)
		w.Tree.Links[i].Leaf.Stop(&w.View, w.Data(i), engine.End{})
		w.epoch++
	}
}
