package codec

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/snapshot/internal/wire"
)

// Encoder writes the values of one save.
type Encoder struct {
	Types Types
	// Shared holds what the values point at, each once. It must be saved with them.
	Shared []json.RawMessage

	places map[pointer]int
	// targets are parallel to Shared, which lags behind while a value is being written.
	targets []reflect.Value
	inKey   bool
	text    []byte
}

type pointer struct {
	to reflect.Type
	at unsafe.Pointer
}

// Encode returns the JSON of an addressable value, or says why it would not come back.
func (e *Encoder) Encode(v reflect.Value) (json.RawMessage, error) {
	if err := Check(v.Type()); err != nil {
		return nil, err
	}
	data, err := e.alone(v)
	for err == nil && len(e.Shared) < len(e.targets) { // not by recursion, since a chain may be long
		var target json.RawMessage
		target, err = e.alone(e.targets[len(e.Shared)])
		e.Shared = append(e.Shared, target)
	}
	return data, err
}

func (e *Encoder) alone(v reflect.Value) ([]byte, error) {
	e.text = e.text[:0]
	err := e.value(v, 0)
	return bytes.Clone(e.text), err
}

func (e *Encoder) write(text string) { e.text = append(e.text, text...) }

// plain writes what encoding/json gets right.
func (e *Encoder) plain(v any) error {
	data, err := json.Marshal(v)
	e.text = append(e.text, data...)
	return err
}

func (e *Encoder) value(v reflect.Value, depth int) error {
	return e.laidOut(v, layoutOf(v.Type()), depth)
}

func (e *Encoder) laidOut(v reflect.Value, l *layout, depth int) error {
	switch t := v.Type(); {
	case depth > maxDepth:
		return fmt.Errorf("it contains itself, or is nested more than %d deep", maxDepth)
	case t == entityType:
		e.text = wire.AppendEntity(e.text, *(*ecs.Entity)(v.Addr().UnsafePointer()))
	case t == durationType:
		e.text = wire.AppendString(e.text, time.Duration(v.Int()).String())
	case l.marshalsItself:
		return e.byItsMethod(v)
	case v.CanInt():
		e.text = strconv.AppendInt(e.text, v.Int(), 10)
	case v.CanUint():
		e.text = strconv.AppendUint(e.text, v.Uint(), 10)
	case v.CanFloat():
		e.float(v.Float(), t.Bits())
	case v.CanComplex():
		return e.plain(strconv.FormatComplex(v.Complex(), 'g', -1, t.Bits()))
	case t.Kind() == reflect.Bool:
		e.text = strconv.AppendBool(e.text, v.Bool())
	case t.Kind() == reflect.String && utf8.ValidString(v.String()):
		e.text = wire.AppendString(e.text, v.String())
	case t.Kind() == reflect.String:
		return e.plain(map[string][]byte{markBytes: []byte(v.String())})
	case t.Kind() == reflect.Struct:
		return e.list('{', len(l.fields), '}', func(i int) error {
			e.write(l.fields[i].key)
			if err := e.laidOut(v.FieldByIndex(l.fields[i].index), l.fields[i].layout(), depth+1); err != nil {
				return within(l.fields[i].path, err)
			}
			return nil
		})
	default:
		return e.container(v, depth)
	}
	return nil
}

func (e *Encoder) container(v reflect.Value, depth int) error {
	switch kind := v.Kind(); {
	case kind != reflect.Array && v.IsNil():
		e.write("null")
		return nil
	case kind == reflect.Pointer:
		return e.pointer(v)
	case kind == reflect.Interface:
		return e.dynamic(v.Elem(), depth)
	case kind == reflect.Map:
		return e.pairs(v, depth)
	case kind == reflect.Slice && v.Type().Elem() == reflect.TypeFor[byte]():
		return e.plain(map[string][]byte{markBytes: v.Bytes()})
	}
	return e.list('[', v.Len(), ']', func(i int) error { return e.value(v.Index(i), depth+1) })
}

func (e *Encoder) list(open byte, length int, end byte, item func(int) error) error {
	e.text = append(e.text, open)
	for i := range length {
		if i > 0 {
			e.write(",")
		}
		if err := item(i); err != nil {
			return err
		}
	}
	e.text = append(e.text, end)
	return nil
}

func (e *Encoder) float(f float64, bits int) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		e.write(`"` + strconv.FormatFloat(f, 'g', -1, bits) + `"`)
	} else {
		e.text = strconv.AppendFloat(e.text, f, 'g', -1, bits)
	}
}

func (e *Encoder) pointer(v reflect.Value) error {
	if e.inKey {
		return errors.New("a pointer as the key of a map means nothing after a load")
	}
	p := pointer{v.Type().Elem(), v.UnsafePointer()}
	place, known := e.places[p]
	if !known {
		if e.places == nil {
			e.places = map[pointer]int{}
		}
		place, e.places[p], e.targets = len(e.targets), len(e.targets), append(e.targets, v.Elem())
	}
	e.text = fmt.Appendf(e.text, `{"%s":%d}`, markPointer, place)
	return nil
}

func (e *Encoder) dynamic(v reflect.Value, depth int) error {
	t := v.Type()
	if e.Types.named(t.String()) != t {
		return fmt.Errorf("an interface holds a %v, which a load would not know, as no port or component has that type", t)
	}
	if err := Check(t); err != nil {
		return err
	}
	e.write(`{"` + markType + `":`)
	_ = e.plain(t.String())
	e.write(`,"` + markValue + `":`)
	defer e.write("}")
	return e.value(addressable(v), depth+1)
}

// pairs sorts a map by the text of its keys, so that equal maps give equal saves.
func (e *Encoder) pairs(v reflect.Value, depth int) error {
	type pair struct {
		key   string
		value reflect.Value
	}
	pairs, start := make([]pair, 0, v.Len()), len(e.text)
	for key, element := range v.Seq2() {
		e.inKey = true
		err := e.value(addressable(key), depth+1)
		if e.inKey = false; err != nil {
			return err
		}
		pairs, e.text = append(pairs, pair{string(e.text[start:]), addressable(element)}), e.text[:start]
	}
	slices.SortFunc(pairs, func(a, b pair) int { return strings.Compare(a.key, b.key) })
	return e.list('[', len(pairs), ']', func(i int) error {
		if i > 0 && pairs[i].key == pairs[i-1].key {
			return fmt.Errorf("two of its keys would both be saved as %.60s", pairs[i].key)
		}
		e.write("[" + pairs[i].key + ",")
		defer e.write("]")
		return e.value(pairs[i].value, depth+1)
	})
}

// byItsMethod tries the way back too, since nothing else says that the two methods agree.
func (e *Encoder) byItsMethod(v reflect.Value) error {
	back := reflect.New(v.Type())
	data, err := json.Marshal(v.Addr().Interface())
	if err == nil {
		err = json.Unmarshal(data, back.Interface())
	}
	switch {
	case err != nil:
		return err
	case !utf8.Valid(data) || !alike(v, back.Elem(), 0):
		return fmt.Errorf(`the marshalling methods of %v do not give back what they were given; tag json:"-" what may be lost`, v.Type())
	}
	return e.plain(map[string]string{markJSON: string(data)})
}

// alike compares what can be seen from outside: the rest is the business of the type's own methods.
func alike(a, b reflect.Value, depth int) bool {
	switch kind := a.Kind(); {
	case !a.IsValid() || !b.IsValid() || a.Type() != b.Type():
		return !a.IsValid() && !b.IsValid()
	case depth > 32, kind == reflect.Func:
		return true
	case kind == reflect.Pointer, kind == reflect.Interface:
		return alike(a.Elem(), b.Elem(), depth+1)
	case kind == reflect.Struct && a.Type() != entityType:
		return !slices.ContainsFunc(layoutOf(a.Type()).fields, func(f field) bool {
			return !alike(a.FieldByIndex(f.index), b.FieldByIndex(f.index), depth+1)
		})
	case kind == reflect.Slice, kind == reflect.Array, kind == reflect.Map:
		if a.Len() != b.Len() {
			return false
		}
		for key, element := range a.Seq2() {
			if kind == reflect.Map && !alike(element, b.MapIndex(key), depth+1) || kind != reflect.Map && !alike(element, b.Index(int(key.Int())), depth+1) {
				return false
			}
		}
		return true
	}
	return a.Equal(b) || !a.Equal(a) && !b.Equal(b) //nolint:gocritic // NaN is not equal to itself
}

func addressable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}
