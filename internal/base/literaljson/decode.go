package literaljson

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/archebt/arche-bt/internal/base/excerpt"
	"github.com/archebt/arche-bt/internal/base/jsonfile"
	"github.com/archebt/arche-bt/internal/base/shape"
	"github.com/archebt/arche-bt/internal/base/value"
)

// leastBare is the shortest duration that a number without a unit may stand for. Files
// of format 1 may hold nanoseconds, but a smaller number was meant as seconds or milliseconds.
const leastBare = 100 * time.Microsecond

// maxBytes bounds the memory of one literal: each "{}" of a list can be an element of any size.
const maxBytes = 64 << 20

// Decode sets v, which is addressable and zero, from j. It changes j.
func Decode(j *jsonfile.Value, v reflect.Value) error {
	given := j.Compact()
	err := new(decoder).prepare(j, v.Type())
	if err == nil {
		strict := json.NewDecoder(strings.NewReader(j.Compact()))
		strict.DisallowUnknownFields()
		err = strict.Decode(v.Addr().Interface())
	}
	// Package json would spell out the type, which may be a catalogue's stand-in.
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return fmt.Errorf("%.60s does not fit", given)
		}
		err = fmt.Errorf("field %s takes no %s", mismatch.Field, mismatch.Value)
	}
	if err != nil {
		return fmt.Errorf("%.60s does not fit (%s)", given, excerpt.Of(err.Error(), 300))
	}
	return nil
}

// ParseDuration reads a duration with its unit.
func ParseDuration(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if err != nil {
		return 0, fmt.Errorf(`%.60q is not a duration such as "1.5s"`, text)
	}
	return d, nil
}

// decoder rewrites JSON into what encoding/json expects for a type, and refuses what that
// would let pass in silence. Other misfits are left for encoding/json to find.
type decoder struct {
	bytes uintptr
}

func (d *decoder) prepare(j *jsonfile.Value, t reflect.Type) error {
	switch {
	case unmarshalsJSON(t):
		return refuseIgnoredFields(j, t)
	case isOptional(t):
		spellOutOptional(j)
		return d.prepareStruct(j, t)
	case j.Token == nil && !value.Nillable(t):
		return fmt.Errorf("%.60s cannot be null", shape.NameOf(t))
	case j.Token == nil || unmarshals(t):
	case t == durationType:
		return toNanoseconds(j)
	case t.Kind() == reflect.Pointer:
		return d.prepareElement(j, t)
	case j.IsList() && t.Kind() == reflect.Array && len(j.Items) != t.Len():
		return fmt.Errorf("%.60s takes %d values, not %d", shape.NameOf(t), t.Len(), len(j.Items))
	case j.IsList() && (t.Kind() == reflect.Array || t.Kind() == reflect.Slice):
		for i := range j.Items {
			if err := d.prepareElement(&j.Items[i], t); err != nil {
				return err
			}
		}
	case j.IsObject() && t.Kind() == reflect.Map:
		return d.prepareMap(j, t)
	case j.IsObject() && t.Kind() == reflect.Struct:
		return d.prepareStruct(j, t)
	}
	return nil
}

func (d *decoder) prepareElement(j *jsonfile.Value, of reflect.Type) error {
	if d.bytes += of.Elem().Size(); d.bytes > maxBytes {
		return fmt.Errorf("a literal may take at most %d MiB of memory", maxBytes>>20)
	}
	return d.prepare(j, of.Elem())
}

func (d *decoder) prepareMap(j *jsonfile.Value, t reflect.Type) error {
	seen := map[string]bool{}
	for i := range j.Items {
		item := &j.Items[i]
		if t.Key() == durationType {
			name, err := quotedNanoseconds(item.Name)
			if err != nil {
				return err
			} else if seen[name] {
				return fmt.Errorf("the duration %.60q is given twice", item.Name)
			}
			item.Name, seen[name] = name, true
		}
		if err := d.prepareElement(item, t); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) prepareStruct(j *jsonfile.Value, t reflect.Type) error {
	l, seen := layoutOf(t), map[*Field]bool{}
	for i := range j.Items {
		item := &j.Items[i]
		f := l.find(item.Name)
		var err error
		switch text, isString := item.Token.(string); {
		case f == nil && slices.ContainsFunc(l.hidden, func(f Field) bool { return f.Name == item.Name }):
			return fmt.Errorf("field %.60q is unexported, or shares its name with another", item.Name)
		case f == nil:
			return fmt.Errorf("unknown field %.60q", item.Name)
		case seen[f]:
			return fmt.Errorf("field %.60q is given twice", f.Name)
		case f.quoted && isString && pointee(f.Type) == durationType:
			item.Token, err = quotedNanoseconds(text)
		default:
			err = d.prepare(item, f.Type)
		}
		if seen[f] = true; err != nil {
			return fmt.Errorf("field %.60s: %w", f.Name, err)
		}
	}
	return nil
}

func toNanoseconds(j *jsonfile.Value) error {
	if text, isString := j.Token.(string); isString {
		d, err := ParseDuration(text)
		j.Token = json.Number(strconv.FormatInt(int64(d), 10))
		return err
	}
	number, isNumber := j.Token.(json.Number)
	if !isNumber {
		return fmt.Errorf(`%.60s is not a duration such as "1.5s"`, j)
	}
	// Zero needs no unit, and -1 commonly means "never".
	if n, err := number.Int64(); err != nil || n != 0 && n != -1 && time.Duration(n).Abs() < leastBare {
		return fmt.Errorf(`the duration %.30s needs a unit; write "%.30[1]ss", "%.30[1]sms" or "%.30[1]sns"`, number)
	}
	return nil
}

// quotedNanoseconds is [toNanoseconds] where encoding/json has a number within a string.
func quotedNanoseconds(text string) (string, error) {
	j := jsonfile.Value{Token: text}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		j.Token = json.Number(strconv.FormatInt(n, 10))
	}
	err := toNanoseconds(&j)
	return j.Compact(), err
}

// isOptional knows a blueprint.Optional by its name, which a catalogue's stand-in shares.
func isOptional(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && strings.HasPrefix(shape.NameOf(t), "blueprint.Optional[")
}

// spellOutOptional lets an Optional be written as its value alone, or as null if it has none.
func spellOutOptional(j *jsonfile.Value) {
	isForeign := func(f jsonfile.Value) bool {
		return !strings.EqualFold(f.Name, "Value") && !strings.EqualFold(f.Name, "Given")
	}
	if j.IsObject() && !slices.ContainsFunc(j.Items, isForeign) {
		return
	}
	var fields []jsonfile.Value
	if j.Token != nil {
		fields = []jsonfile.Value{{Name: "Value", Token: j.Token, Items: j.Items}, {Name: "Given", Token: true}}
	}
	j.Token, j.Items = json.Delim('{'), fields
}

// refuseIgnoredFields finds a field that j gives, but that the UnmarshalJSON which t inherits
// skips. Reflection cannot tell an inherited method from t's own, so it is tried.
func refuseIgnoredFields(j *jsonfile.Value, t reflect.Type) error {
	codec, embeds := embeddedCodec(t)
	if !embeds || !j.IsObject() {
		return nil
	}
	whole, err := unmarshal(j, t)
	for i := 0; i < len(j.Items) && err == nil; i++ {
		f := layoutOf(t).find(j.Items[i].Name)
		if f == nil || f.index[0] == codec.Index[0] {
			continue
		}
		if got, err := whole.FieldByIndexErr(f.index); err == nil && !got.IsZero() {
			continue
		}
		if alone, err := unmarshal(&j.Items[i], f.Type); err != nil || !alone.IsZero() {
			return fmt.Errorf("field %s would be lost: %v embeds %v, which reads the JSON for it; give that field a name", f.Name, t, codec.Type)
		}
	}
	return nil
}
