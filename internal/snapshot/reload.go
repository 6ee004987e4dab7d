package snapshot

import (
	"slices"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/exec"
)

// Reload puts a tree in the place of the one with its index, and moves the agents over.
func Reload(b *engine.Behaviours, tree *exec.Tree) {
	old, c := b.Tree(tree.Index), newCapturer(b, keep)
	m, _ := newMatch(outlineOf(old), tree) // the outline of a real tree is sound
	var plans []*plan
	for a := range b.Agents().All(agents.Started) {
		if a.Tree() == tree.Index {
			plans = append(plans, &plan{agent: c.capture(a), match: m, b: b, target: a.Entity(), isReload: true})
			b.Release(a)
		}
	}
	b.Replace(tree)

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
			hooks = append(hooks, p.notice(old))
		}
	}
	b.Agents().Trim()
	// User code runs last, when every agent is in the new tree, and before any later order can remove one.
	slices.Concat(dismissals, moves, hooks).run(b)
}
