package inspector

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/check"
	"github.com/archebt/arche-bt/internal/base/excerpt"
	"github.com/archebt/arche-bt/internal/tools/treefile"
)

// The page is told of maxProblems at once, each in at most longestProblem bytes.
const maxProblems, longestProblem = 1000, 1000

// checkRequest holds the files as the page has them, the document's own first. The page
// gives each node and variable a line of its own, so a problem's line says which is meant.
type checkRequest struct {
	Name  string
	Files []fileText
}

type fileText struct{ Path, Text string }

type problem struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	Warning bool   `json:"warning,omitempty"`
	// Port and Column are the place of a fault in an expression.
	Port   string `json:"port,omitempty"`
	Column int    `json:"column,omitempty"`
}

type checked struct {
	Problems []problem `json:"problems"`
	// Version is the key that a game would give the tree, if it is from a file that the game may run.
	Version string `json:"version"`
}

// check returns what "arche-bt check" would say if the files were saved.
func (in *Inspector) check(ctx context.Context, request checkRequest) (result checked, _ error) {
	if len(request.Files) == 0 {
		return result, refuse(http.StatusBadRequest, "there is no file to check")
	}
	catalogue, err := in.currentCatalogue(ctx)
	if err != nil {
		return result, err
	}
	tree, err := in.unmarshal(ctx, request)
	found, isBad := errors.AsType[blueprint.Problems](err)
	if err == nil {
		found = check.Tree(tree, catalogue)
		if f := in.file(request.Name); in.game != nil && f != nil && !f.imported {
			result.Version = keyOf(tree)
		}
	} else if !isBad {
		return result, err
	}
	if len(found) > maxProblems { // errors come first, lest the tree seem sound
		errorsOnly := slices.DeleteFunc(slices.Clone(found), func(p blueprint.Problem) bool { return p.Warning })
		found = append(errorsOnly, slices.DeleteFunc(found, func(p blueprint.Problem) bool { return !p.Warning })...)[:maxProblems]
	}
	result.Problems = []problem{}
	for _, p := range found {
		result.Problems = append(result.Problems, problem{
			excerpt.Of(p.Source.File, longestProblem), p.Source.Line, excerpt.Of(p.Message, longestProblem), p.Warning,
			excerpt.Of(p.Port, longestProblem), p.Column,
		})
	}
	return result, nil
}

func (in *Inspector) unmarshal(ctx context.Context, request checkRequest) (*blueprint.Tree, error) {
	var fsys fs.FS
	if f := in.file(request.Name); f != nil && !f.imported {
		texts := map[string][]byte{}
		for _, file := range request.Files[1:] {
			texts[file.Path] = []byte(file.Text)
		}
		fsys = treefile.Overlay(f.FS, texts)
	}
	tree, err := blueprint.Unmarshal([]byte(request.Files[0].Text), fsys, request.Files[0].Path)
	if err != nil || fsys != nil {
		return tree, err
	}
	values, err := in.goValues(ctx, request.Name)
	if err != nil {
		return nil, err
	}
	if _, problems := values.restore(tree); problems != nil {
		return nil, problems
	}
	return tree, nil
}
