package exec

import (
	"slices"

	"github.com/archebt/arche-bt/internal/program"
)

// Note records one thing that happened to a node in a step.
type Note struct {
	Value uint64
	// Cause is none if it lies in another tree.
	Node, Cause program.Index
	Tree        uint16
	Result      program.Result
	Which       uint16
	Happening   Happening
	Reason      Reason
}

// IsStep reports whether a node was entered or left.
func (n *Note) IsStep() bool { return n.Happening <= Halted }

// HasValue reports whether it has a Value and a Which, and no Result.
func (n *Note) HasValue() bool { return n.Happening > Passed }

// Happening is what happened to a node.
type Happening uint8

// A node that was entered later ends or is halted. Recordings hold these numbers, and those of the reasons and fates.
const (
	Entered Happening = iota
	Finished
	Halted
	// Jumped stands for the steps from the node's entry, or from its result, to the next node that runs. Passed is Finished and then Jumped.
	Jumped
	Passed
	// Read has the value of one of the node's [Reading]s, and Missed says that it was absent.
	Read
	Missed
	// Scored has the bits of a score.
	Scored
	// Posted has the type of an event, and its [Fate]. It is of no node.
	Posted
	// Reread is of no agent; see [Note.Rereads].
	Reread
)

// Fate is what became of an event.
type Fate uint16

// All but the first drop it.
const (
	Queued Fate = iota
	// Unheard: no node acted on it. Unwanted: the tree never asks for it, or has ended.
	Unheard
	Unwanted
	// Crowded: it, or an older one, had no room in the queue.
	Crowded
)

// EventNote returns the note for an event of an agent.
func EventNote(tree *Tree, event uint16, fate Fate) Note {
	return Note{Node: none, Cause: none, Tree: tree.Index, Happening: Posted, Which: uint16(fate), Value: uint64(event)}
}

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
	// ByImport is only for recordings.
	ByImport
)

// trace collects what happens in a step, for observers and the census.
type trace struct {
	tracing, terse bool
	notes          []Note
	// loadedAt is the number of notes that there were when the lanes were read.
	loadedAt int
	why      why
	// rereads are indexed by tree, and counted are those that were used last.
	rereads []rereads
	counted *rereads
}

type why struct {
	reason Reason
	cause  index
	tree   uint16
}

func (m *Machine) beginTrace() {
	if m.tracing = m.env.Counting || m.env.Traced != nil && m.env.Traced(m.place.Agent); m.tracing {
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
	if m.tracing {
		m.addNote(i, what).Result = answer
	}
}

func (m *Machine) noteDetail(i index, what Happening, which uint16, value uint64) {
	note := m.addNote(i, what)
	note.Which, note.Value = which, value
}

// addNote sets field by field: Go would build a literal on the stack, and stall on copying it.
func (m *Machine) addNote(i index, what Happening) *Note {
	m.notes = append(m.notes, Note{})
	note := &m.notes[len(m.notes)-1]
	note.Node, note.Tree, note.Happening, note.Reason, note.Cause = i, m.place.Tree, what, m.why.reason, m.why.cause
	if m.why.tree != m.place.Tree {
		note.Cause = none
	}
	return note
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
	var since []Note
	for _, note := range m.notes[m.loadedAt:] {
		since = Expand(since, note, m.env.Trees[note.Tree].Joint)
	}
	for _, note := range since {
		if node := (Note{Node: note.Node, Tree: note.Tree}); note.Happening == Entered {
			inside = append(inside, node)
		} else if k := slices.Index(inside, node); k >= 0 && note.IsStep() {
			inside = slices.Delete(inside, k, k+1)
		}
	}
	for _, note := range slices.Backward(inside) {
		m.notes = append(m.notes, Note{Node: note.Node, Tree: note.Tree, Cause: none, Happening: Halted, Reason: ByOrder})
	}
}
