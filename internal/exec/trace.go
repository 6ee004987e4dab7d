package exec

import (
	"maps"
	"slices"

	"github.com/archebt/arche-bt/internal/program"
)

// Note records one thing that happened to a node in a step.
type Note struct {
	Node, Cause program.Index
	Result      program.Result
	Happening   Happening
	Reason      Reason
}

// Happening is what happened to a node.
type Happening uint8

// A node that was entered later ends or is halted.
const (
	Entered Happening = iota
	Finished
	Halted
)

// Reason is what set off a chain of happenings.
type Reason uint8

// The reasons; see bttask.Reason.
const (
	ByStart Reason = iota
	ByResult
	ByTimer
	ByGuard
	ByParallel
	ByNextFrame
	ByOrder
	ByReload
)

// trace collects what happens in a step, for observers and the census.
type trace struct {
	tracing bool
	notes   []Note
	// loadedAt is the number of notes that there were when the lanes were read.
	loadedAt int
	why      why
}

type why struct {
	reason Reason
	cause  index
}

func (m *Machine) beginTrace() {
	if m.tracing = m.env.Traced != nil && m.env.Traced(m.place.Agent); m.tracing {
		m.loadedAt, m.why = len(m.notes), why{ByReload, none}
	}
}

// HasNotes reports whether there are any to take.
func (t *trace) HasNotes() bool { return len(t.notes) > 0 }

// TakeNotes returns those since it was last called. They are good until the next step.
func (t *trace) TakeNotes() []Note {
	notes := t.notes
	t.notes = t.notes[:0]
	return notes
}

// because gives the reason for the notes that follow.
func (t *trace) because(reason Reason, cause index) { t.why = why{reason, cause} }

func (t *trace) note(i index, what Happening, answer result) {
	if t.tracing {
		t.notes = append(t.notes, Note{Node: i, Happening: what, Result: answer, Reason: t.why.reason, Cause: t.why.cause})
	}
}

// noteAbandoned notes as halted each node that the agent is inside, going by its memory and the notes since.
func (m *Machine) noteAbandoned() {
	if !m.tracing {
		return
	}
	inside := map[index]bool{}
	for k := range m.agent.Lanes() {
		for _, i := range m.tree.Inside(nil, m.agent, m.agent.Lane(k)) {
			inside[i] = true
		}
	}
	for _, note := range m.notes[m.loadedAt:] {
		if inside[note.Node] = true; note.Happening != Entered {
			delete(inside, note.Node)
		}
	}
	m.because(ByOrder, none)
	for _, i := range slices.Backward(slices.Sorted(maps.Keys(inside))) {
		m.note(i, Halted, 0)
	}
}
