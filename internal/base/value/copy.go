package value

import (
	"bytes"
	"reflect"
	"unsafe"
)

// PointerOffsets returns where a value of type t holds pointers.
func PointerOffsets(t reflect.Type) []uintptr {
	var offsets []uintptr
	shifted := func(inner []uintptr, by uintptr) {
		for _, offset := range inner {
			offsets = append(offsets, by+offset)
		}
	}
	switch t.Kind() {
	case reflect.Pointer, reflect.UnsafePointer, reflect.Map, reflect.Chan, reflect.Func, reflect.Slice, reflect.String:
		return []uintptr{0}
	case reflect.Interface:
		return []uintptr{0, unsafe.Sizeof(uintptr(0))}
	case reflect.Array:
		inner := PointerOffsets(t.Elem())
		for i := 0; i < t.Len() && len(inner) > 0; i++ {
			shifted(inner, uintptr(i)*t.Elem().Size())
		}
	case reflect.Struct:
		for f := range t.Fields() {
			shifted(PointerOffsets(f.Type), f.Offset)
		}
	}
	return offsets
}

// HasPointers reports whether the collector must see a value of type t.
func HasPointers(t reflect.Type) bool { return len(PointerOffsets(t)) > 0 }

// Copier assigns one value to another of the same type.
type Copier func(dst, src unsafe.Pointer)

// Assigner returns the [Copier] that works like Go's assignment. A type that
// holds pointers is never copied as bytes, which the collector would not see.
func Assigner(t reflect.Type) Copier {
	switch size := t.Size(); {
	case HasPointers(t):
		return func(dst, src unsafe.Pointer) { At(t, dst).Set(At(t, src)) }
	case size == 4:
		return assign[[4]byte]
	case size == 8:
		return assign[[8]byte]
	case size == 16:
		return assign[[16]byte]
	default:
		return func(dst, src unsafe.Pointer) {
			copy(unsafe.Slice((*byte)(dst), size), unsafe.Slice((*byte)(src), size))
		}
	}
}

func assign[T any](dst, src unsafe.Pointer) { *(*T)(dst) = *(*T)(src) }

// Cloner returns a [Copier] that also gives the copy its own slices and maps.
func Cloner(t reflect.Type) Copier {
	assign := Assigner(t)
	if !shares(t) {
		return assign
	}
	return func(dst, src unsafe.Pointer) {
		assign(dst, src)
		Unshare(At(t, dst))
	}
}

// Follower is [Cloner] for a value that seldom changes. It leaves a slice of plain data as it is if that is equal.
func Follower(t reflect.Type) Copier {
	clone := Cloner(t)
	if t.Kind() != reflect.Slice || HasPointers(t.Elem()) {
		return clone
	}
	size := int(t.Elem().Size())
	return func(dst, src unsafe.Pointer) {
		a, b := *(*[]byte)(dst), *(*[]byte)(src)
		if len(a) != len(b) || !bytes.Equal(unsafe.Slice(unsafe.SliceData(a), len(a)*size), unsafe.Slice(unsafe.SliceData(b), len(b)*size)) {
			clone(dst, src)
		}
	}
}

// At returns the value of type t at p.
func At(t reflect.Type, p unsafe.Pointer) reflect.Value { return reflect.NewAt(t, p).Elem() }

// shares reports whether a plain copy of a t can share a slice or map with the original.
func shares(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Slice, reflect.Map, reflect.Interface:
		return true
	case reflect.Array:
		return shares(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if shares(t.Field(i).Type) {
				return true
			}
		}
	}
	return false
}

// Unshare replaces each slice and map in an addressable value with a copy.
// It does not follow pointers: they refer to things that are meant to be shared.
func Unshare(v reflect.Value) {
	if v.IsZero() || !shares(v.Type()) {
		return
	}
	v = At(v.Type(), unsafe.Pointer(v.UnsafeAddr())) // settable even if unexported
	switch v.Kind() {
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		fallthrough
	case reflect.Array:
		for i := 0; i < v.Len() && shares(v.Type().Elem()); i++ {
			Unshare(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			Unshare(v.Field(i))
		}
	case reflect.Map:
		clone := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, element := range v.Seq2() {
			clone.SetMapIndex(key, Clone(element))
		}
		v.Set(clone)
	case reflect.Interface:
		v.Set(Clone(v.Elem()))
	}
}

// Clone returns an addressable copy of v with its own slices and maps.
func Clone(v reflect.Value) reflect.Value {
	clone := reflect.New(v.Type()).Elem()
	clone.Set(v)
	Unshare(clone)
	return clone
}

// Copy returns v with its own slices and maps.
func Copy[T any](v T) T {
	Unshare(reflect.ValueOf(&v).Elem())
	return v
}
