package snapshot

import (
	"slices"

	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/program"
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
	for _, saved := range agents {
		p := &plan{agent: saved, match: m, b: b, target: saved.Entity}
		if err := p.make(); err != nil {
			// Only an agent that was tampered with, in this very frame, fits no plan. It starts again.
			p = &plan{agent: saved, match: m, b: b, target: saved.Entity}
			saved.Runners, saved.Result = nil, ""
			_ = p.make()
		}
		if a := b.Find(saved.Entity); a != nil {
			b.Forget(a)
		}
		p.uncount()
		p.install(&c.Mind)
		if b.Probes.Want(saved.Entity) {
			p.queueNotes(old)
		}
	}
}

// uncount takes what the agent has in the world off the books, since installing puts it on.
func (p *plan) uncount() {
	for _, s := range p.seats {
		s.reusable = true
		if p.b.Expected.Anchors--; s.Task != nil {
			p.b.Expected.Tasks--
		}
	}
	if p.Detached && len(p.seats) > 0 {
		p.b.Expected.Anchors--
	}
}

// queueNotes tells observers of the nodes that the reload has halted.
func (p *plan) queueNotes(old *engine.Tree) {
	var notes []engine.Note
	for _, s := range slices.Backward(p.seats) {
		for i, node := range slices.Backward(s.path) {
			if entered := s.Run != 0 || i < len(s.path)-1; entered && !s.kept && !p.inside[p.match.now[node]] {
				notes = append(notes, engine.Note{Node: program.Index(node), Cause: none, Happening: engine.Halted, Reason: engine.ByReload})
			}
		}
	}
	if b, agent := p.b, p.target; notes != nil && !p.Removed {
		b.Orders = append(b.Orders, engine.Order{Change: engine.ChangeFunc(func() { b.Probes.Publish(agent, old, notes) })})
	}
}
