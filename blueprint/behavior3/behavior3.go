// Package behavior3 reads the files of the behavior3 editor: one tree, a
// project, or a .b3 file.
//
// Standard nodes keep their meaning, so Sequence and Priority are reactive.
// Leaves are looked up by name when the tree is compiled, with their properties
// as ports. A project's own composites and decorators need [Map] or [Registered].
// Nodes keep the IDs that the editor gave them, so hot reload follows a node
// wherever it is moved.
package behavior3

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/internal/importer"
	"github.com/archebt/arche-bt/internal/base/suggest"
)

// Load reads the main tree of a file, with the trees that it calls.
//
// The error is a [blueprint.Problems] that lists every node at fault.
func Load(fsys fs.FS, name string, options ...Option) (*blueprint.Tree, error) {
	l := &loader{file: blueprint.Source{File: name}, byID: map[string]*definition{}, custom: map[string]string{}}
	for _, option := range options {
		option(&l.Import)
	}
	if data, err := l.ReadFile(fsys, name); err != nil {
		l.Errorf(l.file, "cannot read %.200q: %v", name, err)
	} else {
		l.parse(data)
	}
	if l.Failed() {
		return l.Finish(nil)
	}
	l.nameTrees()
	main := l.chooseMain()
	if main == nil {
		return l.Finish(nil)
	}
	l.build(main)
	main.catchError()
	return l.Finish(main.tree)
}

// Option changes how [Load] reads a file.
type Option func(*importer.Import)

// Main chooses the tree to load, by its title or id. Without it, that is the only tree that
// no other calls or, of several such, the project's selectedTree.
func Main(title string) Option { return func(im *importer.Import) { im.Main = title } }

// Map says what the nodes of one name are, standard or not. The function gets
// each as a [blueprint.Leaf] with its children, its title and description as the
// note, and its properties as ports: a [blueprint.Text] for a string, a
// json.Number for a number. An error that it returns is listed with the node's place.
func Map(name string, convert func(blueprint.Node) (blueprint.Node, error)) Option {
	return func(im *importer.Import) { im.Map(name, convert) }
}

// Registered says that the plugin has control nodes, scopes or leaves of these
// names, and that the properties of such nodes are their ports.
func Registered(names ...string) Option { return func(im *importer.Import) { im.Register(names) } }

// Trust takes a control node that is neither standard nor mapped for one that is [Registered], with a warning. So too a
// standard name with properties that it does not have. It is for tools that show a tree without its game.
func Trust() Option { return func(im *importer.Import) { im.Trust = true } }

// Warnings has warn called for what is read, but perhaps not as it was meant.
func Warnings(warn func(blueprint.Problem)) Option {
	return func(im *importer.Import) { im.Warn = warn }
}

type loader struct {
	importer.Import
	file     blueprint.Source
	trees    []*definition
	byID     map[string]*definition
	selected string
	// custom holds the category of each node that the project declares.
	custom map[string]string
	// items counts the trees and nodes that were read.
	items int
}

// nameTrees names each tree by its title and, where trees share one, by its id too.
func (l *loader) nameTrees() {
	titles := map[string]int{}
	for _, d := range l.trees {
		titles[d.title]++
	}
	base := path.Base(l.file.File)
	for _, d := range l.trees {
		d.tree.Name = cmp.Or(d.title, d.id, strings.TrimSuffix(base, path.Ext(base)), base)
		if d.title != "" && titles[d.title] > 1 {
			d.tree.Name += " " + d.id
		}
		if l.byID[d.id] != nil {
			l.Errorf(d.tree.Source, "two trees have the id %.60q", d.id)
		} else if d.id != "" {
			l.byID[d.id] = d
		}
	}
}

// chooseMain returns the tree to load, or notes why there is none.
func (l *loader) chooseMain() *definition {
	byName, called := map[string]*definition{}, map[string]bool{}
	for _, d := range l.trees {
		byName[d.tree.Name] = d
		for n := range d.connected() {
			called[n.Name] = true
		}
	}
	if d := cmp.Or(l.byID[l.Main], byName[l.Main]); d != nil {
		return d
	}
	candidates := slices.DeleteFunc(slices.Clone(l.trees), func(d *definition) bool { return called[d.id] })
	if len(candidates) == 0 {
		candidates = l.trees
	}
	switch {
	case l.Main != "":
		l.Errorf(l.file, "there is no tree %.60q%s", l.Main, suggest.Key(l.Main, byName))
	case len(candidates) == 0:
		l.Errorf(l.file, `the file holds no tree: a behavior3 file has "nodes", "trees" or "data"`)
	case len(candidates) == 1:
		return candidates[0]
	default:
		var names []string
		for _, d := range candidates {
			names = append(names, d.tree.Name)
		}
		// That is only the tab which was open in the editor.
		if selected := l.byID[l.selected]; slices.Contains(candidates, selected) {
			l.Warnf(l.file, "the main tree could be any of %s; %.60q is taken, since it is the selectedTree", importer.List(names), selected.tree.Name)
			return selected
		}
		l.Errorf(l.file, "the main tree could be any of %s; choose one by its title", importer.List(names))
	}
	return nil
}

// connected returns the nodes that can be reached from the root.
func (d *definition) connected() map[*spec]bool {
	reached := map[*spec]bool{}
	for ids := []string{d.root}; len(ids) > 0; ids = ids[1:] {
		if n := d.nodes[ids[0]]; n != nil && !reached[n] {
			reached[n], ids = true, append(ids, n.children()...)
		}
	}
	return reached
}
