package btcpp

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/suggest"
)

const maxFiles = 1000

// files reads the first and those that go with it, and returns their root elements.
func (l *loader) files(first string) (roots []*element) {
	for _, name := range append([]string{first}, slices.Sorted(slices.Values(l.others))...) {
		switch at := (blueprint.Source{File: name}); {
		case l.Stopped() || l.read[name]:
		case len(l.read) >= maxFiles:
			l.Stopf(at, "the input has more than %d files", maxFiles)
		default:
			roots = append(roots, l.file(name, at, nil))
			l.group++
		}
	}
	return roots
}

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
	if format == "" {
		format = root.evidentFormat()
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
				if id := declaration.attributes["ID"]; l.group == 0 || l.models[id].category == "" {
					l.models[id] = modelOf(declaration)
				}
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
	outputs  map[string]bool
}

func modelOf(e *element) model {
	m := model{category: e.tag, defaults: map[string]string{}, outputs: map[string]bool{}}
	for _, port := range e.children {
		if name := port.attributes["name"]; strings.HasSuffix(port.tag, "_port") && name != "" && name[0] != '_' {
			m.defaults[name], m.outputs[name] = port.attributes["default"], port.tag == "output_port"
		}
	}
	return m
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

func (e *element) id() string {
	return cmp.Or(e.attributes["ID"], strings.TrimSuffix(path.Base(e.source.File), ".xml"))
}

// define notes a tree. Files that are read together may each have one by an ID, such as Main, if no tree calls that in doubt.
func (l *loader) define(e *element) {
	d := &definition{element: e, group: l.group, has: map[string]bool{}, passed: map[string]string{}}
	switch other := l.trees[e.id()]; {
	case other == nil:
		l.trees[e.id()] = d
	case other.group == d.group:
		l.Errorf(e.source, "tree %.60q is already defined at %s:%d", e.id(), other.source.File, other.source.Line)
	case other.group > 0:
		other.rival = e
	}
}
