package engine

import (
	"math"
	"slices"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/components"
)

// View is what user code sees of a set of rows: a stretch of one archetype for
// a task system, or a single agent for a leaf or hook.
type View struct {
	// From and To bound the rows to be yielded next.
	From, To int
	// Round names the row that user code may use now. It may use no other:
	// the pointers below move on, and the row would be another agent's or nobody's.
	Round Round
	// Tasks is the start of the archetype's column of tasks.
	Tasks  unsafe.Pointer
	Delta  float64
	Engine *Behaviours

	world   *ecs.World
	cursors *components.TaskTree
	query   ecs.Query
	task    ecs.ID
	length  int
	open    bool
	// direct: the rows are the agents themselves, not branches.
	direct bool
	// orphans: some agents have been removed since Reap, so their branches must be
	// left out. It is worked out at the first branch.
	orphans, counted bool
	// filled lists the components that are set below. Each is set when it is first asked for.
	filled []uint8
	// Columns holds the start of each component's column, if the rows are the agents.
	Columns [256]unsafe.Pointer
	// Gathered holds each component of the agents of a stretch of branches.
	Gathered [256]*Gathering
	spare    []*Gathering
}

// Round has a row in its low half, and in its high half counts stretches and calls.
type Round uint64

// Row returns the row.
func (r Round) Row() int { return int(uint32(r)) }

// Expire ends the round, and moves on to row 0 of a new stretch or call.
func (v *View) Expire() { v.Round = (v.Round | math.MaxUint32) + 1 }

// Views lends views to task systems. There are several only if loops are nested.
type Views struct {
	// Reopening is called when a task system begins a further loop.
	Reopening func()
	// Used says that the current task system has begun one.
	Used  bool
	views []*View
}

// Open starts a pass over the runners of a task.
func (b *Behaviours) Open(task *Leaf) *View {
	vs := &b.Views
	if vs.Used && !b.World.IsLocked() {
		vs.Reopening()
	}
	vs.Used = true
	i := slices.IndexFunc(vs.views, func(v *View) bool { return !v.open })
	if i < 0 {
		i, vs.views = len(vs.views), append(vs.views, &View{Engine: b, world: b.World})
	}
	v := vs.views[i]
	v.query, v.task, v.open = b.World.Query(&task.Active), task.ID, true
	v.length, v.To, v.orphans, v.counted = 0, 0, false, false
	return v
}

// Abandon closes the views that are open, and returns the cursor of the innermost one's row.
func (vs *Views) Abandon() (at components.TaskTree, found bool) {
	for _, v := range vs.views {
		if v.open {
			at, found = *v.Cursor(v.Round.Row()), true
			v.Close()
		}
	}
	return at, found
}

// Close ends a pass early.
func (v *View) Close() {
	v.Expire()
	v.open = false
	v.query.Close()
}

// Next moves on to the next stretch of rows whose agents think in this frame
// with one time step. It closes the view when there is none.
func (v *View) Next() bool {
	b := v.Engine
	v.Expire()
	for v.To < v.length || v.nextArchetype() {
		end := v.length
		if !v.direct {
			end = min(end, v.To+len(Gathering{}))
			v.forgetColumns()
		}
		v.From, v.Delta = v.To, b.Clock.Seconds
		if !v.orphans && len(b.Resting)+len(b.Paced) == 0 {
			v.To = end
			return true
		}
		for v.From < end && !v.thinks(v.From) {
			v.From++
		}
		if v.To = v.From; v.From == end {
			continue
		}
		v.Delta = b.DeltaOf(v.Cursor(v.From).Agent.ID())
		for v.To++; v.To < end && v.thinks(v.To) && b.DeltaOf(v.Cursor(v.To).Agent.ID()) == v.Delta; {
			v.To++
		}
		return true
	}
	return false
}

func (v *View) thinks(row int) bool {
	agent := v.Cursor(row).Agent
	return !v.Engine.Resting.Has(agent.ID()) && (!v.orphans || v.Engine.World.Alive(agent))
}

func (v *View) nextArchetype() bool {
	v.forgetColumns()
	if v.open = v.query.Step(max(v.length, 1)); !v.open {
		return false
	}
	b := v.Engine
	mask := v.query.Mask()
	length, known := b.Moves.Rows(&mask)
	if !known {
		length = 1 // arche does not tell where a relation's archetype ends
	}
	v.length, v.To, v.direct = length, 0, !mask.Get(b.IDs.Branch)
	v.cursors, v.Tasks = (*components.TaskTree)(v.query.Get(b.IDs.Tree)), v.query.Get(v.task)
	if !v.direct && !v.counted {
		v.counted, v.orphans = true, b.CountAnchors() != b.Expected.Anchors
	}
	return true
}

// Current returns the cursor of a round, which must be the one at hand.
func (v *View) Current(round Round) *components.TaskTree {
	if round != v.Round {
		panic("bttask: a Run was used after the call, or the round of the loop, that gave it; keep its Agent or Ticket instead")
	}
	return v.Cursor(round.Row())
}

// Cursor returns the cursor in a row.
func (v *View) Cursor(row int) *components.TaskTree {
	return (*components.TaskTree)(unsafe.Add(unsafe.Pointer(v.cursors), uintptr(row)*unsafe.Sizeof(components.TaskTree{})))
}
