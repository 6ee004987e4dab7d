package agents

import (
	"slices"
	"time"

	"github.com/archebt/arche-bt/internal/program"
)

const (
	// MaxQueued bounds an agent's queue of events.
	MaxQueued = 256
	// MaxAlike bounds those in it of one type without data. A further one replaces the oldest.
	MaxAlike = 64
)

// Event is one that waits for its agent to think.
type Event struct {
	// Expires is the agent's time from which it is dropped, or 0 if that is so after one think.
	Expires time.Duration
	// Data is zero if all of it is.
	Data Handle
	// Type is an index into the plugin's events.
	Type uint16
	// Audience says who may hear it. Any but [Everyone] is about a node of a tree.
	Audience Audience
	Node     program.Index
	Tree     uint16
	// Heard: a node has acted on it, so it does not count as dropped.
	Heard bool
}

// Audience is who an event is for.
type Audience uint8

// An event is kept for those who would ask for it but could not listen.
const (
	Everyone Audience = iota
	// Subtree is the nodes from one down, and Guards the conditions with which one can halt its child.
	Subtree
	Guards
)

// Events returns the agent's queue, oldest first.
func (a Agent) Events() []Event {
	if !a.Is(hasTiming) {
		return nil
	}
	return a.timing().events.all(&a.table.arena)
}

// HasEvents reports whether there are any.
func (a Agent) HasEvents() bool { return a.Is(hasTiming) && a.timing().events.count > 0 }

// SetEvents replaces the queue. The data of those that go is the caller's business.
func (a Agent) SetEvents(events []Event) {
	arena := &a.table.arena
	copy(a.timing().events.resize(arena, &arena.eventPools, len(events)), events)
}

// Enqueue adds an event, and makes the agent due. It reports whether there was room, and whether an older one of a type without data made way.
func (a Agent) Enqueue(e Event, hasData bool) (queued, replaced bool) {
	events, arena := a.Events(), &a.table.arena
	isAlike := func(other Event) bool { return other.Type == e.Type && other.Audience == Everyone }
	if oldest := slices.IndexFunc(events, isAlike); len(events) >= MaxAlike && !hasData && oldest >= 0 && count(events, isAlike) >= MaxAlike {
		events[oldest+copy(events[oldest:], events[oldest+1:])] = e
		a.timing().unheard = max(a.timing().unheard, min(a.timing().unheard+1, uint16(len(events)-oldest)))
		return true, true
	}
	if len(events) >= MaxQueued {
		return false, false
	}
	a.timing().events.resize(arena, &arena.eventPools, len(events)+1)[len(events)] = e
	a.timing().unheard++
	a.Wake()
	return true, false
}

// Hear says that the agent has thought with all its events.
func (a Agent) Hear() { a.timing().unheard = 0 }

// TakeUnheard moves those that have come since then from its queue to a list.
func (a Agent) TakeUnheard(list []Event) []Event {
	events, arena := a.Events(), &a.table.arena
	heard := max(len(events)-int(a.timing().unheard), 0)
	list = append(list, events[heard:]...)
	a.timing().events.resize(arena, &arena.eventPools, heard)
	a.Hear()
	return list
}

func count[T any](list []T, counts func(T) bool) (n int) {
	for _, item := range list {
		if counts(item) {
			n++
		}
	}
	return n
}

func (a Agent) clearEvents() {
	for _, e := range a.Events() {
		a.table.Free(e.Data)
	}
	a.SetEvents(nil)
	a.Hear()
}
