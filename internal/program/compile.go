package program

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/components"
)

// The compiler gives up after maxFaults, which counts one in a subtree once for each call,
// and tells of MaxProblems.
const (
	maxFaults   = 2000
	MaxProblems = 100
)

type compiler struct {
	*Program
	// catalogue is nil when leaves and components are unknown.
	catalogue *blueprint.Catalogue
	// leaves and components hold indices into the catalogue. Several components may have one name.
	leaves                   map[string]int
	events, functions, trees map[string]int
	components, resources    map[string][]int
	gameConstants            map[string]any
	// These hold what is worked out once for each constant, tree or node, however often it is used.
	tables   map[tablePart]*Operand
	declared map[*blueprint.Tree]map[string]bool
	ports    map[*blueprint.Node]map[string]any
	terms    int
	ids      map[*blueprint.Tree][]string
	// scopes holds the scope in which each node's keys are looked up.
	scopes []*scope
	calls  []*scope
	// literals are converted once, however often their tree is called.
	literals map[literalUse]reflect.Value
	faults   []fault
	// variable is the one whose declaration is being checked.
	variable *blueprint.Variable
	// forAnyCall leaves open the types that a call could supply.
	forAnyCall bool
}

type fault struct {
	node    Index
	message string
	// variable, if any, is at fault in place of the node, which is then the root of its tree.
	variable *blueprint.Variable
	// port and column are set for a fault in an expression.
	port   string
	column int
}

// Compile returns the program for a tree, and its errors. With a nil
// catalogue, any leaf and any component is taken on trust.
//
// A program that comes with errors may be read but not run. There is none
// if the tree is beyond the limits, calls itself, or has a great many errors.
func Compile(tree *blueprint.Tree, catalogue *blueprint.Catalogue) (*Program, blueprint.Problems) {
	if problems := measure(tree); problems != nil {
		return nil, problems
	}
	c := newCompiler(catalogue)
	return c.compile(tree), c.problems()
}

// compile returns nil if there are too many faults to go on.
func (c *compiler) compile(tree *blueprint.Tree) *Program {
	defer func() {
		if len(c.faults) >= maxFaults {
			_ = recover()
		}
	}()
	c.expandTree(tree, None)
	if tree.Name == "" {
		c.errorf(0, "the tree has no name")
	}
	c.inferTypes()
	for _, call := range c.calls {
		c.initialise(call)
	}
	// Backwards, so that each node sees its children finished.
	for i := Index(len(c.Insts)) - 1; i >= 0; i-- {
		c.bindPorts(i)
		c.analyse(i)
		if c.Insts[i].Op == OpMachine {
			c.linkMachine(i)
		}
	}
	for k := 0; c.Runs && c.catalogue != nil && k < len(c.catalogue.Leaves); k++ {
		for _, name := range slices.Concat(c.catalogue.Leaves[k].Outcomes, c.catalogue.Leaves[k].Failures) {
			c.Adopt(name) // the tree of a run node may end with any
		}
	}
	if len(c.faults) == 0 {
		c.findNeeds()
		c.findFrames()
		c.planFlow()
		c.planSite(0, Site{Uninterruptible: None})
	}
	return c.Program
}

func newCompiler(catalogue *blueprint.Catalogue) *compiler {
	c := &compiler{
		Program:   &Program{ByID: map[string]Index{}, variableByID: map[string]*Variable{}, outcomes: outcomes{results: map[components.Code]Result{}, failures: map[blueprint.Outcome]bool{}}},
		catalogue: catalogue, leaves: map[string]int{}, events: map[string]int{}, components: map[string][]int{},
		functions: map[string]int{}, trees: map[string]int{}, resources: map[string][]int{},
		tables: map[tablePart]*Operand{}, declared: map[*blueprint.Tree]map[string]bool{}, ports: map[*blueprint.Node]map[string]any{},
		ids: map[*blueprint.Tree][]string{}, literals: map[literalUse]reflect.Value{},
	}
	c.Digests = sync.OnceValue(c.digests)
	if catalogue != nil {
		for i, leaf := range catalogue.Leaves {
			c.leaves[leaf.Name] = i
			for _, name := range leaf.Failures {
				c.failures[name] = true
			}
		}
		for i, event := range catalogue.Events {
			c.events[event.Name] = i
		}
		for i, function := range catalogue.Functions {
			c.functions[function.Name] = i
		}
		for i, tree := range catalogue.Trees {
			c.trees[tree.Name] = i
		}
		for i, resource := range catalogue.Resources {
			c.resources[resource.Name] = append(c.resources[resource.Name], i)
		}
		c.gameConstants = catalogue.Constants
		for i, component := range catalogue.Components {
			c.components[component.Name] = append(c.components[component.Name], i)
		}
	}
	return c
}

func (c *compiler) errorf(i Index, format string, args ...any) {
	c.report(fault{node: i, message: fmt.Sprintf(format, args...), variable: c.variable})
}

// report notes a fault. The last that there is room for unwinds to [Compile].
func (c *compiler) report(f fault) {
	if c.faults = append(c.faults, f); len(c.faults) == maxFaults {
		panic("too many faults")
	}
}

// problems returns the faults in tree order. One in a subtree is told once,
// however often that is called.
func (c *compiler) problems() (problems blueprint.Problems) {
	c.blameCalls(&standalone{faulty: map[*blueprint.Tree]map[place]bool{}})
	slices.SortStableFunc(c.faults, func(a, b fault) int { return cmp.Compare(a.node, b.node) })
	type origin struct {
		place
		message string
	}
	told := map[origin]bool{}
	for _, f := range c.faults {
		if same := (origin{c.placeOf(f), f.message}); !told[same] && len(problems) < MaxProblems {
			told[same], problems = true, append(problems, c.problemOf(f))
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
		step := fmt.Sprintf("%.100s", cmp.Or(info.Source.Name, string(info.Source.Kind), "?"))
		isState := info.Kind == blueprint.KindState || info.Kind == blueprint.KindFinal
		if info.Parent != None && len(p.Info[info.Parent].Source.Children) > 1 && !isState {
			step += fmt.Sprintf("[%d]", info.Place)
		}
		steps = append(steps, step)
	}
	steps = append(steps, fmt.Sprintf("%.100s", p.Info[0].Tree.Name))
	slices.Reverse(steps)
	return strings.Join(steps, "/")
}
