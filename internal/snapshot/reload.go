package snapshot

import (
	"slices"

	"github.com/archebt/arche-bt/internal/engine"
)

// Reload puts a tree in the place of the one with its index, and moves the agents over.
func Reload(b *engine.Behaviours, tree *engine.Tree) {
	old := b.Trees[tree.Index]
	onTree := func(a *engine.Agent) bool { return a.Is(engine.HasTree) && a.Tree == tree.Index }
	c := newCamera(b, keep)
	agents := c.all(onTree)
	m, _ := newMatch(outlineOf(old), tree) // the outline of a real tree is sound

	b.Departed = slices.DeleteFunc(b.Departed, func(r engine.Remains) bool { return onTree(&r.Agent) })
	b.Trees[tree.Index], b.Probes.Stale = tree, true
	var calls []func()
	for _, saved := range agents {
		p := &plan{agent: saved, match: m, b: b, target: saved.Entity, isReload: true}
		_ = p.make() // so is the state of a real agent
		if a := b.Find(saved.Entity); a != nil {
			b.Forget(a)
		}
		p.uncount()
		p.install(&c.Mind)
		calls = append(calls, p.farewells(&c.Mind)...)
		if b.Probes.Want(saved.Entity) && !saved.Removed {
			calls = append(calls, p.tidings(old))
		}
	}

	// User code runs last, when every agent is in the new tree, and before any
	// later order can remove one. If it panics, the rest waits for the next flush.
	defer func() { queue(b, calls) }()
	for len(calls) > 0 {
		call := calls[0]
		calls = calls[1:]
		call()
	}
}

// uncount takes what the agent has in the world off the books, since installing puts it on.
func (p *plan) uncount() {
	for _, s := range p.seats {
		s.reusable = true
		if !s.Lost { // Reap may have written that off already
			p.b.Expected.Anchors--
		}
		if s.Task != nil {
			p.b.Expected.Tasks--
		}
	}
	if p.Detached && len(p.seats) > 0 {
		p.b.Expected.Anchors--
	}
}
