package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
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
		paths = expandFolders(paths)
		for _, path := range paths {
			if !checkPath(path, paths, options, catalogue, stderr) {
				bad++
			}
		}
		if bad > 0 {
			return fmt.Errorf("arche-bt check: %d of %d failed", bad, len(paths))
		}
		return nil
	}
}

// checkPath prints the problems of a file or folder, and reports whether they are only warnings.
func checkPath(path string, all []string, options *treefile.Options, catalogue *blueprint.Catalogue, stderr io.Writer) (isSound bool) {
	s, err := openAmong(path, all, options, catalogue)
	if err != nil && holdsConstants(path) {
		return true
	} else if err != nil {
		fmt.Fprintln(stderr, err)
		return false
	}
	problems, told := s.Warnings, map[blueprint.Problem]bool{}
	for _, tree := range s.trees() {
		for _, problem := range check.Tree(tree, catalogue) {
			same := problem
			same.Path = "" // a tree's problem is told once, however many others call it
			if !told[same] {
				told[same], problems = true, append(problems, problem)
			}
		}
	}
	s.print(stderr, problems)
	return !slices.ContainsFunc(problems, func(p blueprint.Problem) bool { return !p.Warning })
}

// holdsConstants reports whether a file is a sound one of those, as a pattern such as trees/*.json may name.
func holdsConstants(path string) bool {
	_, err := blueprint.LoadConstants(os.DirFS(filepath.Dir(path)), filepath.Base(path))
	return err == nil
}
