// Package btcpp reads the XML of BehaviorTree.CPP, formats 3 and 4.
//
// Standard nodes keep the meaning that they have in BehaviorTree.CPP, frame for frame. Leaves are looked up
// by name when the tree is compiled, blackboard entries become variables, and scripts become expressions.
// A project's own control nodes need [Catalogue], [Map] or [Registered]. Whatever cannot be run faithfully is an error.
package btcpp

import (
	"io/fs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/btcpp/internal/script"
	"github.com/archebt/arche-bt/blueprint/internal/importer"
)

// Load reads the main tree of a file, with the trees that it calls.
// Includes are found relative to the including file, and only within fsys.
//
// The error is a [blueprint.Problems] that lists every node at fault.
func Load(fsys fs.FS, name string, options ...Option) (*blueprint.Tree, error) {
	l := &loader{
		fsys: fsys, rules: standard, read: map[string]bool{}, trees: map[string]*definition{}, models: map[string]model{},
		game:    game{enums: blueprint.Constants{Values: map[string]any{}}, kept: map[string]keptEntry{}},
		entries: map[entry]*value{}, names: map[string]naming{}, skippable: map[*element]bool{}, parsed: map[string][]*script.Node{},
	}
	for _, option := range options {
		option(l)
	}
	l.readCatalogue()
	roots := l.files(name)
	if l.Failed() {
		return l.Finish(nil)
	}
	if l.main = l.chooseMain(roots); l.main == nil {
		return l.Finish(nil)
	}
	l.convert()
	return l.Finish(l.main.tree)
}

// Option changes how [Load] reads a file.
type Option func(*loader)

// Main chooses the tree to load, by its ID. Without it, that is the file's
// main_tree_to_execute, or else the only tree of the file that no other calls.
func Main(id string) Option { return func(l *loader) { l.Main = id } }

// Map says what the nodes of one name are, standard or not. The function gets
// each as a [blueprint.Leaf] with its children, and with its attributes as ports
// that hold a [blueprint.Text] or a [blueprint.Key]. An error that it returns
// is listed with the node's place.
func Map(name string, convert func(blueprint.Node) (blueprint.Node, error)) Option {
	return func(l *loader) { l.Map(name, convert) }
}

// Registered says that the plugin has control nodes, scopes or leaves of these
// names, and that the attributes of such nodes are their ports.
func Registered(names ...string) Option { return func(l *loader) { l.Register(names) } }

// Trust takes a control node that is neither standard nor mapped for one that is [Registered], with a warning. So too a
// standard name with attributes that it does not have. It is for tools that show a tree without its game.
func Trust() Option { return func(l *loader) { l.Trust = true } }

// Warnings has warn called for what is read, but perhaps not as it was meant.
func Warnings(warn func(blueprint.Problem)) Option {
	return func(l *loader) { l.Warn = warn }
}

// With reads more files, as a program registers them, so that the trees of each may call those of the others
// without an <include>. Their order does not matter. Of trees with one ID, that of the file given to [Load] counts.
func With(names ...string) Option { return func(l *loader) { l.others = append(l.others, names...) } }

// Catalogue tells what the game has registered: its control nodes, the types and directions of its ports, and its
// constants, which serve as enums. The fields of a component or resource named Blackboard are the entries that
// the game writes: battery_level is Blackboard.BatteryLevel.
func Catalogue(catalogue *blueprint.Catalogue) Option {
	return func(l *loader) { l.catalogue = catalogue }
}

// Enums gives scripts and Switch nodes some names for numbers.
func Enums(members map[string]int) Option {
	return func(l *loader) {
		for name, number := range members {
			l.enums.Values[name] = number
		}
	}
}

// Entry says that the game keeps an entry of the main tree at a key, such as "Battery.Level".
func Entry(name string, key blueprint.Key) Option {
	return func(l *loader) { l.kept[name] = keptEntry{key: key} }
}

type loader struct {
	importer.Import
	game
	pass
	fsys   fs.FS
	others []string
	// rules is the table of standard nodes, which its own converters cannot name.
	rules map[string]rule
	// read holds the files that have been read, and elements counts what was in them.
	read     map[string]bool
	elements int
	// group counts the files that were asked for, each with what it includes.
	group int

	trees map[string]*definition
	// models are the declarations in TreeNodesModel, by ID.
	models map[string]model
	main   *definition

	// These outlast a pass.
	entries   map[entry]*value
	names     map[string]naming
	skippable map[*element]bool
	parsed    map[string][]*script.Node
}
