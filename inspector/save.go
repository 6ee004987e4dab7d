package inspector

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/check"
	"github.com/archebt/arche-bt/internal/tools/treefile"
)

type saveRequest struct {
	Name string
	// Version is the one that the page means to replace.
	Version string
	Text    string
	// Unchanged lets a file that someone laid out by hand stay so.
	Unchanged bool
}

type saved struct {
	Version string `json:"version"`
}

// save writes a document's file, if it has one that may be written, and reloads the agents that run it.
func (in *Inspector) save(ctx context.Context, request saveRequest) (saved, error) {
	in.saving.Lock()
	defer in.saving.Unlock()
	switch f := in.file(request.Name); {
	case f != nil && !f.imported:
		return in.saveFile(ctx, request, f)
	case in.game != nil:
		return in.apply(ctx, request)
	case f == nil:
		return saved{}, in.errNoDocument(request.Name)
	}
	return saved{}, refuse(http.StatusForbidden, "an imported file is never written")
}

func errChanged(what string) error {
	return refuse(http.StatusConflict, "%s has changed since it was opened", what)
}

func (in *Inspector) saveFile(ctx context.Context, request saveRequest, f *treeFile) (saved, error) {
	data := []byte(request.Text)
	tree, err := in.admit(ctx, data, f)
	if err != nil {
		return saved{}, err
	}
	// This comes after asking the game, which may take seconds.
	old, err := f.bytes()
	switch version := versionOf(old, err); {
	case version == absent:
	case version != request.Version:
		return saved{}, errChanged(f.path)
	case request.Unchanged:
		data = old
	case bytes.Contains(old, []byte("\r\n")):
		data = bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	}
	if !bytes.Equal(data, old) {
		if err := treefile.Write(f.path, data); err != nil {
			return saved{}, refusal{http.StatusInternalServerError, err}
		}
	}
	if err := in.reloadUsersOf(ctx, f, tree); err != nil {
		return saved{}, fmt.Errorf("%s was written, but the game did not take it: %w", f.path, err)
	}
	return saved{digest(data)}, nil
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

func (in *Inspector) refuseErrors(ctx context.Context, name string, tree *blueprint.Tree) error {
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
func (in *Inspector) apply(ctx context.Context, request saveRequest) (result saved, err error) {
	tree, err := blueprint.Unmarshal([]byte(request.Text), nil, "")
	if err != nil {
		return result, err
	}
	values, err := in.goValues(ctx, request.Name)
	if err != nil {
		return result, err
	}
	var problems blueprint.Problems
	if values.inOrder, problems = values.restore(tree); problems != nil {
		return result, problems
	}
	if err := in.refuseErrors(ctx, request.Name, tree); err != nil {
		return result, err
	}
	err = in.inGame(ctx, func(g *game) error {
		running := g.named(request.Name)
		if running == nil {
			return refuse(http.StatusForbidden, "%.100q is not a native file that the inspector was given, nor a tree that is running", request.Name)
		}
		if running.Blueprint() != values.running || values.version != request.Version {
			return errChanged("the game's tree")
		}
		if err := g.ai.Reload(tree); err != nil {
			return err
		}
		values.running, values.version = running.Blueprint(), g.versions.current(running).key
		g.goValues[request.Name], result.Version = values, values.version
		return nil
	})
	return result, err
}
