package exec

import "github.com/archebt/arche-bt/internal/program"

// A guard that is read again and changes nothing leaves no step. While [Env.Counting] is set, each
// machine counts what its conditions answered, and those counts are handed on once a frame.

// rereads are one machine's counts for one tree, since they were last taken.
type rereads struct {
	tree   *Tree
	counts []reread
	// asked are the nodes that have answers, and sites those that have a count of quiet agents.
	asked, sites []index
}

type reread struct {
	held, failed uint32
	// by is the last agent to be counted. A step may go over the answers that were counted before it began.
	by uint32
	// quiet counts the agents that waited here, and to which every test of the [program.Site.Sole] watch gave its answer.
	quiet uint32
}

func (m *Machine) rereadsOf(tree *Tree) *rereads {
	if m.counted.tree != tree {
		m.countIn(tree)
	}
	return m.counted
}

func (m *Machine) countIn(tree *Tree) {
	for int(tree.Index) >= len(m.rereads) {
		m.rereads = append(m.rereads, rereads{})
	}
	if m.counted = &m.rereads[tree.Index]; m.counted.tree != tree {
		*m.counted = rereads{tree: tree, counts: make([]reread, len(tree.Insts))}
	}
}

// addQuiet is for an agent that takes no step. Its tests are counted once a frame, for all such agents together.
func (r *rereads) addQuiet(site index) {
	if r.counts[site].quiet++; r.counts[site].quiet == 1 {
		r.sites = append(r.sites, site)
	}
}

func (r *rereads) add(agent uint32, i index, held bool) {
	if c := &r.counts[i]; c.by != agent {
		c.by = agent
		r.addTimes(i, held, 1)
	}
}

func (r *rereads) addTimes(i index, held bool, times uint32) {
	c := &r.counts[i]
	if c.held|c.failed == 0 {
		r.asked = append(r.asked, i)
	}
	if held {
		c.held += times
	} else {
		c.failed += times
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
			if r := &m.rereads[k]; len(r.asked)+len(r.sites) > 0 {
				e.taken = r.take(e.taken[:0])
				tell(r.tree, e.taken)
			}
		}
	}
}

func (r *rereads) take(notes []Note) []Note {
	for _, i := range r.sites {
		for _, test := range r.tree.Sites[i].Sole.Tests {
			r.addTimes(test.Node, test.Want, r.counts[i].quiet)
		}
		r.counts[i].quiet = 0
	}
	for _, i := range r.asked {
		if c := r.counts[i]; r.tree.IsCondition(i) {
			notes = append(notes, Note{Node: i, Tree: r.tree.Index, Cause: none, Happening: Reread, Value: uint64(c.held)<<32 | uint64(c.failed)})
		}
		r.counts[i] = reread{}
	}
	r.asked, r.sites = r.asked[:0], r.sites[:0]
	return notes
}

// Rereads returns the counts in a [Reread] note.
func (n *Note) Rereads() (held, failed int) { return int(n.Value >> 32), int(uint32(n.Value)) }
