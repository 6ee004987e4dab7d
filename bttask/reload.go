package bttask

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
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
func (p *Plugin) Reload(source *blueprint.Tree) error {
	own, err := p.copies(source)
	if err == nil {
		_, err = p.install(false, own)
	}
	return err
}

// Install compiles the trees whose names are new, and reloads those that have changed: all or none.
// They may call each other by name. A new tree can be started or run at once; see [Plugin.Tree].
func (p *Plugin) Install(sources ...*blueprint.Tree) error {
	_, err := p.installChanged(sources)
	return err
}

// installChanged returns the trees that it added or reloaded.
func (p *Plugin) installChanged(sources []*blueprint.Tree) ([]*Tree, error) {
	own, err := p.copies(sources...)
	if err != nil {
		return nil, err
	}
	named := map[string]*blueprint.Tree{}
	for _, source := range own {
		if first := named[source.Name]; first != nil {
			message := fmt.Sprintf("a second tree is named %q", source.Name)
			if first.Source.File != "" {
				message += "; the first is in " + first.Source.File
			}
			return nil, blueprint.Problems{{Source: source.Source, Tree: source.Name, Message: message}}
		}
		named[source.Name] = source
	}
	return p.install(true, slices.DeleteFunc(own, func(source *blueprint.Tree) bool {
		tree := p.Tree(source.Name)
		return tree != nil && reflect.DeepEqual(tree.latest, source)
	}))
}

// drafts are the blueprints that trees are to be compiled from. A tree that is new has no latest one.
type drafts struct {
	of    map[*Tree]*blueprint.Tree
	named map[string]*Tree
	users users
}

func (d drafts) set(tree *Tree, source *blueprint.Tree) {
	d.of[tree] = source
	d.users.note(tree, source)
}

// users holds, by name, the trees that are or have called one of that name.
type users map[string]map[*Tree]bool

func (u users) note(tree *Tree, source *blueprint.Tree) {
	for _, used := range source.Trees() {
		if u[used.Name] == nil {
			u[used.Name] = map[*Tree]bool{}
		}
		u[used.Name][tree] = true
	}
}

// install takes the plugin's own copies, and returns the trees that it reloaded or added.
func (p *Plugin) install(mayAdd bool, sources []*blueprint.Tree) ([]*Tree, error) {
	d, added := drafts{map[*Tree]*blueprint.Tree{}, map[string]*Tree{}, users{}}, []*Tree{}
	for _, source := range sources {
		tree := p.Tree(source.Name)
		if tree == nil && mayAdd {
			tree = &Tree{plugin: p}
			added = append(added, tree)
		}
		if tree != nil {
			d.named[source.Name] = tree
			d.set(tree, source)
		}
	}
	for _, source := range sources {
		if err := p.draft(cmp.Or(d.of[d.named[source.Name]], source), d); err != nil {
			return nil, err
		}
	}
	reloaded := slices.DeleteFunc(slices.Collect(maps.Keys(d.of)), func(tree *Tree) bool { return tree.latest == nil })
	slices.SortFunc(reloaded, func(a, b *Tree) int { return cmp.Compare(a.index, b.index) })
	compiled, err := p.compileDrafts(slices.Concat(reloaded, added), d)
	if err == nil {
		err = p.b.CanAdd(compiled[len(reloaded):]...)
	}
	if err != nil {
		return nil, err
	}
	for i, tree := range added {
		p.add(tree, compiled[len(reloaded)+i])
	}
	if len(reloaded) > 0 {
		p.replace(compiled[:len(reloaded)])
	}
	return slices.Concat(reloaded, added), nil
}

// compileDrafts reports the faults of all of them, each once.
func (p *Plugin) compileDrafts(trees []*Tree, d drafts) (all []*exec.Tree, _ error) {
	var problems blueprint.Problems
	for _, tree := range trees {
		compiled, err := p.b.Compile(d.of[tree])
		if err == nil && tree.latest != nil {
			if compiled.Index = tree.index; len(compiled.AgentOnly()) > 0 && p.hasAgents(tree, agents.Detached) {
				err = engine.CanDetach(compiled)
			} else {
				err = p.newNeeds(tree, compiled)
			}
		}
		found, _ := errors.AsType[blueprint.Problems](err)
		for _, problem := range found {
			isKnown := func(other blueprint.Problem) bool {
				return other.Source.File != "" && other.Source == problem.Source && other.Message == problem.Message
			}
			if len(problems) < program.MaxProblems && !slices.ContainsFunc(problems, isKnown) {
				problems = append(problems, problem)
			}
		}
		all = append(all, compiled)
	}
	if problems != nil {
		return nil, problems
	}
	return all, nil
}

func (p *Plugin) replace(compiled []*exec.Tree) {
	for _, now := range compiled {
		p.trees[now.Index].latest = now.Blueprint()
		p.noteUses(p.trees[now.Index])
	}
	p.b.Queue(engine.Order{Lasting: true, Apply: func(ecs.Entity, uint64) { snapshot.Reload(p.b, compiled) }})
	p.Flush()
}

// noteUses lists a tree under its own name, and under those of the trees that it calls.
func (p *Plugin) noteUses(tree *Tree) { users(p.users).note(tree, tree.latest) }

// draft puts a new version of one tree into the blueprints of all that use it.
func (p *Plugin) draft(source *blueprint.Tree, d drafts) error {
	affected := map[*Tree]*blueprint.Tree{}
	for _, index := range []users{p.users, d.users} {
		for tree := range index[source.Name] {
			affected[tree] = cmp.Or(d.of[tree], tree.latest)
		}
	}
	// Two files may each have a subtree of their own by one name.
	files, own := map[string]bool{}, p.b.TreeNamed(source.Name)
	for _, old := range affected {
		for _, used := range old.Trees() {
			if used.Name == source.Name {
				files[used.Source.File] = true
			}
		}
	}
	found := d.named[source.Name] != nil
	for tree, old := range affected {
		now := program.Substitute(old, source, func(used *blueprint.Tree) bool {
			file := used.Source.File
			return used != source && used.Name == source.Name &&
				(len(files) == 1 || file == source.Source.File || own != nil && file == own.Blueprint().Source.File)
		})
		if now != old {
			d.set(tree, now)
			found = true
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

// newNeeds refuses a version of a tree that reads a variable which its agents were never given.
func (p *Plugin) newNeeds(tree *Tree, next *exec.Tree) error {
	for _, need := range next.Needs {
		wasMet := slices.ContainsFunc(tree.current().Needs, func(old program.Need) bool { return old.Name() == need.Name() })
		if !wasMet && p.hasAgents(tree, agents.Started) {
			return blueprint.Problems{next.Explain(need, "the running agents were started without it")}
		}
	}
	return nil
}

func (p *Plugin) hasAgents(tree *Tree, that agents.Flags) bool {
	for a := range p.b.Agents().All(agents.Started | that) {
		if a.Tree() == tree.index && p.b.Store().Alive(a.Entity()) {
			return true
		}
	}
	return false
}
