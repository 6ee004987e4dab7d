package engine

import (
	"unsafe"

	"github.com/mlange-42/arche/ecs"
)

// Station is what an agent's row keeps about one lane of a tree with parallels:
// its runner, and a copy of that one's cursor. Runners lie anywhere in memory,
// so a step reads only those to which something has happened.
type Station struct {
	// Runner is zero while the lane is closed.
	Runner ecs.Entity
	Run    uint32
	Node   uint16
	// Disturbed: the runner has a transition, or something of it was removed by hand.
	Disturbed bool
}

// Stations returns a station for each lane of an agent, or none if the root is its only lane.
func (t *Tree) Stations(a *Agent) []Station {
	if len(t.Lanes) == 1 {
		return nil
	}
	return unsafe.Slice((*Station)(unsafe.Add(t.Rows.At(a.Row), t.stations)), len(t.Lanes))
}

// Disturb makes an agent due, for something that has happened to one of its runners.
func (b *Behaviours) Disturb(a *Agent, runner ecs.Entity) {
	b.Due.Add(a.Entity.ID())
	if a.Flags&(Seated|Sole) != Seated {
		return
	}
	stations := b.Trees[a.Tree].Stations(a)
	for i := range stations {
		stations[i].Disturbed = stations[i].Disturbed || stations[i].Runner == runner
	}
}
