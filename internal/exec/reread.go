package exec

import "github.com/archebt/arche-bt/internal/program"

// A guard that is read again and changes nothing leaves no step. While [Env.Counting] is set, each
// machine counts what its conditions answered, and those counts are handed on once a frame.

// rereads are one machine's counts for one tree, since they were last taken.
type rereads struct {
	tree   *Tree
	counts []reread
	// asked are the nodes that have a count.
	asked []index
}

type reread struct {
	held, failed uint32
	// by is the last agent to be counted. A step may go over the answers that were counted before it began.
	by uint32
}

func (m *Machine) rereadsOf(tree *Tree) *rereads {
	for int(tree.Index) >= len(m.rereads) {
		m.rereads = append(m.rereads, rereads{})
	}
	r := &m.rereads[tree.Index]
	if r.tree != tree {
		*r = rereads{tree: tree, counts: make([]reread, len(tree.Insts))}
	}
	return r
}

func (r *rereads) add(agent uint32, i index, held bool) {
	c := &r.counts[i]
	if c.by == agent {
		return
	} else if c.by == 0 {
		r.asked = append(r.asked, i)
	}
	if c.by = agent; held {
		c.held++
	} else {
		c.failed++
	}
}

// countTests is for a watch whose tests have all given their answers.
func (m *Machine) countTests(watch *program.Watch) {
	r := m.rereadsOf(m.tree)
	for _, test := range watch.Tests {
		r.add(m.place.Agent.ID(), test.Node, test.Want)
	}
}

// countForgotten is for the notes of a reading that changed nothing.
func (m *Machine) countForgotten(notes []Note) {
	for k := range notes {
		if note := &notes[k]; note.Happening == Finished || note.Happening == Passed {
			m.rereadsOf(m.env.Trees[note.Tree]).add(m.place.Agent.ID(), note.Node, !note.Result.Failed())
		}
	}
}

// IsCondition reports whether node i is a leaf or expression that only answers a question.
func (t *Tree) IsCondition(i program.Index) bool {
	return t.Insts[i].Op == program.OpCondition || t.Insts[i].Op == program.OpExpr
}

// TakeRereads hands on the counts of all machines as [Reread] notes, and clears them. No machine may be walking.
func (e *Env) TakeRereads(tell func(*Tree, []Note)) {
	for _, m := range e.machines {
		for k := range m.rereads {
			if r := &m.rereads[k]; len(r.asked) > 0 {
				e.taken = r.take(e.taken[:0])
				tell(r.tree, e.taken)
			}
		}
	}
}

func (r *rereads) take(notes []Note) []Note {
	for _, i := range r.asked {
		if c := r.counts[i]; r.tree.IsCondition(i) {
			notes = append(notes, Note{Node: i, Tree: r.tree.Index, Cause: none, Happening: Reread, Value: uint64(c.held)<<32 | uint64(c.failed)})
		}
		r.counts[i] = reread{}
	}
	r.asked = r.asked[:0]
	return notes
}

// Rereads returns the counts in a [Reread] note.
func (n *Note) Rereads() (held, failed int) { return int(n.Value >> 32), int(uint32(n.Value)) }
