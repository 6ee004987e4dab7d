package store

import "time"

// Alarms is a heap with at most one time for each ID, so it cannot fill up
// with the deadlines of nodes that have long ended.
type Alarms struct {
	heap []alarm
	// places holds each ID's index in the heap plus one.
	places Paged[int32]
}

type alarm struct {
	at time.Duration
	id uint32
}

// arity is four because four alarms fill a cache line.
const arity = 4

// Len returns the number of alarms that are set.
func (a *Alarms) Len() int { return len(a.heap) }

// NoLaterThan sets id's alarm, unless it is set for an earlier time.
func (a *Alarms) NoLaterThan(id uint32, at time.Duration) {
	switch place := int(*a.places.At(id)); {
	case place == 0:
		a.heap = append(a.heap, alarm{})
		a.settle(len(a.heap)-1, alarm{at, id})
	case at < a.heap[place-1].at:
		a.settle(place-1, alarm{at, id})
	}
}

// Cancel removes id's alarm, if it has one.
func (a *Alarms) Cancel(id uint32) {
	place := a.places.Find(id)
	if place == nil || *place == 0 {
		return
	}
	hole, last := int(*place)-1, a.heap[len(a.heap)-1]
	*place, a.heap = 0, a.heap[:len(a.heap)-1]
	if hole < len(a.heap) {
		a.settle(hole, last)
	}
}

// Pop removes an alarm whose time has come, and returns its ID.
func (a *Alarms) Pop(now time.Duration) (id uint32, ok bool) {
	if len(a.heap) == 0 || a.heap[0].at > now {
		return 0, false
	}
	id = a.heap[0].id
	a.Cancel(id)
	return id, true
}

// settle moves a hole up or down to where x belongs, and puts x in it.
func (a *Alarms) settle(hole int, x alarm) {
	for hole > 0 && a.heap[(hole-1)/arity].at > x.at {
		parent := (hole - 1) / arity
		a.put(hole, a.heap[parent])
		hole = parent
	}
	for first := hole*arity + 1; first < len(a.heap); first = hole*arity + 1 {
		least := first
		for child := first + 1; child < min(first+arity, len(a.heap)); child++ {
			if a.heap[child].at < a.heap[least].at {
				least = child
			}
		}
		if a.heap[least].at >= x.at {
			break
		}
		a.put(hole, a.heap[least])
		hole = least
	}
	a.put(hole, x)
}

func (a *Alarms) put(i int, x alarm) {
	a.heap[i] = x
	*a.places.Find(x.id) = int32(i + 1)
}
