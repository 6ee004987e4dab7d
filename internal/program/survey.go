package program

import (
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
)

// Given is what one port of a node is given, in one call of its tree.
type Given struct {
	Tree *blueprint.Tree
	Node *blueprint.Node
	Port string
	// Type is that of the key or expression, or else the one that the literal suggests. It is nil if nothing says.
	Type reflect.Type
	// Err says why a key or expression means nothing with this catalogue.
	Err error
}

// Survey types the arguments of all nodes, and the variables of the outermost tree, without fitting them to ports.
// It is for tools that supply what a catalogue lacks. The tree must be within the limits.
func Survey(tree *blueprint.Tree, catalogue *blueprint.Catalogue) (all []Given, variables map[string]reflect.Type) {
	c := newCompiler(catalogue)
	defer func() {
		if len(c.faults) >= maxFaults {
			_ = recover()
		}
	}()
	c.expandTree(tree, None)
	c.inferTypes()
	for i := range Index(len(c.Insts)) {
		for _, port := range slices.Sorted(maps.Keys(c.given(i))) {
			all = append(all, c.survey(i, port))
		}
	}
	variables = map[string]reflect.Type{}
	for name, v := range c.calls[0].variables {
		if v.Type != anyType {
			variables[name] = v.Type
		}
	}
	return all, variables
}

func (c *compiler) survey(i Index, port string) Given {
	g := Given{Tree: c.Info[i].Tree, Node: c.Info[i].Source, Port: port}
	var o *Operand
	argument := c.given(i)[port]
	text := reflect.ValueOf(argument)
	if key, isKey := argument.(blueprint.Key); isKey {
		o, g.Err = c.resolve(c.scopes[i], key)
	} else if isExpression(argument) || g.Node.Kind == blueprint.KindExpr && text.Kind() == reflect.String {
		o, g.Err = c.expression(c.scopes[i], text.String())
	} else {
		g.Type = SuggestedType(argument)
	}
	if errors.Is(g.Err, errReported) {
		g.Err = nil
	} else if g.Err == nil && o != nil && o.Type != anyType {
		g.Type = o.Type
	}
	return g
}

// SuggestedType returns the type that a variable would take from a literal, or nil.
func SuggestedType(literal any) reflect.Type { return suggestedType(literal) }
