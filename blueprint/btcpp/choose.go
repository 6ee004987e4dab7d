package btcpp

import (
	"cmp"
	"maps"
	"slices"

	"github.com/archebt/arche-bt/blueprint/internal/importer"
	"github.com/archebt/arche-bt/internal/base/suggest"
)

const mainAttribute = "main_tree_to_execute"

// chooseMain returns the tree to load, or notes why there is none. It lies in the first file, unless that only serves the others.
func (l *loader) chooseMain(roots []*element) *definition {
	first := roots[0]
	if id := cmp.Or(l.Main, first.attributes[mainAttribute]); id != "" {
		return l.named(id, first)
	}
	called, serves := map[string]bool{}, false
	for _, d := range l.trees {
		l.eachCall(d.element, func(callee *definition) {
			called[callee.id()], serves = true, serves || d.group > 0 && callee.group == 0
		})
	}
	ids := slices.Sorted(maps.Keys(l.trees))
	own := those(ids, func(id string) bool { return l.trees[id].group == 0 })
	if len(own) > 0 && !serves {
		ids = preferring(own, func(id string) bool { return l.trees[id].source.File == first.source.File })
	} else {
		ids = preferring(ids, func(id string) bool {
			return slices.ContainsFunc(roots, func(root *element) bool { return root.attributes[mainAttribute] == id })
		})
	}
	ids = preferring(ids, func(id string) bool { return !called[id] })
	switch ids = preferring(ids, func(id string) bool { return l.trees[id].group > 0 }); len(ids) {
	case 0:
		l.Errorf(first.source, "the file has no <BehaviorTree>")
	case 1:
		return l.trees[ids[0]]
	default:
		l.Errorf(first.source, "the main tree could be any of %s; name it in %s", importer.List(ids), mainAttribute)
	}
	return nil
}

func (l *loader) named(id string, root *element) *definition {
	if l.trees[id] == nil {
		l.Errorf(root.source, "there is no tree %.60q%s", id, suggest.Key(id, l.trees))
	}
	return l.trees[id]
}

func those(ids []string, fits func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !fits(id) })
}

// preferring returns those that fit, or all if none does.
func preferring(ids []string, fits func(string) bool) []string {
	if fitting := those(ids, fits); len(fitting) > 0 {
		return fitting
	}
	return ids
}

func (l *loader) eachCall(e *element, visit func(*definition)) {
	for _, child := range e.children {
		if callee := l.callee(child); callee != nil && (child.isCall() || callee.element != e) {
			visit(callee)
		}
		l.eachCall(child, visit)
	}
}
