package program

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/archebt/arche-bt/internal/base/shape"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/program/syntax"
)

// maxTerms bounds the names, values and operators in all the expressions of a program, with each call of a subtree counted.
const maxTerms = 500_000

var (
	truthType, textType   = reflect.TypeFor[bool](), reflect.TypeFor[string]()
	integerType, realType = reflect.TypeFor[int64](), reflect.TypeFor[float64]()
)

// expression types one in a scope. An error with a place in it is a [syntax.Error].
func (c *compiler) expression(s *scope, text string) (*Operand, error) {
	if s.variables[text] != nil { // whatever its name is
		o, err := c.resolveName(s, text)
		return spelt(o, text), err
	}
	n, fault := syntax.Parse(text)
	if fault != nil {
		return nil, fault
	}
	return c.term(s, n)
}

func (c *compiler) term(s *scope, n *syntax.Node) (*Operand, error) {
	if c.terms++; c.terms > maxTerms {
		return nil, n.Errorf("the tree's expressions have more than %d terms, with each subtree call counted as a copy", maxTerms)
	}
	args := make([]*Operand, len(n.Args))
	for k, arg := range n.Args {
		var err error
		if args[k], err = c.term(s, arg); err != nil {
			return nil, err
		}
	}
	text := spelling(n, args)
	o, err := c.combine(s, n, args)
	if err != nil && !errors.Is(err, errReported) {
		return nil, &placedError{n.Column, err}
	}
	return spelt(o, text), err
}

// placedError is a [syntax.Error] that is not worded before somebody reads it.
type placedError struct {
	column int
	error
}

func (e *placedError) Error() string {
	return (&syntax.Error{Column: e.column, Message: e.error.Error()}).Error()
}

func columnOf(err error) int {
	if placed, is := errors.AsType[*placedError](err); is {
		return placed.column
	} else if fault, is := errors.AsType[*syntax.Error](err); is {
		return fault.Column
	}
	return 0
}

func (o *Operand) isUnknown() bool { return o.Type == nil || o.Type == reflect.TypeFor[shape.Opaque]() }

func (c *compiler) combine(s *scope, n *syntax.Node, args []*Operand) (*Operand, error) {
	switch n.Kind {
	case syntax.Name:
		if (n.Text == "true" || n.Text == "false") && s.variables[n.Text] == nil {
			return constantOperand(n.Text == "true"), nil
		}
		return c.resolveName(s, n.Text)
	case syntax.Field:
		return c.member(args[0], n.Text)
	case syntax.Call:
		return c.call(n.Text, args)
	case syntax.Index, syntax.Operator:
	default:
		return parseLiteral(n)
	}
	switch {
	case slices.ContainsFunc(args, (*Operand).isUnknown):
		return &Operand{Source: Unknown}, nil
	case n.Kind == syntax.Index:
		return c.element(args[0], args[1])
	case len(args) == 1:
		return c.unary(n.Text, args[0])
	case Comparisons[n.Text] != 0:
		return c.comparison(n.Text, args[0], args[1])
	}
	return c.arithmetic(n.Text, args[0], args[1])
}

func parseLiteral(n *syntax.Node) (*Operand, error) {
	switch n.Kind {
	case syntax.String:
		text, err := strconv.Unquote(n.Text)
		return constantOperand(text), err
	case syntax.Duration:
		d, err := time.ParseDuration(n.Text)
		return constantOperand(d), err
	case syntax.Integer:
		if i, err := strconv.ParseInt(n.Text, 0, 64); err == nil {
			return constantOperand(json.Number(strconv.FormatInt(i, 10))), nil
		}
	default:
		if f, err := strconv.ParseFloat(n.Text, 64); err == nil {
			return constantOperand(f), nil
		}
	}
	return nil, fmt.Errorf("the number %.40s is too large", n.Text)
}

// describe names a type as a designer would.
func (c *compiler) describe(t reflect.Type) string {
	switch t {
	case integerType:
		return "a whole number"
	case realType:
		return "a real number"
	case anyType:
		return "a value without a type (declare one for the variable)"
	}
	if name := c.typeName(t); strings.HasPrefix(name, "int") || strings.HasPrefix(name, "ecs.") {
		return "an " + name
	}
	return "a " + c.typeName(t)
}

// as gives an operand a type, where nothing but range or precision can be lost by that.
func (c *compiler) as(o *Operand, t reflect.Type) (*Operand, error) {
	if t == nil || o.Type == t || o.isUnknown() || t == reflect.TypeFor[shape.Opaque]() {
		return o, nil
	}
	if o.untyped != nil {
		if v, err := Convert(o.untyped, t); err == nil {
			return new(literalOperand(v)), nil
		} else if number, _ := o.Number(); o.Class() == Integer && number == 0 && t == durationType {
			return constantOperand(time.Duration(0)), nil
		}
	}
	if rows := o.rows(); rows != nil {
		if v, err := Convert(rows, reflect.SliceOf(t)); err == nil {
			return c.element(new(literalOperand(v)), o.Args[1])
		}
	}
	from, to := o.Class(), ClassOf(t)
	if from == to && to != Other && o.untyped == nil || from == Integer && to == Real || t.Kind() == reflect.Interface && o.Type.Implements(t) {
		return computed(Conversion, t, o), nil
	}
	hint := map[[2]Class]string{
		{Real, Integer}:     "; use round, floor, ceil or int",
		{Integer, Duration}: "; multiply it by a unit, such as 1s", {Real, Duration}: "; multiply it by a unit, such as 1s",
		{Duration, Real}: "; divide it by a unit, such as 1s", {Duration, Integer}: "; divide it by a unit, such as 1s",
		{Integer, Truth}: "; compare it with something", {Real, Truth}: "; compare it with something",
	}[[2]Class{from, to}]
	if from == to && to != Other {
		return nil, fmt.Errorf("%v does not fit %s", o.untyped, c.describe(t))
	}
	return nil, fmt.Errorf("%s is needed, but this is %s%s", c.describe(t), c.describe(o.Type), hint)
}

// unify gives some operands one type, which is that of their class unless they have one already.
func (c *compiler) unify(args ...*Operand) (t reflect.Type, err error) {
	lead := args[0]
	for _, arg := range args[1:] {
		if lead.isNumber() && arg.Class() == Real || lead.untyped != nil && arg.untyped == nil && (!lead.isNumber() || !arg.isNumber()) {
			lead = arg
		}
	}
	t = cmp.Or(map[Class]reflect.Type{Truth: truthType, Text: textType, Integer: integerType, Real: realType}[lead.Class()], lead.Type)
	for k := 0; k < len(args) && err == nil; k++ {
		args[k], err = c.as(args[k], t)
	}
	return t, err
}

func (c *compiler) element(list, index *Operand) (*Operand, error) {
	if list.Kind != reflect.Slice && list.Kind != reflect.Array {
		return nil, fmt.Errorf("%s is not a list", c.describe(list.Type))
	}
	index, err := c.as(index, integerType)
	return typed(Operand{Source: Element, Args: []*Operand{list, index}, readOnly: list.readOnly}, list.Type.Elem()), err
}

func (c *compiler) unary(operator string, o *Operand) (*Operand, error) {
	switch class := o.Class(); {
	case operator == "!":
		o, err := c.as(o, truthType)
		return computed(operator, truthType, o), err
	case operator == "^" && class == Integer:
		return c.arithmetic(operator, o, constantOperand(-1))
	case operator == "^" || class < Duration:
		return nil, fmt.Errorf("%s does not apply to %s", operator, c.describe(o.Type))
	case operator == "+":
		return o, nil
	case o.untyped != nil && class == Integer:
		return constantOperand(json.Number(strconv.FormatInt(-value.Int(o.Kind, o.Value), 10))), nil
	case o.untyped != nil && class == Real:
		return constantOperand(-value.Float(o.Kind, o.Value)), nil
	}
	return c.arithmetic("*", o, constantOperand(-1))
}

// comparison leaves two sides of one type as they are, so that it is exact for any.
func (c *compiler) comparison(operator string, left, right *Operand) (*Operand, error) {
	args := []*Operand{left, right}
	if left.isSingle() || right.isSingle() { // so that x == 0.1 and 2*x == 1/5 can hold
		for k, side := range args {
			if side.Kind == reflect.Float64 && (side.Source == Literal || side.Source == Computed) {
				args[k] = computed(Conversion, reflect.TypeFor[float32](), side)
			}
		}
	}
	t := args[0].Type
	if t != args[1].Type {
		var err error
		if t, err = c.unify(args...); err != nil {
			return nil, fmt.Errorf("%s cannot be compared with %s", c.describe(left.Type), c.describe(right.Type))
		}
	}
	switch {
	case !t.Comparable():
		return nil, fmt.Errorf("values of type %s cannot be compared", c.typeName(t))
	case operator != "==" && operator != "!=" && !value.Ordered(t):
		return nil, fmt.Errorf("values of type %s have no order; only == and != apply", c.typeName(t))
	}
	return computed(operator, truthType, args...), nil
}

// isSingle reports whether an operand would be a float32 in Go: it is one, or is worked out from such and from literals alone.
func (o *Operand) isSingle() bool {
	single, other := o.numbersRead()
	return single && !other
}

func (o *Operand) numbersRead() (single, other bool) {
	if o.Kind != reflect.Float64 || o.Source != Computed || o.Operator == Function {
		return o.Kind == reflect.Float32, o.Kind != reflect.Float32 && o.Source != Literal && o.Class() != Truth
	}
	for _, arg := range o.Args {
		s, another := arg.numbersRead()
		single, other = single || s, other || another
	}
	return single, other
}

// operators holds those that apply to two values of each class.
var operators = map[Class][]string{
	Truth:    {"&&", "||"},
	Text:     {"+"},
	Duration: {"+", "-", "%"},
	Integer:  {"+", "-", "*", "%", "&", "|", "^", "&^", "<<", ">>"},
	Real:     {"+", "-", "*", "/", "%"},
}

func (c *compiler) arithmetic(operator string, left, right *Operand) (*Operand, error) {
	misfit := fmt.Errorf("%s does not apply to %s and %s", operator, c.describe(left.Type), c.describe(right.Type))
	if operator == "*" && right.Class() == Duration {
		left, right = right, left
	}
	real := func(o *Operand) *Operand { return computed(Conversion, realType, o) }
	switch scales := left.Class() == Duration && (operator == "*" || operator == "/"); {
	case scales && right.Class() == Integer:
		return computed(operator, durationType, left, right), nil
	case scales && right.Class() == Real:
		return computed("round", durationType, computed(operator, realType, real(left), right)), nil
	case operator == "/" && (left.isNumber() && right.isNumber() || scales && right.Class() == Duration):
		return computed(operator, realType, real(left), real(right)), nil
	}
	args := []*Operand{left, right}
	if t, err := c.unify(args...); err == nil && slices.Contains(operators[ClassOf(t)], operator) {
		return computed(operator, t, args...), nil
	}
	return nil, misfit
}
