package systems

import (
	"slices"

	"github.com/archebt/arche-bt/internal/engine"
)

// deliverEvents hands the events raised since the last Transition to their
// agents. One raised during a Transition waits for the next, so that it does
// not matter which agent is stepped first.
func deliverEvents(b *engine.Behaviours) {
	for _, event := range b.Raised {
		a := b.Find(event.Agent)
		if a == nil || a.Flags&(engine.HasTree|engine.Ended) != engine.HasTree {
			continue
		}
		if bit := slices.Index(b.Trees[a.Tree].Events, event.Name); bit >= 0 {
			b.Extra(a).Events |= 1 << bit
			b.Due.Add(a.Entity.ID())
		}
	}
	b.Raised = b.Raised[:0]
}

func (w *walker) takeEvents() {
	w.events, w.eventsRead, w.heldOff = w.Engine.Peek(w.Agent).Events, 0, false
}

// keepEvents uses up the events of this think. If guards were held off, those
// that no node asked for are kept, since they may be for those guards.
func (w *walker) keepEvents() {
	if !w.Alive() {
		return
	}
	var kept uint64
	if w.heldOff {
		kept = w.events &^ w.eventsRead
	}
	if w.Engine.Extra(w.Agent).Events = kept; kept != 0 {
		w.Engine.Due.Add(w.Agent.Entity.ID())
	}
}
