// Package btcpp reads the XML of BehaviorTree.CPP, formats 3 and 4.
//
// Standard nodes keep the meaning that they have in BehaviorTree.CPP 4, frame
// for frame. Leaves are looked up by name when the tree is compiled, and
// blackboard entries become variables. A project's own control nodes need [Map]
// or [Registered]. Whatever cannot be run faithfully, such as a script, is an error.
package btcpp

import (
	"io/fs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/internal/importer"
)

// Load reads the main tree of a file, with the trees that it calls.
// Includes are found relative to the including file, and only within fsys.
//
// The error is a [blueprint.Problems] that lists every node at fault.
func Load(fsys fs.FS, name string, options ...Option) (*blueprint.Tree, error) {
	l := &loader{
		fsys: fsys, read: map[string]bool{},
		trees: map[string]*definition{}, models: map[string]model{},
		entries: map[entry]*value{},
	}
	for _, option := range options {
		option(&l.Import)
	}
	root := l.file(name, blueprint.Source{File: name}, nil)
	if l.Failed() {
		return l.Finish(nil)
	}
	if l.main = l.chooseMain(root); l.main == nil {
		return l.Finish(nil)
	}
	l.build(l.main, neverSkipped)
	l.convertLiterals()
	return l.Finish(l.main.tree)
}

// Option changes how [Load] reads a file.
type Option func(*importer.Import)

// Main chooses the tree to load, by its ID. Without it, that is the file's
// main_tree_to_execute, or else the only tree of the file that no other calls.
func Main(id string) Option { return func(im *importer.Import) { im.Main = id } }

// Map says what the nodes of one name are, standard or not. The function gets
// each as a [blueprint.Leaf] with its children, and with its attributes as ports
// that hold a [blueprint.Text] or a [blueprint.Key]. An error that it returns
// is listed with the node's place.
func Map(name string, convert func(blueprint.Node) (blueprint.Node, error)) Option {
	return func(im *importer.Import) { im.Map(name, convert) }
}

// Registered says that the plugin has control nodes, scopes or leaves of these
// names, and that the attributes of such nodes are their ports.
func Registered(names ...string) Option { return func(im *importer.Import) { im.Register(names) } }

// Trust takes a control node that is neither standard nor mapped for one that is [Registered], with a warning. So too a
// standard name with attributes that it does not have. It is for tools that show a tree without its game.
func Trust() Option { return func(im *importer.Import) { im.Trust = true } }

// Warnings has warn called for what is read, but perhaps not as it was meant.
func Warnings(warn func(blueprint.Problem)) Option {
	return func(im *importer.Import) { im.Warn = warn }
}

type loader struct {
	importer.Import
	fsys fs.FS
	// read holds the files that have been read, and elements counts what was in them.
	read     map[string]bool
	elements int

	trees map[string]*definition
	// models are the declarations in TreeNodesModel, by ID.
	models map[string]model
	main   *definition

	entries  map[entry]*value
	literals []literal
}

// definition is a BehaviorTree element.
type definition struct {
	*element
	tree     *blueprint.Tree
	built    bool
	isCalled bool
	declared map[string]bool
}
