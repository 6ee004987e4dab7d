package systems

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/engine"
)

// stop takes its tree off an agent: with its hooks, unless it goes on elsewhere.
func (w *walker) stop(a *engine.Agent, hooks bool) {
	w.turnTo(a)
	if hooks {
		for i := range w.stations {
			w.stations[i].Disturbed = true // between frames, nothing has looked for transitions
		}
		w.load()
		w.because(engine.ByOrder, none)
		w.halt(root, w.lanes[0].cursor)
	} else {
		w.loadQuietly(w.Engine.Root(a))
	}
	w.clearAway()
	w.closeNotebook()
}

// bury clears up after an agent whose entity is gone. Its tasks' hooks would
// find no agent, so they do not run; its scopes are released.
func (w *walker) bury(rootRunner ecs.Entity) {
	w.loadQuietly(rootRunner)
	w.haltBelow(root)
	w.clearAway()
	if w.Engine.Find(w.Cursor.Agent) == w.Agent {
		w.Engine.Forget(w.Agent)
	}
	w.done()
}

// loadQuietly reads the lanes and calls nobody.
func (w *walker) loadQuietly(rootRunner ecs.Entity) {
	w.noting, w.Engine.Probes.Stale = false, true
	w.loadLane(0, rootRunner)
	for i := 1; i < len(w.lanes); i++ {
		w.loadLane(i, w.stations[i].Runner)
	}
	w.loaded = true
}

// clearAway removes an agent's sub-entities, the library's components and its memory.
func (w *walker) clearAway() {
	b, a := w.Engine, w.Agent
	if a.Entity != w.Cursor.Agent {
		w.loaded = false
		return // a hook removed the agent and reused its ID; Reap has the remains
	}
	for i := range w.lanes {
		if i > 0 || a.Is(engine.Detached) {
			w.dismiss(i)
		}
	}
	if a.Is(engine.Seated) {
		b.Expected.Anchors--
	}
	if a.Is(engine.HasTask) {
		b.Expected.Tasks--
	}
	remove := append(w.add[:0], b.IDs.Tree, b.IDs.Transition, b.IDs.Result, b.IDs.Detached)
	if task := w.lanes[0].task; task != nil && !a.Is(engine.Detached) {
		remove = append(remove, task.ID)
	}
	w.loaded = false
	b.Retire(a)
	if w.Alive() {
		w.strip(a.Entity, remove...)
	}
}

// rescue, when deferred, names the place of a panic in user code. The agent's
// step cannot be finished, so it is stopped; all other agents carry on.
func (w *walker) rescue() {
	cause := recover()
	if cause == nil {
		return
	}
	at := w.Cursor
	if at.Agent.IsZero() {
		panic(cause)
	}
	if a := w.Engine.Find(at.Agent); a != nil && !w.loaded {
		w.turnTo(a) // a flat list of guards is read without doing so
	}
	blame := engine.Blame(cause, w.Tree.Path(index(at.Node)), at.Agent)
	w.noting, w.Engine.Probes.Stale = false, true
	// Each hook is marked as called before it is, so every attempt gets further.
	// If the panic left a query of the user's open, nothing can be moved.
	for attempts := len(w.nodes) + 1; w.Agent.Is(engine.HasTree) && attempts > 0 && !w.Engine.World.IsLocked(); attempts-- {
		w.tryToStop()
	}
	w.done()
	panic(blame)
}

func (w *walker) tryToStop() {
	defer func() { _ = recover() }() // the first panic is the one to report
	if !w.loaded {
		w.loadQuietly(w.Engine.Root(w.Agent))
	}
	w.halt(root, cursor{})
	w.clearAway()
}
