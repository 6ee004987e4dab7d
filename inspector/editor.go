package inspector

import (
	"context"
	"io/fs"
	"net/http"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/jsonfile"
)

// maxFilesRead is the most that a tree can be read from.
const maxFilesRead = 256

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
		if !slices.Contains(s.Documents, f.document) {
			s.Documents = append(s.Documents, f.document)
		}
	}
	return s, err
}

// goValues returns those of a running tree, if there is one of that name.
func (in *Inspector) goValues(ctx context.Context, name string) (values goValues, err error) {
	err = in.inGame(ctx, func(g *game) error {
		if running := g.tree(name); running != nil {
			values = g.goValuesOf(running.Blueprint())
		}
		return nil
	})
	return values, err
}

func (in *Inspector) errNoDocument(name string) error {
	if in.game == nil {
		return refuse(http.StatusNotFound, "the editor at this address now has another file, %s", in.files[0].absolute)
	}
	return refuse(http.StatusNotFound, "there is no tree %.100q", name)
}

// open returns the file of that name if it can be saved, and else the tree that the game runs.
func (in *Inspector) open(ctx context.Context, request struct{ Name string }) (document, error) {
	d, f := document{Name: request.Name}, in.file(request.Name)
	var loaded *blueprint.Tree
	if f != nil {
		d.Origin, d.Writable, d.Shown, d.File = f.absolute, !f.imported, f.options.Main, f.read(f.Name, "")
		if in.game != nil && d.Writable {
			loaded, _ = f.load() // checking tells the page of an error
		}
	}
	err := in.inGame(ctx, func(g *game) error {
		running := g.tree(d.Name)
		switch d.Running = running != nil; {
		case running == nil:
		case d.Writable:
			d.Ahead = loaded != nil && running.String() != loaded.String()
		default:
			main := running.Blueprint()
			values := g.goValuesOf(main)
			trees := encodeTrees(treesWithCallees(main), newValueEncoder(g.ai.Catalogue(), values.bySite()))
			d.File = wireFile{Version: values.version, Schema: main.Schema, Trees: trees}
		}
		return nil
	})
	if err == nil && f == nil && !d.Running {
		err = in.errNoDocument(d.Name)
	}
	return d, err
}

type readRequest struct {
	Name  string
	Files []fileVersion
}

type fileVersion struct{ Path, Version string }

// read returns those files below a document's root whose version is not the one that the page has.
// It stops at the size that a tree's files may have together.
func (in *Inspector) read(_ context.Context, request readRequest) ([]wireFile, error) {
	f := in.file(request.Name)
	switch {
	case f == nil:
		return nil, in.errNoDocument(request.Name)
	case len(request.Files) > maxFilesRead:
		return nil, refuse(http.StatusBadRequest, "a tree may be read from at most %d files", maxFilesRead)
	}
	changed, room := []wireFile{}, int64(jsonfile.MaxSize)
	for _, known := range request.Files {
		if known.Path != f.Name && (f.imported || !isNative(known.Path)) {
			continue // checking says why
		}
		if file := f.read(known.Path, known.Version); file.Version != known.Version {
			changed = append(changed, file)
		}
		if info, err := fs.Stat(f.FS, known.Path); f.imported || err == nil && info.Size() > room {
			break
		} else if err == nil {
			room -= info.Size()
		}
	}
	return changed, nil
}
