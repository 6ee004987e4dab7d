package literaljson

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"time"
	"unicode/utf8"

	"github.com/archebt/arche-bt/internal/base/jsonfile"
)

// Encode returns the JSON of a literal, or says which part of it JSON would lose.
func Encode(literal any) (*jsonfile.Value, error) {
	j, lost, err := encode(literal)
	if err = cmp.Or(err, lost); err != nil {
		return nil, err
	}
	return j, nil
}

// Show returns as much of a literal as JSON can hold, without spaces, for people to read.
func Show(literal any) (text string, ok bool) {
	j, _, err := encode(literal)
	if err != nil {
		return "", false
	}
	return j.Compact(), true
}

func encode(literal any) (_ *jsonfile.Value, lost, _ error) {
	data, err := jsonfile.Encode(literal)
	if err != nil {
		return nil, nil, err
	}
	j, fault := jsonfile.Parse(data)
	if fault != nil {
		return nil, nil, fault
	}
	var e encoder
	if e.walk(reflect.ValueOf(literal), j); e.lost != "" {
		lost = fmt.Errorf("part of this %.100T would be lost in JSON: %s", literal, e.lost)
	}
	return j, lost, nil
}

// encoder compares a value with what encoding/json made of it, and gives durations their units.
type encoder struct {
	// lost describes the first part that is missing.
	lost string
}

func (e *encoder) lose(format string, args ...any) {
	if e.lost == "" {
		e.lost = fmt.Sprintf(format, args...)
	}
}

func (e *encoder) walk(v reflect.Value, j *jsonfile.Value) {
	switch {
	case !v.IsValid():
	case v.Kind() == reflect.Interface || v.Kind() == reflect.Pointer:
		e.walk(v.Elem(), j)
	case v.Type() == durationType:
		j.Token = time.Duration(v.Int()).String()
	case marshals(v.Type()) || v.CanAddr() && marshals(v.Addr().Type()):
		if f, embeds := embeddedCodec(v.Type()); embeds && v.CanInterface() && !comesBack(v, j) {
			e.lose("%v embeds %v, which hides its other fields; give that field a name", v.Type(), f.Type)
		}
	case unmarshals(v.Type()): // it expects what encoding/json wrote
		if v.CanInterface() && !comesBack(v, j) {
			e.lose("a %v does not read back what is written for it", v.Type())
		}
	case v.Kind() == reflect.String:
		e.text(v.String())
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		for i := range j.Items {
			e.walk(v.Index(i), &j.Items[i])
		}
	case v.Kind() == reflect.Map:
		e.walkMap(v, j)
	case v.Kind() == reflect.Struct:
		e.walkStruct(v, j)
	}
}

func (e *encoder) text(s string) {
	if !utf8.ValidString(s) {
		e.lose("%.60q is not UTF-8 text", s)
	}
}

func (e *encoder) walkMap(v reflect.Value, j *jsonfile.Value) {
	items := make(map[string]*jsonfile.Value, len(j.Items))
	for i := range j.Items {
		items[j.Items[i].Name] = &j.Items[i]
	}
	for key, element := range v.Seq2() {
		name := keyName(key)
		if e.text(name); items[name] == nil {
			continue
		}
		if e.walk(element, items[name]); key.Type() == durationType {
			items[name].Name = time.Duration(key.Int()).String()
		}
	}
}

// keyName returns the name under which encoding/json has written a map's element.
func keyName(key reflect.Value) string {
	switch marshaler, isText := reflect.TypeAssert[encoding.TextMarshaler](key); {
	case key.Kind() == reflect.String:
		return key.String()
	case key.Kind() == reflect.Pointer && key.IsNil():
		return ""
	case isText:
		text, _ := marshaler.MarshalText() // it has just succeeded
		return string(text)
	case key.CanInt():
		return fmt.Sprint(key.Int())
	}
	return fmt.Sprint(key.Uint())
}

func (e *encoder) walkStruct(v reflect.Value, j *jsonfile.Value) {
	l := layoutOf(v.Type())
	for _, f := range l.hidden {
		if hidden, err := v.FieldByIndexErr(f.index); err == nil && !hidden.IsZero() {
			e.lose("field %s of %v is unexported, or shares its name with another", v.Type().FieldByIndex(f.index).Name, v.Type())
		}
	}
	for i := range j.Items {
		if f := l.exact[j.Items[i].Name]; f != nil {
			e.walk(v.FieldByIndex(f.index), &j.Items[i])
		}
	}
}

// comesBack reports whether encoding/json reads v from j.
func comesBack(v reflect.Value, j *jsonfile.Value) bool {
	back, err := unmarshal(j, v.Type())
	return err == nil && reflect.DeepEqual(back.Interface(), v.Interface())
}

// unmarshal reads j as encoding/json does.
func unmarshal(j *jsonfile.Value, t reflect.Type) (reflect.Value, error) {
	v := reflect.New(t)
	return v.Elem(), json.Unmarshal([]byte(j.Compact()), v.Interface())
}
