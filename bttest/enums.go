package bttest

import (
	"reflect"
	"regexp"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/program/syntax"
)

var capitals = regexp.MustCompile(`^[A-Z][A-Z0-9_]*$`)

// numberEnums takes each unknown name in capitals for a member of an enum, and gives it a whole number of its own.
func (p *player) numberEnums(given []program.Given) {
	enums, numbered := &p.enums, map[*blueprint.Tree]bool{}
	var visit func(*syntax.Node)
	visit = func(n *syntax.Node) {
		if n.Kind == syntax.Name && capitals.MatchString(n.Text) && enums.Values[n.Text] == nil {
			put(&enums.Values, n.Text, any(len(enums.Values)+1))
		}
		for _, arg := range n.Args {
			if n.Kind != syntax.Field {
				visit(arg)
			}
		}
	}
	for _, g := range given {
		argument := g.Node.Ports[g.Port]
		// A key that may be written is more likely a component.
		if _, isKey := argument.(blueprint.Key); g.Err == nil || isKey && !slices.Contains([]string{"right", "value", "case"}, g.Port) {
			continue
		}
		if n, fault := syntax.Parse(reflect.ValueOf(argument).String()); fault == nil {
			visit(n)
		}
		if !numbered[g.Tree] {
			numbered[g.Tree], g.Tree.Constants = true, append([]*blueprint.Constants{enums}, g.Tree.Constants...)
		}
	}
}
