package bttask_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

func TestAComponentThatIsZeroOrOfAnotherWorldPanics(t *testing.T) {
	type peek struct{}
	foreign := bttask.Access[vigour](newStage(t).Plugin)
	for want, wrong := range map[string]bttask.Component[vigour]{"is zero": {}, "belongs to another world": foreign} {
		inEveryMode(t, func(t *testing.T, s *stage) {
			right := bttask.Access[vigour](s.Plugin)
			right.Set(s.agent, vigour{})
			look := func(run bttask.Run) { right.Of(run); wrong.Of(run) }
			for _, leaf := range []bp.Node{s.do("Look", look), bttask.Task(s.Plugin, "Peek", func(tasks bttask.Running[peek]) {
				for run := range tasks.All() {
					look(run)
				}
			})} {
				s.start(leaf)
				assert.Contains(t, panicText(t, func() { s.step(1) }), want)
			}
		})
	}
	var zero bttask.Component[vigour]
	for _, call := range []func(){func() { zero.Get(ecs.Entity{}) }, func() { zero.Set(ecs.Entity{}, vigour{}) }, func() { zero.Remove(ecs.Entity{}) }, func() { zero.ID() }} {
		assert.Contains(t, panicText(t, call), "is zero")
	}
}

func TestTheStructOfAnotherLeafIsACompileError(t *testing.T) {
	s := newStage(t)
	_, err := s.Compile(bp.NewTree("t", bp.Sequence(bp.Leaf("Even").With(scripted[int]{Name: "A"}), bp.Leaf("Odd").With(window{}))))
	assert.EqualError(t, err, `t/sequence/Even[0]: it is given a bttask_test.scripted[int], which holds the ports of "Odd"; its own are a bttask_test.scripted[uint]
t/sequence/Odd[1]: it is given a bttask_test.window, which holds the ports of "During"; its own are a bttask_test.scripted[int]`)
	// Two leaves may share a struct, and one that is no leaf's is only a list of ports.
	s.compile(bp.Leaf("Hold").With(line{Text: "H"}).Over(bp.Leaf("Odd").With(struct{ Frames int }{1})))
}

func TestAMisspeltNameInAQuestionIsNamedOnce(t *testing.T) {
	var told []string
	s := newStage(t, bttask.OnProblem(func(err error) { told = append(told, err.Error()) }))
	tree := s.start(bp.Sequence(endless("A").WithID("hunt"), bp.Idle().WithID("rest")))
	s.compile(bp.Idle().WithID("flee"))
	for range 2 {
		s.step(1)
		assert.False(t, s.IsAt(s.agent, "hutn") || s.IsAt(s.agent, "rest") || s.IsAt(s.agent, "flee"))
		assert.Empty(t, slices.Collect(tree.AgentsAt("rets")))
		assert.False(t, s.IsRunning(s.agent, bp.Leaf("Evne")) || s.IsRunning(s.agent, bp.Leaf("Even")))
	}
	assert.Equal(t, []string{
		`the game has asked about the node "hutn", but no tree has that ID; did you mean "hunt"?`,
		`the game has asked about the node "rets", but no tree has that ID; did you mean "rest"?`,
		`the game has asked about the task "Evne", but none has that name; did you mean "Even"?`,
	}, told)
}

func TestARefusedTaskTakesNothing(t *testing.T) {
	type extra struct{}
	s := newStage(t)
	for i := len(ecs.ComponentIDs(s.world)); i < min(ecs.MaskTotalBits, 240); i++ {
		ecs.TypeID(s.world, reflect.ArrayOf(i, reflect.TypeFor[byte]()))
	}
	state := func() []any { return []any{ecs.ComponentIDs(s.world), s.TaskTypes(), s.Catalogue().Leaves, s.Trees()} }
	before := state()
	_, err := s.Compile(bp.NewTree("tree0", bttask.Task(s.Plugin, "Extra", func(bttask.Running[extra]) { t.Error("its system runs") })))
	assert.ErrorContains(t, err, "too many component types")
	assert.Equal(t, before, state())
	s.start(job("A", 1))
	s.expect("0 +A | 1 A:success =success")
}

func TestAnAgentThatIsItsOwnTargetCanBeRemoved(t *testing.T) {
	type squad struct{ ecs.Relation }
	inEveryMode(t, func(_ *testing.T, s *stage) {
		bttask.Access[squad](s.Plugin).Relate(s.agent, s.agent)
		s.start(bp.Sequence(job("A", 1), endless("B")))
		s.step(2)
		s.assertNothingIsLeft()
	})
}

func TestADetachedStartThatAReloadHasOvertakenIsNamed(t *testing.T) {
	s := newStage(t, bttask.Detached())
	tree, query := s.compile(bp.Idle()), s.world.Query(ecs.All())
	s.MustStart(s.agent, tree)
	query.Close()
	assert.Contains(t, panicText(t, func() { _ = s.Reload(bp.NewTree(tree.Name(), bttask.External[chore](s.Plugin, "Chore"))) }), "OnBranches")
	s.assertNothingIsLeft()
}

func TestEndIsSafeInAQueryAndCountsOnce(t *testing.T) {
	inEveryMode(t, func(t *testing.T, s *stage) {
		s.start(bp.Sequence(job("A", 0, "left"), job("C", 0, "left")))
		s.step(1)
		for runner := range bttask.Access[scripted[bool]](s.Plugin).All() {
			assert.Contains(t, panicText(t, func() { s.End(runner, "lfet") }), `the outcome "lfet"`)
			s.End(runner, "right")
			s.End(runner, bp.Failure)
		}
		s.End(ecs.Entity{}, bp.Success)
		s.End(s.world.NewEntity(), bp.Success)
		s.expect("0 +A | 1 A:right +C")
	})
}
