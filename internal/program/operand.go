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
	InComponent
	// Unknown is for a key that cannot be resolved for want of a catalogue.
	Unknown
)

// Operand is what a port was given.
type Operand struct {
	Source Source
	// Output: the node writes to it.
	Output bool
	// Kind is that of Type, which is nil if unknown.
	Kind reflect.Kind
	Type reflect.Type
	// Value points at a literal, which is shared and never written.
	Value unsafe.Pointer
	// A key lies at an offset in a variable, or in one of the catalogue's components.
	Variable  *Variable
	Component int
	Offset    uintptr
}

// The operands of a built-in node: a duration, count, weight, probability, interval or
// the left side; and then an upper end, the failures of a parallel or the right side.
const (
	First  = 0
	Second = 1
)

func literalOperand(v reflect.Value) Operand {
	return Operand{Source: Literal, Kind: v.Kind(), Type: v.Type(), Value: v.Addr().UnsafePointer()}
}

// IsKey reports whether the operand names a place.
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

// Ordering is a set of the ways in which two values can compare.
type Ordering uint8

// Unordered is for values that differ but have no order, as with NaN or structs.
const (
	Less Ordering = 1 << iota
	Equal
	Greater
	Unordered
)

var operators = map[string]Ordering{
	"==": Equal, "!=": Less | Greater | Unordered,
	"<": Less, "<=": Less | Equal, ">": Greater, ">=": Greater | Equal,
}
