// Package treefile opens a tree file on disk, in whichever format it is.
package treefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/behavior3"
	"github.com/archebt/arche-bt/blueprint/btcpp"
	"github.com/archebt/arche-bt/internal/base/jsonfile"
	"github.com/archebt/arche-bt/internal/base/suggest"
)

// Format is a kind of tree file.
type Format string

// The formats. Only Native can be written.
const (
	Native    Format = "arche-bt"
	BTCPP     Format = "BehaviorTree.CPP"
	Behavior3 Format = "behavior3"
)

// Options say how to read a file. The zero value will do.
type Options struct {
	// Root is the folder that references to other files cannot leave. If empty,
	// it is the working directory if the file lies below that, or else the file's folder.
	Root string
	// Main names the tree to read from a file that holds several.
	Main string
	// Registered names the project's own control nodes in an imported file.
	Registered []string
}

// File is a tree and where it came from.
type File struct {
	Tree   *blueprint.Tree
	Format Format
	// FS is the root folder. Name, and each [blueprint.Source] of the tree, is a path in it.
	FS   fs.FS
	Name string
	root string
}

// Open reads the tree at a path. The error is a [blueprint.Problems] with paths on disk.
func Open(path string, options Options) (*File, error) {
	data, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	f := &File{Format: detect(path, data)}
	if f.root, f.Name, err = split(path, options.Root); err != nil {
		return nil, blueprint.Problems{{Source: blueprint.Source{File: path}, Message: err.Error()}}
	}
	f.FS = folder(f.root)
	// The path may be a pipe, which can be read only once.
	fsys := overlay{f.FS, fstest.MapFS{f.Name: {Data: data}}}
	switch f.Format {
	case BTCPP:
		f.Tree, err = btcpp.Load(fsys, f.Name, btcpp.Main(options.Main), btcpp.Registered(options.Registered...))
	case Behavior3:
		f.Tree, err = behavior3.Load(fsys, f.Name, behavior3.Main(options.Main), behavior3.Registered(options.Registered...))
	case Native:
		if f.Tree, err = blueprint.Load(fsys, f.Name); err == nil && options.Main != "" {
			f.Tree, err = choose(f.Tree, options.Main)
		}
	}
	if err != nil {
		return nil, f.Locate(err)
	}
	return f, nil
}

// ReadFile returns the bytes of a file that the user named, up to one more than
// any reader accepts. The error is a [blueprint.Problems].
func ReadFile(path string) (data []byte, err error) {
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, jsonfile.MaxSize+1))
	}
	if err != nil {
		return nil, blueprint.Problems{{Source: blueprint.Source{File: path}, Message: jsonfile.Cause(err)}}
	}
	return data, nil
}

// Locate turns the files of problems with the tree into paths on disk.
// It returns any other error as it is.
func (f *File) Locate(err error) error {
	problems, ok := errors.AsType[blueprint.Problems](err)
	if !ok {
		return err
	}
	problems = slices.Clone(problems)
	for i := range problems {
		source := &problems[i].Source
		if source.File == "" {
			source.File = f.Name
		}
		source.File = filepath.Join(f.root, filepath.FromSlash(source.File))
	}
	return problems
}

// detect leaves what is in no format to the native reader, which says what is wrong.
func detect(path string, data []byte) Format {
	data = bytes.TrimSpace(jsonfile.TrimMark(data))
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case extension == ".b3":
		return Behavior3
	case bytes.HasPrefix(data, []byte("<")) && !bytes.HasPrefix(data, []byte(jsonfile.ConflictMarker)),
		extension == ".xml" && !bytes.HasPrefix(data, []byte("{")):
		return BTCPP
	}
	var top struct{ Version, Nodes, Trees, Data json.RawMessage }
	if json.Unmarshal(data, &top) == nil && string(top.Version) != "1" && (top.Nodes != nil || top.Trees != nil || top.Data != nil) {
		return Behavior3
	}
	return Native
}

// split returns the root folder, and the file's name within it.
func split(path, root string) (_, name string, _ error) {
	for _, candidate := range []string{root, ".", filepath.Dir(path)} {
		if candidate == "" {
			continue
		}
		from, err1 := filepath.Abs(candidate)
		to, err2 := filepath.Abs(path)
		relative, err3 := filepath.Rel(from, to)
		if errors.Join(err1, err2, err3) == nil && filepath.IsLocal(relative) {
			return candidate, filepath.ToSlash(relative), nil
		}
		if root != "" {
			break
		}
	}
	return "", "", fmt.Errorf("the file is not within the root folder %q", root)
}

func choose(main *blueprint.Tree, name string) (*blueprint.Tree, error) {
	var names []string
	for _, tree := range append([]*blueprint.Tree{main}, main.Subtrees...) {
		if tree.Name == name {
			return tree, nil
		}
		names = append(names, tree.Name)
	}
	return nil, blueprint.Problems{{Message: fmt.Sprintf("there is no tree %.60q%s", name, suggest.Hint(name, names))}}
}

// folder is an os.DirFS that not even a symbolic link leads out of.
type folder string

func (f folder) Open(name string) (fs.File, error) {
	file, err := os.OpenInRoot(string(f), filepath.FromSlash(name))
	if err != nil {
		return nil, err
	}
	return file, nil
}

// overlay serves some files from memory.
type overlay struct {
	fs.FS
	files fstest.MapFS
}

func (o overlay) Open(name string) (fs.File, error) {
	if o.files[name] != nil {
		return o.files.Open(name)
	}
	return o.FS.Open(name)
}
