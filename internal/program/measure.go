package program

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/excerpt"
	"github.com/archebt/arche-bt/internal/base/grammar"
)

// measure refuses a tree that calls itself or is beyond the limits. It stops at
// the limit, so a small blueprint that expands to billions of nodes costs no more.
func measure(tree *blueprint.Tree) blueprint.Problems {
	if tree == nil {
		return blueprint.Problems{{Message: "there is no tree"}}
	}
	m := ruler{calls: []*blueprint.Tree{tree}}
	m.countVariables(tree, 0)
	m.visit(&tree.Root, 1, 0, len("root"))
	return m.problems
}

type ruler struct {
	calls          []*blueprint.Tree
	nodes, idBytes int
	problems       blueprint.Problems
}

// maxIDBytes bounds the IDs of all a program's nodes and variables together, since each repeats those above it.
const maxIDBytes = 32 << 20

// visit is told the lengths of the prefix of the node's call, and of the ID that its place would give it.
func (m *ruler) visit(n *blueprint.Node, depth, prefix, id int) {
	id = cmp.Or(len(n.ID), id)
	switch m.nodes, m.idBytes = m.nodes+1, m.idBytes+prefix+id; {
	case m.problems != nil:
	case m.nodes > grammar.MaxNodes:
		m.refuse(n, fmt.Sprintf("the tree has more than %d nodes and variables, with each subtree call counted as a copy", grammar.MaxNodes))
	case depth > grammar.MaxDepth:
		m.refuse(n, fmt.Sprintf("the tree is more than %d nodes deep, subtrees included", grammar.MaxDepth))
	case m.idBytes > maxIDBytes:
		m.refuse(n, fmt.Sprintf("the IDs of the tree's nodes take more than %d MiB; each repeats the nearest ID above it, and those of its calls", maxIDBytes>>20))
	case slices.Contains(m.calls, n.Tree):
		cycle := append(m.calls[slices.Index(m.calls, n.Tree):], n.Tree)
		m.refuse(n, "subtrees call each other in a cycle: "+names(cycle, " -> "))
	default:
		if n.Tree != nil {
			m.countVariables(n.Tree, prefix+id+1)
			m.calls = append(m.calls, n.Tree)
			m.visit(&n.Tree.Root, depth+1, prefix+id+1, len("root"))
			m.calls = m.calls[:len(m.calls)-1]
		}
		for i := 0; i < len(n.Children) && m.problems == nil; i++ {
			child, place := &n.Children[i], len(strconv.Itoa(i))
			if child.Kind == blueprint.KindState || child.Kind == blueprint.KindFinal {
				place = len(child.Name)
			}
			m.visit(child, depth+1, prefix, id+1+place)
		}
	}
}

// countVariables is for each call, which makes its own.
func (m *ruler) countVariables(tree *blueprint.Tree, prefix int) {
	m.nodes += len(tree.Variables)
	for _, v := range tree.Variables {
		m.idBytes += prefix + len(v.Name)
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
		list[i] = excerpt.Of(tree.Name, 100)
	}
	return strings.Join(list, separator)
}
