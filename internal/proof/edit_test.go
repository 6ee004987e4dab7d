package proof

import (
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// Each edit comes after two frames, and want is the log of the next four.
func TestTheRulesOfAnEdit(t *testing.T) {
	a, b, c := job("a", 3), job("b", 0), job("c", 0)
	seq := func(id string, children ...bp.Node) bp.Node { return bp.Sequence(children...).WithID(id) }
	anonymous := a.WithID("")
	machine := func(states ...bp.Node) bp.Node { return bp.Machine(append(states, bp.On(bp.AnyOutcome, "two"))...) }
	for name, edit := range map[string]struct {
		from, to bp.Node
		want     string
	}{
		"a task that survives carries on, and meets its new successor": {
			bp.Sequence(a, b), bp.Sequence(say("x"), a, c), "|end a after 3, start c||"},
		"without IDs, it keeps its place": {
			bp.Sequence(anonymous, b), bp.Sequence(anonymous, c), "|end a after 3, start c||"},
		"without IDs, one that has moved is known by its content": {
			bp.Sequence(anonymous), bp.Sequence(say("x"), anonymous), "|end a after 3||"},
		"what was done is not done again, though it now comes later": {
			bp.Sequence(say("x"), anonymous, b), bp.Sequence(anonymous, say("x"), b), "|end a after 3, start b||"},
		"what was still to do is done, though it now comes earlier": {
			bp.Sequence(anonymous, say("x"), b), bp.Sequence(say("new"), say("x"), anonymous, b), "|end a after 3, say x, start b||"},
		"so it is in a part that was over": {
			bp.Sequence(bp.Sequence(say("x")), anonymous, say("y")), bp.Sequence(bp.Sequence(say("x"), say("y")), anonymous), "|end a after 3, say y||"},
		"and in a branch that had ended": {
			bp.Parallel(bp.Sequence(say("x")), bp.Sequence(anonymous, say("y"))), bp.Parallel(bp.Sequence(say("x"), say("y")), bp.Sequence(anonymous)), "say y|end a after 3||"},
		"most of a sequence may be wrapped in another": {
			bp.Sequence(anonymous, say("x"), say("y")), bp.Sequence(anonymous, bp.Sequence(say("x"), say("y"))), "|end a after 3, say x, say y||"},
		"nodes may go into a subtree": {
			bp.Sequence(say("x"), anonymous, say("y")), bp.Call(bp.NewTree("part", bp.Sequence(say("x"), anonymous, say("y")))), "|end a after 3, say y||"},
		"of two that are alike, the one that was done stays done": {
			bp.Sequence(say("x"), anonymous, say("x")), bp.Sequence(say("new"), say("x"), anonymous, say("x")), "|end a after 3, say x||"},
		"the test of an if is not run again": {
			bp.If(say("x"), b), bp.If(say("x"), c), "halt b, start c|||"},
		"new ports apply from the next start": {
			bp.Forever(a), bp.Forever(job("a", 1)), "|end a after 3, start a|end a after 1, start a|end a after 1, start a"},
		"a removed task gives way to the nearest node that survives": {
			seq("top", say("x"), seq("in", say("y"), b)), seq("top", say("x"), seq("in", say("y"), c)), "halt b, start c|||"},
		"if nothing survives, the tree starts again": {
			bp.Sequence(b), bp.Selector(c), "halt b, start c|||"},
		"the same ID on another kind is another node": {
			bp.Sequence(b), bp.Sequence(say("x").WithID("b")), "halt b, say x|||"},
		"a task that had finished is told so": {
			bp.Sequence(job("a", 2)), bp.Sequence(c), "end a after 2, start c|||"},
		"a wait keeps its deadline": {
			bp.Sequence(bp.Wait(4*step), b), bp.Sequence(bp.Wait(time.Hour), c), "||start c|"},
		"a loop keeps its count": {
			bp.Repeat(3, job("a", 1)), bp.Repeat(9, job("a", 1)), "end a after 1, start a|end a after 1||"},
		"a cooldown keeps its time": {
			bp.Forever(bp.Cooldown(4*step, say("x"))), bp.Forever(bp.Cooldown(time.Hour, say("y"))), "||say y|"},
		"a new timeout above a task counts from the edit": {
			b, bp.Timeout(2*step, b), "||halt b|"},
		"a new guard above a task is read at once": {
			b, bp.While(bp.Fail(), b), "halt b|||"},
		"a removed decorator lets go": {
			bp.Timeout(3*step, b), b, "|||"},
		"a scope that survives stays held": {
			hold("h", a), seq("top", hold("h", a), c), "|end a after 3, free h, start c||"},
		"a removed scope is left, after its task": {
			seq("top", hold("h", b)), seq("top", b), "halt b, free h, start b|||"},
		"a new scope is entered properly": {
			seq("top", b), seq("top", hold("h", b)), "halt b, hold h, start b|||"},
		"a new branch starts, and a removed one is halted": {
			bp.Parallel(a, b), bp.Parallel(c, a), "halt b, start c|end a after 3||"},
		"a branch that has ended stays so": {
			bp.Parallel(say("x").WithID("x"), a), bp.Parallel(a, say("x").WithID("x")), "|end a after 3||"},
		"a task cannot move into a parallel": {
			b, bp.Parallel(b, c), "halt b, start b, start c|||"},
		"a state is known by its name": {
			machine(bp.State("one", anonymous), bp.State("two", b)), machine(bp.State("two", c), bp.State("one", anonymous)), "|end a after 3, start c||"},
		"a machine that loses its state starts again": {
			machine(bp.State("one", b), bp.State("two", c)), machine(bp.State("two", c)), "halt b, start c|||"},
		"a tree that has ended stays so": {
			say("x"), b, "|||"},
	} {
		begin := func(t *testing.T) *loggedGame {
			d := newLoggedGame(t)
			d.spawn(d.compile(edit.from))
			d.run(2)
			return d
		}
		t.Run(name+"/reload", func(t *testing.T) {
			d := begin(t)
			require.NoError(t, d.ai.Reload(bp.NewTree("clerk", edit.to)))
			assert.Equal(t, edit.want, d.run(4))
		})
		t.Run(name+"/load", func(t *testing.T) {
			d := begin(t)
			next := d.successor()
			next.compile(edit.to)
			require.NoError(t, next.ai.Load(d.save()))
			assert.Equal(t, edit.want, next.run(4))
		})
		t.Run(name+"/import", func(t *testing.T) {
			d, next := begin(t), newLoggedGame(t)
			next.compile(edit.to)
			next.run(7)
			for agent := range d.ai.Agents() {
				data, err := d.ai.Export(agent)
				require.NoError(t, err)
				require.NoError(t, next.ai.Import(next.world.NewEntity(), data, nil))
			}
			assert.Equal(t, edit.want, next.run(4))
		})
	}
}

func TestAReloadKeepsVariablesByNameAndType(t *testing.T) {
	d := newLoggedGame(t)
	kept := &struct{ unsavable func() }{}
	agent := d.spawn(d.compile(bp.Idle(), bp.Var("same", 1), bp.Var("retyped", 2), bp.Var("gone", 3), bp.Var("pointer", kept)), bttask.Var("same", 7))
	d.run(1)

	require.NoError(t, d.ai.Reload(bp.NewTree("clerk", bp.Idle(), bp.Var("new", 4), bp.Var("pointer", kept), bp.Var("retyped", "two"), bp.Var("same", 5))))
	status, _ := d.ai.Inspect(agent)
	assert.Equal(t, map[string]any{"same": 7, "retyped": "two", "new": 4, "pointer": kept}, status.Variables)
	assert.Same(t, kept, status.Variables["pointer"])
}

func TestABadReloadLeavesTheOldTreeRunning(t *testing.T) {
	d := newLoggedGame(t)
	d.spawn(d.compile(job("a", 2)))
	d.run(1)
	assert.ErrorContains(t, d.ai.Reload(bp.NewTree("clerk", bp.Leaf("Jbo"))), `no leaf "Jbo"`)
	assert.ErrorContains(t, d.ai.Reload(bp.NewTree("clark", bp.Idle())), `"clerk"`)
	assert.Equal(t, "|end a after 2", d.run(2))
}

func TestAReloadStopsTasksBeforeALaterOrderRemovesTheirAgent(t *testing.T) {
	d := newLoggedGame(t)
	agent := d.spawn(d.compile(job("a", 0)))
	d.run(1)
	query := d.world.Query(ecs.All())
	require.NoError(t, d.ai.Reload(bp.NewTree("clerk", bp.Idle())))
	d.ai.Remove(agent)
	query.Close()
	assert.Equal(t, "halt a", d.run(1))
}

func TestATreeMayReloadItselfFromALeaf(t *testing.T) {
	d := newLoggedGame(t)
	learn := bttask.Action(d.ai, "Learn", func(bttask.Run) bool {
		return d.ai.Reload(bp.NewTree("clerk", bp.Sequence(job("a", 9), job("c", 0)))) == nil
	})
	d.spawn(d.compile(bp.Sequence(learn, job("a", 1), job("b", 0))))
	assert.Equal(t, "start a|end a after 1, start c", d.run(2))
}

type Outside struct{}

func TestADetachedAgentRefusesAnEditThatWouldHangIt(t *testing.T) {
	d := newLoggedGame(t)
	outside := bttask.External[Outside](d.ai, "Outside")
	d.spawn(d.compile(job("a", 1)), bttask.Detached())
	d.run(1)

	next := d.successor()
	next.compile(bttask.External[Outside](next.ai, "Outside"))
	assert.ErrorContains(t, next.ai.Load(d.save()), "OnBranches")
	assert.ErrorContains(t, d.ai.Reload(bp.NewTree("clerk", outside)), "OnBranches")
}

// The timeout has left a deadline in the memory that the selector takes over.
func TestAnIntervalThatAnEditAddsFindsNoOldDeadline(t *testing.T) {
	d := newLoggedGame(t)
	tree := func(selector bp.Node) bp.Node { return bp.Sequence(bp.Timeout(1000*step, say("x")), selector) }
	selector := bp.ReactiveSelector(bp.Sequence(bp.Expr("now() > 0"), hold("ha", job("a", 0))), hold("hb", job("b", 0)))
	d.spawn(d.compile(tree(selector)))
	d.run(1)
	require.NoError(t, d.ai.Reload(bp.NewTree("clerk", tree(selector.Every(step)))))
	assert.Contains(t, d.run(3), "start a")
}
