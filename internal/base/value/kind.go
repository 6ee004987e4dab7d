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

// Range returns the least and the greatest int64 that an integer type holds.
func Range(t reflect.Type) (least, most int64) {
	if unused := 64 - t.Bits(); t.Kind() < reflect.Uint {
		return math.MinInt64 >> unused, math.MaxInt64 >> unused
	}
	return 0, int64(min(uint64(math.MaxUint64)>>(64-t.Bits()), math.MaxInt64))
}

// SetInt writes an integer of any type, if that can hold it, and reports whether it can.
func SetInt(t reflect.Type, p unsafe.Pointer, x int64) (fits bool) {
	if least, most := Range(t); x < least || x > most {
		return false
	}
	switch t.Size() {
	case 1:
		*(*int8)(p) = int8(x)
	case 2:
		*(*int16)(p) = int16(x)
	case 4:
		*(*int32)(p) = int32(x)
	default:
		*(*int64)(p) = x
	}
	return true
}

// SetFloat writes a real number of either kind.
func SetFloat(k reflect.Kind, p unsafe.Pointer, x float64) {
	if k == reflect.Float32 {
		*(*float32)(p) = float32(x)
	} else {
		*(*float64)(p) = x
	}
}

// Element returns one of a slice or array of type t, or nil if there is none, or the list is nil.
func Element(t reflect.Type, list unsafe.Pointer, index int64) unsafe.Pointer {
	if list == nil {
		return nil
	}
	first, length := list, 0
	if t.Kind() == reflect.Slice {
		first, length = unsafe.Pointer(unsafe.SliceData(*(*[]byte)(list))), len(*(*[]byte)(list))
	} else {
		length = t.Len()
	}
	if index < 0 || index >= int64(length) {
		return nil
	}
	return unsafe.Add(first, uintptr(index)*t.Elem().Size())
}
