package agents

// Agent is a handle on one entity's memory.
type Agent struct {
	entity Entity
	*record
	table *Table
}

// record is all that a step reads of an agent on a plain tree. It lasts as long as the entity,
// whether or not that has a tree. It is 24 bytes, so the entity's ID is left to its place.
type record struct {
	random     Stream
	root       Cursor
	generation uint32
	tree       uint16
	// task is that of the root lane.
	task  Task
	flags Flags
}

// extra is there for an agent that is detached, or whose tree has frames, branches or stop hooks.
type extra struct {
	root Refs
	// lastRun is the highest run number of any lane.
	lastRun  uint32
	branches list[Branch]
}

// Flags are an agent's yes-or-no state.
type Flags uint8

// The flags of an agent.
const (
	enrolled Flags = 1 << iota
	// Started: it has a tree.
	Started
	// Placed: it has been stepped, so the store has a claim on its entity.
	Placed
	Detached
	// Finished: the root has ended, with the result in its cursor.
	Finished
	// Doomed: its removal has been ordered.
	Doomed
	hasExtra
	hasTiming
)

// Entity returns the agent's entity.
func (a Agent) Entity() Entity { return a.entity }

// IsKnown reports whether the handle is not zero.
func (a Agent) IsKnown() bool { return a.record != nil }

// Is reports whether any of the flags is set.
func (r *record) Is(flags Flags) bool { return r.flags&flags != 0 }

// Active reports whether the agent has a tree that has not ended, and is not on its way out.
func (r *record) Active() bool { return r.flags&(Started|Finished|Doomed) == Started }

// Set sets flags.
func (r *record) Set(flags Flags) { r.flags |= flags }

// Tree returns the index of the agent's tree.
func (r *record) Tree() uint16 { return r.tree }

// Start gives a tree to an agent that has none, and makes it due. The lanes
// of a plain tree need no [Refs]: it has no frames, branches or stop hooks.
func (a Agent) Start(tree uint16, plain, detached bool) {
	if detached {
		a.flags |= Detached
	}
	if detached || !plain {
		a.extend()
	}
	a.tree, a.root, a.flags = tree, Cursor{Run: a.root.Run}, a.flags|Started
	if a.Is(hasTiming) {
		a.timing().paceIsNew = true
	}
	a.Wake()
	a.MarkChanged()
}

func (a Agent) extend() {
	if !a.Is(hasExtra) {
		a.flags |= hasExtra
		*a.table.extras.at(a.entity.ID()) = extra{lastRun: a.root.Run}
	}
}

func (a Agent) extra() *extra { return a.table.extras.get(a.entity.ID()) }

// Stop takes the tree away. Frames and runners are the caller's business.
func (a Agent) Stop() {
	if a.Is(hasExtra) {
		a.SetBranches(nil)
		a.extra().root = Refs{}
	}
	if a.Is(hasTiming) {
		a.clearEvents()
	}
	a.SetDetours(nil)
	a.task, a.flags = 0, a.flags&^(Started|Placed|Detached|Finished)
	a.table.unschedule(a.entity.ID())
	a.MarkChanged()
}

// Doom keeps an agent from thinking, and its tasks from running, until it is removed.
func (a Agent) Doom() {
	a.flags |= Doomed
	a.table.resting.add(a.entity.ID())
}

// Forget clears the record of an agent that has no tree.
func (a Agent) Forget() {
	a.table.paced.remove(a.entity.ID())
	a.table.resting.remove(a.entity.ID())
	*a.record = record{}
}

// LastRun returns the number of the agent's latest run.
func (a Agent) LastRun() uint32 {
	if a.Is(hasExtra) {
		return a.extra().lastRun
	}
	return a.root.Run
}

// SetLastRun restores what [Agent.LastRun] returned.
func (a Agent) SetLastRun(run uint32) {
	if a.root.Run = run; a.Is(hasExtra) {
		a.extra().lastRun = run
	}
}

// NextRun returns the number for a new run, to be stored in its lane. It is never 0.
// Each agent counts for itself, so a number comes round again only after four billion of its own runs.
func (a Agent) NextRun() uint32 {
	run := max(a.LastRun()+1, 1)
	if a.Is(hasExtra) {
		a.extra().lastRun = run
	}
	return run
}
