package exec

import "github.com/archebt/arche-bt/internal/program"

// timeToRead reports whether a node's interval is over, and if so begins the next.
func (m *Machine) timeToRead(i index) bool {
	n := &m.insts[i]
	if !n.Is(program.Periodic) {
		return true
	}
	if m.now < *m.mem.Time(n, program.Deadline) && m.events == 0 {
		return false
	}
	m.Prime(i)
	return true
}

// reread enters a node as a guard. If that changes nothing, the caller should [trace.forget] it.
func (m *Machine) reread(i index) result {
	m.bookmark()
	m.because(ByGuard, i)
	return m.enter(i)
}

func (m *Machine) checkEarlierChildren(i, child index, was cursor) (_ result, halted bool) {
	for earlier := i + 1; earlier < child; earlier = m.insts[earlier].End {
		if answer := m.reread(earlier); answer == running || m.insts[i].StopsAt(answer) {
			m.halt(m.lane, child, was)
			return answer, true
		}
		m.forget()
	}
	return running, false
}

func (m *Machine) checkTest(i, child index, was cursor) (_ result, halted bool) {
	answer := m.reread(i + 1)
	if m.branch(i, answer) == child {
		m.forget()
		return running, false
	}
	m.halt(m.lane, child, was)
	return m.afterIf(i, i+1, answer), true
}

// afterTest is for a waitUntil that has just been entered.
func (m *Machine) afterTest(i index, answer result) result {
	if answer.Failed() {
		return m.rest(i)
	}
	return success
}

func (m *Machine) pollTest(i index) result {
	if !m.timeToRead(i) {
		return running
	}
	if !m.reread(i + 1).Failed() {
		return success
	}
	m.forget()
	return running
}

// keepEvents uses up the events of this think. If guards were held off, those
// that no node asked for are kept, since they may be for those guards.
func (m *Machine) keepEvents() {
	var kept uint64
	if m.heldOff {
		kept = m.events &^ m.eventsRead
	}
	m.events = 0
	m.agent.SetEvents(kept)
	m.step.Due = m.step.Due || kept != 0
}
