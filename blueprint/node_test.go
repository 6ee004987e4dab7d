package blueprint_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	bp "github.com/archebt/arche-bt/blueprint"
)

func TestNodesAreValues(t *testing.T) {
	children := []bp.Node{bp.Idle(), bp.Fail()}
	original := bp.Race(children...)
	_ = original.Join().Bind("successes", "n").WithID("other").Over(bp.Succeed())
	children[0] = bp.Succeed()
	assert.Equal(t, bp.Race(bp.Idle(), bp.Fail()), original)
}

func TestWithTakesOnlyAStruct(t *testing.T) {
	assert.Panics(t, func() { bp.Leaf("Chore").With(&chore{}) })
}

func TestTextShowsEachTreeOnceAndKeepsNamesOnTheirLine(t *testing.T) {
	nap := bp.NewTree("short nap", bp.Wait(time.Second), bp.Variable{Name: "n", Keep: true}, bp.Var("zero", 0))
	tree := bp.NewTree("t", bp.Machine(
		bp.State("a\n  fail", bp.Sequence(bp.Call(nap), bp.Call(nap).Bind("n", "Home.Pos")), bp.On(bp.Success, "b").After(time.Minute)),
		bp.State("b", bp.Leaf("Say").Set("text", "{not a key}").Set("empty", "").Set("list", []int{1}).Set("odd", func() {})),
		bp.When(bp.Assign("k", 1), "b"),
	))
	assert.Equal(t, `tree t
  machine
    state "a\n  fail"
      sequence
        subtree "short nap"
        subtree "short nap" n={Home.Pos}
      edge on success -> b after=1m0s
    state b
      leaf Say empty="" list=[1] odd=(func()) text="{not a key}"
    edge -> b
      assign {k} = 1
tree "short nap"
  var n (kept)
  var zero int
  wait duration=1s
`, tree.String())
}

func TestStatesAreIdentifiedByNameNotPlace(t *testing.T) {
	var ids []string
	for id := range bp.NewTree("t", bp.Machine(bp.On(bp.Failure, "end"), bp.State("a", bp.Idle()), bp.Final("end", bp.Success))).Walk() {
		ids = append(ids, id)
	}
	assert.Equal(t, []string{"root", "root.0", "root.a", "root.a.0", "root.end"}, ids)
}
