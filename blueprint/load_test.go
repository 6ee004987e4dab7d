package blueprint_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/tools/budget"
)

var version1, samples = os.DirFS("testdata/v1"), os.DirFS("testdata")

func fileWith(root string) string { return `{"version": 1, "name": "t", "root": ` + root + `}` }

func folder(namesAndTexts ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for i := 0; i < len(namesAndTexts); i += 2 {
		fsys[namesAndTexts[i]] = &fstest.MapFile{Data: []byte(namesAndTexts[i+1])}
	}
	return fsys
}

func TestVersion1FilesLoadAndSaveUnchanged(t *testing.T) {
	for _, name := range []string{"v1/everything.json", "v1/lib/errands.json", "expressions/later.json"} {
		tree, err := blueprint.Load(samples, name)
		require.NoError(t, err)
		saved, err := blueprint.Marshal(tree)
		require.NoError(t, err)
		original, err := os.ReadFile("testdata/" + name)
		require.NoError(t, err)
		assert.Equal(t, strings.ReplaceAll(string(original), "\r", ""), string(saved))
	}
}

func TestVersion1FileHasEveryKind(t *testing.T) {
	used := map[blueprint.Kind]bool{}
	for _, name := range []string{"v1/everything.json", "expressions/later.json", "halts.json"} {
		tree, err := blueprint.Load(samples, name)
		require.NoError(t, err)
		for n := range tree.Nodes() {
			used[n.Kind] = true
		}
	}
	for _, info := range grammar.Kinds() {
		assert.True(t, used[blueprint.Kind(info.Name)], "add %s to a new file in testdata", blueprint.Kind(info.Name))
	}
}

func TestLoadedValues(t *testing.T) {
	tree, err := blueprint.Load(version1, "everything.json")
	require.NoError(t, err)
	assert.Equal(t, []blueprint.Variable{
		{Name: "spot", Type: "blueprint_test.Vec2", Initial: map[string]any{"X": json.Number("1"), "Y": json.Number("2.5")}},
		{Name: "laps", Initial: 3},
		{Name: "pause", Initial: 1500 * time.Millisecond},
		{Name: "label", Type: "string", Initial: "{not a key}"},
	}, withoutSources(&blueprint.Tree{Variables: tree.Variables}).Variables)
	leaves := tree.Root.Children[0].Children[0].Children
	assert.Equal(t, map[string]any{"range": blueprint.Text("12")}, leaves[0].Ports)
	assert.Equal(t, blueprint.Node{
		Kind: blueprint.KindTask, Name: "GoTo", ID: "home", Source: blueprint.Source{File: "everything.json", Line: 17},
		Ports: map[string]any{"speed": json.Number("1.5"), "target": blueprint.Key("Home.Pos")},
	}, leaves[3])

	var called []string
	for _, tree := range tree.Trees() {
		called = append(called, tree.Source.File+" "+tree.Name)
	}
	assert.Equal(t, []string{"everything.json everything", "everything.json rest", "lib/errands.json fetch"}, called)
}

func TestByteOrderMarkAndCRLF(t *testing.T) {
	clean, err := os.ReadFile("testdata/v1/everything.json")
	require.NoError(t, err)
	want, err := blueprint.Unmarshal(clean, version1, "everything.json")
	require.NoError(t, err)
	saved := append([]byte("\uFEFF"), bytes.ReplaceAll(clean, []byte("\n"), []byte("\r\n"))...)
	got, err := blueprint.Unmarshal(saved, version1, "everything.json")
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestLoadErrors(t *testing.T) {
	call := func(tree, file string) string {
		return fileWith(fmt.Sprintf(`{"subtree": %q, "file": %q}`, tree, file))
	}
	for text, want := range map[string]string{
		"":                              `t.json: the file is empty`,
		"\xff\xfe{\x00":                 `t.json:1: the file is not UTF-8 text; save it as UTF-8`,
		"{\n\"version\": 1":             `t.json:2: not valid JSON: the file ends before its last bracket is closed`,
		"{\n\"version\": 1,\n}":         `t.json:2: not valid JSON: there is a comma before the closing }`,
		"{\n// mine\n}":                 `t.json:2: not valid JSON: comments are not allowed`,
		"{“version”: 1}":                `t.json:1: not valid JSON: invalid character '“'`,
		"{\n<<<<<<< HEAD\n}":            `t.json:2: a merge conflict starts here; resolve it first`,
		"{} {}":                         `t.json:1: not valid JSON: invalid character '{' after top-level value`,
		"[]":                            `t.json:1: expected an object with "version", "name" and "root", not a list`,
		"{}":                            `t.json:1: the file must say "version": 1`,
		`{"version": 2, "new": 1}`:      `t.json:1: the file has version 2, but this release reads version 1`,
		"{\"root\": 1,\n\"root\": 2}":   `t.json:2: field "root" is given twice; the first is on line 1`,
		`{"version": "1"}`:              `t.json:1: "version" must be a number, not "1"`,
		`{"version": 1.0, "name": "t"}`: `t.json:1: t: field "root" is missing`,
		fileWith(`{"sequense": []}`):    `t.json:1: t/?: there is no kind of node "sequense"; did you mean "sequence"?`,
		fileWith(`{"type": "wait"}`):    `t.json:1: t/?: no field names a kind of node, such as {"sequence": [...]} or {"task": "GoTo"}`,
		fileWith(`{"task": 3}`):         `t.json:1: t/task: "task" must be a string, not 3`,
		fileWith(`{"idle": true}`):      `t.json:1: t/idle: "idle" must be a node or a list of nodes, which may be empty, not true`,
		fileWith(`{"repeat": [{}]}`):    `t.json:1: t/repeat: "repeat" holds the port count; children go in "do"`,
		fileWith(`{"subtree": "t"}`):    `t.json:1: t/t: subtrees call each other in a cycle: t -> t`,
		call("other", "../other.json"):  `t.json:1: t/other: file "../other.json": it lies outside the folder that trees are read from`,
		call("other", "/other.json"):    `t.json:1: t/other: file "/other.json": it lies outside the folder that trees are read from`,
		call("other", `a\other.json`):   `t.json:1: t/other: file "a\\other.json": write a path with / between folders`,
		call("other", "other.xml"):      `t.json:1: t/other: file "other.xml": only a .json tree file can be called into`,
		call("other", "othr.json"):      `t.json:1: t/other: file "othr.json": there is no such file; did you mean "other.json"?`,
		call("othr", "other.json"):      `t.json:1: t/othr: file "other.json": it has no tree "othr"; did you mean "other"?`,
		call("other", "other.json"):     `other.json:1: other/t: subtrees call each other in a cycle: t -> other -> t`,
		call("bad", "bad.json"):         `bad.json:1: not valid JSON: the file ends before its last bracket is closed`,

		fileWith(`{"wait": {"$txt": "1s"}}`):                                `t.json:1: t/wait: unknown tag "$txt"; did you mean "$text"?`,
		fileWith(`{"wait": {"$int8": 300}}`):                                `t.json:1: t/wait: "$int8" must be a number of that type, not 300`,
		fileWith(`{"wait": "1s", "idle": []}`):                              `t.json:1: t/?: a node has one kind, but this has both "wait" and "idle"`,
		fileWith(`{"task": "Go", "speed": 1}`):                              `t.json:1: t/Go: unknown field "speed"; a port is written "ports": {"speed": ...}`,
		fileWith(`{"wait": "1s", "ports": {"duration": 1}}`):                `t.json:1: t/wait: port "duration" is given twice`,
		fileWith(`{"idle": []}, "subtrees": [{"name": "t"}]`):               "t.json:1: t: there are two trees named \"t\"; the first is on line 1\nt.json:1: t: field \"root\" is missing",
		fileWith("{\"if\": [{\"idle\": []},\n{\"wait\": 1, \"upto\": 2}]}"): `t.json:2: t/if/wait[1]: unknown field "upto"; did you mean "upTo"?`,
	} {
		_, err := blueprint.Load(folder(
			"t.json", text, "bad.json", "{",
			"other.json", `{"version": 1, "name": "other", "root": {"subtree": "t", "file": "t.json"}}`,
		), "t.json")
		assert.EqualError(t, err, want, text)
		assert.IsType(t, blueprint.Problems{}, err)
	}
}

func TestAVerbatimTreeIsAsWritten(t *testing.T) {
	const value = `{"$duration": "90s"}`
	call := `{"subtree": "t", "file": "../none.json", "ports": {"p": ` + value + `}}`
	tree, err := blueprint.UnmarshalVerbatim([]byte(fileWith(call)), "t.json")
	require.NoError(t, err)
	assert.Equal(t, json.RawMessage(value), tree.Root.Ports["p"])
	assert.Equal(t, &blueprint.Tree{Name: "t", Source: blueprint.Source{File: "../none.json"}}, tree.Root.Tree)

	_, err = blueprint.UnmarshalVerbatim([]byte(fileWith(`{"sequense": []}`)), "t.json")
	assert.ErrorContains(t, err, "there is no kind of node")
}

func TestProblemNamesTheNode(t *testing.T) {
	_, err := blueprint.Unmarshal([]byte(fileWith(`{"id": "m", "machine": [{"state": "a", "do": {"idle": [], "x": 1}}]}`)), nil, "t.json")
	var problems blueprint.Problems
	require.ErrorAs(t, err, &problems)
	assert.Equal(t, []string{"t", "m.a.0", "t/machine/a/idle"}, []string{problems[0].Tree, problems[0].Node, problems[0].Path})
}

// Whatever loads must save, and then load as the same tree.
func FuzzLoad(f *testing.F) {
	seed, err := os.ReadFile("testdata/v1/everything.json")
	require.NoError(f, err)
	f.Add(seed)
	later, err := os.ReadFile("testdata/expressions/later.json")
	require.NoError(f, err)
	f.Add(bytes.Replace(later, []byte(`"lib/tuning.json",`), nil, 1))
	for line := range strings.Lines(string(seed) + string(later)) {
		if node := strings.Trim(line, " ,\r\n"); json.Valid([]byte(node)) {
			f.Add([]byte(fileWith(node)))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		defer budget.Start(t, len(data))()
		tree, err := blueprint.Unmarshal(data, version1, "everything.json")
		if err != nil {
			require.NotEmpty(t, err.(blueprint.Problems)) //nolint:errorlint // the type is promised
			return
		}
		saved, err := blueprint.Marshal(tree)
		require.NoError(t, err)
		again, err := blueprint.Unmarshal(saved, version1, "everything.json")
		require.NoError(t, err)
		require.Equal(t, tree.String(), again.String())
		resaved, err := blueprint.Marshal(again)
		require.NoError(t, err)
		require.Equal(t, string(saved), string(resaved))
	})
}

func withoutSources(main *blueprint.Tree) *blueprint.Tree {
	for _, top := range append([]*blueprint.Tree{main}, main.Subtrees...) {
		for _, tree := range top.Trees() {
			tree.Source = blueprint.Source{}
			for i := range tree.Variables {
				tree.Variables[i].Source = blueprint.Source{}
			}
			for _, n := range tree.Walk() {
				n.Source = blueprint.Source{}
			}
		}
	}
	return main
}
