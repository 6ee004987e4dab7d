package bttask

import (
	"fmt"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/snapshot"
)

// Tree is a blueprint compiled for one plugin. All its agents share it.
// It stays valid when it is reloaded.
type Tree struct {
	plugin *Plugin
	index  uint16
	// applyStart is the function of the order to start it, made once.
	applyStart func(agent ecs.Entity, detached uint64)
}

func (t *Tree) current() *exec.Tree { return t.plugin.b.Tree(t.index) }

// Name returns the tree's name.
func (t *Tree) Name() string { return t.Blueprint().Name }

// Blueprint returns the plugin's copy of what the tree was last compiled from. Do not change it.
func (t *Tree) Blueprint() *blueprint.Tree { return t.current().Blueprint() }

// Node returns the node with an ID, subtrees included, or nil. Do not change it.
func (t *Tree) Node(id string) *blueprint.Node {
	tree := t.current()
	if i, found := tree.ByID[id]; found {
		return tree.Info[i].Source
	}
	return nil
}

// String prints the tree as indented text.
func (t *Tree) String() string { return t.Blueprint().String() }

// Compile checks a blueprint against the registered leaves and the world's
// components, and makes it ready to run. A component that a key names must be
// known to the world by now, as it is after [Access].
//
// If the blueprint is bad, the error is a [blueprint.Problems] with every fault.
func (p *Plugin) Compile(source *blueprint.Tree) (*Tree, error) {
	b := p.state()
	compiled, err := b.Compile(source)
	if err == nil {
		err = b.Add(compiled)
	}
	if err != nil {
		return nil, err
	}
	tree := &Tree{plugin: p, index: compiled.Index}
	tree.applyStart = func(agent ecs.Entity, detached uint64) { tree.start(agent, detached != 0, nil) }
	p.trees = append(p.trees, tree)
	return tree, nil
}

// MustCompile is [Plugin.Compile] for a tree that is built in Go. It panics on an error.
func (p *Plugin) MustCompile(source *blueprint.Tree) *Tree {
	tree, err := p.Compile(source)
	if err != nil {
		panic(err)
	}
	return tree
}

// Reload replaces the tree of the same name while agents run it. It is an order.
//
// An agent whose running nodes still exist carries on, with its variables and
// timers. Any other is interrupted and starts again from the nearest node that
// survives. Nodes are matched by ID, kind and name. New port values apply from
// a node's next start. On an error, the old tree runs on.
func (p *Plugin) Reload(source *blueprint.Tree) error {
	b := p.state()
	compiled, err := b.Compile(source)
	if err != nil {
		return err
	}
	old := b.TreeNamed(source.Name)
	if old == nil {
		return fmt.Errorf("there is no tree named %q to reload%s", source.Name, b.HintTree(source.Name))
	}
	if err := engine.CanDetach(compiled); err != nil {
		for a := range b.Agents().All(agents.Started | agents.Detached) {
			if a.Tree() == old.Index && b.Store().Alive(a.Entity()) {
				return err
			}
		}
	}
	compiled.Index = old.Index
	b.Queue(engine.Order{Apply: func(ecs.Entity, uint64) { snapshot.Reload(b, compiled) }})
	p.Flush()
	return nil
}

// Trees returns the compiled trees, oldest first.
func (p *Plugin) Trees() []*Tree { return slices.Clone(p.trees) }

// Catalogue describes the registered leaves and the world's components.
// Marshalled as JSON, it lets tools check and edit trees without the game.
func (p *Plugin) Catalogue() *blueprint.Catalogue { return p.state().Catalogue() }
