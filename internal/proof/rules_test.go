package proof

import (
	"cmp"
	"math"
	"slices"
	"time"

	bp "github.com/archebt/arche-bt/blueprint"
)

// tick visits a node and returns its answer.
func (n *node) tick() bp.Outcome {
	fresh := !n.isActive
	n.isActive = true
	answer := n.waiting
	if answer == running {
		answer = n.answer(fresh)
	}
	if answer != running {
		n.halt()
	}
	return answer
}

func (n *node) answer(fresh bool) bp.Outcome {
	m := n.m
	if fresh {
		n.deadline = m.now + n.duration("every") + n.duration("duration") + n.duration("after")
		if len(n.kids) > 0 {
			n.current = n.kids[0]
		}
	}
	switch n.Kind {
	case bp.KindLeaf:
		return n.leaf(fresh)
	case bp.KindSequence:
		return n.inTurn(fails)
	case bp.KindSelector:
		return n.inTurn(succeeds)
	case bp.KindReactiveSequence, bp.KindWhile:
		return n.react(fails)
	case bp.KindReactiveSelector:
		return n.react(succeeds)
	case bp.KindResumingSequence:
		return n.resume()
	case bp.KindShuffledSequence:
		return n.inAnyOrder(fresh, fails)
	case bp.KindShuffledSelector, bp.KindUtility:
		return n.inAnyOrder(fresh, succeeds)
	case bp.KindIf, bp.KindReactiveIf:
		return n.choose()
	case bp.KindRandom:
		if fresh && !n.draw() {
			return failure
		}
	case bp.KindScored:
		n.current = n.kids[1]
	case bp.KindParallel:
		return n.parallel(fresh)
	case bp.KindMachine:
		return n.machine(fresh)
	case bp.KindForever, bp.KindRepeat, bp.KindRetry, bp.KindUntilFailure, bp.KindUntilSuccess:
		return n.loop(fresh)
	case bp.KindInvert:
		return replace(n.current.tick(), failure, success)
	case bp.KindForceSuccess:
		return replace(n.current.tick(), success, success)
	case bp.KindForceFailure:
		return replace(n.current.tick(), failure, failure)
	case bp.KindTimeout, bp.KindTimeBox:
		if !fresh && m.now >= n.deadline && !n.isShielded() {
			return verdict(n.Kind == bp.KindTimeBox)
		}
	case bp.KindCooldown:
		if fresh && m.now < n.readyAt {
			return failure
		}
		n.holds, n.length = true, n.duration("duration")
	case bp.KindLimit:
		return n.limit(fresh)
	case bp.KindUninterruptible:
		if !fresh {
			return running // its inside has had its turn
		}
	case bp.KindSubtree:
		for v, first := range n.locals {
			if fresh {
				*v = first
				clear(m.read)
			}
		}
	case bp.KindWaitUntil:
		if fresh || n.isTimeToRead() {
			return replace(n.current.tick(), success, running)
		}
		return running
	case bp.KindWait, bp.KindEdge, bp.KindDelay:
		if spread := n.duration("upTo") - n.duration("duration"); fresh && spread > 0 {
			n.deadline += time.Duration(m.random.Uint64N(uint64(spread) + 1))
		}
		if m.now < n.deadline {
			return running
		}
		if n.Kind != bp.KindDelay {
			return success
		}
	case bp.KindWeighted, bp.KindState:
	default:
		return n.builtInLeaf()
	}
	return n.current.tick()
}

func fails(o bp.Outcome) bool    { return o == failure }
func succeeds(o bp.Outcome) bool { return o != failure && o != running }

func verdict(ok bool) bp.Outcome {
	if ok {
		return success
	}
	return failure
}

func replace(o, onSuccess, onFailure bp.Outcome) bp.Outcome {
	switch o {
	case running:
		return running
	case failure:
		return onFailure
	}
	return onSuccess
}

func (n *node) place() int { return slices.Index(n.kids, n.current) }

func (n *node) inTurn(endsAt func(bp.Outcome) bool) (answer bp.Outcome) {
	for _, n.current = range n.kids[n.place():] {
		if answer = n.current.tick(); answer == running || endsAt(answer) {
			break
		}
	}
	return answer
}

// mayRead reports whether a node that has guards reads them in this think.
func (n *node) mayRead() bool {
	if n.isShielded() {
		n.m.heldOff = true
		return false
	}
	return n.isTimeToRead()
}

func (n *node) isTimeToRead() bool {
	if n.m.now < n.deadline && len(n.m.events) == 0 {
		return false
	}
	n.deadline = n.m.now + n.duration("every")
	return true
}

func (n *node) react(endsAt func(bp.Outcome) bool) bp.Outcome {
	if earlier := n.kids[:n.place()]; len(earlier) > 0 && n.mayRead() {
		for _, kid := range earlier {
			if answer := kid.tick(); answer == running || endsAt(answer) {
				n.current.halt()
				n.current = kid
				return answer
			}
		}
	}
	return n.inTurn(endsAt)
}

func (n *node) choose() bp.Outcome {
	if n.place() == 0 || n.Kind == bp.KindReactiveIf && n.mayRead() {
		test := n.kids[0].tick()
		switch was := n.current; {
		case test == running:
			return running
		case test == failure && len(n.kids) < 3:
			return failure
		case test == failure:
			n.current = n.kids[2]
			n.kids[1].halt()
		case was != n.kids[1]:
			n.current = n.kids[1]
			was.halt()
		}
	}
	return n.current.tick()
}

func (n *node) resume() bp.Outcome {
	for {
		kid := n.kids[n.resumeFrom]
		tookNoTime := !kid.isActive
		answer := kid.tick()
		if !succeeds(answer) {
			return answer
		}
		if n.resumeFrom = (n.resumeFrom + 1) % len(n.kids); n.resumeFrom == 0 {
			return answer
		}
		if tookNoTime && n.is("yield") {
			return running
		}
	}
}

func (n *node) inAnyOrder(fresh bool, endsAt func(bp.Outcome) bool) bp.Outcome {
	if fresh {
		n.current, n.untried = nil, slices.Clone(n.kids)
	}
	if fresh && n.Kind == bp.KindUtility {
		scores := map[*node]float64{}
		for _, kid := range n.kids {
			var p ports
			if scores[kid] = math.NaN(); kid.kids[0].fill(&p) {
				scores[kid] = n.m.score(&p)
			}
		}
		n.untried = slices.DeleteFunc(n.untried, func(kid *node) bool { return math.IsNaN(scores[kid]) })
		slices.SortStableFunc(n.untried, func(a, b *node) int { return cmp.Compare(scores[b], scores[a]) })
	}
	answer := failure
	for n.current != nil || len(n.untried) > 0 {
		if next := 0; n.current == nil {
			if n.Kind != bp.KindUtility && len(n.untried) > 1 {
				next = n.m.random.IntN(len(n.untried))
			}
			n.current = n.untried[next]
			n.untried = slices.Delete(n.untried, next, next+1)
		}
		if answer = n.current.tick(); answer == running || endsAt(answer) {
			break
		}
		n.current = nil
	}
	return answer
}

// draw picks a lot from a hat in which each child has as many as its weight.
func (n *node) draw() (ok bool) {
	var hat []*node
	for _, kid := range n.kids {
		weight := 1
		if kid.Kind == bp.KindWeighted {
			if weight, ok = kid.number("weight"); !ok {
				return false
			}
		}
		hat = append(hat, slices.Repeat([]*node{kid}, weight)...)
	}
	n.current = hat[int(n.m.random.Float64()*float64(len(hat)))]
	return true
}

func (n *node) loop(fresh bool) bp.Outcome {
	_, counted := n.Ports["count"]
	spent := verdict(n.Kind == bp.KindRepeat)
	if fresh && counted {
		var ok bool
		if n.rounds, ok = n.number("count"); !ok {
			return failure
		} else if n.rounds == 0 {
			return spent
		}
	}
	for {
		tookNoTime := n.place() == 0 && !n.current.isActive
		endsAt := fails
		if n.Kind == bp.KindRetry || n.Kind == bp.KindUntilSuccess {
			endsAt = succeeds
		}
		switch answer := n.inTurn(endsAt); {
		case answer == running:
			return running
		case endsAt(answer) && n.Kind == bp.KindUntilFailure:
			return success
		case endsAt(answer) && n.Kind != bp.KindForever:
			return answer
		}
		if n.rounds--; n.rounds == 0 {
			return spent
		}
		if n.current = n.kids[0]; tookNoTime && !n.is("eager") || n.is("yield") {
			return running
		}
	}
}

func (n *node) limit(fresh bool) bp.Outcome {
	switch count, ok := n.number("count"); {
	case !fresh:
	case !ok:
		return failure
	case n.runs >= count && n.runs > 0 && n.Ports["then"] == "last":
		return verdict(succeeds(n.last))
	case n.runs >= count:
		return verdict(n.Ports["then"] == "success")
	}
	answer := n.current.tick()
	if answer != running {
		n.runs, n.last = n.runs+1, answer
	}
	return answer
}

func (n *node) parallel(fresh bool) bp.Outcome {
	if fresh {
		n.results, n.successes, n.failures = map[*node]bp.Outcome{}, len(n.kids), len(n.kids)
		for port, threshold := range map[string]*int{"successes": &n.successes, "failures": &n.failures} {
			if _, given := n.Ports[port]; given {
				if *threshold, _ = n.number(port); *threshold < 1 || *threshold > len(n.kids) {
					return failure
				}
			}
		}
	}
	for _, kid := range n.kids {
		if n.verdict != running && !n.isShielded() {
			break
		}
		if n.results[kid] == running {
			n.results[kid] = kid.tick()
			n.verdict = cmp.Or(n.verdict, n.count())
		}
	}
	if n.isShielded() {
		return running
	}
	return n.verdict
}

func (n *node) count() bp.Outcome {
	count := map[bp.Outcome]int{}
	for _, kid := range n.kids {
		count[replace(n.results[kid], success, failure)]++
	}
	switch {
	case n.is("join") && count[running] > 0:
	case count[failure] >= n.failures || len(n.kids)-count[failure] < n.successes:
		return failure
	case count[success] >= n.successes:
		return success
	}
	return running
}
