package exec

import (
	"cmp"
	"reflect"
	"unsafe"

	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/program"
)

var orders = map[reflect.Kind]func(a, b unsafe.Pointer) program.Ordering{
	reflect.Int: order[int], reflect.Int8: order[int8], reflect.Int16: order[int16],
	reflect.Int32: order[int32], reflect.Int64: order[int64],
	reflect.Uint: order[uint], reflect.Uint8: order[uint8], reflect.Uint16: order[uint16],
	reflect.Uint32: order[uint32], reflect.Uint64: order[uint64], reflect.Uintptr: order[uintptr],
	reflect.Float32: order[float32], reflect.Float64: order[float64],
	reflect.String: order[string], reflect.Bool: order[uint8],
}

// orderOf returns the function that compares two values of a type.
func orderOf(t reflect.Type) func(a, b unsafe.Pointer) program.Ordering {
	if ordered := orders[t.Kind()]; ordered != nil {
		return ordered
	}
	return func(a, b unsafe.Pointer) program.Ordering {
		// An interface may hold what cannot be compared.
		if x := value.At(t, a); x.Comparable() && x.Equal(value.At(t, b)) {
			return program.Equal
		}
		return program.Unordered
	}
}

func order[T cmp.Ordered](a, b unsafe.Pointer) program.Ordering {
	switch x, y := *(*T)(a), *(*T)(b); {
	case x < y:
		return program.Less
	case x > y:
		return program.Greater
	case x == y:
		return program.Equal
	}
	return program.Unordered
}
