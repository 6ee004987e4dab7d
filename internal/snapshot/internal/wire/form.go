// Package wire writes and reads the agents of a save as encoding/json would, by their tags, and several times as fast.
// It has only the kinds that they need. An interface holds a [json.RawMessage]. Names are matched exactly, and one that is unknown is an error.
package wire

import (
	"reflect"
	"slices"
	"strings"

	"github.com/mlange-42/arche/ecs"
)

// Form is what is worked out once for a type.
type Form struct {
	fields []field
	// element is that of a pointer or slice.
	element           *Form
	isEntity, isBytes bool
}

type field struct {
	name             string
	index            []int
	optional, quoted bool
	*Form
}

// FormOf panics if a part of the type is of a kind that the package does not have.
func FormOf(t reflect.Type) *Form { return formOf(t, map[reflect.Type]*Form{}) }

func formOf(t reflect.Type, known map[reflect.Type]*Form) *Form {
	if known[t] != nil {
		return known[t]
	}
	f := &Form{isEntity: t == reflect.TypeFor[ecs.Entity](), isBytes: t == reflect.TypeFor[[]byte]()}
	known[t] = f
	switch kind, zero := t.Kind(), reflect.Zero(t); {
	case kind == reflect.Pointer, kind == reflect.Slice:
		f.element = formOf(t.Elem(), known)
	case kind == reflect.Struct:
		for _, part := range reflect.VisibleFields(t) {
			if tag := strings.Split(part.Tag.Get("json"), ","); tag[0] != "" {
				optional := slices.Contains(tag, "omitempty") || slices.Contains(tag, "omitzero")
				f.fields = append(f.fields, field{tag[0], part.Index, optional, slices.Contains(tag[1:], "string"), formOf(part.Type, known)})
			} else if part.IsExported() && !part.Anonymous {
				panic("wire: field " + part.Name + " has no name in its tag")
			}
		}
	case kind != reflect.Bool && kind != reflect.String && kind != reflect.Interface && !zero.CanInt() && !zero.CanUint():
		panic("wire: there is no form for " + t.String())
	}
	return f
}
