package btcpp

import (
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/btcpp/internal/script"
)

// A script is translated, and never run as it is: its values become expressions, and its assignments nodes.

// maxScripts bounds the bytes of all the scripts in the trees that are read.
const maxScripts = 512 << 10

// translate takes an attribute that holds a script, and returns the value of its last statement.
func (s *conversion) translate(attribute string) (t *translation, last term) {
	t = &translation{conversion: s, attribute: attribute}
	_, source, given := s.take(attribute)
	if s.scriptBytes += len(source); s.scriptBytes > maxScripts {
		s.Stopf(s.source, "the scripts are longer than %d KiB in all", maxScripts>>10)
	}
	if !given || s.Stopped() {
		s.Errorf(s.source, "%s needs the attribute %s", s.name(), attribute)
		return t, constant(false)
	}
	if s.parsed[source] == nil {
		statements, err := script.Parse(source)
		if err != nil {
			return t, t.refuse("%v", err)
		}
		s.parsed[source] = statements
	}
	for _, statement := range s.parsed[source] {
		last = t.term(statement)
	}
	return t, last
}

// statements returns the nodes that do what the script of an attribute does. There may be no such attribute.
func (s *conversion) statements(attribute string) []blueprint.Node {
	if !s.has(attribute) {
		return nil
	}
	t, _ := s.translate(attribute)
	return t.effects
}

// test returns an instant node that succeeds if the script of an attribute is true.
func (s *conversion) test(attribute string) blueprint.Node {
	t, last := s.translate(attribute)
	return t.test(last)
}

func (t *translation) test(x term) blueprint.Node {
	return inTurn(append(t.effects, blueprint.Expr(t.checked(t.toTruth(x)).code))...)
}

// inTurn is a sequence, unless it can do without.
func inTurn(nodes ...blueprint.Node) blueprint.Node {
	switch len(nodes) {
	case 0:
		return blueprint.Succeed()
	case 1:
		return nodes[0]
	}
	return blueprint.Sequence(nodes...)
}

func (t *translation) term(n *script.Node) term {
	var x term
	switch {
	case t.Stopped():
		return constant(0)
	case n.Kind == script.Name:
		return t.named(n.Text)
	case n.Kind == script.Assignment:
		return t.assignment(n)
	case n.Kind == script.Choice:
		x = t.choice(n)
	case n.Kind == script.Comparison || n.Kind == script.Chain:
		x, _ = t.comparison(n)
	case n.Kind != script.Operator:
		x = t.literal(n)
	case len(n.Args) == 1:
		x = t.unary(n.Text, t.term(n.Args[0]))
	default:
		x = t.binary(t.before(n.Args[1], t.term(n.Args[0])), n.Text, t.term(n.Args[1]))
	}
	return t.checked(x)
}

func (t *translation) literal(n *script.Node) term {
	switch digits, isHex := strings.CutPrefix(strings.ToLower(n.Text), "0x"); n.Kind {
	case script.String:
		t.noteEnum(n.Text)
		return constant(n.Text)
	case script.Integer:
		if number, err := strconv.ParseInt(digits, map[bool]int{false: 10, true: 16}[isHex], strconv.IntSize); err == nil {
			return constant(int(number))
		}
	default:
		if number, err := strconv.ParseFloat(digits, 64); err == nil {
			return constant(number)
		}
	}
	return t.refuse("the number %.40s is too large", n.Text)
}

func (t *translation) named(name string) term {
	if name == "true" || name == "false" {
		return constant(name == "true")
	}
	t.noteEnum(name)
	if _, isMember := t.enums.Values[name]; isMember {
		return term{code: name, precedence: primary, class: whole, isReal: true}
	} else if t.looksLikeEnum(name) {
		t.members[name] = true
		return term{code: name, precedence: primary, class: numeric, isReal: true}
	}
	return t.read(name)
}

// read returns the term for an entry.
func (t *translation) read(name string) term {
	key := t.spell(name)
	v := t.valueOf(key)
	v.isComputed, v.isRead = true, true
	x := term{code: string(key), precedence: primary, class: v.typing.class, entry: v}
	if _, x.isReal = t.enum(string(key)); x.class == duration {
		return infix(fractional, x, "/", millisecond)
	}
	return x
}

// spell returns a key for an entry that an expression can hold. A global one gets a second variable, without the "@".
func (t *translation) spell(name string) blueprint.Key {
	key := t.key(name)
	plain := strings.TrimPrefix(string(key), "@")
	switch {
	case !t.within.declared[string(key)]:
	case plain != string(key) && token.IsIdentifier("_"+plain):
		alias := t.unused("_global_" + plain)
		t.within.declare(alias)
		t.within.globals[alias] = name
		t.flow(map[string]any{alias: key}, alias, entry{t.within, blueprint.Key(alias)})
		return blueprint.Key(alias)
	case !token.IsIdentifier(plain) && !token.IsKeyword(plain):
		t.refuse("the entry %.60q needs a name of letters, digits and underscores here", name)
	}
	return key
}

// before keeps a value that is read before an operand with an assignment.
func (t *translation) before(later *script.Node, x term) term {
	if !later.Assigns || x.literal != nil {
		return x
	}
	kept, key := t.temporary(x)
	t.emit(blueprint.Assign(key, x.argument()))
	return kept
}

func (t *translation) temporary(like term) (term, blueprint.Key) {
	key := t.own("value", like.class.typeName())
	return term{code: string(key), precedence: primary, class: like.class, isReal: like.isReal, entry: like.entry}, key
}

func (t *translation) emit(effect blueprint.Node) {
	if t.Grow(t.source, 1) {
		t.effects = append(t.effects, effect)
	}
}

// comparison also returns its last operand, which the next of a chain shares.
func (t *translation) comparison(n *script.Node) (result, last term) {
	if n.Kind == script.Comparison {
		first := t.before(n.Args[1], t.term(n.Args[0]))
		last = t.term(n.Args[1])
		return t.compare(first, n.Text, last), last
	}
	if n.Args[1].Assigns {
		t.refuse("an assignment cannot stand late in a chain of comparisons")
	}
	earlier, shared := t.comparison(n.Args[0])
	last = t.term(n.Args[1])
	return t.checked(infix(boolean, earlier, "&&", t.compare(shared, n.Text, last))), last
}

func (t *translation) choice(n *script.Node) term {
	test := t.term(n.Args[0])
	if test.class == textual {
		test = t.parseNumber(test)
	}
	if test = t.toTruth(test); !n.Args[1].Assigns && !n.Args[2].Assigns {
		return t.choose(test, t.term(n.Args[1]), t.term(n.Args[2]))
	}
	// The branches may change what the test has read.
	held, key := t.temporary(constant(true))
	t.emit(blueprint.Assign(key, test.argument()))
	earlier := t.effects
	var values [2]term
	var branches [2]blueprint.Node
	for i, branch := range n.Args[1:] {
		t.effects = nil
		values[i] = t.term(branch)
		branches[i] = inTurn(t.effects...)
	}
	t.effects = earlier
	t.emit(blueprint.If(blueprint.Expr(held.code), branches[0], branches[1]))
	if (values[0].class == textual) != (values[1].class == textual) {
		return term{code: "(a text or a number)", class: other} // it is a fault only if it is used
	}
	return t.choose(held, values[0], values[1])
}

func (t *translation) assignment(n *script.Node) term {
	name, x := n.Args[0].Text, t.term(n.Args[1])
	if _, isMember := t.enums.Values[name]; isMember {
		return t.refuse("%s is a member of an enum, and cannot be written", name)
	}
	t.names[strings.TrimPrefix(name, "@")] |= written
	if operator := strings.TrimSuffix(n.Text, "="); operator != "" && operator != ":" {
		x = t.checked(t.binary(t.read(name), operator, x))
	}
	key := t.spell(name)
	v := t.valueOf(key)
	v.noteWrite(x, n.Text == ":=" && !n.Args[1].Mentions(name)) // n := n + 1 cannot be the first to write n
	t.emit(blueprint.Assign(key, t.fit(x, name, v.typing)))

	wasRead := v.isRead // the value of an assignment is seldom used
	defer func() { v.isRead = wasRead }()
	return t.read(name)
}

func (v *value) noteWrite(x term, creates bool) {
	v.isComputed = true
	switch {
	case x.entry != nil && x.entry.typing.isForeign && slices.Contains([]class{unknown, other}, x.class):
		v.isForeign = true
	case !creates:
		v.assigned |= x.class
	case x.class&numbers != 0 && x.isReal:
		v.created |= fractional
	default:
		v.created |= x.class
	}
	if x.class == unknown {
		x.want(v.typing.class & (boolean | textual | numbers))
	}
}

// fit returns the argument that writes a term to an entry.
func (t *translation) fit(x term, name string, to typing) any {
	text, isText := x.literal.(string)
	switch {
	case isText && (to.isForeign && to.class&(whole|fractional|duration) == 0 || to.class&(boolean|other) != 0):
		return blueprint.Text(text) // the type's own parser reads it
	case to.class == whole:
		x = t.toWhole(t.parseNumber(x))
	case to.class&numbers != 0:
		x = t.parseNumber(x)
	case to.class == duration:
		x = infix(duration, t.parseNumber(x), "*", millisecond)
	case to.class == boolean:
		x = t.toTruth(x)
	case to.class == textual && x.class&(numbers|boolean) != 0:
		t.refuse("%.60s holds a text, so it cannot be given a number", name)
	}
	return t.checked(x).argument()
}
