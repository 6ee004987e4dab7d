package program

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/suggest"
	"github.com/archebt/arche-bt/internal/base/value"
)

// Copy returns a copy of a tree, and of all that it calls, that shares no node with it. It refuses what [Compile] has no program for.
func Copy(tree *blueprint.Tree) (*blueprint.Tree, blueprint.Problems) {
	if problems := measure(tree); problems != nil {
		return nil, problems
	}
	return newCopies().whole(tree), nil
}

// Link gives a tree to each call in some copies that has only a name: one of the copies, or else one that is compiled.
// Known, if not nil, lists the names of those that are compiled, and is called only to suggest one.
func Link(own []*blueprint.Tree, compiled func(name string) *blueprint.Tree, known func() []string) blueprint.Problems {
	named, calls := map[string]*blueprint.Tree{}, []*blueprint.Node{}
	for _, tree := range own {
		named[tree.Name] = tree
		for _, used := range tree.Trees() {
			calls = slices.AppendSeq(calls, used.Nodes())
		}
	}
	var earlier []*blueprint.Tree
	for _, n := range calls {
		if n.Kind != blueprint.KindSubtree || n.Tree != nil {
			continue
		}
		if n.Tree = named[n.Name]; n.Tree == nil && compiled(n.Name) != nil {
			n.Tree = compiled(n.Name)
			earlier = append(earlier, n.Tree)
		}
	}
	all := sync.OnceValue(func() (names []string) {
		if known != nil {
			names = known()
		}
		for _, tree := range own {
			names = append(names, tree.Name)
		}
		return names
	})
	for _, tree := range own {
		if problems := measure(tree); problems != nil {
			return problems
		}
		if problems := misspeltCalls(tree, all); problems != nil {
			return problems
		}
		// A compiled tree may hold an earlier version of its new caller.
		for _, used := range tree.Trees() {
			if slices.Contains(earlier, used) && slices.ContainsFunc(used.Trees(), func(t *blueprint.Tree) bool { return t.Name == tree.Name }) {
				cycle := names([]*blueprint.Tree{tree, used, tree}, " -> ")
				return blueprint.Problems{{Source: tree.Source, Tree: tree.Name, Message: "subtrees call each other in a cycle: " + cycle}}
			}
		}
	}
	return nil
}

// misspeltCalls reports those that come near the name of another tree. [Compile] reports the rest, but knows only the caller's file.
func misspeltCalls(tree *blueprint.Tree, names func() []string) (problems blueprint.Problems) {
	const most = 10 // each hint costs a search
	searches := 0
	for id, n := range tree.Walk() {
		if n.Kind != blueprint.KindSubtree || n.Tree != nil || len(names()) == 1 {
			continue
		}
		if hint := suggest.Hint(n.Name, names()); hint != "" {
			message := fmt.Sprintf("there is no tree %q to call%s", n.Name, hint)
			problems = append(problems, blueprint.Problem{Source: n.Source, Tree: tree.Name, Node: id, Path: tree.Name, Message: message})
		}
		if searches++; searches == most {
			break
		}
	}
	return problems
}

// copies makes one of each tree, and of each set of constants however many trees share it.
type copies struct {
	trees     map[*blueprint.Tree]*blueprint.Tree
	constants map[*blueprint.Constants]*blueprint.Constants
}

func newCopies() copies {
	return copies{map[*blueprint.Tree]*blueprint.Tree{}, map[*blueprint.Constants]*blueprint.Constants{}}
}

func (c copies) whole(tree *blueprint.Tree) *blueprint.Tree {
	own := c.tree(tree)
	for i, subtree := range own.Subtrees {
		own.Subtrees[i] = cmp.Or(c.trees[subtree], subtree)
	}
	return own
}

func (c copies) tree(t *blueprint.Tree) *blueprint.Tree {
	if t != nil && c.trees[t] == nil {
		own := *t
		own.Variables, own.Subtrees = slices.Clone(t.Variables), slices.Clone(t.Subtrees)
		for i, v := range own.Variables {
			own.Variables[i].Initial = value.Copy(v.Initial)
		}
		own.Constants = slices.Clone(t.Constants)
		for i, set := range own.Constants {
			if set != nil && c.constants[set] == nil {
				c.constants[set] = new(value.Copy(*set))
			}
			own.Constants[i] = c.constants[set]
		}
		c.node(&own.Root)
		c.trees[t] = &own
	}
	return c.trees[t]
}

func (c copies) node(n *blueprint.Node) {
	n.Ports, n.Children, n.Tree = value.Copy(n.Ports), slices.Clone(n.Children), c.tree(n.Tree)
	for i := range n.Children {
		c.node(&n.Children[i])
	}
}

// Substitute returns a tree in which another takes the place of those that are to be replaced. It returns the tree itself if there is none.
func Substitute(tree, by *blueprint.Tree, replace func(*blueprint.Tree) bool) *blueprint.Tree {
	copies := newCopies()
	for _, used := range tree.Trees() {
		if replace(used) {
			copies.trees[used] = by
		}
	}
	if len(copies.trees) == 0 {
		return tree
	}
	return copies.whole(tree)
}
