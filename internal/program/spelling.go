package program

import (
	"strings"

	"github.com/archebt/arche-bt/internal/base/excerpt"
	"github.com/archebt/arche-bt/internal/program/syntax"
)

// longestSpelling bounds [Operand.Spelling].
const longestSpelling = 80

// spelt gives an operand, which may be nil, its spelling.
func spelt(o *Operand, text string) *Operand {
	if o != nil {
		o.Spelling = excerpt.Of(text, longestSpelling)
	}
	return o
}

// spelling puts a term together again from those of its arguments.
func spelling(n *syntax.Node, args []*Operand) string {
	parts := make([]string, len(args))
	for k, arg := range args {
		if parts[k] = arg.Spelling; n.Kind == syntax.Operator && n.Args[k].Kind == syntax.Operator {
			parts[k] = "(" + parts[k] + ")"
		}
	}
	switch {
	case n.Kind == syntax.Field:
		return parts[0] + "." + n.Text
	case n.Kind == syntax.Index:
		return parts[0] + "[" + parts[1] + "]"
	case n.Kind == syntax.Call:
		return n.Text + "(" + strings.Join(parts, ", ") + ")"
	case len(parts) == 2:
		return parts[0] + " " + n.Text + " " + parts[1]
	}
	return n.Text + strings.Join(parts, "")
}
