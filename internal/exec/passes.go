package exec

import (
	"math"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/program"
)

// A think offers its events oldest first, each in a pass through the lanes in which the guards, edges and waits that
// name it are read. The last pass also takes results, timers and work that was put off. So a think with one event
// is a think with none, but for what the event nodes answer.

// hearing is the state of a think that has events.
type hearing struct {
	// events are nil in any other. They are the agent's own queue, which does not change before the think ends.
	events []agents.Event
	// offered is the event of this pass, and passes tells one pass from another.
	offered int
	passes  uint64
	phase   phase
	asking

	fired []firing
	kept  []keeping
	// left is room for the next queue.
	left []agents.Event
}

// asking is how event nodes are being read.
type asking struct {
	// They see events up to the horizon, and prefer one, or -1.
	horizon, preferred int
	// taking: it is for a wait or an edge. reading is the node whose guards they are, or none.
	taking  bool
	reading index
}

type phase uint8

const (
	// lastPass is the whole of a think without events.
	lastPass phase = iota
	earlierPass
	// latePass is for the nodes that were put off, and so were entered only in the last pass.
	latePass
	// resultsOnly reads no guard at all.
	resultsOnly
)

func (m *Machine) beginHearing() {
	m.agent.Hear()
	m.dropExpired()
	m.events = m.agent.Events()
	for _, l := range m.lanes[:m.used] {
		l.taken, l.woke, l.wasPending = taken{newest: -1, waiter: none}, none, l.result == pending
	}
}

// think is [Machine.resume] with a pass for each event.
func (m *Machine) think(top index) (answer result) {
	if m.phase == resultsOnly {
		return m.resume(top)
	}
	if m.held = m.held[:0]; m.events == nil {
		return m.resume(top)
	}
	answer = running
	for k := 0; k < len(m.events) && answer == running; k++ {
		if k < len(m.events)-1 {
			answer = m.offer(k, earlierPass, top)
		} else {
			answer = m.offer(k, lastPass, top)
		}
	}
	for k := 0; k < len(m.events) && answer == running && m.anyWoke; k++ {
		answer = m.offer(k, latePass, top)
	}
	m.phase, m.anyWoke = lastPass, false
	return answer
}

func (m *Machine) offer(k int, phase phase, top index) result {
	m.offered, m.passes, m.phase, m.held = k, m.passes+1, phase, m.held[:0]
	m.asking = asking{horizon: k, preferred: -1, reading: none}
	return m.resume(top)
}

// wake notes that the lane at hand could not listen until now, when it enters node i.
func (m *Machine) wake(i index) {
	if m.events != nil {
		m.lane.woke, m.anyWoke = i, true
	}
}

// listen is [Machine.poll] for a pass that is not the last.
func (m *Machine) listen(i index) result {
	switch op := m.insts[i].Op; {
	case m.lane.result != running:
	case op == program.OpParallel && (m.phase == resultsOnly || m.tree.Info[i].Events.Has(m.bitOf(m.offered))):
		return m.runBranches(i, &m.lane.branches, false)
	case op == program.OpRun:
		return m.resumeRun(i)
	case op == program.OpWaitUntil && m.phase != resultsOnly:
		return m.pollTest(i)
	}
	return running
}

// turn says which of the conditions of one watch are read in this pass.
type turn struct {
	watch *program.Watch
	// plain: those that name none of the think's events are. They are read once, before anything below the node acts on one.
	plain bool
}

// turnOf also begins the node's next interval. It reports whether anything is to be read.
func (m *Machine) turnOf(w *program.Watch) (t turn, any bool) {
	if m.events == nil {
		return turn{w, m.phase == lastPass && m.timeToRead(w.Node, false)}, m.phase == lastPass
	}
	if t.watch = w; m.isFirstVisit(w.Node) {
		t.plain = m.timeToRead(w.Node, m.namesAny(w, w.Asks))
	}
	return t, t.plain || m.isOffered(w, w.Asks)
}

// isFirstVisit reports whether this is the first pass of the think that can change anything from node i down.
func (m *Machine) isFirstVisit(i index) bool {
	if m.events == nil {
		return m.phase == lastPass
	}
	first := 0
	for first < len(m.events)-1 && !m.tree.Info[i].Events.Has(m.bitOf(first)) {
		first++
	}
	return m.offered == first && m.phase < latePass && !m.lane.moved
}

// reads reports whether the condition that node i is has its turn, and makes ready for that.
func (m *Machine) reads(t turn, i index) bool {
	if m.events == nil {
		return t.plain
	}
	asks := m.tree.Info[i].Events
	if m.preferred = -1; m.isOffered(t.watch, asks) {
		m.preferred = m.offered
		return true
	}
	return t.plain && !m.namesAny(t.watch, asks)
}

// isOffered reports whether the event of this pass is among some that a watch asks for.
func (m *Machine) isOffered(w *program.Watch, asks program.EventSet) bool {
	if l := m.lane; m.phase == resultsOnly || m.phase == latePass && (l.woke == none || max(w.Node, w.Child) < l.woke || m.isUsed(l, m.offered)) {
		return false
	}
	return m.names(w, asks, m.offered)
}

func (m *Machine) names(w *program.Watch, asks program.EventSet, k int) bool {
	return asks.Has(m.bitOf(k)) && (m.isFor(k, w.Node, w.Node) || m.insts[w.Node].Op == program.OpMachine && m.isFor(k, w.Child, none))
}

func (m *Machine) namesAny(w *program.Watch, asks program.EventSet) bool {
	for k := 0; k < len(m.events) && !asks.IsEmpty(); k++ {
		if m.names(w, asks, k) {
			return true
		}
	}
	return false
}

// seeAll lets a condition that has to go on holding see the events that are yet to be offered. Without them it would fail.
func (m *Machine) seeAll() { m.horizon = math.MaxInt }
