// Package shape describes Go types as data, and builds stand-ins from that data,
// so that a tool can check a tree against the types of a game that it does not link.
// Where a stand-in cannot be exact, it accepts more than the real type.
package shape

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"time"
)

// Type describes one type. Other types are referred to by name.
type Type struct {
	// Shape is the name of a reflect.Kind, or "duration".
	Shape string `json:"shape"`
	// Custom marks a type that parses its literals itself.
	Custom bool    `json:"custom,omitempty"`
	Key    string  `json:"key,omitempty"`
	Elem   string  `json:"elem,omitempty"`
	Len    int     `json:"len,omitempty"`
	Fields []Field `json:"fields,omitempty"`
	// Variable marks a type that a variable may name.
	Variable bool `json:"variable,omitempty"`
}

// Field is a field that keys or literals can reach.
type Field struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// JSON is the field's json tag.
	JSON     string `json:"json,omitempty"`
	Embedded bool   `json:"embedded,omitempty"`
}

// Table holds descriptions by name. Its zero value is empty.
type Table struct {
	Types map[string]Type
	names map[reflect.Type]string
}

// Add describes t and all that it is made of, and returns its name.
func (table *Table) Add(t reflect.Type) string {
	if t == nil {
		t = anyType
	}
	if name, known := table.names[t]; known {
		return name
	}
	if table.Types == nil {
		table.Types, table.names = map[string]Type{}, map[reflect.Type]string{}
	}
	// Types of two packages, or of two functions, may print alike.
	name := NameOf(t)
	for n := 2; table.Types[name].Shape != ""; n++ {
		name = fmt.Sprintf("%s#%d", NameOf(t), n)
	}
	table.names[t], table.Types[name] = name, Type{Shape: t.Kind().String()}
	table.Types[name] = table.describe(t)
	return name
}

// AddVariable describes a type that variables know by the given name.
func (table *Table) AddVariable(name string, t reflect.Type) {
	described := table.Types[table.Add(t)]
	described.Variable = true
	table.Types[name] = described
}

// NameOf returns the name of a type or, for a stand-in, that of the type it stands for.
func NameOf(t reflect.Type) string {
	switch {
	case t.Name() != "":
	case t == entityType:
		return entityName
	case t.Kind() == reflect.Struct && t.NumField() > 0 && t.Field(0).Type == nameFieldType:
		return string(t.Field(0).Tag)
	case t.Kind() == reflect.Slice:
		return "[]" + NameOf(t.Elem())
	case t.Kind() == reflect.Pointer:
		return "*" + NameOf(t.Elem())
	case t.Kind() == reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), NameOf(t.Elem()))
	case t.Kind() == reflect.Map:
		return "map[" + NameOf(t.Key()) + "]" + NameOf(t.Elem())
	}
	return t.String()
}

func (table *Table) describe(t reflect.Type) Type {
	described := Type{
		Shape: t.Kind().String(),
		Custom: reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) ||
			reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()),
	}
	switch t.Kind() {
	case reflect.Int64:
		if t == reflect.TypeFor[time.Duration]() {
			described.Shape = "duration"
		}
	case reflect.Map:
		described.Key, described.Elem = table.Add(t.Key()), table.Add(t.Elem())
	case reflect.Array:
		described.Len, described.Elem = t.Len(), table.Add(t.Elem())
	case reflect.Slice, reflect.Pointer:
		described.Elem = table.Add(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			// The exported fields of an unexported embedded struct are within reach.
			if f.IsExported() || f.Anonymous && f.Type.Kind() == reflect.Struct {
				described.Fields = append(described.Fields, Field{f.Name, table.Add(f.Type), f.Tag.Get("json"), f.Anonymous})
			}
		}
	}
	return described
}
