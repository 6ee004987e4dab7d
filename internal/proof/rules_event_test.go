package proof

import (
	"math"
	"slices"
	"time"

	bp "github.com/archebt/arche-bt/blueprint"
)

// The rules of events, in the plain interpreter: it ticks the tree once for each.

type event struct {
	name    string
	data    int
	expires time.Duration
	heard   bool
	// isOld: the agent has thought since it came.
	isOld bool
	// An event that was kept is only for a subtree, or for the guards of a node.
	subtree, guards *node
}

type pass int

const (
	lastPass pass = iota
	earlierPass
	latePass
	resultsOnly
)

// hearing is the state of one think.
type hearing struct {
	pass            pass
	offered, passes int
	asking
	fired   []firing
	kept    map[int][]event
	effects int
	anyWoke bool
	// held are the nodes above the one at hand that an uninterruptible node holds off.
	held []*node
}

type asking struct {
	horizon, preferred int
	taking             bool
	reading            *node
}

type firing struct {
	node  *node
	lane  *lane
	event int
}

// lane is what the root, or a child of a parallel, knows in one think.
type lane struct {
	taken, last      []int
	lastPass         int
	waiter, woke     *node
	moved, wasPutOff bool
}

func (l *lane) newest() int { return slices.Max(append([]int{-1}, l.taken...)) }

func (m *model) enqueue(e event) {
	if m.root == nil || m.result != running || !m.root.names(e.name) {
		m.dropped[e.name]++
		return
	}
	if e.name == lasting {
		e.expires = m.now + lastsFor
	}
	m.addToQueue(e)
}

func (m *model) addToQueue(e event) {
	var alike []int
	for k, other := range m.events {
		if e.name != withData && other.name == e.name && other.isFor(nil, nil) {
			alike = append(alike, k)
		}
	}
	switch {
	case len(alike) >= 64:
		m.events = append(slices.Delete(m.events, alike[0], alike[0]+1), e)
		m.dropped[e.name]++
	case len(m.events) >= queueSize:
		m.dropped[e.name]++
	default:
		m.events = append(m.events, e)
	}
}

const queueSize = 256

func (m *model) drop(e event) {
	if !e.heard {
		m.dropped[e.name]++
	}
}

// hear ticks a node for each event, oldest first, and once more for what only the last of those has entered.
func (m *model) hear(n *node) bp.Outcome {
	tick := func(k int, pass pass) bp.Outcome {
		m.offered, m.passes, m.pass, m.held, m.asking = k, m.passes+1, pass, nil, asking{horizon: k, preferred: -1}
		return n.tick()
	}
	answer, last := running, max(len(m.events)-1, 0)
	for k := 0; k < last && answer == running; k++ {
		answer = tick(k, earlierPass)
	}
	if answer == running {
		answer = tick(last, lastPass)
	}
	for k := 0; k < len(m.events) && answer == running && m.anyWoke; k++ {
		answer = tick(k, latePass)
	}
	m.pass, m.anyWoke = lastPass, false
	return answer
}

func (n *node) contains(other *node) bool {
	for other != nil && !n.isSame(other) {
		other = other.parent
	}
	return other != nil
}

// isSame also holds for the nodes of two runs of one tree.
func (n *node) isSame(other *node) bool {
	return other != nil && n.Node == other.Node && n.id == other.id
}

func (e event) isFor(n, guards *node) bool {
	return (e.guards == nil || e.guards.isSame(guards)) && (e.subtree == nil || e.subtree.contains(n))
}

// pick returns the event that an event node holds for, or -1.
func (n *node) pick() int {
	m, l := n.m, n.lane
	var fresh, justTaken []int
	for k, e := range m.events {
		switch isTaken := slices.Contains(l.taken, k); {
		case k > m.horizon || e.name != n.Name || slices.ContainsFunc(m.fired, func(f firing) bool { return f.node.isSame(n) && f.event == k }):
		case isTaken && !m.taking && l.lastPass == m.passes && slices.Contains(l.last, k):
			justTaken = append(justTaken, k)
		case !isTaken && e.isFor(n, m.reading):
			fresh = append(fresh, k)
		}
	}
	if slices.Contains(fresh, m.preferred) {
		return m.preferred
	}
	return slices.Concat(justTaken, fresh, []int{-1})[0]
}

func (n *node) event() bp.Outcome {
	k := n.pick()
	if k < 0 {
		return failure
	}
	n.m.fired = append(n.m.fired, firing{n, n.lane, k})
	if _, writes := n.Ports["out"]; writes {
		clear(n.m.read)
	}
	return verdict(n.write(&ports{Out: n.m.events[k].data}))
}

// tentatively gives back the events that nodes have held for, unless a reading says to keep them or has done something.
func (m *model) tentatively(read func() (keep bool)) bool {
	fired, effects := len(m.fired), m.effects
	keep := read()
	if !keep && m.effects == effects {
		m.fired = m.fired[:fired]
	}
	return keep
}

// take reads the condition of a wait or an edge.
func (n *node) take(preferred int) bool {
	m, l, outer, from := n.m, n.lane, n.m.asking, len(n.m.fired)
	m.taking, m.preferred = true, preferred
	holds := m.tentatively(func() bool { return succeeds(n.kids[0].tick()) })
	if m.asking = outer; holds && len(m.fired) > from {
		l.last, l.lastPass = nil, m.passes
		for _, f := range m.fired[from:] {
			l.last = append(l.last, f.event)
		}
		if l.taken = slices.Concat(l.taken, l.last); n.Kind == bp.KindWaitUntil {
			l.waiter = n
		}
	}
	return holds
}

func (m *model) isUsed(l *lane, k int) bool {
	return slices.Contains(l.taken, k) || slices.ContainsFunc(m.fired, func(f firing) bool { return f.lane == l && f.event == k })
}

func (n *node) hasWaited() bool {
	waited := n.lane.waiter != nil && n.contains(n.lane.waiter)
	if waited {
		n.lane.waiter = nil
	}
	return waited
}

// open begins the lane of a child of a parallel.
func (n *node) open() {
	from := n.parent.lane
	*n.lane = lane{taken: from.taken, last: from.last, lastPass: from.lastPass, wasPutOff: from.wasPutOff}
	if from.woke != nil {
		n.lane.woke = n
	}
}

// close gives back what it has used.
func (n *node) close() {
	from, to := n.lane, n.parent.lane
	for k, f := range n.m.fired {
		if f.lane == from {
			n.m.fired[k].lane = to
		}
	}
	if from.newest() > to.newest() {
		to.last, to.lastPass = from.last, from.lastPass
	}
	if to.taken = slices.Compact(slices.Sorted(slices.Values(slices.Concat(to.taken, from.taken)))); from.waiter != nil {
		to.waiter = n.parent
	}
}

// asks reports whether some conditions of a node with guards name an event that is for them.
func (n *node) asks(k int, conditions ...*node) bool {
	e := n.m.events[k]
	return slices.ContainsFunc(conditions, func(c *node) bool { return c.names(e.name) }) &&
		(e.isFor(n, n) || n.Kind == bp.KindMachine && e.isFor(n.current, nil))
}

func (n *node) asksAny(conditions ...*node) bool {
	for k := range n.m.events {
		if n.asks(k, conditions...) {
			return true
		}
	}
	return false
}

func (n *node) isOffered(conditions ...*node) bool {
	m, l := n.m, n.lane
	isNew := l.woke != nil && (n.order >= l.woke.order || n.Kind != bp.KindWaitUntil && n.current.order >= l.woke.order)
	return len(m.events) > 0 && m.pass != resultsOnly && (m.pass != latePass || isNew && !m.isUsed(l, m.offered)) && n.asks(m.offered, conditions...)
}

// isFirstVisit reports whether no earlier pass of this think could change anything from the node down.
func (n *node) isFirstVisit() bool {
	first := slices.IndexFunc(n.m.events, func(e event) bool { return n.names(e.name) })
	if first < 0 {
		first = max(len(n.m.events)-1, 0)
	}
	return n.m.offered == first && n.m.pass < latePass && !n.lane.moved
}

// turn returns the test of whether one of a node's conditions is read in this pass. With none, it is for the rest of what the node reads.
func (n *node) turn(conditions ...*node) (reads func(...*node) bool) {
	m := n.m
	plain := n.isFirstVisit() && (m.now >= n.deadline || n.asksAny(conditions...))
	if plain {
		n.deadline = m.now + n.duration("every")
	}
	return func(condition ...*node) bool {
		if m.preferred = -1; n.isOffered(condition...) {
			m.preferred = m.offered
			return true
		}
		return plain && !n.asksAny(condition...)
	}
}

// guards lets a node read its conditions, unless it is held off.
func (n *node) guards(conditions []*node, read func(reads func(...*node) bool)) {
	m := n.m
	if n.isShielded() {
		if m.held = append(m.held, n); n.isOffered(conditions...) && !slices.Contains(n.lane.taken, m.offered) {
			m.keep(m.offered, event{guards: n})
		}
		return
	}
	outer, reads := m.asking, n.turn(conditions...)
	m.reading = n
	read(reads)
	m.asking = outer
}

func (m *model) seeAll() { m.horizon = math.MaxInt }

func (m *model) keep(k int, audience event) {
	e := m.events[k]
	e.subtree, e.guards, e.expires = audience.subtree, audience.guards, 0
	if kept := m.kept[k]; len(kept) == 0 || kept[len(kept)-1] != e {
		m.kept[k] = append(kept, e)
	}
}

// keepFor is for a node that is put off, or that an edge is waiting to enter.
func (m *model) keepFor(n *node, isPutOff bool) {
	l, audience := n.lane, n
	top := n
	for top.parent != nil && top.parent.onlyPassesOn() {
		top = top.parent
	}
	if isPutOff && top.parent != nil && top.parent.isLoop() {
		audience = top.parent
	}
	for k := l.newest() + 1; k < len(m.events); k++ {
		e := m.events[k]
		isNext := slices.ContainsFunc(m.fired, func(f firing) bool { return f.lane == l && m.events[f.event].name == e.name })
		if audience.names(e.name) && !m.isUsed(l, k) && e.isFor(audience, nil) && (!isPutOff || !l.wasPutOff || isNext) {
			m.keep(k, event{subtree: audience})
		}
	}
}

func (m *model) beginHearing() {
	m.hearing = hearing{kept: map[int][]event{}}
	m.events = slices.DeleteFunc(m.events, func(e event) bool {
		expired := e.expires != 0 && m.now >= e.expires
		if expired {
			m.drop(e)
		}
		return expired
	})
	for _, l := range m.lanes {
		*l = lane{}
	}
	for _, n := range m.nodes {
		n.lane.wasPutOff = n.lane.wasPutOff || n.putOff
	}
}

func (m *model) endHearing() {
	for _, n := range m.root.all() {
		if n.putOff {
			m.keepFor(n, true)
		} else if n.Kind == bp.KindMachine && n.isActive && n.current.Kind == bp.KindEdge {
			m.keepFor(n.target(n.current), false)
		}
	}
	var left []event
	for k, e := range m.events {
		e.heard = e.heard || slices.ContainsFunc(m.fired, func(f firing) bool { return f.event == k })
		switch {
		case e.expires != 0 && !e.heard && len(left) < queueSize:
			left = append(left, e)
		case m.kept[k] == nil || len(left) >= queueSize:
			m.drop(e)
		default:
			for i, kept := range m.kept[k][:min(len(m.kept[k]), queueSize-len(left))] {
				kept.heard = e.heard || i > 0
				left = append(left, kept)
			}
		}
	}
	for k := range left {
		left[k].isOld = true
	}
	m.events = left
}
