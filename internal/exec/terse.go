package exec

import "github.com/archebt/arche-bt/internal/program"

// The nodes that a jump passes over follow from where it began. So a terse walk, which is for the recorder
// alone, jumps as any other does and notes only that. Whoever reads its notes must [Expand] them.

// Joint is what it takes to retrace the jumps through one node. Recordings hold it.
type Joint struct {
	// Parent is the node that an agent is inside while it is in this one, and Sibling the next child of that, or 0.
	Parent  program.Index `json:"parent"`
	Sibling program.Index `json:"sibling,omitempty"`
	// IsJump is [program.Program.IsJump]. Such a node ends at a child's failure, or else at its success.
	IsJump         bool `json:"jump,omitempty"`
	StopsAtFailure bool `json:"stopsAtFailure,omitempty"`
}

// Joint returns that of node i.
func (t *Tree) Joint(i program.Index) Joint {
	n := &t.Insts[i]
	j := Joint{Parent: n.Parent, IsJump: t.IsJump(i), StopsAtFailure: t.IsJump(i) && n.StopsAt(failure)}
	if n.Parent != none && n.End < t.Insts[n.Parent].End {
		j.Sibling = n.End
	}
	return j
}

// jump is [Machine.stepTo] for a terse walk.
func (m *Machine) jump(i index, answer result) (index, result) {
	for {
		next := m.flow[i].First
		if answer != pending {
			next = m.flow[i].Next[answer&1]
		}
		if last := len(m.notes) - 1; answer != pending && last >= 0 && m.isEndOf(&m.notes[last], i, answer) {
			m.notes[last].Happening = Passed
		} else {
			m.addNote(i, Jumped).Result = answer
		}
		if next == none {
			return none, answer
		} else if !m.hasReadings(next) {
			return next, pending
		}
		i, answer = next, m.answerNoting(next)
	}
}

func (m *Machine) isEndOf(note *Note, i index, answer result) bool {
	return note.Happening == Finished && note.Node == i && note.Result == answer && note.Tree == m.place.Tree &&
		note.Reason == m.why.reason && note.Cause == m.why.cause
}

// Expand appends a note, or the steps that it stands for.
func Expand(notes []Note, note Note, jointOf func(program.Index) Joint) []Note {
	add := func(what Happening) {
		note.Happening = what
		notes = append(notes, note)
	}
	switch note.Happening {
	case Passed:
		add(Finished)
	case Jumped:
	default:
		return append(notes, note)
	}
	for note.Result != pending {
		own := jointOf(note.Node)
		if own.Parent == none || !jointOf(own.Parent).IsJump {
			return notes
		} else if own.Sibling != 0 && jointOf(own.Parent).StopsAtFailure != note.Result.Failed() {
			note.Node, note.Result = own.Sibling, pending
		} else {
			note.Node = own.Parent
			add(Finished)
		}
	}
	for add(Entered); jointOf(note.Node).IsJump; add(Entered) {
		note.Node++
	}
	return notes
}
