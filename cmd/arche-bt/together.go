package main

import (
	"errors"
	"os"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/tools/treefile"
)

// A program registers the files of BehaviorTree.CPP one by one, and the trees of each may call those of the others.

// expandFolders puts its files in the place of each folder whose trees are all XML.
func expandFolders(paths []string) (expanded []string) {
	for _, path := range paths {
		if files := xmlBelow(path); files != nil {
			expanded = append(expanded, files...)
		} else {
			expanded = append(expanded, path)
		}
	}
	return expanded
}

// xmlBelow returns nothing for a folder that has trees of our own format.
func xmlBelow(folder string) (files []string) {
	if !isFolder(folder) {
		return nil
	}
	if files = treefile.XMLBelow(folder); files != nil {
		if native, err := blueprint.LoadFolder(os.DirFS(folder), "."); err == nil && len(native) > 0 {
			return nil
		}
	}
	return files
}

// together returns the options that read a file with all the XML among some paths.
func together(options *treefile.Options, paths []string) *treefile.Options {
	joint := *options
	joint.With = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !treefile.IsXML(path) })
	return &joint
}

// openAmong reads a file alone or, if it cannot stand alone, with the others.
func openAmong(path string, paths []string, options *treefile.Options, catalogue *blueprint.Catalogue) (source, error) {
	s, alone := open(path, options, catalogue)
	if alone == nil || !treefile.IsXML(path) || len(paths) == 1 {
		return s, alone
	}
	s, err := open(path, together(options, paths), catalogue)
	if problems, _ := errors.AsType[blueprint.Problems](err); problems != nil && problems[0].Path == "" {
		return s, alone // some file cannot be read, which is told in its own turn
	}
	return s, err
}
