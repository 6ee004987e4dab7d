package bttest

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	bp "github.com/archebt/arche-bt/blueprint"
)

func action(name string) bp.Node { return bp.Node{Kind: bp.KindAction, Name: name} }

func untyped(names ...string) (variables []bp.Variable) {
	for _, name := range names {
		variables = append(variables, bp.Variable{Name: name})
	}
	return variables
}

// complaints returns the warnings and the error of a whole run.
func complaints(t *testing.T, script string, root bp.Node, variables ...bp.Variable) string {
	t.Helper()
	s := prepare(t, bp.NewTree("t", root, variables...), script)
	_ = slices.Collect(s.Frames())
	if s.Err() != nil {
		return s.Err().Error()
	}
	return s.Warnings().Error()
}

func TestExpressionsAreEvaluatedOverVariables(t *testing.T) {
	count := bp.UntilFailure(bp.Expr("n < 2*most"), bp.Assign("n", bp.Expression("n + 1")), bp.Leaf("A"))
	assert.Equal(t, "A@0 A@1 A@2 A@3 success", play(t, `{}`, count, bp.Var("n", 0), bp.Var("most", 2)))
	assert.Empty(t, complaints(t, `{}`, count, bp.Var("n", 0), bp.Var("most", 2)))
	assert.Equal(t, "A@0 success", play(t, `{"conditions": {"n < 2*most": "10"}}`, count, bp.Var("n", 0), bp.Var("most", 2)))

	tree := bp.NewTree("t", bp.Sequence(bp.Repeat(0, action("A")).Bind("count", "Tries").Set("eager", true), bp.Expr("Tries == 2")))
	tree.Constants = []*bp.Constants{{Values: map[string]any{"Tries": 2}}}
	assert.Equal(t, `[{"frame":0,"did":["A","A"],"running":[],"status":"success"}]`, traceOf(t, prepare(t, tree, `{}`)))
}

func TestExpressionsThatNeedTheGame(t *testing.T) {
	flee := bp.ReactiveIf(bp.Expr("Vitals.HP < 0.3*Vitals.Max"), bp.Leaf("Flee"), bp.Leaf("Work"))
	assert.Equal(t, "Flee@0 success", play(t, `{}`, flee))
	assert.Contains(t, complaints(t, `{}`, flee), `"Vitals.HP < 0.3*Vitals.Max" is an unscripted condition: column 1: "Vitals" is neither`)
	assert.Contains(t, complaints(t, `{}`, bp.Expr("hpp < 3"), bp.Var("hp", 1)), `did you mean "hp"?`)

	const wounded = `{"tasks": {"Work": ["S9"]}, "values": {"0": {"Vitals.HP": 50, "Vitals.Max": 100}, "2": {"Vitals.HP": 10}}}`
	for _, root := range []bp.Node{flee, bp.Call(bp.NewTree("outer", bp.Call(bp.NewTree("inner", flee))))} {
		assert.Equal(t, "Work@0 Work@0 Flee@2 success", play(t, wounded, root))
		assert.Empty(t, complaints(t, wounded, root))
	}

	choice := bp.Utility(bp.Scored(bp.Expr("0.5"), bp.Leaf("Rest")), bp.Scored(bp.Expr("curve(Needs.Food)"), bp.Leaf("Eat"))).Margin(0.1)
	assert.Equal(t, "Eat@0 success", play(t, `{}`, choice))
	assert.Equal(t, "Rest@0 Rest@0 Eat@2 success", play(t, `{"tasks": {"Rest": ["S9"]}, "scores": {"curve(Needs.Food)": [0, 0.55, 0.7, 0.7]}}`, choice))
	assert.Equal(t, "success", play(t, `{}`, bp.Wait(0).Set("duration", bp.Expression("Stats.Rest * 2"))))
}

func TestValues(t *testing.T) {
	hit := bp.WaitUntil(bp.Expr("target.Vitals.HP <= 0"))
	assert.Equal(t, " success", play(t, `{"values": {"0": {"target.Vitals.HP": 3}, "1": {"target.Vitals.HP": 0}}}`, hit, bp.Variable{Name: "target", Type: "ecs.Entity"}))
	assert.Equal(t, "  success", play(t, `{"values": {"0": {"Stats.Rest": "30ms"}}}`, bp.Wait(time.Hour).Bind("duration", "Stats.Rest")))
	assert.Equal(t, "  success", play(t, `{"values": {"2": {"n": 5}}}`, bp.WaitUntil(bp.Expr("n > 4")), untyped("n")...))
	assert.Contains(t, complaints(t, `{"values": {"0": {"n": "many"}}}`, bp.Idle(), bp.Var("n", 1)), `in frame 0, "n" has type int`)
	assert.Contains(t, complaints(t, `{"values": {"0": {"cuont": 1}}}`, bp.Succeed(), bp.Var("count", 1)), `"cuont", which nothing reads; did you mean "count"?`)
}

func TestSwitchAndForEach(t *testing.T) {
	modes := bp.Switch(bp.Key("mode"), bp.Case("dig", bp.Leaf("Dig")), bp.Case("eat", bp.Leaf("Eat")), bp.Leaf("Rest"))
	assert.Equal(t, "Dig@0 Eat@1 Rest@2 success", play(t, `{}`, bp.ForEach([]any{"dig", "eat", "other"}, "mode", modes), untyped("mode")...))
	assert.Equal(t, "Eat@0 success", play(t, `{"values": {"0": {"Plan.Steps": ["eat"]}}}`, bp.ForEach(bp.Key("Plan.Steps"), "mode", modes), untyped("mode")...))
	assert.Equal(t, "success", play(t, `{}`, bp.ForEach(bp.Key("Route.Points"), "point", bp.Leaf("Go")), untyped("point")...))

	visit := bp.NewTree("visit", bp.Sequence(bp.ForEach(bp.Key("list"), "item", bp.Leaf("Go")), bp.Expr("n == 2")), bp.Variable{Name: "list"}, bp.Variable{Name: "item"}, bp.Var("n", 1))
	assert.Equal(t, "success", play(t, `{}`, bp.Call(visit).Bind("list", "Route.Points").Set("n", 2)), "the call keeps its other arguments")

	enum := bp.Switch(bp.Key("Mood.Kind"), bp.Case(bp.Key("Angry"), bp.Leaf("Fight")), bp.Leaf("Rest")).Reactive()
	assert.Equal(t, "Rest@0 success", play(t, `{}`, enum))
	assert.Equal(t, "Rest@0 Fight@1 success", play(t, `{"values": {"1": {"Mood.Kind": "Angry"}}}`, enum))
	assert.Contains(t, complaints(t, `{}`, enum.Bind("switch", "n"), bp.Var("n", 1)), "the switch node matches no case")
}

func TestRun(t *testing.T) {
	tree := bp.NewTree("t", bp.Sequence(bp.Run("job").Bind("n", "n"), bp.Expr("n == 2")), bp.Var("job", "dig"), bp.Var("n", 1))
	tree.Subtrees = []*bp.Tree{bp.NewTree("dig", bp.Sequence(bp.Leaf("Dig"), bp.Assign("n", bp.Expression("n * 2"))), bp.Var("n", 0))}
	assert.Equal(t, `[{"frame":0,"did":[],"running":["Dig@0"],"status":"running"},{"frame":1,"did":[],"running":[],"status":"success"}]`,
		traceOf(t, prepare(t, tree, `{}`)))

	s := prepare(t, tree, `{"values": {"0": {"job": "dog"}}}`)
	assert.Contains(t, traceOf(t, s), `"failure"`)
	assert.ErrorContains(t, s.Warnings(), `cannot run tree "dog": there is none of that name; did you mean "dig"?`)

	tree.Root = bp.Run("job").Bind("n", "Stats.Count")
	assert.Contains(t, traceOf(t, prepare(t, tree, `{"values": {"0": {"job": "dig"}}}`)), "Dig@0")

	tree.Subtrees = append(tree.Subtrees, bp.NewTree("eat", bp.Expr("Needs.Food > 0")))
	for job, want := range map[string]int{"dig": 0, "eat": 1} {
		s = prepare(t, tree, `{"values": {"0": {"job": "`+job+`"}}}`)
		traceOf(t, s)
		assert.Len(t, s.Warnings(), want, "only the trees that ran are warned of")
	}

	assert.Equal(t, "Station.Job@0 success", play(t, `{}`, bp.Run("Station.Job")))
	assert.Equal(t, "job@0 failure", play(t, `{"tasks": {"job": ["F1"]}}`, bp.Run("job"), untyped("job")...))
}

func TestScriptedEvents(t *testing.T) {
	door := bp.Machine(
		bp.State("shut", bp.Idle(), bp.When(bp.Event("open"), "ajar")),
		bp.State("ajar", bp.Idle(), bp.When(bp.Event("enter"), "inside")),
		bp.Final("inside", "inside"))
	assert.Equal(t, "  inside", play(t, `{"events": {"2": ["open", "enter"]}}`, door))
	assert.Equal(t, "   running", play(t, `{"frames": 4, "events": {"2": ["enter", "open"]}}`, door))
	assert.Contains(t, complaints(t, `{"events": {"2": ["opne"]}}`, door), `no tree asks for it; did you mean "open"?`)
}

func TestEventsWithData(t *testing.T) {
	count := bp.Sequence(bp.Repeat(2, bp.Sequence(
		bp.WaitUntil(bp.Event("hit").Bind("damage", "damage")), bp.Assign("hp", bp.Expression("hp - damage")))), bp.Expr("hp == 3"))
	hit := func(ports string) string { return `{"event": "hit", "ports": {` + ports + `}}` }
	hits := `{"events": {"1": [` + hit(`"damage": 3`) + `, ` + hit(`"damage": 4`) + `]}}`
	assert.Equal(t, " success", play(t, hits, count, bp.Var("hp", 10), bp.Var("damage", 0)))
	assert.Equal(t, " success", play(t, hits, count, bp.Var("hp", 10.0), bp.Variable{Name: "damage"}))
	assert.Empty(t, complaints(t, hits, count, bp.Var("hp", 10.0), bp.Variable{Name: "damage"}))
	for ports, want := range map[string]string{`"damge": 3`: `did you mean "damage"?`, `"damage": "lots"`: `the data of the event "hit" does not fit`} {
		assert.Contains(t, complaints(t, `{"events": {"1": [`+hit(ports)+`]}}`, count, bp.Var("hp", 10), bp.Var("damage", 0)), want)
	}

	echo := bp.Sequence(bp.Raise("hit").Set("damage", bp.Expression("1 + 2")), bp.WaitUntil(bp.Event("hit").Bind("damage", "n")), bp.Expr("n == 3"))
	assert.Equal(t, " success", play(t, `{}`, echo, untyped("n")...))
	assert.Empty(t, complaints(t, `{}`, echo, untyped("n")...))
	assert.Equal(t, "raise hitsuccess", play(t, `{}`, bp.Raise("hit").Bind("on", "target").Set("damage", 2), untyped("target")...))
}

func TestNamedFailures(t *testing.T) {
	const blocked = `{"failures": ["blocked"], "tasks": {"Go": ["blocked:1"]}}`
	assert.Equal(t, "Go@0 Dig@1 success", play(t, blocked, bp.Selector(bp.Leaf("Go"), bp.Leaf("Dig"))))

	machine := func(body bp.Node) bp.Node {
		return bp.Machine(bp.State("go", body, bp.On("blocked", "stuck"), bp.On(bp.AnyOutcome, "there")), bp.Final("stuck", "stuck"), bp.Final("there", "there"))
	}
	assert.Equal(t, "Go@0 stuck", play(t, blocked, machine(bp.Leaf("Go"))))
	assert.Equal(t, "Gostuck", play(t, `{"actions": {"Go": ["blocked"]}}`, machine(bp.Leaf("Go"))))
	assert.Equal(t, "stuck", play(t, `{"conditions": {"Go": ["blocked"]}}`, machine(bp.Leaf("Go"))))
	assert.Equal(t, "stuck", play(t, `{"conditions": {"Hold": ["blocked"]}}`, machine(bp.Leaf("Hold").Over(bp.Idle()))))
	assert.Equal(t, "Gothere", play(t, `{}`, machine(action("Go"))))
}

func TestStandInsForControlNodes(t *testing.T) {
	own := bp.Leaf("TakeTurns").Over(bp.Leaf("A"), bp.Leaf("B"))
	assert.Equal(t, "A@0 B@1 success", play(t, `{}`, own))
	assert.Contains(t, complaints(t, `{}`, own), `a sequence stands in for control node "TakeTurns"`)
	assert.Equal(t, "A@0 success", play(t, `{"controls": {"TakeTurns": "selector"}}`, own))
	assert.Empty(t, complaints(t, `{"controls": {"TakeTurns": "selector"}}`, own))
	assert.Equal(t, "A@0 A@1 success", play(t, `{"controls": {"Twice": {"repeat": 2}}}`, bp.Leaf("Twice").Over(bp.Leaf("A"))))

	script := &Script{}
	script.Control("TakeTurns", bp.Invert(bp.Idle()))
	_, err := Simulate(bp.NewTree("t", own), script)
	assert.ErrorContains(t, err, "invert takes exactly 1, but has 2 children")
}

func TestUnscriptedLeavesDoNotThrash(t *testing.T) {
	assert.Equal(t, "Walk@0 success", play(t, `{}`, bp.ReactiveSequence(bp.Leaf("Safe"), bp.Leaf("Walk"))))
	assert.Equal(t, "Walk@0 success", play(t, `{}`, bp.ReactiveSelector(bp.Sequence(bp.Invert(bp.Leaf("Safe")), bp.Leaf("Flee")), bp.Leaf("Walk"))))
	assert.Equal(t, "Flee@0 success", play(t, `{"conditions": {"Sees": "1"}}`, bp.ReactiveSelector(bp.Sequence(bp.Leaf("Sees"), bp.Leaf("Flee")), bp.Leaf("Walk"))))
}

func TestNamesInCapitalsAreDistinctNumbers(t *testing.T) {
	lights := bp.Sequence(
		bp.Assign("light", bp.Key("RED")), bp.Expr("light == RED && light != GREEN"),
		bp.Switch(bp.Key("light"), bp.Case(bp.Key("GREEN"), bp.Leaf("Go")), bp.Case(bp.Key("RED"), bp.Leaf("Stop"))))
	assert.Equal(t, "Stop@0 success", play(t, `{}`, lights, untyped("light")...))
	assert.Empty(t, complaints(t, `{}`, lights, untyped("light")...))
	assert.Equal(t, "failure", play(t, `{"values": {"0": {"RED": 7, "GREEN": 7}}}`, lights, untyped("light")...))

	green := bp.Sequence(bp.Expr("light == RED"), bp.WaitUntil(bp.Expr("light == GREEN")), bp.Leaf("Go"))
	assert.Equal(t, "  Go@2 success", play(t, `{"values": {"0": {"light": "RED"}, "2": {"light": "GREEN"}}}`, green, bp.Var("light", 0)))
}
