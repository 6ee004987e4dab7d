package syntax

import (
	"fmt"
	"go/ast"
	goparser "go/parser"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/internal/tools/budget"
)

// prefix writes a tree with each operator before its operands.
func prefix(n *Node) string {
	var args []any
	for _, arg := range n.Args {
		args = append(args, prefix(arg))
	}
	if n.Kind < Operator {
		return n.Text
	}
	return fmt.Sprint(n.Text, args)
}

func goPrefix(e ast.Expr) string {
	with := func(text string, operands ...ast.Expr) string {
		var args []any
		for _, operand := range operands {
			args = append(args, goPrefix(operand))
		}
		return fmt.Sprint(text, args)
	}
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.BasicLit:
		return e.Value
	case *ast.ParenExpr:
		return goPrefix(e.X)
	case *ast.UnaryExpr:
		return with(e.Op.String(), e.X)
	case *ast.BinaryExpr:
		return with(e.Op.String(), e.X, e.Y)
	case *ast.SelectorExpr:
		return with(e.Sel.Name, e.X)
	case *ast.IndexExpr:
		return with("", e.X, e.Index)
	case *ast.CallExpr:
		return with(goPrefix(e.Fun), e.Args...)
	}
	return fmt.Sprintf("%T", e)
}

func TestWhatGoDoesNotHave(t *testing.T) {
	for source, want := range map[string]string{
		"1.5s + 2m30s":     "+[1.5s 2m30s]",
		"range < Job.type": "<[range type[Job]]",
		"a\n&& b\r\n":      "&&[a b]",
	} {
		n, err := Parse(source)
		require.Nil(t, err, source)
		assert.Equal(t, want, prefix(n))
	}
}

var faults = map[string]string{
	"":             "column 1: expected a value, but found the end",
	"a +":          "column 4: expected a value, but found the end",
	"(a + b":       "column 7: expected ), but found the end",
	"a b":          `column 3: expected an operator, but found "b"`,
	"größe > )":    `column 9: expected a value, but found ")"`,
	"min(a; b)":    `column 6: expected , or ), but found ";"`,
	"a.":           "column 3: expected a name, but found the end",
	"hp = 3":       "column 4: an expression cannot assign; to compare, write ==",
	"(hp = 3)":     "column 5: an expression cannot assign; to compare, write ==",
	"a and b":      "column 3: write && for and",
	"a<-1":         "column 2: write < - with a space between",
	"a ? b : c":    "column 3: there is no ?: operator; write cond(test, a, b)",
	"a // 2":       "column 3: an expression has no comments; to divide and round down, write floor(a / b)",
	"{hp} < 3":     "column 1: in an expression, a key is written without braces",
	"job == 'dig'": "column 8: a text is written in double quotes",
	`job == "dig`:  "column 8: string literal not terminated",
	"wait > 3sec":  "column 8: 3sec is neither a number nor a duration such as 1.5s",
	"hp < 0.3max":  "column 6: 0.3max is neither a number nor a duration such as 1.5s",
	"hp < 010":     "column 6: write 010 without a leading zero, or with 0o if it is octal",
	"job == “dig”": "column 8: curly quotation mark '“' (use neutral '\"')",
}

func TestAFaultHasItsColumn(t *testing.T) {
	for source, want := range faults {
		_, err := Parse(source)
		if assert.NotNil(t, err, source) {
			assert.Equal(t, want, err.Error(), source)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, c := range []struct {
		build func(size int) string
		limit int
		want  string
	}{
		{func(n int) string { return strings.Repeat("a", n) }, MaxBytes, "at most 4096 bytes long"},
		{func(n int) string { return strings.Repeat("(", n) + "a" + strings.Repeat(")", n) }, MaxDepth, "at most 100 deep"},
		{func(n int) string { return strings.Repeat("!", n) + "a" }, MaxDepth, "at most 100 deep"},
		{func(n int) string { return "a" + strings.Repeat("+a", n) }, MaxDepth, "at most 100 deep"},
		{func(n int) string { return "a" + strings.Repeat(".a", n) }, MaxDepth, "at most 100 deep"},
		{func(n int) string { return strings.Repeat("f(", n) + "a" + strings.Repeat(")", n) }, MaxDepth, "at most 100 deep"},
	} {
		_, err := Parse(c.build(c.limit))
		assert.Nil(t, err, c.build(2))
		_, err = Parse(c.build(c.limit + 1))
		if assert.NotNil(t, err, c.build(2)) {
			assert.Contains(t, err.Message, c.want)
		}
	}
}

// What both this parser and Go's accept, they read alike.
func FuzzParse(f *testing.F) {
	for source := range faults {
		f.Add(source)
	}
	f.Add(`a || b && !c == -d + e*f<<2 &^ ^g % 3 - h[i+1].X / min(1, 2.5e3, "x",)`)
	f.Add("a - b - c < d | e ^ f & g >> 0x1F != (h >= i)")
	f.Fuzz(func(t *testing.T, source string) {
		defer budget.Start(t, len(source))()
		n, fault := Parse(source)
		if fault != nil {
			require.True(t, 1 <= fault.Column && fault.Column <= utf8.RuneCountInString(source)+1, fault)
		} else if e, err := goparser.ParseExpr(source); err == nil {
			require.Equal(t, goPrefix(e), prefix(n))
		}
	})
}
