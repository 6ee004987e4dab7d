package exec

import (
	"slices"

	"github.com/archebt/arche-bt/internal/program"
)

// timeToRead reports whether a node's interval is over, or is cut short, and if so begins the next.
func (m *Machine) timeToRead(i index, cutShort bool) bool {
	n := &m.insts[i]
	if !n.Is(program.Periodic) {
		return true
	}
	if m.now < *m.mem.Time(n, program.Deadline) && !cutShort {
		return false
	}
	m.Prime(i)
	return true
}

// bookmark is where things stood before a guard was read.
type bookmark struct {
	notes, fired int
	effects      uint64
	why          why
}

func (m *Machine) bookmark() bookmark { return bookmark{len(m.notes), len(m.fired), m.effects, m.why} }

// reread begins the reading of a guard. If that changes nothing, the caller should [Machine.forget] it.
func (m *Machine) reread(i index) bookmark {
	before := m.bookmark()
	m.because(ByGuard, i)
	return before
}

// forget drops the notes of a guard that changed nothing, which would bury all others.
func (m *Machine) forget(before bookmark) {
	if m.unfire(before); m.env.Counting {
		m.countForgotten(m.notes[before.notes:])
	}
	m.notes, m.why = m.notes[:before.notes], before.why
}

func (m *Machine) beginReactive(i index, n *program.Inst) result {
	if n.Is(program.Contested) { // without an interval it has no deadline, but a save keeps both words, and an edit may add one
		*m.mem.Word(n, program.Deadline), *m.mem.Word(n, program.Refused) = 0, 0
	}
	return m.descendIf(m.Prime(i), i, i+1)
}

// afterReactive is for a child that has ended by itself.
func (m *Machine) afterReactive(n *program.Inst, child index, answer result) result {
	if n.Is(program.Contested) {
		*m.mem.Word(n, program.Refused) = 0
	}
	return m.inTurn(n, child, answer)
}

// checkEarlierChildren tries each, to learn whether it takes over.
func (m *Machine) checkEarlierChildren(t turn, was cursor) (_ result, halted bool) {
	i, child := t.watch.Node, t.watch.Child
	n := &m.insts[i]
	if n.Is(program.StopsAtFailure) {
		m.seeAll()
	}
	for earlier := i + 1; earlier < child; earlier = m.insts[earlier].End {
		if !m.reads(t, earlier) {
			continue
		}
		before := m.reread(earlier)
		if answer := m.try(i, earlier, child, was); answer == running || n.StopsAt(answer) {
			return m.takeOver(n, earlier, answer), true
		}
		m.forget(before)
	}
	if n.Is(program.Restart) && m.events != nil && m.isOffered(t.watch, t.watch.Asks) && m.wouldHear(child) {
		m.because(ByGuard, child)
		m.halt(m.lane, child, was)
		return m.inTurn(n, child, m.enter(child)), true
	}
	return running, false
}

// wouldHear reports whether the leading conditions of node i would hold for the event of this pass.
func (m *Machine) wouldHear(i index) bool {
	before := m.bookmark()
	m.preferred = m.offered
	heard := !m.peek(i).Failed() && slices.ContainsFunc(m.fired[before.fired:], func(f firing) bool { return f.event == m.offered })
	m.unfire(before)
	return heard
}

// beginWaitUntil reads the condition once for each event that it names and can see, or else once.
func (m *Machine) beginWaitUntil(i index) result {
	if !m.Prime(i) {
		return failure
	}
	read := false
	for k := m.lane.taken.all.firstMissing(); k <= m.horizon && k < len(m.events); k++ {
		if m.tree.Info[i].Events.Has(m.bitOf(k)) && m.isFor(k, i, m.reading) && !m.lane.taken.all.has(k) {
			if read = true; m.take(i+1, k) {
				return success
			}
		}
	}
	if !read && m.take(i+1, -1) {
		return success
	}
	return m.rest(i)
}

func (m *Machine) pollTest(i index) result {
	watches := m.sites[i].Watches
	if t, any := m.turnOf(watches[len(watches)-1]); !any || !m.reads(t, i+1) {
		return running
	}
	before, preferred := m.reread(i+1), m.preferred
	if m.preferred = -1; m.take(i+1, preferred) {
		return success
	}
	m.forget(before)
	return running
}
