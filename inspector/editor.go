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

func (in *Inspector) runningTrees(ctx context.Context) ([]string, error) {
	if in.source == nil {
		return nil, nil
	}
	return in.source.trees(ctx)
}

func (in *Inspector) recordedTrees(ctx context.Context) ([]string, error) {
	if in.source == nil {
		return nil, nil
	}
	return in.source.recordedTrees(ctx)
}

func (in *Inspector) setup(ctx context.Context, _ struct{}) (setup, error) {
	catalogue, err := in.currentCatalogue(ctx)
	if err != nil {
		return setup{}, err
	}
	s := newSetup(catalogue)
	running, err := in.runningTrees(ctx)
	s.Live, s.Documents = in.source != nil, append(s.Documents, running...)
	var others []string
	for _, f := range in.files {
		others = append(others, f.document)
	}
	for _, d := range in.folders {
		others = append(others, d.index()...)
	}
	for _, name := range others {
		if !slices.Contains(s.Documents, name) {
			s.Documents = append(s.Documents, name)
		}
	}
	if err == nil {
		s.Recorded, err = in.recordedTrees(ctx)
		s.Documents = append(s.Documents, s.Recorded...)
	}
	return s, err
}

// goValues returns those of a running tree, if there is one of that name.
func (in *Inspector) goValues(ctx context.Context, name string) (values goValues, err error) {
	err = in.inGame(ctx, func(g *game) error {
		if running := g.named(name); running != nil {
			values = g.goValuesOf(running)
		}
		return nil
	})
	return values, err
}

func (in *Inspector) errNoDocument(name string) error {
	if in.source == nil {
		return refuse(http.StatusNotFound, "the editor at this address now has another file, %s", in.files[0].absolute)
	}
	return refuse(http.StatusNotFound, "there is no tree %.100q", name)
}

// open returns the file of that name if it can be saved, and else the tree that the game runs.
func (in *Inspector) open(ctx context.Context, request struct{ Name string }) (document, error) {
	d, f := document{Name: request.Name}, in.file(request.Name)
	if f != nil {
		d.Origin, d.Writable, d.Shown, d.File = f.absolute, !f.imported, f.options.Main, wireFile{Trees: []wireTree{}}
		if f.folder != nil {
			d.Folder = &wireFolder{f.folder.prefix(), f.folder.absolute}
		}
		if !f.isWholeFolder() {
			d.File = f.read(f.Name, "")
		}
	}
	running, err := in.runningTrees(ctx)
	switch d.Running = slices.Contains(running, d.Name); {
	case err != nil:
	case !d.Running && f == nil && in.source == nil:
		err = in.errNoDocument(d.Name)
	case !d.Running && f == nil: // agents may have run it
		d.File, err = in.source.tree(ctx, d.Name)
		d.Running = true
	case d.Running && !d.Writable:
		d.File, err = in.source.tree(ctx, d.Name)
	case d.Running && d.File.Fault != "":
		d.StandIn, err = in.standIn(ctx, f)
	}
	return d, err
}

// standIn returns nil if the game's tree does not fit into a file.
func (in *Inspector) standIn(ctx context.Context, f *treeFile) (*wireFile, error) {
	var data []byte
	err := in.inGame(ctx, func(g *game) error {
		data, _ = blueprint.Marshal(g.named(f.document).Blueprint())
		return nil
	})
	if file := f.parse(f.Name, data); file.Fault == "" {
		return &file, nil
	}
	return nil, err
}

type readRequest struct {
	Name  string
	Files []fileVersion
	// Folder asks for the rest of the document's folder too. It is the path that the page knows it by.
	Folder *string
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
	if request.Folder != nil && f.folder != nil {
		if *request.Folder != f.folder.prefix() { // else every file would seem to be gone
			return nil, refuse(http.StatusServiceUnavailable, "the editor was started again with another root")
		}
		names, err := f.folder.list()
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if name != f.Name && !slices.ContainsFunc(request.Files, func(known fileVersion) bool { return known.Path == name }) {
				request.Files = append(request.Files, fileVersion{Path: name})
			}
		}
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
