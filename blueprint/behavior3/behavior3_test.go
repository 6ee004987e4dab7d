package behavior3_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/behavior3"
	"github.com/archebt/arche-bt/internal/tools/budget"
)

func load(text string, options ...behavior3.Option) (*blueprint.Tree, error) {
	return behavior3.Load(fstest.MapFS{"t.json": {Data: []byte(text)}}, "t.json", options...)
}

// tree returns a tree whose root has these fields, with leaves "a" and "b" for it to use.
func tree(id, root string) string {
	return fmt.Sprintf(`{"id": %q, "title": %q, "root": "r", "display": {"x": 1}, "nodes": {
		"r": {%s},
		"a": {"name": "A"},
		"b": {"name": "B"}}}`, id, strings.ToUpper(id), root)
}

func project(trees ...string) string { return `{"trees": [` + strings.Join(trees, ",") + `]}` }

var nodes = map[string]blueprint.Kind{
	`"name": "Sequence", "children": ["a", "b"]`:    blueprint.KindReactiveSequence,
	`"name": "Priority", "children": ["a", "b"]`:    blueprint.KindReactiveSelector,
	`"name": "MemSequence", "children": ["a", "b"]`: blueprint.KindSequence,
	`"name": "MemPriority", "children": ["a", "b"]`: blueprint.KindSelector,
	`"name": "Sequence", "children": []`:            blueprint.KindSucceed,
	`"name": "Priority"`:                            blueprint.KindFail,
	`"name": "Inverter", "child": "a"`:              blueprint.KindInvert,
	`"name": "Repeater", "child": "a"`:              blueprint.KindForever,
	`"name": "Succeeder"`:                           blueprint.KindSucceed,
	`"name": "Failer"`:                              blueprint.KindFail,
	`"name": "Runner"`:                              blueprint.KindIdle,
	`"name": "Mine", "category": "action"`:          blueprint.KindLeaf,
	`"name": "Mine", "category": "condition"`:       blueprint.KindCondition,
}

var numbers = map[string]string{
	`"name": "Wait", "properties": {"milliseconds": 1500}`:                   "wait duration=1.5s",
	`"name": "Wait", "parameters": {"milliseconds": "20"}, "properties": {}`: "wait duration=20ms",
	`"name": "Wait"`: "wait duration=1ms",
	`"name": "Wait", "properties": {"milliseconds": ""}`:                          "wait duration=1ms",
	`"name": "Wait", "properties": {"milliseconds": 1e999}`:                       "wait duration=876000h0m0s",
	`"name": "Repeater", "child": "a", "properties": {"maxLoop": 1e999}`:          "forever",
	`"name": "RepeatUntilSuccess", "child": "a", "properties": {"maxLoop": 1e12}`: "retry count=-1",
	`"name": "RepeatUntilFailure", "child": "a", "properties": {"maxLoop": 1.5}`:  "repeat count=2 eager=true",
	`"name": "Limiter", "child": "a", "properties": {"maxLoop": 1e999}`:           "limit count=2147483647",
	`"name": "MaxTime", "child": "a", "properties": {"maxTime": 2.5}`:             "timeout duration=2.5ms",
	`"name": "Limiter", "child": "a", "properties": {"maxLoop": 2}`:               "limit count=2",
	`"name": "RepeatUntilFailure", "child": "a", "properties": {"maxLoop": 0}`:    "repeat count=-1",
	`"name": "RepeatUntilSuccess", "child": "a", "properties": {"maxLoop": -1}`:   "retry count=-1",
}

func TestNodes(t *testing.T) {
	for root, want := range nodes {
		got, err := load(tree("t", root))
		require.NoError(t, err, root)
		assert.Equal(t, want, got.Root.Kind, root)
		assert.Equal(t, "r", got.Root.ID, root)
	}
	for root, want := range numbers {
		got, err := load(tree("t", root))
		require.NoError(t, err, root)
		assert.Equal(t, want, got.Root.String(), root)
	}
}

func TestShapesAndSavingsReadAlike(t *testing.T) {
	one := tree("t", `"name": "Say", "title": "Greet", "description": "politely",
		"parameters": {"old": true}, "properties": {"text": "{hi}", "times": 2, "unset": null}`)
	for _, text := range []string{
		one, project(one), `{"name": "p", "data": ` + project(one) + `}`,
		"\uFEFF" + one, strings.ReplaceAll(one, "\n", "\r\n"),
	} {
		got, err := load(text)
		require.NoError(t, err, text)
		assert.Equal(t, &blueprint.Tree{Name: "T", Source: blueprint.Source{File: "t.json", Line: 1}, Root: blueprint.Node{
			Kind: blueprint.KindLeaf, Name: "Say", ID: "r", Note: "Greet\npolitely", Source: blueprint.Source{File: "t.json", Line: 2},
			Ports: map[string]any{"old": true, "text": blueprint.Text("{hi}"), "times": json.Number("2")},
		}}, got)
	}
}

func TestCustomNodes(t *testing.T) {
	declare := func(name, category string) string {
		return fmt.Sprintf(`{"trees": [%s], "custom_nodes": [{"name": %q, "category": %q}]}`, tree("t", `"name": "`+name+`"`), name, category)
	}
	got, err := load(declare("Sees", "condition"))
	require.NoError(t, err)
	assert.Equal(t, "condition Sees", got.Root.String())
	got, err = load(declare("Wait", "action"))
	require.NoError(t, err)
	assert.Equal(t, "leaf Wait", got.Root.String(), "the project's declaration hides the standard node")
	_, err = load(declare("Often", "decorator"))
	assert.ErrorContains(t, err, `control node "Often"`)

	got, err = load(tree("t", `"name": "Wait", "properties": {"ticks": 5}`), behavior3.Registered("Wait"))
	require.NoError(t, err)
	assert.Equal(t, "leaf Wait ticks=5", got.Root.String())
}

func TestSubtreesAndTheMainTree(t *testing.T) {
	sub := strings.Replace(tree("sub", `"name": "Failer"`), `"root"`, `"properties": {"speed": 1}, "root"`, 1)
	text := project(sub, tree("main", `"name": "sub", "properties": {"speed": 2, "other": "x"}`))
	got, err := load(text)
	require.NoError(t, err)
	assert.Equal(t, "tree MAIN\n  subtree SUB other=x speed=2\ntree SUB\n  var speed = 1\n  var other\n  fail\n", got.String())

	selected := `{"selectedTree": "sub", ` + text[1:]
	for main, want := range map[string]string{"": "MAIN", "SUB": "SUB", "sub": "SUB"} {
		got, err = load(selected, behavior3.Main(main))
		require.NoError(t, err)
		assert.Equal(t, want, got.Name)
	}
	_, err = load(text, behavior3.Main("MAIM"))
	assert.ErrorContains(t, err, `there is no tree "MAIM"; did you mean "MAIN"?`)

	got, err = load(strings.ReplaceAll(text, `"SUB"`, `"MAIN"`))
	require.NoError(t, err)
	assert.Equal(t, []string{"MAIN main", "MAIN sub"}, []string{got.Name, got.Root.Name})
}

var badFiles = map[string]string{
	``:                              "t.json: the file is empty",
	"{\n\"nodes\": {,}}":            "t.json:2: not valid JSON",
	`[]`:                            "expected an object, not a list",
	`{}`:                            "the file holds no tree",
	`{"nodes": []}`:                 `"nodes" must be an object`,
	`{"root": null, "nodes": {}}`:   "the tree is empty",
	`{"root": {"children": []}}`:    "the format of another editor",
	`{"nodes": {"a": {}, "a": {}}}`: `the id "a" is already that of the node on line 1`,

	tree("t", `"name": "Sequence", "children": "a"`):                   `t.json:2: "children" must be a list, not "a"`,
	tree("t", `"title": "x"`):                                          "the node has no name",
	tree("t", `"name": "Priorty", "children": ["a"]`):                  `t.json:2: T/Priorty: control node "Priorty" is not supported and has no mapping; did you mean "Priority"?`,
	tree("t", `"name": "Sequence", "children": ["x"]`):                 `t.json:2: T/Sequence: there is no node with the id "x"`,
	tree("t", `"name": "Sequence", "children": ["a", "a"]`):            "has two parents",
	tree("t", `"name": "Inverter", "child": "r"`):                      "is below itself",
	tree("t", `"name": "Inverter"`):                                    "Inverter is empty",
	tree("t", `"name": "Runner", "child": "a"`):                        "Runner takes no children",
	tree("t", `"name": "Limiter", "child": "a"`):                       "Limiter needs a maxLoop above 0",
	tree("t", `"name": "MaxTime", "child": "a"`):                       "MaxTime needs a maxTime above 0",
	tree("t", `"name": "Wait", "properties": {"miliseconds": 1}`):      `did you mean "milliseconds"?`,
	tree("t", `"name": "Wait", "properties": {"milliseconds": "NaN"}`): `"NaN" is not a number`,
	tree("t", `"name": "Sequence", "children": ["a"], "child": "b"`):   `takes "children", not "child"`,
	tree("t", `"name": "Inverter", "children": ["a"]`):                 `takes "child", not "children"`,
	tree("t", "\"name\": \"Say\", \"title\": \"caf\xe9\""):             "t.json:2: the file is not UTF-8 text",
	tree("t", `"name": "01234567-0123-0123-0123-0123456789ab"`):        "is not in this file",

	project(tree("x", `"name": "A"`), tree("y", `"name": "A"`)):                           `the main tree could be any of "X", "Y"`,
	project(tree("x", `"name": "A"`), tree("x", `"name": "A"`)):                           `two trees have the id "x"`,
	project(tree("m", `"name": "x"`), tree("x", `"name": "y"`), tree("y", `"name": "x"`)): "cycle: X -> Y -> X",
}

func TestBadFiles(t *testing.T) {
	for text, want := range badFiles {
		_, err := load(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestLimits(t *testing.T) {
	var deep, doubling []string
	for i := range 300 {
		deep = append(deep, fmt.Sprintf(`"%d": {"name": "Inverter", "child": "%d"}`, i, i+1))
	}
	for i := range 60 {
		calls := strings.NewReplacer(`"A"`, fmt.Sprintf(`"%d"`, i+1), `"B"`, fmt.Sprintf(`"%d"`, i+1))
		doubling = append(doubling, calls.Replace(tree(fmt.Sprint(i), `"name": "Sequence", "children": ["a", "b"]`)))
	}
	for _, c := range [][2]string{
		{strings.Repeat(" ", 8<<20+1), "larger than 8 MiB"},
		{strings.Repeat("[", 1<<20), "nested more than 500 deep"},
		{project(strings.Repeat("{},", 100_000) + "{}"), "more than 100000 nodes"},
		{`{"root": "0", "nodes": {` + strings.Join(deep, ",") + `}}`, "more than 200 nodes deep"},
		{project(doubling...), "more than 30000 nodes"},
		{tree("t", `"name": "Sequence", "children": [`+strings.Repeat(`"",`, 900_000)+`""]`), "and 901 more problems"},
		{"[" + strings.Repeat("0,", 1_000_000) + "0]", "more than 1000000 values"},
	} {
		check := budget.Start(t, len(c[0]))
		_, err := load(c[0])
		assert.ErrorContains(t, err, c[1])
		check()
	}
}

func FuzzLoad(f *testing.F) {
	for root := range nodes {
		f.Add(tree("t", root))
	}
	for root := range numbers {
		f.Add(`{"data": ` + project(tree("m", `"name": "t"`), tree("t", root)) + `}`)
	}
	for text := range badFiles {
		f.Add(text)
	}
	f.Add(project(tree("m", `"name": "t"`), tree("t", `"name": "Error"`)))
	f.Fuzz(func(t *testing.T, text string) {
		defer budget.Start(t, len(text))()
		got, err := load(text, behavior3.Registered("B"))
		if err == nil {
			for _, n := range got.Walk() {
				require.Positive(t, n.Source.Line)
			}
			return
		}
		require.Nil(t, got)
		var problems blueprint.Problems
		require.ErrorAs(t, err, &problems)
		for _, problem := range problems {
			require.Equal(t, "t.json", problem.Source.File, problem)
		}
	})
}

func TestWhatJavaScriptLetsPassIsRead(t *testing.T) {
	for root, want := range map[string]string{
		`"name": "Old", "name": "New", "properties": {"p": 1, "p": 2}`:       "leaf New p=2",
		`"Name": "Say", "title": null, "children": null, "properties": null`: "leaf Say",
	} {
		got, err := load(tree("t", root))
		require.NoError(t, err, root)
		assert.Equal(t, want, got.Root.String())
	}
}

func TestAProjectAsLargeAsAFileMayBeIsRead(t *testing.T) {
	var text strings.Builder
	text.WriteString(`{"root": "r", "nodes": {`)
	for i := 0; text.Len() < 8<<20-1000; i++ {
		fmt.Fprintf(&text, `"%036d":{"id":"%036[1]d","name":"A","title":"A","description":"","properties":{},"display":{"x":0,"y":0}},`, i)
	}
	_, err := load(text.String() + `"r": {"name": "A"}}}`)
	assert.NoError(t, err)
}

// loadWarned returns the warnings too.
func loadWarned(t *testing.T, text string, options ...behavior3.Option) (*blueprint.Tree, string) {
	t.Helper()
	var warnings blueprint.Problems
	got, err := load(text, append(options, behavior3.Warnings(func(p blueprint.Problem) { warnings = append(warnings, p) }))...)
	require.NoError(t, err, text)
	return got, warnings.Error()
}

func TestNodesOfTheProjectsOwnAreTakenOnTrust(t *testing.T) {
	for root, want := range map[string][2]string{
		`"name": "priority", "children": ["a"]`:      {"leaf priority", `t.json:2: warning: T/priority: control node "priority" is not standard, and is taken for one of the project's own; did you mean "Priority"?`},
		`"name": "Wait", "properties": {"turns": 5}`: {"leaf Wait turns=5", `t.json:2: warning: T/Wait: the standard Wait has no property "turns", so this is taken for a Wait of the project's own`},
	} {
		got, warnings := loadWarned(t, tree("t", root), behavior3.Trust())
		assert.Equal(t, want, [2]string{got.Root.String(), warnings})
		_, err := load(tree("t", root))
		assert.ErrorContains(t, err, "mapping")
	}
}

func TestAStandardNodeReadsOnlyItsOwnProperty(t *testing.T) {
	for root, want := range map[string]string{
		`"name": "MemSequence", "children": ["a"], "properties": {"author": "ann"}`: "sequence",
		`"name": "Wait", "properties": {"author": "ann", "milliseconds": 5}`:        "wait duration=5ms",
	} {
		got, warnings := loadWarned(t, tree("t", root))
		assert.Equal(t, want, got.Root.String())
		assert.Contains(t, warnings, `has no property "author", which is left out`)
	}
}

func TestTheSelectedTreeOnlyBreaksATie(t *testing.T) {
	trees := project(tree("x", `"name": "z"`), tree("y", `"name": "A"`), tree("z", `"name": "A"`))[1:]
	got, warnings := loadWarned(t, `{"selectedTree": "y", `+trees)
	assert.Equal(t, "Y", got.Name)
	assert.Contains(t, warnings, `could be any of "X", "Y"; "Y" is taken`)
	_, err := load(`{"selectedTree": "z", ` + trees)
	assert.ErrorContains(t, err, `could be any of "X", "Y"`)

	leftOver := strings.Replace(tree("sub", `"name": "A"`), `"B"`, `"main"`, 1)
	got, _ = loadWarned(t, project(leftOver, tree("main", `"name": "sub"`)))
	assert.Equal(t, "MAIN", got.Name, "a node that is not connected calls nothing")
}

func TestNestedLoopsBeyondOneFrameAreSpread(t *testing.T) {
	loop := func(id, child string) string {
		return strings.Replace(tree(id, `"name": "RepeatUntilFailure", "child": "a", "properties": {"maxLoop": 200}`), `"A"`, child, 1)
	}
	got, _ := loadWarned(t, project(loop("outer", `"inner"`), loop("inner", `"A"`)))
	assert.Equal(t, "repeat count=200", got.Root.String())
	assert.Equal(t, "repeat count=200 eager=true", got.Trees()[1].Root.String())
}
