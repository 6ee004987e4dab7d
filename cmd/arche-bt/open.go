package main

import (
	"errors"
	"flag"
	"fmt"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/tools/treefile"
)

const errNoTree = wrongCall("name a tree file")

// treeFlags declares the flags of every command that reads a tree.
func treeFlags(flags *flag.FlagSet) *treefile.Options {
	var options treefile.Options
	flags.StringVar(&options.Main, "tree", "", "read the tree of this `name` from a file that holds several")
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

// openSound returns the one tree that a command was given, if it has no errors.
func openSound(paths []string, options *treefile.Options) (*treefile.File, error) {
	switch {
	case len(paths) == 0:
		return nil, errNoTree
	case len(paths) > 1:
		return nil, wrongCall(fmt.Sprintf("name one tree file, not %d", len(paths)))
	}
	file, err := treefile.Open(paths[0], *options)
	if err != nil {
		return nil, err
	}
	if _, problems := program.Compile(file.Tree, nil); problems != nil {
		return nil, file.Locate(problems)
	}
	return file, nil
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
