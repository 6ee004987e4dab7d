package recording

import (
	"iter"
	"maps"
	"slices"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
)

// Recording is some frames of one run of a world. Once it is made, any goroutine may ask it questions.
// They are about the moment after a frame, and each reads the whole of it at most once.
type Recording struct {
	// Frames are consecutive, oldest first. There is at least one.
	Frames []Frame
	// Trees are all versions, oldest first, and Events the names of the types of event.
	Trees  []*Tree
	Events []string
	// Panic is the one for which it was written, if any.
	Panic string
	// Lost counts the earlier frames that a truncated file lacks.
	Lost int64
	// present enters each node that an agent is inside after the last frame.
	present []uint32
}

// AddPresent notes the nodes that an agent is inside at the end, as if it had just entered them.
func (r *Recording) AddPresent(agent agents.Entity, tree *exec.Tree, notes []exec.Note) {
	r.present = appendRecord(r.present, agent, tree, notes)
}

// First returns the number of the first frame.
func (r *Recording) First() int64 { return r.Frames[0].Number }

// Last returns that of the last.
func (r *Recording) Last() int64 { return r.Frames[len(r.Frames)-1].Number }

// Backward yields the frames from one back to the first.
func (r *Recording) Backward(from int64) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		for k := from - r.First(); k >= 0 && yield(r.Frames[k]); k-- {
		}
	}
}

// VersionAt returns the one of a tree that agents ran after a frame, or nil if there was none yet.
func (r *Recording) VersionAt(name string, frame int64) (found *Tree) {
	for _, tree := range r.Trees {
		if tree.Name() == name && tree.From <= frame {
			found = tree
		}
	}
	return found
}

// TreesOf returns the names of the trees that an agent has been in, in the order in which it first was.
func (r *Recording) TreesOf(agent agents.Entity) (names []string) {
	met := map[uint32]bool{}
	for _, frame := range slices.Concat(r.Frames, []Frame{{words: r.present}}) {
		for record := range records(frame.words) {
			if record.Agent != agent || met[record.Tree] {
				continue
			}
			if met[record.Tree] = true; !slices.Contains(names, r.Tree(record.Tree).Name()) {
				names = append(names, r.Tree(record.Tree).Name())
			}
		}
	}
	return names
}

// Tree returns the version with a serial.
func (r *Recording) Tree(serial uint32) *Tree {
	for _, tree := range slices.Backward(r.Trees) {
		if tree.Serial == serial {
			return tree
		}
	}
	return nil
}

// Dated is a record with its frame.
type Dated struct {
	Record
	Frame Frame
}

// RecordsOf returns the latest records of an agent, oldest first, until it has so many.
func RecordsOf(backward iter.Seq[Frame], agent agents.Entity, enough int) (found []Dated) {
	for frame := range backward {
		before := len(found)
		for record := range records(frame.words) {
			if record.Agent == agent {
				found = append(found, Dated{record, frame})
			}
		}
		if slices.Reverse(found[before:]); len(found) >= enough {
			break
		}
	}
	slices.Reverse(found)
	return found
}

// LastWithID returns the agent that had an entity ID most recently.
func LastWithID(backward iter.Seq[Frame], id uint32) (agent agents.Entity, found bool) {
	for frame := range backward {
		for record := range records(frame.words) {
			if record.Agent.ID() == id && !record.Agent.IsZero() {
				agent, found = record.Agent, true
			}
		}
		if found {
			break
		}
	}
	return agent, found
}

// WithID returns the agent that had an entity ID at a frame, or else the next to get it.
func (r *Recording) WithID(id uint32, frame int64) (agents.Entity, bool) {
	if agent, found := LastWithID(r.Backward(frame), id); found {
		return agent, true
	}
	for _, later := range slices.Concat(r.Frames[frame-r.First()+1:], []Frame{{words: r.present}}) {
		for record := range records(later.words) {
			if record.Agent.ID() == id && !record.Agent.IsZero() {
				return record.Agent, true
			}
		}
	}
	return agents.Entity{}, false
}

// undo tells the changes that add up to who was inside which node of a version after a frame. They are of one agent, or of all if that is zero.
// An agent stays in a node whose ID a reload keeps, without a note, so the other versions' nodes count by their IDs.
func (r *Recording) undo(tree *Tree, frame int64, agent agents.Entity, change func(agents.Entity, program.Index, int)) {
	places, twins := map[string]program.Index{}, map[uint32][]program.Index{}
	for i, n := range tree.Nodes {
		places[n.ID] = program.Index(i) + 1
	}
	for _, other := range r.Trees {
		for i := 0; other.Name() == tree.Name() && i < len(other.Nodes); i++ {
			twins[other.Serial] = append(twins[other.Serial], places[other.Nodes[i].ID]-1)
		}
	}
	var notes []exec.Note
	apply := func(words []uint32, entering int) {
		for record := range records(words) {
			if !agent.IsZero() && record.Agent != agent {
				continue
			}
			twin := twins[record.Tree]
			if twin == nil {
				continue
			}
			notes = record.Notes(notes[:0], r.Tree(record.Tree))
			for k := range notes {
				switch note := &notes[k]; {
				case !note.IsStep() || twin[note.Node] == program.None:
				case note.Happening == exec.Entered:
					change(record.Agent, twin[note.Node], entering)
				default:
					change(record.Agent, twin[note.Node], -entering)
				}
			}
		}
	}
	apply(r.present, 1)
	for _, later := range r.Frames[frame-r.First()+1:] {
		apply(later.words, -1)
	}
}

// Inside returns the nodes of a version that an agent was inside after a frame, parents first.
func (r *Recording) Inside(tree *Tree, frame int64, agent agents.Entity) (nodes []program.Index) {
	times := make([]int, len(tree.Nodes))
	r.undo(tree, frame, agent, func(_ agents.Entity, i program.Index, by int) { times[i] += by })
	for i := range times {
		if times[i] > 0 {
			nodes = append(nodes, program.Index(i))
		}
	}
	return nodes
}

// Census returns the tallies of a version from the first frame to one, and the agents that were then inside a node, if that is not none.
func (r *Recording) Census(tree *Tree, frame int64, node program.Index) (tallies []exec.Tally, inside []agents.Entity) {
	tallies = make([]exec.Tally, len(tree.Nodes))
	var notes []exec.Note
	for earlier := range r.Backward(frame) {
		for record := range records(earlier.words) {
			if record.Tree == tree.Serial {
				notes = record.Notes(notes[:0], tree)
				exec.Count(tallies, notes)
			}
		}
	}
	for i := range tallies {
		tallies[i].Inside = 0
	}
	times := map[agents.Entity]int{}
	r.undo(tree, frame, agents.Entity{}, func(agent agents.Entity, i program.Index, by int) {
		if tallies[i].Inside += by; i == node {
			times[agent] += by
		}
	})
	maps.DeleteFunc(times, func(_ agents.Entity, count int) bool { return count <= 0 })
	return tallies, slices.SortedFunc(maps.Keys(times), func(a, b agents.Entity) int { return int(a.ID()) - int(b.ID()) })
}

// Latest returns the last record of each of at most so many agents that has a wanted note in a version, up to a frame. The newest is first.
func (r *Recording) Latest(tree *Tree, frame int64, most int, wanted func(exec.Note) bool) (found []Dated) {
	var notes []exec.Note
	for earlier := range r.Backward(frame) {
		for record := range records(earlier.words) {
			if record.Tree != tree.Serial {
				continue
			}
			notes = record.Notes(notes[:0], tree)
			if !slices.ContainsFunc(notes, wanted) || slices.ContainsFunc(found, func(d Dated) bool { return d.Agent == record.Agent }) {
				continue
			}
			if found = append(found, Dated{record, earlier}); len(found) == most {
				return found
			}
		}
	}
	return found
}
