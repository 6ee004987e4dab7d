// Package codec turns users' values into the JSON of a save and back. A value returns exactly or is refused,
// which encoding/json does not promise, and it can be read into a type that has changed since.
//
// A struct is an object with all its fields, a map a sorted list of pairs, and a duration its text.
// What JSON has no form for is an object with one of the marks below.
package codec

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mlange-42/arche/ecs"
)

const (
	// markBytes holds a string that is not UTF-8, and markJSON the text that a type's own method wrote.
	markBytes, markJSON = "$bytes", "$json"
	// markPointer holds a place in the list of shared values. markType names that of an interface's markValue.
	markPointer, markType, markValue = "$pointer", "$type", "$value"

	// maxDepth ends a cycle that has no pointer in it.
	maxDepth = 500
)

var entityType, durationType = reflect.TypeFor[ecs.Entity](), reflect.TypeFor[time.Duration]()

// layout is what is worked out once for each type.
type layout struct {
	marshalsItself bool
	fields         []field
	// named finds a field by its name or its path. One that is tagged json:"-" is there, as nil.
	named map[string]*field
	// unexported is the first field that cannot be reached.
	unexported string
}

type field struct {
	// name is that of encoding/json, unless another field has it too. Then it is the path, such as Position.X.
	name, path string
	// key is the name as JSON, with its colon.
	key   string
	index []int
	of    reflect.Type
	// layout is that of its type, which may contain the struct.
	layout func() *layout
}

var layouts, verdicts sync.Map

func layoutOf(t reflect.Type) *layout {
	if known, found := layouts.Load(t); found {
		return known.(*layout)
	}
	l := &layout{marshalsItself: marshalsItself(t), named: map[string]*field{}}
	if t.Kind() == reflect.Struct {
		l.gather(t, nil, "")
	}
	uses := map[string]int{}
	for _, f := range l.fields {
		uses[f.name]++
	}
	for i := range l.fields {
		f := &l.fields[i]
		if uses[f.name] > 1 {
			f.name = f.path
		}
		key, _ := json.Marshal(f.name)
		f.key, l.named[f.name], l.named[f.path] = string(key)+":", f, cmp.Or(l.named[f.path], f)
	}
	layouts.Store(t, l)
	return l
}

// gather lists the fields of embedded structs with the others, so that a field may move between them.
func (l *layout) gather(t reflect.Type, index []int, path string) {
	for f := range t.Fields() {
		tag, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if strings.HasPrefix(tag, "$") {
			tag = ""
		}
		switch at := append(slices.Clip(index), f.Index[0]); {
		case f.Name == "_" || f.Tag.Get("json") == "-":
			l.named[f.Name] = nil
		case f.Anonymous && tag == "" && f.Type.Kind() == reflect.Struct && (!f.IsExported() || !marshalsItself(f.Type)):
			l.gather(f.Type, at, path+f.Name+".")
		case f.IsExported():
			l.fields = append(l.fields, field{name: cmp.Or(tag, f.Name), path: path + f.Name, index: at, of: f.Type, layout: sync.OnceValue(func() *layout { return layoutOf(f.Type) })})
		case f.Type.Size() > 0:
			l.unexported = cmp.Or(l.unexported, t.String()+"."+f.Name)
		}
	}
}

// MarshalsItself reports whether a type is saved by its own methods.
func MarshalsItself(t reflect.Type) bool { return layoutOf(t).marshalsItself }

// marshalsItself does not hold for a struct that may only inherit the methods: those would lose its other fields, or meet a nil pointer.
func marshalsItself(t reflect.Type) bool {
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		f := t.Field(i)
		if f.Anonymous && (hasMethods(f.Type) || t.NumField() > 1 && hasMethods(reflect.PointerTo(f.Type))) {
			return false
		}
	}
	return hasMethods(reflect.PointerTo(t))
}

func hasMethods(p reflect.Type) bool {
	return p.Implements(reflect.TypeFor[json.Marshaler]()) && p.Implements(reflect.TypeFor[json.Unmarshaler]()) ||
		p.Implements(reflect.TypeFor[encoding.TextMarshaler]()) && p.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// Check says why no value of a type can be saved, if that is so. What an interface holds is checked when it is.
func Check(t reflect.Type) error {
	verdict, known := verdicts.Load(t)
	if !known {
		verdict = check(t, map[reflect.Type]bool{})
		verdicts.Store(t, verdict)
	}
	err, _ := verdict.(error)
	return err
}

func check(t reflect.Type, seen map[reflect.Type]bool) error {
	l := layoutOf(t)
	if seen[t] || l.marshalsItself {
		return nil
	}
	switch seen[t] = true; t.Kind() {
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return fmt.Errorf("a save cannot hold a %v", t)
	case reflect.Map:
		return cmp.Or(check(t.Key(), seen), check(t.Elem(), seen))
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return check(t.Elem(), seen)
	}
	if l.unexported != "" {
		return fmt.Errorf(`field %s is not exported; export it, or tag it json:"-" if it may be lost`, l.unexported)
	}
	for _, f := range l.fields {
		if err := check(f.of, seen); err != nil {
			return within(f.path, err)
		}
	}
	return nil
}

// fieldError keeps the innermost few names, so that an error in a deep value stays short.
type fieldError struct {
	path []string
	error
}

func within(name string, err error) error {
	inner, has := err.(*fieldError) //nolint:errorlint // it is never wrapped before it leaves the package
	if !has {
		inner = &fieldError{error: err}
	}
	if len(inner.path) < 8 {
		inner.path = slices.Insert(inner.path, 0, name)
	}
	return inner
}

func (e *fieldError) Error() string {
	return "field " + strings.Join(e.path, ".") + ": " + e.error.Error()
}

// Types finds a type of the game's by the name that package reflect prints, or returns nil.
type Types func(name string) reflect.Type

var commonTypes = func() map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for _, v := range []any{
		false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0),
		float32(0), 0.0, time.Duration(0), ecs.Entity{}, json.Number(""), []any{}, map[string]any{},
	} {
		t := reflect.TypeOf(v)
		types[t.String()], types["[]"+t.String()] = t, reflect.SliceOf(t)
	}
	return types
}()

func (find Types) named(name string) reflect.Type {
	if t := commonTypes[name]; t != nil {
		return t
	}
	return find(name)
}
