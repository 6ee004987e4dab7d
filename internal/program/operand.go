package program

import (
	"reflect"
	"unsafe"

	"github.com/archebt/arche-bt/internal/base/value"
)

// Source says where an operand's value is.
type Source uint8

// The sources.
const (
	// Omitted: the port was not given.
	Omitted Source = iota
	Literal
	InVariable
	// InComponent is of the agent, and InEntity of the entity that the first argument is.
	InComponent
	InEntity
	InResource
	// InArgument is within the first argument, Behind is what that points at, and Element is of that list, at the second.
	InArgument
	Behind
	Element
	Computed
	// Unknown is for what cannot be resolved for want of a catalogue.
	Unknown
)

// Operand is what a port was given: a literal, a key or an expression, which is a tree of operands.
type Operand struct {
	Source Source
	// Output: the node writes to it. Live: a task reads it again at each think.
	Output, Live bool
	// Kind is that of Type, which is nil if unknown.
	Kind reflect.Kind
	Type reflect.Type
	// Value points at a literal, which is shared and never written.
	Value unsafe.Pointer
	// A key lies at an offset in its source. Entry is the catalogue's component, resource or function.
	Variable *Variable
	Entry    int
	Offset   uintptr
	// Operator is one of Go's, a built-in function or one of the constants below.
	Operator string
	Args     []*Operand
	// Spelling is how a key or term was written, for people to read.
	Spelling string
	// Slot is for whoever links the program.
	Slot int

	readOnly bool
	// untyped is a literal as it was written, which can still become another type.
	untyped any
}

// The operators that an expression does not spell.
const (
	// Conversion gives a number, text or truth value another type of its kind, an integer a real's, or any value an interface's.
	Conversion = "conversion"
	Function   = "function"
)

// The operands of a built-in node: a duration, count, weight, probability, interval, list or
// the left side; and then an upper end, the failures of a parallel, a key or the right side.
const (
	First  = 0
	Second = 1
	Third  = 2
)

func literalOperand(v reflect.Value) Operand {
	return Operand{Source: Literal, Kind: v.Kind(), Type: v.Type(), Value: v.Addr().UnsafePointer(), readOnly: true}
}

func computed(operator string, t reflect.Type, args ...*Operand) *Operand {
	return &Operand{Source: Computed, Operator: operator, Kind: t.Kind(), Type: t, Args: args, readOnly: true}
}

func (o *Operand) markWritten() {
	switch o.Source {
	case InVariable:
		o.Variable.Written = true
	case Element, Behind:
		o.Args[0].markWritten()
	}
}

// IsKey reports whether the operand has to be read at run time.
func (o *Operand) IsKey() bool { return o.Source > Literal }

// MayBeAbsent reports whether reading the operand can fail.
func (o *Operand) MayBeAbsent() bool { return o.Source > InVariable }

// Number returns a numeric literal, if the operand is one.
func (o *Operand) Number() (_ float64, isLiteral bool) {
	if o.Source != Literal || !value.IsNumber(o.Kind) {
		return 0, false
	}
	return value.Float(o.Kind, o.Value), true
}

// omitted is never written.
var omitted Operand

// Operand returns one of the operands of node i, which may be omitted.
func (p *Program) Operand(i Index, which int) *Operand {
	if operands := p.Operands[i]; which < len(operands) {
		return &operands[which]
	}
	return &omitted
}

// Class is what arithmetic makes of a type.
type Class uint8

// A duration is computed as an integer, but does not mix with one.
const (
	Other Class = iota
	Truth
	Text
	Duration
	Integer
	Real
)

// ClassOf returns that of a type, which may be nil.
func ClassOf(t reflect.Type) Class {
	switch {
	case t == nil:
		return Other
	case t == durationType:
		return Duration
	case t.Kind() == reflect.Bool:
		return Truth
	case t.Kind() == reflect.String:
		return Text
	case t.Kind() == reflect.Float32 || t.Kind() == reflect.Float64:
		return Real
	case value.IsNumber(t.Kind()):
		return Integer
	}
	return Other
}

// Class returns that of the operand's type.
func (o *Operand) Class() Class { return ClassOf(o.Type) }

func (o *Operand) isNumber() bool { return o.Class() >= Integer }

// Ordering is a set of the ways in which two values can compare.
type Ordering uint8

// Unordered is for values that differ but have no order, as with NaN or structs.
const (
	Less Ordering = 1 << iota
	Equal
	Greater
	Unordered
)

// Comparisons holds the orderings for which each operator holds.
var Comparisons = map[string]Ordering{
	"==": Equal, "!=": Less | Greater | Unordered,
	"<": Less, "<=": Less | Equal, ">": Greater, ">=": Greater | Equal,
}
