package main

import (
	"flag"
	"fmt"
	"io"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/check"
	"github.com/archebt/arche-bt/internal/tools/treefile"
)

func defineCheck(flags *flag.FlagSet) action {
	cataloguePath := flags.String("catalogue", "", "check leaves, ports and keys against this `file`, which a game exports")
	options := treeFlags(flags)
	return func(paths []string, _, stderr io.Writer) error {
		if len(paths) == 0 {
			return errNoTree
		}
		catalogue, err := openCatalogue(*cataloguePath)
		if err != nil {
			return err
		}
		bad := 0
		for _, path := range paths {
			if !checkFile(path, options.WithControlNodes(catalogue), catalogue, stderr) {
				bad++
			}
		}
		if bad > 0 {
			return fmt.Errorf("arche-bt check: %d of %d failed", bad, len(paths))
		}
		return nil
	}
}

// checkFile prints a file's problems, and reports whether they are only warnings.
func checkFile(path string, options treefile.Options, catalogue *blueprint.Catalogue, stderr io.Writer) (isSound bool) {
	file, err := treefile.Open(path, options)
	if err != nil {
		fmt.Fprintln(stderr, err)
		return false
	}
	problems := check.Tree(file.Tree, catalogue)
	if problems != nil {
		fmt.Fprintln(stderr, file.Locate(problems))
	}
	return !slices.ContainsFunc(problems, func(p blueprint.Problem) bool { return !p.Warning })
}
