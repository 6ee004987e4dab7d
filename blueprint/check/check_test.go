package check_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/check"
)

var (
	work = bp.Node{Kind: bp.KindTask, Name: "Work"}
	sees = bp.Node{Kind: bp.KindCondition, Name: "Sees"}
)

func ExampleTree() {
	tree := bp.NewTree("guard", bp.Sequence(bp.Forever(bp.Leaf("Patrol")), bp.Leaf("Sleep")))
	fmt.Println(check.Tree(tree, nil))
	// Output: warning: guard/sequence/Sleep[1]: unreachable: forever[0] never ends
}

func TestWarnings(t *testing.T) {
	const cure = "; use a node that is not reactive, or put a condition first"
	dead := bp.NewTree("dead", bp.Selector(bp.Succeed(), work))
	for want, root := range map[string]bp.Node{
		"t/selector/Work[1]: unreachable: wait[0] never fails":               bp.Selector(bp.Wait(time.Second), work),
		"t/untilFailure/Work[1]: unreachable: fail[0] never succeeds":        bp.UntilFailure(bp.Fail(), work),
		"t/sequence/sequence[1]: unreachable: idle[0] never ends":            bp.Sequence(bp.Idle(), bp.Sequence(bp.Fail(), work)),
		"t/if/Work[2]: unreachable: forceSuccess[0] never fails":             bp.If(bp.ForceSuccess(sees), work, work),
		"t/repeat/Work: unreachable: the count is zero":                      bp.Repeat(0, work),
		"t/random/weighted[0]/Work: unreachable: the weight is zero":         bp.Random(bp.Weighted(0, work), work),
		"t/if/dead[1]/selector/Work[1]: unreachable: succeed[0] never fails": bp.If(sees, bp.Call(dead), bp.Call(dead)),
		`t/machine/c: unreachable: no edges lead here from the first state, "a"`: bp.Machine(
			bp.State("a", work, bp.On("*", "b")), bp.State("b", bp.Idle()), bp.State("c", work, bp.On("*", "c")),
			bp.Final("d", "done"), bp.When(sees, "d")),
		"t/machine/a/edge[2]: unreachable: edge[1] comes first, and takes the same outcome": bp.Machine(
			bp.State("a", work, bp.On(bp.Failure, "a"), bp.On(bp.Failure, "a").If(sees), bp.On(bp.Success, "a"))),
		`t/eat: there is no tree "eat" here, so the game must have one`:                                                                        {Kind: bp.KindSubtree, Name: "eat"},
		"t/reactiveSequence: thrashes: Work[0] takes time before it succeeds, and starts again at the next think, which halts Work[2]" + cure:  bp.ReactiveSequence(work, sees, work),
		"t/reactiveSequence: thrashes: while[0] takes time before it succeeds, and starts again at the next think, which halts Work[1]" + cure: bp.ReactiveSequence(bp.While(sees, work), work),
		"t/reactiveSelector: thrashes: retry[0] takes time before it fails, and starts again at the next think, which halts idle[1]" + cure:    bp.ReactiveSelector(bp.Retry(2, work), bp.Idle()),
	} {
		assert.EqualError(t, check.Tree(bp.NewTree("t", root), nil), "warning: "+want)
	}
}

func TestSoundTreesGetNoWarning(t *testing.T) {
	for _, root := range []bp.Node{
		bp.Forever(bp.ReactiveSelector(bp.While(sees, work), bp.Sequence(sees, work), bp.Idle())),
		bp.ReactiveSelector(bp.Cooldown(time.Second, work), work),
		bp.ReactiveSelector(bp.Invert(bp.Selector(sees, work)), work),
		bp.ReactiveSequence(bp.Selector(sees, work), work),
		bp.ReactiveSequence(bp.Leaf("MayBeInstant"), work),
		bp.ReactiveSequence(work, sees),
		bp.ReactiveSequence(work, bp.Uninterruptible(work)),
		bp.ReactiveSequence(work, work).Every(time.Second),
		bp.Selector(bp.Assign("Home.X", 1), work),
		bp.Selector(bp.Raise("hit").Bind("on", "Squad.Leader"), bp.Run("Job.Tree"), bp.Expr("Vitals.HP < 3"), work),
		bp.Selector(bp.Switch(bp.Key("Mood.Kind"), bp.Case(1, bp.Succeed())), bp.ForEach(bp.Key("Route.Points"), "Goal.At", bp.Succeed()), work),
		bp.Selector(bp.Wait(0).Set("duration", bp.Expression("Stats.Rest * 2")), work),
		bp.ReactiveSequence(bp.Run("Job.Tree"), work),
		bp.While(bp.Leaf("Own").Over(sees), work),
		bp.Machine(bp.State("a", sees, bp.On("blind", "a"), bp.On("*", "a"))),
		bp.Machine(bp.State("a", bp.Node{Kind: bp.KindScope, Name: "Hold"}.Over(bp.Idle()), bp.On("taken", "a"), bp.On("*", "a"))),
		bp.Selector(bp.Timeout(time.Second, bp.Idle()), work),
	} {
		tree := bp.NewTree("t", root)
		assert.Empty(t, check.Tree(tree, nil), "%v", tree)
	}
}

func TestErrorsComeWithoutWarnings(t *testing.T) {
	assert.EqualError(t, check.Tree(bp.NewTree("t", bp.Sequence(bp.Sequence(), work)), nil),
		"t/sequence/sequence[0]: sequence is empty: it needs a child")
	assert.EqualError(t, check.Tree(nil, nil), "there is no tree")
}

func TestTreesThatNothingCallsAreChecked(t *testing.T) {
	tree := bp.NewTree("t", bp.Idle())
	tree.Subtrees = []*bp.Tree{bp.NewTree("spare", work)}
	assert.EqualError(t, check.Tree(tree, &bp.Catalogue{}), `spare/Work: no leaf "Work" is registered`)
}
