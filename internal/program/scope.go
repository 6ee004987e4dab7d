package program

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/shape"
	"github.com/archebt/arche-bt/internal/base/suggest"
)

// scope is one call of a tree.
type scope struct {
	tree *blueprint.Tree
	// call is the subtree node, or None for the outermost tree.
	call   Index
	prefix string
	// ids are those of the tree's nodes that are yet to be expanded.
	ids       []string
	variables map[string]*Variable
	// aliases are the variables that the call bound to keys of its caller.
	aliases map[string]blueprint.Key
}

// root is the node on which problems with the scope's variables are reported.
func (s *scope) root() Index { return s.call + 1 }

// arguments are the ports of the call.
func (c *compiler) arguments(s *scope) map[string]any {
	if s.call == None {
		return nil
	}
	return c.Info[s.call].Source.Ports
}

func (c *compiler) declare(s *scope) {
	s.variables, s.aliases = map[string]*Variable{}, map[string]blueprint.Key{}
	arguments := c.arguments(s)
	for _, declared := range s.tree.Variables {
		if declared.Name == "" {
			c.errorf(s.root(), "a variable has no name")
		} else if s.variables[declared.Name] != nil {
			c.errorf(s.root(), "variable %q is declared twice", declared.Name)
		}
		s.variables[declared.Name] = &Variable{ID: s.prefix + declared.Name, Type: c.declaredType(s, declared)}
		if key, bound := arguments[declared.Name].(blueprint.Key); bound {
			s.aliases[declared.Name] = key
		}
	}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		if s.variables[name] == nil {
			c.errorf(s.call, "tree %q has no variable %q%s", s.tree.Name, name,
				suggest.Hint(name, slices.Collect(maps.Keys(s.variables))))
		}
	}
}

// initialise checks a call's arguments, and gives each of its variables a first value.
func (c *compiler) initialise(s *scope) {
	for _, declared := range s.tree.Variables {
		v := s.variables[declared.Name]
		if key, bound := s.aliases[declared.Name]; bound {
			c.bindKey(s.call, blueprint.Port{Name: declared.Name, Type: v.Type}, key)
			continue
		}
		c.Variables = append(c.Variables, v)
		if s.call != None && !declared.Keep {
			c.Nodes[s.call].Locals = append(c.Nodes[s.call].Locals, v)
		}
		if declared.Initial != nil {
			v.Initial = c.literal(s.root(), "variable "+declared.Name, declared.Initial, v.Type)
		}
		if argument, given := c.arguments(s)[declared.Name]; given {
			v.Initial = c.literal(s.call, "argument "+declared.Name, argument, v.Type)
		}
	}
}

// errReported is for a key that leads through a bad argument, which has its own error.
var errReported = errors.New("reported")

// resolve finds what a key names in a scope.
func (c *compiler) resolve(s *scope, key blueprint.Key) (*Key, error) {
	name, path := string(key), ""
	hasPath := false
	if s.variables[name] == nil {
		name, path, hasPath = strings.Cut(name, ".")
	}
	k, err := c.resolveName(s, name)
	if err != nil || !hasPath {
		return k, err
	}
	for part := range strings.SplitSeq(path, ".") {
		if k.Type == nil || k.Type == reflect.TypeFor[shape.Opaque]() { // only the game knows its fields
			return &Key{}, nil
		}
		offset, t, err := c.field(k.Type, part)
		if err != nil {
			return nil, err
		}
		k.Offset, k.Type = k.Offset+offset, t
	}
	return k, nil
}

func (c *compiler) resolveName(s *scope, name string) (*Key, error) {
	if outer, bound := s.aliases[name]; bound {
		k, err := c.resolve(c.scopes[s.call], outer)
		if err != nil {
			return nil, errReported
		}
		return k, nil
	}
	if v := s.variables[name]; v != nil {
		return &Key{Variable: v, Type: v.Type}, nil
	}
	if c.catalogue == nil && name != "" {
		return &Key{}, nil
	}
	var found *Key
	known := slices.Collect(maps.Keys(s.variables))
	for i, component := range c.components() {
		known = append(known, component.Name)
		if component.Name != name {
			continue
		}
		if found != nil {
			return nil, fmt.Errorf("two components are called %q: %v and %v", name, found.Type, component.Type)
		}
		found = &Key{Component: i, Type: component.Type}
	}
	if found == nil {
		return nil, fmt.Errorf("%q is neither a variable nor a registered component%s", name, suggest.Hint(name, known))
	}
	return found, nil
}

func (c *compiler) components() []blueprint.ComponentInfo {
	if c.catalogue == nil {
		return nil
	}
	return c.catalogue.Components
}

// field finds an exported field, which may be promoted, but not through a pointer.
func (c *compiler) field(t reflect.Type, name string) (offset uintptr, _ reflect.Type, _ error) {
	if t.Kind() != reflect.Struct {
		return 0, nil, fmt.Errorf("%s is not a struct, so it has no field %q", c.typeName(t), name)
	}
	f, found := t.FieldByName(name)
	if !found || !f.IsExported() {
		var known []string
		for _, f := range reflect.VisibleFields(t) {
			if f.IsExported() {
				known = append(known, f.Name)
			}
		}
		return 0, nil, fmt.Errorf("%s has no exported field %q%s", c.typeName(t), name, suggest.Hint(name, known))
	}
	for _, index := range f.Index {
		if t.Kind() != reflect.Struct {
			return 0, nil, fmt.Errorf("field %q lies behind a pointer", name)
		}
		offset, t = offset+t.Field(index).Offset, t.Field(index).Type
	}
	return offset, t, nil
}
