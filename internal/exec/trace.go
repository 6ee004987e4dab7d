package exec

import (
	"slices"

	"github.com/archebt/arche-bt/internal/program"
)

// Note records one thing that happened to a node in a step.
type Note struct {
	// Cause is none if it lies in another tree.
	Node, Cause program.Index
	Tree        uint16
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
	tree   uint16
}

func (m *Machine) beginTrace() {
	if m.tracing = m.env.Traced != nil && m.env.Traced(m.place.Agent); m.tracing {
		m.loadedAt, m.why = len(m.notes), why{reason: ByReload, cause: none}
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
func (m *Machine) because(reason Reason, cause index) { m.why = why{reason, cause, m.place.Tree} }

func (m *Machine) note(i index, what Happening, answer result) {
	if !m.tracing {
		return
	}
	m.notes = append(m.notes, Note{Node: i, Tree: m.place.Tree, Happening: what, Result: answer, Reason: m.why.reason, Cause: m.why.cause})
	if m.why.tree != m.place.Tree {
		m.notes[len(m.notes)-1].Cause = none
	}
}

// noteAbandoned notes as halted each node that the agent is inside, going by its memory and the notes since.
func (m *Machine) noteAbandoned() {
	if !m.tracing {
		return
	}
	var inside []Note
	for k := range m.agent.Lanes() {
		lane := m.agent.Lane(k)
		for _, i := range slices.Backward(m.env.Trees[m.agent.TreeOf(lane)].Inside(nil, m.agent, lane)) {
			inside = append(inside, Note{Node: i, Tree: m.agent.TreeOf(lane)})
		}
	}
	for _, note := range m.notes[m.loadedAt:] {
		if node := (Note{Node: note.Node, Tree: note.Tree}); note.Happening == Entered {
			inside = append(inside, node)
		} else if k := slices.Index(inside, node); k >= 0 {
			inside = slices.Delete(inside, k, k+1)
		}
	}
	for _, note := range slices.Backward(inside) {
		m.notes = append(m.notes, Note{Node: note.Node, Tree: note.Tree, Cause: none, Happening: Halted, Reason: ByOrder})
	}
}
