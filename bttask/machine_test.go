package bttask_test

import (
	"testing"

	bp "github.com/archebt/arche-bt/blueprint"
)

// orEnd is a machine in which every state that has no other way out ends it.
func orEnd(statesAndEdges ...bp.Node) bp.Node {
	return bp.Machine(append(statesAndEdges, bp.On(bp.AnyOutcome, "end"), bp.Final("end", "done"))...)
}

func TestEdgesOnOutcomes(t *testing.T) {
	plays(t, "success and failure", orEnd(
		bp.State("a", job("A", 1, bp.Failure, bp.Success), bp.On(bp.Failure, "a"), bp.On(bp.Success, "b")),
		bp.State("b", job("B", 2)),
	), "0 +A | 1 A:failure +A | 2 A:success +B | 4 B:success =done")
	plays(t, "named outcomes, also through a tree", bp.Machine(
		bp.State("a", bp.Sequence(say("a"), job("A", 1, "left", "right")), bp.On("left", "a"), bp.On(bp.AnyOutcome, "lost")),
		bp.Final("lost", bp.Failure),
	), "0 a +A | 1 A:left a +A | 2 A:right =failure")
	plays(t, "success does not match a named outcome", orEnd(
		bp.State("a", job("A", 1, "left"), bp.On(bp.Success, "b")), bp.State("b", say("b")),
	), "0 +A | 1 A:left =done")
	plays(t, "with a condition", orEnd(bp.State("a", job("A", 2), bp.On(bp.Success, "a").If(before(3)))),
		"0 +A | 2 A:success +A | 4 A:success =done")
	plays(t, "the first that fits wins", orEnd(
		bp.State("a", say("a"), bp.On(bp.AnyOutcome, "b"), bp.On(bp.Success, "c")), bp.State("b", say("b")), bp.State("c", say("c")),
	), "0 a b =done")
	plays(t, "with a delay", orEnd(bp.State("a", job("A", 1), bp.On(bp.Success, "b").After(3*sec)), bp.State("b", job("B", 1))),
		"0 +A | 1 A:success | 4 +B | 5 B:success =done")
	plays(t, "a cycle that took no time goes on in the next frame", bp.Machine(
		bp.State("a", say("a"), bp.On(bp.AnyOutcome, "b")), bp.State("b", say("b"), bp.On(bp.AnyOutcome, "a")),
	), "0 a b | 1 a b", stopAt(2))
}

func TestEdgesOnConditions(t *testing.T) {
	b, c := bp.State("b", job("B", 2)), bp.State("c", job("C", 2))
	plays(t, "halt the state", orEnd(bp.State("a", endless("A"), bp.When(since(2), "b")), b), "0 +A | 2 -A +B | 4 B:success =done")
	plays(t, "are read from the think after the state began", orEnd(bp.State("a", endless("A"), bp.When(since(0), "b")), b),
		"0 +A | 1 -A +B | 3 B:success =done")
	plays(t, "beat a result of the same frame", orEnd(bp.State("a", job("A", 2), bp.When(since(2), "b")), b),
		"0 +A | 2 A:success +B | 4 B:success =done")
	plays(t, "on an event", orEnd(bp.State("a", bp.Idle(), bp.When(bp.Event("e"), "b")), b), "3 +B | 5 B:success =done", raiseAt(3, "e"))
	plays(t, "one event takes one edge", bp.Machine(
		bp.State("a", bp.Sequence(say("a"), bp.Idle()), bp.When(bp.Event("e"), "b"), bp.On(bp.Failure, "a")),
		bp.State("b", bp.Sequence(say("b"), bp.Idle()), bp.When(bp.Event("e"), "a"), bp.On(bp.Failure, "a")),
	), "0 a | 2 b | 5 a", raiseAt(2, "e"), raiseAt(5, "e"))
	plays(t, "with a delay, in which the old state's edges are not read",
		orEnd(bp.State("a", endless("A"), bp.When(since(2), "c"), bp.When(since(1), "b").After(3*sec)), b, c), "0 +A | 1 -A | 4 +B | 6 B:success =done")
	plays(t, "at an interval", orEnd(bp.State("a", endless("A"), bp.When(since(1), "end"))).Every(4*sec), "0 +A | 4 -A =done")
	plays(t, "wait for an uninterruptible state", orEnd(bp.State("a", bp.Uninterruptible(job("A", 3)), bp.When(bp.Event("e"), "b")), b),
		"0 +A | 3 A:success +B | 5 B:success =done", raiseAt(1, "e"))
}

func TestEdgesFromAnyState(t *testing.T) {
	a, b, c := bp.State("a", endless("A")), bp.State("b", endless("B")), bp.State("c", endless("C"))
	plays(t, "come before the state's own", orEnd(bp.State("a", endless("A"), bp.When(since(1), "c")), b, c, bp.When(since(1), "b")), "0 +A | 1 -A +B")
	plays(t, "keep the machine where it is, against later ones", orEnd(a, b, c, bp.When(during(1, 4), "b"), bp.When(since(2), "c")),
		"0 +A | 1 -A +B | 4 -B +C")
	plays(t, "restart their target if asked", orEnd(a, b, bp.When(during(1, 3), "b").Restart()), "0 +A | 1 -A +B | 2 -B +B")
	plays(t, "cut another edge's delay short", orEnd(bp.State("a", say("a"), bp.On(bp.Success, "b").After(9*sec)), b, c, bp.When(since(2), "c")),
		"0 a | 2 +C")
	plays(t, "do not restart their own delay", orEnd(a, b, bp.When(during(1, 5), "b").After(3*sec).Restart()), "0 +A | 1 -A | 4 +B")
	plays(t, "a state's own edge to itself restarts it", orEnd(bp.State("a", endless("A"), bp.When(during(2, 3), "a"))), "0 +A | 2 -A +A")
}

func TestMachinesAndTreesNest(t *testing.T) {
	inner := orEnd(bp.State("a", job("A", 1), bp.On(bp.Success, "b")), bp.State("b", job("B", 2)))
	plays(t, "a machine in a tree", bp.Sequence(inner, say("next")), "0 +A | 1 A:success +B | 3 B:success next =success")
	plays(t, "a machine as a state", bp.Machine(bp.State("in", inner, bp.On("done", "out")), bp.Final("out", bp.Success)),
		"0 +A | 1 A:success +B | 3 B:success =success")
	plays(t, "a halted machine starts in its first state", orEnd(bp.State("in", inner, bp.When(during(2, 3), "in"))),
		"0 +A | 1 A:success +B | 2 -B +A | 3 A:success +B | 5 B:success =done")
	plays(t, "the outer machine's edges come first", orEnd(
		bp.State("in", orEnd(bp.State("a", endless("A"), bp.When(since(1), "b")), bp.State("b", say("b"))), bp.When(since(1), "end")),
	), "0 +A | 1 -A =done")
	plays(t, "a parallel as a state", orEnd(bp.State("a", bp.Parallel(endless("A"), endless("B")), bp.When(since(1), "end"))), "0 +A +B | 1 -A -B =done")
	plays(t, "a machine that starts in a final state", bp.Machine(bp.Final("end", bp.Failure)), "0 =failure")
}
