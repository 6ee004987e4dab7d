package bttest_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/bttest"
)

// fakeT keeps what a test would print.
type fakeT struct {
	messages []string
	cleanups []func()
}

func (*fakeT) Helper()                           {}
func (t *fakeT) Logf(format string, args ...any) { t.Errorf(format, args...) }
func (t *fakeT) Failed() bool                    { return t.messages != nil }
func (t *fakeT) Cleanup(f func())                { t.cleanups = append(t.cleanups, f) }

func (t *fakeT) Errorf(format string, args ...any) {
	t.messages = append(t.messages, fmt.Sprintf(format, args...))
}

func (t *fakeT) Fatalf(format string, args ...any) {
	t.Errorf(format, args...)
	runtime.Goexit()
}

// outputOf returns what a test with this body prints.
func outputOf(body func(*bttest.Test)) string {
	t, done := &fakeT{}, make(chan struct{})
	go func() {
		defer close(done)
		body(bttest.New(t))
	}()
	<-done
	for _, cleanup := range t.cleanups {
		cleanup()
	}
	return strings.Join(t.messages, "\n")
}

type (
	Position struct{ X int }
	Walk     struct {
		To int `bt:"to"`
	}
	Spot struct {
		Found bp.Optional[int] `bt:"found,out"`
	}
	Search struct {
		Found int `bt:"found,out"`
	}
	Hit struct {
		Damage int `bt:"damage,out"`
	}
)

// register gives a plugin the leaves of a game, which log their calls.
func register(ai *bttask.Plugin) (positions bttask.Component[Position], calls *[]string) {
	positions, calls = bttask.Access[Position](ai), &[]string{}
	log := func(name string) bool {
		*calls = append(*calls, name)
		return true
	}
	bttask.Task(ai, "Walk", func(walks bttask.Running[Walk]) {
		for run, walk := range walks.All() {
			at := positions.Of(run)
			if at.X++; at.X >= walk.To {
				run.Succeed()
			}
		}
	}, bttask.OnStart(func(bttask.Run, *Walk) { log("set off") }), bttask.OnStop(func(bttask.Run, *Walk, bttask.End) { log("stand") }))
	bttask.Task(ai, "Search", func(bttask.Running[Search]) { log("search") }, bttask.Failures("dark"))
	bttask.ConditionWith(ai, "Spot", func(bttask.Run, *Spot) bool { return log("spot") })
	bttask.Has[Position](ai, "Placed")
	bttask.Action(ai, "Shout", func(bttask.Run) bool { return log("shout") })
	bttask.Score(ai, "Fear", func(bttask.Run) float64 { return 0 })
	bttask.Scope(ai, "Hold", func(bttask.Run, *struct{}) bool { return log("hold") }, func(bttask.Run, *struct{}) { log("release") })
	return positions, calls
}

func TestScriptedLeavesFeedRealOnes(t *testing.T) {
	for _, mode := range [][]bttask.PluginOption{nil, {bttask.Merged(), bttask.Detached()}} {
		test := bttest.New(t, mode...)
		positions, calls := register(test.AI)
		positions.Set(test.Agent, Position{})
		test.Condition("Spot", bttest.Succeed().Writing("found", 2))
		test.Task("Search", bttest.FailWith("dark").After(2), bttest.Succeed().Writing("found", 5))
		test.Condition("Hold", bttest.Succeed())
		test.Action("Wave")
		walk := bp.Leaf("Walk").Bind("to", "goal")
		test.Start(bp.NewTree("t", bp.Sequence(
			bp.Leaf("Spot").Bind("found", "goal"), walk, bp.Leaf("Wave"),
			bp.Retry(2, bp.Leaf("Search").Bind("found", "goal")), bp.Leaf("Hold").Over(walk), bp.Leaf("Shout"),
		), bp.Variable{Name: "goal"}))

		test.StepUntil("Search")
		test.AssertRan("Walk", "Wave", "Search")
		assert.Equal(t, 2, positions.Get(test.Agent).X)
		test.StepToEnd()
		test.AssertRan("Search", "Walk", "Shout")
		test.AssertEnded(bp.Success)
		assert.Equal(t, []any{5, 5}, []any{test.Var("goal"), positions.Get(test.Agent).X})
		assert.Equal(t, []string{"set off", "stand", "set off", "stand", "shout"}, *calls)
		assert.Contains(t, test.Timeline(), "    4  stopped Search (dark); started Search\n")
	}
}

func TestScoresPresenceAndControlNodesCanBeScripted(t *testing.T) {
	test := bttest.New(t)
	register(test.AI)
	test.Score("Fear", 0)
	test.Condition("Placed", bttest.Succeed())
	test.Control("Either", bp.Selector())
	test.Task("Flee")
	test.Task("Rest")
	test.Start(bp.NewTree("t", bp.Utility(
		bp.Scored(bp.Expr("0.5"), bp.Leaf("Rest")),
		bp.Scored(bp.Leaf("Fear"), bp.Leaf("Either").Over(bp.Invert(bp.Leaf("Placed")), bp.Leaf("Flee"))),
	).Margin(0)))
	test.Step(3)
	test.AssertRunning("Rest")
	test.Score("Fear", 0.9)
	test.Step(1)
	test.AssertRunning("Flee")
	test.AssertHalted("Rest")
}

func TestAnExternalTaskCanBeScripted(t *testing.T) {
	test := bttest.New(t)
	swim := bttask.External[Walk](test.AI, "Swim", bttask.Outcomes("across", bp.Failure))
	test.Task("Swim", bttest.End("across").After(2))
	test.Start(bp.NewTree("t", swim))
	test.Step(2)
	test.AssertRunning("Swim")
	test.Step(1)
	test.AssertEnded("across")
}

func TestEventsAndVariables(t *testing.T) {
	for _, declared := range []bool{true, false} {
		test := bttest.New(t)
		if declared {
			bttask.EventOf[Hit](test.AI, "hit")
		}
		hurt := bp.Sequence(bp.WaitUntil(bp.Event("hit").Bind("damage", "damage")), bp.Assign("hp", bp.Expression("hp - damage")))
		test.Start(bp.NewTree("t", bp.While(bp.Expr("hp > 0"), bp.Forever(hurt)), bp.Var("hp", 1), bp.Var("damage", 0)), bttask.Var("hp", 10))
		test.Raise("hit", map[string]any{"damage": 3})
		test.Raise("hit", map[string]any{"damage": 4})
		test.Step(1)
		assert.Equal(t, 3, test.Var("hp"))
		test.Set("hp", 0)
		test.Step(1)
		test.AssertEnded(bp.Failure)
		assert.Equal(t, "frame\n    0  raised hit, hit\n    1  set hp\n    1  the tree ended in failure\n", test.Timeline())
	}
}

func TestAGameThatIsAlreadySetUp(t *testing.T) {
	world := ecs.NewWorld()
	ai := bttask.New(&world)
	positions, calls := register(ai)
	ai.MustCompile(bp.NewTree("alarm", bp.Sequence(bp.Leaf("Shout"), bp.Leaf("Walk").Set("to", 100))))
	main := ai.MustCompile(bp.NewTree("main", bp.Selector(bp.Run("job"), bp.Node{Kind: bp.KindSubtree, Name: "alarm"}), bp.Var("job", "alarm")))
	agent, other := world.NewEntity(), world.NewEntity()
	ai.MustStart(other, main)

	test, sensed := bttest.For(t, ai, agent), 0
	test.Update = func() {
		sensed++
		ai.Update(&world)
	}
	test.Task("Walk")
	test.Task("Nap", bttest.Fail())
	test.Install(bp.NewTree("nap", bp.Leaf("Nap")))
	test.Start(main.Blueprint(), bttask.Var("job", "nap"))
	test.Step(2)
	test.AssertRan("Nap", "Shout", "Walk")
	test.AssertRunning("Walk")
	assert.Equal(t, 2, sensed)
	assert.Equal(t, []string{"shout", "search", "shout", "search"}, *calls, "no real Walk, and a system that runs in each frame")
	assert.Nil(t, positions.Get(agent))

	ai.Remove(agent)
	test.Step(1)
	test.AssertHalted("Walk")
	assert.Contains(t, test.Timeline(), "2  the agent has no tree")
}

func TestAGameWithWorkers(t *testing.T) {
	test := bttest.New(t, bttask.Workers(4))
	step := bttask.Action(test.AI, "Step", func(bttask.Run) bool { return true }, bttask.Concurrent())
	walk := bttask.Task(test.AI, "Walk", func(bttask.Running[Walk]) {}, bttask.Concurrent())
	test.Task("Walk", bttest.Succeed())
	test.Install(bp.NewTree("real", bp.Forever(step)))
	test.Start(bp.NewTree("scripted", bp.Forever(bp.Sequence(step, walk))))
	for i := range 2000 {
		test.AI.MustStart(test.AI.World().NewEntity(), test.AI.Tree([]string{"real", "scripted"}[i/1000]))
	}
	test.Step(2)
	test.AssertRan("Step", "Walk", "Step", "Walk")
}

func TestAScriptFileServesATest(t *testing.T) {
	test := bttest.New(t)
	var err error
	test.Script, err = bttest.ParseScript("s.json", []byte(`{"tasks": {"Go": ["arrived:2"]}, "events": {"1": ["go"]}}`))
	require.NoError(t, err)
	test.Start(bp.NewTree("t", bp.Machine(
		bp.State("wait", bp.Idle(), bp.When(bp.Event("go"), "go")), bp.State("go", bp.Leaf("Go"), bp.On("arrived", "end")), bp.Final("end", "there"))))
	test.Step(4)
	test.AssertEnded("there")
}

func startGuard(test *bttest.Test) {
	test.Condition("Sees", bttest.Fail())
	test.Task("Patrol", bttest.Fail().After(2))
	test.Task("Chase")
	test.Action("Report")
	test.Start(guard)
}

func TestAFailureShowsTheTimeline(t *testing.T) {
	assert.Empty(t, outputOf(func(test *bttest.Test) {
		startGuard(test)
		test.Step(1)
		test.AssertRan("Patrol")
		test.AssertRan()
	}))
	assert.Equal(t, `after frame 0, the agent is running Patrol; want Chase
after frame 0, the tree is still running Patrol; want it ended in success
after frame 2, the agent ran Patrol; want nothing
after frame 2, the agent halted nothing; want Patrol
after frame 3, "Chase" has not run: the tree ended in failure
the agent's timeline:
frame
    0  started Patrol
    2  stopped Patrol (failure)
    3  the tree ended in failure
`, outputOf(func(test *bttest.Test) {
		startGuard(test)
		test.Step(1)
		test.AssertRunning("Chase")
		test.AssertEnded(bp.Success)
		test.Step(2)
		test.AssertRan()
		test.AssertHalted("Patrol")
		test.StepUntil("Chase")
	}))
}

func TestMistakesAreNamed(t *testing.T) {
	play := func(test *bttest.Test, root bp.Node) {
		test.Start(bp.NewTree("t", root, bp.Var("hp", 1)))
		test.Step(3)
	}
	for want, body := range map[string]func(*bttest.Test){
		`no leaf "Dance" is registered`:                        func(test *bttest.Test) { play(test, bp.Leaf("Dance")) },
		`has no leaf "Wlak"; did you mean "Walk"?`:             func(test *bttest.Test) { test.Task("Wlak"); play(test, bp.Leaf("Walk")) },
		`scripted as kind action, but registered as kind task`: func(test *bttest.Test) { test.Action("Walk"); play(test, bp.Leaf("Walk")) },
		`there is no port "too"; did you mean "to"?`:           func(test *bttest.Test) { test.Task("Walk"); play(test, bp.Leaf("Walk").Set("too", 1)) },
		`"hpp" is neither a variable`:                          func(test *bttest.Test) { test.Task("Nap"); play(test, bp.While(bp.Expr("hpp > 0"), bp.Leaf("Nap"))) },
		`"Walk" is scripted as kind task only after Start`:     func(test *bttest.Test) { play(test, bp.Idle()); test.Task("Walk"); test.Step(1) },
		`the event "hit" was raised, but no tree asks`:         func(test *bttest.Test) { play(test, bp.Idle()); test.Raise("hit", nil) },
		`there is no variable "hq" to set; did you mean`:       func(test *bttest.Test) { play(test, bp.Idle()); test.Set("hq", 1) },
		`there is no variable "hq"; did you mean`:              func(test *bttest.Test) { play(test, bp.Idle()); test.Var("hq") },
		`after frame 602, the tree has not ended`:              func(test *bttest.Test) { play(test, bp.Idle()); test.StepToEnd() },
		`Start is called twice`:                                func(test *bttest.Test) { play(test, bp.Idle()); play(test, bp.Idle()) },
		`call Start`:                                           func(test *bttest.Test) { test.Step(1) },
		`there is no tree`:                                     func(test *bttest.Test) { test.Start(nil) },
		`call Step`:                                            func(test *bttest.Test) { test.AssertRunning() },
		`the outputs of "Spot" do not fit: there is no port "fund"`: func(test *bttest.Test) {
			test.Condition("Spot", bttest.Succeed().Writing("fund", 1))
			play(test, bp.Leaf("Spot"))
		},
		`"Nap" is to write outputs, but is not registered`: func(test *bttest.Test) {
			test.Task("Nap", bttest.Succeed().Writing("dream", 1))
			play(test, bp.Leaf("Nap"))
		},
		`"Nap" ended in "failure", and its state has no edge for that`: func(test *bttest.Test) {
			test.Task("Nap", bttest.Fail())
			play(test, bp.Machine(bp.State("s", bp.Leaf("Nap"), bp.On(bp.Success, "s"))))
		},
		`outcome "failure" leads nowhere`: func(test *bttest.Test) {
			test.Task("Walk")
			play(test, bp.Machine(bp.State("s", bp.Leaf("Walk"), bp.On(bp.Success, "s"))))
		},
	} {
		assert.Contains(t, outputOf(func(test *bttest.Test) {
			register(test.AI)
			body(test)
		}), want)
	}
}
