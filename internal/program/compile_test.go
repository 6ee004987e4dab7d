package program

import (
	"reflect"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/grammar"
)

var catalogue = &bp.Catalogue{Leaves: []bp.LeafInfo{
	{Name: "Is", Kind: bp.KindCondition},
	{Name: "Do", Kind: bp.KindAction},
	{Name: "Go", Kind: bp.KindTask, Ports: []bp.Port{{Name: "speed", Type: reflect.TypeFor[float32](), Input: true}}},
}}

func mustCompile(t *testing.T, root bp.Node, variables ...bp.Variable) *Program {
	t.Helper()
	p, problems := Compile(bp.NewTree("t", root, variables...), catalogue)
	require.Empty(t, problems)
	return p
}

func TestEveryKindHasAnOperation(t *testing.T) {
	for _, info := range grammar.Kinds() {
		assert.Contains(t, kinds, bp.Kind(info.Name))
	}
	assert.Len(t, kinds, len(grammar.Kinds()))
}

func TestAnInstructionIsSmall(t *testing.T) { assert.EqualValues(t, 16, unsafe.Sizeof(Inst{})) }

func TestProgramIsFlatWithAFrameForEachCall(t *testing.T) {
	wait := bp.Wait(time.Second)
	nap := bp.Call(bp.NewTree("nap", bp.Cooldown(time.Second, wait)))
	p := mustCompile(t, bp.Timeout(time.Second, bp.Parallel(nap, bp.Sequence(wait, wait, nap.WithID("again")))))
	p.LayOut(nil)
	assert.Equal(t, `0 root timeout end=11 memory=0+0
1 root.0 parallel end=11 memory=0+8 watch=0
2 root.0.0 subtree end=5
3 root.0.0/root cooldown end=5 memory=0+56
4 root.0.0/root.0 wait end=5 memory=1+8 watch=4
5 root.0.1 sequence end=11
6 root.0.1.0 wait end=7 memory=0+48 watch=6
7 root.0.1.1 wait end=8 memory=0+48 watch=7
8 again subtree end=11
9 again/root cooldown end=11 memory=0+72
10 again/root.0 wait end=11 memory=2+8 watch=10
`, p.String())
}

func TestOnlyGuardsWithoutEffectsAreFlattened(t *testing.T) {
	is, task := bp.Leaf("Is"), bp.Leaf("Go").WithID("go")
	for _, c := range []struct {
		root bp.Node
		want []*Watch
	}{
		{bp.Sequence(is, task), nil},
		{bp.While(is, task).Every(time.Second), []*Watch{{Child: 2, Timed: true, Flat: true, Tests: []Test{{1, true}}}}},
		{bp.While(bp.Sequence(is, bp.Invert(is)), task), []*Watch{{Child: 5, Flat: true, Tests: []Test{{2, true}, {4, false}}}}},
		{bp.ReactiveSelector(bp.While(is, bp.Idle()), task), []*Watch{{Child: 4, Flat: true, Tests: []Test{{2, false}}}}},
		{bp.While(bp.Leaf("Do"), task), []*Watch{{Child: 2}}},
		{bp.While(bp.Chance(0.5), task), []*Watch{{Child: 2}}},
	} {
		p := mustCompile(t, c.root)
		assert.Equal(t, c.want, p.Sites[p.ByID["go"]].Watches, bp.NewTree("t", c.root))
	}
}

func TestVariablesTakeTheirTypeFromTheirUse(t *testing.T) {
	sub := bp.NewTree("sub", bp.Leaf("Go").Bind("speed", "inner"), bp.Variable{Name: "inner"})
	p := mustCompile(t, bp.Sequence(
		bp.Assign("port", 1), bp.Leaf("Go").Bind("speed", "port"), bp.Compare("peer", "==", bp.Key("port")),
		bp.Call(sub).Bind("inner", "argument"), bp.Assign("literal", "text"),
	), bp.Variable{Name: "port"}, bp.Variable{Name: "peer"}, bp.Variable{Name: "argument"}, bp.Variable{Name: "literal"},
		bp.Variable{Name: "unused"}, bp.Variable{Name: "named", Type: "[][]int"})
	types := map[string]string{}
	for _, v := range p.Variables {
		types[v.ID] = v.Type.String()
	}
	assert.Equal(t, map[string]string{
		"port": "float32", "peer": "float32", "argument": "float32", "literal": "string", "unused": "interface {}", "named": "[][]int",
	}, types)
}

func TestWithoutACatalogueLeavesAndKeysAreTakenOnTrust(t *testing.T) {
	_, problems := Compile(bp.NewTree("t", bp.While(bp.Leaf("Any"), bp.Leaf("Thing").Bind("at", "Home.Pos"))), nil)
	assert.Empty(t, problems)
}

func TestFaultOfASubtreeIsToldOnce(t *testing.T) {
	call := bp.Call(bp.NewTree("sub", bp.Sequence()))
	_, problems := Compile(bp.NewTree("t", bp.Sequence(call, call)), catalogue)
	assert.Equal(t, bp.Problems{{Tree: "sub", Node: "root", Path: "t/sequence/sub[0]/sequence", Message: "sequence is empty: it needs a child"}}, problems)
}
