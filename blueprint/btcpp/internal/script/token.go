package script

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

var (
	number    = regexp.MustCompile(`^(?:0[xX][0-9a-fA-F]+|[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)`)
	operators = strings.Fields(":= += -= *= /= == != <= >= && || .. = < > + - * / & | ^ ~ ! ? : ; ( )")
)

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// wordLength measures the letters, digits and underscores with which a text begins.
func wordLength(text string) (length int) {
	for ; length < len(text); length++ {
		if c := text[length]; !isDigit(c) && c != '_' && (c|0x20 < 'a' || c|0x20 > 'z') {
			break
		}
	}
	return length
}

func (p *parser) next() {
	if p.err != nil {
		return
	}
	rest := strings.TrimLeft(p.source[p.offset:], " \t\r\n")
	p.start = len(p.source) - len(rest)
	kind, length := p.measure(rest)
	p.kind, p.text, p.offset = kind, rest[:length], p.start+length
}

// measure returns the kind and length of the token with which a text begins.
func (p *parser) measure(text string) (_ Kind, length int) {
	switch {
	case text == "":
		return end, 0
	case isDigit(text[0]):
		return p.measureNumber(text)
	case text[0] == '@' || wordLength(text[:1]) == 1:
		if length = 1 + wordLength(text[1:]); text[:length] != "@" {
			return Name, length
		}
	case text[0] == '\'':
		if inner, _, closes := strings.Cut(text[1:], "'"); closes {
			return String, len(inner) + 2
		}
		p.fail("the text is never closed")
	case text[0] == '"':
		p.fail("a text is written in single quotes")
	case text[0] == '{':
		p.fail("in a script, an entry is written without braces; a script that an entry holds cannot be run")
	}
	for _, operator := range operators {
		if strings.HasPrefix(text, operator) {
			return Operator, len(operator)
		}
	}
	first, _ := utf8.DecodeRuneInString(text)
	p.fail("%q has no meaning in a script", first)
	return end, 0
}

func (p *parser) measureNumber(text string) (_ Kind, length int) {
	const longest = 100
	spelling := number.FindString(text[:min(len(text), longest)])
	switch rest := text[len(spelling):]; {
	case wordLength(rest) > 0 || strings.HasPrefix(rest, ".") && !strings.HasPrefix(rest, ".."):
		p.fail("the number is badly written")
		return end, 0
	case strings.ContainsAny(spelling, ".eE") && !strings.ContainsAny(spelling, "xX"):
		return Real, len(spelling)
	}
	return Integer, len(spelling)
}
