package program

import (
	"math"
	"regexp"
	"strconv"
)

// These built-in functions serve scripts from languages in which a value may be of any type, and every number is a real one.

// Tolerance is the most by which two numbers differ that approx takes for equal.
const Tolerance = 0x1p-23

func (c *compiler) approx(a, b *Operand) (*Operand, error) {
	if !a.isNumber() || !b.isNumber() || a.Class() != Real && b.Class() != Real {
		return c.comparison("==", a, b)
	}
	return computed("approx", truthType, computed(Conversion, realType, a), computed(Conversion, realType, b)), nil
}

func (c *compiler) toNumber(o *Operand) (*Operand, error) {
	switch o.Class() {
	case Truth:
		return computed("cond", integerType, o, constantOperand(int64(1)), constantOperand(int64(0))), nil
	case Text:
		return computed("number", realType, o), nil
	case Integer:
		return o, nil
	}
	return c.as(o, realType)
}

func (c *compiler) toText(o *Operand) (_ *Operand, err error) {
	if o.Class() != Text {
		o, err = c.toNumber(o)
	}
	if err != nil || o.Class() == Text {
		return o, err
	}
	return computed("text", textType, o), nil
}

// Approx is the built-in function for real numbers.
func Approx(a, b float64) bool { return a == b || math.Abs(a-b) <= Tolerance }

var leadingNumber = regexp.MustCompile(`^\s*([-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)`)

// NumberIn returns the number that a text begins with. The texts true and false are 1 and 0.
func NumberIn(text string) (_ float64, found bool) {
	switch text {
	case "true":
		return 1, true
	case "false":
		return 0, true
	}
	if match := leadingNumber.FindStringSubmatch(text); match != nil {
		f, err := strconv.ParseFloat(match[1], 64)
		return f, err == nil
	}
	return 0, false
}
