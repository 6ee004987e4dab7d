package wire

import (
	"encoding/base64"
	"encoding/json"
	"reflect"
	"strconv"

	"github.com/mlange-42/arche/ecs"
)

// Append writes an addressable value of the form's type.
func (f *Form) Append(text []byte, v reflect.Value) []byte {
	switch kind := v.Kind(); {
	case f.isEntity:
		return AppendEntity(text, *(*ecs.Entity)(v.Addr().UnsafePointer()))
	case kind == reflect.Struct:
		return f.appendFields(text, v)
	case v.CanInt():
		return strconv.AppendInt(text, v.Int(), 10)
	case v.CanUint():
		return strconv.AppendUint(text, v.Uint(), 10)
	case kind == reflect.Bool:
		return strconv.AppendBool(text, v.Bool())
	case kind == reflect.String:
		return AppendString(text, v.String())
	case v.IsNil():
		return append(text, "null"...)
	case kind == reflect.Interface:
		return append(text, v.Elem().Bytes()...)
	case kind == reflect.Pointer:
		return f.element.Append(text, v.Elem())
	case f.isBytes:
		return append(base64.StdEncoding.AppendEncode(append(text, '"'), v.Bytes()), '"')
	}
	text = append(text, '[')
	for i := range v.Len() {
		text = append(f.element.Append(text, v.Index(i)), ',')
	}
	return End(text, ']')
}

func (f *Form) appendFields(text []byte, v reflect.Value) []byte {
	text = append(text, '{')
	for i := range f.fields {
		field := &f.fields[i]
		part := v.FieldByIndex(field.index)
		if field.optional && (part.IsZero() || part.Kind() == reflect.Slice && part.Len() == 0) {
			continue
		}
		if text = append(append(append(text, '"'), field.name...), '"', ':'); field.quoted {
			text = append(field.Append(append(text, '"'), part), '"', ',')
		} else {
			text = append(field.Append(text, part), ',')
		}
	}
	return End(text, '}')
}

// End closes a list or object in which each item is followed by a comma.
func End(text []byte, bracket byte) []byte {
	if last := len(text) - 1; text[last] == ',' {
		text = text[:last]
	}
	return append(text, bracket)
}

// AppendEntity writes it as arche does.
func AppendEntity(text []byte, entity ecs.Entity) []byte {
	text = append(strconv.AppendUint(append(text, '['), uint64(entity.ID()), 10), ',')
	return append(strconv.AppendUint(text, uint64(entity.Generation()), 10), ']')
}

// AppendString leaves any that needs an escape to encoding/json.
func AppendString(text []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<' || c == '>' || c == '&' {
			quoted, _ := json.Marshal(s)
			return append(text, quoted...)
		}
	}
	return append(append(append(text, '"'), s...), '"')
}
