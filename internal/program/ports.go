package program

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/base/suggest"
	"github.com/archebt/arche-bt/internal/base/value"
)

// ports returns the ports of node i, if they are known.
func (c *compiler) ports(i Index) (ports []blueprint.Port, known bool) {
	if leaf := c.leaf(i); leaf != nil {
		return leaf.Ports, true
	}
	kind, known := grammar.Of(c.Info[i].Kind)
	if op := c.Insts[i].Op; op == OpEvent || op == OpRaise {
		ports, known = c.eventPorts(i)
	} else if kind.Open {
		return nil, false
	}
	for _, port := range kind.Ports {
		if c.Insts[i].Op == OpRaise {
			port.Type = c.entityType()
		}
		ports = append(ports, blueprint.Port(port))
	}
	return ports, known
}

// bindPorts checks what node i was given, and turns it into operands and options.
func (c *compiler) bindPorts(i Index) {
	ports, known := c.ports(i)
	if c.Insts[i].Op == OpEvent {
		c.number(i)
	}
	if !known {
		return
	}
	given := c.Info[i].Source.Ports
	var names []string
	for _, port := range ports {
		names = append(names, port.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			c.errorf(i, "there is no port %q%s", name, cmp.Or(suggest.Hint(name, names), c.eventHint(i)))
		}
	}

	op, isLeaf := c.Insts[i].Op, c.hasOwnPorts(i)
	for _, port := range ports {
		isSide := (op == OpCompare || op == OpAssign) && !port.Fixed
		if isSide {
			port = c.side(i, port)
		}
		var operand Operand
		if argument, isGiven := given[port.Name]; isGiven {
			operand = c.bind(i, port, argument)
			operand.Output = operand.IsKey() && (port.Output || op == OpAssign && len(c.Operands[i]) == 0)
		} else if port.Required {
			c.errorf(i, "port %q must be given", port.Name)
		}
		switch {
		case isLeaf || !port.Fixed:
			if c.Operands[i] = append(c.Operands[i], operand); !isLeaf && !isSide {
				c.checkNumber(i, port.Name, &operand)
			}
		case operand.Source == Literal:
			c.setOption(i, port.Name, value.At(operand.Type, operand.Value))
		}
	}
	c.checkTogether(i)
}

// hasOwnPorts reports whether the ports of node i are the fields of a user's type.
func (c *compiler) hasOwnPorts(i Index) bool {
	return c.leaf(i) != nil || c.Insts[i].Op == OpEvent || c.Insts[i].Op == OpRaise
}

// side types a side of a comparison or assignment: the first must be a key,
// and the other has its type.
func (c *compiler) side(i Index, port blueprint.Port) blueprint.Port {
	port.Type, port.Input = c.Operand(i, First).Type, len(c.Operands[i]) > 0
	return port
}

// bind returns an omitted operand if there is a fault.
func (c *compiler) bind(i Index, port blueprint.Port, argument any) Operand {
	key, isKey := argument.(blueprint.Key)
	switch {
	case isKey && port.Fixed:
		c.errorf(i, "port %q takes a literal, not a key", port.Name)
	case isKey:
		return c.bindKey(i, port, key)
	case !port.Input:
		c.errorf(i, "port %q takes a key, not a literal", port.Name)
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
	case k.Type == nil:
		return *k
	case port.Type == nil || k.Type == port.Type || c.readsAsNumber(i, port.Type, k.Type):
		k.Kind = k.Type.Kind()
		return *k
	default:
		c.errorf(i, "port %q has type %s, but key %q has type %s", port.Name, c.typeName(port.Type), key, c.typeName(k.Type))
	}
	return Operand{}
}

// readsAsNumber lets a built-in node take its count from any integer, and its weight from any number.
func (c *compiler) readsAsNumber(i Index, port, key reflect.Type) bool {
	op := c.Insts[i].Op
	if c.hasOwnPorts(i) || op == OpCompare || op == OpAssign || op == OpCall || port == durationType || key == durationType {
		return false
	}
	zero := reflect.Zero(key)
	return zero.CanInt() || zero.CanUint() || zero.CanFloat() && port.Kind() == reflect.Float64
}

func (c *compiler) checkNumber(i Index, port string, operand *Operand) {
	n, children := &c.Insts[i], len(c.Children[i])
	if port == "every" && operand.Source != Omitted {
		n.Flags |= Periodic
	}
	switch f, isLiteral := operand.Number(); {
	case !isLiteral:
	case n.Op == OpParallel && (f < 1 || f > float64(children)):
		c.errorf(i, "%s is %v, but must be from 1 to the number of children, %d", port, value.At(operand.Type, operand.Value), children)
	case n.Op == OpLoop && f == blueprint.Unlimited:
	case f < 0:
		c.errorf(i, "%s is negative: %v", port, value.At(operand.Type, operand.Value))
	case math.IsNaN(f) || math.IsInf(f, 0):
		c.errorf(i, "%s is not a finite number: %v", port, f)
	case n.Op == OpChance && f > 1:
		c.errorf(i, "probability is %v, but must be from 0 to 1", f)
	}
}

var flagPorts = map[string]Flags{"yield": Yield, "eager": Eager, "join": Join, "restart": Restart}

func (c *compiler) setOption(i Index, port string, v reflect.Value) {
	switch n := &c.Insts[i]; {
	case flagPorts[port] != 0:
		if v.Bool() {
			n.Flags |= flagPorts[port]
		}
	case port == "history":
		if v.Bool() {
			c.become(i, withHistory)
		}
	case port == "operator":
		n.Arg = uint16(operators[v.String()])
	case port == "then" && v.String() == "last":
		n.Flags |= Replay
	case port == "on" && v.String() == string(blueprint.AnyOutcome):
		n.Result = anyOutcome
	case port == "then" || port == "outcome" || port == "on":
		n.Result = c.outcome(i, blueprint.Outcome(v.String()))
	}
}

// checkTogether finds ports that are each fine but do not go with one another.
func (c *compiler) checkTogether(i Index) {
	n, left := &c.Insts[i], c.Operand(i, First)
	first, hasFirst := left.Number()
	second, hasSecond := c.Operand(i, Second).Number()
	switch {
	case n.Op == OpWait && hasFirst && hasSecond && second < first:
		c.errorf(i, "upTo is less than duration")
	case n.Is(Eager) && (n.Is(Yield) || !hasFirst || first < 0):
		c.errorf(i, "an eager loop needs a literal count that is not -1, and cannot yield")
	case n.Op == OpCompare && left.Type != nil && n.Arg != 0:
		accept := Ordering(n.Arg)
		if !left.Type.Comparable() {
			c.errorf(i, "values of type %s cannot be compared", c.typeName(left.Type))
		} else if accept != operators["=="] && accept != operators["!="] && !value.Ordered(left.Type) {
			c.errorf(i, "values of type %s have no order; only == and != apply", c.typeName(left.Type))
		}
	case n.Op == OpRandom && len(c.Children[i]) > 0:
		if !slices.ContainsFunc(c.Children[i], func(child Index) bool {
			weight, isLiteral := c.Operand(child, First).Number()
			return c.Insts[child].Op != OpWeighted || !isLiteral || weight != 0
		}) {
			c.errorf(i, "every weight is zero")
		}
	case n.Op == OpUtility && (n.Is(Periodic) || c.Operand(i, Second).Source != Omitted):
		c.become(i, rescoring)
	}
}

func (c *compiler) become(i Index, t *traits) { c.Info[i].traits, c.Insts[i].Op = t, t.op }
