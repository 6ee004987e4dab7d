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

// Compile checks a blueprint that is the plugin's own copy, and links it. The tree has no index yet.
func (b *Behaviours) Compile(own *blueprint.Tree) (*exec.Tree, error) {
	components, resources := b.store.GameComponents(), b.gameResources()
	if b.catalogue == nil || !slices.Equal(components, b.linked.Components) || !slices.Equal(resources, b.linked.Resources) {
		b.catalogue = b.describe()
		b.linked = exec.Catalogue{Leaves: b.leaves, Components: components, Resources: resources, Functions: b.functions, EventNamed: b.eventType}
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
	tree := exec.Link(p, &b.env, b.linked)
	b.compiled++
	tree.Serial = b.compiled
	return tree, nil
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

// CanAdd says why some compiled trees cannot be added, if they cannot.
func (b *Behaviours) CanAdd(trees ...*exec.Tree) error {
	for k, tree := range trees {
		switch name := tree.Blueprint().Name; {
		case b.TreeNamed(name) != nil:
			return fmt.Errorf("there is already a tree named %q; to replace it, use Reload", name)
		case len(b.env.Trees)+k > math.MaxUint16:
			return fmt.Errorf("tree %q: a plugin holds at most %d trees", name, math.MaxUint16+1)
		}
	}
	return nil
}

// Add gives a compiled tree its index.
func (b *Behaviours) Add(tree *exec.Tree) {
	tree.Index, b.team.stale = uint16(len(b.env.Trees)), true
	b.env.Trees, b.env.TreeNamed[tree.Blueprint().Name], b.probes.stale = append(b.env.Trees, tree), tree.Index, true
}

// Replace puts a tree in the place of the one with its index. Its agents are the caller's business.
func (b *Behaviours) Replace(tree *exec.Tree) {
	b.probes.forgetCounts(b.env.Trees[tree.Index])
	b.env.Trees[tree.Index], b.team.stale = tree, true
	b.machine.ForgetTrees()
}

// Tree returns the tree with an index.
func (b *Behaviours) Tree(index uint16) *exec.Tree { return b.env.Trees[index] }

// Trees returns all of them, by index.
func (b *Behaviours) Trees() []*exec.Tree { return b.env.Trees }

// TreeNamed returns the tree with a name, or nil.
func (b *Behaviours) TreeNamed(name string) *exec.Tree {
	if index, found := b.env.TreeNamed[name]; found {
		return b.env.Trees[index]
	}
	return nil
}

// HintTree suggests the tree that a name was meant to be.
func (b *Behaviours) HintTree(name string) string {
	return suggest.Hint(name, slices.Collect(maps.Keys(b.env.TreeNamed)))
}
