package blueprint_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
)

func constantsFile(values string) string { return `{"version": 1, "constants": ` + values + `}` }

func treeUsing(constants string) string { return fileWith(`{"idle": []}, "constants": ` + constants) }

func TestSubtreesInheritTheConstantsOfTheirFile(t *testing.T) {
	tree, err := bp.Load(samples, "expressions/later.json")
	require.NoError(t, err)
	shared, err := bp.LoadConstants(samples, "expressions/lib/tuning.json")
	require.NoError(t, err)
	assert.Equal(t, "1.5s", shared.Values["Patience"])
	own := &bp.Constants{Values: map[string]any{"Bravery": json.Number("0.5"), "Grain": float32(0.25)}}
	assert.Equal(t, []*bp.Constants{shared, own}, tree.Constants)
	assert.Equal(t, []*bp.Constants{shared, own, {Values: map[string]any{"Naps": json.Number("2")}}}, tree.Subtrees[0].Constants)
}

func TestOneSetOfConstantsNeedsNoList(t *testing.T) {
	for _, written := range []string{`"c.json"`, `["c.json"]`, `{"A": 1}`, `[{"A": 1}]`} {
		tree, err := bp.Load(folder("t.json", treeUsing(written), "c.json", constantsFile(`{"A": 1}`)), "t.json")
		require.NoError(t, err)
		require.Len(t, tree.Constants, 1)
		assert.Equal(t, map[string]any{"A": json.Number("1")}, tree.Constants[0].Values)
	}
}

func TestErrorsOfConstants(t *testing.T) {
	for text, want := range map[string]string{
		treeUsing(`["cc.json"]`):      `t.json:1: t: file "cc.json": there is no such file; did you mean "c.json"?`,
		treeUsing(`["../c.json"]`):    `t.json:1: t: file "../c.json": it lies outside the folder that trees are read from`,
		treeUsing(`["c"]`):            `t.json:1: t: file "c": constants are read from a .json file`,
		treeUsing(`["t.json"]`):       `t.json:1: t: file "t.json": it is not a file of constants, which reads {"version": 1, "constants": {...}}`,
		treeUsing(`["broken.json"]`):  `broken.json:2: constant "A" must be a literal, not a key or an expression`,
		treeUsing(`[3]`):              `t.json:1: t: expected the name of a file of constants, or an object such as {"Speed": 2}, not 3`,
		treeUsing(`{"max speed": 1}`): `t.json:1: t: "max speed" cannot name a constant: use letters, digits and _, no digit first, and no keyword of Go`,
		treeUsing(`{"A": null}`):      `t.json:1: t: constant "A" has no value`,
		treeUsing(`{"A": "{B}"}`):     `t.json:1: t: constant "A" must be a literal, not a key or an expression`,
		constantsFile(`{"A": 1}`):     `t.json: the file holds constants, not a tree`,

		fileWith(`{"subtree": "c", "file": "c.json"}`): `t.json:1: t/c: file "c.json": it holds constants, not trees`,
	} {
		_, err := bp.Load(folder("t.json", text, "c.json", constantsFile(`{}`), "broken.json", constantsFile("{\n"+`"A": {"$expr": "1"}}`)), "t.json")
		assert.EqualError(t, err, want, text)
	}
	_, err := bp.LoadConstants(samples, "v1/everything.json")
	assert.ErrorContains(t, err, "v1/everything.json: it is not a file of constants")
}

func TestVerbatimConstantsAreAsWritten(t *testing.T) {
	tree, err := bp.UnmarshalVerbatim([]byte(treeUsing(`["../c.json", {"A": 1.0}], "subtrees": [{"name": "s", "root": null}]`)), "t.json")
	require.NoError(t, err)
	assert.Equal(t, []*bp.Constants{{Source: bp.Source{File: "../c.json"}}, {Values: map[string]any{"A": json.RawMessage("1.0")}}}, tree.Constants)
	assert.Empty(t, tree.Subtrees[0].Constants)
}

func TestATreeFromGoIsSavedWithTheValuesOfItsConstants(t *testing.T) {
	shared := &bp.Constants{Values: map[string]any{"Home": 2, "Grain": float32(1)}, Source: bp.Source{File: "c.json"}}
	callee := bp.NewTree("callee", bp.Expr(`other.Home > 0 && name != "Home"`))
	caller := bp.NewTree("caller", bp.Call(callee))
	caller.Constants = []*bp.Constants{shared}
	data, err := bp.Marshal(caller)
	require.NoError(t, err)
	loaded, err := bp.Unmarshal(data, nil, "t.json")
	require.NoError(t, err)
	assert.Equal(t, []*bp.Constants{{Values: map[string]any{"Home": json.Number("2"), "Grain": float32(1)}}}, loaded.Constants)

	callee.Root = bp.Expr("Home.X > 0")
	_, err = bp.Marshal(caller)
	assert.EqualError(t, err, `callee: in one file with its caller, "Home" would become the caller's constant`)
}
