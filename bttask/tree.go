package bttask

import (
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
)

// Tree is a blueprint compiled for one plugin. All its agents share it.
// It stays valid when it is reloaded.
type Tree struct {
	plugin *Plugin
	index  uint16
	// latest is what it will have been compiled from, once the reloads that are queued have been carried out.
	latest *blueprint.Tree
	// applyStart is the function of the order to start it, made once.
	applyStart func(agent ecs.Entity, detached uint64)
}

func (t *Tree) current() *exec.Tree { return t.plugin.b.Tree(t.index) }

// Name returns the tree's name.
func (t *Tree) Name() string { return t.Blueprint().Name }

// Blueprint returns the plugin's copy of what the tree was last compiled from. Do not change it.
func (t *Tree) Blueprint() *blueprint.Tree { return t.current().Blueprint() }

// Node returns the node with an ID, subtrees included, or nil. Do not change it.
func (t *Tree) Node(id string) *blueprint.Node { return t.Version().Node(id) }

// String prints the tree as indented text.
func (t *Tree) String() string { return t.Blueprint().String() }

// Compile checks a blueprint against the registered leaves and the world's
// components, and makes it ready to run. A component that a key names must be
// known to the world by now, as it is after [Access]. A call that has only a name is of the compiled tree of that name.
//
// If the blueprint is bad, the error is a [blueprint.Problems] with every fault.
func (p *Plugin) Compile(source *blueprint.Tree) (*Tree, error) {
	own, err := p.copies(source)
	if err != nil {
		return nil, err
	}
	compiled, err := p.b.Compile(own[0])
	if err == nil {
		err = p.b.CanAdd(compiled)
	}
	if err != nil {
		return nil, err
	}
	return p.add(&Tree{plugin: p}, compiled), nil
}

// copies returns the plugin's own of some blueprints, in which calls by name alone have their trees.
func (p *Plugin) copies(sources ...*blueprint.Tree) (own []*blueprint.Tree, _ error) {
	p.state()
	for _, source := range sources {
		tree, problems := program.Copy(source)
		if problems != nil {
			return nil, problems
		}
		own = append(own, tree)
	}
	known := func() (names []string) {
		for _, tree := range p.trees {
			names = append(names, tree.latest.Name)
		}
		return names
	}
	problems := program.Link(own, func(name string) *blueprint.Tree {
		if tree := p.Tree(name); tree != nil {
			return tree.latest
		}
		return nil
	}, known)
	if problems != nil {
		return nil, problems
	}
	return own, nil
}

func (p *Plugin) add(tree *Tree, compiled *exec.Tree) *Tree {
	p.b.Add(compiled)
	tree.index, tree.latest = compiled.Index, compiled.Blueprint()
	tree.applyStart = func(agent ecs.Entity, detached uint64) { tree.start(agent, detached != 0, nil) }
	p.trees = append(p.trees, tree)
	p.noteUses(tree)
	return tree
}

// MustCompile is [Plugin.Compile] for a tree that is built in Go. It panics on an error.
func (p *Plugin) MustCompile(source *blueprint.Tree) *Tree {
	tree, err := p.Compile(source)
	if err != nil {
		panic(err)
	}
	return tree
}

// Tree returns the compiled tree with a name, or nil.
func (p *Plugin) Tree(name string) *Tree {
	if tree := p.b.TreeNamed(name); tree != nil {
		return p.trees[tree.Index]
	}
	return nil
}

// Trees returns the compiled trees, oldest first.
func (p *Plugin) Trees() []*Tree { return slices.Clone(p.trees) }

// Catalogue describes all that trees can name: leaves, events, components, resources, functions, constants and trees.
// Marshalled as JSON, it lets tools check and edit trees without the game.
func (p *Plugin) Catalogue() *blueprint.Catalogue { return p.state().Catalogue() }
