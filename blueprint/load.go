package blueprint

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/archebt/arche-bt/internal/base/jsonfile"
	"github.com/archebt/arche-bt/internal/base/suggest"
)

// maxFiles bounds the files that one tree is read from.
const maxFiles = 256

// Load reads a tree from a JSON file, with the files that it calls into.
// It opens nothing outside fsys. The error, if any, is a [Problems].
//
// Load checks the notation only. A tree with an empty sequence or an edge to
// nowhere loads, so that an editor can hold it; compiling reports such faults.
//
// See also [Marshal] and [Watch].
func Load(fsys fs.FS, name string) (*Tree, error) {
	data, err := jsonfile.Read(fsys, name)
	if err != nil {
		return nil, Problems{{Source: Source{File: name}, Message: jsonfile.Cause(err)}}
	}
	return Unmarshal(data, fsys, name)
}

// Unmarshal is [Load] with the contents of the file given, as from an editor that
// has not saved yet. If the tree calls into no other file, fsys may be nil.
func Unmarshal(data []byte, fsys fs.FS, name string) (*Tree, error) {
	l := &loader{fsys: fsys, files: map[string]map[string]*Tree{}}
	tree := l.read(name, data)
	// Linking a call may read a file, which adds more calls.
	for i := 0; i < len(l.calls) && !l.isFull(); i++ {
		l.link(l.calls[i])
	}
	if l.problems == nil {
		l.refuseCycles(tree)
	}
	if l.problems != nil {
		return nil, l.problems
	}
	return tree, nil
}

// UnmarshalVerbatim reads one file for an editor, which must give back unchanged what
// it does not touch. It follows no call and interprets no value, so the tree cannot
// be compiled: each port and initial value is a [encoding/json.RawMessage], and the
// Tree of a call holds only the name and, in its Source, the file that the call gives.
func UnmarshalVerbatim(data []byte, name string) (*Tree, error) {
	l := &loader{files: map[string]map[string]*Tree{}, verbatim: true}
	tree := l.read(name, data)
	if l.problems != nil {
		return nil, l.problems
	}
	for _, call := range l.calls {
		call.node.Tree = &Tree{Name: call.callee, Source: Source{File: call.file}}
	}
	return tree, nil
}

type loader struct {
	trail
	fsys fs.FS
	// files holds the trees of each file by name; nil for a file that is bad.
	files map[string]map[string]*Tree
	calls []pendingCall
	// bytes and nodes count across all files.
	bytes, nodes int
	verbatim     bool
}

// pendingCall is a subtree node whose tree may not have been read yet.
type pendingCall struct {
	node         *Node
	caller       *Tree
	callee, file string
}

func (l *loader) link(call pendingCall) {
	name := call.node.Source.File
	if call.file == "" {
		call.node.Tree = l.files[name][call.callee]
		return
	}
	name = path.Join(path.Dir(name), call.file)
	var fault string
	switch _, known := l.files[name]; {
	case strings.Contains(call.file, `\`):
		fault = "write a path with / between folders"
	case path.IsAbs(call.file) || !fs.ValidPath(name) || l.fsys == nil:
		fault = "it lies outside the folder that trees are read from"
	case !isNative(name):
		fault = "only a .json tree file can be called into"
	case !known:
		fault = l.open(name)
	}
	trees := l.files[name]
	if call.node.Tree = trees[call.callee]; fault == "" && trees != nil && call.node.Tree == nil {
		fault = fmt.Sprintf("it has no tree %.60q%s", call.callee, suggest.Key(call.callee, trees))
	}
	if fault != "" {
		l.reportAt(call.caller, call.node, fmt.Sprintf("file %.200q: %s", call.file, fault))
	}
}

// open reads a further file, and says why if it cannot.
func (l *loader) open(name string) (fault string) {
	l.files[name] = nil
	if len(l.files) > maxFiles {
		return fmt.Sprintf("a tree may be read from at most %d files", maxFiles)
	}
	data, err := jsonfile.Read(l.fsys, name)
	if err != nil {
		return jsonfile.Cause(err) + l.nearestFile(name)
	}
	if l.bytes+len(data) > jsonfile.MaxSize {
		return fmt.Sprintf("the tree's files are larger than %d MiB together", jsonfile.MaxSize>>20)
	}
	l.read(name, data)
	return ""
}

func (l *loader) nearestFile(name string) string {
	entries, _ := fs.ReadDir(l.fsys, path.Dir(name)) // without them there is just no hint
	var others []string
	for _, entry := range entries {
		if entry.Name() != path.Base(name) {
			others = append(others, entry.Name())
		}
	}
	return suggest.Hint(path.Base(name), others)
}

func isNative(file string) bool { return strings.EqualFold(path.Ext(file), ".json") }
