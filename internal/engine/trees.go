package engine

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/suggest"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
)

// Compile checks its own copy of a blueprint, and links it. The tree has no index yet.
func (b *Behaviours) Compile(source *blueprint.Tree) (*exec.Tree, error) {
	own, problems := program.Copy(source)
	if problems != nil {
		return nil, problems
	}
	if components := b.store.GameComponents(); b.catalogue == nil || !slices.Equal(components, b.components) {
		b.catalogue, b.components = b.describe(components), components
	}
	p, problems := program.Compile(own, b.catalogue)
	for i := 0; p != nil && i < len(p.Info) && len(problems) < program.MaxProblems; i++ {
		if err := b.checkLeaf(&p.Info[i]); err != nil {
			problems = append(problems, p.Problem(program.Index(i), err.Error()))
		}
	}
	if problems != nil {
		return nil, problems
	}
	return exec.Link(p, b.table, b.leaves, b.components, b.eventType), nil
}

// checkLeaf finds the faults that a catalogue does not show.
func (b *Behaviours) checkLeaf(node *program.Info) error {
	if node.Leaf < 0 {
		return nil
	}
	leaf, given := b.leaves[node.Leaf], node.Source.PortsType
	for i := 0; given != nil && given != leaf.Type && given.Name() != "" && i < len(b.leaves); i++ {
		if other := b.leaves[i]; other.Type == given {
			return fmt.Errorf("it is given a %v, which holds the ports of %q; its own are a %v", given, other.Name, leaf.Type)
		}
	}
	return leaf.Fault
}

// Add gives a compiled tree its index.
func (b *Behaviours) Add(tree *exec.Tree) error {
	name := tree.Blueprint().Name
	switch _, taken := b.treeNamed[name]; {
	case taken:
		return fmt.Errorf("there is already a tree named %q; to replace it, use Reload", name)
	case len(b.env.Trees) > math.MaxUint16:
		return fmt.Errorf("tree %q: a plugin holds at most %d trees", name, math.MaxUint16+1)
	}
	tree.Index = uint16(len(b.env.Trees))
	b.env.Trees, b.treeNamed[name], b.probes.stale = append(b.env.Trees, tree), tree.Index, true
	return nil
}

// Replace puts a tree in the place of the one with its index. Its agents are the caller's business.
func (b *Behaviours) Replace(tree *exec.Tree) {
	delete(b.probes.tallies, b.env.Trees[tree.Index])
	b.env.Trees[tree.Index], b.probes.stale = tree, true
}

// Tree returns the tree with an index.
func (b *Behaviours) Tree(index uint16) *exec.Tree { return b.env.Trees[index] }

// Trees returns all of them, by index.
func (b *Behaviours) Trees() []*exec.Tree { return b.env.Trees }

// TreeNamed returns the tree with a name, or nil.
func (b *Behaviours) TreeNamed(name string) *exec.Tree {
	if index, found := b.treeNamed[name]; found {
		return b.env.Trees[index]
	}
	return nil
}

// HintTree suggests the tree that a name was meant to be.
func (b *Behaviours) HintTree(name string) string {
	return suggest.Hint(name, slices.Collect(maps.Keys(b.treeNamed)))
}
