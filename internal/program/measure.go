package program

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/base/value"
)

// Copy returns a copy of a tree, and of all that it calls, that shares no node with it. It refuses what [Compile] has no program for.
func Copy(tree *blueprint.Tree) (*blueprint.Tree, blueprint.Problems) {
	if problems := measure(tree); problems != nil {
		return nil, problems
	}
	return copies{}.whole(tree), nil
}

type copies map[*blueprint.Tree]*blueprint.Tree

func (c copies) whole(tree *blueprint.Tree) *blueprint.Tree {
	own := c.tree(tree)
	for i, subtree := range own.Subtrees {
		own.Subtrees[i] = cmp.Or(c[subtree], subtree)
	}
	return own
}

func (c copies) tree(t *blueprint.Tree) *blueprint.Tree {
	if t != nil && c[t] == nil {
		own := *t
		own.Variables, own.Subtrees = slices.Clone(t.Variables), slices.Clone(t.Subtrees)
		for i, v := range own.Variables {
			own.Variables[i].Initial = value.Copy(v.Initial)
		}
		c.node(&own.Root)
		c[t] = &own
	}
	return c[t]
}

func (c copies) node(n *blueprint.Node) {
	n.Ports, n.Children, n.Tree = value.Copy(n.Ports), slices.Clone(n.Children), c.tree(n.Tree)
	for i := range n.Children {
		c.node(&n.Children[i])
	}
}

// Substitute returns a tree in which another takes the place of those that are to be replaced. It returns the tree itself if there is none.
func Substitute(tree, by *blueprint.Tree, replace func(*blueprint.Tree) bool) *blueprint.Tree {
	copies := copies{}
	for _, used := range tree.Trees() {
		if replace(used) {
			copies[used] = by
		}
	}
	if len(copies) == 0 {
		return tree
	}
	return copies.whole(tree)
}

// measure refuses a tree that calls itself or is beyond the limits. It stops at
// the limit, so a small blueprint that expands to billions of nodes costs no more.
func measure(tree *blueprint.Tree) blueprint.Problems {
	if tree == nil {
		return blueprint.Problems{{Message: "there is no tree"}}
	}
	m := ruler{calls: []*blueprint.Tree{tree}}
	m.visit(&tree.Root, 1)
	return m.problems
}

type ruler struct {
	calls    []*blueprint.Tree
	nodes    int
	problems blueprint.Problems
}

func (m *ruler) visit(n *blueprint.Node, depth int) {
	m.nodes++
	switch {
	case m.problems != nil:
	case m.nodes > grammar.MaxNodes:
		m.refuse(n, fmt.Sprintf("the tree has more than %d nodes, with each subtree call counted as a copy", grammar.MaxNodes))
	case depth > grammar.MaxDepth:
		m.refuse(n, fmt.Sprintf("the tree is more than %d nodes deep, subtrees included", grammar.MaxDepth))
	case slices.Contains(m.calls, n.Tree):
		cycle := append(m.calls[slices.Index(m.calls, n.Tree):], n.Tree)
		m.refuse(n, "subtrees call each other in a cycle: "+names(cycle, " -> "))
	default:
		if n.Tree != nil {
			// Each call makes its own variables, so they count towards the size too.
			m.nodes += len(n.Tree.Variables)
			m.calls = append(m.calls, n.Tree)
			m.visit(&n.Tree.Root, depth+1)
			m.calls = m.calls[:len(m.calls)-1]
		}
		for i := 0; i < len(n.Children) && m.problems == nil; i++ {
			m.visit(&n.Children[i], depth+1)
		}
	}
}

func (m *ruler) refuse(n *blueprint.Node, message string) {
	m.problems = blueprint.Problems{{
		Source: n.Source, Tree: m.calls[len(m.calls)-1].Name, Node: n.ID,
		Path: names(m.calls, "/"), Message: message,
	}}
}

func names(trees []*blueprint.Tree, separator string) string {
	list := make([]string, len(trees))
	for i, tree := range trees {
		list[i] = tree.Name
	}
	return strings.Join(list, separator)
}
