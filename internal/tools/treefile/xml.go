package treefile

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/btcpp"
)

// loadXML reads a file with those that were named beside it. If that leaves a tree missing, and a root was given, it may lie in any file there.
func (f *File) loadXML(fsys fs.FS, options Options) (*blueprint.Tree, error) {
	tree, err := f.loadXMLWith(fsys, options, options.With)
	if err != nil && options.Root != "" && len(options.With) == 0 && strings.Contains(err.Error(), "there is no tree") {
		f.Warnings = nil
		return f.loadXMLWith(fsys, options, XMLBelow(options.Root))
	}
	return tree, err
}

func (f *File) loadXMLWith(fsys fs.FS, options Options, others []string) (*blueprint.Tree, error) {
	given := []btcpp.Option{btcpp.Main(options.Main), btcpp.Registered(options.Registered...), btcpp.Warnings(f.warn), btcpp.Catalogue(options.catalogue)}
	for _, path := range others {
		name, isInside := within(f.root, path)
		if !isInside {
			return nil, blueprint.Problems{{Message: fmt.Sprintf("%q is not within the root folder %q", path, f.root)}}
		}
		given = append(given, btcpp.With(filepath.ToSlash(name)))
	}
	if options.trust {
		given = append(given, btcpp.Trust())
	}
	return btcpp.Load(fsys, f.Name, given...)
}

// IsXML goes by the name alone.
func IsXML(path string) bool { return strings.EqualFold(filepath.Ext(path), ".xml") }

// XMLBelow returns the paths of the files of BehaviorTree.CPP below a folder. Other XML, such as a ROS package's, is left out.
func XMLBelow(root string) (paths []string) {
	_ = fs.WalkDir(folder(root), ".", func(name string, _ fs.DirEntry, _ error) error {
		path := filepath.Join(root, filepath.FromSlash(name))
		if !IsXML(name) {
			return nil
		} else if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			return nil
		}
		// One that cannot be read is kept, so that its error is told.
		if data, err := ReadFile(path); err != nil || bytes.Contains(data, []byte("<root")) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}
