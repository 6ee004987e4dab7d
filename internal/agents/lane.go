package agents

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/storage"
)

// Task names a type of task.
type Task = storage.Task

// Cursor is where a lane stands. A lane is a line of activity: the root, or a child of a running parallel.
// The TaskTree component on its runner is a copy, made at each commit.
type Cursor struct {
	Run    uint32
	Node   program.Index
	Result program.Result
}

// Entered reports whether the cursor's node has been entered. It may have ended since.
func (c Cursor) Entered() bool { return c.Result != program.Pending }

// Refs is what a lane has besides its cursor.
type Refs struct {
	// Runner is the lane's sub-entity, if it has one.
	Runner Entity
	// Frame is the innermost one at the cursor.
	Frame Handle
	// Started is a copy of a task as its start hook left it, for a stop hook that finds the component gone.
	Started Handle
	// ticket is the last run whose ticket was given out, and stamp that ticket's.
	ticket, stamp uint32
}

// Branch is a lane other than the root.
type Branch struct {
	Cursor
	Refs
	Task Task
	// Depth is 1 for a child of the root lane's parallel, and so on.
	Depth uint16
	// Tree is the agent's, unless a run node has chosen another.
	Tree uint16
}

// Lane points at the parts of any lane.
type Lane struct {
	*Cursor
	*Refs
	// Task is the one that its runner was given.
	Task *Task
}

// noRefs is never written.
var noRefs Refs

// Lanes returns how many lanes are open.
func (a Agent) Lanes() int {
	if a.Is(hasExtra) {
		return 1 + int(a.extra().branches.count)
	}
	return 1
}

// Root returns the first lane.
func (a Agent) Root() Lane {
	if a.Is(hasExtra) {
		return Lane{&a.root, &a.extra().root, &a.task}
	}
	return Lane{&a.root, &noRefs, &a.task}
}

// Lane returns one of the open lanes, which are in preorder.
func (a Agent) Lane(k int) Lane {
	if k == 0 {
		return a.Root()
	}
	return a.Branches()[k-1].Lane()
}

// Lane returns the branch as any lane.
func (b *Branch) Lane() Lane { return Lane{&b.Cursor, &b.Refs, &b.Task} }

// TreeOf returns the index of the tree that a lane is in.
func (a Agent) TreeOf(l Lane) uint16 {
	if l.Cursor == &a.root {
		return a.tree
	}
	return (*Branch)(unsafe.Pointer(l.Cursor)).Tree // a branch begins with its cursor
}

// IsOwnRunner reports whether a lane runs on the agent's own entity.
func (a Agent) IsOwnRunner(l Lane) bool { return l.Cursor == &a.root && !a.Is(Detached) }

// Runner returns the claim of a lane. Its entity is zero if the lane has no runner.
func (a Agent) Runner(l Lane) storage.Runner {
	if a.IsOwnRunner(l) && a.Is(Placed) {
		return storage.Runner{Entity: a.entity, Task: *l.Task}
	}
	return storage.Runner{Entity: l.Runner, Task: *l.Task}
}

// GiveTicket notes that the ticket of a lane's run is out.
func (a Agent) GiveTicket(l Lane, stamp uint32) {
	if a.extend(); l.Cursor == &a.root {
		l = a.Root()
	}
	l.ticket, l.stamp = l.Run, stamp
}

// GaveTicket reports whether that is so.
func (l Lane) GaveTicket() bool { return l.ticket == l.Run && l.Run != 0 }

// Stamp returns that of the ticket of a lane's run, or 0 if it is not out.
func (l Lane) Stamp() uint32 {
	if l.GaveTicket() {
		return l.stamp
	}
	return 0
}

// Accepts reports whether a ticket with the number of a lane's run is for that run. One without a stamp goes by its number alone.
func (l Lane) Accepts(stamp uint32) bool { return stamp == 0 || stamp == l.Stamp() }

// HasLost reports whether the sub-entity of a lane was removed by hand.
func (a Agent) HasLost(l Lane) bool { return !a.IsOwnRunner(l) && l.Runner.IsZero() && a.Is(Placed) }

// Branches returns the lanes after the first.
func (a Agent) Branches() []Branch {
	if !a.Is(hasExtra) {
		return nil
	}
	return a.extra().branches.all(&a.table.arena)
}

// SetBranches replaces the lanes after the first.
func (a Agent) SetBranches(branches []Branch) {
	arena := &a.table.arena
	copy(a.extra().branches.resize(arena, &arena.branchPools, len(branches)), branches)
}

// FindRun returns the agent and the lane that a TaskTree stands for, if that run is not over.
func (t *Table) FindRun(cursor *components.TaskTree) (a Agent, l Lane, found bool) {
	if a, found = t.Find(cursor.Agent); found && a.root.Run == cursor.Run && a.root.Node == program.Index(cursor.Node) {
		return a, a.Root(), a.root.Entered()
	} else if found {
		l, found = a.LaneOf(cursor.Run, program.Index(cursor.Node))
	}
	return a, l, found
}

// Knows is a quick test that the cursor of a runner holds the result of its TaskTransition already.
func (t *Table) Knows(runner Entity, cursor *components.TaskTree, signal *components.TaskTransition) bool {
	r := t.records.find(cursor.Agent.ID())
	if r == nil || r.generation != cursor.Agent.Generation() || signal.Run != cursor.Run || signal.Outcome > components.Failure {
		return false
	}
	known := Cursor{Run: signal.Run, Node: program.Index(cursor.Node), Result: program.Success + program.Result(signal.Outcome)}
	if r.flags&(Placed|Detached|Finished) == Placed && runner == cursor.Agent {
		return r.root == known
	}
	if !r.Is(hasExtra) || r.Is(Finished) {
		return false
	}
	x := t.extras.get(cursor.Agent.ID())
	for _, b := range x.branches.all(&t.arena)[:min(x.branches.count, 8)] {
		if b.Runner == runner {
			return b.Cursor == known
		}
	}
	return x.root.Runner == runner && r.root == known
}

// LaneOf returns the lane that is on a run of a node. Two may have one run number, if one has lasted while four billion
// others began. Without a node, which a ticket does not know, that lane is taken whose ticket is out.
func (a Agent) LaneOf(run uint32, node program.Index) (_ Lane, found bool) {
	if node == program.None {
		node = a.nodeOf(run)
	}
	branches := a.Branches()
	k := 0
	if len(branches) > 8 {
		k, _ = slices.BinarySearchFunc(branches, node, func(b Branch, node program.Index) int { return cmp.Compare(b.Node, node) })
	}
	for range branches {
		if k == len(branches) {
			k = 0
		}
		if b := &branches[k]; b.Run == run && b.Node == node && b.Entered() {
			return b.Lane(), true
		}
		k++
	}
	return a.Root(), a.root.Run == run && a.root.Node == node && a.root.Entered()
}

func (a Agent) nodeOf(run uint32) (node program.Index) {
	for k := a.Lanes() - 1; k >= 0; k-- {
		if l := a.Lane(k); l.Run == run && l.Entered() {
			if node = l.Node; l.GaveTicket() {
				break
			}
		}
	}
	return node
}
