package bttask_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

func TestCountingOnlySuccess(t *testing.T) {
	thirdTime := job("A", 1, bp.Failure, bp.Failure, bp.Success)
	plays(t, "a cooldown", bp.Forever(bp.Cooldown(7*sec, thirdTime).OnSuccess()), "0 +A | 1 A:failure +A | 2 A:failure +A | 3 A:success | 10 +A | 11 A:success")
	plays(t, "a limit", bp.Forever(bp.Limit(1, thirdTime).OnSuccess()), "0 +A | 1 A:failure +A | 2 A:failure +A | 3 A:success")
	plays(t, "a halt is none", bp.Repeat(2, bp.TimeBox(sec, bp.Cooldown(7*sec, endless("A")).OnSuccess())), "0 +A | 1 -A +A | 2 -A =success")
}

func TestResettingACooldownOrLimit(t *testing.T) {
	for name, once := range map[string]bp.Node{"cooldown": bp.Cooldown(99*sec, say("x")), "limit": bp.Limit(1, say("x"))} {
		again := bp.Forever(once.WithID("once"))
		plays(t, name+" from the tree", bp.Parallel(bp.Sequence(bp.Wait(4*sec), bp.Reset("once")), again), "0 x | 4 x")
		plays(t, name+" from Go", again, "0 x | 4 x", cue{4, func(s *stage) { s.Reset(s.agent, "once") }})
		call := bp.Call(bp.NewTree("callee", again)).WithID("call")
		plays(t, name+" in a subtree", call, "0 x | 4 x", cue{4, func(s *stage) { s.Reset(s.agent, "call/once") }})
	}
	assert.Equal(t, []string{`t/sequence/onse[1]: no node of this tree has the ID "onse"; did you mean "once"?`},
		problemsOf(t, bp.Sequence(bp.Limit(1, bp.Idle()).WithID("once"), bp.Reset("onse"))))
}

func TestAMistakenResetFromGoIsAProblem(t *testing.T) {
	withProblems(t, func(t *testing.T, s *stage, problems *[]string) {
		s.start(endless("A").WithID("work"))
		s.Reset(s.agent, "wrok")
		s.Reset(s.agent, "work")
		s.expect("0 +A")
		if assert.Len(t, *problems, 2) {
			assert.Contains(t, (*problems)[0], `did you mean "work"?`)
			assert.Contains(t, (*problems)[1], "is not a cooldown or a limit")
		}
	})
}

func TestNodesShareACooldownOrLimitThroughAKey(t *testing.T) {
	inEveryMode(t, func(_ *testing.T, s *stage) {
		short, long := bp.Cooldown(2*sec, say("short")).SharedBy("ready"), bp.Cooldown(4*sec, say("long")).SharedBy("ready")
		s.start(bp.Forever(bp.Selector(bp.Sequence(before(3), short), long)), bp.Var("ready", 0*sec))
		s.expect("0 short | 2 short | 4 long | 8 long")
	})
	inEveryMode(t, func(_ *testing.T, s *stage) {
		s.start(bp.Forever(bp.Sequence(bp.Limit(3, say("a")).SharedBy("used"), bp.Limit(3, say("b")).SharedBy("used"))), bp.Var("used", uint8(0)))
		s.expect("0 a b | 1 a")
	})
}

func TestASquadSharesACooldownThoughOneOfItWasPaused(t *testing.T) {
	inEveryMode(t, func(_ *testing.T, st *stage) {
		s := newTroop(st)
		tree := s.start(bp.Forever(bp.Cooldown(4*sec, tell("name")).SharedBy("Trooper.Squad.Briefing.ReadyAt")), bp.Var("name", "first"))
		second := s.world.NewEntity()
		bttask.Access[Trooper](s.Plugin).Set(second, Trooper{s.squad})
		s.MustStart(second, tree, bttask.Var("name", "second"))
		s.expect("0 first | 4 second | 8 first", pauseAt(1), resumeAt(6))
	})
}
