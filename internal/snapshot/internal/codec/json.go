package codec

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/base/value"
)

// DecodeJSON is [Decoder.Decode] for what encoding/json wrote: a value that marshals itself, or any in a save of format 1.
func (d *Decoder) DecodeJSON(data []byte, v reflect.Value) error {
	strict := json.NewDecoder(bytes.NewReader(data))
	strict.DisallowUnknownFields()
	// encoding/json cuts a list short that is too long for its array.
	if strict.Decode(v.Addr().Interface()) != nil || holds(v.Type(), isArray, map[reflect.Type]bool{}) {
		v.SetZero()
		if err := json.Unmarshal(data, v.Addr().Interface()); err != nil {
			return err
		}
		now, _ := json.Marshal(v.Addr().Interface())
		if err := findLoss(Parse(data), Parse(now)); err != nil {
			return err
		}
	}
	if d.Translate != nil {
		d.replace(v, map[unsafe.Pointer]bool{})
	}
	return nil
}

// Parse returns what [Decoder.Decode] takes, or nil if the data is no JSON.
func Parse(data []byte) (parsed any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	_ = decoder.Decode(&parsed)
	return parsed
}

// findLoss looks for an object that has lost a field with a value and gained another, and for a list that has lost its end.
func findLoss(old, now any) error {
	oldList, _ := old.([]any)
	list, _ := now.([]any)
	if list != nil && len(list) < len(oldList) && !IsZero(oldList[len(list):]) {
		text, _ := json.Marshal(old)
		return fmt.Errorf("the saved %.60s does not fit an array of %d", text, len(list))
	}
	for i := range min(len(oldList), len(list)) {
		if err := findLoss(oldList[i], list[i]); err != nil {
			return err
		}
	}
	oldObject, _ := old.(map[string]any)
	object, _ := now.(map[string]any)
	var lost, gained string
	for _, name := range slices.Sorted(maps.Keys(oldObject)) {
		if err := findLoss(oldObject[name], object[name]); err != nil {
			return within(name, err)
		}
		if _, kept := object[name]; !kept && !IsZero(oldObject[name]) {
			lost = cmp.Or(lost, name)
		}
	}
	for name := range object {
		if _, had := oldObject[name]; !had && !strings.EqualFold(name, lost) {
			gained = max(gained, name)
		}
	}
	if lost != "" && gained != "" {
		return renamed(lost, gained)
	}
	return nil
}

// replace translates the entities in a value that has just been made, unexported ones too.
func (d *Decoder) replace(v reflect.Value, seen map[unsafe.Pointer]bool) {
	if !holds(v.Type(), isEntity, map[reflect.Type]bool{}) {
		return // it may be shared, as a time's location is
	}
	switch v = value.At(v.Type(), unsafe.Pointer(v.UnsafeAddr())); v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() && !seen[v.UnsafePointer()] {
			seen[v.UnsafePointer()] = true
			d.replace(v.Elem(), seen)
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			d.replace(v.Index(i), seen)
		}
	case reflect.Struct:
		if entity, is := v.Addr().Interface().(*ecs.Entity); is {
			*entity = d.Translate(*entity)
			return
		}
		for i := range v.NumField() {
			d.replace(v.Field(i), seen)
		}
	case reflect.Map:
		d.replacePairs(v, seen)
	}
}

func (d *Decoder) replacePairs(v reflect.Value, seen map[unsafe.Pointer]bool) {
	if v.IsNil() {
		return
	}
	keys, translated := v.MapKeys(), reflect.MakeMap(v.Type())
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(fmt.Sprint(b), fmt.Sprint(a)) })
	for _, old := range keys {
		key, element := addressable(old), addressable(v.MapIndex(old))
		d.replace(key, seen)
		d.replace(element, seen)
		translated.SetMapIndex(key, element)
	}
	v.Set(translated)
}

func isEntity(t reflect.Type) bool { return t == entityType }
func isArray(t reflect.Type) bool  { return t.Kind() == reflect.Array }

// holds reports whether a type, or any part of it, is one that is wanted.
func holds(t reflect.Type, wanted func(reflect.Type) bool, seen map[reflect.Type]bool) bool {
	if wanted(t) || seen[t] {
		return wanted(t)
	}
	switch seen[t] = true; t.Kind() {
	case reflect.Map:
		return holds(t.Key(), wanted, seen) || holds(t.Elem(), wanted, seen)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return holds(t.Elem(), wanted, seen)
	case reflect.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool { return holds(f.Type, wanted, seen) })
	}
	return false
}
