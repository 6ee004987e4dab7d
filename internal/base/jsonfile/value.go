package jsonfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/internal/base/suggest"
)

// IsObject reports whether Items are fields.
func (v *Value) IsObject() bool { return v.Token == json.Delim('{') }

// IsList reports whether Items are elements.
func (v *Value) IsList() bool { return v.Token == json.Delim('[') }

// Field returns a field of an object, or nil.
func (v *Value) Field(name string) *Value {
	for i := range v.Items {
		if v.Items[i].Name == name {
			return &v.Items[i]
		}
	}
	return nil
}

// Any returns the value as encoding/json would, with numbers as json.Number.
func (v *Value) Any() any {
	switch {
	case v.IsList():
		list := make([]any, len(v.Items))
		for i := range v.Items {
			list[i] = v.Items[i].Any()
		}
		return list
	case v.IsObject():
		object := make(map[string]any, len(v.Items))
		for i := range v.Items {
			object[v.Items[i].Name] = v.Items[i].Any()
		}
		return object
	}
	return v.Token
}

// String returns the value as JSON on one line, spaced as people type it.
func (v *Value) String() string { return string(v.appendTo(nil, " ")) }

// Compact returns the value as JSON without spaces.
func (v *Value) Compact() string { return string(v.appendTo(nil, "")) }

func (v *Value) appendTo(text []byte, space string) []byte {
	open, isComposite := v.Token.(json.Delim)
	if !isComposite {
		return appendToken(text, v.Token)
	}
	text = append(text, byte(open))
	for i := range v.Items {
		if i > 0 {
			text = append(append(text, ','), space...)
		}
		if v.IsObject() {
			text = append(append(appendToken(text, v.Items[i].Name), ':'), space...)
		}
		text = v.Items[i].appendTo(text, space)
	}
	if v.IsObject() {
		return append(text, '}')
	}
	return append(text, ']')
}

func appendToken(text []byte, token json.Token) []byte {
	if number, isNumber := token.(json.Number); isNumber {
		return append(text, number...)
	}
	data, _ := Encode(token) // a token always has an encoding
	return append(text, data...)
}

// Encode is json.Marshal that leaves < and > as they are.
func Encode(v any) ([]byte, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSpace(data.Bytes()), err
}

// Checker takes values apart, and reports each that has the wrong shape.
// Its methods take a nil value for an omitted one, and then return zero.
type Checker struct {
	Report func(line int, message string)
}

// Errorf reports a fault at a value.
func (c Checker) Errorf(at *Value, format string, args ...any) {
	c.Report(at.Line, fmt.Sprintf(format, args...))
}

// Expect reports v unless it fits, and returns whether it does.
func (c Checker) Expect(v *Value, fits bool, expected string) bool {
	if fits {
		return true
	}
	found := "an object"
	if v.IsList() {
		found = "a list"
	} else if !v.IsObject() {
		found = v.String()
	}
	if v.Name != "" {
		c.Errorf(v, "%.60q must be %s, not %.60s", v.Name, expected, found)
	} else {
		c.Errorf(v, "expected %s, not %.60s", expected, found)
	}
	return false
}

// Text returns a string.
func (c Checker) Text(v *Value) string { return scalar[string](c, v, "a string") }

// Flag returns a boolean.
func (c Checker) Flag(v *Value) bool { return scalar[bool](c, v, "true or false") }

func scalar[T any](c Checker, v *Value, expected string) (result T) {
	if v != nil {
		var fits bool
		result, fits = v.Token.(T)
		c.Expect(v, fits, expected)
	}
	return result
}

// Count returns a whole number of at least least, however it is spelt: 20, 20.0 or 2e1.
func (c Checker) Count(v *Value, least int) int {
	if v == nil {
		return 0
	}
	number, _ := v.Token.(json.Number)
	count, err := number.Float64()
	isCount := err == nil && count == math.Trunc(count) && count >= float64(least) && count <= math.MaxInt32
	if !c.Expect(v, isCount, fmt.Sprintf("a whole number from %d to %d", least, math.MaxInt32)) {
		return 0
	}
	return int(count)
}

// List returns the elements of a list.
func (c Checker) List(v *Value) []Value {
	if v == nil || !c.Expect(v, v.IsList(), "a list") {
		return nil
	}
	return v.Items
}

// Fields returns the fields of an object.
func (c Checker) Fields(v *Value) []Value {
	if v == nil || !c.Expect(v, v.IsObject(), "an object") {
		return nil
	}
	return v.Items
}

// Only reports the fields of v that are not known, and returns whether v is an object.
func (c Checker) Only(v *Value, known ...string) bool {
	const most = 20 // each hint costs a search
	unknown := 0
	for _, field := range c.Fields(v) {
		if slices.Contains(known, field.Name) || unknown == most {
			continue
		}
		unknown++
		hint := suggest.Hint(field.Name, known)
		if hint == "" {
			hint = "; the fields here are " + strings.Join(known, ", ")
		}
		c.Errorf(&field, "unknown field %.60q%s", field.Name, hint)
	}
	return v != nil && v.IsObject()
}

// Need returns a field of an object, and reports its absence.
func (c Checker) Need(v *Value, name string) *Value {
	field := v.Field(name)
	if field == nil {
		c.Errorf(v, "field %q is missing", name)
	}
	return field
}

// Version reports whether the object says that it is in the given version of its format.
func (c Checker) Version(v *Value, version int) bool {
	given := v.Field("version")
	if given == nil {
		c.Errorf(v, `the file must say "version": %d`, version)
		return false
	}
	number, _ := given.Token.(json.Number)
	found, err := number.Float64()
	if c.Expect(given, err == nil, "a number") && found != float64(version) {
		c.Errorf(given, "the file has version %v, but this release reads version %d", found, version)
	}
	return found == float64(version)
}
