package bttask_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

type (
	point struct{ X, Y int }
	// camp is a component of the agent.
	camp struct {
		Name  string
		Pos   point
		Tries uint8
		Nap   time.Duration
	}
	// sum is a leaf that adds A and B to Total, and Fails if told to.
	sum struct {
		A     int `bt:"a"`
		B     int `bt:"b" default:"10"`
		Total int `bt:"total,inout"`
		Last  int `bt:"last,out"`
		Fails bool
	}
)

func (s *sum) do() bool {
	s.Last = s.A + s.B
	s.Total += s.Last
	return !s.Fails
}

// withEachLeaf runs a test with sum as a task, an action, a condition and a scope.
// The agent has a camp at (1, 2).
func withEachLeaf(t *testing.T, test func(t *testing.T, s *stage, leaf bp.Node, at bttask.Component[camp])) {
	call := func(_ bttask.Run, ports *sum) bool { return ports.do() }
	for kind, register := range map[string]func(*bttask.Plugin) bp.Node{
		"task": func(p *bttask.Plugin) bp.Node {
			return bttask.Task(p, "Sum", func(tasks bttask.Running[sum]) {
				for run, task := range tasks.All() {
					run.End(map[bool]bp.Outcome{true: bp.Success, false: bp.Failure}[task.do()])
				}
			})
		},
		"action":    func(p *bttask.Plugin) bp.Node { return bttask.ActionWith(p, "Sum", call) },
		"condition": func(p *bttask.Plugin) bp.Node { return bttask.ConditionWith(p, "Sum", call) },
		"scope": func(p *bttask.Plugin) bp.Node {
			return bttask.Scope(p, "Sum", call, func(bttask.Run, *sum) {}).Over(bp.Succeed())
		},
	} {
		t.Run(kind, func(t *testing.T) {
			inEveryMode(t, func(t *testing.T, s *stage) {
				at := bttask.Access[camp](s.Plugin)
				at.Set(s.agent, camp{Pos: point{1, 2}})
				test(t, s, register(s.Plugin), at)
			})
		})
	}
}

func (s *stage) outcome() bp.Outcome {
	s.step(12)
	outcome, _ := s.Result(s.agent)
	return outcome
}

func TestPortsCarryValuesBetweenKeys(t *testing.T) {
	withEachLeaf(t, func(t *testing.T, s *stage, leaf bp.Node, at bttask.Component[camp]) {
		s.start(bp.Sequence(
			leaf.Bind("a", "camp.Pos.X").Bind("last", "p.Y"),               // 1 and the default
			leaf.Bind("a", "p.Y").Set("b", 0).Bind("total", "camp.Pos.Y"),  // a zero replaces the default
			leaf.With(sum{A: 5}).Bind("last", "p.X").Bind("total", "many"), // With leaves zero fields out
			leaf.Bind("total", "many"),                                     // nothing is left of the last call
		), bp.Var("p", point{}), bp.Var("many", 100))
		assert.Equal(t, bp.Success, s.outcome())
		assert.Equal(t, point{15, 11}, s.variable(s.agent, "p"))
		assert.Equal(t, 125, s.variable(s.agent, "many"))
		assert.Equal(t, point{1, 13}, at.Get(s.agent).Pos)
	})
}

func TestOutputsAreNotWrittenOnFailure(t *testing.T) {
	withEachLeaf(t, func(t *testing.T, s *stage, leaf bp.Node, at bttask.Component[camp]) {
		s.start(leaf.With(sum{Fails: true}).Bind("last", "camp.Pos.X"))
		assert.Equal(t, bp.Failure, s.outcome())
		assert.Equal(t, point{1, 2}, at.Get(s.agent).Pos)
	})
}

func TestAbsentComponentFailsTheLeafAndNothingIsWritten(t *testing.T) {
	for _, port := range []string{"a", "last"} {
		withEachLeaf(t, func(t *testing.T, s *stage, leaf bp.Node, at bttask.Component[camp]) {
			at.Remove(s.agent)
			s.start(leaf.Bind(port, "camp.Pos.X").Bind("total", "n"), bp.Var("n", 0))
			assert.Equal(t, bp.Failure, s.outcome())
			assert.Equal(t, 0, s.variable(s.agent, "n"))
		})
	}
}

func TestAbsentComponentFailsABuiltInNode(t *testing.T) {
	a := say("a")
	for _, node := range []bp.Node{
		bp.Wait(0).Bind("duration", "camp.Nap"), bp.Wait(0).Bind("upTo", "camp.Nap"), bp.Delay(0, a).Bind("duration", "camp.Nap"),
		bp.TimeBox(0, a).Bind("duration", "camp.Nap"), bp.Cooldown(0, a).Bind("duration", "camp.Nap"),
		bp.Repeat(1, a).Bind("count", "camp.Tries"), bp.Limit(1, a).Bind("count", "camp.Tries"),
		bp.Parallel(a).Bind("successes", "camp.Tries"), bp.Random(a, bp.Weighted(1, a).Bind("weight", "camp.Tries")),
		bp.Chance(1).Bind("probability", "camp.Tries"), bp.While(a, a).Bind("every", "camp.Nap"),
		bp.Compare("camp.Tries", "!=", 1), bp.Assign("camp.Tries", 1),
		bp.Utility(bp.Scored(bp.Leaf("Rate").Bind("Value", "rating.Value"), a)),
		orEnd(bp.State("a", bp.Succeed(), bp.On(bp.Success, "end").Bind("after", "camp.Nap"))),
	} {
		t.Run(node.String(), func(t *testing.T) {
			s := newStage(t)
			bttask.Access[camp](s.Plugin)
			bttask.Access[rating](s.Plugin)
			s.start(node)
			s.expect("0 =failure")
		})
	}
}

func TestTaskKeepsTheInputsItStartedWith(t *testing.T) {
	s := newStage(t)
	s.start(bp.Parallel(job("A", 3).Bind("Name", "name"), bp.Delay(sec, bp.Assign("name", "late"))), bp.Var("name", "early"))
	s.expect("0 +early | 3 early:success =success")
}

func TestGuardSeesTheOutputOfTheSameFrameButAnInterruptedTaskGivesNone(t *testing.T) {
	for want, limit := range map[int]time.Duration{42: 9 * sec, 0: sec} {
		s := newStage(t)
		task := bttask.Task(s.Plugin, "Sum", func(tasks bttask.Running[sum]) {
			for run, task := range tasks.All() {
				if task.Last = 42; run.Now() == sec {
					run.Succeed()
				}
			}
		})
		s.start(bp.While(bp.Compare("n", "==", 0), bp.Timeout(limit, bp.Sequence(task.Bind("last", "n"), say("never")))), bp.Var("n", 0))
		assert.Equal(t, bp.Failure, s.outcome())
		assert.Equal(t, want, s.variable(s.agent, "n"))
		assert.NotContains(t, s.traced(), "never")
	}
}

func TestOptionalPortTellsOmittedFromZero(t *testing.T) {
	type maybe struct {
		In  bp.Optional[int] `bt:"in"`
		Out bp.Optional[int] `bt:"out,out"`
	}
	s := newStage(t)
	echo := bttask.ActionWith(s.Plugin, "Echo", func(_ bttask.Run, m *maybe) bool {
		s.note("%v", m.In)
		m.Out = m.In
		return true
	})
	s.start(bp.Sequence(
		echo.Set("in", 0), echo.Bind("out", "n"), echo.Bind("in", "n"), echo.With(maybe{In: bp.Some(0)}).Bind("out", "n"),
	), bp.Var("n", 5))
	s.expect("0 {0 true} {0 false} {5 true} {0 true} =success")
	assert.Equal(t, 0, s.variable(s.agent, "n"))
}

func TestBuiltInNodesTakeNumbersFromKeys(t *testing.T) {
	s := newStage(t)
	bttask.Access[camp](s.Plugin).Set(s.agent, camp{Tries: 2, Nap: 3 * sec})
	s.start(bp.Sequence(
		bp.Repeat(0, bp.Sequence(bp.Wait(0).Bind("duration", "camp.Nap"), say("a"), bp.Assign("camp.Tries", 9))).Bind("count", "camp.Tries"),
		bp.Wait(0).Bind("duration", "negative"),
		bp.Timeout(0, endless("B")).Bind("duration", "camp.Nap"),
	), bp.Var("negative", -sec))
	s.expect("3 a | 6 a +B | 9 -B =failure")
}

func TestCompare(t *testing.T) {
	// Each string has a letter for each of == != < <= > >= that applies.
	for _, c := range []struct {
		left, right any
		want        string
	}{
		{1, 2, "nyyynn"}, {int8(-1), -1, "ynnyny"}, {uint64(math.MaxUint64), 1, "nynnyy"}, {float32(0.1), 0.1, "ynnyny"},
		{math.NaN(), 1, "nynnnn"}, {"a", "b", "nyyynn"}, {sec, "1s", "ynnyny"}, {true, true, "yn"}, {point{1, 2}, point{1, 3}, "ny"},
	} {
		for i, want := range c.want {
			s, operator := newStage(t), []string{"==", "!=", "<", "<=", ">", ">="}[i]
			s.start(bp.Compare("x", operator, c.right), bp.Variable{Name: "x", Initial: c.left, Type: fmt.Sprintf("%T", c.left)})
			assert.Equal(t, want == 'y', s.outcome() == bp.Success, "%v %s %v", c.left, operator, c.right)
		}
	}
}

func TestAssignCopiesLiteralsAndKeys(t *testing.T) {
	s := newStage(t)
	at := bttask.Access[camp](s.Plugin)
	at.Set(s.agent, camp{Name: "old"})
	s.start(bp.Sequence(
		bp.Assign("was", bp.Key("camp")), bp.Assign("camp.Name", "new"), bp.Assign("camp.Pos", point{3, 4}),
		bp.Compare("was.Name", "!=", bp.Key("camp.Name")),
	), bp.Variable{Name: "was"})
	s.expect("0 =success")
	assert.Equal(t, camp{Name: "old"}, s.variable(s.agent, "was"))
	assert.Equal(t, &camp{Name: "new", Pos: point{3, 4}}, at.Get(s.agent))
}

func TestSubtreeVariables(t *testing.T) {
	withEachLeaf(t, func(t *testing.T, s *stage, leaf bp.Node, at bttask.Component[camp]) {
		add := func(keep bool) *bp.Tree {
			return bp.NewTree("add", bp.Sequence(leaf.Bind("total", "own"), bp.Assign("out", bp.Key("own"))),
				bp.Variable{Name: "own", Initial: 1, Keep: keep}, bp.Var("out", 0))
		}
		through := bp.NewTree("through", bp.Call(add(false)).Set("own", 5).Bind("out", "p.X"), bp.Var("p", point{}))
		s.start(bp.Sequence(
			bp.Repeat(2, bp.Call(add(false)).Bind("out", "fresh")),
			bp.Repeat(2, bp.Call(add(true)).Bind("out", "kept")),
			bp.Call(through).Bind("p", "camp.Pos"),
		), bp.Var("fresh", 0), bp.Var("kept", 0), bp.Var("own", -1))
		assert.Equal(t, bp.Success, s.outcome())
		status, _ := s.Inspect(s.agent)
		assert.Equal(t, map[string]any{
			"fresh": 11, "kept": 21, "own": -1, "root.1.0/own": 21,
		}, status.Variables)
		assert.Equal(t, point{15, 2}, at.Get(s.agent).Pos)
	})
}

func TestVariablesGivenAtTheStart(t *testing.T) {
	s := newStage(t)
	tree := s.compile(bp.Idle(), bp.Var("speed", 1.0), bp.Var("route", []int{1}), bp.Var("friend", ecs.Entity{}))
	route, other := []int{2, 3}, s.spawn(tree)
	require.NoError(t, s.Start(s.agent, tree, bttask.Var("speed", 2), bttask.Var("route", route), bttask.Var("friend", other)))
	route[0] = 99
	status, _ := s.Inspect(s.agent)
	assert.Equal(t, map[string]any{"speed": 2.0, "route": []int{2, 3}, "friend": other}, status.Variables)
	assert.Equal(t, []int{1}, s.variable(other, "route"))
}

func TestComponentOfFindsEachAgentsOwn(t *testing.T) {
	type follows struct{ ecs.Relation }
	type tag struct{}
	inEveryMode(t, func(t *testing.T, s *stage) {
		at, tags, leader := bttask.Access[camp](s.Plugin), bttask.Access[tag](s.Plugin), bttask.Access[follows](s.Plugin)
		runs := 0
		task := s.probe(func(run bttask.Run, _ *probe) {
			runs++
			assert.True(t, at.Get(run.Agent()) == at.Of(run))
			assert.Equal(t, run.Agent().ID()%3 == 0, tags.Of(run) != nil)
		})
		trees, previous := []*bttask.Tree{s.compile(task), s.compile(bp.Parallel(task))}, s.agent
		for i := range 210 {
			agent := s.spawn(trees[i%2])
			if agent.ID()%3 == 0 {
				tags.Set(agent, tag{})
			}
			if i%5 != 0 {
				at.Set(agent, camp{})
			}
			if i%7 < 2 {
				leader.Relate(agent, previous)
			} else if i%35 == 3 {
				previous = agent
			}
		}
		s.step(2)
		assert.Equal(t, 2*210, runs)
	})
}

func TestQueuedStartKeepsTheValuesItWasGiven(t *testing.T) {
	s := newStage(t)
	tree, buffer := s.compile(bp.Idle(), bp.Var[[]int]("route", nil)), []int{1}
	s.inQuery(func() { require.NoError(t, s.Start(s.agent, tree, bttask.Var("route", buffer))) })
	buffer[0] = 2
	s.Flush()
	assert.Equal(t, []int{1}, s.variable(s.agent, "route"))
}
