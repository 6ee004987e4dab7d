package program

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/components"
)

type compiler struct {
	*Program
	// catalogue is nil when leaves and components are unknown.
	catalogue *blueprint.Catalogue
	leaves    map[string]int
	ids       map[*blueprint.Tree][]string
	// scopes holds the scope in which each node's keys are looked up.
	scopes []*scope
	calls  []*scope
	faults []fault
}

type fault struct {
	node    Index
	problem blueprint.Problem
}

// Compile returns the program for a tree, and all its errors. With a nil
// catalogue, any leaf and any component is taken on trust.
//
// A program that comes with errors may be read but not run.
// There is none if the tree is beyond the limits or calls itself.
func Compile(tree *blueprint.Tree, catalogue *blueprint.Catalogue) (*Program, blueprint.Problems) {
	if tree == nil {
		return nil, blueprint.Problems{{Message: "there is no tree"}}
	}
	if problems := measure(tree); problems != nil {
		return nil, problems
	}
	c := &compiler{
		Program: &Program{
			ByID:     map[string]Index{},
			Outcomes: map[components.Code]blueprint.Outcome{},
		},
		catalogue: catalogue,
		leaves:    map[string]int{},
		ids:       map[*blueprint.Tree][]string{},
	}
	if catalogue != nil {
		for i, leaf := range catalogue.Leaves {
			c.leaves[leaf.Name] = i
		}
	}
	c.expandTree(tree, None)
	if tree.Name == "" {
		c.errorf(0, "the tree has no name")
	}
	c.inferTypes()
	for _, call := range c.calls {
		c.initialise(call)
	}
	// Backwards, so that each node sees its children finished.
	for i := Index(len(c.Nodes)) - 1; i >= 0; i-- {
		c.bindPorts(i)
		c.analyse(i)
		if c.Nodes[i].Op == OpMachine {
			c.linkMachine(i)
		}
	}
	c.layOut()
	if len(c.faults) == 0 {
		c.planWatches()
	}
	return c.Program, c.problems()
}

func (c *compiler) errorf(i Index, format string, args ...any) {
	c.faults = append(c.faults, fault{i, c.Problem(i, fmt.Sprintf(format, args...))})
}

// problems returns the faults in tree order. One in a subtree is told once,
// however often that is called.
func (c *compiler) problems() blueprint.Problems {
	slices.SortStableFunc(c.faults, func(a, b fault) int { return cmp.Compare(a.node, b.node) })
	var problems blueprint.Problems
	told := map[blueprint.Problem]bool{}
	for _, f := range c.faults {
		same := f.problem
		same.Path = ""
		if !told[same] {
			told[same] = true
			problems = append(problems, f.problem)
		}
	}
	return problems
}

// Problem returns a problem about node i.
func (p *Program) Problem(i Index, message string) blueprint.Problem {
	info := &p.Info[i]
	return blueprint.Problem{
		Source: info.Source.Source, Tree: info.Tree.Name, Node: info.LocalID,
		Path: p.Path(i), Message: message,
	}
}

// Path returns the way to node i for people to read, such as "guard/forever/selector/GoTo[1]".
func (p *Program) Path(i Index) string {
	var steps []string
	for ; i != None; i = p.Info[i].Parent {
		info := &p.Info[i]
		step := cmp.Or(info.Source.Name, string(info.Source.Kind), "?")
		isState := info.Kind == blueprint.KindState || info.Kind == blueprint.KindFinal
		if info.Parent != None && len(p.Info[info.Parent].Source.Children) > 1 && !isState {
			step += fmt.Sprintf("[%d]", info.Place)
		}
		steps = append(steps, step)
	}
	steps = append(steps, p.Info[0].Tree.Name)
	slices.Reverse(steps)
	return strings.Join(steps, "/")
}

// Children yields the children of node i.
func (p *Program) Children(i Index) iter.Seq[Index] {
	return func(yield func(Index) bool) {
		for child := i + 1; child < p.Nodes[i].End && yield(child); {
			child = p.Nodes[child].End
		}
	}
}
