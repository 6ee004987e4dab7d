package importer

import (
	"cmp"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/suggest"
)

// Map makes convert responsible for the nodes of this name.
func (im *Import) Map(name string, convert func(blueprint.Node) (blueprint.Node, error)) {
	if im.mappings == nil {
		im.mappings = map[string]func(blueprint.Node) (blueprint.Node, error){}
	}
	im.mappings[name] = convert
}

// Register leaves the nodes of these names to the plugin.
func (im *Import) Register(names []string) {
	for _, name := range names {
		im.Map(name, func(n blueprint.Node) (blueprint.Node, error) { return n, nil })
	}
}

// Maps reports whether the caller has said what nodes of this name are.
func (im *Import) Maps(name string) bool { return im.mappings[name] != nil }

// Mapped returns what the caller makes of a node as the file has it.
func (im *Import) Mapped(at blueprint.Source, n blueprint.Node) blueprint.Node {
	if im.stopped {
		return n
	}
	mapped, err := im.mappings[n.Name](n)
	if err != nil {
		im.Errorf(at, "%v", err)
	}
	return mapped
}

// Unmapped notes a control node or decorator that is neither standard nor mapped,
// and reports whether it is taken on trust. Then it is a leaf with children.
func Unmapped[V any](im *Import, at blueprint.Source, name string, standard map[string]V) (trusted bool) {
	hint := ""
	if im.warnings < MaxProblems { // each costs a search
		hint = cmp.Or(suggest.Key(name, im.mappings), suggest.Key(name, standard))
	}
	if im.Trust {
		im.Warnf(at, "control node %q is not standard, and is taken for one of the project's own%s", name, hint)
	} else {
		im.Errorf(at, "control node %q is not supported and has no mapping%s", name, hint)
	}
	return im.Trust
}

// Replaced is [Unmapped] for a node with a standard name, and a property that suggests that the project has replaced it.
// The fault says which, and the hint is that of package suggest.
func (im *Import) Replaced(at blueprint.Source, name, fault, hint string) (trusted bool) {
	if im.Trust {
		im.Warnf(at, "%s, so this is taken for a %s of the project's own%s", fault, name, hint)
	} else {
		im.Errorf(at, "%s, and a %s of the project's own needs a mapping%s", fault, name, hint)
	}
	return im.Trust
}

// Children reports whether a standard node has as many children as it takes, and notes it if not.
func (im *Import) Children(at blueprint.Source, name string, have, least, most int) bool {
	switch {
	case least <= have && have <= most:
		return true
	case most == 0:
		im.Errorf(at, "%s takes no children, but has %d", name, have)
	case have == 0 && least == 1:
		im.Errorf(at, "%s is empty: it needs a child", name)
	case most == 1:
		im.Errorf(at, "%s takes one child, but has %d", name, have)
	default:
		im.Errorf(at, "%s takes %d to %d children, but has %d", name, least, most, have)
	}
	return false
}
