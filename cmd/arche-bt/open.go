package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/tools/treefile"
)

const errNoTree = wrongCall("name a tree file")

// treeFlags declares the flags of every command that reads a tree.
func treeFlags(flags *flag.FlagSet) *treefile.Options {
	var options treefile.Options
	flags.StringVar(&options.Main, "tree", "", "read the tree of this `name` from a file or folder that holds several")
	flags.StringVar(&options.Root, "root", "", "the `folder` that references to other files cannot leave\n"+
		"(default the working directory if the tree lies below it, or else the tree's folder)")
	flags.Func("registered", "`names`, with commas between, of your own control nodes in an imported file", func(names string) error {
		for name := range strings.SplitSeq(names, ",") {
			options.Registered = append(options.Registered, strings.TrimSpace(name))
		}
		return nil
	})
	return &options
}

// source is what a path holds.
type source struct {
	// Tree is nil for a folder, unless one was chosen.
	*treefile.File
	// folder holds all the trees of one, or those that lie with a file below its root.
	folder []*blueprint.Tree
}

// trees returns those that a command is to work on.
func (s source) trees() []*blueprint.Tree {
	if s.Tree != nil {
		return []*blueprint.Tree{s.Tree}
	}
	return s.folder
}

func (s source) print(w io.Writer, problems blueprint.Problems) {
	if len(problems) > 0 {
		fmt.Fprintln(w, s.Locate(problems))
	}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// open reads a file or a folder. With no catalogue, a project's own control nodes are taken on trust.
func open(path string, options *treefile.Options, catalogue *blueprint.Catalogue) (source, error) {
	if isFolder(path) {
		return openFolder(path, options)
	}
	file, err := treefile.Open(path, options.WithControlNodes(catalogue))
	if err == nil && options.Root != "" && file.Format == treefile.Native {
		return withRootFolder(file)
	}
	return source{File: file}, err
}

// openSound returns what the paths of a command hold together, if that has no errors.
func openSound(paths []string, options *treefile.Options) (source, error) {
	switch paths = expandFolders(paths); {
	case len(paths) == 0:
		return source{}, errNoTree
	case len(paths) > 1 && slices.ContainsFunc(paths, func(path string) bool { return !treefile.IsXML(path) }):
		return source{}, wrongCall(fmt.Sprintf("name one tree file, not %d", len(paths)))
	}
	s, err := open(paths[0], together(options, paths[1:]), nil)
	if err != nil {
		return s, err
	}
	for _, tree := range s.trees() {
		if _, problems := program.Compile(tree, nil); problems != nil {
			return s, s.Locate(problems)
		}
	}
	return s, nil
}

// openCatalogue returns nil for an empty path.
func openCatalogue(path string) (*blueprint.Catalogue, error) {
	if path == "" {
		return nil, nil
	}
	data, err := treefile.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var catalogue blueprint.Catalogue
	err = catalogue.UnmarshalJSON(data)
	if problems, bad := errors.AsType[blueprint.Problems](err); bad {
		for i := range problems {
			problems[i].Source.File = path
		}
	}
	return &catalogue, err
}
