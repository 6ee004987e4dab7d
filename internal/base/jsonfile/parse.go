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
	"slices"
	"strings"
	"unicode/utf8"
)

// Limits on a file. Nesting leaves two levels for each node of the deepest
// tree, and values ten for each node of the largest.
const (
	MaxSize    = 8 << 20
	MaxNesting = 500
	MaxValues  = 300_000
	// MaxLenientValues is more than an editor that stores its layout fits into MaxSize.
	MaxLenientValues = 1_000_000
)

// MaxProblems keeps a file of nonsense from filling the screen and the memory.
const MaxProblems = 100

// TooManyProblems is the message that follows the last problem that is listed.
var TooManyProblems = fmt.Sprintf("there are more than %d problems; the rest are not listed", MaxProblems)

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
func Parse(data []byte) (*Value, *Error) { return (&parser{maxValues: MaxValues}).parse(data) }

// ParseLenient is [Parse] for the files of a program written in JavaScript. As there,
// a field may be given twice.
func ParseLenient(data []byte) (*Value, *Error) {
	return (&parser{maxValues: MaxLenientValues, lenient: true}).parse(data)
}

type parser struct {
	maxValues int
	lenient   bool

	data    []byte
	decoder *json.Decoder
	// line is that of the byte at offset.
	offset int64
	line   int
	values int
	err    *Error
}

const notUTF8 = "the file is not UTF-8 text; save it as UTF-8"

func (p *parser) parse(data []byte) (*Value, *Error) {
	switch data = TrimMark(data); {
	case len(data) > MaxSize:
		return nil, errTooLarge
	case len(bytes.TrimSpace(data)) == 0:
		return nil, &Error{Message: "the file is empty"}
	}
	p.data, p.decoder, p.line = data, json.NewDecoder(bytes.NewReader(data)), 1
	p.decoder.UseNumber()
	v := p.value(1)
	if p.err == nil && len(bytes.TrimLeft(data[p.offset:], " \t\r\n")) > 0 {
		p.err = syntaxError(data)
	}
	if p.err != nil {
		return nil, p.err
	}
	return &v, nil
}

// errorf keeps the first fault.
func (p *parser) errorf(format string, args ...any) {
	if p.err == nil {
		p.err = &Error{p.line, fmt.Sprintf(format, args...)}
	}
}

// token returns nothing once there has been a fault.
func (p *parser) token() Value {
	if p.err != nil {
		return Value{}
	}
	token, err := p.decoder.Token()
	if err != nil {
		p.err = syntaxError(p.data)
		return Value{}
	}
	text := p.data[p.offset:p.decoder.InputOffset()]
	p.offset += int64(len(text))
	p.line += bytes.Count(text, []byte("\n"))
	if !utf8.Valid(text) {
		p.errorf(notUTF8)
	}
	return Value{Line: p.line, Token: token}
}

func (p *parser) value(depth int) Value {
	v := p.token()
	if !v.IsObject() && !v.IsList() {
		return v
	}
	if depth > MaxNesting {
		p.errorf("lists and objects are nested more than %d deep", MaxNesting)
	}
	lines := map[string]int{}
	for p.err == nil && p.decoder.More() {
		var name string
		if v.IsObject() {
			name, _ = p.token().Token.(string)
			if first, twice := lines[name]; twice && !p.lenient {
				p.errorf("field %.60q is given twice; the first is on line %d", name, first)
			}
			lines[name] = p.line
		}
		if p.values++; p.values > p.maxValues {
			p.errorf("the file has more than %d values", p.maxValues)
		}
		if len(v.Items) == cap(v.Items) { // append alone would allocate five times a long list
			v.Items = slices.Grow(v.Items, len(v.Items))
		}
		item := p.value(depth + 1)
		item.Name = name
		v.Items = append(v.Items, item)
	}
	p.token()
	return v
}

// ConflictMarker is what git puts before a conflict that it could not merge.
const ConflictMarker = "<<<<<<<"

// syntaxError places the fault of bad JSON, which a decoder of tokens does not,
// and words the slips that are common in files typed by hand.
func syntaxError(data []byte) *Error {
	syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal(data, &struct{}{}))
	if !bad {
		return &Error{Message: "not valid JSON"}
	}
	at := min(max(0, int(syntax.Offset)-1), len(data)-1)
	before := bytes.TrimSpace(data[:at])
	message := syntax.Error()
	lineOf := func(at int) int { return 1 + bytes.Count(data[:at], []byte("\n")) }
	switch r, size := utf8.DecodeRune(data[at:]); {
	case strings.HasPrefix(message, "unexpected end"):
		message = "the file ends before its last bracket is closed"
	case r == utf8.RuneError && size == 1, r == 0:
		return &Error{lineOf(at), notUTF8}
	case (r == ']' || r == '}') && bytes.HasSuffix(before, []byte(",")):
		at, message = bytes.LastIndexByte(data[:at], ','), fmt.Sprintf("there is a comma before the closing %c", r)
	case bytes.HasPrefix(data[at:], []byte("//")) || bytes.HasPrefix(data[at:], []byte("/*")):
		message = "comments are not allowed"
	case bytes.HasPrefix(data[at:], []byte(ConflictMarker)):
		return &Error{lineOf(at), "a merge conflict starts here; resolve it first"}
	case r >= utf8.RuneSelf:
		message = fmt.Sprintf("invalid character %q", r)
	}
	return &Error{lineOf(at), "not valid JSON: " + message}
}
