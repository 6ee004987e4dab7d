package program

import (
	"maps"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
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
	return c.given(s.call)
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
				suggest.Key(name, s.variables))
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
		if argument, given := c.arguments(s)[declared.Name]; isExpression(argument) {
			operand := c.bind(s.call, blueprint.Port{Name: declared.Name, Type: v.Type, Input: true}, argument)
			c.Info[s.call].Arguments = append(c.Info[s.call].Arguments, Argument{Name: declared.Name, Operand: operand, Variable: v})
		} else if given {
			v.Initial = c.sharedLiteral(s.call, "argument "+declared.Name, argument, v.Type)
		}
	}
}
