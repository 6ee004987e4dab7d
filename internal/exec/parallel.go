package exec

import (
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/program"
)

func (m *Machine) beginParallel(i index, n *program.Inst) result {
	for word, which := range [...]int{program.Successes: program.First, program.Failures: program.Second} {
		count, _ := m.count(i, which)
		if m.tree.Operand(i, which).Source != program.Omitted && (count < 1 || count > int64(len(m.tree.Children[i]))) {
			return failure
		}
		*m.mem.Word(n, word) = count
	}
	*m.mem.Word(n, program.Decided) = agents.Unmarked
	clear(m.mem.Ends(i))
	var branches *lane
	answer := m.runBranches(i, &branches, true)
	if answer == running {
		m.rest(i)
		m.lane.branches = branches
	}
	return answer
}

// runBranches gives each branch in a list its turn, left to right, and decides after each.
// For a parallel that is fresh, it opens each as its turn comes.
func (m *Machine) runBranches(i index, list **lane, fresh bool) result {
	own, unopened := m.lane, m.tree.Children[i]
	answer := running
	if !fresh {
		if unopened = nil; *m.mem.Word(&m.insts[i], program.Decided) != agents.Unmarked {
			answer = m.decide(own, i, list)
		}
	}
	for link := list; answer == running && (*link != nil || len(unopened) > 0); {
		var ending result
		if *link == nil {
			*link, unopened = m.branchOff(own, unopened[0]), unopened[1:]
		}
		l, held := *link, len(m.held)
		if m.tree.Uninterruptible && *m.mem.Word(&m.insts[i], program.Decided) != agents.Unmarked {
			m.held = append(m.held, heldOff{})
		}
		switch m.lane = l; {
		case fresh:
			ending = m.enter(l.top)
		case l.result == running && m.insts[l.at].Op == program.OpTask && m.sites[l.at].Watches == nil:
			ending = running // it has nothing to think of
		default:
			ending = m.resume(l.top)
		}
		if m.held = m.held[:held]; ending == running {
			link = &l.next
		} else {
			*link = l.next
			m.close(l, own, i)
			m.markEnded(i, l.top, ending)
		}
		// A branch that goes on may still have left the uninterruptible node that held up a verdict.
		if ending != running || m.tree.Uninterruptible {
			answer = m.decide(own, i, list)
		}
	}
	m.lane = own
	return answer
}

func (m *Machine) markEnded(i, child index, ending result) {
	m.mem.Ends(i).Add(m.tree.Info[child].Place, ending.Failed())
}

// decide returns the answer of a parallel as its branches stand, and halts them if it has ended.
// A verdict that an uninterruptible node holds up is kept, and does not change.
func (m *Machine) decide(own *lane, i index, list **lane) result {
	decided := m.Tally(i)
	if decided == agents.Unmarked || m.tree.Uninterruptible && m.anyHoldsOff(*list) {
		return running
	}
	reason := m.why
	m.because(ByParallel, i)
	m.haltBranches(*list, own, i)
	m.why, *list = reason, nil
	return program.Verdict(decided != agents.Failed)
}

// Tally returns the verdict that the branches' ends amount to, in the form of a mark, and keeps it.
func (m *Machine) Tally(i program.Index) int64 {
	decided := m.mem.Word(&m.insts[i], program.Decided)
	if *decided == agents.Unmarked {
		*decided = m.tally(i)
	}
	return *decided
}

func (m *Machine) tally(i index) int64 {
	n, all := &m.insts[i], int64(len(m.tree.Children[i]))
	ended, failed := m.mem.Ends(i).Count()
	successes, failures := *m.mem.Word(n, program.Successes), *m.mem.Word(n, program.Failures)
	if successes <= 0 || successes > all {
		successes = all
	}
	switch {
	case n.Is(program.Join) && ended < all:
	case failures > 0 && failed >= failures, all-failed < successes:
		return agents.Failed
	case ended-failed >= successes:
		return agents.Done
	}
	return agents.Unmarked
}
