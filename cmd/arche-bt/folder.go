package main

import (
	"fmt"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/suggest"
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

// withRootFolder lets the tree of a file call those of its root folder.
func withRootFolder(file *treefile.File) (source, error) {
	trees, warnings, err := treefile.LinkToRoot(file.Tree, file.FS)
	file.Warnings = append(file.Warnings, warnings...)
	return source{file, trees}, file.Locate(err)
}
