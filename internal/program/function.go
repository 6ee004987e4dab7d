package program

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/archebt/arche-bt/internal/base/suggest"
)

// Builtin describes a function that every expression has.
type Builtin struct {
	Name, Description string
	least, most       int
}

// Builtins lists them. A function of the game's hides one with its name.
var Builtins = []Builtin{
	{"len", "len(list): the number of elements, or of bytes in a text.", 1, 1},
	{"min", "min(a, b, ...): the least.", 2, 100},
	{"max", "max(a, b, ...): the greatest.", 2, 100},
	{"clamp", "clamp(x, low, high): x, kept between the two.", 3, 3},
	{"abs", "abs(x): x without its sign.", 1, 1},
	{"sqrt", "sqrt(x): the square root.", 1, 1},
	{"int", "int(x): the whole number towards zero.", 1, 1},
	{"floor", "floor(x): the whole number below.", 1, 1},
	{"ceil", "ceil(x): the whole number above.", 1, 1},
	{"round", "round(x): the nearest whole number.", 1, 1},
	{"whole", "whole(x): x as a whole number. It has no value if x has a fraction.", 1, 1},
	{"divide", "divide(a, b): a / b, but infinite where b is zero.", 2, 2},
	{"approx", "approx(a, b): a == b, but real numbers may differ by 2^-23.", 2, 2},
	{"number", "number(x): the number that a text begins with, or 1 and 0 for true and false.", 1, 1},
	{"text", "text(x): a number as text, a real one with six decimals.", 1, 1},
	{"cond", "cond(test, a, b): a if the test holds, and otherwise b.", 3, 3},
	{"has", "has(key): whether the key is there to be read.", 1, 1},
	{"alive", "alive(entity): whether it exists, and its removal has not been ordered.", 1, 1},
	{"now", "now(): the agent's own time.", 0, 0},
}

func (c *compiler) call(name string, args []*Operand) (*Operand, error) {
	if k, found := c.functions[name]; found {
		return c.callGame(k, args)
	}
	k := slices.IndexFunc(Builtins, func(b Builtin) bool { return b.Name == name })
	switch {
	case k < 0 && c.catalogue == nil:
		return &Operand{Source: Unknown}, nil
	case k < 0:
		known := slices.Collect(maps.Keys(c.functions))
		for _, builtin := range Builtins {
			known = append(known, builtin.Name)
		}
		return nil, fmt.Errorf("there is no function %q%s", name, suggest.Hint(name, known))
	case len(args) < Builtins[k].least || len(args) > Builtins[k].most:
		return nil, fmt.Errorf("%s has %d arguments; write %s", name, len(args), Builtins[k].Description)
	case slices.ContainsFunc(args, (*Operand).isUnknown):
		return &Operand{Source: Unknown}, nil
	}
	o, err := c.callBuiltin(name, args)
	if err != nil {
		return nil, fmt.Errorf("in %s: %w", name, err)
	}
	return o, nil
}

func (c *compiler) callGame(k int, args []*Operand) (_ *Operand, err error) {
	f := &c.catalogue.Functions[k]
	if len(args) != len(f.Parameters) {
		return nil, fmt.Errorf("%s takes %d arguments, but has %d", f.Name, len(f.Parameters), len(args))
	}
	for place := range args {
		if args[place], err = c.as(args[place], f.Parameters[place]); err != nil {
			return nil, fmt.Errorf("argument %d of %s: %w", place+1, f.Name, err)
		}
	}
	o := computed(Function, f.Result, args...)
	o.Entry = k
	return o, nil
}

func (c *compiler) callBuiltin(name string, args []*Operand) (_ *Operand, err error) {
	switch name {
	case "now":
		return computed(name, durationType), nil
	case "has":
		return computed(name, truthType, args...), nil
	case "alive":
		args[0], err = c.as(args[0], c.entityType())
		return computed(name, truthType, args...), err
	case "len":
		if !slices.Contains([]reflect.Kind{reflect.Slice, reflect.Array, reflect.Map, reflect.String}, args[0].Kind) {
			err = fmt.Errorf("%s has no length", c.describe(args[0].Type))
		}
		return computed(name, integerType, args...), err
	case "cond":
		t, err := c.unify(args[1:]...)
		if err == nil {
			args[0], err = c.as(args[0], truthType)
		}
		return computed(name, t, args...), err
	case "approx":
		return c.approx(args[0], args[1])
	case "number":
		return c.toNumber(args[0])
	case "text":
		return c.toText(args[0])
	case "divide":
		for k := 0; k < len(args) && err == nil; k++ {
			args[k], err = c.as(args[k], realType)
		}
		return computed(name, realType, args...), err
	case "min", "max", "clamp", "abs":
		return c.bound(name, args)
	}
	if name != "sqrt" && args[0].Class() == Integer {
		return args[0], nil
	}
	if args[0], err = c.as(args[0], realType); name == "sqrt" {
		return computed(name, realType, args...), err
	}
	return computed(name, integerType, args...), err
}

func (c *compiler) bound(name string, args []*Operand) (*Operand, error) {
	t, err := c.unify(args...)
	switch {
	case err != nil:
		return nil, err
	case ClassOf(t) < Duration:
		return nil, fmt.Errorf("a number or a duration is needed, but this is %s", c.describe(t))
	case name == "abs":
		return computed(name, t, args...), nil
	case name == "clamp":
		return computed("min", t, computed("max", t, args[0], args[1]), args[2]), nil
	}
	o := args[0]
	for _, next := range args[1:] {
		o = computed(name, t, o, next)
	}
	return o, nil
}
