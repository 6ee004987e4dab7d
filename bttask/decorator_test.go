package bttask_test

import (
	"math"
	"testing"

	bp "github.com/archebt/arche-bt/blueprint"
)

func TestResultDecorators(t *testing.T) {
	plays(t, "invert success", bp.Invert(job("A", 1)), "0 +A | 1 A:success =failure")
	plays(t, "invert failure", bp.Invert(bp.Fail()), "0 =success")
	plays(t, "invert a named outcome", bp.Invert(job("A", 1, "left")), "0 +A | 1 A:left =failure")
	plays(t, "force success", bp.ForceSuccess(failing("A", 1)), "0 +A | 1 A:failure =success")
	plays(t, "force failure", bp.ForceFailure(job("A", 1)), "0 +A | 1 A:success =failure")
}

func TestLoops(t *testing.T) {
	plays(t, "forever goes on after any outcome", bp.Forever(job("A", 2, bp.Failure, bp.Success)),
		"0 +A | 2 A:failure +A | 4 A:success +A | 5 -A", stopAt(5))
	plays(t, "repeat counts successes", bp.Repeat(2, job("A", 1)), "0 +A | 1 A:success +A | 2 A:success =success")
	plays(t, "repeat fails with its child", bp.Repeat(5, job("A", 1, bp.Success, bp.Failure)), "0 +A | 1 A:success +A | 2 A:failure =failure")
	plays(t, "repeat of 0 succeeds", bp.Repeat(0, job("A", 1)), "0 =success")
	plays(t, "repeat without end", bp.Repeat(bp.Unlimited, before(7)), "7 =failure")
	plays(t, "repeat yields if asked", bp.Repeat(2, job("A", 1)).Set("yield", true), "0 +A | 1 A:success | 2 +A | 3 A:success =success")
	plays(t, "retry counts failures", bp.Retry(2, failing("A", 1)), "0 +A | 1 A:failure +A | 2 A:failure =failure")
	plays(t, "retry ends as its child succeeds", bp.Retry(5, job("A", 1, "left")), "0 +A | 1 A:left =left")
	plays(t, "retry of 0 fails", bp.Retry(0, job("A", 1)), "0 =failure")
	plays(t, "retry without end", bp.Retry(bp.Unlimited, since(7)), "7 =success")
	plays(t, "an inner loop counts afresh", bp.Repeat(2, bp.Repeat(2, job("A", 1))),
		"0 +A | 1 A:success +A | 2 A:success +A | 3 A:success +A | 4 A:success =success")
	plays(t, "until failure", bp.UntilFailure(before(3), job("A", 2), say("b")),
		"0 +A | 2 A:success b +A | 4 A:success b =success")
	plays(t, "until success", bp.UntilSuccess(failing("A", 2), since(3)), "0 +A | 2 A:failure +A | 4 A:failure =success")
}

func TestRoundThatTookNoTimeGoesOnInTheNextFrame(t *testing.T) {
	plays(t, "forever", bp.Forever(say("a")), "0 a | 1 a | 2 a", stopAt(3))
	plays(t, "repeat", bp.Repeat(3, say("a")), "0 a | 1 a | 2 a =success")
	plays(t, "retry", bp.Retry(2, sayNo("a")), "0 a | 1 a =failure")
	plays(t, "several children", bp.UntilFailure(say("a"), before(2), say("b")), "0 a b | 1 a b | 2 a =success")
	plays(t, "after one that took time", bp.Forever(bp.If(before(1), job("A", 1), say("b"))), "0 +A | 1 A:success b | 2 b", stopAt(3))
	plays(t, "a wait of nothing", bp.Repeat(3, bp.Wait(0)), "2 =success")
}

func TestWait(t *testing.T) {
	plays(t, "ends at its deadline", bp.Sequence(bp.Wait(2*sec), say("a"), bp.Wait(3*sec)), "2 a | 5 =success")
	plays(t, "is rounded up to a frame", bp.Wait(2*sec+1), "3 =success")
	plays(t, "for nothing takes no frame", bp.Wait(0), "0 =success")
	plays(t, "for the longest time does not overflow", bp.Sequence(bp.Wait(sec), bp.Wait(math.MaxInt64)), "")
	plays(t, "idle runs until it is halted", bp.TimeBox(9*sec, bp.Idle()), "9 =success")
	plays(t, "delay", bp.Delay(2*sec, failing("A", 1)), "2 +A | 3 A:failure =failure")
	plays(t, "delay of nothing", bp.Delay(0, say("a")), "0 a =success")
	plays(t, "delay of an instant child in a loop", bp.Repeat(2, bp.Delay(2*sec, say("a"))), "2 a | 4 a =success")
	plays(t, "a halted wait leaves no alarm that cuts the next short", bp.Sequence(bp.Race(bp.Wait(3*sec), job("A", 1)), bp.Wait(5*sec)),
		"0 +A | 1 A:success | 6 =success")
}

func TestTimeout(t *testing.T) {
	plays(t, "halts and fails", bp.Timeout(2*sec, endless("A")), "0 +A | 2 -A =failure")
	plays(t, "passes on a result in time", bp.Timeout(2*sec, job("A", 1, "left")), "0 +A | 1 A:left =left")
	plays(t, "beats a result of the same frame", bp.Timeout(2*sec, job("A", 2)), "0 +A | 2 A:success =failure")
	plays(t, "beats a wait of the same length", bp.Timeout(2*sec, bp.Wait(2*sec)), "2 =failure")
	plays(t, "of nothing lets its child start", bp.Timeout(0, endless("A")), "0 +A | 1 -A =failure")
	plays(t, "spans several tasks", bp.Timeout(3*sec, bp.Forever(job("A", 2))), "0 +A | 2 A:success +A | 3 -A =failure")
	plays(t, "outermost first", bp.Timeout(2*sec, bp.TimeBox(2*sec, endless("A"))), "0 +A | 2 -A =failure")
	plays(t, "the outer outlasts the inner", bp.Timeout(4*sec, bp.Sequence(bp.TimeBox(sec, endless("A")), endless("B"))),
		"0 +A | 1 -A +B | 4 -B =failure")
	plays(t, "does not fire after its end", bp.Sequence(bp.Timeout(2*sec, job("A", 1)), job("B", 3)), "0 +A | 1 A:success +B | 4 B:success =success")
	plays(t, "time box succeeds", bp.TimeBox(2*sec, endless("A")), "0 +A | 2 -A =success")
	plays(t, "time box passes on a failure", bp.TimeBox(2*sec, failing("A", 1)), "0 +A | 1 A:failure =failure")
}

func TestCooldown(t *testing.T) {
	plays(t, "counts from the end", bp.Forever(bp.Cooldown(3*sec, job("A", 2))),
		"0 +A | 2 A:success | 5 +A | 7 A:success | 10 +A")
	plays(t, "follows a failure too", bp.Forever(bp.Cooldown(5*sec, sayNo("a"))), "0 a | 5 a | 10 a")
	plays(t, "follows a halt too", bp.Forever(bp.Timeout(2*sec, bp.Cooldown(6*sec, endless("A")))), "0 +A | 2 -A | 8 +A | 10 -A")
	plays(t, "of nothing", bp.Repeat(2, bp.Cooldown(0, job("A", 1))), "0 +A | 1 A:success +A | 2 A:success =success")
}

func TestLimit(t *testing.T) {
	plays(t, "counts any end", bp.Forever(bp.Limit(2, job("A", 1, bp.Failure, bp.Success))), "0 +A | 1 A:failure +A | 2 A:success")
	plays(t, "does not count a halt", bp.Retry(2, bp.Timeout(sec, bp.Limit(1, endless("A")))), "0 +A | 1 -A +A | 2 -A =failure")
	plays(t, "then fails", bp.Repeat(2, bp.Limit(1, say("a"))), "0 a | 1 =failure")
	plays(t, "then succeeds", bp.Retry(2, bp.Limit(1, sayNo("a")).Set("then", "success")), "0 a | 1 =success")
	plays(t, "then repeats a success", bp.Repeat(3, bp.Limit(1, say("a")).Set("then", "last")), "0 a | 2 =success")
	plays(t, "then repeats a failure", bp.Retry(3, bp.Limit(1, sayNo("a")).Set("then", "last")), "0 a | 2 =failure")
	plays(t, "of 0", bp.Limit(0, say("a")), "0 =failure")
}

func TestEagerLoopsKeepTheFrame(t *testing.T) {
	plays(t, "repeat", bp.Repeat(3, say("a")).Set("eager", true), "0 a a a =success")
	plays(t, "retry", bp.Retry(2, sayNo("a")).Set("eager", true), "0 a a =failure")
	plays(t, "and so may guard a task", bp.While(bp.Repeat(2, before(2)).Set("eager", true), endless("A")), "0 +A | 2 -A =failure")
}
