package agents

import (
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"

	"github.com/archebt/arche-bt/internal/base/value"
)

// notState are the fields of a table that a snapshot rightly leaves alone. The arena is copied by its own rules.
var notState = []string{"arena", "ahead", "changes", "clock.rate"}

// visitFields calls visit for each part of a table that is no struct.
func visitFields(path string, a, b reflect.Value, visit func(path string, a, b reflect.Value)) {
	if slices.Contains(notState, path) {
		return
	} else if a.Kind() != reflect.Struct {
		visit(path, value.At(a.Type(), unsafe.Pointer(a.UnsafeAddr())), value.At(b.Type(), unsafe.Pointer(b.UnsafeAddr())))
		return
	}
	for i := range a.NumField() {
		name := a.Type().Field(i).Name
		if path != "" {
			name = path + "." + name
		}
		visitFields(name, a.Field(i), b.Field(i), visit)
	}
}

// fill makes every part of a value differ from zero.
func fill(v reflect.Value) {
	switch v = value.At(v.Type(), unsafe.Pointer(v.UnsafeAddr())); v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fallthrough
	case reflect.Array:
		fill(v.Index(0))
	case reflect.Map:
		element := reflect.New(v.Type().Elem()).Elem()
		fill(element)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.Zero(v.Type().Key()), element)
	case reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i))
		}
	case reflect.Func, reflect.Interface, reflect.Chan, reflect.String, reflect.UnsafePointer:
		panic("a snapshot has no rule for a " + v.Type().String())
	default:
		*(*byte)(v.Addr().UnsafePointer()) = 1
	}
}

// shares reports whether two values that are filled alike have memory in common.
func shares(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Pointer:
		return a.Pointer() == b.Pointer() || shares(a.Elem(), b.Elem())
	case reflect.Slice:
		return a.Pointer() == b.Pointer() || shares(a.Index(0), b.Index(0))
	case reflect.Array:
		return shares(a.Index(0), b.Index(0))
	case reflect.Map:
		key := reflect.Zero(a.Type().Key())
		return a.Pointer() == b.Pointer() || shares(a.MapIndex(key), b.MapIndex(key))
	case reflect.Struct:
		for i := range a.NumField() {
			if shares(a.Field(i), b.Field(i)) {
				return true
			}
		}
	}
	return false
}

// If this fails for a new field, give it a line in [Table.copy], and in saves. If it is no state, keep it there and list it above.
func TestASnapshotCoversEveryFieldOfTheTable(t *testing.T) {
	original, restored := New(0, PerSecond(1)), New(0, PerSecond(1))
	a, b := reflect.ValueOf(original).Elem(), reflect.ValueOf(restored).Elem()
	visitFields("", a, b, func(_ string, a, _ reflect.Value) { fill(a) })
	var image Image
	original.Copy(&image)
	restored.Restore(&image)
	visitFields("", a, b, func(path string, a, b reflect.Value) {
		if assert.True(t, reflect.DeepEqual(a.Interface(), b.Interface()), "%s is not copied", path) {
			assert.False(t, shares(a, b), "%s is shared with the snapshot", path)
		}
	})
}
