// Package treefile opens a tree file on disk, in whichever format it is, and replaces one safely.
package treefile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/behavior3"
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
	// With holds the paths of XML files whose trees that of an XML file may call.
	With []string
	// trust takes any other control node for one of the project's too, with a warning.
	trust     bool
	catalogue *blueprint.Catalogue
}

// WithControlNodes adds to Registered what a game has registered that takes children. With no catalogue, all such nodes are taken on trust.
func (o Options) WithControlNodes(catalogue *blueprint.Catalogue) Options {
	if o.trust, o.catalogue = catalogue == nil, catalogue; o.trust {
		return o
	}
	for _, leaf := range catalogue.Leaves {
		if leaf.Kind == blueprint.KindControl || leaf.Kind == blueprint.KindScope {
			o.Registered = append(slices.Clip(o.Registered), leaf.Name)
		}
	}
	return o
}

// File is a tree and where it came from.
type File struct {
	Tree   *blueprint.Tree
	Format Format
	// Warnings are an importer's.
	Warnings blueprint.Problems
	Place
}

// Open reads the tree at a path. The error is a [blueprint.Problems] with paths on disk.
func Open(path string, options Options) (*File, error) {
	data, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	f := &File{Format: Detect(path, data)}
	if f.Place, err = Find(path, options.Root); err != nil {
		return nil, err
	}
	// The path may be a pipe, which can be read only once.
	fsys := Overlay(f.FS, map[string][]byte{f.Name: data})
	switch f.Format {
	case BTCPP:
		f.Tree, err = f.loadXML(fsys, options)
	case Behavior3:
		given := []behavior3.Option{behavior3.Main(options.Main), behavior3.Registered(options.Registered...), behavior3.Warnings(f.warn)}
		if options.trust {
			given = append(given, behavior3.Trust())
		}
		f.Tree, err = behavior3.Load(fsys, f.Name, given...)
	case Native:
		if f.Tree, err = blueprint.Load(fsys, f.Name); err == nil {
			f.Tree, err = Choose(f.Tree, options.Main)
		}
	}
	if err != nil {
		return nil, f.Locate(err)
	}
	return f, nil
}

func (f *File) warn(warning blueprint.Problem) { f.Warnings = append(f.Warnings, warning) }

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

// Detect tells a file's format. It leaves what is in none to the native reader, which says what is wrong.
func Detect(path string, data []byte) Format {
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

// Choose returns the tree of a native file that has a name, or the main one for no name.
func Choose(main *blueprint.Tree, name string) (*blueprint.Tree, error) {
	var names []string
	for _, tree := range append([]*blueprint.Tree{main}, main.Subtrees...) {
		if tree.Name == name || name == "" {
			return tree, nil
		}
		names = append(names, tree.Name)
	}
	return nil, blueprint.Problems{{Message: fmt.Sprintf("there is no tree %.60q%s", name, suggest.Hint(name, names))}}
}
