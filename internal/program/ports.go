package program

import (
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/base/suggest"
	"github.com/archebt/arche-bt/internal/base/value"
)

// ports returns the ports of node i, if they are known.
func (c *compiler) ports(i Index) (_ []blueprint.Port, known bool) {
	if leaf := c.leaf(i); leaf != nil {
		return leaf.Ports, true
	}
	kind, known := grammar.Of(c.Info[i].Kind)
	var ports []blueprint.Port
	for _, port := range kind.Ports {
		ports = append(ports, blueprint.Port(port))
	}
	return ports, known && !kind.Registered && c.Info[i].Kind != blueprint.KindSubtree
}

// bindPorts checks what node i was given, and stores it where the walker looks.
func (c *compiler) bindPorts(i Index) {
	ports, known := c.ports(i)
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
			c.errorf(i, "there is no port %q%s", name, suggest.Hint(name, names))
		}
	}

	n := &c.Nodes[i]
	for index, port := range ports {
		argument, isGiven := given[port.Name]
		if !isGiven {
			if port.Required {
				c.errorf(i, "port %q must be given", port.Name)
			}
			continue
		}
		isOperand := (n.Op == OpCompare || n.Op == OpAssign) && !port.Fixed
		if isOperand {
			port = c.operand(i, port, index)
		}
		arg, ok := c.bind(i, port, argument)
		arg.Port = index
		switch {
		case !ok:
		case isOperand || c.leaf(i) != nil:
			n.Args = append(n.Args, arg)
		case port.Fixed:
			c.setOption(i, port.Name, arg.Literal)
		default:
			c.setNumber(i, port.Name, arg)
		}
	}
	c.checkTogether(i)
}

// operand types a side of a comparison or assignment: the first must be a key,
// and the other has its type.
func (c *compiler) operand(i Index, port blueprint.Port, index int) blueprint.Port {
	port.Type, port.Input = nil, index > 0
	if first := c.Nodes[i].Args; len(first) > 0 {
		port.Type = first[0].Key.Type
	}
	return port
}

func (c *compiler) bind(i Index, port blueprint.Port, argument any) (_ Arg, ok bool) {
	key, isKey := argument.(blueprint.Key)
	switch {
	case isKey && port.Fixed:
		c.errorf(i, "port %q takes a literal, not a key", port.Name)
	case isKey:
		k := c.bindKey(i, port, key)
		return Arg{Key: k}, k != nil
	case !port.Input:
		c.errorf(i, "port %q takes a key, not a literal", port.Name)
	default:
		v := c.literal(i, "port "+port.Name, argument, port.Type)
		if !v.IsValid() || port.Choices == nil || slices.Contains(port.Choices, v.String()) {
			return Arg{Literal: v}, v.IsValid()
		}
		c.errorf(i, "port %q is %q, but must be one of: %s", port.Name, v.String(), strings.Join(port.Choices, " "))
	}
	return Arg{}, false
}

func (c *compiler) bindKey(i Index, port blueprint.Port, key blueprint.Key) *Key {
	k, err := c.resolve(c.scopes[i], key)
	switch {
	case errors.Is(err, errReported):
	case err != nil:
		c.errorf(i, "port %q, key %q: %v", port.Name, key, err)
	case k.Type == nil || port.Type == nil || k.Type == port.Type || c.readsAsNumber(i, port.Type, k.Type):
		return k
	default:
		c.errorf(i, "port %q has type %s, but key %q has type %s", port.Name, c.typeName(port.Type), key, c.typeName(k.Type))
	}
	return nil
}

// readsAsNumber lets a built-in node take its count from any integer, and its weight from any number.
func (c *compiler) readsAsNumber(i Index, port, key reflect.Type) bool {
	op := c.Nodes[i].Op
	if c.leaf(i) != nil || op == OpCompare || op == OpAssign || op == OpSubtree || port == durationType || key == durationType {
		return false
	}
	zero := reflect.Zero(key)
	return zero.CanInt() || zero.CanUint() || zero.CanFloat() && port.Kind() == reflect.Float64
}

func (c *compiler) setNumber(i Index, port string, arg Arg) {
	n, number := &c.Nodes[i], &Number{Key: arg.Key}
	switch port {
	case "every":
		n.Every = number
	case "upTo", "failures":
		n.Bound = number
	default:
		n.Amount = number
	}
	if arg.Key != nil {
		return
	}
	number.Int, number.Float = value.Number(arg.Literal)
	children := len(c.Info[i].Source.Children)
	switch f := number.Float; {
	case n.Op == OpParallel && (f < 1 || f > float64(children)):
		c.errorf(i, "%s is %d, but must be from 1 to the number of children, %d", port, number.Int, children)
	case n.Op == OpLoop && f == blueprint.Unlimited:
	case f < 0:
		c.errorf(i, "%s is negative: %v", port, arg.Literal)
	case math.IsNaN(f) || math.IsInf(f, 0):
		c.errorf(i, "%s is not a finite number: %v", port, f)
	case n.Op == OpChance && f > 1:
		c.errorf(i, "probability is %v, but must be from 0 to 1", f)
	}
}

func (c *compiler) setOption(i Index, port string, v reflect.Value) {
	switch n := &c.Nodes[i]; port {
	case "yield":
		n.Yield = v.Bool()
	case "eager":
		n.Eager = v.Bool()
	case "join":
		n.Join = v.Bool()
	case "restart":
		n.Restart = v.Bool()
	case "operator":
		n.Accept = operators[v.String()]
	case "then":
		if n.Replay = v.String() == "last"; !n.Replay {
			n.Result = components.CodeOf(blueprint.Outcome(v.String()))
		}
	case "outcome":
		n.Result = c.outcome(i, blueprint.Outcome(v.String()))
	case "on":
		n.Trigger = OnAnyOutcome
		if on := blueprint.Outcome(v.String()); on != blueprint.AnyOutcome {
			n.Trigger, n.Result = OnOutcome, c.outcome(i, on)
		}
	}
}

// checkTogether finds ports that are each fine but do not go with one another.
func (c *compiler) checkTogether(i Index) {
	switch n := &c.Nodes[i]; {
	case n.Op == OpWait && n.Amount.isLiteral() && n.Bound.isLiteral() && n.Bound.Int < n.Amount.Int:
		c.errorf(i, "upTo is less than duration")
	case n.Eager && (n.Yield || !n.Amount.isLiteral() || n.Amount.Int < 0):
		c.errorf(i, "an eager loop needs a literal count that is not -1, and cannot yield")
	case n.Op == OpCompare && len(n.Args) > 0 && n.Args[0].Key.Type != nil && n.Accept != 0:
		t := n.Args[0].Key.Type
		isEquality := n.Accept == operators["=="] || n.Accept == operators["!="]
		if !t.Comparable() {
			c.errorf(i, "values of type %s cannot be compared", c.typeName(t))
		} else if !isEquality && !value.Ordered(t) {
			c.errorf(i, "values of type %s have no order; only == and != apply", c.typeName(t))
		}
	case n.Op == OpRandom && n.End > i+1:
		for child := range c.Children(i) {
			if weight := c.Nodes[child].Amount; c.Nodes[child].Op != OpPass || !weight.isLiteral() || weight.Float != 0 {
				return
			}
		}
		c.errorf(i, "every weight is zero")
	case n.Op == OpEvent:
		name := c.Info[i].Source.Name
		if !slices.Contains(c.Events, name) && len(c.Events) < MaxEvents {
			c.Events = append(c.Events, name)
		}
		if n.Leaf = int32(slices.Index(c.Events, name)); n.Leaf < 0 {
			c.errorf(i, "a tree may use at most %d different events", MaxEvents)
		}
	}
}

func (n *Number) isLiteral() bool { return n != nil && n.Key == nil }
