package treefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing/fstest"

	"github.com/archebt/arche-bt/blueprint"
)

// Place is where a file lies within the folder that its references cannot leave.
type Place struct {
	// FS is the root folder. Name, and each [blueprint.Source] of the file's trees, is a path in it.
	FS   fs.FS
	Name string
	root string
}

// Find returns the place of a file, which need not exist. See [Options.Root].
func Find(path, root string) (Place, error) {
	candidates := []string{root}
	if root == "" {
		candidates = []string{".", filepath.Dir(path)}
	}
	for _, candidate := range candidates {
		if name, isInside := within(candidate, path); isInside {
			return Place{folder(candidate), filepath.ToSlash(name), candidate}, nil
		}
	}
	return Place{}, blueprint.Problems{{
		Source: blueprint.Source{File: path}, Message: fmt.Sprintf("the file is not within the root folder %q", root),
	}}
}

func within(folder, path string) (name string, isInside bool) {
	from, err1 := filepath.Abs(folder)
	to, err2 := filepath.Abs(path)
	name, err3 := filepath.Rel(from, to)
	return name, errors.Join(err1, err2, err3) == nil && filepath.IsLocal(name)
}

// Locate turns the files of problems with the tree into paths on disk.
// It returns any other error as it is.
func (p Place) Locate(err error) error {
	problems, ok := errors.AsType[blueprint.Problems](err)
	if !ok {
		return err
	}
	problems = slices.Clone(problems)
	for i := range problems {
		source := &problems[i].Source
		if source.File == "" {
			source.File = p.Name
		}
		source.File = filepath.Join(p.root, filepath.FromSlash(source.File))
	}
	return problems
}

// folder is an os.DirFS that not even a symbolic link leads out of.
type folder string

func (f folder) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, fs.ErrInvalid
	}
	// OpenInRoot refuses every absolute link, so it is given a path without links.
	absolute, err := filepath.Abs(string(f))
	if err != nil {
		return nil, err
	}
	root, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return nil, err
	}
	target, err := filepath.EvalSymlinks(filepath.Join(root, filepath.FromSlash(name)))
	if err != nil {
		return nil, err
	}
	name, isInside := within(root, target)
	if !isInside {
		return nil, errors.New("a link leads out of the folder that trees are read from")
	}
	file, err := os.OpenInRoot(root, name)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// Overlay returns a file system that serves some files from memory.
func Overlay(fsys fs.FS, files map[string][]byte) fs.FS { return overlay{fsys, files} }

type overlay struct {
	fs.FS
	files map[string][]byte
}

func (o overlay) Open(name string) (fs.File, error) {
	if data, isHeld := o.files[name]; isHeld {
		return fstest.MapFS{name: {Data: data}}.Open(name)
	}
	return o.FS.Open(name)
}
