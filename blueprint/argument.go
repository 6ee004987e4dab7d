package blueprint

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/archebt/arche-bt/internal/base/jsonfile"
	"github.com/archebt/arche-bt/internal/base/literaljson"
	"github.com/archebt/arche-bt/internal/base/suggest"
)

// In a file, a port is given plain JSON, a key in braces, or a tagged value:
// an object with one field, whose name starts with a dollar sign.
const (
	// literalTag marks JSON that would otherwise read as a key or a tagged value.
	literalTag = "$literal"
	textTag    = "$text"
	exprTag    = "$expr"
	liveTag    = "$live"
)

// numberTypes are those that JSON cannot tell from float64 or string.
var numberTypes = func() map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for _, v := range []any{
		0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0),
		float32(0), time.Duration(0),
	} {
		types[tagOf(reflect.TypeOf(v))] = reflect.TypeOf(v)
	}
	return types
}()

func tagOf(t reflect.Type) string { return "$" + strings.ToLower(t.Name()) }

func keyIn(v *jsonfile.Value) (_ Key, isKey bool) {
	text, _ := v.Token.(string)
	text, opens := strings.CutPrefix(text, "{")
	text, closes := strings.CutSuffix(text, "}")
	return Key(text), opens && closes
}

func isTagged(v *jsonfile.Value) bool {
	return v.IsObject() && len(v.Items) == 1 && strings.HasPrefix(v.Items[0].Name, "$")
}

func readArgument(c jsonfile.Checker, v *jsonfile.Value) any {
	if v == nil {
		return nil
	}
	if key, isKey := keyIn(v); isKey {
		return key
	}
	if !isTagged(v) {
		return v.Any()
	}
	switch v = &v.Items[0]; {
	case v.Name == literalTag:
		return v.Any()
	case v.Name == textTag:
		return Text(c.Text(v))
	case v.Name == exprTag:
		return Expression(c.Text(v))
	case v.Name == liveTag:
		return Live(c.Text(v))
	case v.Name == tagOf(reflect.TypeFor[time.Duration]()):
		text, _ := v.Token.(string)
		d, err := time.ParseDuration(text)
		c.Expect(v, err == nil, `a duration such as "1.5s"`)
		return d
	case numberTypes[v.Name] != nil:
		number := reflect.New(numberTypes[v.Name])
		c.Expect(v, v.Token != nil && json.Unmarshal([]byte(v.String()), number.Interface()) == nil, "a number of that type")
		return number.Elem().Interface()
	}
	tags := slices.AppendSeq([]string{literalTag, textTag, exprTag, liveTag}, maps.Keys(numberTypes))
	c.Errorf(v, "unknown tag %.60q%s", v.Name, suggest.Hint(v.Name, tags))
	return nil
}

// formatArgument returns the JSON for a key or literal. With keepType, a number
// carries its Go type, for a variable that takes its type from it.
func formatArgument(argument any, keepType bool) (string, error) {
	tag, plain := "", argument
	switch given := argument.(type) {
	case Key:
		plain = "{" + string(given) + "}"
	case Text:
		tag = textTag
	case Expression:
		tag = exprTag
	case Live:
		tag = liveTag
	}
	v, err := exactJSON(plain)
	if err != nil {
		return "", err
	}
	_, isKey := argument.(Key)
	_, readsAsKey := keyIn(v)
	if t := reflect.TypeOf(argument); keepType && t != nil && numberTypes[tagOf(t)] == t {
		tag = tagOf(t)
	} else if tag == "" && !isKey && (readsAsKey || isTagged(v)) {
		tag = literalTag
	}
	if tag != "" {
		return fmt.Sprintf("{%q: %s}", tag, v), nil
	}
	return v.String(), nil
}

// exactJSON returns the JSON of a value, if the value can be had back from it.
func exactJSON(literal any) (*jsonfile.Value, error) {
	v, err := literaljson.Encode(literal)
	if err == nil && !survives(literal) {
		return nil, fmt.Errorf(`part of this %T would be lost in JSON, such as a field tagged json:"-" or the type of a value in an interface`, literal)
	}
	return v, err
}

func survives(literal any) bool {
	// What is in an untyped list or object is converted to its port's type
	// through JSON anyway, so a number there need not keep its Go type.
	switch literal := literal.(type) {
	case nil, bool, string, json.Number:
		return true
	case []any:
		return !slices.ContainsFunc(literal, func(item any) bool { return !survives(item) })
	case map[string]any:
		for _, item := range literal {
			if !survives(item) {
				return false
			}
		}
		return true
	}
	back := reflect.New(reflect.TypeOf(literal))
	data, err := json.Marshal(literal)
	return err == nil && json.Unmarshal(data, back.Interface()) == nil && reflect.DeepEqual(back.Elem().Interface(), literal)
}
