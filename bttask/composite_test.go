package bttask_test

import (
	"math"
	"testing"

	bp "github.com/archebt/arche-bt/blueprint"
)

func TestSequence(t *testing.T) {
	plays(t, "runs its children in turn", bp.Sequence(job("A", 2), job("B", 1)),
		"0 +A | 2 A:success +B | 3 B:success =success")
	plays(t, "stops at a failure", bp.Sequence(failing("A", 1), job("B", 1)),
		"0 +A | 1 A:failure =failure")
	plays(t, "keeps its decision", bp.Sequence(before(1), job("A", 3)),
		"0 +A | 3 A:success =success")
	plays(t, "takes a named outcome for success", bp.Sequence(job("A", 1, "left"), job("B", 1, "right")),
		"0 +A | 1 A:left +B | 2 B:right =right")
	plays(t, "starts again after a halt", bp.ReactiveSelector(bp.While(during(2, 3), endless("H")), bp.Sequence(job("A", 1), job("B", 2))),
		"0 +A | 1 A:success +B | 2 -B +H | 3 -H +A | 4 A:success +B | 6 B:success =success")
}

func TestSelector(t *testing.T) {
	plays(t, "stops at a success", bp.Selector(failing("A", 1), job("B", 1), job("C", 1)),
		"0 +A | 1 A:failure +B | 2 B:success =success")
	plays(t, "fails when all have", bp.Selector(sayNo("a"), failing("B", 1)),
		"0 a +B | 1 B:failure =failure")
	plays(t, "keeps its decision", bp.Selector(since(1), job("A", 3)),
		"0 +A | 3 A:success =success")
	plays(t, "passes a named outcome up", bp.Selector(job("A", 1, "left"), job("B", 1)),
		"0 +A | 1 A:left =left")
}

func TestResumingSequence(t *testing.T) {
	plays(t, "goes on where it failed", bp.Retry(2, bp.ResumingSequence(job("A", 1), job("B", 1, bp.Failure, bp.Success))),
		"0 +A | 1 A:success +B | 2 B:failure +B | 3 B:success =success")
	plays(t, "goes on where it was halted",
		bp.ReactiveSelector(bp.While(during(2, 3), endless("H")), bp.ResumingSequence(job("A", 1), job("B", 2))),
		"0 +A | 1 A:success +B | 2 -B +H | 3 -H +B | 5 B:success =success")
	plays(t, "is rewound by success", bp.Repeat(2, bp.ResumingSequence(say("a"), job("B", 1))),
		"0 a +B | 1 B:success a +B | 2 B:success =success")
	plays(t, "yields after an instant child if asked", bp.ResumingSequence(say("a"), job("B", 1), say("c"), say("d")).Set("yield", true),
		"0 a | 1 +B | 2 B:success c | 3 d =success")
}

func TestIf(t *testing.T) {
	plays(t, "decides once", bp.If(before(1), job("A", 3), job("B", 1)), "0 +A | 3 A:success =success")
	plays(t, "otherwise", bp.If(since(1), job("A", 1), failing("B", 2)), "0 +B | 2 B:failure =failure")
	plays(t, "fails without an otherwise", bp.If(bp.Fail(), job("A", 1)), "0 =failure")
	plays(t, "waits for a test that takes time", bp.If(failing("T", 2), say("yes"), say("no")), "0 +T | 2 T:failure no =success")
	plays(t, "does not take a failed branch for its test", bp.If(bp.Succeed(), failing("A", 1), say("no")), "0 +A | 1 A:failure =failure")
}

func TestUtility(t *testing.T) {
	plays(t, "tries the best first", bp.Utility(rated(-1, say("a")), rated(3, failing("B", 1)), rated(2, sayNo("c"))),
		"0 +B | 1 B:failure c a =success")
	plays(t, "gives a tie to the earlier child", bp.Utility(rated(1, sayNo("a")), rated(1, sayNo("b"))), "0 a b =failure")
	plays(t, "leaves out NaN", bp.Utility(rated(math.NaN(), say("a")), rated(math.Inf(-1), sayNo("b"))), "0 b =failure")
	plays(t, "fails if all are NaN", bp.Utility(rated(math.NaN(), say("a"))), "0 =failure")
	plays(t, "starts afresh", bp.Retry(2, bp.Utility(rated(1, failing("A", 1)), rated(2, sayNo("b")))),
		"0 b +A | 1 A:failure b +A | 2 A:failure =failure")
}

func TestScope(t *testing.T) {
	plays(t, "holds across tasks", bp.Sequence(holding("H", bp.Sequence(job("A", 1), job("B", 1))), job("C", 1)),
		"0 [H +A | 1 A:success +B | 2 B:success H] +C | 3 C:success =success")
	plays(t, "is released on failure", holding("H", sayNo("a")), "0 [H a H] =failure")
	plays(t, "has no exit if it was refused", holding("H", job("A", 1)).Set("Fails", true), "0 =failure")
	plays(t, "is released after its task, innermost first", bp.While(before(1), holding("H", holding("I", endless("A")))),
		"0 [H [I +A | 1 -A I] H] =failure")
	plays(t, "is released by a stop", holding("H", bp.Parallel(holding("I", endless("A")), endless("B"))),
		"0 [H [I +A +B | 2 -A -B I] H]", stopAt(2))
	plays(t, "is released though its task never started", bp.Race(holding("H", endless("A")), bp.Succeed()), "0 [H H] =success")
	plays(t, "that two branches hold is left by both before it changes hands",
		bp.ReactiveSelector(bp.While(since(1), holding("I", job("B", 1))), holding("H", endless("A"))),
		"0 [H +A | 1 [I I] -A H] [I +B | 2 B:success I] =success")
}
