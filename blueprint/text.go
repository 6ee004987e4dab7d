package blueprint

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/archebt/arche-bt/internal/base/literaljson"
)

// String prints the tree, and then each tree that it calls, as indented text.
func (t *Tree) String() string {
	var text strings.Builder
	for _, tree := range t.Trees() {
		fmt.Fprintf(&text, "tree %s\n", word(tree.Name))
		for _, constants := range tree.Constants {
			constants.print(&text)
		}
		for _, v := range tree.Variables {
			text.WriteString("  var " + word(v.Name))
			if v.Type != "" {
				text.WriteString(" " + word(v.Type))
			}
			if v.Initial != nil && !reflect.ValueOf(v.Initial).IsZero() {
				text.WriteString(" = " + literal(v.Initial))
			}
			if v.Keep {
				text.WriteString(" (kept)")
			}
			if v.Required {
				text.WriteString(" (required)")
			}
			text.WriteByte('\n')
		}
		tree.Root.print(&text, 1)
	}
	return text.String()
}

// print only names a file, which many trees may share.
func (c *Constants) print(text *strings.Builder) {
	switch {
	case c == nil:
	case c.Source.File != "":
		text.WriteString("  constants " + word(c.Source.File) + "\n")
	default:
		for _, name := range slices.Sorted(maps.Keys(c.Values)) {
			text.WriteString("  const " + word(name) + " = " + literal(c.Values[name]) + "\n")
		}
	}
}

func (n Node) print(text *strings.Builder, depth int) {
	text.WriteString(strings.Repeat("  ", depth) + n.String() + "\n")
	for _, child := range n.Children {
		child.print(text, depth+1)
	}
}

// String describes the node in one line, without its children:
// its kind, name and ports, with keys in braces.
func (n Node) String() string {
	words := []string{word(string(n.Kind))}
	if n.Name != "" {
		words = append(words, word(n.Name))
	}
	others := maps.Clone(n.Ports)
	for _, part := range phrases[n.Kind] {
		if v, given := others[part.port]; given {
			if text, isString := v.(string); isString && n.Kind == KindExpr {
				v = Expression(text)
			}
			words = append(words, part.before+literal(v))
			delete(others, part.port)
		}
	}
	for _, port := range slices.Sorted(maps.Keys(others)) {
		words = append(words, word(port)+"="+literal(others[port]))
	}
	return strings.Join(words, " ")
}

// phrases are for the kinds that read better as a sentence than as a list of ports.
var phrases = map[Kind][]struct{ before, port string }{
	KindCompare: {{"", "left"}, {"", "operator"}, {"", "right"}},
	KindAssign:  {{"", "key"}, {"= ", "value"}},
	KindExpr:    {{"", "expr"}},
	KindSwitch:  {{"", "switch"}},
	KindCase:    {{"", "case"}},
	KindRun:     {{"", "run"}},
	KindForEach: {{"", "item"}, {"in ", "forEach"}},
	KindEdge:    {{"on ", "on"}, {"-> ", "to"}},
}

func literal(v any) string {
	switch v := v.(type) {
	case Key:
		return "{" + word(string(v)) + "}"
	case Expression:
		return "(" + oneLine(string(v)) + ")"
	case Live:
		return "live(" + oneLine(string(v)) + ")"
	case Text:
		return word(string(v))
	case string:
		return word(v)
	case time.Duration:
		return v.String()
	}
	if text, ok := literaljson.Show(v); ok {
		return text
	}
	return fmt.Sprintf("(%T)", v)
}

// oneLine quotes s if it has a character that cannot be printed.
func oneLine(s string) string {
	if strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(s)
	}
	return s
}

// word quotes s if it would not read as one word on one line.
func word(s string) string {
	odd := func(r rune) bool { return !unicode.IsPrint(r) || strings.ContainsRune(` "{}`, r) }
	if s == "" || strings.ContainsFunc(s, odd) {
		return strconv.Quote(s)
	}
	return s
}
