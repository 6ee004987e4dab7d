package bttest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/tools/budget"
)

func times(count int, node func(i int) bp.Node) (nodes []bp.Node) {
	for i := range count {
		nodes = append(nodes, node(i))
	}
	return nodes
}

func TestTreesThatAskTooMuchAreRefused(t *testing.T) {
	defer budget.Start(t, 0)()
	shout := bp.Call(bp.NewTree("shout", bp.Leaf(strings.Repeat("x", 100_000))))
	for _, c := range []struct {
		root bp.Node
		want string
	}{
		{bp.Repeat(10_000, bp.Sequence(times(200, func(int) bp.Node { return bp.Succeed() })...)).Set("eager", true), "more than 1000000 nodes"},
		{bp.Sequence(times(1000, func(int) bp.Node { return shout })...), "more than 1000000 nodes"},
		{bp.Machine(times(300, func(i int) bp.Node {
			return bp.State(fmt.Sprint(i), bp.Leaf("A"), bp.On(bp.Outcome(fmt.Sprint("end", i)), "0"))
		})...), "more than 256 outcomes"},
	} {
		_, err := Simulate(bp.NewTree("t", c.root), &Script{})
		assert.ErrorContains(t, err, c.want)
	}
}

func TestAScriptAloneCannotAskForAnEndlessRun(t *testing.T) {
	tree := bp.NewTree("t", bp.Sequence(times(9999, func(int) bp.Node { return bp.Idle() })...))
	s := prepare(t, tree, `{"frames": 2000000000}`)
	assert.Len(t, slices.Collect(s.Frames()), 2000)
	assert.EqualError(t, s.Err(), "stopped after 2000 frames, the limit for a tree of this size; give -frames to run longer")

	s, err := Simulate(tree, &Script{Frames: 3000, Unbounded: true})
	require.NoError(t, err)
	assert.Len(t, slices.Collect(s.Frames()), 3000)
	assert.NoError(t, s.Err())
}

func TestLargeTreesArePreparedQuickly(t *testing.T) {
	defer budget.Start(t, 1<<20)()
	states := times(5000, func(i int) bp.Node { return bp.State(fmt.Sprint(i), bp.Leaf("A"), bp.On("done", "0")) })
	assert.Equal(t, "A@0running", play(t, `{"frames": 1}`, bp.Machine(states...)))
	comparisons := times(5000, func(i int) bp.Node { return bp.Compare(bp.Key(fmt.Sprint("Stats.F", i)), "<", 1) })
	assert.Equal(t, "success", play(t, `{}`, bp.Sequence(comparisons...)))
}

func TestLongScriptsAreCheap(t *testing.T) {
	defer budget.Start(t, 0)()
	_, err := ParseScript("s.json", []byte(`{"tasks": {"A": [`+strings.Repeat("0,", 200_000)+`0]}}`))
	assert.Len(t, err, 101)
	assert.Equal(t, "failure", play(t, `{"conditions": {"A": "`+strings.Repeat("01", 4_000_000)+`"}}`, bp.Leaf("A")))
}
