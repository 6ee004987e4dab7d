package behavior3

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/internal/importer"
	"github.com/archebt/arche-bt/internal/base/suggest"
)

// conversion is the state of converting one node of the file.
type conversion struct {
	*loader
	*spec
	within *definition
	id     string
	// ports are the properties that nothing has taken yet.
	ports map[string]any
	nodes []blueprint.Node
}

// build converts a tree, once however often it is called.
func (l *loader) build(d *definition) {
	if d.built {
		return
	}
	d.built = true
	initial := literals(d.properties)
	for _, name := range slices.Sorted(maps.Keys(initial)) {
		d.declare(blueprint.Variable{Name: name, Initial: initial[name]})
	}
	l.Tree(d.tree, func() blueprint.Node {
		if d.root == "" {
			l.Errorf(d.tree.Source, "the tree is empty: no node is connected to its root")
			return blueprint.Node{}
		}
		root := l.node(d, d.tree.Source, []string{d.root}, 0)
		d.rounds = d.roundsOf(d.root)
		return root
	})
}

func (d *definition) roundsOf(id string) int {
	if n := d.nodes[id]; n != nil {
		return n.rounds
	}
	return 0
}

func (d *definition) declare(v blueprint.Variable) {
	if !d.declared[v.Name] {
		d.declared[v.Name] = true
		d.tree.Variables = append(d.tree.Variables, v)
	}
}

// node converts the node that has a place among the ids that its parent lists.
func (l *loader) node(within *definition, parent blueprint.Source, ids []string, place int) blueprint.Node {
	id := ids[place]
	found := within.nodes[id]
	switch {
	case l.Stopped():
		return blueprint.Node{}
	case found == nil:
		l.Errorf(parent, "there is no node with the id %.60q%s", id, suggest.Key(id, within.nodes))
		return blueprint.Node{}
	case found.used:
		l.Errorf(parent, "the node %q (%.60s) is below itself or has two parents", id, found.Name)
		return blueprint.Node{}
	}
	found.used = true
	name := found.Name
	if callee := l.byID[name]; callee != nil {
		name = callee.tree.Name
	}
	return l.Node(found.source, name, place, len(ids), func() blueprint.Node {
		s := &conversion{loader: l, spec: found, within: within, id: id, ports: literals(found.Parameters, found.Properties)}
		children := found.children()
		for i := 0; i < len(children) && !l.Stopped(); i++ {
			s.nodes = append(s.nodes, l.node(within, found.source, children, i))
			found.rounds = max(found.rounds, within.roundsOf(children[i]))
		}
		n := s.convert()
		if n.ID == "" { // else a mapping has put a child in the node's place
			n.ID, n.Note = id, cmp.Or(n.Note, s.note())
		}
		return n
	})
}

// uuid matches the ids that the editor gives to trees.
var uuid = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)

func (s *conversion) convert() blueprint.Node {
	declared, isCustom := s.custom[s.Name]
	category := cmp.Or(s.Category, declared)
	rule, isStandard := standard[s.Name]
	leaf := blueprint.Node{Kind: blueprint.KindLeaf, Name: s.Name, Note: s.note(), Children: s.nodes}
	if len(s.ports) > 0 {
		leaf.Ports = s.ports
	}
	switch {
	case s.Name == "":
		s.Errorf(s.source, "the node has no name")
	case s.Maps(s.Name):
		return s.Mapped(s.source, leaf)
	case s.byID[s.Name] != nil:
		return s.call(s.byID[s.Name])
	case category == "tree" || uuid.MatchString(s.Name):
		s.Errorf(s.source, "the tree %.60q with the id %q is not in this file; export the whole project", s.Title, s.Name)
	case isStandard && !isCustom:
		if !s.isReplaced(rule) {
			return s.standard(rule)
		}
	case len(s.nodes) > 0 || category == "composite" || category == "decorator":
		importer.Unmapped(&s.Import, s.source, s.Name, standard)
	case category == "condition":
		leaf.Kind = blueprint.KindCondition
	}
	return leaf
}

func (s *conversion) call(callee *definition) blueprint.Node {
	if !s.Import.Children(s.source, "a subtree", len(s.nodes), 0, 0) || s.Cycle(s.source, callee.tree) {
		return blueprint.Node{}
	}
	s.build(callee)
	s.rounds = callee.rounds
	n := blueprint.Call(callee.tree)
	for _, name := range slices.Sorted(maps.Keys(s.ports)) {
		callee.declare(blueprint.Variable{Name: name})
		n.Ports = s.ports
	}
	if callee.declared[string(errorFlag)] {
		n = n.Bind(string(errorFlag), s.variable(errorFlag))
	}
	return n
}

// variable declares a flag of the importer's own.
func (s *conversion) variable(key blueprint.Key) blueprint.Key {
	s.within.declare(blueprint.Variable{Name: string(key), Type: "bool"})
	return key
}

func (n *spec) children() []string {
	if n.Child != "" {
		return append(slices.Clip(n.Children), n.Child)
	}
	return n.Children
}

func (n *spec) note() string {
	if n.Title == n.Name {
		return n.Description
	}
	return strings.TrimSpace(n.Title + "\n" + n.Description)
}

// literals merges sets of properties. The editor has no way to type a boolean
// or a duration, so a string is parsed as whatever its port needs.
func literals(sets ...map[string]any) map[string]any {
	merged := map[string]any{}
	for _, properties := range sets {
		for name, v := range properties {
			if text, isString := v.(string); isString {
				merged[name] = blueprint.Text(text)
			} else if v != nil {
				merged[name] = v
			}
		}
	}
	return merged
}
