package program

import (
	"fmt"
	"reflect"
	"testing"
	"time"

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
		assert.Contains(t, templates, bp.Kind(info.Name))
	}
	assert.Len(t, templates, len(grammar.Kinds()))
}

func TestProgramIsFlatWithALaneForEachBranch(t *testing.T) {
	nap := bp.Call(bp.NewTree("nap", bp.Wait(time.Second)))
	p := mustCompile(t, bp.Timeout(time.Second, bp.Parallel(nap, bp.Sequence(bp.Leaf("Go"), nap.WithID("again")))))
	var dump []string
	for i, n := range p.Nodes {
		dump = append(dump, fmt.Sprintf("%s %s end=%d lane=%d timers=%v", p.Info[i].ID, p.Info[i].Kind, n.End, n.Lane, n.Timers))
	}
	assert.Equal(t, []string{
		"root timeout end=8 lane=0 timers=[]",
		"root.0 parallel end=8 lane=0 timers=[0]",
		"root.0.0 subtree end=4 lane=1 timers=[]",
		"root.0.0/root wait end=4 lane=1 timers=[5]",
		"root.0.1 sequence end=8 lane=2 timers=[]",
		"root.0.1.0 task end=6 lane=2 timers=[]",
		"again subtree end=8 lane=2 timers=[]",
		"again/root wait end=8 lane=2 timers=[7]",
	}, dump)
}

func TestOnlyGuardsWithoutEffectsAreFlattened(t *testing.T) {
	is, task := bp.Leaf("Is"), bp.Leaf("Go").WithID("go")
	for _, c := range []struct {
		root    bp.Node
		guarded bool
		tests   []Test
	}{
		{bp.Sequence(is, task), false, nil},
		{bp.While(is, task).Every(time.Second), false, nil},
		{bp.While(bp.Sequence(is, bp.Invert(is)), task), true, []Test{{2, true}, {4, false}}},
		{bp.ReactiveSelector(bp.While(is, bp.Idle()), task), true, []Test{{2, false}}},
		{bp.While(bp.Leaf("Do"), task), true, nil},
		{bp.While(bp.Chance(0.5), task), true, nil},
	} {
		p := mustCompile(t, c.root)
		n := p.Nodes[p.ByID["go"]]
		assert.Equal(t, c.guarded, n.Guarded, bp.NewTree("t", c.root))
		assert.Equal(t, c.tests, n.Tests, bp.NewTree("t", c.root))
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
