// Package recording keeps the recent notes of all agents in a [Ring], copies them out as a [Recording],
// and reads and writes that as a file.
//
// A recording has the nodes that each agent is inside at its end, and the notes that led there. Any earlier moment
// is found by undoing notes, so the oldest frames may be overwritten, or cut off a file, without harm to the rest.
package recording

import (
	"iter"
	"time"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/storage"
)

// A record is a head of four words, and a body with a word for each note. Files hold them as they are.
const (
	idWord = iota
	generationWord
	treeWord
	lengthWord
	headWords
)

// From its lowest bit, the word of a note has the node, the happening, and the result or [exec.Note.Which].
// One that has a value is followed by the two words of that.
const (
	nodeBits, happeningBits = 15, 4
	noNode                  = 1<<nodeBits - 1
	argumentShift           = nodeBits + happeningBits
	argumentLimit           = 1 << (32 - argumentShift)
	// because stands in for a happening, in a word that has the cause and reason of the notes after it.
	because exec.Happening = 1<<happeningBits - 1
	// mostWords is what one note may take.
	mostWords = 4
)

func word(node program.Index, what exec.Happening, argument uint32) uint32 {
	return uint32(node)&noNode | uint32(what)<<nodeBits | argument<<argumentShift
}

// encode writes a record at the start of some room, which must have [roomFor] the notes. It returns the words that it took.
func encode(room []uint32, agent agents.Entity, tree uint32, notes []exec.Note) int {
	at, why := headWords, uint32(0)
	for k := range notes {
		note := &notes[k]
		if now := word(note.Cause, because, uint32(note.Reason)); now != why {
			room[at], why = now, now
			at++
		}
		switch {
		case note.HasValue():
			room[at], room[at+1], room[at+2] = word(note.Node, note.Happening, uint32(note.Which)), uint32(note.Value), uint32(note.Value>>32)
			at += 2
		case note.Result < argumentLimit:
			room[at] = word(note.Node, note.Happening, uint32(note.Result))
		default: // an outcome past the 4,000th loses its name
			room[at] = word(note.Node, note.Happening, uint32(program.Verdict(!note.Result.Failed())))
		}
		at++
	}
	room[idWord], room[generationWord], room[treeWord], room[lengthWord] = agent.ID(), agent.Generation(), tree, uint32(at-headWords)
	return at
}

func roomFor(notes []exec.Note) int { return headWords + mostWords*len(notes) }

// Frame is what was recorded in one, and between the one before and that.
type Frame struct {
	Number int64
	// Time is that of its start.
	Time  time.Duration
	words []uint32
}

// Record is what happened to one agent in one tree, in one step. The counts of guards are of no agent.
type Record struct {
	Agent agents.Entity
	// Tree is the [Tree.Serial] of a version.
	Tree uint32
	body []uint32
}

func records(words []uint32) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for len(words) > 0 {
			end := headWords + int(words[lengthWord])
			if !yield(Record{storage.EntityOf(words[idWord], words[generationWord]), words[treeWord], words[headWords:end]}) {
				return
			}
			words = words[end:]
		}
	}
}

// Notes appends those of the record, which is of a tree. They are expanded, and leave out the tree's index.
func (r Record) Notes(notes []exec.Note, tree *Tree) []exec.Note {
	jointOf := func(i program.Index) exec.Joint { return tree.Nodes[i].Joint }
	decode(r.body, func(note exec.Note) { notes = exec.Expand(notes, note, jointOf) })
	return notes
}

func decode(body []uint32, take func(exec.Note)) (isWhole bool) {
	cause, reason := program.None, exec.ByStart
	for at := 0; at < len(body); at++ {
		node, what, argument := program.Index(body[at]&noNode), exec.Happening(body[at]>>nodeBits)&because, uint16(body[at]>>argumentShift)
		if node == noNode {
			node = program.None
		}
		if what == because {
			cause, reason = node, exec.Reason(argument)
			continue
		}
		note := exec.Note{Node: node, Happening: what, Cause: cause, Reason: reason}
		if !note.HasValue() {
			note.Result = program.Result(argument)
		} else if at += 2; at < len(body) {
			note.Which, note.Value = argument, uint64(body[at])<<32|uint64(body[at-1])
		} else {
			return false
		}
		take(note)
	}
	return true
}
