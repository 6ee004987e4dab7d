package bttask_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

type claim struct{ Thing string }

// claims registers a scope that refuses a thing which is held, and returns its node and what is held.
func (s *stage) claims() (claiming func(thing string, child bp.Node) bp.Node, held map[string]bool) {
	held = map[string]bool{}
	scope := bttask.Scope(s.Plugin, "Claim", func(_ bttask.Run, c *claim) bool {
		if held[c.Thing] {
			return false
		}
		held[c.Thing] = true
		s.note("[%s", c.Thing)
		return true
	}, func(_ bttask.Run, c *claim) {
		held[c.Thing] = false
		s.note("%s]", c.Thing)
	})
	return func(thing string, child bp.Node) bp.Node { return scope.Set("Thing", thing).Over(child) }, held
}

func TestTheHigherBranchGetsWhatBothClaim(t *testing.T) {
	inEveryMode(t, func(_ *testing.T, s *stage) {
		claiming, _ := s.claims()
		s.start(bp.ReactiveSelector(bp.Sequence(since(2), claiming("hands", job("A", 2))), claiming("hands", endless("B"))))
		s.expect("0 [hands +B | 2 -B hands] [hands +A | 4 A:success hands] =success")
	})
}

func TestWhatTheNewBranchSetsOnEntryStands(t *testing.T) {
	type pose struct{ Name string }
	inEveryMode(t, func(t *testing.T, s *stage) {
		animation := ""
		animate := bttask.Scope(s.Plugin, "Animate", func(_ bttask.Run, p *pose) bool { animation = p.Name; return true }, func(bttask.Run, *pose) { animation = "" })
		s.start(bp.ReactiveSelector(
			animate.Set("Name", "fight").Over(bp.Sequence(since(2), job("A", 2))),
			animate.Set("Name", "dig").Over(endless("B"))))
		var seen []string
		for range 5 {
			s.step(1)
			seen = append(seen, animation)
		}
		assert.Equal(t, []string{"dig", "dig", "fight", "fight", ""}, seen)
	})
}

func TestAHigherBranchThatCannotEnterDisturbsNothing(t *testing.T) {
	t.Run("for want of another thing", func(t *testing.T) {
		inEveryMode(t, func(_ *testing.T, s *stage) {
			claiming, held := s.claims()
			held["sword"] = true
			s.start(bp.ReactiveSelector(claiming("sword", job("A", 2)), claiming("spade", endless("B"))))
			s.expect("0 [spade +B | 6 [sword sword] -B spade] [sword +A | 8 A:success sword] =success", cue{6, func(*stage) { held["sword"] = false }})
		})
	})
	t.Run("though it has borrowed the first", func(t *testing.T) {
		inEveryMode(t, func(_ *testing.T, s *stage) {
			claiming, held := s.claims()
			held["sword"] = true
			s.start(bp.ReactiveSelector(bp.Sequence(since(1), claiming("hands", claiming("sword", job("A", 2)))), claiming("hands", job("B", 5))))
			s.expect("0 [hands +B | 5 B:success hands] =success")
		})
	})
	t.Run("or only once, if the entry fails even when the lower has let go", func(t *testing.T) {
		inEveryMode(t, func(_ *testing.T, s *stage) {
			type grip struct{}
			entries := 0
			scope := bttask.Scope(s.Plugin, "Grip", func(bttask.Run, *grip) bool { entries++; return entries == 1 || entries == 4 }, func(bttask.Run, *grip) {})
			s.start(bp.ReactiveSelector(bp.Sequence(since(2), scope.Over(job("A", 2))), scope.Over(job("B", 5))))
			s.expect("0 +B | 2 -B +B | 7 B:success =success")
		})
	})
	plays(t, "a scope of another leaf is entered once", bp.ReactiveSelector(bp.Sequence(since(2), holding("H", job("A", 1))), endless("B")),
		"0 +B | 2 [H -B +A | 3 A:success H] =success")
}

func TestAUtilityChoosesAgain(t *testing.T) {
	// Hunger scores the frame's number, against 3 for work.
	utility := func(eat bp.Node) bp.Node {
		return bp.Utility(bp.Scored(bp.Expr("now() / 1s"), eat), rated(3, holding("W", endless("B"))))
	}
	day := utility(holding("E", job("A", 2)))
	plays(t, "not by default", day, "0 [W +B")
	plays(t, "at each think, and the running child wins a tie", day.Margin(0), "0 [W +B | 4 -B W] [E +A | 6 A:success E] =success")
	plays(t, "beyond a margin", day.Margin(2), "0 [W +B | 6 -B W] [E +A | 8 A:success E] =success")
	plays(t, "at an interval", day.Every(5*sec), "0 [W +B | 5 -B W] [E +A | 7 A:success E] =success")
	plays(t, "with both", day.Every(4*sec).Margin(2), "0 [W +B | 8 -B W] [E +A | 10 A:success E] =success")
	plays(t, "but not a child whose conditions fail", utility(bp.Sequence(since(7), job("A", 1))).Margin(0), "0 [W +B | 7 -B W] +A | 8 A:success =success")
	plays(t, "nor one that has failed", utility(failing("A", 1)).Margin(0), "0 [W +B | 4 -B W] +A | 5 A:failure [W +B")

	wavering := bp.Utility(bp.Scored(bp.Expr("3 + now() % 2s / 1s"), endless("A")), rated(3.5, endless("B")))
	plays(t, "without dithering", wavering.Margin(1), "0 +B")
}

func TestASwitchChoosesByAKey(t *testing.T) {
	phase := bp.Expression("int(now() / 2s)")
	choice := bp.Switch(phase, bp.Case(0, holding("H", job("A", 7))), bp.Case(1, endless("B")), job("C", 1))
	plays(t, "once", choice, "0 [H +A | 7 A:success H] =success")
	plays(t, "again at each think", choice.Reactive(), "0 [H +A | 2 -A H] +B | 4 -B +C | 5 C:success =success")
	plays(t, "again at an interval", choice.Every(3*sec), "0 [H +A | 3 -A H] +B | 6 -B +C | 7 C:success =success")
	plays(t, "and fails without a default", bp.Switch(phase, bp.Case(0, endless("A"))).Reactive(), "0 +A | 2 -A =failure")
	plays(t, "or if the key has no value", bp.Switch(bp.Expression("1 % 0"), say("default")), "0 =failure")
}

func TestAFailureCanSayWhy(t *testing.T) {
	type attempt struct {
		Obstacle string `bt:"obstacle,out"`
	}
	reasons := bttask.Failures("blocked", "tired")
	leaves := map[string]func(*stage) bp.Node{
		"a task": func(s *stage) bp.Node {
			return bttask.Task(s.Plugin, "Try", func(tasks bttask.Running[attempt]) {
				for run, a := range tasks.All() {
					a.Obstacle = "door"
					run.End("blocked")
				}
			}, reasons)
		},
		"an action": func(s *stage) bp.Node {
			return bttask.ActionWith(s.Plugin, "Try", func(run bttask.Run, a *attempt) bool { a.Obstacle = "door"; return run.Refuse("blocked") }, reasons)
		},
		"a scope": func(s *stage) bp.Node {
			enter := func(run bttask.Run, a *attempt) bool { a.Obstacle = "door"; return run.Refuse("blocked") }
			return bttask.Scope(s.Plugin, "Try", enter, func(bttask.Run, *attempt) {}, reasons).Over(say("inside"))
		},
	}
	edges := func(try bp.Node, on ...bp.Outcome) bp.Node {
		state, machine := bp.State("try", bp.Sequence(try), bp.On(bp.Success, "try")), []bp.Node{}
		for _, outcome := range on {
			state.Children = append(state.Children, bp.On(outcome, string(outcome)))
			machine = append(machine, bp.Final(string(outcome), "by "+outcome))
		}
		return bp.Machine(append([]bp.Node{state}, machine...)...)
	}
	for want, over := range map[bp.Outcome]func(bp.Node) bp.Node{
		"blocked":    func(try bp.Node) bp.Node { return bp.Sequence(try, say("no")) },
		bp.Success:   func(try bp.Node) bp.Node { return bp.Selector(try, bp.Succeed()) },
		"by blocked": func(try bp.Node) bp.Node { return edges(try, "tired", "blocked", bp.Failure) },
		"by failure": func(try bp.Node) bp.Node { return edges(try, "tired", bp.Failure) },
	} {
		for name, leaf := range leaves {
			t.Run(name+" "+string(want), func(t *testing.T) {
				inEveryMode(t, func(t *testing.T, s *stage) {
					s.start(over(leaf(s).Bind("obstacle", "obstacle")), bp.Var("obstacle", ""))
					s.step(2)
					outcome, _ := s.Result(s.agent)
					assert.Equal(t, want, outcome)
					assert.Equal(t, "door", s.variable(s.agent, "obstacle"))
				})
			})
		}
	}
}

func TestAScopeLearnsHowItsChildEnded(t *testing.T) {
	inEveryMode(t, func(_ *testing.T, s *stage) {
		refuse := bttask.Action(s.Plugin, "Refuse", func(run bttask.Run) bool { return run.Refuse("blocked") }, bttask.Failures("blocked"))
		scope := bttask.Scope(s.Plugin, "Watch", func(bttask.Run, *claim) bool { return true }, func(bttask.Run, *claim) { s.note("exit") },
			bttask.OnStop(func(_ bttask.Run, _ *claim, end bttask.End) { s.note("%q/%t", end.Outcome, end.Failed()) }))
		s.start(bp.Sequence(scope.Over(bp.Succeed()), bp.Invert(scope.Over(bp.Fail())), bp.Invert(scope.Over(refuse)), bp.TimeBox(sec, scope.Over(bp.Idle()))))
		s.expect(`0 "success"/false exit "failure"/true exit "blocked"/true exit | 1 ""/false exit =success`)
	})
}

func TestAMachineWithHistoryGoesBackToWhereItWasHalted(t *testing.T) {
	chores := func(wait bp.Node) bp.Node { return orEnd(bp.State("a", job("A", 1), wait), bp.State("b", job("B", 3))) }
	interrupted := func(machine bp.Node) bp.Node {
		return bp.Repeat(2, bp.ReactiveSelector(bp.Sequence(bp.Event("e"), bp.Wait(sec), bp.Fail()), machine))
	}
	next, e := bp.On(bp.Success, "b"), raiseAt(2, "e")
	plays(t, "not by default", interrupted(chores(next)),
		"0 +A | 1 A:success +B | 2 -B | 3 +A | 4 A:success +B | 7 B:success +A | 8 A:success +B | 11 B:success =success", e)
	plays(t, "and forgets that when it ends", interrupted(chores(next).History()),
		"0 +A | 1 A:success +B | 2 -B | 3 +B | 6 B:success +A | 7 A:success +B | 10 B:success =success", e)
	plays(t, "or to where it was going", interrupted(chores(next.After(9*sec)).History()), "0 +A | 1 A:success | 3 +B | 6 B:success +A | 7 A:success", e)
}
