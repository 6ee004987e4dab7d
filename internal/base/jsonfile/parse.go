// Package jsonfile reads JSON that people write. Unlike encoding/json alone, it
// keeps each value's line and the order of fields, and refuses a field given twice.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"
)

// Limits on a file. Nesting leaves two levels for each node of the deepest
// tree, and values ten for each node of the largest.
const (
	MaxSize    = 8 << 20
	MaxNesting = 500
	MaxValues  = 300_000
)

// Value is a JSON value and its place.
type Value struct {
	// Name is that of the field, for a value within an object.
	Name string
	Line int
	// Token is a string, json.Number, bool or nil, or the delimiter that opens Items.
	Token json.Token
	Items []Value
}

// Error is a fault in a file.
type Error struct {
	// Line is 0 if the whole file is meant.
	Line    int
	Message string
}

func (e *Error) Error() string { return e.Message }

// Read returns a file's bytes, or an error if there are more than [MaxSize].
func Read(fsys fs.FS, name string) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > MaxSize {
		return nil, errTooLarge
	}
	data, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	if len(data) > MaxSize {
		return nil, errTooLarge
	}
	return data, err
}

var errTooLarge = &Error{Message: fmt.Sprintf("the file is larger than %d MiB", MaxSize>>20)}

// Cause returns the message of an error of [Read], without the file's name.
func Cause(err error) string {
	if errors.Is(err, fs.ErrNotExist) {
		return "there is no such file"
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return err.Error()
}

// TrimMark removes the byte order mark that some editors put first.
func TrimMark(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\uFEFF")) }

// Parse reads one value.
func Parse(data []byte) (*Value, *Error) {
	data = TrimMark(data)
	if err := validate(data); err != nil {
		return nil, err
	}
	p := parser{data: data, decoder: json.NewDecoder(bytes.NewReader(data)), line: 1}
	p.decoder.UseNumber()
	v := p.value()
	if p.err != nil {
		return nil, p.err
	}
	return &v, nil
}

// validate finds all faults but duplicate fields, before anything is built.
func validate(data []byte) *Error {
	switch {
	case len(data) > MaxSize:
		return errTooLarge
	case len(bytes.TrimSpace(data)) == 0:
		return &Error{Message: "the file is empty"}
	}
	line, nesting, values := 1, 0, 0
	inString, escaped := false, false
	for rest := data; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		rest = rest[size:]
		switch {
		case r == utf8.RuneError && size == 1, r == 0:
			return &Error{line, "the file is not UTF-8 text; save it as UTF-8"}
		case r == '\n':
			line++
		case inString:
			inString, escaped = escaped || r != '"', !escaped && r == '\\'
		case r == '"':
			inString = true
		case r == '[' || r == '{':
			nesting, values = nesting+1, values+1
		case r == ']' || r == '}':
			nesting--
		case r == ',':
			values++
		}
		if nesting > MaxNesting {
			return &Error{line, fmt.Sprintf("lists and objects are nested more than %d deep", MaxNesting)}
		}
		if values > MaxValues {
			return &Error{line, fmt.Sprintf("the file has more than %d values", MaxValues)}
		}
	}
	if syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal(data, &struct{}{})); bad {
		return explain(data, syntax)
	}
	return nil
}

// explain words the slips that are common in files typed by hand.
func explain(data []byte, syntax *json.SyntaxError) *Error {
	at := max(0, int(syntax.Offset)-1)
	before := bytes.TrimSpace(data[:at])
	message := syntax.Error()
	switch r, _ := utf8.DecodeRune(data[at:]); {
	case strings.HasPrefix(message, "unexpected end"):
		message = "the file ends before its last bracket is closed"
	case (r == ']' || r == '}') && bytes.HasSuffix(before, []byte(",")):
		at, message = len(before), fmt.Sprintf("there is a comma before the closing %c", r)
	case bytes.HasPrefix(data[at:], []byte("//")) || bytes.HasPrefix(data[at:], []byte("/*")):
		message = "comments are not allowed"
	case r >= utf8.RuneSelf:
		message = fmt.Sprintf("invalid character %q", r)
	}
	return &Error{1 + bytes.Count(data[:at], []byte("\n")), "not valid JSON: " + message}
}

type parser struct {
	data    []byte
	decoder *json.Decoder
	// line is that of the byte at offset.
	offset int64
	line   int
	err    *Error
}

func (p *parser) token() Value {
	token, err := p.decoder.Token()
	if err != nil {
		p.err = &Error{p.line, err.Error()}
	}
	end := p.decoder.InputOffset()
	p.line += bytes.Count(p.data[p.offset:end], []byte("\n"))
	p.offset = end
	return Value{Line: p.line, Token: token}
}

func (p *parser) value() Value {
	v := p.token()
	if !v.IsObject() && !v.IsList() {
		return v
	}
	lines := map[string]int{}
	for p.err == nil && p.decoder.More() {
		if v.IsList() {
			v.Items = append(v.Items, p.value())
			continue
		}
		key := p.token()
		name, _ := key.Token.(string)
		if first, twice := lines[name]; twice {
			p.err = &Error{key.Line, fmt.Sprintf("field %.60q is given twice; the first is on line %d", name, first)}
			break
		}
		lines[name] = key.Line
		field := p.value()
		field.Name = name
		v.Items = append(v.Items, field)
	}
	if p.err == nil {
		p.token()
	}
	return v
}
