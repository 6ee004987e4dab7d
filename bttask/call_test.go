package bttask_test

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

func (s *stage) install(trees ...*bp.Tree) {
	s.t.Helper()
	require.NoError(s.t, s.Install(trees...))
}

func running(name string) bp.Node { return bp.Run("").Set("run", name) }

func TestRunCallsTheTreeThatAKeyNames(t *testing.T) {
	inEveryMode(t, func(_ *testing.T, s *stage) {
		earn := bp.Assign("pay", bp.Expression("pay + rate"))
		variables := []bp.Variable{bp.Var("pay", 0), bp.Var("rate", 1)}
		s.install(bp.NewTree("dig", bp.Sequence(holding("H", job("A", 2)), earn), variables...), bp.NewTree("rob", bp.Sequence(earn, endless("B")), variables...))
		work := bp.Sequence(bp.TimeBox(3*sec, bp.Run("job").Bind("pay", "purse").Set("rate", 5)), tell("purse"))
		s.start(bp.ForEach([]string{"dig", "rob", "dig"}, "job", work), bp.Var("job", ""), bp.Var("purse", 10))
		s.expect("0 [H +A | 2 A:success H] 15 +B | 5 -B 15 [H +A | 7 A:success H] 20 =success")
		s.assertNothingIsLeft()
	})
}

func TestACalledTreeHearsEventsAndKeepsItsOutcome(t *testing.T) {
	inEveryMode(t, func(_ *testing.T, s *stage) {
		s.start(bp.Sequence(bp.Wait(2*sec), running("late"), await("go")))
		later := cue{1, func(s *stage) { s.install(bp.NewTree("late", bp.Sequence(await("news"), say("news"), await("go")))) }}
		s.expect("3 news | 5 =success", later, raiseAt(3, "news"), raiseAt(4, "go"), raiseAt(5, "go"))
	})
	inEveryMode(t, func(_ *testing.T, s *stage) {
		s.install(bp.NewTree("fork", job("A", 1, "left")))
		s.start(bp.Machine(bp.State("a", running("fork"), bp.On("left", "end"), bp.On(bp.AnyOutcome, "a")), bp.Final("end", "done")))
		s.expect("0 +A | 1 A:left =done")
	})
}

func TestATreeThatCannotBeRunFailsTheNodeAndIsReportedOnce(t *testing.T) {
	type errand struct{}
	for want, call := range map[string]bp.Node{
		`cannot run tree "dgi": there is none of that name; did you mean "dig"?`:  running("dgi"),
		`cannot run tree "dig": it has no variable "dept"; did you mean "depth"?`: running("dig").Set("dept", 1),
		`its variable "depth" has type int: it is given a string`:                 running("dig").Bind("depth", "text"),
		`its variable "depth" has type int: `:                                     running("dig").Set("depth", 1.5),
		`this external task would run on a sub-entity`:                            running("outside"),
	} {
		withProblems(t, func(t *testing.T, s *stage, problems *[]string) {
			s.install(bp.NewTree("dig", endless("A"), bp.Var("depth", 0)), bp.NewTree("outside", bttask.External[errand](s.Plugin, "Errand")))
			s.start(bp.Retry(3, call), bp.Var("text", ""))
			s.expect("2 =failure")
			if assert.Len(t, *problems, 1) {
				assert.Contains(t, (*problems)[0], want)
			}
		})
	}
}

func TestRecursionHasALimit(t *testing.T) {
	deeper := running("down").Set("depth", bp.Expression("depth + 1"))
	withProblems(t, func(t *testing.T, s *stage, problems *[]string) {
		s.install(bp.NewTree("down", bp.Selector(deeper, bp.Sequence(tell("depth"), job("A", 1))), bp.Var("depth", 0)))
		s.MustStart(s.agent, s.Tree("down"))
		s.expect("0 16 +A | 1 A:success =success")
		assert.Len(t, *problems, 1)
		s.assertNothingIsLeft()
	})
	withProblems(t, func(t *testing.T, s *stage, problems *[]string) {
		calls := -1
		count := s.do("Count", func(bttask.Run) { calls++ })
		s.install(bp.NewTree("down", bp.Sequence(count, bp.Selector(deeper, deeper, deeper)), bp.Var("depth", 0)))
		s.MustStart(s.agent, s.Tree("down"))
		s.expect("0 =failure")
		assert.Equal(t, 1000, calls)
		assert.Contains(t, (*problems)[0], "an agent may be 16 such calls deep, and make 1000 in one think")
	})
}

func TestAnAgentIsCarriedOnInsideACall(t *testing.T) {
	withEachCarrier(t, func(s *stage) {
		s.install(
			bp.NewTree("main", bp.Sequence(running("outer").Bind("n", "n"), tell("n")), bp.Var("n", 1)),
			bp.NewTree("outer", bp.Parallel(running("inner").Bind("n", "n"), bp.Sequence(bp.Wait(3*sec), tell("-n"))), bp.Var("n", 0)),
			bp.NewTree("inner", bp.Repeat(2, bp.Sequence(bp.Assign("n", bp.Expression("n * 3")), bp.Wait(4*sec), tell("n"))), bp.Var("n", 0)))
	}, func(_ *testing.T, s *stage, carry func() *stage) {
		s.MustStart(s.agent, s.Tree("main"), s.options...)
		s.step(2)
		carry().expect("3 -1 | 4 3 | 8 9 9 =success")
	})
}

func TestAnEditReachesAnAgentInsideACall(t *testing.T) {
	for name, c := range map[string]struct {
		edit *bp.Tree
		want string
	}{
		"after the cursor": {bp.NewTree("job", bp.Sequence(job("A", 3), tell("n * 2")), bp.Var("n", 0)), "0 +A | 3 A:success 8 4 =success"},
		"at the cursor":    {bp.NewTree("job", bp.Sequence(job("B", 1), tell("n")), bp.Var("n", 0)), "0 +A | 1 -A +B | 2 B:success 4 4 =success"},
		"of the signature": {bp.NewTree("job", bp.Sequence(job("A", 3), bp.Assign("n", "x")), bp.Var("n", "")), "0 +A | 3 A:success =failure"},
	} {
		t.Run(name, func(t *testing.T) {
			withProblems(t, func(t *testing.T, s *stage, problems *[]string) {
				s.install(bp.NewTree("job", bp.Sequence(job("A", 3), tell("n")), bp.Var("n", 0)))
				s.start(bp.Sequence(running("job").Bind("n", "n"), tell("n")), bp.Var("n", 4))
				s.expect(c.want, cue{1, func(s *stage) { s.install(c.edit) }})
				assert.Equal(t, name == "of the signature", len(*problems) == 1)
			})
		})
	}
}

func TestInstallTakesAllTreesOrNone(t *testing.T) {
	byName := func(name string) bp.Node { return bp.Node{Kind: bp.KindSubtree, Name: name} }
	s := newStage(t)
	s.install(bp.NewTree("main", bp.Sequence(bp.Wait(2*sec), byName("greet"))), bp.NewTree("greet", say("hello")))
	s.MustStart(s.agent, s.Tree("main"))

	err := s.Install(bp.NewTree("greet", say("hi")), bp.NewTree("new", say("new")), bp.NewTree("bad", bp.Leaf("Sya")))
	assert.ErrorContains(t, err, `did you mean "Say"?`)
	assert.ErrorContains(t, s.Install(bp.NewTree("new", say("a")), bp.NewTree("new", say("b"))), `a second tree is named "new"`)
	assert.ErrorContains(t, s.Install(bp.NewTree("greet", byName("main"))), "in a cycle")
	assert.Nil(t, s.Tree("new"))
	s.expect("2 hello =success")

	s.install(bp.NewTree("greet", byName("new")), bp.NewTree("new", say("new")))
	s.MustStart(s.agent, s.Tree("main"))
	s.step(3)
	assert.Equal(t, "2 hello =success | 14 new =success", s.traced())
}

func TestAFileCallsATreeThatWasBuiltInGo(t *testing.T) {
	inEveryMode(t, func(t *testing.T, s *stage) {
		s.install(bp.NewTree("double", bp.Sequence(job("A", 1), bp.Assign("n", bp.Expression("2 * n"))), bp.Var("n", 0)))
		file, err := bp.Load(fstest.MapFS{"main.json": {Data: []byte(`{"version": 1, "name": "main", "variables": [{"name": "count", "initial": 3}], "root": {"sequence": [
			{"subtree": "double", "ports": {"n": "{count}"}},
			{"run": "double", "ports": {"n": "{count}"}},
			{"action": "Say", "ports": {"Text": {"$expr": "count + 1"}}}
		]}}`)}}, "main.json")
		require.NoError(t, err)
		s.MustStart(s.agent, s.MustCompile(file), s.options...)
		s.expect("0 +A | 1 A:success +A | 2 A:success 13 =success")
	})
}
