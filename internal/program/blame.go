package program

import (
	"fmt"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/grammar"
)

// place is where a fault is written, whichever call it was met in.
type place struct {
	node     *blueprint.Node
	variable *blueprint.Variable
}

func (c *compiler) placeOf(f fault) place { return place{c.Info[f.node].Source, f.variable} }

func (c *compiler) problemOf(f fault) blueprint.Problem {
	if f.variable == nil {
		problem := c.Problem(f.node, f.message)
		problem.Port, problem.Column = f.port, f.column
		return problem
	}
	tree := c.Info[f.node].Tree
	problem := blueprint.Problem{Source: f.variable.Source, Tree: tree.Name, Path: fmt.Sprintf("%.100s", tree.Name), Message: f.message}
	if call := c.scopes[f.node].call; call != None {
		problem.Path = c.Path(call)
	}
	return problem
}

// blameCalls moves each fault that a subtree does not have by itself to the call whose arguments brought it about.
func (c *compiler) blameCalls(alone *standalone) {
	for i, f := range c.faults {
		for s := c.scopes[f.node]; len(c.arguments(s)) > 0 && alone.isSound(s.tree, c.placeOf(f), c.catalogue); s = c.scopes[s.call] {
			c.faults[i] = fault{node: s.call, message: fmt.Sprintf("tree %.100q cannot be called like this: %s", s.tree.Name, c.faults[i].message)}
			f = c.faults[i]
		}
	}
}

// standalone finds the faults that trees have when nothing calls them.
type standalone struct {
	// faulty is nil for a tree with too many faults.
	faulty map[*blueprint.Tree]map[place]bool
	// nodes counts the work, which is bounded: beyond that, a fault stays where it was met.
	nodes int
}

func (a *standalone) isSound(tree *blueprint.Tree, at place, catalogue *blueprint.Catalogue) bool {
	if _, known := a.faulty[tree]; !known && a.nodes < grammar.MaxNodes {
		c := newCompiler(catalogue)
		c.forAnyCall = true
		isWhole := c.compile(tree) != nil
		if a.nodes += len(c.Insts) + len(c.Variables); isWhole {
			c.blameCalls(a)
			a.faulty[tree] = map[place]bool{}
			for _, f := range c.faults {
				a.faulty[tree][c.placeOf(f)] = true
			}
		} else {
			a.faulty[tree] = nil
		}
	}
	return a.faulty[tree] != nil && !a.faulty[tree][at]
}
