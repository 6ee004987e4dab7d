package inspector

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing/fstest"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/base/jsonfile"
	"github.com/archebt/arche-bt/internal/tools/treefile"
)

// folder is one that the inspector was given. A page has all its trees and constants at once, and may write them.
type folder struct {
	path, absolute string
	treefile.Place
	// files holds the name of each tree's file, for a game. One that can no longer be read keeps its entry.
	files sync.Map
}

// wireFolder has its Path within the root: empty, or else ending in a slash.
type wireFolder struct {
	Path   string `json:"path"`
	Origin string `json:"origin"`
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func newFolder(path, root string) (d *folder, err error) {
	d = &folder{path: path}
	if d.absolute, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	if d.Place, err = treefile.Find(path, root); err != nil {
		return nil, err
	}
	_, err = d.list()
	return d, err
}

func (d *folder) prefix() string { return strings.TrimPrefix(d.Name+"/", "./") }

// isPassedOver follows blueprint.LoadFolder.
func isPassedOver(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
}

// list returns the names of the files that may hold trees or constants.
func (d *folder) list() (names []string, _ error) {
	var size int64
	err := fs.WalkDir(d.FS, d.Name, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && name == d.Name:
			return errors.New(strings.Replace(jsonfile.Cause(err), "no such file", "no such folder", 1))
		case err != nil, name == d.Name: // checking tells of what cannot be read
		case isPassedOver(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case !isPassedOver(entry.Name()) && !entry.IsDir() && isNative(name):
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
			if names = append(names, name); len(names) > maxFilesRead || size > jsonfile.MaxSize {
				return fmt.Errorf("the editor opens at most %d .json files, of %d MiB together; name a folder within this one", maxFilesRead, jsonfile.MaxSize>>20)
			}
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.path, err)
	}
	return names, nil
}

// holds reports whether a file of some name would be listed. One behind a link to a folder is not.
func (d *folder) holds(name string) bool {
	within, isBelow := strings.CutPrefix(name, d.prefix())
	if !isBelow || !fs.ValidPath(within) || !isNative(within) || strings.Contains(within, `\`) || !filepath.IsLocal(within) {
		return false
	}
	for above := path.Dir(within); above != "."; above = path.Dir(above) {
		if info, err := os.Lstat(filepath.Join(d.path, above)); err == nil && !info.IsDir() {
			return false
		}
	}
	return !slices.ContainsFunc(strings.Split(within, "/"), isPassedOver)
}

// file returns one that the folder holds.
func (d *folder) file(name string) *treeFile {
	within := filepath.FromSlash(strings.TrimPrefix(name, d.prefix()))
	f := &treeFile{path: filepath.Join(d.path, within), absolute: filepath.Join(d.absolute, within), Place: d.Place, folder: d}
	f.Name = name
	return f
}

// whole returns the document of the folder itself, which has no file of its own.
func (d *folder) whole(options treefile.Options) *treeFile {
	return &treeFile{document: d.absolute, path: d.path, absolute: d.absolute, options: options, Place: d.Place, folder: d}
}

func (f *treeFile) isWholeFolder() bool { return f.folder != nil && f.Name == f.folder.Name }

// index finds the file of each tree, and returns the trees' names.
func (d *folder) index() (trees []string) {
	names, _ := d.list() // reading tells of an error
	for _, name := range names {
		if file := d.file(name).read(name, ""); len(file.Trees) > 0 {
			d.files.Store(file.Trees[0].Name, name)
			trees = append(trees, file.Trees[0].Name)
		}
	}
	return trees
}

// fileOf returns nil if the folder has no tree of that name.
func (d *folder) fileOf(tree string) *treeFile {
	name, found := d.files.Load(tree)
	if !found {
		return nil
	}
	f := d.file(name.(string))
	f.document = tree
	return f
}

// with returns the root as it would be if some files were written.
func (d *folder) with(texts map[string][]byte) fs.FS {
	names, _ := d.list() // reading tells of an error
	listing := fstest.MapFS{d.Name: {Mode: fs.ModeDir}}
	for _, name := range slices.AppendSeq(names, maps.Keys(texts)) {
		if d.holds(name) {
			listing[name] = &fstest.MapFile{}
		}
	}
	return relisted{treefile.Overlay(d.FS, texts), listing}
}

type relisted struct {
	fs.FS
	listing fstest.MapFS
}

func (r relisted) ReadDir(name string) ([]fs.DirEntry, error) { return r.listing.ReadDir(name) }

// asLoadedBy splits the folder's path where a game's own file system begins.
// A tree knows the name of its file, so one that was read from another root would count as changed.
func (d *folder) asLoadedBy(ai *bttask.Plugin) (root, name string) {
	for _, tree := range ai.Trees() {
		f := d.fileOf(tree.Name())
		if f == nil {
			continue
		}
		above, isTail := strings.CutSuffix("/"+f.Name, "/"+tree.Blueprint().Source.File)
		if rest, isAbove := strings.CutPrefix("/"+d.prefix(), above+"/"); isTail && isAbove {
			return path.Clean("./" + above), path.Clean(rest)
		}
	}
	return ".", d.Name
}
