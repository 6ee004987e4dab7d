package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/suggest"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/tools/treefile"
)

// openFolder reads the trees that a game would install, with their calls of each other by name.
func openFolder(path string, options *treefile.Options) (source, error) {
	place, err := treefile.Find(path, options.Root)
	if err != nil {
		return source{}, err
	}
	s := source{File: &treefile.File{Format: treefile.Native, Place: place}}
	if s.folder, err = treefile.LoadFolder(place.FS, place.Name); err != nil {
		return s, s.Locate(err)
	}
	named := map[string]*blueprint.Tree{}
	var problems blueprint.Problems
	for _, tree := range s.folder {
		named[tree.Name] = tree
	}
	switch s.Tree = named[options.Main]; {
	case len(s.folder) == 0:
		problems = blueprint.Problems{{Message: "the folder holds no tree file of arche-bt's own format"}}
	case options.Main != "" && s.Tree == nil:
		problems = blueprint.Problems{{Message: fmt.Sprintf("there is no tree %.60q%s", options.Main, suggest.Key(options.Main, named))}}
	default:
		return s, nil
	}
	return s, s.Locate(problems)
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

// withRootFolder lets the tree of a file call those of its root folder.
func withRootFolder(file *treefile.File) (source, error) {
	others, err := blueprint.LoadFolder(file.FS, ".")
	if problems, bad := errors.AsType[blueprint.Problems](err); bad {
		problems[0].Warning, problems[0].Message = true, "the other trees of the root folder are left out: "+problems[0].Message
		file.Warnings = append(file.Warnings, problems[0])
	}
	s := source{file, append(slices.DeleteFunc(others, func(tree *blueprint.Tree) bool { return tree.Name == file.Tree.Name }), file.Tree)}
	return s, s.link()
}

func (s source) link() error {
	if problems := program.Link(s.folder, func(string) *blueprint.Tree { return nil }); problems != nil {
		return s.Locate(problems)
	}
	return nil
}
