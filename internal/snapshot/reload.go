package snapshot

import (
	"slices"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/exec"
)

// Reload puts trees in the places of those with their indices, and moves the agents over.
func Reload(b *engine.Behaviours, trees []*exec.Tree) {
	c, values, matches := newCapturer(b, keep), newValues(b, 0), map[uint16]*match{}
	for _, tree := range trees {
		old := b.Tree(tree.Index)
		matches[tree.Index], _ = newMatch(outlineOf(old), tree) // the outline of a real tree is sound
		matches[tree.Index].old = old
	}
	var plans []*plan
	for a := range b.Agents().All(agents.Started) {
		if m := matches[a.Tree()]; m != nil {
			plans = append(plans, &plan{agent: c.capture(a), match: m, b: b, values: values, target: a.Entity(), isReload: true})
			b.Release(a)
		}
	}
	for _, tree := range trees {
		b.Replace(tree)
	}

	var dismissals, moves, hooks jobs
	for _, p := range plans {
		_ = p.make() // so is the state of a real agent
		for k := range p.saved {
			p.saved[k].reusable = true
		}
		for _, pl := range p.install() {
			moves = append(moves, pl.place)
		}
		dismissals, hooks = append(dismissals, p.dismissals()...), append(hooks, p.hooks()...)
		if b.Traced(p.target) {
			hooks = append(hooks, p.notice(p.match.old))
		}
	}
	b.Agents().Trim()
	// User code runs last, when every agent is in the new tree, and before any later order can remove one.
	slices.Concat(dismissals, moves, hooks).run(b)
}
