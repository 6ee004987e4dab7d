package wire

import (
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"
)

// maxDepth is that of encoding/json.
const maxDepth = 10_000

// Scanner goes through JSON text. After the first fault, it finds nothing more.
type Scanner struct {
	Text []byte
	Err  error

	at, depth int
}

// Fail notes a fault at the scanner's place.
func (s *Scanner) Fail(format string, arguments ...any) {
	switch {
	case s.Err != nil:
	case s.at >= len(s.Text):
		s.Err = errors.New("unexpected end of JSON input")
	default:
		s.Err = fmt.Errorf("%s, at %.30q", fmt.Sprintf(format, arguments...), s.Text[s.at:min(s.at+120, len(s.Text))])
	}
	s.at = len(s.Text)
}

// Peek returns the next byte that is no space, or 0 at the end.
func (s *Scanner) Peek() byte {
	for ; s.at < len(s.Text); s.at++ {
		if c := s.Text[s.at]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

// Take passes over some text if that comes next.
func (s *Scanner) Take(text string) bool {
	if s.Peek() != text[0] || len(text) > 1 && string(s.Text[s.at:min(s.at+len(text), len(s.Text))]) != text {
		return false
	}
	s.at += len(text)
	return true
}

func (s *Scanner) expect(text string) {
	if !s.Take(text) {
		s.Fail("expected %s", text)
	}
}

// Finish checks that nothing is left, and returns the first fault.
func (s *Scanner) Finish() error {
	if s.Peek(); s.at < len(s.Text) {
		s.Fail("expected the end")
	}
	return s.Err
}

// items calls read at each item of a list or object.
func (s *Scanner) items(open, end string, read func()) {
	if s.depth++; s.depth > maxDepth {
		s.Fail("it is nested too deep")
	}
	if s.expect(open); !s.Take(end) {
		for more := s.Err == nil; more; more = s.Take(",") {
			read()
		}
		s.expect(end)
	}
	s.depth--
}

// List calls read at each element.
func (s *Scanner) List(read func()) { s.items("[", "]", read) }

// Object calls read at each value.
func (s *Scanner) Object(read func(name []byte)) {
	s.items("{", "}", func() {
		name := s.String()
		if s.expect(":"); s.Err == nil {
			read(name)
		}
	})
}

// String returns the contents of one, which may lie in the text.
func (s *Scanner) String() []byte {
	s.expect(`"`)
	start, plain := s.at, true
	for i := start; i < len(s.Text); i++ {
		switch c := s.Text[i]; {
		case c == '"' && plain:
			s.at = i + 1
			return s.Text[start:i]
		case c == '"':
			var unquoted string
			if err := json.Unmarshal(s.Text[start-1:i+1], &unquoted); err != nil {
				s.Fail("%v", err)
				return nil
			}
			s.at = i + 1
			return []byte(unquoted)
		case c == '\\':
			plain = false
			i++
		case c < ' ' || c >= utf8.RuneSelf:
			plain = false
		}
	}
	s.at = len(s.Text)
	s.Fail("")
	return nil
}

// Number returns the text of one.
func (s *Scanner) Number() []byte {
	s.Peek()
	start := s.at
	if s.takeByte('-', '-'); !s.takeByte('0', '0') {
		s.digits()
	}
	if s.takeByte('.', '.') {
		s.digits()
	}
	if s.takeByte('e', 'E') {
		s.takeByte('+', '-')
		s.digits()
	}
	return s.Text[start:s.at]
}

func (s *Scanner) takeByte(one, other byte) bool {
	if s.at == len(s.Text) || s.Text[s.at] != one && s.Text[s.at] != other {
		return false
	}
	s.at++
	return true
}

func (s *Scanner) digits() {
	end := s.at
	for end < len(s.Text) && s.Text[end]-'0' <= 9 {
		end++
	}
	if end == s.at {
		s.Fail("expected a number")
	} else {
		s.at = end
	}
}

// Value returns the text of any.
func (s *Scanner) Value() json.RawMessage {
	first := s.Peek()
	start := s.at
	switch {
	case first == '{':
		s.Object(func([]byte) { s.Value() })
	case first == '[':
		s.List(func() { s.Value() })
	case first == '"':
		s.String()
	case first == '-' || first-'0' <= 9:
		s.Number()
	case !s.Take("true") && !s.Take("false") && !s.Take("null"):
		s.Fail("expected a value")
	}
	return s.Text[start:s.at]
}
