// Package syntax parses expressions. They are Go's, but a keyword is a name like any other, and 1.5s is a duration.
package syntax

import (
	"cmp"
	"fmt"
	"go/scanner"
	"go/token"
	"time"
	"unicode/utf8"
)

// The limits on one expression.
const (
	MaxBytes = 4096
	MaxDepth = 100
)

// Kind says what a [Node] is.
type Kind uint8

// The kinds, each with what [Node.Text] and [Node.Args] are for it.
const (
	Name     Kind = iota // the name
	Integer              // its spelling
	Real                 // its spelling
	Duration             // its spelling
	String               // its spelling, with the quotes
	Operator             // the operator, and one or two operands
	Field                // the field's name, and what it is of
	Index                // a list and an index
	Call                 // the function's name, and the arguments
)

// Node is an expression.
type Node struct {
	Kind Kind
	Text string
	Args []*Node
	// Column counts characters from 1.
	Column int

	depth int
}

// Error is a fault at one place in an expression.
type Error struct {
	Column  int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("column %d: %s", e.Column, e.Message) }

// Errorf returns the fault of a node.
func (n *Node) Errorf(format string, args ...any) *Error {
	return &Error{n.Column, fmt.Sprintf(format, args...)}
}

type parser struct {
	source  string
	file    *token.File
	scanner scanner.Scanner
	// The token at hand begins at the byte offset, which is at the column.
	token          token.Token
	text           string
	offset, column int
	open           int
	err            *Error
}

// Parse returns the tree of an expression, or its first fault.
func Parse(source string) (*Node, *Error) {
	if len(source) > MaxBytes {
		return nil, &Error{1, fmt.Sprintf("an expression may be at most %d bytes long", MaxBytes)}
	}
	p := &parser{source: source, file: token.NewFileSet().AddFile("", -1, len(source)), column: 1}
	p.scanner.Init(p.file, []byte(source), func(at token.Position, message string) {
		first := source[at.Offset:min(at.Offset+1, len(source))]
		p.fail(1+utf8.RuneCountInString(source[:at.Offset]), cmp.Or(foreign[first], message))
	}, scanner.ScanComments)
	p.next()
	n := p.binary(1)
	if p.token != token.EOF {
		p.unexpected("an operator")
	}
	if p.err != nil {
		return nil, p.err
	}
	return n, nil
}

// fail also ends the input, so that the parser runs out.
func (p *parser) fail(column int, message string) {
	if p.token = token.EOF; p.err == nil {
		p.err = &Error{column, message}
	}
}

func (p *parser) unexpected(wanted string) {
	found := fmt.Sprintf("%.40q", p.text)
	if p.token == token.EOF {
		found = "the end"
	}
	p.fail(p.column, cmp.Or(foreign[p.text], "expected "+wanted+", but found "+found))
}

// foreign holds the advice for what other languages write.
var foreign = map[string]string{
	"=":   "an expression cannot assign; to compare, write ==",
	"?":   "there is no ?: operator; write cond(test, a, b)",
	"'":   "a text is written in double quotes",
	"{":   "in an expression, a key is written without braces",
	"and": "write && for and",
	"or":  "write || for or",
	"<-":  "write < - with a space between",
}

func (p *parser) next() {
	position, kind, text := p.scanner.Scan()
	for kind == token.SEMICOLON && text == "\n" {
		position, kind, text = p.scanner.Scan()
	}
	if kind.IsKeyword() {
		kind = token.IDENT
	}
	if text == "" {
		text = kind.String()
	}
	offset := p.file.Offset(position)
	if p.column, p.offset, p.text = p.column+utf8.RuneCountInString(p.source[p.offset:offset]), offset, text; p.err == nil {
		p.token = kind
	}
	if kind == token.COMMENT { // a // b would else be a
		p.fail(p.column, "an expression has no comments; to divide and round down, write floor(a / b)")
	}
}

func (p *parser) expect(kind token.Token) {
	if p.token != kind && kind == token.IDENT {
		p.unexpected("a name")
	} else if p.token != kind {
		p.unexpected(kind.String())
	}
	p.next()
}

func (p *parser) node(kind Kind, text string, column int, args ...*Node) *Node {
	n := &Node{Kind: kind, Text: text, Column: column, Args: args}
	for _, arg := range args {
		n.depth = max(n.depth, arg.depth+1)
	}
	p.checkDepth(n.depth)
	return n
}

func (p *parser) checkDepth(depth int) {
	if depth > MaxDepth {
		p.fail(p.column, fmt.Sprintf("an expression may be at most %d deep", MaxDepth))
	}
}

func (p *parser) binary(weakest int) *Node {
	left := p.unary()
	for p.token.Precedence() >= weakest {
		operator, column := p.token, p.column
		p.next()
		left = p.node(Operator, operator.String(), column, left, p.binary(operator.Precedence()+1))
	}
	return left
}

func (p *parser) unary() *Node {
	p.checkDepth(p.open)
	p.open++
	defer func() { p.open-- }()
	if p.token == token.SUB || p.token == token.ADD || p.token == token.NOT || p.token == token.XOR {
		operator, column := p.text, p.column
		p.next()
		return p.node(Operator, operator, column, p.unary())
	}
	for n := p.operand(); ; {
		switch column := p.column; p.token {
		case token.PERIOD:
			p.next()
			n = p.node(Field, p.text, p.column, n)
			p.expect(token.IDENT)
		case token.LBRACK:
			p.next()
			n = p.node(Index, "", column, n, p.binary(1))
			p.expect(token.RBRACK)
		default:
			return n
		}
	}
}

func (p *parser) operand() *Node {
	kind, n, end := p.token, &Node{Text: p.text, Column: p.column}, p.offset+len(p.text)
	switch kind {
	case token.IDENT, token.INT, token.FLOAT, token.STRING, token.LPAREN:
		p.next()
	case token.CHAR:
		p.fail(p.column, foreign["'"])
	default:
		p.unexpected("a value")
	}
	switch {
	case kind == token.LPAREN:
		n = p.binary(1)
		p.expect(token.RPAREN)
	case kind == token.IDENT && p.token == token.LPAREN:
		return p.call(n)
	case kind == token.STRING:
		n.Kind = String
	case kind == token.IDENT:
	case p.token == token.IDENT && p.offset == end:
		n.Kind, n.Text = Duration, n.Text+p.text
		if _, err := time.ParseDuration(n.Text); err != nil {
			p.fail(n.Column, fmt.Sprintf("%.40s is neither a number nor a duration such as 1.5s", n.Text))
		}
		p.next()
	case kind == token.INT && len(n.Text) > 1 && n.Text[0] == '0' && n.Text[1] <= '9':
		p.fail(n.Column, fmt.Sprintf("write %.40s without a leading zero, or with 0o if it is octal", n.Text))
	case kind == token.INT:
		n.Kind = Integer
	default:
		n.Kind = Real
	}
	return n
}

func (p *parser) call(function *Node) *Node {
	var args []*Node
	for p.next(); p.token != token.RPAREN && p.token != token.EOF; {
		if args = append(args, p.binary(1)); p.token != token.RPAREN {
			if p.token != token.COMMA {
				p.unexpected(", or )")
			}
			p.next()
		}
	}
	p.expect(token.RPAREN)
	return p.node(Call, function.Text, function.Column, args...)
}
