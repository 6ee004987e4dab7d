package btcpp

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/program/syntax"
)

// term is a value of a script, as one of our expressions.
type term struct {
	code       string
	precedence int
	class      class
	// isReal: BehaviorTree.CPP has it as a real number, as it has whatever it computes, although it is whole.
	isReal bool
	// literal is an int, float64, bool or string. Of the two, only a term that is nothing more has one, or an entry.
	literal any
	entry   *value
}

// The precedences are Go's.
const (
	unary = 6 + iota
	primary
)

var precedences = map[string]int{"||": 1, "&&": 2, "==": 3, "!=": 3, "<": 3, "<=": 3, ">": 3, ">=": 3, "+": 4, "-": 4, "|": 4, "^": 4, "*": 5, "/": 5, "&": 5}

func constant(literal any) term {
	t := term{code: fmt.Sprint(literal), precedence: primary, literal: literal}
	switch literal := literal.(type) {
	case bool:
		t.class = boolean
	case string:
		t.class, t.code = textual, strconv.Quote(literal)
	case int:
		t.class = whole
	case float64:
		if t.class = fractional; !strings.ContainsAny(t.code, ".e") {
			t.code += ".0"
		}
	}
	if strings.HasPrefix(t.code, "-") {
		t.precedence = unary
	}
	return t
}

// plainest is [constant] for a number that may be whole.
func plainest(number float64) term {
	if number == math.Trunc(number) && math.Abs(number) < 1<<31 {
		return constant(int(number))
	}
	return constant(number)
}

func (t term) within(precedence int) string {
	if t.precedence < precedence {
		return "(" + t.code + ")"
	}
	return t.code
}

// argument returns the term as a port takes it.
func (t term) argument() any {
	if t.literal != nil {
		return t.literal
	}
	return blueprint.Expression(t.code)
}

func infix(result class, left term, operator string, right term) term {
	p := precedences[operator]
	return term{code: left.within(p) + " " + operator + " " + right.within(p+1), precedence: p, class: result, isReal: true}
}

func prefix(result class, operator string, operand term) term {
	return term{code: operator + operand.within(primary), precedence: unary, class: result, isReal: true}
}

func function(result class, name string, args ...term) term {
	codes := make([]string, len(args))
	for i, arg := range args {
		codes[i] = arg.code
	}
	return term{code: name + "(" + strings.Join(codes, ", ") + ")", precedence: primary, class: result, isReal: true}
}

var millisecond = term{code: "1ms", precedence: primary}

// want notes what an entry is read as.
func (t term) want(c class) {
	if t.entry != nil {
		t.entry.wanted |= c
	}
}

// translation is the state of turning one attribute into terms and nodes.
type translation struct {
	*conversion
	attribute string
	// effects are the assignments that must be made before the terms so far are read.
	effects []blueprint.Node
	failed  bool
}

// refuse notes the first fault of the attribute.
func (t *translation) refuse(format string, args ...any) term {
	if !t.failed {
		t.Errorf(t.source, "%s: %s", t.attribute, fmt.Sprintf(format, args...))
	}
	t.failed = true
	return constant(0)
}

// checked keeps a term from growing without bound, as one with a repeated operand could.
func (t *translation) checked(x term) term {
	if len(x.code) > syntax.MaxBytes {
		return t.refuse("a statement may be at most %d bytes long as an expression", syntax.MaxBytes)
	}
	return x
}

func (t *translation) toNumber(x term) term {
	switch x.want(numeric); {
	case x.literal == true:
		return constant(1)
	case x.literal == false:
		return constant(0)
	case x.class == boolean:
		return function(whole, "number", x)
	case x.class == textual || x.class == other:
		return t.refuse("%.60s is not a number", x.code)
	case x.class == unknown:
		x.class = numeric
	}
	return x
}

// parseNumber is for the places in which a text is read as a number.
func (t *translation) parseNumber(x term) term {
	text, isLiteral := x.literal.(string)
	if x.class != textual {
		return t.toNumber(x)
	} else if x.want(numeric); !isLiteral {
		return t.numberOf(x)
	}
	if number, found := t.numberIn(text); found {
		return plainest(number)
	} else if t.looksLikeEnum(text) {
		return term{code: text, precedence: primary, class: numeric}
	}
	return t.refuse("%.60q is not a number", text)
}

// numberOf reads a text that is not known until the tree runs. It may name any member of an enum that the trees mention.
func (t *translation) numberOf(text term) term {
	number := function(fractional, "number", text)
	for _, name := range t.mentioned {
		if t.failed {
			break
		}
		number = t.checked(function(fractional, "cond", infix(boolean, text, "==", constant(name)), term{code: name}, number))
	}
	return number
}

func (t *translation) toWhole(x term) term {
	x = t.toNumber(x)
	switch number, isLiteral := x.literal.(float64); {
	case isLiteral && number != math.Trunc(number):
		return t.refuse("%v is not a whole number", number)
	case x.class != whole:
		return function(whole, "whole", x)
	}
	return x
}

func (t *translation) toTruth(x term) term {
	switch x.want(boolean); x.class {
	case boolean, unknown:
		return x
	case textual, other:
		return t.refuse("%.60s is neither true nor false", x.code)
	}
	return infix(boolean, x, "!=", constant(0))
}

func (t *translation) toText(x term) term {
	if x.entry != nil {
		x.entry.isJoined = true
	}
	switch {
	case x.class == textual:
		return x
	case x.class == boolean && (x.entry == nil || !x.entry.typing.isForeign), x.class&(whole|numeric) != 0 && x.isReal:
		x = infix(fractional, t.toNumber(x), "*", constant(1.0))
	}
	return function(textual, "text", x)
}

func (t *translation) compare(left term, operator string, right term) term {
	isEquality := operator == "==" || operator == "!="
	switch both := left.class | right.class; {
	case both == textual, both == boolean && isEquality:
		left.want(both)
		right.want(both)
		return infix(boolean, left, operator, right)
	case both != unknown || !isEquality:
		left, right = t.parseNumber(left), t.parseNumber(right)
	}
	switch {
	case !isEquality || left.class|right.class == whole:
		return infix(boolean, left, operator, right)
	case operator == "!=":
		return prefix(boolean, "!", function(boolean, "approx", left, right))
	}
	return function(boolean, "approx", left, right)
}

func (t *translation) unary(operator string, x term) term {
	switch operator {
	case "!":
		return prefix(boolean, "!", t.toTruth(x))
	case "~":
		return prefix(whole, "^", function(whole, "int", t.toNumber(x)))
	}
	x = t.toNumber(x)
	negative := prefix(x.class, "-", x)
	switch number := x.literal.(type) {
	case int:
		negative.literal = -number
	case float64:
		negative.literal = -number
	}
	return negative
}

func (t *translation) binary(left term, operator string, right term) term {
	switch both := left.class | right.class; {
	case operator == "&&" || operator == "||":
		return infix(boolean, t.toTruth(left), operator, t.toTruth(right))
	case operator == "&" || operator == "|" || operator == "^":
		return infix(whole, t.toWhole(left), operator, t.toWhole(right))
	case operator == ".." && both&textual == 0 && left.class != unknown && right.class != unknown:
		t.toText(left)
		t.toText(right)
		t.refuse(".. needs a text on one side")
		return constant("")
	case operator == "..":
		return infix(textual, t.toText(left), "+", t.toText(right))
	case operator == "+" && both == textual:
		left.want(textual)
		right.want(textual)
		return infix(textual, left, "+", right)
	case operator == "+" && both == unknown: // they may yet turn out to be texts
		return infix(unknown, left, "+", right)
	}
	left, right = t.toNumber(left), t.toNumber(right)
	switch {
	case operator != "/":
		return infix(widest(left, right), left, operator, right)
	case right.literal == nil || right.literal == 0 || right.literal == 0.0:
		return function(fractional, "divide", left, right)
	}
	return infix(fractional, left, "/", right)
}

func widest(a, b term) class {
	if both := a.class | b.class; both&fractional != 0 {
		return fractional
	} else if both == whole {
		return whole
	}
	return numeric
}

// choose is c ? a : b.
func (t *translation) choose(test, a, b term) term {
	result := a.class | b.class
	switch result {
	case unknown, textual, boolean, other:
		a.want(result)
		b.want(result)
	default:
		a, b = t.toNumber(a), t.toNumber(b)
		result = widest(a, b)
	}
	choice := function(result, "cond", test, a, b)
	choice.isReal = a.isReal || b.isReal
	return choice
}
