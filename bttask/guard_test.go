package bttask_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

func TestWhile(t *testing.T) {
	plays(t, "halts its child", bp.While(before(2), endless("A")), "0 +A | 2 -A =failure")
	plays(t, "never starts it if the condition fails", bp.While(since(1), endless("A")), "0 =failure")
	plays(t, "is no loop", bp.While(since(0), job("A", 2)), "0 +A | 2 A:success =success")
	plays(t, "beats a result of the same frame", bp.While(before(2), bp.Sequence(job("A", 2), say("b"))), "0 +A | 2 A:success =failure")
	plays(t, "halts a wait", bp.While(before(2), bp.Wait(9*sec)), "2 =failure")
	plays(t, "halts a loop between rounds", bp.While(before(2), bp.Forever(say("a"))), "0 a | 1 a | 2 =failure")
	plays(t, "outermost first", bp.While(before(2), bp.Selector(bp.While(before(2), endless("A")), say("inner"))), "0 +A | 2 -A =failure")
	plays(t, "on an inverted condition", bp.While(bp.Invert(since(2)), endless("A")), "0 +A | 2 -A =failure")
	plays(t, "on all of two", bp.While(bp.Sequence(before(5), before(3)), endless("A")), "0 +A | 3 -A =failure")
	plays(t, "on either of two", bp.While(bp.Selector(before(2), before(4)), endless("A")), "0 +A | 4 -A =failure")
}

func TestReactiveComposites(t *testing.T) {
	plays(t, "a sequence runs earlier children at every think", bp.ReactiveSequence(say("a"), say("b"), job("C", 2)),
		"0 a b +C | 1 a b | 2 C:success a b =success")
	plays(t, "a sequence runs an earlier task again", bp.ReactiveSequence(job("A", 1), endless("B")),
		"0 +A | 1 A:success +B | 2 -B +A | 3 A:success +B | 4 -B", stopAt(4))
	plays(t, "a selector lets a higher branch take over", bp.ReactiveSelector(bp.While(during(2, 4), endless("A")), endless("B")),
		"0 +B | 2 -B +A | 4 -A +B")
	plays(t, "a selector ends with an earlier success", bp.ReactiveSelector(since(2), endless("A")), "0 +A | 2 -A =success")
	plays(t, "a selector does not read later children", bp.ReactiveSelector(job("A", 2), say("b")), "0 +A | 2 A:success =success")
	plays(t, "the highest of three wins",
		bp.ReactiveSelector(bp.While(since(4), endless("A")), bp.While(since(2), endless("B")), endless("C")), "0 +C | 2 -C +B | 4 -B +A")
	plays(t, "a higher branch that fails is tried again in the next frame", bp.ReactiveSelector(failing("A", 1), endless("B")),
		"0 +A | 1 A:failure +B | 2 -B +A | 3 A:failure +B | 4 -B", stopAt(4))
	plays(t, "a cooldown cures that", bp.ReactiveSelector(bp.Cooldown(7*sec, failing("A", 1)), endless("B")),
		"0 +A | 1 A:failure +B | 8 -B +A | 9 A:failure +B")
	plays(t, "a task that a guard enters and leaves never starts", bp.ReactiveSelector(bp.Race(endless("A"), bp.Fail()), job("B", 2)),
		"0 +B | 2 B:success =success")
	plays(t, "one parallel takes over from another",
		bp.ReactiveSelector(bp.While(since(1), bp.Parallel(job("A", 1), job("B", 1))), bp.Parallel(endless("C"), endless("D"))),
		"0 +C +D | 1 -C -D +A +B | 2 A:success B:success =success")
}

func TestReactiveIf(t *testing.T) {
	plays(t, "changes branch both ways", bp.ReactiveIf(during(2, 4), endless("A"), endless("B")), "0 +B | 2 -B +A | 4 -A +B")
	plays(t, "fails without an otherwise", bp.ReactiveIf(before(2), endless("A")), "0 +A | 2 -A =failure")
	plays(t, "ends with its branch", bp.ReactiveIf(since(1), failing("A", 1), endless("B")), "0 +B | 1 -B +A | 2 A:failure =failure")
}

func TestWaitUntil(t *testing.T) {
	plays(t, "waits", bp.WaitUntil(since(3)), "3 =success")
	plays(t, "need not", bp.WaitUntil(since(0)), "0 =success")
	plays(t, "under a timeout", bp.Timeout(3*sec, bp.WaitUntil(since(3))), "3 =failure")
}

func TestRecheckInterval(t *testing.T) {
	plays(t, "while", bp.While(before(4), endless("A")).Every(3*sec), "0 +A | 6 -A =failure")
	plays(t, "wait until", bp.WaitUntil(since(1)).Every(3*sec), "3 =success")
	plays(t, "reactive if", bp.ReactiveIf(before(1), endless("A"), endless("B")).Every(3*sec), "0 +A | 3 -A +B")
	plays(t, "is not cut short by a result", bp.ReactiveSequence(say("g"), bp.Repeat(2, job("A", 2))).Every(3*sec),
		"0 g +A | 2 A:success +A | 3 g | 4 A:success =success")
	plays(t, "is not cut short by an outer guard", bp.While(since(0), bp.While(before(1), endless("A")).Every(3*sec)), "0 +A | 3 -A =failure")
	plays(t, "is cut short by an event", bp.ReactiveSelector(bp.Event("e"), endless("A")).Every(9*sec), "0 +A | 2 -A =success", raiseAt(2, "e"))
}

func TestUninterruptible(t *testing.T) {
	guarded := func(condition bp.Node) bp.Node {
		return bp.While(condition, bp.Sequence(bp.Uninterruptible(bp.Sequence(job("A", 2), job("B", 1))), say("next"), job("C", 1)))
	}
	plays(t, "holds off a guard, which is read the moment it ends", guarded(before(1)), "0 +A | 2 A:success +B | 3 B:success =failure")
	plays(t, "hides a condition that has come back", guarded(bp.Invert(during(1, 3))),
		"0 +A | 2 A:success +B | 3 B:success next +C | 4 C:success =success")
	plays(t, "holds off a timeout", bp.Timeout(sec, bp.Uninterruptible(job("A", 3))), "0 +A | 3 A:success =failure")
	plays(t, "holds off a parallel's verdict", bp.Race(bp.Sequence(bp.Uninterruptible(job("A", 3)), say("next")), failing("B", 1), endless("C")),
		"0 +A +B +C | 1 B:failure | 3 A:success -C =failure")
	plays(t, "holds off a guard from a branch", bp.While(before(1), bp.Parallel(endless("A"), bp.Uninterruptible(job("B", 3)))),
		"0 +A +B | 3 B:success -A =failure")
	plays(t, "does not hold off guards inside it", bp.Uninterruptible(bp.While(before(2), endless("A"))), "0 +A | 2 -A =failure")
	plays(t, "does not hold off the guards of another branch",
		bp.Parallel(bp.Uninterruptible(job("A", 3)), bp.ForceSuccess(bp.While(before(1), endless("B")))), "0 +A +B | 1 -B | 3 A:success =success")
	plays(t, "nests", bp.While(before(1), bp.Uninterruptible(bp.Sequence(bp.Uninterruptible(job("A", 2)), bp.Wait(2*sec)))),
		"0 +A | 2 A:success | 4 =failure")
	plays(t, "in a loop lets a guard in between rounds", bp.While(before(1), bp.Forever(bp.Uninterruptible(job("A", 2)))),
		"0 +A | 2 A:success =failure")
	outOfStep := bp.Parallel(bp.Forever(bp.Uninterruptible(job("A", 2))), bp.Forever(bp.Uninterruptible(job("B", 3))))
	plays(t, "does not begin again while a guard waits", bp.While(before(1), outOfStep), "0 +A +B | 2 A:success | 3 B:success =failure")
	plays(t, "nor while a timeout does", bp.Timeout(sec, outOfStep), "0 +A +B | 2 A:success | 3 B:success =failure")
	plays(t, "does not hold off a stop", bp.Uninterruptible(endless("A")), "0 +A | 2 -A", stopAt(2))
}

func TestEvents(t *testing.T) {
	alarm := bp.ReactiveSelector(bp.Sequence(bp.Event("e"), job("A", 2)), endless("B"))
	plays(t, "is seen in the next think", alarm, "0 +B | 2 -B +A | 4 A:success =success", raiseAt(2, "e"))
	plays(t, "is seen in the first think", alarm, "0 +A | 2 A:success =success", raiseAt(0, "e"))
	plays(t, "holds for one think", bp.While(bp.Event("e"), endless("A")), "0 +A | 2 -A =failure", raiseAt(0, "e"), raiseAt(1, "e"))
	plays(t, "holds for every node in that think", bp.Parallel(bp.WaitUntil(bp.Event("e")), bp.WaitUntil(bp.Event("e"))), "3 =success", raiseAt(3, "e"))
	plays(t, "is gone if nothing listened", bp.Sequence(job("A", 3), bp.Event("e")), "0 +A | 3 A:success =failure", raiseAt(1, "e"))
	plays(t, "of another name does nothing", bp.Parallel(alarm, await("other")), "0 +B", raiseAt(2, "other"))
	plays(t, "waits for a paused agent", alarm, "0 +B | 5 -B +A | 7 A:success =success", pauseAt(1), raiseAt(2, "e"), resumeAt(5))
	plays(t, "waits for a guard that is held off", bp.ReactiveSelector(bp.Event("e"), bp.Sequence(bp.Uninterruptible(job("A", 4)), endless("B"))),
		"0 +A | 4 A:success =success", raiseAt(1, "e"))
}

func TestEventRaisedInAStepReachesEveryAgentInTheNextFrame(t *testing.T) {
	s := newStage(t)
	hear := s.compile(bp.Sequence(bp.WaitUntil(bp.Event("e")), say("heard")))
	shouter := s.world.NewEntity()
	earlier, later := s.agent, s.spawn(hear)
	shout := s.do("Shout", func(bttask.Run) { s.Raise(earlier, "e"); s.Raise(later, "e") })
	assert.NoError(t, s.Start(earlier, hear))
	assert.NoError(t, s.Start(shouter, s.compile(bp.Delay(2*sec, shout))))
	s.expect("3 heard heard =success")
}

func TestConditionIsReadOnceInAFrame(t *testing.T) {
	for name, root := range map[string]bp.Node{
		"over a long task":       bp.While(since(0), endless("A")),
		"over short tasks":       bp.While(since(0), bp.Forever(job("A", 1))),
		"over branches":          bp.While(since(0), bp.Parallel(endless("A"), endless("B"))),
		"when it changes":        bp.ReactiveIf(during(2, 4), bp.Idle(), bp.Idle()),
		"when a loop comes back": bp.Forever(bp.While(before(3), bp.Idle())),
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t)
			s.start(root)
			for frame := range 6 {
				s.step(1)
				assert.Equal(t, frame+1, s.reads)
			}
		})
	}
}

func TestConditionIsReadAgainAfterAnAction(t *testing.T) {
	s, open := newStage(t), true
	isOpen := bttask.Condition(s.Plugin, "IsOpen", func(bttask.Run) bool { return open })
	shut := s.do("Shut", func(bttask.Run) { open = false })
	s.start(bp.UntilFailure(bp.While(isOpen, bp.Sequence(job("A", 2), shut))))
	s.expect("0 +A | 2 A:success =success")
}

func TestGuardsBeyondTheFlatList(t *testing.T) {
	var children []bp.Node
	for range 50 {
		children = append(children, since(0))
	}
	plays(t, "are read all the same", bp.ReactiveSequence(append(children, before(2), endless("A"))...), "0 +A | 2 -A =failure")
}
