package inspector

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/check"
)

type saved struct {
	Version string `json:"version"`
}

// save writes a document's file, if it has one that may be written, and reloads the agents that run it.
func (in *Inspector) save(ctx context.Context, d document) (saved, error) {
	in.saving.Lock()
	defer in.saving.Unlock()
	f := in.file(d.Name)
	if f == nil {
		return in.apply(ctx, d)
	}
	contents, err := f.read()
	switch {
	case err == nil && !contents.writable:
		return in.apply(ctx, d)
	case f.version() != d.Version:
		return saved{}, errChanged(f.path)
	case err != nil:
		return saved{}, err
	}
	return in.saveFile(ctx, d, f, contents)
}

func errChanged(what string) error {
	return refuse(http.StatusConflict, "%s has changed since it was opened", what)
}

func (in *Inspector) saveFile(ctx context.Context, d document, f *treeFile, old fileContents) (saved, error) {
	tree, err := d.tree(old.name, &in.originals, false)
	if err != nil {
		return saved{}, err
	}
	data, err := blueprint.Marshal(tree)
	if err != nil {
		return saved{}, err
	}
	// What is checked and run is what the next start of the game will load.
	if tree, err = blueprint.Unmarshal(data, old.fsys, old.name); err != nil {
		return saved{}, err
	}
	if err := in.refuseErrors(ctx, d.Name, tree); err != nil {
		return saved{}, err
	}
	// A file that someone laid out by hand stays so until its meaning changes.
	version := d.Version
	if before, _ := blueprint.Marshal(old.tree); !bytes.Equal(before, data) {
		// Asking the game may have taken seconds.
		if f.version() != d.Version {
			return saved{}, errChanged(f.path)
		}
		if err := f.write(data); err != nil {
			return saved{}, err
		}
		version = digest(data)
	}
	if err := in.reloadUsersOf(ctx, f, tree); err != nil {
		return saved{}, fmt.Errorf("%s was written, but the game did not take it: %w", f.path, err)
	}
	return saved{version}, nil
}

// refuseErrors keeps a game from being left with a file that it cannot load.
// Without a game, unfinished work may be saved.
func (in *Inspector) refuseErrors(ctx context.Context, name string, tree *blueprint.Tree) error {
	if in.game == nil {
		return nil
	}
	if tree.Name != name {
		return fmt.Errorf("the game knows this tree as %q, so it cannot be renamed here", name)
	}
	catalogue, err := in.currentCatalogue(ctx)
	if err != nil {
		return err
	}
	if problems := check.Tree(tree, catalogue); slices.ContainsFunc(problems, func(p blueprint.Problem) bool { return !p.Warning }) {
		return problems
	}
	return nil
}

// reloadUsersOf reloads the tree that was saved, and those of the other given files that call into its file.
func (in *Inspector) reloadUsersOf(ctx context.Context, written *treeFile, tree *blueprint.Tree) error {
	trees := []*blueprint.Tree{tree}
	for _, f := range in.files {
		// A file that does not load has its error shown when it is opened.
		if contents, err := f.read(); err == nil && f != *written && contents.callsInto(written.path) {
			trees = append(trees, contents.tree)
		}
	}
	return in.inGame(ctx, func(g *game) error {
		for _, tree := range trees {
			if g.tree(tree.Name) == nil {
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
func (in *Inspector) apply(ctx context.Context, d document) (result saved, err error) {
	refused := refuse(http.StatusForbidden, "%.100q is not a native file that the inspector was given, nor a tree that is running", d.Name)
	if in.game == nil {
		return result, refused
	}
	tree, err := d.tree("", &in.originals, false)
	if err != nil {
		return result, err
	}
	if err := in.refuseErrors(ctx, d.Name, tree); err != nil {
		return result, err
	}
	err = in.inGame(ctx, func(g *game) error {
		switch running := g.tree(d.Name); {
		case running == nil:
			return refused
		case digest([]byte(running.String())) != d.Version:
			return errChanged("the game's tree")
		}
		result.Version = digest([]byte(tree.String()))
		return g.ai.Reload(tree)
	})
	return result, err
}
