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
	for i, declared := range s.tree.Variables {
		if c.variable = &s.tree.Variables[i]; declared.Name == "" {
			c.errorf(s.root(), "a variable has no name")
		} else if s.variables[declared.Name] != nil {
			c.errorf(s.root(), "variable %q is declared twice", declared.Name)
		}
		s.variables[declared.Name] = &Variable{ID: s.prefix + declared.Name, name: declared.Name, Type: c.declaredType(s, declared)}
		if key, bound := arguments[declared.Name].(blueprint.Key); bound {
			s.aliases[declared.Name] = key
		}
	}
	c.variable = nil
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		if s.variables[name] == nil {
			c.errorf(s.call, "tree %q has no variable %q%s", s.tree.Name, name,
				suggest.Hint(name, slices.Collect(maps.Keys(s.variables))))
		}
	}
}

// initialise checks a call's arguments, and gives each of its variables a first value.
func (c *compiler) initialise(s *scope) {
	for i, declared := range s.tree.Variables {
		v := s.variables[declared.Name]
		if key, bound := s.aliases[declared.Name]; bound {
			c.bindKey(s.call, blueprint.Port{Name: declared.Name, Type: v.Type}, key)
			continue
		}
		c.Variables, c.variableByID[v.ID] = append(c.Variables, v), v
		if v.call = s.call; declared.Keep {
			v.call = None
		}
		if declared.Initial != nil {
			c.variable = &s.tree.Variables[i]
			v.Initial = c.sharedLiteral(s.root(), "variable "+declared.Name, declared.Initial, v.Type)
			c.variable = nil
		}
		if argument, given := c.arguments(s)[declared.Name]; given {
			v.Initial = c.sharedLiteral(s.call, "argument "+declared.Name, argument, v.Type)
		}
	}
}

// errReported is for a key that leads through a bad argument, which has its own error.
var errReported = errors.New("reported")

// resolve finds what a key names in a scope.
func (c *compiler) resolve(s *scope, key blueprint.Key) (*Operand, error) {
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
			return &Operand{Source: Unknown}, nil
		}
		offset, t, err := c.field(k.Type, part)
		if err != nil {
			return nil, err
		}
		k.Offset, k.Type = k.Offset+offset, t
	}
	return k, nil
}

func (c *compiler) resolveName(s *scope, name string) (*Operand, error) {
	if outer, bound := s.aliases[name]; bound {
		k, err := c.resolve(c.scopes[s.call], outer)
		if err != nil {
			return nil, errReported
		}
		return k, nil
	}
	if v := s.variables[name]; v != nil {
		return &Operand{Source: InVariable, Variable: v, Type: v.Type}, nil
	}
	if c.catalogue == nil && name != "" {
		return &Operand{Source: Unknown}, nil
	}
	switch found := c.components[name]; len(found) {
	case 0:
		return nil, &unknownName{name, s, c}
	case 1:
		return &Operand{Source: InComponent, Component: found[0], Type: c.catalogue.Components[found[0]].Type}, nil
	default:
		all := c.catalogue.Components
		return nil, fmt.Errorf("two components are called %q: %v and %v", name, all[found[0]].Type, all[found[1]].Type)
	}
}

// unknownName puts off the search for a suggestion, since type inference never reads its errors.
type unknownName struct {
	name  string
	scope *scope
	*compiler
}

func (e *unknownName) Error() string {
	known := slices.AppendSeq(slices.Collect(maps.Keys(e.scope.variables)), maps.Keys(e.components))
	return fmt.Sprintf("%q is neither a variable nor a registered component%s", e.name, suggest.Hint(e.name, known))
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
