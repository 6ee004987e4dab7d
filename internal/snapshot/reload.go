package snapshot

import (
	"cmp"
	"iter"
	"slices"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/exec"
)

// Reload puts trees in the places of those with their indices, and moves the agents over.
func Reload(b *engine.Behaviours, trees []*exec.Tree) {
	replaced := make([]*exec.Tree, len(b.Trees()))
	for _, tree := range trees {
		replaced[tree.Index] = tree
	}
	affected := func(yield func(agents.Agent) bool) {
		for a := range b.Agents().All(agents.Started) {
			if (replaced[a.Tree()] != nil || slices.ContainsFunc(a.Branches(), func(l agents.Branch) bool { return replaced[l.Tree] != nil })) && !yield(a) {
				return
			}
		}
	}
	if slices.ContainsFunc(trees, func(tree *exec.Tree) bool { return !keepsState(b.Tree(tree.Index), tree) }) {
		refit(b, trees, replaced, affected)
		return
	}
	for _, tree := range trees {
		b.Replace(tree)
	}
	for a := range affected {
		a.Wake() // its next step schedules its guards and timers again
		a.MarkChanged()
	}
	b.MovedQuietly()
}

// keepsState reports whether refitting would leave the agents' memory as it is, as after most changes to a port.
func keepsState(old, now *exec.Tree) bool {
	if !now.KeepsStateOf(old.Program) {
		return false
	}
	m, _ := newMatch(outlineOf(old), now)
	return m.same // two nodes may have changed places
}

// refit takes each agent out, and puts it back into its new trees. Replaced has those by index.
func refit(b *engine.Behaviours, trees, replaced []*exec.Tree, affected iter.Seq[agents.Agent]) {
	c, s := newCapturer(b, b.Store(), keep), &source{b: b, values: newValues(b, 0), matches: map[string]*match{}, isReload: true}
	var saved []*agent
	for a := range affected {
		saved = append(saved, c.capture(a, &agent{}))
		b.Release(a)
	}
	for old := range c.indices {
		m, _ := newMatch(outlineOf(old), cmp.Or(replaced[old.Index], old)) // the outline of a real tree is sound
		m.old, s.matches[m.Name] = old, m
	}
	for _, tree := range trees {
		b.Replace(tree)
	}

	var dismissals, moves, hooks jobs
	for _, a := range saved {
		p := newPlan(s, a)
		_ = p.make() // so is the state of a real agent
		for call := range p.calls() {
			for k := range call.saved {
				call.saved[k].reusable = true
			}
		}
		for _, pl := range p.install() {
			moves = append(moves, pl.place)
		}
		dismissals, hooks = append(dismissals, p.dismissals()...), append(hooks, p.hooks()...)
		if b.Traced(p.target) {
			hooks = append(hooks, p.notices()...)
		}
	}
	b.Agents().Trim()
	// User code runs last, when every agent is in the new tree, and before any later order can remove one.
	slices.Concat(dismissals, moves, hooks).run(b)
}
