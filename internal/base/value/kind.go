package value

import (
	"math"
	"reflect"
	"unsafe"
)

// Nillable reports whether nil is a value of type t.
func Nillable(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Map, reflect.Slice, reflect.Interface, reflect.Func, reflect.Chan:
		return true
	}
	return false
}

// Ordered reports whether Go's < applies to type t.
func Ordered(t reflect.Type) bool { return IsNumber(t.Kind()) || t.Kind() == reflect.String }

// IsNumber reports whether a kind is an integer or a float.
func IsNumber(k reflect.Kind) bool { return reflect.Int <= k && k <= reflect.Float64 }

// Int reads an integer of any kind. One that is too large reads as the largest.
func Int(k reflect.Kind, p unsafe.Pointer) int64 {
	switch k {
	case reflect.Int64:
		return *(*int64)(p)
	case reflect.Int:
		return int64(*(*int)(p))
	case reflect.Int32:
		return int64(*(*int32)(p))
	case reflect.Int16:
		return int64(*(*int16)(p))
	case reflect.Int8:
		return int64(*(*int8)(p))
	case reflect.Uint8:
		return int64(*(*uint8)(p))
	case reflect.Uint16:
		return int64(*(*uint16)(p))
	case reflect.Uint32:
		return int64(*(*uint32)(p))
	case reflect.Uint64:
		return int64(min(*(*uint64)(p), math.MaxInt64))
	}
	return int64(min(uint64(*(*uint)(p)), math.MaxInt64))
}

// Float reads a number of any kind.
func Float(k reflect.Kind, p unsafe.Pointer) float64 {
	switch k {
	case reflect.Float64:
		return *(*float64)(p)
	case reflect.Float32:
		return float64(*(*float32)(p))
	case reflect.Uint64:
		return float64(*(*uint64)(p))
	case reflect.Uint, reflect.Uintptr:
		return float64(*(*uint)(p))
	}
	return float64(Int(k, p))
}
