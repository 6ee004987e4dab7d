package btcpp

import (
	"maps"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/suggest"
)

// call converts a SubTree. Each way in which an entry can reach the callee's
// blackboard becomes an argument: by name, by autoremapping, or as a global.
func (s *conversion) call() blueprint.Node {
	callee := s.trees[s.name()]
	if callee == nil {
		s.Errorf(s.source, "there is no tree %q%s", s.name(), suggest.Key(s.name(), s.trees))
		return blueprint.Node{}
	}
	if !s.Children(s.source, "SubTree", len(s.nodes), 0, 0) || s.Cycle(s.source, callee.tree) {
		return blueprint.Node{}
	}
	callee.isCalled = true
	s.build(callee, unlikeEither)

	bareKeys := s.hasBareKeys()
	shared, automatic := s.flag("__shared_blackboard", false), s.flag("_autoremap", false)
	automatic = s.flag("__autoremap", false) || automatic
	if shared {
		clear(s.ports) // with one blackboard for both, format 3 has nothing to remap
	} else if s.format == "4" && !automatic {
		s.addDefaults()
	}

	arguments := map[string]any{}
	for _, port := range slices.Sorted(maps.Keys(s.ports)) {
		callee.declare(port)
		text := s.ports[port]
		if _, isPointer := pointer(port, text); !isPointer && bareKeys && text != "" {
			text = "{" + text + "}"
		}
		arguments[port] = s.argument(port, text)
	}
	for _, v := range callee.tree.Variables {
		if s.Stopped() {
			break
		}
		isGlobal, isPrivate := strings.HasPrefix(v.Name, "@"), strings.HasPrefix(v.Name, "_")
		if arguments[v.Name] == nil && (isGlobal || shared || automatic && !isPrivate) {
			arguments[v.Name] = s.key(v.Name)
			s.Repeat(s.source, v.Name)
		}
		if arguments[v.Name] != nil {
			s.flow(arguments, v.Name, entry{callee, blueprint.Key(v.Name)})
		}
	}
	s.Grow(s.source, len(callee.tree.Variables))

	n := blueprint.Call(callee.tree)
	if len(arguments) > 0 {
		n.Ports = arguments
	}
	return n
}

// hasBareKeys reports whether an attribute without braces names an entry, as
// on the SubTree of format 3, rather than being a literal.
func (s *conversion) hasBareKeys() bool {
	if _, isNew := s.ports["_autoremap"]; isNew || s.format == "4" || s.tag == "SubTreePlus" {
		return false
	}
	var braced, bare bool
	for port, text := range s.ports {
		_, isPointer := pointer(port, text)
		braced = braced || isPointer
		bare = bare || !isPointer && !strings.HasPrefix(port, "_")
	}
	if braced && bare && s.format == "" {
		s.Errorf(s.source, "an attribute without braces names an entry in format 3, but is a literal in format 4; "+
			"give <root> a BTCPP_format to say which is meant")
	}
	return true
}

// addDefaults gives the ports that the callee's model declares and the call leaves out.
func (s *conversion) addDefaults() {
	model := s.models[s.name()]
	if model.category != "SubTree" || s.Stopped() {
		return
	}
	for _, port := range slices.Sorted(maps.Keys(model.defaults)) {
		if _, given := s.ports[port]; given {
			continue
		}
		s.Repeat(s.source, port)
		s.Repeat(s.source, model.defaults[port])
		if s.ports[port] = model.defaults[port]; s.ports[port] == "" {
			s.Errorf(s.source, "port %.60q must be given: its declaration in TreeNodesModel has no default", port)
		}
	}
}
