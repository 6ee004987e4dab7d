package value

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"sync"
)

// verdicts holds the error, or nil, that [savable] gave for each type.
var verdicts sync.Map

// Marshal returns the JSON of an addressable value, or says why that would lose part of it.
func Marshal(v reflect.Value) ([]byte, error) {
	if err := check(v); err != nil {
		return nil, err
	}
	data, err := json.Marshal(v.Addr().Interface())
	// Package json writes this escape only in place of a byte that it cannot.
	if bytes.Contains(bytes.ReplaceAll(data, []byte(`\\`), nil), []byte(`\ufffd`)) {
		return nil, errors.New("JSON cannot hold a string that is not UTF-8; use a []byte")
	}
	return data, err
}

func check(v reflect.Value) error {
	if v.Kind() == reflect.Interface {
		switch v.Interface().(type) {
		case nil, bool, string, float64: // JSON gives these back as they were
			return nil
		}
	}
	verdict, known := verdicts.Load(v.Type())
	if !known {
		verdict = savable(v.Type(), map[reflect.Type]bool{})
		verdicts.Store(v.Type(), verdict)
	}
	err, _ := verdict.(error)
	return err
}

func savable(t reflect.Type, seen map[reflect.Type]bool) error {
	if seen[t] {
		return nil
	}
	seen[t] = true
	if marshalsItself(t) {
		// Unless it only inherits the methods, and with them the loss of its other fields.
		for i := 0; t.Kind() == reflect.Struct && t.NumField() > 1 && i < t.NumField(); i++ {
			if f := t.Field(i); f.Anonymous && marshalsItself(f.Type) {
				return fmt.Errorf("%v embeds %v, which hides its other fields from JSON; give that field a name", t, f.Type)
			}
		}
		return nil
	}
	switch t.Kind() {
	case reflect.Func, reflect.Chan, reflect.UnsafePointer, reflect.Complex64, reflect.Complex128:
		return fmt.Errorf("JSON cannot hold a %v", t)
	case reflect.Interface:
		return fmt.Errorf("JSON would lose the type of the value in a %v", t)
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return savable(t.Elem(), seen)
	case reflect.Struct:
		for f := range t.Fields() {
			if f.Name == "_" || f.Tag.Get("json") == "-" {
				continue
			}
			if !f.IsExported() && (!f.Anonymous || f.Type.Kind() != reflect.Struct) {
				return fmt.Errorf(`field %v.%s is not exported; export it, or tag it json:"-" if it may be lost`, t, f.Name)
			}
			if err := savable(f.Type, seen); err != nil {
				return fmt.Errorf("field %s: %w", f.Name, err)
			}
		}
	}
	return nil
}

func marshalsItself(t reflect.Type) bool {
	p := reflect.PointerTo(t)
	return p.Implements(reflect.TypeFor[json.Marshaler]()) && p.Implements(reflect.TypeFor[json.Unmarshaler]()) ||
		p.Implements(reflect.TypeFor[encoding.TextMarshaler]()) && p.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// Replace applies change to every T that can be set in an addressable value
// without cycles, such as one that was decoded from JSON.
func Replace[T any](v reflect.Value, change func(T) T) {
	if v.Type() == reflect.TypeFor[T]() {
		if v.CanSet() {
			v.Set(reflect.ValueOf(change(v.Interface().(T))))
		}
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			Replace(v.Elem(), change)
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			Replace(v.Index(i), change)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if f := v.Type().Field(i); f.IsExported() || f.Anonymous {
				Replace(v.Field(i), change)
			}
		}
	case reflect.Map:
		for _, key := range v.MapKeys() {
			element := Clone(v.MapIndex(key))
			Replace(element, change)
			v.SetMapIndex(key, element)
		}
	}
}
