package blueprint

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/base/jsonfile"
	"github.com/archebt/arche-bt/internal/base/suggest"
)

// limits bound all the files that one call reads.
type limits struct {
	of                  string
	files, bytes, nodes int
}

var treeLimits = limits{"tree", 256, jsonfile.MaxSize, grammar.MaxNodes}

// Load reads a tree from a JSON file, with the files that it calls into or takes constants from.
// It opens nothing outside fsys. The error, if any, is a [Problems].
//
// Load checks the notation only. A tree with an empty sequence or an edge to
// nowhere loads, so that an editor can hold it; compiling reports such faults.
//
// See also [Marshal], [Watch] and [LoadFolder].
func Load(fsys fs.FS, name string) (*Tree, error) {
	data, err := jsonfile.Read(fsys, name)
	if err != nil {
		return nil, Problems{{Source: Source{File: name}, Message: jsonfile.Cause(err)}}
	}
	return Unmarshal(data, fsys, name)
}

// Unmarshal is [Load] with the contents of the file given, as from an editor that
// has not saved yet. If the tree names no other file, fsys may be nil.
func Unmarshal(data []byte, fsys fs.FS, name string) (*Tree, error) {
	l := newLoader(fsys, treeLimits)
	tree := l.readMain(name, data)
	if l.resolve(tree); l.problems != nil {
		return nil, l.problems
	}
	return tree, nil
}

// UnmarshalVerbatim reads one file for an editor, which must give back unchanged what
// it does not touch. It follows no call and interprets no value, so the tree cannot
// be compiled: each port, initial value and constant is a [encoding/json.RawMessage], and
// the Tree of a call holds only the name and, in its Source, the file that the call gives.
// Each tree has only the [Constants] that it lists itself, and of a file's only the name as given.
func UnmarshalVerbatim(data []byte, name string) (*Tree, error) {
	l := newLoader(nil, treeLimits)
	l.verbatim = true
	tree := l.readMain(name, data)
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
	fsys  fs.FS
	most  limits
	files map[string]*file
	calls []pendingCall
	uses  []pendingConstants
	// bytes and nodes count across all files.
	bytes, nodes int
	verbatim     bool
}

// file holds trees or constants, or neither if it is bad.
type file struct {
	main      *Tree
	trees     map[string]*Tree
	constants *Constants
}

// pendingCall is a subtree node whose tree may not have been read yet.
type pendingCall struct {
	node         *Node
	caller       *Tree
	callee, file string
}

func newLoader(fsys fs.FS, most limits) *loader {
	return &loader{fsys: fsys, most: most, files: map[string]*file{}}
}

func (l *loader) readMain(name string, data []byte) *Tree {
	f := l.read(name, l.parse(name, data))
	if f.constants != nil {
		l.report(Source{File: name}, "the file holds constants, not a tree")
	}
	return f.main
}

// resolve follows all references to other files, and checks the calls that some trees lead to.
func (l *loader) resolve(mains ...*Tree) {
	// Following a reference may read a file, which adds more of them.
	for len(l.calls)+len(l.uses) > 0 && !l.isFull() {
		calls, uses := l.calls, l.uses
		l.calls, l.uses = nil, nil
		for i := 0; i < len(calls) && !l.isFull(); i++ {
			l.link(calls[i])
		}
		for i := 0; i < len(uses) && !l.isFull(); i++ {
			l.fill(uses[i])
		}
	}
	if l.problems == nil {
		l.refuseCycles(mains...)
	}
}

func (l *loader) link(call pendingCall) {
	if call.file == "" {
		call.node.Tree = l.files[call.node.Source.File].trees[call.callee]
		return
	}
	f, fault := l.follow(call.node.Source.File, call.file, "only a .json tree file can be called into")
	switch call.node.Tree = f.trees[call.callee]; {
	case f.constants != nil:
		fault = "it holds constants, not trees"
	case f.trees != nil && call.node.Tree == nil:
		fault = fmt.Sprintf("it has no tree %.60q%s", call.callee, suggest.Key(call.callee, f.trees))
	}
	if fault != "" {
		l.reportAt(call.caller, call.node, fmt.Sprintf("file %.200q: %s", call.file, fault))
	}
}

// follow returns the file that another refers to, and says why if it cannot be opened.
func (l *loader) follow(from, reference, notJSON string) (_ file, fault string) {
	switch name := path.Join(path.Dir(from), reference); {
	case strings.Contains(reference, `\`):
		return file{}, "write a path with / between folders"
	case path.IsAbs(reference) || !fs.ValidPath(name) || l.fsys == nil:
		return file{}, "it lies outside the folder that trees are read from"
	case !isNative(name):
		return file{}, notJSON
	case l.files[name] != nil:
		return *l.files[name], ""
	default:
		top, fault := l.open(name)
		return *l.read(name, top), fault
	}
}

// open parses a further file, and says why if it cannot be read.
func (l *loader) open(name string) (_ *jsonfile.Value, fault string) {
	if len(l.files) >= l.most.files {
		return nil, fmt.Sprintf("a %s may be read from at most %d files", l.most.of, l.most.files)
	}
	data, err := jsonfile.Read(l.fsys, name)
	if err != nil {
		return nil, jsonfile.Cause(err) + l.nearestFile(name)
	}
	if l.bytes+len(data) > l.most.bytes {
		return nil, fmt.Sprintf("the %s's files are larger than %d MiB together", l.most.of, l.most.bytes>>20)
	}
	return l.parse(name, data), ""
}

// parse returns nil for what is not JSON.
func (l *loader) parse(name string, data []byte) *jsonfile.Value {
	l.bytes += len(data)
	l.tree = nil
	top, err := jsonfile.Parse(data)
	if err != nil {
		l.report(Source{name, err.Line}, err.Message)
		return nil
	}
	return top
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
