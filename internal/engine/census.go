package engine

import (
	"slices"
	"time"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
)

// Census holds a tally for each node of each tree.
type Census struct{ tallies map[*exec.Tree][]exec.Tally }

// OpenCensus starts one from zero.
func (b *Behaviours) OpenCensus() *Census {
	c := &Census{tallies: map[*exec.Tree][]exec.Tally{}}
	b.probes.censuses, b.probes.stale = append(b.probes.censuses, c), true
	b.traceAsAsked()
	return c
}

// CloseCensus ends one.
func (b *Behaviours) CloseCensus(c *Census) {
	b.probes.censuses = slices.DeleteFunc(b.probes.censuses, func(other *Census) bool { return other == c })
	b.traceAsAsked()
}

// forgetCounts starts those of a tree afresh.
func (p *probes) forgetCounts(tree *exec.Tree) {
	for _, c := range p.censuses {
		delete(c.tallies, tree)
	}
	if p.stale = true; p.ring != nil {
		p.ring.Meet(tree) // it may be replaced before a frame has ended
	}
}

// MovedQuietly says that cursors have changed without notes.
func (b *Behaviours) MovedQuietly() { b.probes.stale = true }

// Tallies returns those of a tree.
func (b *Behaviours) Tallies(c *Census, tree *exec.Tree) []exec.Tally {
	if !b.Busy() {
		b.recount()
	}
	return c.tallies[tree]
}

// recount brings the tallies in line with the cursors, if they may be out of it.
func (b *Behaviours) recount() {
	for k := 0; k < len(b.probes.censuses) && b.probes.stale; k++ {
		b.countInside(b.probes.censuses[k])
	}
	b.probes.stale = false
}

func (b *Behaviours) countInside(c *Census) {
	for _, tree := range b.env.Trees {
		if c.tallies[tree] == nil {
			c.tallies[tree] = make([]exec.Tally, len(tree.Insts))
		}
		for i := range c.tallies[tree] {
			c.tallies[tree][i].Inside = 0
		}
	}
	var inside []program.Index
	for a := range b.table.All(agents.Started) {
		for k := range a.Lanes() {
			tree := b.TreeOf(a, a.Lane(k))
			inside = tree.Inside(inside[:0], a, a.Lane(k))
			for tallies, i := c.tallies[tree], 0; i < len(inside); i++ {
				tallies[inside[i]].Inside++
			}
		}
	}
}

// addTime adds a frame's time to the tallies.
func (b *Behaviours) addTime(step time.Duration) {
	b.recount()
	for _, c := range b.probes.censuses {
		for _, tallies := range c.tallies {
			for i := range tallies {
				tallies[i].Seconds += float64(tallies[i].Inside) * step.Seconds()
			}
		}
	}
}
