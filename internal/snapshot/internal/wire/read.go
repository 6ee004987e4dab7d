package wire

import (
	"encoding/base64"
	"reflect"
	"strconv"
)

// Read sets an addressable value of the form's type, which is zero. What an interface gets lies in the scanner's text.
func (f *Form) Read(s *Scanner, v reflect.Value) {
	switch kind := v.Kind(); {
	case s.Take("null"):
	case f.isEntity:
		s.Entity(v)
	case kind == reflect.Struct:
		f.readFields(s, v)
	case kind == reflect.Interface:
		*(*any)(v.Addr().UnsafePointer()) = s.Value()
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		f.element.Read(s, v.Elem())
	case f.isBytes:
		data, err := base64.StdEncoding.AppendDecode(nil, s.String())
		if v.SetBytes(data); err != nil {
			s.Fail("%v", err)
		}
	case kind == reflect.Slice:
		s.List(func() {
			last := v.Len()
			v.Grow(1)
			v.SetLen(last + 1)
			f.element.Read(s, v.Index(last))
		})
	default:
		s.Scalar(v)
	}
}

func (f *Form) readFields(s *Scanner, v reflect.Value) {
	next := 0
	s.Object(func(name []byte) {
		for range f.fields { // they come in order, unless a tool has sorted them
			field := &f.fields[next]
			if next++; next == len(f.fields) {
				next = 0
			}
			if field.name != string(name) {
				continue
			}
			if part := v.FieldByIndex(field.index); field.quoted && s.Peek() == '"' {
				s.setInteger(part, s.String())
			} else if field.quoted {
				s.expect("null")
			} else {
				field.Read(s, part)
			}
			return
		}
		s.Fail("unknown field %.100q", name)
	})
}

// Scalar sets a bool, a string or an integer.
func (s *Scanner) Scalar(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(string(s.String()))
	case reflect.Bool:
		if v.SetBool(s.Take("true")); !v.Bool() && !s.Take("false") {
			s.Fail("expected true or false")
		}
	default:
		s.setInteger(v, s.Number())
	}
}

func (s *Scanner) setInteger(v reflect.Value, text []byte) {
	if v.CanInt() {
		if n, err := strconv.ParseInt(string(text), 10, 64); err == nil && !v.OverflowInt(n) {
			v.SetInt(n)
			return
		}
	} else if n, err := strconv.ParseUint(string(text), 10, 64); err == nil && !v.OverflowUint(n) {
		v.SetUint(n)
		return
	}
	s.Fail("%.30s does not fit a %v", text, v.Kind())
}

// Entity sets an addressable one.
func (s *Scanner) Entity(v reflect.Value) {
	parts := (*[2]uint32)(v.Addr().UnsafePointer())
	s.expect("[")
	s.Scalar(reflect.ValueOf(&parts[0]).Elem())
	s.expect(",")
	s.Scalar(reflect.ValueOf(&parts[1]).Elem())
	s.expect("]")
}
