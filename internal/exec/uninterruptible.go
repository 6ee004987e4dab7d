package exec

// resumeUninterruptible gives the inside of each uninterruptible node its turn, innermost first and
// before anything else. One that ends leaves its result at its own node, like a task,
// so that the guards which were held off are read before the tree goes on.
func (m *Machine) resumeUninterruptible(l *lane) {
	for branch := l.branches; branch != nil; branch = branch.next {
		m.resumeUninterruptible(branch)
	}
	for i := m.sites[l.at].Uninterruptible; i != none; i = m.sites[i].Uninterruptible {
		m.lane = l
		if answer := m.noteEnd(i, m.resume(i+1)); answer != running {
			l.cursor = cursor{at: i, result: answer}
		}
	}
}

// holdsOff reports whether a cursor, or any below it, is inside an uninterruptible node at or below top.
func (m *Machine) holdsOff(c cursor, top index) bool {
	return m.sites[c.at].Uninterruptible >= top || m.anyHoldsOff(c.branches)
}

func (m *Machine) anyHoldsOff(first *lane) bool {
	for l := first; l != nil; l = l.next {
		if m.holdsOff(l.cursor, l.top) {
			return true
		}
	}
	return false
}
