package program

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/jsonfile"
	"github.com/archebt/arche-bt/internal/base/literaljson"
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
	if d, isDuration := literal.(time.Duration); isDuration && v.Type() != reflect.PointerTo(durationType) {
		return fmt.Errorf("the duration %v does not fit", d)
	}
	j, err := literaljson.Encode(literal)
	if err != nil {
		return fmt.Errorf("a %T does not fit (%w)", literal, err)
	}
	if v.Type() == durationType {
		if text, isString := literal.(string); isString {
			return parse(text, v)
		}
		return fmt.Errorf(`%.60s does not fit; write a duration with its unit, such as "1.5s"`, j.Compact())
	}
	return literaljson.Decode(j, v)
}

func parse(text string, v reflect.Value) error {
	if data, isJSON := strings.CutPrefix(text, "json:"); isJSON && v.Kind() != reflect.String && v.Type() != anyType {
		return parseJSON(data, v)
	}
	if u, parses := v.Addr().Interface().(encoding.TextUnmarshaler); parses {
		return u.UnmarshalText([]byte(text))
	}
	switch {
	case v.Type() == durationType:
		d, err := literaljson.ParseDuration(text)
		v.SetInt(int64(d))
		return err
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
	case v.Kind() == reflect.Pointer && !json.Valid([]byte(text)):
		v.Set(reflect.New(v.Type().Elem()))
		return parse(text, v.Elem())
	case v.Kind() == reflect.Slice && isList(text, v.Type()):
		return parseList(text, v)
	default:
		return parseJSON(text, v)
	}
	return nil
}

// isList tells items with semicolons between from JSON, and from a list that cannot have such items.
func isList(text string, t reflect.Type) bool {
	_, ownJSON := reflect.New(t).Interface().(json.Unmarshaler)
	_, parsesItems := reflect.New(t.Elem()).Interface().(encoding.TextUnmarshaler)
	text = strings.TrimSpace(text)
	isJSON := text == "null" || strings.HasPrefix(text, "[") || strings.HasPrefix(text, `"`) && t.Elem().Kind() == reflect.Uint8
	return !isJSON && !ownJSON && (parsesItems || ClassOf(t.Elem()) != Other)
}

func parseList(text string, v reflect.Value) error {
	if text == "" {
		return nil
	}
	items := strings.Split(strings.TrimSuffix(text, ";"), ";")
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	for k, item := range items {
		if v.Index(k).Kind() != reflect.String {
			item = strings.TrimSpace(item)
		}
		if err := parse(item, v.Index(k)); err != nil {
			return fmt.Errorf("item %d: %w", k+1, err)
		}
	}
	return nil
}

func parseJSON(text string, v reflect.Value) error {
	j, fault := jsonfile.Parse([]byte(text))
	if fault != nil && json.Valid([]byte(text)) {
		return fmt.Errorf("%.60q does not fit (%w)", text, fault)
	} else if fault != nil {
		return fmt.Errorf("%.60q does not fit", text)
	}
	return literaljson.Decode(j, v)
}
