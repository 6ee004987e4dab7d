package blueprint_test

import (
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/program"
)

type Vec2 struct{ X, Y float32 }

func saveAndLoad(t *testing.T, tree *bp.Tree) *bp.Tree {
	t.Helper()
	data, err := bp.Marshal(tree)
	require.NoError(t, err)
	loaded, err := bp.Unmarshal(data, nil, "t.json")
	require.NoError(t, err, "%s", data)
	return withoutSources(loaded)
}

func TestUnfinishedTreesSaveAndLoad(t *testing.T) {
	for _, root := range []bp.Node{
		{},
		{Kind: bp.KindSequence},
		{Kind: bp.KindTimeout},
		{Kind: bp.KindEdge},
		{Kind: bp.KindTask},
		{Kind: bp.KindState, Name: "no body"},
		{Kind: bp.KindSubtree, Name: "nowhere"},
		bp.Machine(bp.State("a", bp.On("x", "nowhere"), bp.Idle(), bp.On("y", "a"))),
		bp.Idle().Over(bp.Idle()),
		bp.Invert(bp.Idle()).Over(bp.Idle(), bp.Fail()),
		bp.When(bp.Idle(), "a").Over(bp.Idle(), bp.Fail()),
		bp.Idle().Set("id", "a port, not the field").Set("sequence", true),
		bp.Wait(0).Set("duration", nil),
		bp.Wait(0).Set("duration", []any{"1s"}),
	} {
		tree := bp.NewTree("", root, bp.Variable{}, bp.Variable{})
		assert.Equal(t, tree, saveAndLoad(t, tree))
	}
}

func TestLiteralsKeepTheirValues(t *testing.T) {
	for _, literal := range []any{
		true, "", "{braces}", "<a & \"b\">\n守衛", int64(math.MaxInt64), uint64(math.MaxUint64), float32(0.1), 1e-300,
		90 * time.Second, time.Duration(math.MinInt64), bp.Success, Vec2{1, 0.1}, &Vec2{}, []Vec2{{1, 2}}, []byte("x"), []int(nil),
		map[string]int{"$text": 1}, map[int]time.Duration{1: time.Second},
	} {
		loaded := saveAndLoad(t, bp.NewTree("t", bp.Leaf("L").Set("p", literal)))
		got, err := program.Convert(loaded.Root.Ports["p"], reflect.TypeOf(literal))
		require.NoError(t, err)
		assert.Equal(t, literal, got.Interface())
	}
}

func TestUntypedVariablesKeepTheirTypes(t *testing.T) {
	callee := bp.NewTree("callee", bp.Idle(), bp.Variable{Name: "c"})
	tree := bp.NewTree("t", bp.Sequence(bp.Assign("a", time.Second), bp.Compare("b", "<", uint8(1)), bp.Call(callee).Set("c", 1)),
		bp.Variable{Name: "a"}, bp.Variable{Name: "b"}, bp.Variable{Name: "d", Initial: float32(1)})
	compiled, problems := program.Compile(saveAndLoad(t, tree), &bp.Catalogue{})
	require.Empty(t, problems)
	var types []string
	for _, v := range compiled.Variables {
		types = append(types, v.Type.String())
	}
	assert.Equal(t, []string{"time.Duration", "uint8", "float32", "int"}, types)
}

func TestWhichSubtreesAreWritten(t *testing.T) {
	from := func(file, name string, root bp.Node) *bp.Tree {
		return &bp.Tree{Name: name, Root: root, Source: bp.Source{File: file}}
	}
	included := from("more.xml", "included", bp.Idle())
	loaded := saveAndLoad(t, from("main.xml", "main", bp.Sequence(
		bp.Call(included), bp.Call(bp.NewTree("twice", bp.Fail())), bp.Call(bp.NewTree("twice", bp.Fail())),
	)))
	assert.Equal(t, []*bp.Tree{bp.NewTree("included", bp.Idle()), bp.NewTree("twice", bp.Fail())}, loaded.Subtrees)

	loaded = saveAndLoad(t, bp.NewTree("built in Go", bp.Call(from("lib.json", "loaded", bp.Idle()))))
	assert.Equal(t, []*bp.Tree{bp.NewTree("loaded", bp.Idle())}, loaded.Subtrees)
}

func TestWhatCannotBeSaved(t *testing.T) {
	loop := bp.NewTree("loop", bp.Idle())
	loop.Root = bp.Call(loop)
	deep, wide := bp.Idle(), bp.Idle()
	for range grammar.MaxDepth {
		deep = bp.Invert(deep)
	}
	for range 16 {
		wide = bp.Sequence(wide, wide)
	}
	for want, root := range map[string]bp.Node{
		`t/L: the value of "p" cannot be saved: json: unsupported value: NaN`:   bp.Leaf("L").Set("p", math.NaN()),
		`t/L: the value of "p" cannot be saved: json: unsupported type: func()`: bp.Leaf("L").Set("p", func() {}),
		`part of this struct { hidden int } would be lost`:                      bp.Leaf("L").Set("p", struct{ hidden int }{1}),
		`part of this []interface {} would be lost`:                             bp.Leaf("L").Set("p", []any{"\xff"}),
		`"\xff" cannot be saved: it is not UTF-8 text`:                          bp.Leaf("\xff"),
		`t/to: there is no kind of node "to"`:                                   {Kind: "to"},
		`t/idle: only a subtree node can call a tree`:                           {Kind: bp.KindIdle, Tree: bp.NewTree("u", bp.Idle())},
		`t: two different trees have this name`:                                 bp.Call(bp.NewTree("t", bp.Idle())),
		`cycle: loop -> loop`:                                                   bp.Call(loop),
		`more than 200 nodes deep`:                                              deep,
		`more than 30000 nodes`:                                                 wide,
	} {
		_, err := bp.Marshal(bp.NewTree("t", root))
		assert.ErrorContains(t, err, want)
	}
}
