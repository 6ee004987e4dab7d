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
	m, fresh := n.m, !n.isActive
	if n.putOff && (m.pass != lastPass || n.lane.moved) || n.waiting != running && !m.takesResults() {
		return running
	}
	if n.putOff {
		n.putOff = false
		n.wake()
	}
	if fresh && n.Kind == bp.KindUninterruptible && !n.isInstant() && slices.ContainsFunc(m.held, (*node).isWaiting) {
		return n.later()
	}
	n.isActive = true
	answer, held := n.waiting, m.held
	if answer == running {
		answer = n.answer(fresh)
	}
	if m.held = held; answer != running {
		n.hasEnded = true
		n.halt()
	} else if fresh {
		n.lane.moved = true
	}
	return answer
}

func (m *model) takesResults() bool { return m.pass == lastPass || m.pass == resultsOnly }

// later puts a node off to the next think.
func (n *node) later() bp.Outcome {
	n.putOff, n.lane.moved = true, true
	return running
}

func (n *node) wake() { n.lane.woke, n.m.anyWoke = n, true }

// replacements are what some decorators make of success and of failure.
var replacements = map[bp.Kind][2]bp.Outcome{
	bp.KindInvert: {failure, success}, bp.KindForceSuccess: {success, success}, bp.KindForceFailure: {failure, failure},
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
		return n.react(fails, fresh)
	case bp.KindReactiveSelector:
		return n.react(succeeds, fresh)
	case bp.KindResumingSequence:
		return n.resume()
	case bp.KindShuffledSequence:
		return n.inAnyOrder(fresh, fails)
	case bp.KindShuffledSelector, bp.KindUtility:
		if n.Ports["every"] != nil || n.Ports["margin"] != nil {
			return n.rescore(fresh)
		}
		return n.inAnyOrder(fresh, succeeds)
	case bp.KindIf, bp.KindReactiveIf:
		return n.choose(fresh)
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
	case bp.KindInvert, bp.KindForceSuccess, bp.KindForceFailure:
		return replace(n.current.tick(), replacements[n.Kind][0], replacements[n.Kind][1])
	case bp.KindTimeout, bp.KindTimeBox:
		if !fresh && n.isShielded() {
			m.held = append(m.held, n)
		} else if !fresh && m.now >= n.deadline && n.isFirstVisit() {
			return verdict(n.Kind == bp.KindTimeBox)
		}
	case bp.KindCooldown:
		return n.cooldown(fresh)
	case bp.KindSwitch:
		return n.switchOn(fresh)
	case bp.KindForEach:
		return n.forEach(fresh)
	case bp.KindRun:
		return n.runTree(fresh)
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
		return n.waitUntil(fresh)
	case bp.KindWait, bp.KindEdge, bp.KindDelay:
		if spread := n.duration("upTo") - n.duration("duration"); fresh && spread > 0 {
			n.deadline += time.Duration(m.random.Uint64N(uint64(spread) + 1))
		}
		if m.now < n.deadline || !fresh && m.pass != lastPass && (n.Kind != bp.KindDelay || !n.isOver) {
			return running
		}
		if n.isOver = true; !fresh && n.Kind == bp.KindEdge {
			n.machineOf().target(n).wake()
		}
		if n.Kind != bp.KindDelay {
			return success
		}
	case bp.KindWeighted, bp.KindState, bp.KindCase, bp.KindOnHalt:
	default:
		return n.builtInLeaf()
	}
	return n.current.tick()
}

func fails(o bp.Outcome) bool    { return o == failure || o == stuck }
func succeeds(o bp.Outcome) bool { return !fails(o) && o != running }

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
	case failure, stuck:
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

func (n *node) waitUntil(fresh bool) bp.Outcome {
	m, read := n.m, false
	if !fresh {
		if !n.turn(n.kids[0])(n.kids[0]) {
			return running
		}
		preferred := m.preferred
		m.preferred = -1
		return replace(verdict(n.take(preferred)), success, running)
	}
	for k, e := range m.events {
		if k <= m.horizon && n.names(e.name) && e.isFor(n, m.reading) && !slices.Contains(n.lane.taken, k) {
			if read = true; n.take(k) {
				return success
			}
		}
	}
	return replace(verdict(!read && n.take(-1)), success, running)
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
			return n.kids[n.resumeFrom].later()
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
			scores[kid] = kid.score()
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
		if n.current = n.kids[0]; !n.hasWaited() && tookNoTime && !n.is("eager") || n.is("yield") {
			return n.current.later()
		}
	}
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
	if m := n.m; !fresh && !m.takesResults() && !n.names(m.events[m.offered].name) {
		return running
	}
	for _, kid := range n.kids {
		if n.verdict != running && !n.isShielded() {
			break
		}
		if n.results[kid] == running {
			held := n.m.held
			if n.verdict != running {
				n.m.held = append(held, n)
			}
			if fresh {
				kid.open()
			}
			if n.results[kid], n.m.held = kid.tick(), held; n.results[kid] != running {
				kid.close()
			}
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
