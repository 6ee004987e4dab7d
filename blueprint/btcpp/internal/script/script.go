// Package script parses the scripts of BehaviorTree.CPP. It gives them no meaning.
package script

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxDepth bounds the operators and parentheses above any value.
const MaxDepth = 64

// Kind says what a [Node] is.
type Kind uint8

// The kinds, each with what [Node.Text] and [Node.Args] are for it.
const (
	end        Kind = iota
	Name            // the name, with its @
	Integer         // its spelling
	Real            // its spelling
	String          // the text, without its quotes
	Operator        // the operator, and one or two operands
	Comparison      // the operator, and two operands
	Chain           // the operator, the comparison before it, whose last operand it shares, and one more operand
	Choice          // the test, and two branches
	Assignment      // the operator, a name and a value
)

// Node is an expression.
type Node struct {
	Kind Kind
	Text string
	Args []*Node
	// Assigns: it or one below it is an assignment.
	Assigns bool

	depth int
}

// Mentions reports whether a name stands anywhere in an expression.
func (n *Node) Mentions(name string) bool {
	return n.Kind == Name && n.Text == name || slices.ContainsFunc(n.Args, func(arg *Node) bool { return arg.Mentions(name) })
}

// levels holds the operators that take two operands, loosest first.
var levels = [][]string{{"||"}, {"&&"}, {"==", "!=", "<", "<=", ">", ">="}, {"|", "^"}, {"&"}, {"+", "-", ".."}, {"*", "/"}}

const comparisons = 2

var assignments = []string{":=", "=", "+=", "-=", "*=", "/="}

type parser struct {
	source string
	// The token at hand lies from start to offset.
	kind          Kind
	text          string
	start, offset int
	open          int
	err           error
}

// Parse returns the statements of a script, of which there is at least one, or its first fault.
func Parse(source string) (statements []*Node, _ error) {
	p := &parser{source: source}
	for p.next(); p.kind != end || statements == nil; {
		statements = append(statements, p.expression())
		for p.at(";") {
			p.next()
		}
	}
	if p.err != nil {
		return nil, p.err
	}
	return statements, nil
}

// fail also ends the input, so that the parser runs out.
func (p *parser) fail(format string, args ...any) {
	if p.kind = end; p.err == nil {
		p.err = fmt.Errorf("column %d: %s", 1+utf8.RuneCountInString(p.source[:p.start]), fmt.Sprintf(format, args...))
	}
}

func (p *parser) unexpected(wanted string) {
	if p.kind == end {
		p.fail("expected %s, but found the end", wanted)
	} else {
		p.fail("expected %s, but found %.40q", wanted, p.text)
	}
}

func (p *parser) at(operators ...string) bool {
	return p.kind == Operator && slices.Contains(operators, p.text)
}

// take returns the text of the token at hand, and goes on to the next.
func (p *parser) take() string {
	defer p.next()
	return p.text
}

func (p *parser) expect(operator string) {
	if !p.at(operator) {
		p.unexpected(operator)
	}
	p.next()
}

func (p *parser) node(kind Kind, text string, args ...*Node) *Node {
	n := &Node{Kind: kind, Text: text, Args: args, Assigns: kind == Assignment}
	for _, arg := range args {
		n.depth, n.Assigns = max(n.depth, arg.depth+1), n.Assigns || arg.Assigns
	}
	p.checkDepth(n.depth)
	return n
}

func (p *parser) checkDepth(depth int) {
	if depth > MaxDepth {
		p.fail("a statement may be at most %d deep", MaxDepth)
	}
}

func (p *parser) nested(parse func() *Node) *Node {
	p.open++
	defer func() { p.open-- }()
	p.checkDepth(p.open)
	return parse()
}

func (p *parser) expression() *Node {
	left := p.choice()
	if !p.at(assignments...) {
		return left
	}
	if left.Kind != Name || left.Text == "true" || left.Text == "false" {
		p.fail("only an entry can stand before %s", p.text)
	}
	return p.node(Assignment, p.take(), left, p.nested(p.expression))
}

func (p *parser) choice() *Node {
	test := p.binary(0)
	if !p.at("?") {
		return test
	}
	p.next()
	then := p.nested(p.expression)
	p.expect(":")
	return p.node(Choice, "?", test, then, p.nested(p.choice))
}

func (p *parser) binary(level int) *Node {
	if level == len(levels) {
		return p.unary()
	}
	left, kind, later := p.binary(level+1), Operator, Operator
	if level == comparisons {
		kind, later = Comparison, Chain
	}
	for ; p.at(levels[level]...); kind = later {
		left = p.node(kind, p.take(), left, p.binary(level+1))
	}
	return left
}

func (p *parser) unary() *Node {
	switch kind := p.kind; {
	case p.at("-", "~", "!"):
		return p.node(Operator, p.take(), p.nested(p.unary))
	case p.at("("):
		p.next()
		defer p.expect(")")
		return p.nested(p.expression)
	case kind == String:
		return p.node(kind, strings.Trim(p.take(), "'"))
	case kind == end || kind == Operator:
		p.unexpected("a value")
		return &Node{}
	case kind == Name && strings.HasPrefix(p.source[p.offset:], "("):
		p.fail("a script cannot call a function such as %.40s", p.text)
		return &Node{}
	default:
		return p.node(kind, p.take())
	}
}
