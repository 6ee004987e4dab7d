package blueprint

import (
	"io/fs"
	"path"
	"strings"

	"github.com/archebt/arche-bt/internal/base/jsonfile"
)

var folderLimits = limits{"folder", 8 * treeLimits.files, 8 * treeLimits.bytes, 8 * treeLimits.nodes}

// LoadFolder returns the first tree of each .json file in a folder and below it, in the order of their paths.
// The folder "." is all of fsys. The error, if any, is a [Problems] with the faults of all the files.
//
// It passes over a name that starts with "." or "_", a tree whose root is null, and JSON that has
// neither "name" nor "root", such as a catalogue. Files of constants are checked, used or not.
func LoadFolder(fsys fs.FS, folder string) ([]*Tree, error) {
	l, folder := newLoader(fsys, folderLimits), path.Clean(folder)
	var mains []*Tree
	_ = fs.WalkDir(fsys, folder, func(name string, entry fs.DirEntry, err error) error { // each error is reported here
		fault := ""
		switch {
		case err != nil:
			fault = strings.Replace(jsonfile.Cause(err), "no such file", "no such folder", 1)
		case name == folder && !entry.IsDir():
			fault = "it is not a folder"
		case name != folder && strings.ContainsAny(entry.Name()[:1], "._"):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && isNative(name):
			var main *Tree
			if main, fault = l.readIfOurs(name); main != nil {
				mains = append(mains, main)
			}
		}
		if fault != "" {
			l.tree = nil
			l.report(Source{File: name}, fault)
		}
		if l.isFull() {
			return fs.SkipAll
		}
		return nil
	})
	if l.resolve(mains...); l.problems != nil {
		return nil, l.problems
	}
	trees := []*Tree{}
	for _, main := range mains {
		if main.Root.Kind != "" {
			trees = append(trees, main)
		}
	}
	return trees, nil
}

// readIfOurs reads a file unless it is JSON of another sort.
func (l *loader) readIfOurs(name string) (main *Tree, fault string) {
	top, fault := l.open(name)
	if top != nil && top.Field("name") == nil && top.Field("root") == nil && !holdsConstants(top) {
		return nil, ""
	}
	return l.read(name, top).main, fault
}
