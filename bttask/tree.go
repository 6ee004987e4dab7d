package bttask

import (
	"fmt"
	"math"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/suggest"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/snapshot"
)

// Tree is a blueprint compiled for one plugin. All its agents share it.
// It stays valid when it is reloaded.
type Tree struct {
	plugin *Plugin
	index  uint16
}

func (t *Tree) current() *engine.Tree { return t.plugin.b.Trees[t.index] }

// Name returns the tree's name.
func (t *Tree) Name() string { return t.Blueprint().Name }

// Blueprint returns what the tree was last compiled from. Do not change it.
func (t *Tree) Blueprint() *blueprint.Tree { return t.current().Blueprint }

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
	switch {
	case err != nil:
		return nil, err
	case b.Tree(source.Name) != nil:
		return nil, fmt.Errorf("there is already a tree named %q; to replace it, use Reload", source.Name)
	case len(b.Trees) > math.MaxUint16:
		return nil, fmt.Errorf("tree %q: a plugin holds at most %d trees", source.Name, math.MaxUint16+1)
	}
	compiled.Index = uint16(len(b.Trees))
	b.Trees, b.Probes.Stale = append(b.Trees, compiled), true
	p.trees = append(p.trees, &Tree{plugin: p, index: compiled.Index})
	return p.trees[compiled.Index], nil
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
	old := b.Tree(source.Name)
	if old == nil {
		var names []string
		for _, tree := range p.trees {
			names = append(names, tree.Name())
		}
		return fmt.Errorf("there is no tree named %q to reload%s", source.Name, suggest.Hint(source.Name, names))
	}
	for a := range b.Started() {
		if a.Tree == old.Index && a.Is(engine.Detached) && b.World.Alive(a.Entity) {
			if err := b.CanHost(a.Entity, compiled, true); err != nil {
				return err
			}
			break // what holds for one detached agent holds for all
		}
	}
	compiled.Index = old.Index
	replace := engine.ChangeFunc(func() { snapshot.Reload(b, compiled) })
	b.Orders = append(b.Orders, engine.Order{Kind: engine.Settle, Change: replace})
	p.Flush()
	return nil
}

// Trees returns the compiled trees, oldest first.
func (p *Plugin) Trees() []*Tree { return slices.Clone(p.trees) }

// Catalogue describes the registered leaves and the world's components.
// Marshalled as JSON, it lets tools check and edit trees without the game.
func (p *Plugin) Catalogue() *blueprint.Catalogue { return p.state().Catalogue() }
