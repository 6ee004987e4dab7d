package inspector

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/tools/treefile"
)

// saveRequest holds the document's own file, or else any number of those in its folder.
type saveRequest struct {
	Name  string
	Files []fileEdit
}

type fileEdit struct {
	// Path is within the folder.
	Path string
	// Version is the one that the page means to replace.
	Version string
	Text    string
	// Unchanged lets a file that someone laid out by hand stay so.
	Unchanged bool
}

// save writes a document's files, if they may be written, and reloads the agents that run them. It returns the new versions.
func (in *Inspector) save(ctx context.Context, request saveRequest) ([]string, error) {
	in.saving.Lock()
	defer in.saving.Unlock()
	switch f := in.file(request.Name); {
	case f != nil && f.folder != nil:
		return in.saveFolder(ctx, request, f.folder)
	case f == nil && in.game == nil:
		return nil, in.errNoDocument(request.Name)
	case len(request.Files) != 1:
		return nil, refuse(http.StatusBadRequest, "only a folder is saved as several files")
	case f != nil && !f.imported:
		return in.saveFile(ctx, request.Files[0], f)
	case in.game != nil:
		version, err := in.apply(ctx, request.Name, request.Files[0])
		return []string{version}, err
	}
	return nil, refuse(http.StatusForbidden, "an imported file is never written")
}

func errChanged(what string) error {
	return refuse(http.StatusConflict, "%s has changed since it was opened", what)
}

func (in *Inspector) saveFile(ctx context.Context, edit fileEdit, f *treeFile) ([]string, error) {
	tree, err := in.admit(ctx, []byte(edit.Text), f)
	if err != nil {
		return nil, err
	}
	// This comes after asking the game, which may take seconds.
	versions, err := writeFiles([]*treeFile{f}, []fileEdit{edit})
	if err != nil {
		return nil, err
	}
	if err := in.reloadUsersOf(ctx, f, tree); err != nil {
		return nil, fmt.Errorf("%s was written, but the game did not take it: %w", f.path, err)
	}
	return versions, nil
}

func (in *Inspector) saveFolder(ctx context.Context, request saveRequest, d *folder) ([]string, error) {
	files, texts := []*treeFile{}, map[string][]byte{}
	for _, edit := range request.Files {
		f := d.file(d.prefix() + edit.Path)
		if !d.holds(f.Name) || texts[f.Name] != nil || len(files) == maxFilesRead {
			return nil, refuse(http.StatusForbidden, "%.200q cannot be a file of the folder %s", edit.Path, d.path)
		}
		if file, err := f.parseVerbatim(f.Name, []byte(edit.Text)); err != nil || len(file.Trees) == 0 && file.Table == nil {
			return nil, cmp.Or(err, fmt.Errorf("%s would hold neither trees nor constants", f.path))
		}
		files, texts[f.Name] = append(files, f), []byte(edit.Text)
	}
	if in.game == nil {
		return writeFiles(files, request.Files)
	}
	root, name := ".", d.Name
	if err := in.inGame(ctx, func(g *game) error {
		root, name = d.asLoadedBy(g.ai)
		return nil
	}); err != nil {
		return nil, err
	}
	fsys, _ := fs.Sub(d.with(texts), root) // the root is a valid path
	trees, err := treefile.LoadFolder(fsys, name)
	if err == nil {
		err = in.refuseErrors(ctx, request.Name, trees...)
	}
	if err != nil {
		return nil, err
	}
	versions, err := writeFiles(files, request.Files)
	if err != nil {
		return nil, err
	}
	// They are read as a watcher reads them, which then finds nothing left to do.
	fsys, _ = fs.Sub(d.FS, root)
	if trees, err = blueprint.LoadFolder(fsys, name); err == nil {
		err = in.inGame(ctx, func(g *game) error { return g.ai.Install(trees...) })
	}
	if err != nil {
		return nil, fmt.Errorf("%s was written, but the game did not take it: %w", d.path, err)
	}
	return versions, nil
}

// writeFiles writes none if any has changed or cannot be written, since one edit may span several.
func writeFiles(files []*treeFile, edits []fileEdit) ([]string, error) {
	versions, changes := []string{}, map[string][]byte{}
	for i, f := range files {
		data := []byte(edits[i].Text)
		old, err := f.bytes()
		switch version := versionOf(old, err); {
		case version != absent && version != edits[i].Version:
			return nil, errChanged(f.path)
		case err != nil && f.folder != nil && exists(f.path): // such as a link that leads nowhere, or out of the root
			return nil, refuse(http.StatusForbidden, "cannot write %s, which cannot be read", f.path)
		case version == absent:
		case edits[i].Unchanged:
			data = old
		case bytes.Contains(old, []byte("\r\n")):
			data = bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
		}
		if versions = append(versions, digest(data)); !bytes.Equal(data, old) {
			changes[f.path] = data
		}
	}
	for _, f := range files {
		if f.folder != nil && isFolder(f.folder.path) {
			_ = os.MkdirAll(filepath.Dir(f.path), 0o777) // writing tells of an error
		}
	}
	if err := treefile.WriteAll(changes); err != nil {
		return nil, refusal{http.StatusInternalServerError, err}
	}
	return versions, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// admit refuses a file that its reader could not open again. The editor opens
// unfinished work, but a game is not left with a file that it cannot load.
func (in *Inspector) admit(ctx context.Context, data []byte, f *treeFile) (*blueprint.Tree, error) {
	if in.game == nil {
		return blueprint.UnmarshalVerbatim(data, f.Name)
	}
	tree, err := blueprint.Unmarshal(data, f.FS, f.Name)
	if err != nil {
		return nil, err
	}
	return tree, in.refuseErrors(ctx, f.document, tree)
}

func (in *Inspector) refuseErrors(ctx context.Context, name string, trees ...*blueprint.Tree) error {
	if !slices.ContainsFunc(trees, func(tree *blueprint.Tree) bool { return tree.Name == name }) {
		return fmt.Errorf("the game knows this tree as %q, so it cannot be renamed here", name)
	}
	catalogue, err := in.currentCatalogue(ctx)
	if err != nil {
		return err
	}
	if problems := checkTrees(trees, catalogue); slices.ContainsFunc(problems, func(p blueprint.Problem) bool { return !p.Warning }) {
		return problems
	}
	return nil
}

// reloadUsersOf reloads the tree that was saved, and those of the other given files that call into its file.
func (in *Inspector) reloadUsersOf(ctx context.Context, written *treeFile, tree *blueprint.Tree) error {
	trees := []*blueprint.Tree{tree}
	for _, f := range in.files {
		if f == written {
			continue
		}
		if caller := f.treeCallingInto(written.path); caller != nil {
			trees = append(trees, caller)
		}
	}
	return in.inGame(ctx, func(g *game) error {
		for _, tree := range trees {
			if g.named(tree.Name) == nil {
				continue
			}
			if err := g.ai.Reload(tree); err != nil {
				return err
			}
		}
		return nil
	})
}

// apply reloads a tree that has no file to be written.
func (in *Inspector) apply(ctx context.Context, name string, edit fileEdit) (version string, _ error) {
	tree, err := blueprint.Unmarshal([]byte(edit.Text), nil, "")
	if err != nil {
		return "", err
	}
	values, err := in.goValues(ctx, name)
	if err != nil {
		return "", err
	}
	var problems blueprint.Problems
	if values.inOrder, problems = values.restore(tree); problems != nil {
		return "", problems
	}
	if err := in.refuseErrors(ctx, name, tree); err != nil {
		return "", err
	}
	err = in.inGame(ctx, func(g *game) error {
		running := g.named(name)
		if running == nil {
			return refuse(http.StatusForbidden, "%.100q is not a native file that the inspector was given, nor a tree that is running", name)
		}
		if running.Blueprint() != values.running || values.version != edit.Version {
			return errChanged("the game's tree")
		}
		if err := g.ai.Reload(tree); err != nil {
			return err
		}
		values.running, values.version = running.Blueprint(), g.versions.current(running).key
		g.goValues[name], version = values, values.version
		return nil
	})
	return version, err
}
