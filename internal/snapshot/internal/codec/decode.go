package codec

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/storage"
)

// Decoder reads the values of one save, as encoding/json has parsed them with numbers kept as [json.Number].
type Decoder struct {
	Types Types
	// Shared is [Encoder.Shared].
	Shared []any
	// Translate, if not nil, replaces every entity.
	Translate func(ecs.Entity) ecs.Entity
	// Budget is what is left of the bytes that values may take. A few bytes of a save can stand for a large element.
	Budget int64

	made map[target]reflect.Value
	// unfilled are the shared values that have been made, and are yet to be read.
	unfilled []target
}

type target struct {
	place int
	as    reflect.Type
}

// Decode sets v, which is addressable and zero. Its type may have changed, as long as all that was saved fits.
func (d *Decoder) Decode(saved any, v reflect.Value) error {
	err := d.value(saved, v, 0)
	for err == nil && len(d.unfilled) > 0 {
		next := d.unfilled[0]
		d.unfilled = d.unfilled[1:]
		err = d.value(d.Shared[next.place], d.made[next].Elem(), 0)
	}
	return err
}

func misfit(saved any, v reflect.Value) error {
	text, _ := json.Marshal(saved)
	return fmt.Errorf("the saved %.60s does not fit a %.100s", text, v.Type())
}

// spend counts a value, and some elements of a type, against the budget.
func (d *Decoder) spend(count int, of reflect.Type) error {
	if d.Budget -= int64(count) * int64(of.Size()+1); d.Budget < 0 {
		return errors.New("the values of the save take far more memory than its size accounts for")
	}
	return nil
}

func (d *Decoder) value(saved any, v reflect.Value, depth int) error {
	object, _ := saved.(map[string]any)
	switch kind := v.Kind(); {
	case depth > 2*maxDepth:
		return errors.New("it is nested too deep")
	case saved == nil:
		return nil
	case object[markPointer] != nil:
		return d.pointer(object[markPointer], v, depth)
	case object[markType] != nil:
		return d.dynamic(object, v, depth)
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return cmp.Or(d.spend(1, v.Type().Elem()), d.value(saved, v.Elem(), depth+1))
	case object[markJSON] != nil:
		text, _ := object[markJSON].(string)
		return d.DecodeJSON([]byte(text), v)
	case object[markBytes] != nil:
		return setBytes(object[markBytes], v)
	case kind == reflect.Struct && object != nil && v.Type() != entityType:
		return d.fields(object, v, depth)
	}
	if list, isList := saved.([]any); isList {
		return d.elements(list, v, depth)
	} else if !setScalar(saved, v) && !IsZero(saved) {
		return misfit(saved, v)
	}
	return nil
}

func setScalar(saved any, v reflect.Value) (fits bool) {
	switch saved := saved.(type) {
	case bool:
		if fits = v.Kind() == reflect.Bool; fits {
			v.SetBool(saved)
		}
	case json.Number:
		return v.Type() != durationType && setNumber(string(saved), v)
	case string:
		return setText(saved, v)
	}
	return fits
}

// setNumber takes a whole number only into a type that holds it exactly.
func setNumber(text string, v reflect.Value) (fits bool) {
	if v.CanFloat() {
		f, err := strconv.ParseFloat(text, v.Type().Bits())
		v.SetFloat(f)
		whole, isWhole := new(big.Int), false
		if len(text) > 7 && len(text) <= 20 {
			_, isWhole = whole.SetString(text, 10)
		}
		return err == nil && (!isWhole || new(big.Float).SetInt(whole).Cmp(big.NewFloat(f)) == 0)
	}
	if strings.ContainsAny(text, ".eE") || text == "-0" {
		f, _ := strconv.ParseFloat(text, 64)
		text = strconv.FormatFloat(f+0, 'f', -1, 64)
	}
	switch {
	case v.CanInt():
		n, err := strconv.ParseInt(text, 10, v.Type().Bits())
		v.SetInt(n)
		return err == nil
	case v.CanUint():
		n, err := strconv.ParseUint(text, 10, v.Type().Bits())
		v.SetUint(n)
		return err == nil
	}
	return false
}

func setText(text string, v reflect.Value) (fits bool) {
	switch {
	case v.Kind() == reflect.String:
		v.SetString(text)
		return true
	case v.Type() == durationType:
		duration, err := time.ParseDuration(text)
		v.SetInt(int64(duration))
		return err == nil
	case v.CanComplex():
		c, err := strconv.ParseComplex(text, v.Type().Bits())
		v.SetComplex(c)
		return err == nil
	}
	return v.CanFloat() && slices.Contains([]string{"NaN", "+Inf", "-Inf"}, text) && setNumber(text, v)
}

func setBytes(saved any, v reflect.Value) error {
	text, _ := saved.(string)
	data, err := base64.StdEncoding.DecodeString(text)
	switch {
	case err == nil && v.Kind() == reflect.String:
		v.SetString(string(data))
	case err == nil && v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		v.SetBytes(data)
	default:
		return misfit(saved, v)
	}
	return nil
}

func (d *Decoder) pointer(saved any, v reflect.Value, depth int) error {
	var place int
	if !setScalar(saved, reflect.ValueOf(&place).Elem()) || place < 0 || place >= len(d.Shared) {
		return errors.New("it points at a value that the save does not have")
	}
	if err := d.spend(1, v.Type()); err != nil || v.Kind() != reflect.Pointer {
		return cmp.Or(err, d.value(d.Shared[place], v, depth+1))
	}
	to := target{place, v.Type().Elem()}
	if !d.made[to].IsValid() {
		if d.made == nil {
			d.made = map[target]reflect.Value{}
		}
		d.made[to], d.unfilled, d.Budget = reflect.New(to.as), append(d.unfilled, to), d.Budget-int64(to.as.Size())
	}
	v.Set(d.made[to])
	return nil
}

func (d *Decoder) dynamic(object map[string]any, v reflect.Value, depth int) error {
	if v.Kind() != reflect.Interface {
		return d.value(object[markValue], v, depth+1)
	}
	name, _ := object[markType].(string)
	t := d.Types.named(name)
	if t == nil || !t.AssignableTo(v.Type()) {
		return fmt.Errorf("it holds a %.100s, which the game does not have, or which is no %v", name, v.Type())
	}
	if err := d.spend(1, t); err != nil {
		return err
	}
	held := reflect.New(t).Elem()
	err := d.value(object[markValue], held, depth+1)
	v.Set(held)
	return err
}

func (d *Decoder) fields(object map[string]any, v reflect.Value, depth int) error {
	l, found := layoutOf(v.Type()), 0
	var gained string
	for _, f := range l.fields {
		saved, has := object[f.name]
		if !has && l.named[f.path].path == f.path {
			saved, has = object[f.path]
		}
		if !has {
			gained = f.name
			continue
		}
		if err := d.value(saved, v.FieldByIndex(f.index), depth+1); err != nil {
			return within(f.path, err)
		}
		found++
	}
	if found == len(object) || gained == "" && l.unexported == "" {
		return nil // a field that was only deleted is wanted by nobody
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if _, known := l.named[name]; !known && !IsZero(object[name]) {
			return renamed(name, cmp.Or(gained, l.unexported))
		}
	}
	return nil
}

func renamed(lost, gained string) error {
	return fmt.Errorf(`the saved field %.100s is gone, and %s is new; if it was renamed, tag the new one json:"%.100[1]s"; `+
		`if not, keep a field %.100[1]s tagged json:"-"`, lost, gained)
}

// IsZero reports whether what was parsed stands for a zero value.
func IsZero(saved any) bool {
	switch saved := saved.(type) {
	case []any:
		return !slices.ContainsFunc(saved, func(element any) bool { return !IsZero(element) })
	case map[string]any:
		return saved[markPointer] == nil && IsZero(slices.Collect(maps.Values(saved)))
	}
	return saved == nil || saved == false || saved == "" || saved == "0s" || saved == json.Number("0")
}

func (d *Decoder) elements(list []any, v reflect.Value, depth int) error {
	switch t := v.Type(); {
	case t == entityType:
		var parts [2]uint32
		if len(list) != len(parts) || d.elements(list, reflect.ValueOf(&parts).Elem(), depth) != nil {
			return misfit(list, v)
		}
		*(*ecs.Entity)(v.Addr().UnsafePointer()) = d.translate(storage.EntityOf(parts[0], parts[1]))
		return nil
	case t.Kind() == reflect.Map:
		return cmp.Or(d.spend(len(list), t.Elem()), d.pairs(list, v, depth))
	case t.Kind() == reflect.Slice:
		if err := d.spend(len(list), t.Elem()); err != nil {
			return err
		}
		v.Set(reflect.MakeSlice(t, len(list), len(list)))
	case t.Kind() != reflect.Array || len(list) > t.Len() && !IsZero(list[t.Len():]):
		return misfit(list, v)
	}
	for i := range min(len(list), v.Len()) {
		if err := d.value(list[i], v.Index(i), depth+1); err != nil {
			return err
		}
	}
	return nil
}

// pairs keeps the first of the keys that a translation has made equal.
func (d *Decoder) pairs(list []any, v reflect.Value, depth int) error {
	v.Set(reflect.MakeMap(v.Type()))
	for i := 0; i < len(list) && d.Budget >= 0; i++ {
		pair, _ := list[i].([]any)
		if len(pair) != 2 {
			return misfit(list, v)
		}
		key, element := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		if err := cmp.Or(d.value(pair[0], key, depth+1), d.value(pair[1], element, depth+1)); err != nil {
			return err
		}
		if !key.Comparable() {
			return misfit(pair[0], key)
		}
		if !v.MapIndex(key).IsValid() {
			v.SetMapIndex(key, element)
		} else if d.Translate == nil {
			return fmt.Errorf("two of its keys are the same as a %.100s", key.Type())
		}
	}
	return nil
}

func (d *Decoder) translate(entity ecs.Entity) ecs.Entity {
	if d.Translate == nil {
		return entity
	}
	return d.Translate(entity)
}
