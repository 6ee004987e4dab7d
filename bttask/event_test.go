package bttask_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

type blow struct {
	By     ecs.Entity `bt:"by"`
	Damage int        `bt:"damage"`
}

func await(event string) bp.Node { return bp.WaitUntil(bp.Event(event)) }

// tell writes the value of an expression in the trace.
func tell(expression string) bp.Node { return bp.Leaf("Say").Set("Text", bp.Expression(expression)) }

// room is a state that says its name and stays.
func room(name string, edges ...bp.Node) bp.Node {
	return bp.State(name, bp.Sequence(say(name), bp.Idle()), append(edges, bp.On(bp.Failure, name))...)
}

// eachBlow says the damage of every hit.
func eachBlow() bp.Node {
	return bp.Forever(bp.Sequence(bp.WaitUntil(bp.Event("hit").Bind("damage", "damage")), tell("damage")))
}

func (s *stage) hitAt(frame int64, hit bttask.Event[blow], damages ...int) cue {
	return cue{frame, func(s *stage) {
		for _, damage := range damages {
			hit.Raise(s.agent, blow{By: s.agent, Damage: damage})
		}
	}}
}

// withProblems runs a test in every mode, and gives it the problems that the plugin has reported.
func withProblems(t *testing.T, test func(t *testing.T, s *stage, problems *[]string)) {
	for name, mode := range map[string][]bttask.PluginOption{
		"attached": nil, "merged": {bttask.Merged()}, "detached": {bttask.Detached()}, "detached and merged": {bttask.Detached(), bttask.Merged()},
	} {
		t.Run(name, func(t *testing.T) {
			var problems []string
			note := bttask.OnProblem(func(err error) { problems = append(problems, err.Error()) })
			test(t, newStage(t, append(mode, note)...), &problems)
		})
	}
}

func TestEveryRaiseCountsInItsOrder(t *testing.T) {
	door := bp.Machine(
		room("shut", bp.When(bp.Event("enter"), "bumped"), bp.When(bp.Event("open"), "open")),
		room("open", bp.When(bp.Event("enter"), "inside")),
		room("inside"), room("bumped"))
	open, enter := raiseAt(2, "open"), raiseAt(2, "enter")
	plays(t, "in one frame", door, "0 shut | 2 open inside", open, enter)
	plays(t, "the other way round", door, "0 shut | 2 bumped", enter, open)
	plays(t, "in a pause", door, "0 shut | 5 open inside", pauseAt(1), open, raiseAt(3, "enter"), resumeAt(5))
	plays(t, "between turns", door, "0 shut | 4 open | 5 inside", paceAt(1, 4), raiseAt(4, "open"), raiseAt(5, "enter"))
	plays(t, "as the agent is spawned", door, "0 shut open inside", raiseAt(0, "open"), raiseAt(0, "enter"))
	plays(t, "for one condition", bp.WaitUntil(bp.Sequence(bp.Event("enter"), bp.Event("open"))), "2 =success", open, enter)
}

func TestAnEventRaisedOnAnAgentWhoseStartIsQueuedIsHeard(t *testing.T) {
	inEveryMode(t, func(_ *testing.T, s *stage) {
		tree := s.compile(await("go"))
		query := s.world.Query(ecs.All())
		s.Raise(s.agent, "go")
		s.MustStart(s.agent, tree, s.options...)
		query.Close()
		s.expect("0 =success")
	})
}

func TestAnEventActsOnce(t *testing.T) {
	three := bp.Sequence(await("go"), say("1"), await("go"), say("2"), await("go"))
	plays(t, "on waits in a row", three, "2 1", raiseAt(2, "go"))
	plays(t, "and so does each of several", three, "2 1 2 | 4 =success", raiseAt(2, "go"), raiseAt(2, "go"), raiseAt(4, "go"))
	plays(t, "on a looped handler", bp.Forever(bp.Sequence(await("go"), say("x"))), "2 x | 3 x x", raiseAt(2, "go"), raiseAt(3, "go"), raiseAt(3, "go"))
	plays(t, "on a looped race", bp.Forever(bp.Sequence(bp.Race(await("go"), bp.Idle()), say("x"))), "2 x", raiseAt(2, "go"))
	plays(t, "on an edge into a state that waits for it",
		orEnd(room("a", bp.When(bp.Event("press"), "b")), bp.State("b", bp.Sequence(say("b"), await("press")))),
		"0 a | 2 b | 4 =done", raiseAt(2, "press"), raiseAt(4, "press"))
	which := bp.Sequence(bp.WaitUntil(bp.Selector(bp.Event("a"), bp.Event("b"))), bp.If(bp.Event("b"), say("b"), say("a")))
	plays(t, "but the nodes after a wait can ask which it was", bp.Forever(which), "2 b a", raiseAt(2, "b"), raiseAt(2, "a"))
}

func TestAnEventIsKeptForWhoeverCouldNotListen(t *testing.T) {
	reacts := func(name string, to bp.Node) bp.Node {
		return bp.ReactiveSelector(bp.Sequence(bp.Event("hit"), say(name)), to)
	}
	plays(t, "a branch in an uninterruptible task", bp.Parallel(reacts("one", bp.Idle()), reacts("two", bp.Sequence(bp.Uninterruptible(job("A", 4)), bp.Idle()))),
		"0 +A | 2 one | 4 A:success two =success", raiseAt(2, "hit"))
	plays(t, "but not for a later wait", bp.While(since(0), bp.Sequence(bp.Uninterruptible(job("A", 4)), await("go"))),
		"0 +A | 4 A:success", raiseAt(2, "go"))
	slow := bp.Machine(room("a", bp.When(bp.Event("leave"), "b").After(3*sec)), room("b", bp.When(bp.Event("next"), "c")), room("c"),
		bp.When(bp.Event("stay"), "a"))
	plays(t, "the state that an edge's wait leads to", slow, "0 a | 4 b c", raiseAt(1, "leave"), raiseAt(2, "next"))
	plays(t, "and one can call that wait off", slow, "0 a | 3 a", raiseAt(1, "leave"), raiseAt(2, "next"), raiseAt(3, "stay"))
}

func TestASecondEventCanRestartAReaction(t *testing.T) {
	flinch := bp.ReactiveSelector(bp.Sequence(bp.Event("hit"), job("A", 3)), endless("B"))
	hits := []cue{raiseAt(1, "hit"), raiseAt(3, "hit")}
	plays(t, "not by default", flinch, "0 +B | 1 -B +A | 4 A:success =success", hits...)
	plays(t, "in a selector", flinch.Restart(), "0 +B | 1 -B +A | 3 -A +A | 6 A:success =success", hits...)
	plays(t, "in a machine", orEnd(bp.State("calm", endless("B")), bp.State("hurt", job("A", 3)), bp.When(bp.Event("hit"), "hurt").Restart()),
		"0 +B | 1 -B +A | 3 -A +A | 6 A:success =done", hits...)
}

func TestEachEventCarriesItsOwnData(t *testing.T) {
	asked := bp.Event("hit").Bind("damage", "damage").Bind("by", "by")
	for name, c := range map[string]struct {
		root bp.Node
		want string
	}{
		"to a wait":      {eachBlow(), "2 3 5 | 4 7"},
		"to a condition": {bp.Forever(bp.Sequence(asked, tell("by == self"), tell("damage"))), "2 true 3 | 3 true 5 | 4 true 7"},
		"to a guard":     {bp.ReactiveSelector(bp.Sequence(asked, bp.Expr("damage > 3"), tell("damage")), bp.Idle()), "2 5 =success"},
		"to an edge":     {orEnd(bp.State("a", bp.Sequence(tell("damage"), bp.Idle()), bp.When(asked, "a"))), "0 0 | 2 3 5 | 4 7"},
	} {
		t.Run(name, func(t *testing.T) {
			inEveryMode(t, func(_ *testing.T, s *stage) {
				hit := bttask.EventOf[blow](s.Plugin, "hit")
				s.start(c.root, bp.Var("damage", 0), bp.Var("by", ecs.Entity{}))
				s.expect(c.want, s.hitAt(2, hit, 3, 5), s.hitAt(4, hit, 7))
			})
		})
	}
}

func TestAnEventHasItsOwnCopyOfAList(t *testing.T) {
	type order struct{ Route []int }
	s := newStage(t)
	march := bttask.EventOf[order](s.Plugin, "march")
	s.start(bp.Sequence(bp.WaitUntil(march.Node().Bind("Route", "route")), tell("route")), bp.Var("route", []int{}))
	route := []int{1, 2}
	march.Raise(s.agent, order{route})
	route[0] = 9
	s.expect("0 [1 2] =success")
}

func TestATreeRaisesAnEventOnTheAgentThatAKeyNames(t *testing.T) {
	inEveryMode(t, func(t *testing.T, s *stage) {
		bttask.EventOf[blow](s.Plugin, "hit")
		victim := s.spawn(s.compile(eachBlow(), bp.Var("damage", 0)))
		strike := bp.Raise("hit").Bind("on", "target").Set("damage", bp.Expression("2 * strength"))
		tree := s.compile(bp.Sequence(strike, bp.Wait(3*sec), strike), bp.Var("target", ecs.Entity{}), bp.Var("strength", 4))
		s.MustStart(s.agent, tree, append(s.options, bttask.Var("target", victim))...)
		s.expect("1 8 | 3 =failure", cue{2, func(s *stage) { s.Remove(victim) }})
		assert.Zero(t, s.Dropped("hit"))
	})
	plays(t, "or on its own", bp.Sequence(bp.Raise("e"), await("e")), "1 =success")
}

func TestAnEventThatNobodyTakesIsDroppedUnlessItLasts(t *testing.T) {
	for _, c := range []struct {
		options []bttask.EventOption
		want    string
		dropped int
	}{
		{nil, "", 1},
		{[]bttask.EventOption{bttask.Lasts(2 * sec)}, "", 1},
		{[]bttask.EventOption{bttask.Lasts(3 * sec)}, "3 =success", 0},
	} {
		inEveryMode(t, func(t *testing.T, s *stage) {
			bttask.EventOf[struct{}](s.Plugin, "jump", c.options...)
			s.start(bp.Sequence(bp.Wait(3*sec), await("jump")))
			s.expect(c.want, raiseAt(1, "jump"))
			assert.Equal(t, c.dropped, s.Dropped("jump"))
		})
	}
}

func TestAFullQueueIsReportedForEachEventThatItDrops(t *testing.T) {
	withProblems(t, func(t *testing.T, s *stage, problems *[]string) {
		hit := bttask.EventOf[blow](s.Plugin, "hit")
		s.start(bp.Parallel(eachBlow(), await("late")), bp.Var("damage", 0))
		damages := make([]int, 260)
		for i := range damages {
			damages[i] = i
		}
		s.expect("1 "+strings.Trim(fmt.Sprint(damages[:256]), "[]"), s.hitAt(1, hit, damages...), raiseAt(1, "late"))
		assert.Equal(t, 4, s.Dropped("hit"))
		assert.Equal(t, []string{
			`the event "hit" was dropped, since agent 1 has 256 waiting`,
			`the event "late" was dropped, since agent 1 has 256 waiting`,
		}, *problems)
	})
}

func TestAnEventRaisedThroughoutAPauseCrowdsOutNoOther(t *testing.T) {
	withProblems(t, func(t *testing.T, s *stage, problems *[]string) {
		count := bp.Forever(bp.Sequence(await("noise"), bp.Assign("heard", bp.Expression("heard + 1"))))
		s.start(bp.Race(count, bp.Sequence(await("go"), tell("heard"))), bp.Var("heard", 0))
		cues := append(slices.Repeat([]cue{raiseAt(2, "noise")}, 1000), pauseAt(1), raiseAt(3, "go"), resumeAt(4))
		s.expect("4 64 =success", cues...)
		assert.Equal(t, 1000-64, s.Dropped("noise"))
		assert.Empty(t, *problems)
	})
}

func TestAMisspeltEventIsReportedOnce(t *testing.T) {
	withProblems(t, func(t *testing.T, s *stage, problems *[]string) {
		s.compile(await("wave"))
		s.start(bp.Parallel(await("alarm"), bp.Forever(bp.Sequence(bp.Raise("wave"), bp.Raise("alar")))))
		s.expect("", raiseAt(2, "alram"), raiseAt(3, "alram"))
		assert.Equal(t, []string{
			`the event "alar" was raised, but no tree asks for it; did you mean "alarm"?`,
			`the event "alram" was raised, but no tree asks for it; did you mean "alarm"?`,
		}, *problems)
	})
}

func TestMistakesWithEventsAreNamed(t *testing.T) {
	s := newStage(t)
	hit := bttask.EventOf[blow](s.Plugin, "hit")
	s.compile(await("early"))
	assert.Contains(t, panicText(t, func() { bttask.EventOf[blow](s.Plugin, "hit") }), "a name of its own")
	assert.Contains(t, panicText(t, func() { bttask.EventOf[blow](s.Plugin, "early") }), "declare it before")
	for want, node := range map[string]bp.Node{
		`there is no port "damge"; did you mean "damage"?`:                hit.Node().Bind("damge", "n"),
		`no event "hti" has been declared with data; did you mean "hit"?`: bp.Event("hti").Bind("damage", "n"),
		`port "by" has type ecs.Entity, but key "n" has type int`:         hit.Node().Bind("by", "n"),
		`port "on" has type ecs.Entity, but key "n" has type int`:         bp.Raise("hit").Bind("on", "n"),
	} {
		_, err := s.Compile(bp.NewTree("bad", node, bp.Var("n", 0)))
		assert.ErrorContains(t, err, want)
	}
}

// A carrier carries the agent of one stage on in another, which has the same trees.
type carrier func(t *testing.T, from, to *stage) *stage

var carriers = map[string]carrier{
	"save": func(t *testing.T, from, to *stage) *stage {
		data, err := from.Save()
		require.NoError(t, err)
		to.world.Reset()
		to.world.LoadEntities(new(from.world.DumpEntities()))
		require.NoError(t, to.Load(data))
		return to
	},
	"travel": func(t *testing.T, from, to *stage) *stage {
		data, err := from.Export(from.agent)
		require.NoError(t, err)
		to.step(int(from.Frame()))
		to.agent = to.world.NewEntity()
		require.NoError(t, to.Import(to.agent, data, nil))
		return to
	},
	"reload": func(t *testing.T, from, _ *stage) *stage {
		for _, tree := range from.Trees() {
			require.NoError(t, from.Reload(tree.Blueprint()))
		}
		from.trace.Reset()
		return from
	},
}

// withEachCarrier runs a test in every mode. Both stages are prepared alike; carry returns the one that goes on, with an empty trace.
func withEachCarrier(t *testing.T, prepare func(*stage), test func(t *testing.T, s *stage, carry func() *stage)) {
	for name, by := range carriers {
		t.Run(name, func(t *testing.T) {
			inEveryMode(t, func(t *testing.T, s *stage) {
				next := newStage(t)
				prepare(s)
				prepare(next)
				test(t, s, func() *stage { return by(t, s, next) })
			})
		})
	}
}

func TestEventsOnTheirWayAreCarriedOn(t *testing.T) {
	hits := map[*stage]bttask.Event[blow]{}
	withEachCarrier(t, func(s *stage) {
		hits[s] = bttask.EventOf[blow](s.Plugin, "hit")
		heldOff := bp.Sequence(bp.Event("hit").Bind("damage", "damage"), tell("-damage"), tell("by == self"), bp.Fail())
		s.compile(bp.Parallel(
			bp.Forever(bp.Sequence(bp.WaitUntil(bp.Event("hit").Bind("damage", "damage").Bind("by", "by")), tell("damage"))),
			bp.ReactiveSelector(heldOff, bp.Sequence(bp.Uninterruptible(bp.Wait(5*sec)), bp.Idle())),
		), bp.Var("damage", 0), bp.Var("by", ecs.Entity{}))
	}, func(_ *testing.T, s *stage, carry func() *stage) {
		s.MustStart(s.agent, s.Trees()[0], s.options...)
		s.step(1)
		s.hitAt(0, hits[s], 1).do(s) // kept for the second branch
		s.step(1)
		s.Pause(s.agent)
		s.hitAt(0, hits[s], 2).do(s) // queued
		s.step(1)
		s.hitAt(0, hits[s], 3).do(s) // only raised
		carry().expect("3 2 3 | 6 -1 true -2 true -3 true", resumeAt(3))
	})
}

func TestRaisingAndTakingAllocateNothing(t *testing.T) {
	inEveryMode(t, func(t *testing.T, s *stage) {
		hit := bttask.EventOf[blow](s.Plugin, "hit")
		take := bp.Sequence(bp.WaitUntil(hit.Node().Bind("damage", "damage")), bp.Assign("total", bp.Expression("total + damage")), bp.Raise("ouch"))
		flip := orEnd(bp.State("a", bp.Idle(), bp.When(bp.Event("ouch"), "b")), bp.State("b", bp.Idle(), bp.When(bp.Event("calm"), "a")))
		s.start(bp.Parallel(bp.Forever(take), flip), bp.Var("damage", 0), bp.Var("total", 0))
		frames := func() {
			for range 50 {
				hit.Raise(s.agent, blow{Damage: 1})
				hit.Raise(s.agent, blow{Damage: 2})
				s.Raise(s.agent, "calm")
				s.Update(s.world)
			}
		}
		assert.Zero(t, testing.AllocsPerRun(1, frames))
		assert.Equal(t, 2*50*3, s.variable(s.agent, "total"))
	})
}
