package treefile

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/program"
)

// LoadFolder reads the trees that a game would install, with their calls of each other by name.
// The error is a [blueprint.Problems].
func LoadFolder(fsys fs.FS, folder string) ([]*blueprint.Tree, error) {
	trees, err := blueprint.LoadFolder(fsys, folder)
	if err != nil {
		return nil, err
	}
	named := map[string]*blueprint.Tree{}
	var problems blueprint.Problems
	for _, tree := range trees {
		if first := named[tree.Name]; first != nil {
			message := fmt.Sprintf("a second tree is named %.60q; the first is in %q", tree.Name, first.Source.File)
			problems = append(problems, blueprint.Problem{Source: tree.Source, Message: message})
		}
		named[tree.Name] = tree
	}
	if problems != nil {
		return nil, problems
	}
	return link(trees)
}

// LinkToRoot lets a tree call those of its root folder by name. It returns them all, or none if it has no such call.
func LinkToRoot(main *blueprint.Tree, root fs.FS) (trees []*blueprint.Tree, warnings blueprint.Problems, err error) {
	if !needsOthers(main) {
		return nil, nil, nil
	}
	others, err := blueprint.LoadFolder(root, ".")
	if problems, bad := errors.AsType[blueprint.Problems](err); bad {
		warnings = problems[:1]
		warnings[0].Warning, warnings[0].Message = true, "the other trees of the root folder are left out: "+warnings[0].Message
	}
	trees, err = link(append(slices.DeleteFunc(others, func(tree *blueprint.Tree) bool { return tree.Name == main.Name }), main))
	return trees, warnings, err
}

// needsOthers reports whether a tree calls others by name alone.
func needsOthers(main *blueprint.Tree) bool {
	for _, tree := range slices.Concat(main.Trees(), main.Subtrees) {
		for n := range tree.Nodes() {
			if n.Kind == blueprint.KindRun || n.Kind == blueprint.KindSubtree && n.Tree == nil {
				return true
			}
		}
	}
	return false
}

func link(trees []*blueprint.Tree) ([]*blueprint.Tree, error) {
	if problems := program.Link(trees, func(string) *blueprint.Tree { return nil }, nil); problems != nil {
		return nil, problems
	}
	return trees, nil
}
