package btcpp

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

const maxFiles = 1000

// file notes the trees and models of a file and of all that it includes, and
// returns its root element. Includers are those of the files that led to it.
func (l *loader) file(name string, from blueprint.Source, includers []*element) *element {
	l.read[name] = true
	data, err := l.ReadFile(l.fsys, name)
	if err != nil {
		l.Errorf(from, "cannot read %.200q: %v", name, err)
		return nil
	}
	root := l.parse(name, data)
	if root == nil {
		return nil
	}
	if root.tag != "root" {
		l.Errorf(root.source, "the outermost element is <%.60s>, not <root>", root.tag)
		return nil
	}
	format := root.attributes["BTCPP_format"]
	if format != "" && format != "3" && format != "4" {
		l.Errorf(root.source, "BTCPP_format is %.60q, but only formats 3 and 4 can be read", format)
	}
	if len(includers) > 0 {
		format = cmp.Or(format, includers[len(includers)-1].format)
	}
	root.setFormat(format)
	for _, e := range root.children {
		switch e.tag {
		case "include":
			l.include(e, append(includers, root))
		case "BehaviorTree":
			l.define(e)
		case "TreeNodesModel":
			for _, declaration := range e.children {
				l.models[declaration.attributes["ID"]] = modelOf(declaration)
			}
		default:
			l.Errorf(e.source, "<%.60s> does not belong in <root>%s", e.tag,
				suggest.Key(e.tag, map[string]bool{"include": true, "BehaviorTree": true, "TreeNodesModel": true}))
		}
	}
	return root
}

// model is what TreeNodesModel says of a node or subtree.
type model struct {
	category string
	// defaults holds every port, with an empty text if it has no default.
	defaults map[string]string
}

func modelOf(e *element) model {
	m := model{category: e.tag, defaults: map[string]string{}}
	for _, port := range e.children {
		if name := port.attributes["name"]; strings.HasSuffix(port.tag, "_port") && name != "" && name[0] != '_' {
			m.defaults[name] = port.attributes["default"]
		}
	}
	return m
}

func (e *element) setFormat(format string) {
	e.format = format
	for _, child := range e.children {
		child.setFormat(format)
	}
}

func (l *loader) include(e *element, includers []*element) {
	given := strings.ReplaceAll(e.attributes["path"], `\`, "/")
	name := path.Join(path.Dir(e.source.File), given)
	first := slices.IndexFunc(includers, func(root *element) bool { return root.source.File == name })
	switch {
	case l.Stopped():
	case given == "":
		l.Errorf(e.source, "<include> needs a path")
	case e.attributes["ros_pkg"] != "":
		l.Errorf(e.source, "cannot include %.200q from a ROS package; give a relative path", given)
	case path.IsAbs(given) || !fs.ValidPath(name):
		l.Errorf(e.source, "cannot include %.200q: it lies outside the file system given", given)
	case first >= 0:
		var names []string
		for _, root := range includers[first:] {
			names = append(names, root.source.File)
		}
		l.Stopf(e.source, "files include each other in a cycle: %s -> %s", strings.Join(names, " -> "), name)
	case l.read[name]:
	case len(l.read) >= maxFiles:
		l.Stopf(e.source, "the input has more than %d files", maxFiles)
	default:
		l.file(name, e.source, includers)
	}
}

func (l *loader) define(e *element) {
	id := cmp.Or(e.attributes["ID"], strings.TrimSuffix(path.Base(e.source.File), ".xml"))
	if other := l.trees[id]; other != nil {
		l.Errorf(e.source, "tree %.60q is already defined at %s:%d", id, other.source.File, other.source.Line)
		return
	}
	l.trees[id] = &definition{
		element: e, declared: map[string]bool{},
		tree: &blueprint.Tree{Name: id, Note: e.attributes["_description"], Source: e.source},
	}
}

// chooseMain returns the tree to load, or notes why there is none.
func (l *loader) chooseMain(root *element) *definition {
	if id := cmp.Or(l.Main, root.attributes["main_tree_to_execute"]); id != "" {
		if l.trees[id] == nil {
			l.Errorf(root.source, "there is no tree %.60q%s", id, suggest.Key(id, l.trees))
		}
		return l.trees[id]
	}
	called := map[string]bool{}
	var own, included []string
	for id, d := range l.trees {
		d.findCalls(called)
		if d.source.File == root.source.File {
			own = append(own, id)
		} else {
			included = append(included, id)
		}
	}
	if len(own) == 0 {
		own = included
	}
	slices.Sort(own)
	if uncalled := slices.DeleteFunc(slices.Clone(own), func(id string) bool { return called[id] }); len(uncalled) > 0 {
		own = uncalled
	}
	switch len(own) {
	case 0:
		l.Errorf(root.source, "the file has no <BehaviorTree>")
	case 1:
		return l.trees[own[0]]
	default:
		l.Errorf(root.source, "the main tree could be any of %s; name it in main_tree_to_execute", importer.List(own))
	}
	return nil
}

func (e *element) findCalls(called map[string]bool) {
	if e.isCall() {
		called[e.attributes["ID"]] = true
	}
	for _, child := range e.children {
		child.findCalls(called)
	}
}
