package codec

import (
	"reflect"
	"strconv"

	"github.com/archebt/arche-bt/internal/snapshot/internal/wire"
)

// DecodeText is [Decoder.Decode] for JSON that is well formed, and yet to be parsed.
func (d *Decoder) DecodeText(text []byte, v reflect.Value) error {
	if s := (wire.Scanner{Text: text}); d.Translate == nil && quickly(&s, v, layoutOf(v.Type())) {
		return nil
	}
	v.SetZero()
	return d.Decode(Parse(text), v)
}

// quickly reads what most values are: numbers, text, entities and structs of those, whose types have not changed.
func quickly(s *wire.Scanner, v reflect.Value, l *layout) (ok bool) {
	switch t, kind := v.Type(), v.Kind(); {
	case t == entityType:
		s.Entity(v)
	case l.marshalsItself:
		return false
	case kind == reflect.Struct:
		return fieldsQuickly(s, v, l)
	case t == durationType:
		return setText(string(s.String()), v) && s.Err == nil
	case v.CanFloat():
		text := s.Number()
		f, err := strconv.ParseFloat(string(text), t.Bits())
		v.SetFloat(f)
		return s.Err == nil && err == nil && (max(f, -f) < 1<<24 || setNumber(string(text), v)) // a large whole number may not fit
	case v.CanInt(), v.CanUint(), kind == reflect.Bool, kind == reflect.String:
		s.Scalar(v)
	default:
		return false
	}
	return s.Err == nil
}

func fieldsQuickly(s *wire.Scanner, v reflect.Value, l *layout) (ok bool) {
	ok = s.Take("{")
	for i := 0; ok && i < len(l.fields); i++ {
		f := &l.fields[i]
		ok = (i == 0 || s.Take(",")) && s.Take(f.key) && quickly(s, v.FieldByIndex(f.index), f.layout())
	}
	return ok && s.Take("}")
}
