// Package importer holds what the readers of other libraries' formats share:
// the caller's options, the limits, and the list of problems.
package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/excerpt"
	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/base/jsonfile"
	"github.com/archebt/arche-bt/internal/program"
)

// The limits of one import, besides those of package blueprint.
const (
	// MaxItems bounds the XML elements or JSON nodes that are read, used or not.
	MaxItems = 100_000
	// MaxName bounds names and IDs, which paths repeat for every node below.
	MaxName     = 256
	MaxProblems = 1000
	// longestText bounds the path and the message of a problem.
	longestText = 1000
)

// Import is the state of one call of Load.
type Import struct {
	// Main is the tree that the caller asked for, if any.
	Main string
	// Warn, if not nil, is told of warnings. Trust makes one of a node that only the project knows.
	Warn  func(blueprint.Problem)
	Trust bool

	mappings map[string]func(blueprint.Node) (blueprint.Node, error)
	problems blueprint.Problems
	// calls are the trees being built, and path the steps to the node being built.
	calls    []*blueprint.Tree
	path     []string
	bytes    int
	nodes    int
	warnings int
	stopped  bool
}

// Errorf notes a problem with the node being built or, if there is none, with the file.
func (im *Import) Errorf(at blueprint.Source, format string, args ...any) {
	if im.stopped {
		return
	}
	problem := im.problem(at, fmt.Sprintf(format, args...))
	if len(im.problems) == MaxProblems {
		problem.Message, im.stopped = fmt.Sprintf("there are more than %d problems; the rest are not listed", MaxProblems), true
	}
	im.problems = append(im.problems, problem)
}

// Warnf is [Import.Errorf] for what is read, but perhaps not as it was meant.
func (im *Import) Warnf(at blueprint.Source, format string, args ...any) {
	if im.warnings++; im.Warn != nil && im.warnings <= MaxProblems && !im.stopped {
		warning := im.problem(at, fmt.Sprintf(format, args...))
		warning.Warning = true
		im.Warn(warning)
	}
}

func (im *Import) problem(at blueprint.Source, message string) blueprint.Problem {
	problem := blueprint.Problem{Source: at, Path: excerpt.Join(im.path, "/", longestText), Message: excerpt.Of(message, longestText)}
	if len(im.calls) > 0 {
		problem.Tree = im.calls[len(im.calls)-1].Name
	}
	return problem
}

// Stopf notes a problem after which nothing more is read.
func (im *Import) Stopf(at blueprint.Source, format string, args ...any) {
	im.Errorf(at, format, args...)
	im.stopped = true
}

// Failed reports whether there has been a problem.
func (im *Import) Failed() bool { return len(im.problems) > 0 }

// Stopped reports whether the import has been given up.
func (im *Import) Stopped() bool { return im.stopped }

// Grow counts nodes or arguments, and reports whether the import may go on.
func (im *Import) Grow(at blueprint.Source, count int) bool {
	if im.nodes += count; im.nodes > grammar.MaxNodes {
		im.Stopf(at, "the tree has more than %d nodes, with each argument of a subtree counted as one", grammar.MaxNodes)
	}
	return !im.stopped
}

// Repeat counts text that the file has once but a node gets a copy of, as if it were written out.
func (im *Import) Repeat(at blueprint.Source, text string) {
	if im.bytes += len(text); im.bytes > jsonfile.MaxSize {
		im.Stopf(at, "the input is larger than %d MiB, with the defaults and entries of each subtree call written out", jsonfile.MaxSize>>20)
	}
}

// Node builds a node within the limits, as child number place of count.
func (im *Import) Node(at blueprint.Source, name string, place, count int, build func() blueprint.Node) blueprint.Node {
	switch {
	case len(name) > MaxName:
		im.Stopf(at, "the name %.20q... is longer than %d bytes", name, MaxName)
	case len(im.path) > grammar.MaxDepth:
		im.path = im.path[:1]
		im.Stopf(at, "the tree is more than %d nodes deep, subtrees included", grammar.MaxDepth)
	}
	if !im.Grow(at, 1) {
		return blueprint.Node{}
	}
	step, above := cmp.Or(name, "?"), im.path
	if count > 1 {
		step += fmt.Sprintf("[%d]", place)
	}
	im.path = append(im.path, step)
	n := build()
	im.path = above
	Locate(&n, at)
	return n
}

// Locate gives a place to all the nodes that stand for one node of the file.
func Locate(n *blueprint.Node, at blueprint.Source) {
	if n.Source == (blueprint.Source{}) {
		n.Source, n.Children = at, slices.Clone(n.Children)
		for i := range n.Children {
			Locate(&n.Children[i], at)
		}
	}
}

// Tree builds the root of a tree, which is the main one or is called by the node being built.
func (im *Import) Tree(tree *blueprint.Tree, root func() blueprint.Node) {
	if len(tree.Name) > MaxName {
		im.Stopf(tree.Source, "the name %.20q... is longer than %d bytes", tree.Name, MaxName)
		return
	}
	if len(im.calls) == 0 {
		im.path = []string{tree.Name}
	}
	im.calls = append(im.calls, tree)
	tree.Root = root()
	if im.calls = im.calls[:len(im.calls)-1]; len(im.calls) == 0 {
		im.path = nil
	}
}

// Building reports whether the node being built lies within a tree.
func (im *Import) Building(tree *blueprint.Tree) bool { return slices.Contains(im.calls, tree) }

// Cycle reports whether calling a tree from here closes a cycle, and notes that problem.
func (im *Import) Cycle(at blueprint.Source, callee *blueprint.Tree) bool {
	first := slices.Index(im.calls, callee)
	if first < 0 {
		return false
	}
	var names []string
	for _, tree := range im.calls[first:] {
		names = append(names, tree.Name)
	}
	im.Errorf(at, "subtrees call each other in a cycle: %s -> %s", strings.Join(names, " -> "), callee.Name)
	return true
}

// Finish returns the tree, or else all the problems of the import. A tree that
// was read without any is checked as far as that can be done without a plugin.
func (im *Import) Finish(tree *blueprint.Tree) (*blueprint.Tree, error) {
	if !im.Failed() {
		_, im.problems = program.Compile(tree, nil)
	}
	if !im.Failed() {
		return tree, nil
	}
	slices.SortStableFunc(im.problems, func(a, b blueprint.Problem) int {
		return cmp.Or(cmp.Compare(a.Source.File, b.Source.File), cmp.Compare(a.Source.Line, b.Source.Line))
	})
	return nil, im.problems
}

// List quotes the first few names, for a message.
func List(names []string) string {
	const most = 10
	var quoted []string
	for _, name := range names[:min(most, len(names))] {
		quoted = append(quoted, fmt.Sprintf("%.60q", name))
	}
	if len(names) > most {
		quoted = append(quoted, "...")
	}
	return strings.Join(quoted, ", ")
}
