package value

import (
	"math"
	"reflect"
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
func Ordered(t reflect.Type) bool {
	zero := reflect.Zero(t)
	return zero.CanInt() || zero.CanUint() || zero.CanFloat() || t.Kind() == reflect.String
}

// Number returns an integer or float in both forms.
func Number(v reflect.Value) (int64, float64) {
	switch {
	case v.CanInt():
		return v.Int(), float64(v.Int())
	case v.CanUint():
		return int64(min(v.Uint(), math.MaxInt64)), float64(v.Uint())
	}
	return int64(v.Float()), v.Float()
}
