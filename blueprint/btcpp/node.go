package btcpp

import (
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
	skip   skip
	// ports are the attributes that nothing has taken yet.
	ports map[string]string
	// missing are the attributes that were looked for in vain.
	missing []string
	nodes   []blueprint.Node
}

// build converts a tree, once however often it is called.
func (l *loader) build(d *definition, skip skip) {
	if d.built {
		return
	}
	d.built = true
	l.Tree(d.tree, func() blueprint.Node {
		l.Children(d.source, "BehaviorTree", len(d.children), 1, 1)
		var root blueprint.Node
		for i := range d.children {
			root = l.node(d, d.element, i, skip)
		}
		return root
	})
}

func (l *loader) node(within *definition, parent *element, place int, skip skip) blueprint.Node {
	e := parent.children[place]
	return l.Node(e.source, e.name(), place, len(parent.children), func() blueprint.Node {
		s := &conversion{loader: l, element: e, within: within, skip: skip, ports: maps.Clone(e.attributes)}
		note := s.takeNote()
		s.refuseScripts()
		skip := s.skipBelow()
		for i := range e.children {
			s.nodes = append(s.nodes, l.node(within, e, i, skip))
		}
		n := s.convert(note)
		if n.Note == "" {
			n.Note = note
		}
		return n
	})
}

// name returns the type of node that an element stands for, or the tree that it calls.
func (e *element) name() string {
	if e.isCall() || slices.Contains([]string{"Action", "Condition", "Control", "Decorator"}, e.tag) {
		return e.attributes["ID"]
	}
	return e.tag
}

func (e *element) isCall() bool { return e.tag == "SubTree" || e.tag == "SubTreePlus" }

func (s *conversion) convert(note string) blueprint.Node {
	name := s.name()
	category := s.tag
	if model, declared := s.models[name]; declared && name == s.tag {
		category = model.category
	}
	rule, isStandard := standard[name]
	switch {
	case name == "":
		s.Errorf(s.source, "<%s> needs an ID", s.tag)
	case s.isCall():
		return s.call()
	case s.Maps(name):
		n := s.leaf()
		n.Note = note
		return s.Mapped(s.source, n)
	case isStandard:
		if s.Children(s.source, name, len(s.nodes), rule.least, rule.most) {
			return s.standard(rule)
		}
	case unsupported[name] != "":
		s.Errorf(s.source, "%s is not supported: %s", name, unsupported[name])
	case len(s.nodes) > 0 || category == "Control" || category == "Decorator":
		if importer.Unmapped(&s.Import, s.source, name, standard) {
			return s.leaf()
		}
	case category == "Condition":
		n := s.leaf()
		n.Kind = blueprint.KindCondition
		return n
	case s.format != "4" && category != "Action" && s.trees[name] != nil && !s.Building(s.trees[name].tree):
		return s.call() // format 3 lets a tree's ID stand as a tag
	default:
		return s.leaf()
	}
	return blueprint.Node{}
}

// leaf returns the element as something that is registered with the plugin.
func (s *conversion) leaf() blueprint.Node {
	n := blueprint.Leaf(s.name()).Over(s.nodes...)
	if len(s.ports) > 0 {
		n.Ports = map[string]any{}
	}
	for _, port := range slices.Sorted(maps.Keys(s.ports)) {
		n.Ports[port] = s.argument(port, s.ports[port])
	}
	return n
}

// take removes the first of an attribute's spellings that is given, and returns it with its text.
func (s *conversion) take(spellings ...string) (attribute, text string, given bool) {
	for _, attribute := range spellings {
		if text, given := s.ports[attribute]; given {
			delete(s.ports, attribute)
			return attribute, text, true
		}
	}
	s.missing = append(s.missing, spellings[0])
	return spellings[0], "", false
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

// reserved says of each attribute with an underscore whether it holds a script.
var reserved = map[string]bool{
	"_skipIf": true, "_successIf": true, "_failureIf": true, "_while": true,
	"_onSuccess": true, "_onFailure": true, "_onHalted": true, "_post": true,
	"_autoremap": false, "__autoremap": false, "__shared_blackboard": false,
}

func (s *conversion) refuseScripts() {
	for _, attribute := range slices.Sorted(maps.Keys(s.ports)) {
		isScript, known := reserved[attribute]
		switch {
		case !strings.HasPrefix(attribute, "_"), known && !isScript && s.isCall():
			continue
		case isScript:
			s.Errorf(s.source, "%s is not supported: %s", attribute, noScripts)
		case known:
			s.Errorf(s.source, "%s belongs on a SubTree", attribute)
		default:
			s.Errorf(s.source, "there is no attribute %.60q%s", attribute, suggest.Key(attribute, reserved))
		}
		s.take(attribute)
	}
}
