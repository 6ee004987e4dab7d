package btcpp

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/internal/importer"
	"github.com/archebt/arche-bt/internal/base/suggest"
)

// conversion is the state of turning one element into a node.
type conversion struct {
	*loader
	*element
	within *definition
	// ports are the attributes that nothing has taken yet.
	ports map[string]string
	// rereading, if not empty, is true while the pre-conditions of the first child are not to be read.
	rereading blueprint.Key
}

// child converts one, so that it answers a skip as it is told.
func (s *conversion) child(place int, k skip) blueprint.Node {
	e := s.children[place]
	return s.Node(e.source, e.name(), place, len(s.children), func() blueprint.Node {
		child := &conversion{loader: s.loader, element: e, within: s.within, ports: maps.Clone(e.attributes)}
		note, c := child.takeNote(), child.takeConditions()
		child.dropReserved()
		for attribute, test := range c.tests {
			if place == 0 && s.rereading != "" {
				c.tests[attribute] = blueprint.Sequence(expr("!%s", s.rereading), test)
			}
		}
		return child.guarded(c, k, func(k skip) blueprint.Node {
			n := child.convert(k, note)
			if n.Note == "" {
				n.Note = note
			}
			return n
		})
	})
}

func (s *conversion) all(k skip) (nodes []blueprint.Node) {
	for place := range s.children {
		nodes = append(nodes, s.child(place, k))
	}
	return nodes
}

// name returns the type of node that an element stands for, or the tree that it calls.
func (e *element) name() string {
	if e.isCall() || slices.Contains([]string{"Action", "Condition", "Control", "Decorator"}, e.tag) {
		return e.attributes["ID"]
	}
	return e.tag
}

func (e *element) isCall() bool { return e.tag == "SubTree" || e.tag == "SubTreePlus" }

func (e *element) given(attribute string) bool {
	_, given := e.attributes[attribute]
	return given
}

// category is Action, Condition, Control or Decorator, if the file says so.
func (l *loader) category(e *element) string {
	if model, declared := l.models[e.name()]; declared && e.name() == e.tag {
		return model.category
	}
	return e.tag
}

func (s *conversion) convert(k skip, note string) blueprint.Node {
	name, category := s.name(), s.category(s.element)
	r, hasStandardName := s.rules[name]
	switch _, isStandard := s.rule(s.element); {
	case name == "":
		s.Errorf(s.source, "<%s> needs an ID", s.tag)
	case s.isCall():
		return s.call(k)
	case s.Maps(name):
		n := s.leaf()
		if n.Note = note; s.isDraft {
			return n
		}
		return s.Mapped(s.source, n)
	case isStandard:
		if s.Children(s.source, name, len(s.children), r.least, r.most) {
			return r.convert(s, k)
		}
	case hasStandardName:
		foreign := r.foreignAttribute(s.element)
		s.Replaced(s.source, name, fmt.Sprintf("%s has no attribute %.60q", name, foreign), suggest.Hint(foreign, r.attributes))
		return s.leaf()
	case unsupported[name] != "":
		s.Errorf(s.source, "%s is not supported: %s", name, unsupported[name])
	case len(s.children) > 0 || category == "Control" || category == "Decorator":
		if !s.isDraft { // the search for a hint is dear
			importer.Unmapped(&s.Import, s.source, name, s.rules)
		}
		return s.leaf()
	case category == "Condition":
		n := s.leaf()
		n.Kind = blueprint.KindCondition
		return n
	case s.callee(s.element) != nil && !s.Building(s.trees[name].tree):
		return s.call(k)
	default:
		return s.leaf()
	}
	s.all(k) // for their problems
	return blueprint.Node{}
}

// leaf returns the element as something that is registered with the plugin.
func (s *conversion) leaf() blueprint.Node {
	if i := slices.IndexFunc(s.children, s.canBeSkipped); i >= 0 {
		s.doubt(s.children[i].source, "this node can be skipped, which its parent %s would take for success; "+
			"to say that it is, put it in a Sequence before an AlwaysSuccess", s.name())
	}
	n := blueprint.Leaf(s.name()).Over(s.all(skip{})...)
	for _, port := range slices.Sorted(maps.Keys(s.ports)) {
		if argument := s.portArgument(port, s.ports[port]); argument != nil {
			if n.Ports == nil {
				n.Ports = map[string]any{}
			}
			n.Ports[port] = argument
		}
	}
	return n
}

// doubt refuses what would not run faithfully, but lets a tool show it.
func (s *conversion) doubt(at blueprint.Source, format string, args ...any) {
	if s.Trust {
		s.Warnf(at, format, args...)
	} else {
		s.Errorf(at, format, args...)
	}
}

func (s *conversion) has(attribute string) bool {
	_, given := s.ports[attribute]
	return given
}

// take removes the first of an attribute's spellings that is given, and returns it with its text.
func (s *conversion) take(spellings ...string) (attribute, text string, given bool) {
	i := slices.IndexFunc(spellings, s.has)
	if i < 0 {
		return spellings[0], "", false
	}
	attribute, text = spellings[i], s.ports[spellings[i]]
	delete(s.ports, attribute)
	if other := slices.IndexFunc(spellings, s.has); other >= 0 {
		s.Errorf(s.source, "%s and %s are two spellings of one attribute", attribute, spellings[other])
	}
	return attribute, text, true
}

// takeNote takes the attributes that have no bearing on what the node does.
func (s *conversion) takeNote() string {
	var lines []string
	for _, attribute := range []string{"name", "_description"} {
		if _, text, _ := s.take(attribute); text != "" && text != s.name() {
			lines = append(lines, text)
		}
	}
	for _, attribute := range []string{"ID", "_uid", "_fullpath", "_fullPath"} {
		s.take(attribute)
	}
	return strings.Join(lines, "\n")
}

// dropReserved takes the other attributes with an underscore, which are no ports. Version 4 ignores them.
func (s *conversion) dropReserved() {
	remappings := []string{"_autoremap", "__autoremap", "__shared_blackboard"}
	if s.format == "4" {
		remappings = remappings[:1]
	}
	for _, attribute := range slices.Sorted(maps.Keys(s.ports)) {
		isRemapping := slices.Contains(remappings, attribute)
		if !strings.HasPrefix(attribute, "_") || isRemapping && (s.isCall() || s.callee(s.element) != nil) {
			continue
		}
		if s.take(attribute); s.isDraft {
			continue
		}
		switch hint := suggest.Hint(attribute, slices.Concat(scripted, remappings)); {
		case isRemapping:
			s.Warnf(s.source, "%s has no effect here: it belongs on a SubTree", attribute)
		case s.format == "3":
			s.Errorf(s.source, "there is no attribute %.60q in format 3%s", attribute, hint)
		case hint != "" || attribute == "__shared_blackboard":
			s.Warnf(s.source, "the attribute %.60q has no effect in format 4%s", attribute, hint)
		}
	}
}
