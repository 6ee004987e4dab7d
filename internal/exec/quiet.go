package exec

import (
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/program"
)

// Quiet reads the flat lists of guards of the agent at hand, to which nothing has happened, and
// its deadlines if its alarm has rung. It reports whether that proves that a step would change nothing.
// For most guarded agents in most frames, this is all that happens. If a step follows, it reuses the answers.
func (m *Machine) Quiet(rung bool) bool {
	m.step.Alarm = agents.Never
	if top := m.agent.Root(); !m.quietAt(top.Node, top.Frame, rung) {
		return false
	}
	if !m.tree.plain {
		branches := m.agent.Branches()
		for k := range branches {
			if !m.quietAt(branches[k].Node, branches[k].Frame, rung) {
				return false
			}
		}
	}
	if rung {
		m.agent.SetAlarm(m.step.Alarm)
	}
	return true
}

func (m *Machine) quietAt(at index, frame agents.Handle, rung bool) bool {
	site := &m.tree.Sites[at]
	if m.tree.Uninterruptible && m.mayHoldOff(at) {
		return false
	}
	if !m.tree.plain {
		m.mem.Load(site.Frame, frame)
	}
	for _, watch := range site.Watches {
		if !watch.Timed {
			if !m.unchanged(watch) {
				return false
			}
		} else if rung {
			deadline := m.mem.Time(&m.insts[watch.Node], program.Deadline)
			if m.now >= *deadline && (!m.unchanged(watch) || !m.Prime(watch.Node)) {
				return false
			}
			m.step.Alarm = min(m.step.Alarm, *deadline)
		}
	}
	return true
}

// mayHoldOff reports whether a cursor, or one below it, can be inside an uninterruptible node.
func (m *Machine) mayHoldOff(at index) bool {
	return m.tree.Sites[at].Uninterruptible != none || m.tree.Info[at].Uninterruptible
}

// unchanged reports whether the tests of a watch prove that its node would do nothing.
func (m *Machine) unchanged(watch *program.Watch) bool {
	for _, test := range watch.Tests {
		if !watch.Flat || m.ask(test.Node) != test.Want {
			return false
		}
	}
	return watch.Flat
}
