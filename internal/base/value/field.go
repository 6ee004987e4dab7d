// Package value handles users' Go values by reflection: which fields are
// ports, and how values are converted, copied and checked for saving.
package value

import (
	"fmt"
	"reflect"
	"strings"
)

const blueprintPackage = "github.com/archebt/arche-bt/blueprint"

// Field is a struct field seen as a port.
type Field struct {
	Name, Description string
	// Default is the text of the default tag.
	Default       string
	Input, Output bool
	// Type is the field's, or for a blueprint.Optional that of its value.
	Type     reflect.Type
	Index    int
	Offset   uintptr
	Optional bool
	// GivenOffset locates the flag of an Optional.
	GivenOffset uintptr
}

// FieldOf reads a field's tags. Every exported field is a port, unless tagged bt:"-".
func FieldOf(f reflect.StructField) (field Field, isPort bool) {
	name, direction, _ := strings.Cut(f.Tag.Get("bt"), ",")
	if !f.IsExported() || name == "-" {
		return Field{Name: f.Name}, false
	}
	if name == "" {
		name = f.Name
	}
	field = Field{
		Name: name, Description: f.Tag.Get("doc"), Default: f.Tag.Get("default"),
		Input: direction == "" || direction == "inout", Output: direction == "out" || direction == "inout",
		Type: f.Type, Index: f.Index[0], Offset: f.Offset,
	}
	if f.Type.PkgPath() == blueprintPackage && strings.HasPrefix(f.Type.Name(), "Optional[") {
		field.Optional, field.Type, field.GivenOffset = true, f.Type.Field(0).Type, f.Offset+f.Type.Field(1).Offset
	}
	return field, true
}

// Fields returns the ports of a leaf's type.
func Fields(t reflect.Type) ([]Field, error) {
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%v is not a struct", t)
	}
	var fields []Field
	seen := map[string]bool{}
	for f := range t.Fields() {
		field, isPort := FieldOf(f)
		switch {
		case !isPort && f.Tag.Get("bt") != "" && f.Tag.Get("bt") != "-":
			return nil, fmt.Errorf("field %v.%s has a bt tag but is not exported", t, f.Name)
		case !isPort:
			continue
		case !field.Input && !field.Output:
			return nil, fmt.Errorf(`field %v.%s: a bt tag is "name", "name,out" or "name,inout"`, t, f.Name)
		case seen[field.Name]:
			return nil, fmt.Errorf("%v has two ports named %q", t, field.Name)
		}
		seen[field.Name] = true
		fields = append(fields, field)
	}
	return fields, nil
}
