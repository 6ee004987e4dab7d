package program_test

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/program"
)

func TestTheCallOrTheVariableIsBlamed(t *testing.T) {
	catalogue := &blueprint.Catalogue{Components: []blueprint.ComponentInfo{{Name: "Home", Type: reflect.TypeFor[struct{ X float64 }]()}}}
	const subtrees = `"subtrees": [
		{"name": "few", "variables": [{"name": "n"}], "root": {"compare": "{n}", "operator": "<", "right": 5}},
		{"name": "via", "variables": [{"name": "m"}], "root": {"subtree": "few", "ports": {"n": "{m}"}}},
		{"name": "east", "variables": [{"name": "p"}], "root": {"chance": "{p.X}"}},
		{"name": "bad", "variables": [{"name": "n"}], "root": {"wait": "soon"}}]`
	twice := func(tree, first, second string) string {
		return `"root": {"sequence": [{"subtree": "` + tree + `", "ports": ` + first + `}, {"subtree": "` + tree + `", "ports": ` + second + `}]}`
	}
	variables := func(second string) string {
		return `"root": {"idle": []}, "variables": [{"name": "a"},` + "\n" + second + `]`
	}
	for fields, want := range map[string]string{
		twice("few", `{"n": 1}`, `{"n": "x"}`):         `t.json:1: t/sequence/few[1]: tree "few" cannot be called like this: port right has type string`,
		twice("via", `{"m": 1}`, `{"m": "x"}`):         `t.json:1: t/sequence/via[1]: tree "via" cannot be called like this: tree "few"`,
		twice("east", `{"p": "{Home}"}`, `{"p": "x"}`): `t.json:1: t/sequence/east[1]: tree "east" cannot be called like this: port "probability"`,
		twice("bad", `{"n": 1}`, `{"n": 2}`):           `t.json:5: t/sequence/bad[1]/wait: port duration`,

		variables(`{"name": "a"}`):                                `t.json:2: t: variable "a" is declared twice`,
		variables(`{"name": "b", "type": "itn"}`):                 `t.json:2: t: variable "b": no port or component has the type "itn"`,
		variables(`{"name": "b", "type": "int", "initial": "x"}`): `t.json:2: t: variable b has type int`,
	} {
		tree, err := blueprint.Unmarshal([]byte(`{"version": 1, "name": "t", `+fields+", "+subtrees+"}"), nil, "t.json")
		require.NoError(t, err)
		_, problems := program.Compile(tree, catalogue)
		if assert.Len(t, problems, 1, fields) {
			assert.Contains(t, problems[0].Error(), want)
		}
	}
}
