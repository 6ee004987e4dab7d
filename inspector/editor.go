package inspector

import (
	"context"
	"net/http"
	"path/filepath"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/check"
	"github.com/archebt/arche-bt/internal/base/excerpt"
)

// The page is told of maxProblems at once, each in at most longestProblem bytes.
const maxProblems, longestProblem = 1000, 1000

type problem struct {
	UID     int    `json:"uid"`
	Tree    string `json:"tree"`
	Message string `json:"message"`
	Warning bool   `json:"warning,omitempty"`
}

// inGame runs a job on the game's goroutine, if there is a game.
func (in *Inspector) inGame(ctx context.Context, job func(*game) error) error {
	if in.game == nil {
		return nil
	}
	return in.game.do(ctx, func() error { return job(in.game) })
}

func (in *Inspector) currentCatalogue(ctx context.Context) (*blueprint.Catalogue, error) {
	catalogue := in.catalogue
	err := in.inGame(ctx, func(g *game) error {
		catalogue = g.ai.Catalogue()
		return nil
	})
	return catalogue, err
}

func (in *Inspector) setup(ctx context.Context, _ struct{}) (setup, error) {
	catalogue, err := in.currentCatalogue(ctx)
	if err != nil {
		return setup{}, err
	}
	s := newSetup(catalogue)
	err = in.inGame(ctx, func(g *game) error {
		s.Live = true
		for _, tree := range g.ai.Trees() {
			s.Documents = append(s.Documents, tree.Name())
		}
		return nil
	})
	for _, f := range in.files {
		if !slices.Contains(s.Documents, f.name) {
			s.Documents = append(s.Documents, f.name)
		}
	}
	return s, err
}

// open returns the file of that name if it can be saved, and else the tree that the game runs.
func (in *Inspector) open(ctx context.Context, request struct{ Name string }) (d document, err error) {
	var contents fileContents
	if f := in.file(request.Name); f != nil {
		if contents, err = f.read(); err != nil {
			return d, err
		}
		d.File, d.Version, d.Writable = filepath.Base(f.path), contents.version, contents.writable
	}
	d.Name = request.Name
	err = in.inGame(ctx, func(g *game) error {
		// A literal in a tree built in Go may point into the game, so it is read here.
		switch running := g.tree(d.Name); {
		case running == nil:
		case d.Writable:
			d.Running, d.Ahead = true, running.String() != contents.tree.String()
		default:
			d.Running, d.Version = true, digest([]byte(running.String()))
			d.fill(running.Blueprint(), &in.originals)
		}
		return nil
	})
	switch {
	case err != nil || d.Trees != nil:
	case contents.tree == nil:
		err = refuse(http.StatusNotFound, "there is no tree %.100q", d.Name)
	default:
		d.fill(contents.tree, &in.originals)
	}
	return d, err
}

func (in *Inspector) check(ctx context.Context, d document) ([]problem, error) {
	tree, err := d.tree("", &in.originals, true)
	if err != nil {
		return nil, err
	}
	catalogue, err := in.currentCatalogue(ctx)
	if err != nil {
		return nil, err
	}
	found := check.Tree(tree, catalogue)
	if len(found) > maxProblems { // errors come first, lest the tree seem sound
		errorsOnly := slices.DeleteFunc(slices.Clone(found), func(p blueprint.Problem) bool { return p.Warning })
		found = append(errorsOnly, slices.DeleteFunc(found, func(p blueprint.Problem) bool { return !p.Warning })...)[:maxProblems]
	}
	problems := []problem{}
	for _, p := range found {
		problems = append(problems, problem{
			UID: p.Source.Line, Tree: excerpt.Of(p.Tree, longestProblem), Message: excerpt.Of(p.Message, longestProblem), Warning: p.Warning,
		})
	}
	return problems, nil
}

// export returns a file that holds all the document's trees, to be kept anywhere.
func (in *Inspector) export(_ context.Context, d document) (map[string]string, error) {
	tree, err := d.tree("", &in.originals, false)
	if err != nil {
		return nil, err
	}
	data, err := blueprint.Marshal(tree)
	return map[string]string{"json": string(data)}, err
}
