package blueprint_test

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/tools/budget"
)

func TestLimits(t *testing.T) {
	deep := func(n int) string {
		return fileWith(strings.Repeat(`{"invert": [`, n-1) + `{"idle": []}` + strings.Repeat("]}", n-1))
	}
	wide := func(n int) string {
		return fileWith(`{"sequence": [` + strings.Repeat(`{"idle": []},`, n-2) + `{"idle": []}]}`)
	}
	for _, text := range []string{deep(grammar.MaxDepth), wide(grammar.MaxNodes)} {
		tree, err := blueprint.Unmarshal([]byte(text), nil, "t.json")
		require.NoError(t, err)
		_, err = blueprint.Marshal(tree)
		require.NoError(t, err)
	}
	chain := folder("t.json", fileWith(`{"subtree": "t", "file": "0.json"}`))
	for i := range 300 {
		chain[fmt.Sprint(i, ".json")] = &fstest.MapFile{Data: fmt.Appendf(nil, fileWith(`{"subtree": "t", "file": "%d.json"}`), i+1)}
	}
	padding := strings.Repeat(" ", 5<<20)
	for want, fsys := range map[string]fstest.MapFS{
		"more than 200 nodes deep":  folder("t.json", deep(grammar.MaxDepth+1)),
		"nested more than 500 deep": folder("t.json", deep(100_000)),
		"more than 30000 nodes":     folder("t.json", wide(grammar.MaxNodes+1)),
		"more than 300000 values":   folder("t.json", wide(400_000)),
		"file is larger than 8 MiB": folder("t.json", padding+padding),
		"8 MiB together":            folder("t.json", string(chain["t.json"].Data)+padding, "0.json", padding),
		"at most 256 files":         chain,
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := blueprint.Load(fsys, "t.json")
		runtime.ReadMemStats(&after)
		assert.ErrorContains(t, err, want)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(96<<20), want)
	}
}

// numbered returns count items with commas between, each with its number in place of "#".
func numbered(count int, item string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", strconv.Itoa(i))
	}
	return strings.Join(items, ",")
}

func nested(depth int, open, middle, end string) string {
	return strings.Repeat(open, depth) + middle + strings.Repeat(end, depth)
}

var long = strings.Repeat("x", 1<<20)

func TestLongTextIsNotCopiedForEachNodeOrLevel(t *testing.T) {
	for name, root := range map[string]string{
		"ID":      `{"id": "` + long + `", "sequence": [` + numbered(29_000, `{"idle": []}`) + `]}`,
		"state":   `{"state": "` + long + `", "do": {"sequence": [` + numbered(29_000, `{"idle": []}`) + `]}}`,
		"note":    nested(199, `{"sequence": [`, `{"idle": [], "note": "`+long+`"}`, `]}`),
		"literal": `{"task": "A", "ports": {"p": ` + nested(490, "[", `"`+long+`"`, "]") + `}}`,
	} {
		t.Run(name, func(t *testing.T) {
			defer budget.Start(t, len(root))()
			tree, err := blueprint.Unmarshal([]byte(fileWith(root)), nil, "t.json")
			require.NoError(t, err)
			assert.True(t, strings.HasPrefix(tree.String(), "tree t\n"))
			saved, err := blueprint.Marshal(tree)
			require.NoError(t, err)
			assert.Greater(t, len(saved), len(long))
		})
	}
}

func TestProblemsOfAFileAreFewAndShort(t *testing.T) {
	alike := strings.Repeat("n", 55)
	for name, root := range map[string]string{
		"below long names": nested(190, `{"state": "`+long[:5000]+`", "do": `, `[`+numbered(20_000, `{"idle": [], "x": 1}`)+`]`, `}`),
		"with suggestions": `{"sequence": [` + numbered(1000, `{"subtree": "`+alike+`x#", "file": "t.json"}`) + `]}, "subtrees": [` +
			numbered(20_000, `{"name": "`+alike+`#", "root": {"idle": []}}`) + `]`,
	} {
		t.Run(name, func(t *testing.T) {
			defer budget.Start(t, len(root))()
			_, err := blueprint.Load(folder("t.json", fileWith(root)), "t.json")
			require.Len(t, err, 101)
			assert.Less(t, len(err.Error()), 50_000)
			assert.True(t, strings.HasSuffix(err.Error(), "there are more than 100 problems; the rest are not listed"))
		})
	}
}

func TestProblemsPrintBrieflyWhateverTheyHold(t *testing.T) {
	defer budget.Start(t, 0)()
	huge := blueprint.Problem{Source: blueprint.Source{File: long}, Path: "\n" + long, Message: long + " the cause\x1b", Warning: true}
	problems := append(slices.Repeat(blueprint.Problems{huge}, 100_000), blueprint.Problem{Message: "the one error"})
	lines := strings.Split(problems.Error(), "\n")
	require.Len(t, lines, 101)
	assert.Equal(t, []string{"the one error", "and 99901 more problems"}, []string{lines[0], lines[100]})
	assert.Less(t, len(lines[1]), 1300)
	assert.True(t, strings.HasSuffix(lines[1], `x the cause\x1b"`))
}

func TestMarshalStopsAtTheLimits(t *testing.T) {
	doubled := blueprint.Idle()
	for range 60 {
		doubled = blueprint.Sequence(doubled, doubled)
	}
	many := func(n blueprint.Node) blueprint.Node {
		return blueprint.Sequence(slices.Repeat([]blueprint.Node{n}, 20_000)...)
	}
	for _, c := range []struct {
		root blueprint.Node
		want string
	}{
		{doubled, "more than 30000 nodes"},
		{many(blueprint.Call(blueprint.NewTree(long, blueprint.Idle()))), "would be larger than 8 MiB"},
		{many(blueprint.Leaf("L").Set("p", long)), "would be larger than 8 MiB"},
		{many(blueprint.Leaf("\xff")), "more than 100 problems"},
	} {
		check := budget.Start(t, 0)
		_, err := blueprint.Marshal(blueprint.NewTree("t", c.root))
		assert.ErrorContains(t, err, c.want)
		check()
	}
}

func BenchmarkFile(b *testing.B) {
	const job = `{"id": "job#", "sequence": [{"condition": "Needs#"}, {"timeout": "5s", "do": {"task": "GoTo", "ports": {"to": {"X": #, "Y": 2}}}}, {"wait": "1s"}]}`
	for _, nodes := range []int{200, 2000, 20_000} {
		data := []byte(fileWith(`{"selector": [` + numbered(nodes/5, job) + `]}`))
		tree, err := blueprint.Unmarshal(data, nil, "t.json")
		require.NoError(b, err)
		b.Run(fmt.Sprint("load/", nodes), func(b *testing.B) {
			for b.Loop() {
				_, _ = blueprint.Unmarshal(data, nil, "t.json")
			}
		})
		b.Run(fmt.Sprint("marshal/", nodes), func(b *testing.B) {
			for b.Loop() {
				_, _ = blueprint.Marshal(tree)
			}
		})
	}
}
