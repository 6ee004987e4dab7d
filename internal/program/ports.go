package program

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/base/suggest"
	"github.com/archebt/arche-bt/internal/base/value"
)

// portsOf returns the ports of node i, if they are known.
func (c *compiler) portsOf(i Index) (ports []blueprint.Port, known bool) {
	if leaf := c.leaf(i); leaf != nil {
		return leaf.Ports, true
	}
	kind, known := grammar.Of(c.Info[i].Kind)
	switch op := c.Insts[i].Op; {
	case op == OpEvent || op == OpRaise:
		ports, known = c.eventPorts(i)
	case c.Info[i].traits == compiledElsewhere && c.catalogue != nil:
		return c.catalogue.Trees[c.trees[c.Info[i].Source.Name]].Ports, true
	case kind.Open && op != OpRun:
		return nil, false
	}
	for _, port := range kind.Ports {
		if c.Insts[i].Op == OpRaise {
			port.Type = c.entityType()
		} else if port.Type == anyType {
			port.Type = nil // it follows from another port
		}
		ports = append(ports, blueprint.Port(port))
	}
	return ports, known
}

// bindPorts checks what node i was given, and turns it into operands and options.
func (c *compiler) bindPorts(i Index) {
	ports, known := c.portsOf(i)
	if c.Insts[i].Op == OpEvent {
		c.number(i)
	}
	given := c.given(i)
	var names []string
	for _, port := range ports {
		names = append(names, port.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		switch {
		case known && slices.Contains(names, name) || c.Insts[i].Op == OpCall:
		case c.Insts[i].Op == OpRun:
			c.addArgument(i, name, given[name])
		case known:
			c.errorf(i, "there is no port %q%s", name, cmp.Or(suggest.Hint(name, names), c.eventHint(i)))
		case isExpression(given[name]):
			c.bind(i, blueprint.Port{Name: name, Input: true}, given[name])
		}
	}
	if !known || c.Insts[i].Op == OpCase { // its switch knows the type
		return
	}
	for _, port := range ports {
		c.bindPort(i, port)
	}
	c.checkTogether(i)
}

func (c *compiler) bindPort(i Index, port blueprint.Port) {
	var operand Operand
	isOwn, depends := c.hasOwnPorts(i), port.Type == nil && !c.hasOwnPorts(i)
	if depends {
		port = c.dependent(i, port)
	}
	if argument, isGiven := c.given(i)[port.Name]; isGiven {
		operand = c.bind(i, port, argument)
	} else if port.Required {
		c.errorf(i, "port %q must be given", port.Name)
	}
	switch {
	case isOwn || !port.Fixed:
		if c.Operands[i] = append(c.Operands[i], operand); !isOwn && !depends {
			c.checkNumber(i, port.Name, &operand)
		}
	case operand.Source == Literal:
		c.setOption(i, port.Name, value.At(operand.Type, operand.Value))
	}
}

// hasOwnPorts reports whether the ports of node i are the fields of a user's type, or the variables of a tree.
func (c *compiler) hasOwnPorts(i Index) bool {
	return c.leaf(i) != nil || c.Insts[i].Op == OpEvent || c.Insts[i].Op == OpRaise || c.Info[i].traits == compiledElsewhere
}

// dependent types a port that goes by another: a second side by the first, an item by its list, and a literal list by its item.
func (c *compiler) dependent(i Index, port blueprint.Port) blueprint.Port {
	first, argument := c.Operand(i, First), c.given(i)[port.Name]
	_, isKey := argument.(blueprint.Key)
	switch isLiteral := !isKey && !isExpression(argument); {
	case c.Insts[i].Op == OpForEach && len(c.Operands[i]) > 0:
		if first.Kind == reflect.Slice || first.Kind == reflect.Array {
			port.Type = first.Type.Elem()
		}
	case len(c.Operands[i]) > 0:
		port.Type = typeBeside(first, argument)
	case isLiteral && c.Insts[i].Op == OpForEach:
		if item := c.keyAt(i, "item"); item == nil {
			port.Type = naturalType(argument)
		} else if item.Type != nil {
			port.Type = reflect.SliceOf(item.Type)
		}
	case isLiteral && c.Insts[i].Op == OpSwitch && !reflect.DeepEqual(argument, c.Info[i].Source.Ports[port.Name]): // a constant
		port.Type = naturalType(argument)
	case isLiteral:
		port.Input = false
	}
	return port
}

// typeBeside returns the type for an argument that is compared with an operand, or assigned to it.
// What is worked out has only a class, so a key beside that keeps its own type.
func typeBeside(o *Operand, argument any) reflect.Type {
	if _, isKey := argument.(blueprint.Key); isKey && o.Source == Computed {
		return nil
	}
	return o.Type
}

func isExpression(argument any) bool {
	switch argument.(type) {
	case blueprint.Expression, blueprint.Live:
		return true
	}
	return false
}

// bind returns an omitted operand if there is a fault.
func (c *compiler) bind(i Index, port blueprint.Port, argument any) Operand {
	key, isKey := argument.(blueprint.Key)
	switch _, isLive := argument.(blueprint.Live); {
	case (isKey || isExpression(argument)) && port.Fixed:
		c.errorf(i, "port %q takes a literal, not a key", port.Name)
	case isKey:
		return c.bindKey(i, port, key)
	case !port.Input:
		c.errorf(i, "port %q takes a key, not a literal", port.Name)
	case isLive && c.Insts[i].Op != OpTask:
		c.errorf(i, "port %q is live, but only a task's can be", port.Name)
	case isExpression(argument):
		o := c.bindExpression(i, c.scopes[i], port, reflect.ValueOf(argument).String())
		o.Live = isLive
		return o
	default:
		v := c.sharedLiteral(i, "port "+port.Name, argument, port.Type)
		if !v.IsValid() {
			break
		}
		if port.Choices == nil || slices.Contains(port.Choices, v.String()) {
			return literalOperand(v)
		}
		c.errorf(i, "port %q is %q, but must be one of: %s", port.Name, v.String(), strings.Join(port.Choices, " "))
	}
	return Operand{}
}

func (c *compiler) bindExpression(i Index, s *scope, port blueprint.Port, text string) Operand {
	o, err := c.expression(s, text)
	if err == nil {
		o, err = c.as(o, port.Type)
	}
	if err == nil {
		return *o
	}
	if !errors.Is(err, errReported) {
		c.report(fault{node: i, port: port.Name, column: max(columnOf(err), 1), message: fmt.Sprintf("expression %.80q: %v", text, err)})
	}
	return Operand{}
}

type literalUse struct {
	node *blueprint.Node
	what string
	as   reflect.Type
}

// sharedLiteral is [compiler.literal], done once for all the calls of a subtree.
func (c *compiler) sharedLiteral(i Index, what string, literal any, t reflect.Type) reflect.Value {
	use := literalUse{c.Info[i].Source, what, t}
	if _, done := c.literals[use]; !done {
		c.literals[use] = c.literal(i, what, literal, t)
	}
	return c.literals[use]
}

func (c *compiler) bindKey(i Index, port blueprint.Port, key blueprint.Key) Operand {
	k, err := c.resolve(c.scopes[i], key)
	switch {
	case errors.Is(err, errReported):
	case err != nil:
		c.errorf(i, "port %q, key %q: %v", port.Name, key, err)
	case port.Output && k.readOnly:
		c.errorf(i, "port %q is written, but key %q can only be read", port.Name, key)
	case k.Type == nil || port.Type == nil || k.Type == port.Type || c.readsAsNumber(i, port.Type, k.Type):
		if k.Output = port.Output; k.Output {
			k.markWritten()
		}
		return *k
	case k.readOnly: // a part of a constant
		return c.bindExpression(i, c.scopes[i], port, string(key))
	default:
		c.errorf(i, "port %q has type %s, but key %q has type %s", port.Name, c.typeName(port.Type), key, c.typeName(k.Type))
	}
	return Operand{}
}

// readsAsNumber lets a built-in node keep its count in any integer, and take its weight from any number.
func (c *compiler) readsAsNumber(i Index, port, key reflect.Type) bool {
	isBuiltIn := !c.hasOwnPorts(i) && !slices.Contains([]Op{OpExpr, OpAssign, OpCall, OpCase}, c.Insts[i].Op)
	isCount := port == reflect.TypeFor[int]() && (c.Insts[i].Op != OpForEach || len(c.Operands[i]) == Third)
	return isBuiltIn && (isCount && ClassOf(key) == Integer || port == realType && c.Insts[i].Op != OpForEach && ClassOf(key) >= Integer)
}

// Argument is what a tree is given for one of its variables at run time.
type Argument struct {
	Name string
	// Operand is omitted if there is a Literal. That gets its type from the tree.
	Operand Operand
	Literal any
	// IsKey: what the tree writes to the variable goes back.
	IsKey bool
	// Variable is known for a subtree node.
	Variable *Variable
}

// For returns the operand to give a variable of a type. That of an expression may have another type of its kind.
func (a *Argument) For(t reflect.Type) (*Operand, error) {
	o, literal := &a.Operand, a.Literal
	if o.Source == Literal {
		if literal = o.untyped; literal == nil {
			literal = value.At(o.Type, o.Value).Interface()
		}
	}
	if !o.IsKey() {
		v, err := Convert(literal, t)
		if err != nil {
			return nil, err
		}
		return new(literalOperand(v)), nil
	}
	if from, to := o.Class(), ClassOf(t); o.Type == t || !a.IsKey && (from == to && to != Other || from == Integer && to == Real) {
		return o, nil
	}
	return nil, fmt.Errorf("it is given a %v", o.Type)
}

func (c *compiler) addArgument(i Index, name string, argument any) {
	a := Argument{Name: name}
	if _, isKey := argument.(blueprint.Key); isKey || isExpression(argument) {
		a.Operand = c.bind(i, blueprint.Port{Name: name, Input: true}, argument)
		if a.IsKey = isKey && !a.Operand.readOnly; a.IsKey {
			a.Operand.markWritten()
		}
	} else {
		a.Literal = argument
	}
	c.Info[i].Arguments = append(c.Info[i].Arguments, a)
}
