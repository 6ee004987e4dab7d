package blueprint

// Sequence runs its children in turn until one fails.
func Sequence(children ...Node) Node { return node(KindSequence, children...) }

// Selector runs its children in turn until one succeeds.
func Selector(children ...Node) Node { return node(KindSelector, children...) }

// ResumingSequence is a [Sequence] that, after a failure or a halt, goes on
// from the child it had reached. Only success rewinds it.
func ResumingSequence(children ...Node) Node { return node(KindResumingSequence, children...) }

// ShuffledSequence is a [Sequence] in a new random order each time.
func ShuffledSequence(children ...Node) Node { return node(KindShuffledSequence, children...) }

// ShuffledSelector is a [Selector] in a new random order each time.
func ShuffledSelector(children ...Node) Node { return node(KindShuffledSelector, children...) }

// If runs test to its end, and then one branch. Without an otherwise branch,
// it fails when the test does.
func If(test, then Node, otherwise ...Node) Node {
	return node(KindIf, append([]Node{test, then}, otherwise...)...)
}

// Switch runs the first [Case] that is equal to a [Key] or [Expression], or else a last child that is no case.
// With no such child, it fails.
func Switch(key any, cases ...Node) Node { return node(KindSwitch, cases...).Set("switch", key) }

// Case is a child of [Switch].
func Case(value any, child Node) Node { return node(KindCase, child).Set("case", value) }

// Reactive makes a [Switch] choose again at every think, as [ReactiveIf] does. With [Node.Every], it does so at an interval.
func (n Node) Reactive() Node { return n.Set("reactive", true) }

// ForEach writes each element of a list to a key in turn, and runs its child for it, as a [Sequence] would.
// The list is a [Key], an [Expression] or a literal. Bind the port "index" to get the element's place too.
func ForEach(list any, item Key, child Node) Node {
	return node(KindForEach, child).Set("forEach", list).Bind("item", item)
}

// Random runs one child and ends as it does. A child that is not [Weighted]
// has weight 1.
func Random(children ...Node) Node { return node(KindRandom, children...) }

// Weighted gives a child of [Random] its share of the draws.
func Weighted(weight float64, child Node) Node {
	return node(KindWeighted, child).Set("weight", weight)
}

// Utility is a [Selector] over [Scored] children, best score first.
// Ties go to the earlier child. It reads the scores once, when it starts,
// unless it is given [Node.Every] or [Node.Margin].
func Utility(children ...Node) Node { return node(KindUtility, children...) }

// Margin makes a [Utility] score again while a child runs, and change to another that scores more than this much higher.
func (n Node) Margin(margin float64) Node { return n.Set("margin", margin) }

// Scored pairs a child of [Utility] with the leaf or [Expr] that scores it.
func Scored(score, child Node) Node { return node(KindScored, score, child) }

// ReactiveSequence is a [Sequence] that runs its earlier children again at
// every think. If one no longer succeeds at once, the running child is halted.
func ReactiveSequence(children ...Node) Node { return node(KindReactiveSequence, children...) }

// ReactiveSelector is a [Selector] that runs its earlier children again at
// every think. If one no longer fails at once, the running child is halted.
func ReactiveSelector(children ...Node) Node { return node(KindReactiveSelector, children...) }

// While runs child once, for as long as an instant condition holds, and fails
// when it does not. It is no loop: it ends when the child does.
func While(condition, child Node) Node { return node(KindWhile, condition, child) }

// ReactiveIf is an [If] whose instant test is read at every think.
// When the answer changes, it halts one branch and starts the other.
func ReactiveIf(test, then Node, otherwise ...Node) Node {
	return node(KindReactiveIf, append([]Node{test, then}, otherwise...)...)
}

// WaitUntil succeeds as soon as an instant condition holds.
func WaitUntil(condition Node) Node { return node(KindWaitUntil, condition) }

// Parallel runs its children at once, each on a sub-entity. It succeeds when
// all have succeeded, and fails as soon as one fails.
func Parallel(children ...Node) Node { return node(KindParallel, children...) }

// ParallelAny is a [Parallel] that succeeds as soon as one child succeeds,
// and fails when all have failed.
func ParallelAny(children ...Node) Node { return ParallelN(1, children...) }

// ParallelN is a [Parallel] that succeeds as soon as n children have succeeded,
// and fails as soon as that is out of reach.
func ParallelN(n int, children ...Node) Node { return Parallel(children...).Set("successes", n) }

// Race is a [Parallel] that succeeds or fails with the first child to end.
func Race(children ...Node) Node { return ParallelAny(children...).Set("failures", 1) }

// Join makes a parallel wait for every child before it decides.
func (n Node) Join() Node { return n.Set("join", true) }
