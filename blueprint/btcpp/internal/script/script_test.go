package script

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/internal/tools/budget"
)

// spell writes statements again, with parentheses round each operator and its operands.
func spell(statements ...*Node) string {
	var parts []string
	for _, n := range statements {
		parts = append(parts, spellOne(n))
	}
	return strings.Join(parts, "; ")
}

func spellOne(n *Node) string {
	switch {
	case n.Kind == String:
		return "'" + n.Text + "'"
	case n.Kind == Choice:
		return "(" + spell(n.Args[0]) + " ? " + spell(n.Args[1]) + " : " + spell(n.Args[2]) + ")"
	case n.Kind == Chain:
		return strings.TrimSuffix(spell(n.Args[0]), ")") + " " + n.Text + " " + spell(n.Args[1]) + ")"
	case len(n.Args) == 1:
		return "(" + n.Text + spell(n.Args[0]) + ")"
	case len(n.Args) == 2:
		return "(" + spell(n.Args[0]) + " " + n.Text + " " + spell(n.Args[1]) + ")"
	}
	return n.Text
}

var scripts = map[string]string{
	"a := b = 1":            "(a := (b = 1))",
	"a += b ? 1 : 2":        "(a += (b ? 1 : 2))",
	"a ? b : c ? d : e":     "(a ? b : (c ? d : e))",
	"a ? b := 1 : c":        "(a ? (b := 1) : c)",
	"a || b && c == d":      "(a || (b && (c == d)))",
	"1|2==3":                "((1 | 2) == 3)",
	"a ^ b | c & d + e":     "((a ^ b) | (c & (d + e)))",
	"a - b .. c * d / e":    "((a - b) .. ((c * d) / e))",
	"-a * ~!b":              "((-a) * (~(!b)))",
	"1 < x <= 3 != y":       "(1 < x <= 3 != y)",
	"(1 < x) < 3":           "((1 < x) < 3)",
	"a;; b;\r\n\tc d;":      "a; b; c; d",
	"@a _b 0x1F 2e3 1.5e-2": "@a; _b; 0x1F; 2e3; 1.5e-2",
	`1..'é "\'..''`:         `((1 .. 'é "\') .. '')`,
}

func TestScripts(t *testing.T) {
	for source, want := range scripts {
		statements, err := Parse(source)
		if assert.NoError(t, err, source) {
			assert.Equal(t, want, spell(statements...))
		}
	}
}

var badScripts = map[string]string{
	" ":          "column 2: expected a value, but found the end",
	"; a":        `column 1: expected a value, but found ";"`,
	"+1":         `column 1: expected a value, but found "+"`,
	"a << 1":     `column 4: expected a value, but found "<"`,
	"(a":         "column 3: expected ), but found the end",
	"a ? b; c":   `column 6: expected :, but found ";"`,
	"'é' % 2":    "column 5: '%' has no meaning in a script",
	"@":          "column 1: '@' has no meaning in a script",
	".5":         "column 1: '.' has no meaning in a script",
	"5.":         "column 1: the number is badly written",
	"0x":         "column 1: the number is badly written",
	"a := 'b":    "column 6: the text is never closed",
	`a := "b"`:   "column 6: a text is written in single quotes",
	"{a} == 1":   "column 1: in a script, an entry is written without braces",
	"abs(a)":     "column 1: a script cannot call a function such as abs",
	"a + b := 1": "column 7: only an entry can stand before :=",
	"true = 1":   "column 6: only an entry can stand before =",
}

func TestBadScripts(t *testing.T) {
	for source, want := range badScripts {
		_, err := Parse(source)
		assert.ErrorContains(t, err, want, source)
	}
}

func TestDepthIsLimited(t *testing.T) {
	for _, around := range [][2]string{{"(", ")"}, {"!", ""}, {"a:=", ""}, {"a?b:", ""}, {"a?", ":b"}, {"", "+1"}, {"", "<1"}} {
		nest := func(depth int) string {
			return strings.Repeat(around[0], depth) + "x" + strings.Repeat(around[1], depth)
		}
		_, err := Parse(nest(MaxDepth))
		assert.NoError(t, err, around)
		for _, depth := range []int{MaxDepth + 1, 1_000_000} {
			_, err = Parse(nest(depth))
			assert.ErrorContains(t, err, "a statement may be at most 64 deep", around)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, table := range []map[string]string{scripts, badScripts} {
		for source := range table {
			f.Add(source)
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		defer budget.Start(t, len(source))()
		statements, err := Parse(source)
		if err != nil {
			require.Regexp(t, `^column \d+: `, err.Error())
			return
		}
		require.NotEmpty(t, statements)
		again, err := Parse(spell(statements...))
		if err != nil {
			require.ErrorContains(t, err, "deep", "only the added parentheses may be at fault")
			return
		}
		require.Equal(t, statements, again)
	})
}
