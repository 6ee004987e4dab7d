// Package check finds the faults of a tree without a world to run it in,
// for editors, tests and build scripts.
package check

import (
	"cmp"
	"fmt"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/program"
)

// maxNodes bounds the work for a file of many trees that each expand to the limit.
const maxNodes = 10 * grammar.MaxNodes

// Tree returns the errors that compiling the tree would give. If there are none,
// it returns warnings: of children and states that can never run, of reactive
// nodes that can only thrash, and of required variables that nothing writes.
// Those of [blueprint.Tree.Subtrees] that the tree
// does not call are checked in the same way.
//
// With a nil catalogue, any leaf and any component is taken on trust.
func Tree(tree *blueprint.Tree, catalogue *blueprint.Catalogue) blueprint.Problems {
	trees := []*blueprint.Tree{tree}
	if tree != nil {
		trees = append(trees, tree.Subtrees...)
	}
	var all blueprint.Problems
	checked, told, nodes := map[*blueprint.Tree]bool{}, map[blueprint.Problem]bool{}, 0
	for _, next := range trees {
		if checked[next] {
			continue
		}
		if nodes > maxNodes {
			return append(all, blueprint.Problem{
				Source: tree.Source, Tree: tree.Name,
				Message: fmt.Sprintf("the trees of the file have more than %d nodes, with each subtree call counted as a copy", maxNodes),
			})
		}
		compiled, problems := program.Compile(next, catalogue)
		if problems == nil {
			problems = warnings(compiled, catalogue)
		}
		for _, problem := range problems {
			same := problem
			same.Path = "" // a subtree's problem is told once, however often it is called
			if !told[same] {
				told[same], all = true, append(all, problem)
			}
		}
		if compiled == nil {
			break
		}
		nodes += len(compiled.Insts)
		for _, info := range compiled.Info {
			checked[info.Tree] = true
		}
	}
	return all
}

// analysis holds what is known of each node of a program without errors.
// Where it is in doubt it assumes that all is well: a warning is never a guess.
type analysis struct {
	*program.Program
	// unreachable says why a node can never run.
	unreachable map[program.Index]string
}

func warnings(p *program.Program, catalogue *blueprint.Catalogue) (found blueprint.Problems) {
	a := analysis{p, map[program.Index]string{}}
	warn := func(i program.Index, message string) {
		problem := p.Problem(i, message)
		problem.Warning = true
		found = append(found, problem)
	}
	for _, need := range p.Needs[:min(len(p.Needs), program.MaxProblems)] {
		problem := p.Explain(need, "the game must give it at the start")
		problem.Warning = true
		found = append(found, problem)
	}
	for i := program.Index(0); int(i) < len(p.Insts); {
		if why := a.unreachable[i]; why != "" {
			warn(i, "unreachable: "+why)
			i = p.Insts[i].End
			continue
		}
		a.markUnreachableChildren(i)
		if message := cmp.Or(a.thrashing(i), a.unknownCall(i, catalogue)); message != "" {
			warn(i, message)
		}
		i++
	}
	return found
}

// label names a child as the last step of its path does.
func (a analysis) label(i program.Index) string {
	info := &a.Info[i]
	if info.Source.Name != "" {
		return fmt.Sprintf("%s[%d]", info.Source.Name, info.Place)
	}
	return fmt.Sprintf("%s[%d]", info.Kind, info.Place)
}
