package program

import "slices"

// ending gathers the results of one node in one view. The rules below are named in the table of kinds.
type ending struct {
	*compiler
	*Inst
	i        Index
	view     View
	children []Index
	results  []Result
}

func (e *ending) add(possible bool, result Result) {
	if possible {
		e.results = append(e.results, result)
	}
}

// pass adds those results of some children that are wanted.
func (e *ending) pass(wanted func(Result) bool, children ...Index) {
	for _, child := range children {
		for _, result := range e.Info[child].Results[e.view] {
			e.add(wanted(result), result)
		}
	}
}

// count returns the number of children that can fail, or else succeed.
func (e *ending) count(fail bool) (count int) {
	for _, child := range e.children {
		if e.Info[child].Can(e.view, fail) {
			count++
		}
	}
	return count
}

func anyResult(Result) bool { return true }

func (e *ending) goesOn(result Result) bool { return !e.StopsAt(result) }
func (e *ending) allGoOn() bool             { return e.count(!e.Flags.Is(StopsAtFailure)) == len(e.children) }
func (e *ending) childEnds() bool           { return e.count(true)+e.count(false) > 0 }
func (e *ending) lastChild() []Index        { return e.children[max(0, len(e.children)-1):] }

func never(*ending)     {}
func either(e *ending)  { e.results = []Result{Success, Failure} }
func asFixed(e *ending) { e.add(true, e.Result) }
func forced(e *ending)  { e.add(e.childEnds(), e.Result) }

// asChild leaves out a score and the edges of a state, which never end.
func asChild(e *ending) {
	e.pass(anyResult, slices.DeleteFunc(slices.Clone(e.children), func(child Index) bool {
		return e.Insts[child].Op == OpEdge || e.Op == OpScored && child == e.i+1
	})...)
}

func asFirstChild(e *ending) { e.pass(anyResult, e.children[:min(1, len(e.children))]...) }

func asChildOrFailure(e *ending) {
	asChild(e)
	declaredFailures(e)
	e.add(true, Failure)
}

func asChildOrLate(e *ending) {
	asChild(e)
	e.add(e.view != Immediate, e.Result)
}

func asCase(e *ending) {
	asChild(e)
	e.add(len(e.children) > 0 && e.Insts[e.lastChild()[0]].Op == OpCase, Failure)
}

func forEach(e *ending) {
	asChild(e)
	e.add(true, Success)
}

// unforeseen is for a tree that is not known. Any named outcome of it may have an edge.
func unforeseen(e *ending) {
	e.Info[e.i].Unsure = true
	either(e)
}

func asDrawn(e *ending) {
	asChild(e)
	hasKey := func(child Index) bool { return e.Insts[child].Op == OpWeighted && e.Operand(child, First).IsKey() }
	e.add(e.view != Declared && slices.ContainsFunc(e.children, hasKey), Failure) // all weights may be zero
}

func inverted(e *ending) {
	e.add(e.count(true) > 0, Success)
	e.add(e.count(false) > 0, Failure)
}

func limited(e *ending) {
	asChild(e)
	asFixed(e)
	e.add(e.Flags.Is(Replay) && (e.view != Declared || e.count(false) > 0), Success) // it repeats a named outcome without its name
}

func afterWaiting(rule func(*ending)) func(*ending) {
	return func(e *ending) {
		if duration, _ := e.Operand(e.i, First).Number(); e.view != Immediate || duration == 0 {
			rule(e)
		}
	}
}

func inTurn(e *ending) {
	for _, child := range e.children {
		e.pass(e.StopsAt, child)
		if e.view != Declared && !slices.ContainsFunc(e.Info[child].Results[e.view], e.goesOn) {
			return
		}
	}
	if e.allGoOn() {
		e.pass(e.goesOn, e.lastChild()...)
	}
}

// resuming may begin at any child.
func resuming(e *ending) {
	e.pass(e.StopsAt, e.children...)
	if e.view == Immediate || e.allGoOn() {
		e.pass(e.goesOn, e.lastChild()...)
		e.add(e.view != Immediate, Success)
	}
}

func inAnyOrder(e *ending) {
	e.pass(e.StopsAt, e.children...)
	if e.allGoOn() {
		e.pass(e.goesOn, e.children...)
	}
	e.add((e.Op == OpUtility || e.Op == OpRescoring) && e.view != Declared, Failure) // every child may be ruled out
}

func asBranch(e *ending) {
	for place, onFailure := range []bool{false, true} {
		switch {
		case len(e.children) == 0 || e.view != Declared && !e.Info[e.children[0]].Can(e.view, onFailure):
		case place+1 < len(e.children):
			e.pass(anyResult, e.children[place+1])
		default:
			e.add(true, Failure)
			e.pass(Result.Failed, e.children[0])
		}
	}
}

func asCounted(e *ending) {
	successes, failures := e.Operand(e.i, First), e.Operand(e.i, Second)
	e.add(e.count(false) > 0 && (successes.Source != Omitted || e.count(false) == len(e.children)), Success)
	e.add(e.count(true) > 0 || e.view != Declared && (successes.IsKey() || failures.IsKey()), Failure)
}

func looping(e *ending) {
	repeats := e.Flags.Is(StopsAtFailure)
	if repeats && e.Result == Success {
		e.add(e.count(true) > 0, Success)
	} else {
		e.pass(e.StopsAt, e.children...)
	}
	amount := e.Operand(e.i, First)
	count, _ := amount.Number()
	e.add(amount.Source != Omitted && count >= 0 && (e.view == Declared || count == 0 || e.childEnds()), Verdict(repeats))
}

func asFinalState(e *ending) {
	e.Info[e.i].Unsure = false
	e.pass(anyResult, slices.DeleteFunc(slices.Clone(e.children), func(child Index) bool { return e.Insts[child].Op != OpFinal })...)
	e.add(e.view != Declared && (e.Info[e.i].misses || slices.ContainsFunc(e.children, func(child Index) bool {
		return e.Info[child].Can(Possible, true) && !e.Info[child].Can(Declared, true)
	})), Failure)
}

// asDeclared is for what was registered.
func asDeclared(e *ending) {
	leaf := e.leaf(e.i)
	switch {
	case e.view == Immediate && e.Op == OpTask && !e.Info[e.i].Instant:
	case leaf != nil && len(leaf.Outcomes) > 0:
		for _, outcome := range leaf.Outcomes {
			e.add(true, e.outcome(e.i, outcome))
		}
	default:
		e.Info[e.i].Unsure = e.Info[e.i].Unsure || leaf == nil && e.Op != OpCondition
		either(e)
		e.pass(anyResult, e.children...) // a control node may pass them on
	}
	if e.view != Immediate || e.Op != OpTask {
		declaredFailures(e)
	}
}

func declaredFailures(e *ending) {
	for k := 0; e.leaf(e.i) != nil && k < len(e.leaf(e.i).Failures); k++ {
		e.add(true, e.outcome(e.i, e.leaf(e.i).Failures[k]))
	}
}
