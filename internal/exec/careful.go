package exec

import (
	"slices"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/program"
)

// A careful walk visits the nodes that a jump passes over, to take notes of them or to follow an [agents.Detour].

func (m *Machine) beCareful() {
	m.beginTrace()
	m.detours = m.agent.Detours()
	m.careful, m.terse = m.tracing || m.detours != nil, m.env.Terse && m.detours == nil
}

// stepTo is the careful form of a jump: from the end of node i, or from its entry if the answer is pending.
// It returns the next node to run, or none and the answer of the block.
func (m *Machine) stepTo(i index, answer result) (index, result) {
	if m.terse && !m.tree.Uninterruptible { // such a node may take back the note of its entry
		return m.jump(i, answer)
	}
	for {
		if answer == pending {
			if answer = m.passOver(i); answer == pending {
				if m.note(i, Entered, 0); m.tree.IsJump(i) {
					i++
					continue
				}
				if !m.tracing || !m.hasReadings(i) {
					return i, pending
				}
				answer = m.answerNoting(i)
			}
		}
		if i == m.flow[i].Top {
			return none, answer
		}
		if next := m.sibling(i, answer); next != none {
			i, answer = next, pending
		} else {
			i = m.insts[i].Parent
			m.noteEnd(i, answer)
		}
	}
}

// passOver returns the result that node i has had already, or pending.
func (m *Machine) passOver(i index) result {
	if m.detours == nil {
		return pending
	}
	return m.takeDetour(i)
}

func (m *Machine) takeDetour(i index) result {
	k := slices.IndexFunc(m.detours, func(d agents.Detour) bool { return d.Node == i && d.Tree == m.tree.Index && !d.Back })
	if k < 0 {
		return pending
	}
	answer := program.Verdict(!m.detours[k].Failed)
	m.detours = slices.Delete(m.detours, k, k+1)
	return answer
}

func (m *Machine) sibling(i index, answer result) index {
	parent := m.insts[i].Parent
	for k, d := range m.detours {
		if d.Node == i && d.Tree == m.tree.Index && d.Back && !m.insts[parent].StopsAt(answer) {
			m.detours[k].Back, m.detours[k].Failed = false, answer.Failed()
			return parent + 1
		}
	}
	return m.tree.Sibling(i, answer)
}

// endDetours drops those that belong to the run of node i, which is over.
func (m *Machine) endDetours(i index) {
	if m.detours != nil {
		m.detours = slices.DeleteFunc(m.detours, func(d agents.Detour) bool { return d.Tree == m.tree.Index && m.tree.Contains(i, d.Until) })
	}
}

// noteEnd passes on the answer of node i, and notes it unless it is running.
func (m *Machine) noteEnd(i index, answer result) result {
	if m.careful && answer != running {
		m.noteOver(i, Finished, answer)
	}
	return answer
}

func (m *Machine) noteOver(i index, how Happening, answer result) {
	if m.note(i, how, answer); m.detours != nil {
		m.endDetours(i)
	}
}
