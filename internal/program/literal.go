package program

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/value"
)

// literal converts a literal to type t. The result is invalid if t is unknown or it does not fit.
func (c *compiler) literal(i Index, what string, literal any, t reflect.Type) reflect.Value {
	if t == nil {
		return reflect.Value{}
	}
	v, err := Convert(literal, t)
	if err != nil {
		c.errorf(i, "%s has type %s: %v%s", what, c.typeName(t), err, c.keyHint(i, literal, t))
	}
	return v
}

// keyHint is for a text that does not fit, but names a key that would.
func (c *compiler) keyHint(i Index, literal any, t reflect.Type) string {
	if text := reflect.ValueOf(literal); text.Kind() == reflect.String {
		if k, err := c.resolve(c.scopes[i], blueprint.Key(text.String())); err == nil && k.Type == t {
			return fmt.Sprintf("; did you mean the key {%s}?", text)
		}
	}
	return ""
}

// Convert returns an addressable copy of a literal as type t. What is not of
// that type already fits if it would after a trip through a tree file.
func Convert(literal any, t reflect.Type) (reflect.Value, error) {
	v := reflect.New(t).Elem()
	var err error
	switch given := literal.(type) {
	case nil:
		if !value.Nillable(t) {
			err = fmt.Errorf("null does not fit")
		}
	case blueprint.Text:
		err = parse(string(given), v)
	default:
		if reflect.TypeOf(literal).AssignableTo(t) {
			v.Set(reflect.ValueOf(literal))
			value.Unshare(v)
		} else {
			err = recode(literal, v)
		}
	}
	if err != nil {
		return reflect.Value{}, err
	}
	return v, nil
}

func recode(literal any, v reflect.Value) error {
	if d, isDuration := literal.(time.Duration); isDuration {
		return fmt.Errorf("the duration %v does not fit", d)
	}
	data, err := json.Marshal(literal)
	if err != nil {
		return fmt.Errorf("a %T does not fit", literal)
	}
	if v.Type() == durationType {
		if text, isString := literal.(string); isString {
			return parse(text, v)
		}
		return fmt.Errorf(`%.60s does not fit; write a duration with its unit, such as "1.5s"`, data)
	}
	return decode(data, v)
}

func parse(text string, v reflect.Value) error {
	if u, parses := v.Addr().Interface().(encoding.TextUnmarshaler); parses {
		return u.UnmarshalText([]byte(text))
	}
	switch {
	case v.Type() == durationType:
		d, err := time.ParseDuration(text)
		if err != nil {
			return fmt.Errorf(`%.60q is not a duration such as "1.5s"`, text)
		}
		v.SetInt(int64(d))
	case v.Kind() == reflect.String || v.Type() == anyType:
		v.Set(reflect.ValueOf(text).Convert(v.Type()))
	case v.Kind() == reflect.Bool:
		b, err := strconv.ParseBool(text)
		if err != nil {
			return fmt.Errorf("%.60q is neither true nor false", text)
		}
		v.SetBool(b)
	case v.CanFloat():
		f, err := strconv.ParseFloat(text, v.Type().Bits())
		if err != nil {
			return fmt.Errorf("%.60q is not a number", text)
		}
		v.SetFloat(f)
	case !json.Valid([]byte(text)):
		return fmt.Errorf("%.60q does not fit", text)
	default:
		return decode([]byte(text), v)
	}
	return nil
}

func decode(data []byte, v reflect.Value) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(v.Addr().Interface()); err != nil {
		// Package json would spell out the type, which may be a catalogue's stand-in.
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			if mismatch.Field == "" {
				return fmt.Errorf("%.60s does not fit", data)
			}
			err = fmt.Errorf("field %s takes no %s", mismatch.Field, mismatch.Value)
		}
		return fmt.Errorf("%.60s does not fit (%w)", data, err)
	}
	var plain any
	_ = json.Unmarshal(data, &plain) // at worst a number is too large, and is left out
	if err := nothingLost(plain, v.Type()); err != nil {
		return fmt.Errorf("%.60s does not fit (%w)", data, err)
	}
	return nil
}

// nothingLost refuses what package json lets pass in silence: a list that is
// too long or short for its array, and null for a type that has no nil.
func nothingLost(plain any, t reflect.Type) error {
	if reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return nil
	}
	if plain == nil && !value.Nillable(t) {
		return fmt.Errorf("%v cannot be null", t)
	}
	if t.Kind() == reflect.Pointer {
		if plain == nil {
			return nil
		}
		return nothingLost(plain, t.Elem())
	}
	var err error
	switch plain := plain.(type) {
	case []any:
		if t.Kind() == reflect.Array && len(plain) != t.Len() {
			return fmt.Errorf("%v takes %d values, not %d", t, t.Len(), len(plain))
		}
		for i := 0; i < len(plain) && err == nil && t.Kind() != reflect.Interface; i++ {
			err = nothingLost(plain[i], t.Elem())
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(plain)) {
			if member := memberType(t, name); member != nil && err == nil {
				err = nothingLost(plain[name], member)
			}
		}
	}
	return err
}

// memberType returns the type that a member of a JSON object was decoded into, if that is certain.
func memberType(t reflect.Type, name string) (found reflect.Type) {
	if t.Kind() == reflect.Map {
		return t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	for _, f := range reflect.VisibleFields(t) {
		tag, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if f.IsExported() && strings.EqualFold(cmp.Or(tag, f.Name), name) {
			if found != nil {
				return nil
			}
			found = f.Type
		}
	}
	return found
}
