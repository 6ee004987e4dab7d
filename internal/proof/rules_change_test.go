package proof

import (
	"math"
	"slices"

	bp "github.com/archebt/arche-bt/blueprint"
)

// The rules by which a node changes its mind, in the plain interpreter.

// trial is a higher branch of a reactive node that is being tried.
type trial struct {
	node, branch *node
	shared       []*node
}

func (n *node) react(endsAt func(bp.Outcome) bool, fresh bool) bp.Outcome {
	m, child := n.m, n.current
	earlier, answer, halted := n.kids[:n.place()], running, false
	conditions := earlier
	if n.is("restart") {
		conditions = slices.Concat(earlier, child.leadingEvents())
	}
	if !fresh && (len(earlier) > 0 || n.is("restart")) {
		n.guards(conditions, func(reads func(...*node) bool) {
			if n.Kind != bp.KindReactiveSelector {
				m.seeAll()
			}
			for _, kid := range earlier {
				halted = reads(kid) && m.tentatively(func() bool {
					m.trial = &trial{node: n, branch: kid}
					answer = kid.tick()
					return answer == running || endsAt(answer)
				})
				t := m.trial
				if m.trial = nil; halted {
					answer = n.takeOver(t, answer, endsAt)
					return
				}
			}
			if halted = n.is("restart") && n.isOffered(conditions...) && child.wouldHear(); halted {
				child.halt()
				answer = n.inTurn(endsAt)
			}
		})
	}
	if halted {
		return answer
	}
	if answer = child.tick(); answer != running {
		n.refused = nil
	}
	return n.goOn(answer, endsAt)
}

// goOn is [node.inTurn] after the current child has answered.
func (n *node) goOn(answer bp.Outcome, endsAt func(bp.Outcome) bool) bp.Outcome {
	if answer == running || endsAt(answer) || n.place() == len(n.kids)-1 {
		return answer
	}
	n.current = n.kids[n.place()+1]
	return n.inTurn(endsAt)
}

func (n *node) takeOver(t *trial, answer bp.Outcome, endsAt func(bp.Outcome) bool) bp.Outcome {
	shared := slices.DeleteFunc(t.branch.gather(nil, true), func(scope *node) bool { return !slices.Contains(t.shared, scope) })
	for _, scope := range slices.Backward(shared) {
		scope.exit(running)
	}
	n.current.halt()
	n.current = t.branch
	refused := false
	for _, scope := range shared {
		if scope.isActive {
			if entry := scope.enterScope(); entry != success {
				scope.halt()
				scope.isActive, scope.waiting, refused = true, entry, true
			}
		}
	}
	if !refused {
		return answer
	}
	n.refused = append(n.refused, t.branch)
	pass := n.m.pass
	n.m.pass = resultsOnly
	t.branch.seeToUninterruptible((*node).tick)
	answer = t.branch.tick()
	n.m.pass = pass
	return n.goOn(answer, endsAt)
}

func (n *node) scope(fresh bool) bp.Outcome {
	if fresh {
		if answer := n.beginScope(); answer != success {
			return answer
		}
	}
	answer := n.current.tick()
	if answer != running {
		n.exit(answer)
	}
	return answer
}

func (n *node) beginScope() bp.Outcome {
	t := n.m.trial
	if _, writes := n.Ports["out"]; t != nil && !writes {
		if answer := n.current.foresee(); fails(answer) {
			return answer
		}
	}
	answer := n.enterScope()
	if t == nil {
		return answer
	}
	var holders []*node
	for _, held := range t.node.current.gather(nil, false) {
		if held.Name == n.Name && held.waiting == running {
			holders = append(holders, held)
		}
	}
	slices.SortStableFunc(holders, func(a, b *node) int { return slices.Index(n.m.lanes, a.lane) - slices.Index(n.m.lanes, b.lane) })
	if asked := (ports{}); answer != success && !slices.Contains(t.node.refused, t.branch) && n.fill(&asked) {
		clear(n.m.read)
		if i := slices.IndexFunc(holders, func(h *node) bool { return h.data.Tag == asked.Tag && h.data.In == asked.In }); i >= 0 {
			if n.data = holders[i].data; n.write(&n.data) {
				answer = success
			}
		}
	}
	if answer == success && holders != nil {
		t.shared = append(t.shared, n)
	}
	return answer
}

func (n *node) enterScope() bp.Outcome {
	clear(n.m.read)
	n.m.effects++
	if n.data = (ports{}); !n.fill(&n.data) {
		return failure
	}
	answer := n.m.enter(&n.data)
	if n.holds = answer == success; answer != failure && !n.write(&n.data) {
		n.exit(running)
		return failure
	}
	return answer
}

func (n *node) exit(how bp.Outcome) {
	if n.holds {
		n.holds = false
		n.m.close("scope", &n.data, how)
		clear(n.m.read)
	}
}

// peek reads the conditions with which a node begins, and returns its answer if they settle that.
func (n *node) peek() (answer bp.Outcome) {
	_, writes := n.Ports["out"]
	switch {
	case !n.isPure():
		return running
	case n.Kind == bp.KindEvent && writes:
		if k := n.pick(); k >= 0 {
			n.m.fired = append(n.m.fired, firing{n, n.lane, k})
			return running
		}
		return failure
	case len(n.kids) == 0:
		return n.answer(true)
	}
	for _, kid := range n.kids {
		if answer = kid.peek(); answer == running || fails(answer) != (n.Kind == bp.KindSelector || n.Kind == bp.KindReactiveSelector) {
			break
		}
	}
	if results, replaces := replacements[n.Kind]; replaces {
		return replace(answer, results[0], results[1])
	}
	return answer
}

func (n *node) isPure() bool {
	_, writes := n.Ports["out"]
	_, replaces := replacements[n.Kind]
	return replaces || n.onlyPassesOn() && len(n.locals) == 0 || slices.Contains([]string{"Is", "Sunny", "Rich"}, n.Name) && !writes || slices.Contains([]bp.Kind{
		bp.KindCompare, bp.KindExpr, bp.KindEvent, bp.KindSucceed, bp.KindFail, bp.KindReactiveSequence, bp.KindReactiveSelector, bp.KindWhile,
	}, n.Kind)
}

func (n *node) foresee() (answer bp.Outcome) {
	n.m.tentatively(func() bool {
		answer = n.peek()
		return false
	})
	return answer
}

func (n *node) leadingEvents() (events []*node) {
	for _, below := range n.all() {
		if !below.isPure() {
			break
		} else if below.Kind == bp.KindEvent {
			events = append(events, below)
		}
	}
	return events
}

func (n *node) wouldHear() (heard bool) {
	m, from := n.m, len(n.m.fired)
	m.preferred = m.offered
	m.tentatively(func() bool {
		heard = !fails(n.peek()) && slices.ContainsFunc(m.fired[from:], func(f firing) bool { return f.event == m.offered })
		return false
	})
	return heard
}

// choose is an if, or a node that makes its choice again.
func (n *node) choose(fresh bool) bp.Outcome {
	if n.place() == 0 {
		test := n.current.tick()
		if test == running || n.branch(test) == nil {
			return test
		}
		n.current = n.branch(test)
		return n.current.tick()
	}
	answer, changed := running, false
	if n.Kind == bp.KindReactiveIf && !fresh {
		n.guards(n.kids[:1], func(reads func(...*node) bool) {
			changed = reads(n.kids[0]) && n.m.tentatively(func() bool {
				n.m.seeAll()
				answer, n.m.horizon = n.kids[0].tick(), n.m.offered
				return n.branch(answer) != n.current
			})
			if changed {
				if n.current.halt(); n.branch(answer) != nil {
					n.current = n.branch(answer)
					answer = n.current.tick()
				}
			}
		})
	}
	if changed {
		return answer
	}
	return n.current.tick()
}

func (n *node) branch(test bp.Outcome) *node {
	if fails(test) {
		return append(n.kids[2:len(n.kids):len(n.kids)], nil)[0]
	}
	return n.kids[1]
}

func (n *node) score() float64 {
	if text, isExpr := n.kids[0].Ports["expr"].(string); isExpr {
		if score, ok := n.compute(numbers[text]); ok {
			return float64(score)
		}
		return math.NaN()
	}
	var p ports
	if !n.kids[0].fill(&p) {
		return math.NaN()
	}
	return n.m.score(&p)
}

// rescore is a utility that scores again while a child runs.
func (n *node) rescore(fresh bool) bp.Outcome {
	goOn := func(answer bp.Outcome) bp.Outcome {
		for fails(answer) {
			n.untried = slices.DeleteFunc(n.untried, func(kid *node) bool { return kid == n.current })
			if n.current = n.best(nil); n.current == nil {
				break
			}
			answer = n.current.tick()
		}
		return answer
	}
	if fresh {
		n.current, n.untried = nil, slices.Clone(n.kids)
		return goOn(failure)
	}
	answer, changed := failure, false
	n.guards(nil, func(reads func(...*node) bool) {
		if was := n.current; reads() {
			if best := n.best(was); best != was {
				was.halt()
				if n.current, changed = best, true; best != nil {
					answer = goOn(best.tick())
				}
			}
		}
	})
	if changed {
		return answer
	}
	return goOn(n.current.tick())
}

func (n *node) best(current *node) (best *node) {
	highest := math.Inf(-1)
	if current != nil {
		if score := current.score(); !math.IsNaN(score) {
			margin, _ := n.number("margin")
			best, highest = current, score+float64(margin)
		}
	}
	for _, kid := range n.untried {
		if kid != current {
			if score := kid.score(); score > highest && !fails(kid.kids[1].foresee()) {
				best, highest = kid, score
			}
		}
	}
	return best
}

// isWaiting reports whether a node that is held off would act, or might.
func (n *node) isWaiting() bool {
	mightHold := func(edge *node) bool { return !fails(edge.kids[0].foresee()) }
	_, isPeriodic := n.Ports["every"]
	switch {
	case n.Kind == bp.KindParallel, n.asksAny(n.conditions()...):
		return true
	case n.Kind == bp.KindTimeout || n.Kind == bp.KindTimeBox:
		return n.m.now >= n.deadline
	case isPeriodic && n.m.now < n.deadline:
		return false
	case n.Kind == bp.KindMachine:
		return slices.ContainsFunc(n.conditions(), mightHold)
	case n.Kind == bp.KindUtility:
		return n.best(n.current) != n.current
	case n.Kind == bp.KindSwitch:
		return n.matchingCase() != n.current
	case n.Kind == bp.KindReactiveIf:
		answer := n.kids[0].foresee()
		return answer == running || n.branch(answer) != n.current
	}
	return slices.ContainsFunc(n.kids[:n.place()], func(kid *node) bool {
		answer := kid.foresee()
		return answer == running || fails(answer) != (n.Kind == bp.KindReactiveSelector)
	})
}

// conditions returns those with which a node can halt its current child.
func (n *node) conditions() []*node {
	switch n.Kind {
	case bp.KindMachine:
		return slices.Concat(n.edges(nil), n.current.edges(nil))
	case bp.KindReactiveIf:
		return n.kids[:1]
	case bp.KindUtility, bp.KindSwitch, bp.KindTimeout, bp.KindTimeBox:
		return nil
	}
	if n.is("restart") {
		return slices.Concat(n.kids[:n.place()], n.current.leadingEvents())
	}
	return n.kids[:n.place()]
}
