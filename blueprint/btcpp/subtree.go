package btcpp

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/suggest"
)

// callee returns the tree that an element calls, if any. Format 3 lets a tree's ID stand as a tag.
func (l *loader) callee(e *element) *definition {
	_, isStandard := l.rules[e.name()]
	isLeaf := slices.Contains([]string{"Action", "Condition", "Control", "Decorator"}, l.category(e)) || l.Maps(e.name())
	if e.isCall() || e.format != "4" && len(e.children) == 0 && !isStandard && !isLeaf {
		return l.trees[e.name()]
	}
	return nil
}

// call converts a SubTree. A callee that is skipped succeeds, and counts that if any of its calls has to know.
func (s *conversion) call(k skip) blueprint.Node {
	callee := s.trees[s.name()]
	if callee == nil {
		s.Errorf(s.source, "there is no tree %q%s", s.name(), suggest.Key(s.name(), s.trees))
		return blueprint.Node{}
	}
	if !s.Children(s.source, "SubTree", len(s.children), 0, 0) || s.Cycle(s.source, callee.tree) {
		return blueprint.Node{}
	}
	callee.countsSkips = callee.countsSkips || k != skip{} && s.skipsWithin(s.element)
	s.build(callee)
	s.within.rounds = max(s.within.rounds, callee.rounds)
	n := blueprint.Call(callee.tree)
	if arguments := s.arguments(callee); len(arguments) > 0 {
		n.Ports = arguments
	}
	return s.retell(k, false, 1, func(k skip) blueprint.Node {
		if k.count != "" {
			return n.Bind(string(callee.skip.count), k.count)
		}
		return n
	})
}

// arguments has one for each way in which an entry can reach the callee's blackboard: by name, by autoremapping, or as a global.
func (s *conversion) arguments(callee *definition) map[string]any {
	hasBareKeys := !s.has("_autoremap") && s.format != "4" && s.tag != "SubTreePlus"
	shared, automatic := s.flag("__shared_blackboard", false), s.flag("_autoremap", false)
	withPrivate := s.flag("__autoremap", false) || shared
	if shared {
		clear(s.ports) // with one blackboard for both, format 3 has nothing to remap
	} else if s.format == "4" && !automatic {
		s.addDefaults()
	}

	arguments := map[string]any{}
	for _, port := range slices.Sorted(maps.Keys(s.ports)) {
		callee.declare(port)
		callee.has[port], s.names[port] = true, s.names[port]|written
		text := s.ports[port]
		if _, isPointer := s.pointer(port, text); !isPointer && hasBareKeys && s.namesEntry(port, text) {
			arguments[port] = s.keyOnTrust(text)
		} else {
			arguments[port] = s.argument(port, text)
		}
	}
	for _, v := range callee.tree.Variables {
		if s.Stopped() || !callee.declared[v.Name] {
			continue
		}
		name := cmp.Or(callee.globals[v.Name], v.Name)
		isGlobal, isPrivate := strings.HasPrefix(name, "@"), strings.HasPrefix(name, "_")
		if arguments[v.Name] == nil && (isGlobal || withPrivate || automatic && !isPrivate) {
			arguments[v.Name] = s.key(name)
			s.Repeat(s.source, v.Name)
		}
		if arguments[v.Name] != nil {
			s.flow(arguments, v.Name, entry{callee, blueprint.Key(v.Name)})
		}
	}
	s.Grow(s.source, len(callee.tree.Variables))
	return arguments
}

var likeName = regexp.MustCompile(`^[\pL_][\pL\pN_./-]*$`)

// namesEntry reports whether an attribute without braces names an entry, as on the SubTree of format 3,
// or is a literal, as in format 4. In a file that may be of either, it names one that the caller has.
func (s *conversion) namesEntry(port, text string) bool {
	if text == "" || s.format == "3" || !s.isCall() {
		return text != ""
	}
	// What one subtree writes, another may read.
	passage := s.name() + " " + port
	if first := s.within.passed[text]; first == "" {
		s.within.passed[text] = passage
	} else if first != passage && likeName.MatchString(text) {
		s.within.has[text] = true
	}
	if _, isKept := s.keptByGame(text, true); s.within.has[text] || isKept {
		return true
	}
	if likeName.MatchString(text) {
		s.Errorf(s.source, "%s=%.60q names an entry in format 3, but is a literal in format 4, and nothing else here uses such an entry; "+
			"give <root> a BTCPP_format to say which is meant", port, text)
	}
	return false
}

// addDefaults gives the ports that the callee's model declares and the call leaves out.
func (s *conversion) addDefaults() {
	model := s.models[s.name()]
	if model.category != "SubTree" || s.Stopped() {
		return
	}
	for _, port := range slices.Sorted(maps.Keys(model.defaults)) {
		if s.has(port) {
			continue
		}
		s.Repeat(s.source, port)
		s.Repeat(s.source, model.defaults[port])
		if s.ports[port] = model.defaults[port]; s.ports[port] == "" {
			s.Errorf(s.source, "port %.60q must be given: its declaration in TreeNodesModel has no default", port)
		}
	}
}
