package exec

import (
	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/storage"
)

// Ticket returns the cursor of a round and the stamp of its run, and notes that somebody may be working for that.
func (v *View) Ticket(round storage.Round) (_ *components.TaskTree, stamp uint32) {
	cursor := v.Running(round)
	for i := len(v.reports) - 1; i >= 0 && v.reports[i].TaskTree == *cursor; i-- {
		if v.reports[i].Ticket {
			return cursor, v.reports[i].Stamp
		}
	}
	stamp = v.stamp(cursor)
	v.reports = append(v.reports, Report{TaskTree: *cursor, Ticket: true, Stamp: stamp})
	return cursor, stamp
}

// stamp tells apart the runs that get one number in different futures of a snapshot, and is the same in a replay.
// So it comes from what the run is when its ticket is first asked for, and from nothing that counts restores.
func (v *View) stamp(cursor *components.TaskTree) uint32 {
	a, lane, found := v.env.Agents.FindRun(cursor)
	if !found {
		return 0
	} else if lane.GaveTicket() {
		return lane.Stamp()
	}
	var d value.Digest
	tree := v.env.Trees[a.TreeOf(lane)]
	d.AddText(tree.Blueprint().Name)
	d.AddText(tree.Info[lane.Node].ID)
	d.Add(uint64(v.env.Agents.Clock().Read().Frame))
	d.Add(uint64(*a.Stream()))
	if task := tree.Leaf(lane.Node); task != nil {
		data := v.Staged
		if data == nil {
			data = v.env.World.Get(a.Runner(lane).Entity, task.ID)
		}
		if data != nil {
			d.AddValue(value.At(task.Type, data))
		}
	}
	return max(uint32(d.Sum), 1)
}
