package systems

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/engine"
)

// commit brings the world in line with the lanes, given the root's answer.
func (w *walker) commit(result code) {
	if result != running {
		w.lanes[0].cursor, w.lanes[0].moved = cursor{at: root, phase: ended, result: result}, true
	}
	for i := range w.lanes {
		if !w.Alive() {
			// User code removed the agent. It is buried when it is next attended to.
			w.Engine.Due.Add(w.Cursor.Agent.ID())
			break
		}
		l := &w.lanes[i]
		switch {
		case l.at == none:
			w.dismiss(i)
			continue
		case l.moved:
			w.seat(i, l)
		case l.signalled && w.Engine.World.Alive(l.runner): // a result for an earlier run, or for no task
			w.strip(l.runner, w.Engine.IDs.Transition)
		}
		if l.phase == pending {
			w.Engine.Due.Add(w.Cursor.Agent.ID())
		}
	}
	if w.Tree.Watchful {
		w.schedule()
	}
	w.loaded = false
	w.closeNotebook()
}

// seat gives a lane's runner its new cursor and task, in one move. It goes by
// what the entity has, since user code may have been at it too.
func (w *walker) seat(i int, l *lane) {
	b := w.Engine
	if i == 0 && !w.Agent.Is(engine.Detached) {
		l.runner = w.Cursor.Agent
	}
	var has ecs.Mask
	exists := b.World.Alive(l.runner) // which the zero entity never is
	if exists {
		has = b.World.Mask(l.runner)
	}
	old := l.task
	l.task, l.run, l.moved = nil, 0, false
	if l.phase == waiting {
		l.run = b.NextSerial()
		l.task = w.Tree.TaskAt(uint16(l.at), l.run)
	}

	add, remove := w.add[:0], w.remove[:0]
	if has.Get(b.IDs.Transition) {
		remove = append(remove, b.IDs.Transition)
	}
	if old != nil && old != l.task && has.Get(old.ID) { // one of the same type is overwritten in place
		remove = append(remove, old.ID)
		b.Expected.Tasks--
	}
	blank := l.task != nil && !has.Get(l.task.ID)
	if blank {
		add = append(add, l.task.ID)
		b.Expected.Tasks++
	}
	if l.phase == ended && !has.Get(b.IDs.Result) {
		add = append(add, b.IDs.Result)
	}
	if !has.Get(b.IDs.Tree) {
		add = append(add, b.IDs.Tree)
		b.Expected.Anchors++
	}
	if !exists {
		w.hire(i, add)
	} else if len(add)+len(remove) > 0 {
		b.Moves.Move(l.runner, &has, add, remove)
	}
	if w.stations != nil {
		w.stations[i] = engine.Station{Runner: l.runner, Run: l.run, Node: uint16(l.at)}
	}
	w.settle(l, blank)
}

// hire makes the sub-entity that runs a lane.
func (w *walker) hire(i int, components []ecs.ID) {
	b, l, a := w.Engine, &w.lanes[i], w.Agent
	l.runner = b.World.NewEntity(append(components, b.IDs.Branch)...)
	if i > 0 {
		return
	}
	b.Extra(a).Root = l.runner
	if !b.World.Has(a.Entity, b.IDs.Detached) {
		b.Moves.Exchange(a.Entity, append(w.add[:0], b.IDs.Detached), nil)
		b.Expected.Anchors++
	}
}

// settle fills in the components that a runner has just been given.
func (w *walker) settle(l *lane, blank bool) {
	b, a := w.Engine, w.Agent
	flags := a.Flags | engine.Seated
	if l.runner == a.Entity {
		if flags &^= engine.HasTask; l.task != nil {
			flags |= engine.HasTask
		}
		if w.stations == nil {
			flags |= engine.Sole
		}
	}
	a.Flags = flags
	cursor := b.CursorOf(l.runner)
	if cursor == nil {
		return // a listener has removed it
	}
	*cursor = components.TaskTree{Agent: a.Entity, Tree: a.Tree, Node: uint16(l.at), Run: l.run}
	if l.task != nil {
		w.startTask(l, blank)
	} else if l.phase == ended {
		(*components.TreeResult)(b.World.Get(l.runner, b.IDs.Result)).Outcome = l.result
		a.Flags |= engine.Ended
		b.Extra(a).Result = w.Tree.Outcome(l.result)
	}
}

// strip removes those of some components that an entity has.
func (w *walker) strip(entity ecs.Entity, ids ...ecs.ID) {
	has, remove := w.Engine.World.Mask(entity), w.remove[:0]
	for _, id := range ids {
		if has.Get(id) {
			remove = append(remove, id)
		}
	}
	w.Engine.Moves.Exchange(entity, nil, remove)
}

// startTask fills in a task's ports and calls its start hook.
// A component that is blank has just been added, so it is zero.
func (w *walker) startTask(l *lane, blank bool) {
	link, data := &w.Tree.Links[l.at], w.taskData(l)
	if data == nil {
		return
	}
	if !blank || !link.Blank || len(link.Inputs) > 0 {
		w.Fill(link, data)
	}
	l.owed = l.at
	if l.task.Start != nil {
		w.Cursor.Node, w.Cursor.Run = uint16(l.at), l.run
		l.task.Start(&w.View, data)
		w.Cursor.Run = 0
	}
}

// dismiss removes the sub-entity that ran a lane, if there is one.
func (w *walker) dismiss(i int) {
	b, l := w.Engine, &w.lanes[i]
	if i > 0 {
		w.stations[i] = engine.Station{}
	}
	if l.runner.IsZero() || !b.World.Alive(l.runner) {
		return
	}
	if b.World.HasUnchecked(l.runner, b.IDs.Tree) {
		b.Expected.Anchors--
	}
	if l.task != nil && b.World.HasUnchecked(l.runner, l.task.ID) {
		b.Expected.Tasks--
	}
	b.Moves.RemoveEntity(l.runner)
	l.runner, l.task = ecs.Entity{}, nil
}

// schedule says when guards and timers are to have the agent stepped next.
func (w *walker) schedule() {
	b, id := w.Engine, w.Cursor.Agent.ID()
	guarded, alarm := false, engine.Never
	for i := range w.lanes {
		if l := &w.lanes[i]; l.at != none && l.phase == waiting {
			guarded = guarded || w.nodes[l.at].Guarded
			for _, word := range w.nodes[l.at].Timers {
				alarm = min(alarm, *w.Time(word))
			}
		}
	}
	if guarded {
		b.Guarded.Add(id)
		*b.Lookouts.At(id) = w.Tree.Links[w.lanes[0].at].Lookout
	} else {
		b.Guarded.Remove(id)
	}
	// An earlier alarm may stay. A step that finds nothing to do changes nothing.
	if alarm != engine.Never {
		b.Alarms.NoLaterThan(id, engine.Later(alarm, b.Clock.Now-w.Now))
	}
}

// dropStraySignal removes a TaskTransition that was added to an agent whose tree has ended.
func (w *walker) dropStraySignal(a *engine.Agent) {
	b := w.Engine
	if runner := b.Root(a); b.CursorOf(runner) != nil {
		w.strip(runner, b.IDs.Transition)
	}
}
