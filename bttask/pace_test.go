package bttask_test

import (
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

func paceAt(frame int64, pace int) cue {
	return cue{frame, func(s *stage) { s.SetPace(s.agent, pace) }}
}

func TestPause(t *testing.T) {
	for3 := []cue{pauseAt(1), resumeAt(4)}
	plays(t, "stops tasks, without hooks", job("A", 3), "0 +A | 6 A:success =success", for3...)
	plays(t, "holds a result", job("A", 1), "0 +A | 4 A:success =success", for3...)
	plays(t, "stops guards", bp.While(bp.Invert(during(1, 4)), job("A", 2)), "0 +A | 5 A:success =success", for3...)
	plays(t, "stops a loop", bp.Repeat(3, say("a")), "0 a | 4 a | 5 a =success", for3...)
	plays(t, "freezes a wait that would end meanwhile", bp.Wait(2*sec), "5 =success", for3...)
	plays(t, "freezes a wait that would end later", bp.Wait(5*sec), "8 =success", for3...)
	plays(t, "freezes a timeout", bp.Timeout(2*sec, endless("A")), "0 +A | 5 -A =failure", for3...)
	plays(t, "freezes a cooldown", bp.Forever(bp.Cooldown(6*sec, say("a"))), "0 a | 9 a", for3...)
	plays(t, "does not stack", bp.Wait(2*sec), "5 =success", pauseAt(1), pauseAt(2), resumeAt(4), resumeAt(5))
	plays(t, "adds up", bp.Wait(3*sec), "7 =success", pauseAt(1), resumeAt(3), pauseAt(4), resumeAt(6))
	plays(t, "holds the first step", bp.Wait(2*sec), "6 =success", pauseAt(0), resumeAt(4))
	plays(t, "does not hold a stop", endless("A"), "0 +A | 3 -A", pauseAt(1), stopAt(3))
	plays(t, "outlasts a change of tree", endless("A"), "0 +A | 2 -A | 6 b =success",
		append(for3, cue{2, func(s *stage) { s.start(bp.Delay(2*sec, say("b"))) }})...)
}

func TestPausedAgentHasItsOwnTimeAndOthersRunOn(t *testing.T) {
	s := newStage(t)
	s.spawn(s.start(s.probe(func(run bttask.Run, _ *probe) { s.note("%d@%v", run.Agent().ID(), run.Now()) })))
	s.expect("0 +P +P 1@0s 2@0s | 1 2@1s | 2 1@1s 2@2s | 3 -P -P", pauseAt(1), resumeAt(2), cue{3, func(s *stage) {
		for agent := range s.Agents() {
			s.Stop(agent)
		}
	}})
}

// The stage's agent has ID 1, so at a pace of 3 its turns are in frames 2, 5, 8 and 11.
func TestPace(t *testing.T) {
	slow := paceAt(0, 3)
	plays(t, "runs tasks in the agent's turns, and the first step at once", bp.Sequence(job("A", 2), job("B", 1)),
		"0 +A | 5 A:success +B | 8 B:success =success", slow)
	plays(t, "reads guards in its turns", bp.While(before(3), endless("A")), "0 +A | 5 -A =failure", slow)
	plays(t, "ends a wait in the next turn", bp.Wait(6*sec), "8 =success", slow)
	plays(t, "carries on the time that a wait has left over", bp.Repeat(5, bp.Sequence(bp.Wait(2*sec), say("a"))), "2 a | 5 a | 8 a a | 11 a =success", slow)
	plays(t, "times a wait from the end of a task", bp.Sequence(job("A", 2), bp.Wait(2*sec)), "0 +A | 5 A:success =success", slow)
	plays(t, "lets a task beat a later timeout", bp.Timeout(4*sec, job("A", 2)), "0 +A | 5 A:success =success", slow)
	plays(t, "lets a timeout beat a later wait", bp.Timeout(3*sec, bp.Wait(4*sec)), "5 =failure", slow)
	plays(t, "lets the shorter wait win a race", bp.Race(bp.Sequence(bp.Wait(4*sec), say("a")), bp.Sequence(bp.Wait(3*sec), say("b"))), "5 b =success", slow)
	plays(t, "gives a turn for an event", bp.Sequence(bp.WaitUntil(bp.Event("e")), job("A", 1)), "3 +A | 5 A:success =success", slow, raiseAt(3, "e"))
	plays(t, "gives that turn after a pause", bp.WaitUntil(bp.Event("e")), "4 =success", slow, pauseAt(3), raiseAt(3, "e"), resumeAt(4))
	plays(t, "hears an event after a timer that ran out before", bp.Sequence(bp.Wait(3*sec), bp.WaitUntil(bp.Event("e"))), "4 =success", slow, raiseAt(4, "e"))
	plays(t, "times a wait from its event", bp.Sequence(bp.Wait(3*sec), bp.WaitUntil(bp.Event("e")), bp.Wait(2*sec)), "8 =success", slow, raiseAt(4, "e"))
	plays(t, "can be undone", bp.Repeat(5, say("a")), "0 a | 2 a | 4 a | 5 a | 6 a =success", slow, paceAt(4, 1))
	plays(t, "outlasts a change of tree", bp.Idle(), "3 b | 5 b | 8 b =success", slow, cue{3, func(s *stage) { s.start(bp.Repeat(3, say("b"))) }})
}

func TestDeltaCoversEveryUnpausedSecondOnce(t *testing.T) {
	for want, cues := range map[string][]cue{
		"0 +P 1 | 2 2 | 5 3 | 8 3 | 11 3":                    {paceAt(0, 3)},
		"0 +P 1 | 1 1 | 2 1 | 5 3 | 7 2 | 8 1 | 9 1 | 10 -P": {paceAt(3, 3), paceAt(7, 1), stopAt(10)},
		"0 +P 1 | 2 2 | 3 1 | 7 4 | 11 4":                    {paceAt(0, 3), paceAt(3, 4)},
		"0 +P 1 | 2 2 | 8 3 | 11 3":                          {paceAt(0, 3), pauseAt(4), resumeAt(7)},
	} {
		inEveryMode(t, func(_ *testing.T, s *stage) {
			s.start(s.probe(func(run bttask.Run, _ *probe) { s.note("%v", run.Delta()) }))
			s.expect(want, cues...)
		})
	}
}

func TestPacedAgentsAreStaggeredAndKeepUp(t *testing.T) {
	inEveryMode(t, func(t *testing.T, s *stage) {
		covered, perFrame := map[ecs.Entity]float64{}, map[int64]int{}
		tree := s.compile(s.probe(func(run bttask.Run, _ *probe) {
			covered[run.Agent()] += run.Delta()
			assert.Equal(t, float64(s.Frame()+1), covered[run.Agent()])
			perFrame[s.Frame()]++
		}))
		for i := range 120 {
			s.SetPace(s.spawn(tree), []int{1, 4, 4}[i%3])
		}
		s.step(9)
		for frame := range int64(8) {
			assert.Equal(t, 40+80/4, perFrame[frame+1])
		}
	})
}

func TestAPaceChangesNoTimeOfACycle(t *testing.T) {
	const ms = time.Millisecond
	times := func(rate, pace int, update func(*stage)) (times []time.Duration) {
		s := newStage(t, bttask.Rate(rate))
		mark := s.do("Mark", func(run bttask.Run) { times = append(times, run.Now()) })
		s.start(bp.Forever(bp.Sequence(bp.Wait(350*ms), bp.TimeBox(540*ms, endless("A")), bp.Delay(600*ms, mark))))
		for s.SetPace(s.agent, pace); s.Now() < 60*sec; {
			update(s)
		}
		s.SetPace(s.agent, 1)
		update(s)
		return times
	}
	fixed, other := func(s *stage) { s.Update(s.world) }, func(s *stage) { s.Advance(70 * ms) }
	assert.Len(t, times(20, 1, fixed), 40)
	for _, pace := range []int{4, 10, 20, 200} {
		assert.Equal(t, times(20, 1, fixed), times(20, pace, fixed), pace)
		assert.Equal(t, times(60, 1, fixed), times(60, pace, fixed), "%d, at steps that differ by a nanosecond", pace)
		assert.Equal(t, times(60, 1, other), times(60, pace, other), "%d, with Advance", pace)
	}
}

func TestAWaitAfterATicketIsTimedFromItsResult(t *testing.T) {
	inEveryMode(t, func(_ *testing.T, s *stage) {
		var ticket bttask.Ticket
		errand := bttask.Task[probe](s.Plugin, "Errand", nil, bttask.OnStart(func(run bttask.Run, _ *probe) { ticket = run.Ticket() }))
		s.start(bp.Sequence(errand, bp.Wait(2*sec), s.do("Time", func(run bttask.Run) { s.note("%v", run.Now()) })))
		s.expect("8 6s =success", paceAt(0, 3), cue{4, func(s *stage) { s.Finish(ticket, bp.Success, nil) }})
	})
}

func TestAMissedStepThatGoesWrongCostsOnlyItsAgent(t *testing.T) {
	for name, mishap := range map[string]func(*stage){"panic": func(*stage) { panic("oops") }, "removal": func(s *stage) { s.Remove(s.agent) }} {
		s := newStage(t)
		act := s.do("Act", func(run bttask.Run) {
			if s.note("%d@%v", run.Agent().ID(), run.Now()); run.Agent() == s.agent {
				mishap(s)
			}
		})
		other := s.spawn(s.start(bp.Sequence(bp.Wait(sec), act, bp.WaitUntil(bp.Event("e")), say("heard"))))
		s.SetPace(s.agent, 100)
		s.SetPace(other, 100)
		s.step(3)
		s.Raise(s.agent, "e")
		s.Raise(other, "e")
		if name == "panic" {
			assert.Panics(t, func() { s.step(1) })
			s.start(s.do("Time", func(run bttask.Run) { assert.Equal(t, s.Now(), run.Now()) }))
		}
		s.step(1)
		assert.Contains(t, s.traced(), "3 1@1s 2@1s heard", name)
		assert.Equal(t, 1, s.Dropped("e"), name)
	}
}
