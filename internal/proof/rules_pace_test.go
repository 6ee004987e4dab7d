package proof

import (
	"slices"
	"time"

	bp "github.com/archebt/arche-bt/blueprint"
)

// The rules of a pace, in the plain interpreter.

// takeTurn thinks and works, if the frame is the agent's or it has a new tree or event.
func (m *model) takeTurn() {
	firstNew := slices.IndexFunc(m.events, func(e event) bool { return !e.isOld })
	if m.hasBegun && (m.frame+m.stagger)%m.pace != 0 && firstNew < 0 {
		m.missed = append(m.missed, m.now)
		return
	}
	var unheard []event
	if firstNew >= 0 {
		m.events, unheard = m.events[:firstNew], slices.Clone(m.events[firstNew:])
	}
	m.catchUp()
	for _, e := range unheard {
		if m.goesOn() {
			m.addToQueue(e)
		} else {
			m.drop(e)
		}
	}
	if m.goesOn() {
		m.think()
	}
	m.runTasks()
}

func (m *model) goesOn() bool {
	return m.result == running && !slices.ContainsFunc(m.orders, func(d input) bool { return d.verb == remove })
}

// catchUp thinks as at the time of each missed frame in which a task had ended or a timer ran out.
func (m *model) catchUp() {
	now, last := m.now, time.Duration(-1)
	for _, m.now = range m.missed {
		if m.goesOn() && m.hasMissedAStep(last) {
			m.think()
			last = m.now
		}
	}
	m.now, m.missed = now, nil
}

func (m *model) hasMissedAStep(last time.Duration) (missed bool) {
	for n := range m.root.active() {
		switch {
		case n.run != nil && n.run.outcome != running && n.run.endedAt > m.now:
			return false // a think takes all results
		case n.run != nil:
			missed = missed || n.run.outcome != running
		case n.Kind == bp.KindTimeout || n.Kind == bp.KindTimeBox || n.Kind == bp.KindWait || n.Kind == bp.KindEdge || n.Kind == bp.KindDelay && !n.isOver:
			missed = missed || last <= n.deadline && n.deadline <= m.now
		}
	}
	return missed
}
