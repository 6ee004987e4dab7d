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
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/tools/treefile"
)

// The page is told of maxProblems at once, each in at most longestProblem bytes.
const maxProblems, longestProblem = 1000, 1000

// checkRequest holds the files as the page has them, the document's own first if it has one. The page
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
	catalogue, err := in.currentCatalogue(ctx)
	if err != nil {
		return result, err
	}
	trees, err := in.unmarshal(ctx, request)
	found, isBad := errors.AsType[blueprint.Problems](err)
	if err == nil {
		found = checkTrees(trees, catalogue)
		result.Version, err = in.versionInGame(ctx, request.Name, trees)
	}
	if err != nil && !isBad {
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

// checkTrees tells a tree's problem once, however many others call it.
func checkTrees(trees []*blueprint.Tree, catalogue *blueprint.Catalogue) (found blueprint.Problems) {
	told := map[blueprint.Problem]bool{}
	for _, tree := range trees {
		for _, problem := range check.Tree(tree, catalogue) {
			same := problem
			if same.Path = ""; !told[same] {
				told[same], found = true, append(found, problem)
			}
		}
	}
	return found
}

// versionInGame returns the key that a document's tree would have, with its calls of the game's other trees.
func (in *Inspector) versionInGame(ctx context.Context, name string, trees []*blueprint.Tree) (key string, _ error) {
	i := slices.IndexFunc(trees, func(tree *blueprint.Tree) bool { return tree.Name == name })
	if f := in.file(name); in.game == nil || f == nil || f.imported || i < 0 {
		return "", nil
	}
	err := in.inGame(ctx, func(g *game) error {
		compiled := func(name string) *blueprint.Tree {
			if tree := g.named(name); tree != nil {
				return tree.Blueprint()
			}
			return nil
		}
		if program.Link(trees[i:i+1], compiled, nil) == nil {
			key = keyOf(trees[i])
		}
		return nil
	})
	return key, err
}

// unmarshal returns the document's tree, or all those of its folder.
func (in *Inspector) unmarshal(ctx context.Context, request checkRequest) ([]*blueprint.Tree, error) {
	f, texts := in.file(request.Name), map[string][]byte{}
	for _, file := range request.Files {
		texts[file.Path] = []byte(file.Text)
	}
	var fsys fs.FS
	switch {
	case f != nil && f.folder != nil:
		return treefile.LoadFolder(f.folder.with(texts), f.folder.Name)
	case len(request.Files) == 0:
		return nil, refuse(http.StatusBadRequest, "there is no file to check")
	case f != nil && !f.imported:
		fsys = treefile.Overlay(f.FS, texts)
	}
	tree, err := blueprint.Unmarshal([]byte(request.Files[0].Text), fsys, request.Files[0].Path)
	if err == nil && fsys != nil && in.game == nil && f.options.Root != "" {
		_, _, err = treefile.LinkToRoot(tree, fsys) // the command has printed the warnings
	}
	if err != nil || fsys != nil {
		return []*blueprint.Tree{tree}, err
	}
	values, err := in.goValues(ctx, request.Name)
	if err != nil {
		return nil, err
	}
	if _, problems := values.restore(tree); problems != nil {
		return nil, problems
	}
	return []*blueprint.Tree{tree}, nil
}
