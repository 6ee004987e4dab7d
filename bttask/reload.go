package bttask

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/snapshot"
)

// Reload replaces the tree of the same name while agents run it, also in every tree that calls it. It is an order.
//
// An agent whose running nodes still exist carries on, with its variables and timers. Any other is
// interrupted and goes on from the nearest node that survives. What it has done is not done again.
// New port values apply from a node's next start. On an error, all the old trees run on.
func (p *Plugin) Reload(source *blueprint.Tree) error { return p.reload(source) }

// reload replaces all or none.
func (p *Plugin) reload(sources ...*blueprint.Tree) error {
	b, drafts := p.state(), map[*Tree]*blueprint.Tree{}
	for _, source := range sources {
		if err := p.draft(source, drafts); err != nil {
			return err
		}
	}
	trees := slices.SortedFunc(maps.Keys(drafts), func(a, b *Tree) int { return cmp.Compare(a.index, b.index) })
	compiled := make([]*exec.Tree, len(trees))
	for i, tree := range trees {
		var err error
		if compiled[i], err = b.Compile(drafts[tree]); err != nil {
			return err
		}
		compiled[i].Index = tree.index
		if err := engine.CanDetach(compiled[i]); err != nil && p.hasDetached(tree) {
			return err
		}
	}
	for i, tree := range trees {
		tree.latest = compiled[i].Blueprint()
		p.noteUses(tree)
	}
	b.Queue(engine.Order{Lasting: true, Apply: func(ecs.Entity, uint64) { snapshot.Reload(b, compiled) }})
	p.Flush()
	return nil
}

// noteUses lists a tree under its own name, and under those of the trees that it calls.
func (p *Plugin) noteUses(tree *Tree) {
	for _, used := range tree.latest.Trees() {
		if p.users[used.Name] == nil {
			p.users[used.Name] = map[*Tree]bool{}
		}
		p.users[used.Name][tree] = true
	}
}

// draft puts a new version of one tree into the blueprints of all that use it.
func (p *Plugin) draft(source *blueprint.Tree, drafts map[*Tree]*blueprint.Tree) error {
	source, problems := program.Copy(source)
	if problems != nil {
		return problems
	}
	// Two files may each have a subtree of their own by one name.
	files, found := map[string]bool{}, false
	for tree := range p.users[source.Name] {
		for _, used := range cmp.Or(drafts[tree], tree.latest).Trees() {
			if used.Name == source.Name {
				files[used.Source.File] = true
			}
		}
	}
	own := p.b.TreeNamed(source.Name)
	for tree := range p.users[source.Name] {
		old := cmp.Or(drafts[tree], tree.latest)
		now := program.Substitute(old, source, func(used *blueprint.Tree) bool {
			file := used.Source.File
			return used.Name == source.Name && (len(files) == 1 || file == source.Source.File || own != nil && file == own.Blueprint().Source.File)
		})
		if now != old {
			drafts[tree], found = now, true
		}
	}
	switch {
	case found:
		return nil
	case len(files) > 0:
		return fmt.Errorf("several files have a subtree named %q, so reload the tree that calls the one you mean", source.Name)
	}
	return fmt.Errorf("there is no tree named %q to reload%s", source.Name, p.b.HintTree(source.Name))
}

func (p *Plugin) hasDetached(tree *Tree) bool {
	for a := range p.b.Agents().All(agents.Started | agents.Detached) {
		if a.Tree() == tree.index && p.b.Store().Alive(a.Entity()) {
			return true
		}
	}
	return false
}
