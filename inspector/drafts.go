package inspector

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"

	"github.com/archebt/arche-bt/internal/tools/treefile"
)

// A page keeps its unsaved work in the browser, which ties it to one address and one profile.
// The editor of a file keeps a copy in the user's cache folder, and never looks into it.

type draftRequest struct {
	Name, ID string
	// Draft is absent to delete the one of that ID.
	Draft json.RawMessage
}

func (in *Inspector) draftFolder(document string) (string, error) {
	if in.file(document) == nil {
		return "", in.errNoDocument(document)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", refusal{http.StatusInternalServerError, err}
	}
	return filepath.Join(cache, "arche-bt", "drafts", digest([]byte(document))), nil
}

func (in *Inspector) drafts(_ context.Context, request struct{ Name string }) ([]json.RawMessage, error) {
	folder, err := in.draftFolder(request.Name)
	if err != nil {
		return nil, err
	}
	drafts := []json.RawMessage{}
	names, _ := fs.Glob(os.DirFS(folder), "*.json") // the pattern is valid
	for _, name := range names {
		if data, err := os.ReadFile(filepath.Join(folder, name)); err == nil && json.Valid(data) {
			drafts = append(drafts, data)
		}
	}
	return drafts, nil
}

func (in *Inspector) keepDraft(_ context.Context, request draftRequest) (struct{}, error) {
	folder, err := in.draftFolder(request.Name)
	if err != nil {
		return struct{}{}, err
	}
	path := filepath.Join(folder, digest([]byte(request.ID))+".json")
	if request.Draft == nil {
		if err = os.Remove(path); errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
	} else if err = os.MkdirAll(folder, 0o700); err == nil {
		err = treefile.Write(path, request.Draft)
	}
	if err != nil {
		return struct{}{}, refusal{http.StatusInternalServerError, err}
	}
	return struct{}{}, nil
}
