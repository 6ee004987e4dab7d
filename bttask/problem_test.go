package bttask_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/base/grammar"
)

// badNodes each have one fault. In want, @ is the node's index in its parent.
var badNodes = []struct {
	node bp.Node
	want string
}{
	{bp.Selector(), `selector@: selector is empty: it needs a child`},
	{bp.Node{}, `?@: the node has no kind`},
	{bp.Node{Kind: "sequenze"}, `sequenze@: there is no kind of node "sequenze"; did you mean "sequence"?`},
	{bp.Idle().Over(bp.Idle()), `idle@: idle takes no children, but has 1`},
	{bp.If(bp.Fail(), bp.Idle(), bp.Idle(), bp.Idle()), `if@: if takes 2 to 3 children, but has 4`},
	{bp.Leaf("Hold"), `Hold@: scope is empty: it needs a child`},
	{bp.Leaf("Sya"), `Sya@: no leaf "Sya" is registered; did you mean "Say"?`},
	{bp.Node{Kind: bp.KindTask, Name: "Say"}, `Say@: "Say" is registered as kind action, not task`},
	{bp.Leaf("Rate"), `Rate@: score belongs first in a scored node`},
	{bp.Weighted(1, bp.Idle()), `weighted@: weighted belongs directly below random`},
	{bp.Utility(bp.Idle()), `utility@/idle: utility expects a node of kind scored here, not idle`},
	{bp.While(job("A", 1), bp.Idle()), `while@/Odd[0]: the condition of while must be instant, but this can take time`},
	{bp.Call(nil), `subtree@: a subtree needs a name`},
	{bp.Idle().WithID("root"), `idle@: ID "root" is already that of t/sequence`},

	{bp.Machine(bp.State("a", say("a"), bp.On(bp.AnyOutcome, "rest")), bp.State("rests", bp.Idle())),
		`machine@/a/edge[1]: the edge leads to "rest", which is no state of this machine; did you mean "rests"?`},
	{bp.Machine(bp.State("a", job("A", 1, "left"), bp.On("left", "a"))),
		`machine@/a: outcome "right" leads nowhere: it needs an edge without a condition`},
	{bp.Machine(bp.State("a", bp.Wait(sec), bp.On(bp.Success, "a").If(since(1)))),
		`machine@/a: outcome "success" leads nowhere: it needs an edge without a condition`},
	{bp.Machine(bp.State("a", bp.Limit(1, job("A", 1, "left")).Set("then", "last"), bp.On("left", "a"), bp.On("right", "a"), bp.On(bp.Failure, "a"))),
		`machine@/a: outcome "success" leads nowhere: it needs an edge without a condition`},
	{orEnd(bp.State("a", job("A", 1, "left"), bp.On("lift", "a"))),
		`machine@/a/edge[1]: the state never ends with outcome "lift"; did you mean "left"?`},
	{bp.Machine(bp.State("a", bp.Idle()).WithID("one"), bp.State("a", bp.Idle())), `machine@/a: there are two states named "a"`},

	{bp.Random(bp.Idle(), bp.Weighted(-1, bp.Idle())), `random@/weighted[1]: weight is negative: -1`},
	{bp.Random(bp.Weighted(math.NaN(), bp.Idle())), `random@/weighted: weight is not a finite number: NaN`},
	{bp.Random(bp.Weighted(0, bp.Idle())), `random@: every weight is zero`},
	{bp.Chance(1.5), `chance@: probability is 1.5, but must be from 0 to 1`},
	{bp.Wait(-sec), `wait@: duration is negative: -1s`},
	{bp.WaitBetween(2*sec, sec), `wait@: upTo is less than duration`},
	{bp.Repeat(-2, bp.Idle()), `repeat@: count is negative: -2`},
	{bp.Repeat(bp.Unlimited, bp.Idle()).Set("eager", true), `repeat@: an eager loop needs a literal count that is not -1, and cannot yield`},
	{bp.Repeat(101, bp.Retry(100, bp.Fail()).Set("eager", true)).Set("eager", true),
		`repeat@: eager loops may run at most 10000 rounds in one frame, with nested ones multiplied`},
	{bp.Node{Kind: bp.KindWait}, `wait@: port "duration" must be given`},
	{bp.Wait(0).Set("duration", 5), `wait@: port duration has type time.Duration: 5 does not fit; write a duration with its unit, such as "1.5s"`},

	{job("A", 1).Set("Frams", 1), `Odd@: there is no port "Frams"; did you mean "Frames"?`},
	{job("A", 1).Set("Frames", sec), `Odd@: port Frames has type int: the duration 1s does not fit`},
	{job("A", 1).Bind("Frames", "camp.Name"), `Odd@: port "Frames" has type int, but key "camp.Name" has type string`},
	{job("A", 1).Bind("Frames", "cmp.Pos"), `Odd@: port "Frames", key "cmp.Pos": "cmp" is neither a variable nor a registered component, resource or constant; did you mean "camp"?`},
	{job("A", 1).Bind("Frames", "camp.Poss.X"), `Odd@: port "Frames", key "camp.Poss.X": bttask_test.camp has no exported field "Poss"; did you mean "Pos"?`},
	{bp.Leaf("Sum").Set("last", 1), `Sum@: port "last" takes a key, not a literal`},
	{bp.Compare("camp.Pos", "<", point{}), `compare@: values of type bttask_test.point have no order; only == and != apply`},
	{bp.Compare("camp.Tries", "=", 1), `compare@: port "operator" is "=", but must be one of: == != < <= > >=`},
	{bp.Assign("camp.Tries", "camp.Tries"), `assign@: port value has type uint8: "camp.Tries" does not fit; did you mean the key {camp.Tries}?`},
	{bp.Assign("camp", map[string]any{"Name": 1}), `assign@: port value has type bttask_test.camp: {"Name":1} does not fit (field Name takes no number)`},
	{bp.Assign("camp.Name", bp.Key("camp.Tries")), `assign@: port "value" has type string, but key "camp.Tries" has type uint8`},
	{bp.Call(bp.NewTree("one", bp.Idle(), bp.Var("speed", 1))).Set("sped", 1), `one@: tree "one" has no variable "sped"; did you mean "speed"?`},
	{bp.Call(bp.NewTree("two", bp.Idle(), bp.Var("n", 1))).Bind("n", "camp.Name"), `two@: port "n" has type int, but key "camp.Name" has type string`},
	{bp.Call(bp.NewTree("three", bp.Idle(), bp.Var("n", 1), bp.Var("n", 2))), `three@: variable "n" is declared twice`},
}

func problemsOf(t *testing.T, root bp.Node) (lines []string) {
	s := newStage(t)
	bttask.Access[camp](s.Plugin)
	bttask.ActionWith(s.Plugin, "Sum", func(bttask.Run, *sum) bool { return true })
	tree, err := s.Compile(bp.NewTree("t", root))
	var problems bp.Problems
	require.ErrorAs(t, err, &problems)
	assert.Nil(t, tree)
	assert.Empty(t, s.Trees())
	return strings.Split(problems.Error(), "\n")
}

func TestEachFaultNamesItsPathAndCause(t *testing.T) {
	for _, bad := range badNodes {
		assert.Equal(t, []string{"t/sequence/" + strings.Replace(bad.want, "@", "", 1)}, problemsOf(t, bp.Sequence(bad.node)))
	}
}

func TestAllFaultsComeAtOnceInTreeOrder(t *testing.T) {
	var nodes []bp.Node
	var want []string
	for i, bad := range badNodes {
		nodes = append(nodes, bad.node)
		want = append(want, "t/sequence/"+strings.Replace(bad.want, "@", fmt.Sprintf("[%d]", i), 1))
	}
	assert.Equal(t, want, problemsOf(t, bp.Sequence(nodes...)))
}

func TestTreesAtTheLimitsRunAndThoseBeyondAreRefused(t *testing.T) {
	deep := func(depth int) bp.Node {
		node := job("A", 1)
		for range depth - 1 {
			node = bp.Parallel(node)
		}
		return node
	}
	wide := func(nodes int) bp.Node {
		return bp.Sequence(append(slices.Repeat([]bp.Node{bp.Succeed()}, nodes-2), job("A", 1))...)
	}
	events := func(count int) bp.Node {
		var all []bp.Node
		for i := range count {
			all = append(all, bp.Event(fmt.Sprint("e", i)))
		}
		return bp.Sequence(bp.Selector(all...), job("A", 1))
	}
	for _, c := range []struct {
		build func(int) bp.Node
		limit int
		want  string
	}{
		{deep, grammar.MaxDepth, "t: the tree is more than 200 nodes deep, subtrees included"},
		{wide, grammar.MaxNodes, "t: the tree has more than 30000 nodes and variables, with each subtree call counted as a copy"},
		{events, 64, "a tree may use at most 64 different events"},
	} {
		s := newStage(t)
		s.compile(events(64))
		s.start(c.build(c.limit))
		s.expect("0 +A | 1 A:success =success", raiseAt(0, "e0"), raiseAt(0, "e63"))
		problems := problemsOf(t, c.build(c.limit+1))
		assert.Len(t, problems, 1)
		assert.Contains(t, problems[0], c.want)
	}
}

func TestSubtreesThatExplodeOrCallThemselvesAreRefused(t *testing.T) {
	tree := bp.NewTree("sub", bp.Idle())
	for range 60 {
		tree = bp.NewTree("sub", bp.Sequence(bp.Call(tree), bp.Call(tree)))
	}
	assert.Contains(t, problemsOf(t, bp.Call(tree))[0], "more than 30000 nodes")

	ping := bp.NewTree("ping", bp.Idle())
	ping.Root = bp.Call(bp.NewTree("pong", bp.Call(ping)))
	assert.Equal(t, []string{"t/ping/pong: subtrees call each other in a cycle: ping -> pong -> ping"}, problemsOf(t, bp.Call(ping)))
}

func TestLastComponentTypeWorksAndOneMoreIsRefused(t *testing.T) {
	type extra struct{}
	s, most := newStage(t), min(ecs.MaskTotalBits, 240)
	for i := len(ecs.ComponentIDs(s.world)); i < most-1; i++ {
		ecs.TypeID(s.world, reflect.ArrayOf(i, reflect.TypeFor[byte]()))
	}
	s.start(s.probe(func(run bttask.Run, _ *probe) { run.Succeed() }))
	s.expect("0 +P | 1 P:success =success")

	cause := fmt.Sprintf("too many component types: there is no room for bttask_test.extra, as arche handles %d", most)
	_, err := s.Compile(bp.NewTree("t", bp.While(bttask.Has[extra](s.Plugin, "HasExtra"), bttask.Task[extra](s.Plugin, "Extra", nil))))
	assert.ErrorContains(t, err, "t/while/HasExtra[0]: "+cause+"\nt/while/Extra[1]: "+cause)
	assert.PanicsWithValue(t, "bttask: "+cause, func() { bttask.Access[extra](s.Plugin) })
	s.step(1)
}

func TestBadStartIsAnErrorAndTheOldTreeRunsOn(t *testing.T) {
	s := newStage(t)
	tree := s.start(bp.Parallel(job("A", 3)), bp.Var("speed", 1.0))
	s.step(1)
	branch, _ := runnerOf[components.Branch](s)
	gone := s.world.NewEntity()
	s.world.RemoveEntity(gone)

	assert.EqualError(t, s.Start(s.agent, nil), "there is no tree to start")
	assert.ErrorContains(t, s.Start(s.agent, newStage(t).compile(bp.Idle())), `tree "tree0" was compiled by another plugin`)
	assert.ErrorContains(t, s.Start(gone, tree), "is not alive")
	assert.ErrorContains(t, s.Start(branch, tree), "is a branch of another agent")
	assert.ErrorContains(t, s.Start(s.agent, tree, bttask.Var("sped", 2)), `there is no variable "sped"; did you mean "speed"?`)
	assert.ErrorContains(t, s.Start(s.agent, tree, bttask.Var("speed", "fast")), `variable "speed" has type float64: "fast" does not fit`)
	_, err := s.Compile(bp.NewTree("tree0", bp.Idle()))
	assert.ErrorContains(t, err, `there is already a tree named "tree0"`)
	s.expect("0 +A | 3 A:success =success")
}

func TestMisuseOfTheAPIPanicsWithAPlainMessage(t *testing.T) {
	type badTag struct {
		N int `bt:"n,output"`
	}
	type badDefault struct {
		N int `default:"many"`
	}
	yes := func(bttask.Run) bool { return true }
	for want, misuse := range map[string]func(*stage){
		"this world has a plugin already":         func(s *stage) { bttask.New(s.world) },
		"the plugin was made for another world":   func(s *stage) { s.Update(newStage(t).world) },
		"cannot be updated inside a query":        func(s *stage) { s.inQuery(func() { s.step(1) }) },
		"the clock cannot go backwards":           func(s *stage) { s.Advance(-1) },
		"a pace is at least 1 frame":              func(s *stage) { s.SetPace(s.agent, 0) },
		"the rate must be from 1":                 func(*stage) { bttask.Rate(0) },
		"a leaf needs a name of its own":          func(s *stage) { bttask.Action(s.Plugin, "Say", yes) },
		`is already the task "Odd"`:               func(s *stage) { bttask.Task[scripted[int]](s.Plugin, "T", nil) },
		"int is not a struct":                     func(s *stage) { bttask.Task[int](s.Plugin, "T", nil) },
		"is a relation":                           func(s *stage) { bttask.Task[struct{ ecs.Relation }](s.Plugin, "T", nil) },
		`a bt tag is "name", "name,out"`:          func(s *stage) { bttask.Task[badTag](s.Plugin, "T", nil) },
		`the default of port "N"`:                 func(s *stage) { bttask.Task[badDefault](s.Plugin, "T", nil) },
		"OnStart takes a bttask_test.sum":         func(s *stage) { bttask.Task[probe](s.Plugin, "T", nil, bttask.OnStart(func(bttask.Run, *sum) {})) },
		"only tasks and control nodes have named": func(s *stage) { bttask.Action(s.Plugin, "T", yes, bttask.Outcomes("odd")) },
		"Remembers is for control nodes":          func(s *stage) { bttask.Action(s.Plugin, "T", yes, bttask.Remembers()) },
		"an outcome that it did not declare":      func(s *stage) { s.start(bp.Leaf("Fork").Set("Frames", 1)); s.step(2) },
		`outcome "glod", which it did not declare; it has ["success" "failure"]`: func(s *stage) {
			s.start(s.probe(func(run bttask.Run, _ *probe) { run.End("glod") }))
			s.step(1)
		},
		"OnStart is given twice": func(s *stage) {
			hook := bttask.OnStart(func(bttask.Run, *probe) {})
			bttask.Task[probe](s.Plugin, "T", nil, hook, hook)
		},
		"OnStop is given twice": func(s *stage) {
			hook := bttask.OnStop(func(bttask.Run, *probe, bttask.End) {})
			bttask.Task[probe](s.Plugin, "T", nil, hook, hook)
		},
		"Outcomes is given twice":  func(s *stage) { bttask.Task[probe](s.Plugin, "T", nil, bttask.Outcomes("a"), bttask.Outcomes("b")) },
		"only a task can be ended": func(s *stage) { s.start(s.do("T", bttask.Run.Succeed)); s.step(1) },
	} {
		func() {
			defer func() { assert.Contains(t, fmt.Sprint(recover()), want) }()
			misuse(newStage(t))
		}()
	}
}
