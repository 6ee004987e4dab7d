package systems

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/program"
)

type (
	index = program.Index
	code  = components.Code
)

const (
	root index = 0
	none       = program.None

	success = components.Success
	failure = components.Failure
	// running is the answer of a node that has not ended. No outcome has this code.
	running code = 2
)

// walker steps one agent at a time. All that it holds is scratch:
// between steps, an agent's state is in its components and its row.
type walker struct {
	engine.Mind
	nodes []program.Node
	lanes []lane
	// stations are those of the agent at hand.
	stations []engine.Station
	// loaded: the lanes are those of the agent at hand.
	loaded bool

	// answers remembers what each condition said, as epoch<<1 | answer. The epoch
	// moves on with the agent, and with whatever could change an answer.
	answers []uint64
	epoch   uint64
	// visits holds the last journey, through a machine or a control node, to
	// enter each node. A journey that comes round again has taken no time.
	visits  []uint64
	journey uint64

	// events are those of this think, and eventsRead the ones that a node asked for.
	events, eventsRead uint64
	// heldOff: a guard was not read, because of an uninterruptible node.
	heldOff bool

	// add and remove are room for the lists of an exchange.
	add, remove [5]ecs.ID
	notebook
}

// lane is a line of activity: the root, or a child of a running parallel.
type lane struct {
	cursor
	// moved: the cursor was set in this step.
	moved bool

	// The rest says how things stand in the world, until the commit.

	// signalled: the runner has a TaskTransition.
	signalled bool
	// owed is the node of a task that is still owed its stop hook, or none.
	owed   index
	run    uint32
	runner ecs.Entity
	// task is the one whose component the runner was given, or nil.
	task *engine.Leaf
}

type cursor struct {
	// at is none in a lane that is closed.
	at     index
	result code
	phase  phase
}

type phase uint8

const (
	// pending: the node is yet to be entered.
	pending phase = iota
	// waiting: the node was entered and takes time.
	waiting
	// ended: the node has a result that its parent has not seen.
	ended
)

// attend turns to an agent, and reports whether there is anything to step.
func (w *walker) attend(a *engine.Agent) bool {
	if a.Flags&(engine.HasTree|engine.Ended) != engine.HasTree {
		w.done()
		w.dropStraySignal(a)
		return false
	}
	w.turnTo(a)
	if !w.Alive() {
		w.bury(w.Engine.Root(a))
		return false
	}
	return true
}

func (w *walker) turnTo(a *engine.Agent) {
	before := w.Tree
	w.Attend(a)
	w.epoch++
	w.loaded, w.events, w.stations = false, 0, w.Tree.Stations(a)
	if w.Tree != before {
		w.fitTree()
	}
}

func (w *walker) fitTree() {
	w.nodes, w.lanes = w.Tree.Nodes, resize(w.lanes, len(w.Tree.Lanes))
	w.answers, w.visits = resize(w.answers, len(w.nodes)), resize(w.visits, len(w.nodes))
}

// done turns away from the agent, so that a later panic is not blamed on it.
func (w *walker) done() { w.Cursor.Agent = ecs.Entity{} }

func resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}

// rest leaves the cursor of its lane on node i, which takes time.
func (w *walker) rest(i index) code { return w.place(i, waiting) }

// postpone leaves node i to be entered in the next frame.
func (w *walker) postpone(i index) code { return w.place(i, pending) }

func (w *walker) place(i index, p phase) code {
	l := w.laneOf(i)
	l.at, l.phase, l.moved = i, p, true
	return running
}

func (w *walker) laneOf(i index) *lane { return &w.lanes[w.nodes[i].Lane] }

func (l *lane) close() { l.at, l.moved = none, true }

func resultOf(ok bool) code {
	if ok {
		return success
	}
	return failure
}
