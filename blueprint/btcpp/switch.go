package btcpp

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/program"
)

// operand takes an attribute that is compared: an entry, or a text.
func (s *conversion) operand(attribute string) (*translation, term) {
	t := &translation{conversion: s, attribute: attribute}
	_, text, given := s.take(attribute)
	if !given {
		s.Errorf(s.source, "%s needs the attribute %s", s.name(), attribute)
		t.failed = true
	}
	if name, isPointer := s.pointer(attribute, text); isPointer {
		s.names[name] |= pointedAt
		return t, t.read(name)
	}
	s.noteEnum(text)
	return t, constant(text)
}

func switchRule(cases int) rule {
	attributes := []string{"variable"}
	for i := range cases {
		attributes = append(attributes, fmt.Sprint("case_", i+1))
	}
	return rule{switchNode, cases + 1, cases + 1, withAny, attributes}
}

// switchNode is a switch if each case is plain equality, and otherwise tests one after the other.
func switchNode(s *conversion, k skip) blueprint.Node {
	_, variable := s.operand("variable")
	children, last := s.all(k), len(s.children)-1
	chain, cases := children[last], slices.Clone(children)
	isPlain := variable.entry != nil && !variable.entry.typing.isForeign
	for place := last - 1; place >= 0; place-- {
		attribute := fmt.Sprint("case_", place+1)
		if !s.has(attribute) { // it never matches
			chain, isPlain = blueprint.If(blueprint.Fail(), children[place], chain), false
			continue
		}
		t, against := s.operand(attribute)
		test, equals := t.matches(variable, against)
		chain, cases[place] = blueprint.ReactiveIf(t.test(test), children[place], chain), blueprint.Case(equals, children[place])
		isPlain = isPlain && equals != nil
	}
	if isPlain {
		return blueprint.Switch(blueprint.Key(variable.code), cases...).Reactive()
	}
	return chain
}

// matches holds for equal texts, and in version 4 for equal numbers and enums however they are spelt.
// If that comes to the variable being equal to a literal, it returns that too.
func (t *translation) matches(variable, against term) (test term, equals any) {
	text, isLiteral := against.literal.(string)
	number, isNumber := t.wholly(text)
	switch {
	case !isLiteral:
		return t.compare(variable, "==", against), nil
	case variable.class == textual && isNumber && t.format != "3":
		return infix(boolean, t.compare(variable, "==", against), "||", t.compare(t.numberOf(variable), "==", constant(number))), nil
	case variable.class == textual:
		return t.compare(variable, "==", against), text
	case variable.class == whole && isNumber && plainest(number).class == whole:
		return t.compare(variable, "==", plainest(number)), int(number)
	case isNumber:
		return t.compare(variable, "==", plainest(number)), nil
	case variable.class&numbers != 0 && t.looksLikeEnum(text):
		return t.compare(variable, "==", against), nil
	}
	variable.want(textual)
	return constant(false), nil
}

// wholly returns the number or member of an enum that a text is, with nothing after it.
func (l *loader) wholly(text string) (_ float64, isNumber bool) {
	if number, isMember := l.enum(text); isMember {
		return number, true
	}
	_, begins := program.NumberIn(text)
	number, err := strconv.ParseFloat(text, 64)
	return number, begins && err == nil
}

// blackboardCheck compares its two values as one class.
func blackboardCheck(as class) converter {
	return func(s *conversion, k skip) blueprint.Node {
		first, a := s.operand("value_A")
		second, b := s.operand("value_B")
		test := second.compare(first.convert(a, as), "==", second.convert(b, as))
		return blueprint.ReactiveIf(second.test(test), s.child(0, k), s.status("return_on_mismatch", "FAILURE", k))
	}
}

func (t *translation) convert(x term, to class) term {
	text, isLiteral := x.literal.(string)
	holds, isTruth := truth[text]
	switch x.want(to); {
	case to == textual:
		return t.toText(x)
	case to != boolean:
		return t.parseNumber(x)
	case isLiteral && !isTruth:
		return t.refuse("%.60q is neither true nor false", text)
	case isLiteral:
		return constant(holds)
	case x.class == textual:
		x = t.parseNumber(x)
	}
	return t.toTruth(x)
}
