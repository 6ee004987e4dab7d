package program

import (
	"fmt"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/grammar"
)

// measure refuses a tree that calls itself or is beyond the limits. It stops at
// the limit, so a small blueprint that expands to billions of nodes costs no more.
func measure(tree *blueprint.Tree) blueprint.Problems {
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
