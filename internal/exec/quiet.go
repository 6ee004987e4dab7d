package exec

import (
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/program"
)

// Next attends to the next of some agents that needs a step, and reports whether there is one. It passes over those to
// which nothing has happened, and whose guards say what they said. For most guarded agents in most frames, that is all.
func (m *Machine) Next(thinkers *agents.Thinkers) bool {
	for thinkers.More() {
		a := thinkers.Next()
		if !a.Active() {
			continue
		}
		if int(a.Tree()) != m.treeIndex {
			m.fit(m.env.Trees[a.Tree()])
		}
		m.turnTo(a)
		top := a.Root()
		if guard := m.guards[top.Node]; guard != nil && !thinkers.Stirred() {
			if top.Frame != 0 {
				m.mem.Load(guard.frame, top.Frame)
			}
			if m.holds(guard) {
				if m.env.Counting {
					m.rereadsOf(m.tree).addQuiet(top.Node)
				}
				continue
			}
		} else if !thinkers.Due() && m.world.Alive(a.Entity()) && m.quiet(thinkers.Rung()) {
			continue
		}
		m.now, m.place.Node = m.agent.Now(), 0
		return true
	}
	m.Done()
	return false
}

// quiet reads the flat lists of guards of the agent at hand, and its deadlines if its alarm has rung.
// It reports whether that proves that a step would change nothing. If a step follows, it reuses the answers.
func (m *Machine) quiet(rung bool) bool {
	top := m.agent.Root()
	if rung {
		m.now, m.step.Alarm = m.agent.Now(), agents.Never
	}
	if m.tree.Uninterruptible {
		if !m.allQuiet(rung) {
			return false
		}
	} else if !m.quietAt(top.Node, top.Frame, rung) {
		return false
	} else if m.insts[top.Node].Op == program.OpParallel {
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

// allQuiet is for lanes that may be in other trees, or inside an uninterruptible node. The guards above such a one must not be read.
func (m *Machine) allQuiet(rung bool) bool {
	m.readLanes()
	quiet := !m.holdsOff(m.root.cursor, root)
	for k := 0; k < m.used && quiet; k++ {
		m.SwitchTo(m.lanes[k].call)
		quiet = m.quietAt(m.lanes[k].at, 0, rung)
	}
	m.SwitchTo(0)
	m.walking = false
	return quiet
}

func (m *Machine) quietAt(at index, frame agents.Handle, rung bool) bool {
	site := &m.sites[at]
	if frame != 0 {
		m.mem.Load(site.Frame, frame)
	}
	watches := site.Polled
	if rung {
		watches = site.Watches
	}
	for _, watch := range watches {
		if watch.Timed && !m.renew(watch) || !watch.Timed && !m.unchanged(watch) {
			return false
		}
	}
	return true
}

// renew reports whether a deadline is yet to come, or is that of a reading which changes nothing.
func (m *Machine) renew(watch *program.Watch) bool {
	deadline := m.mem.Time(&m.insts[watch.Node], program.Deadline)
	if m.now >= *deadline && (!m.unchanged(watch) || !m.Prime(watch.Node)) {
		return false
	}
	m.step.Alarm = min(m.step.Alarm, *deadline)
	return true
}

// unchanged reports whether the tests of a watch prove that its node would do nothing.
func (m *Machine) unchanged(watch *program.Watch) bool {
	for _, test := range watch.Tests {
		if m.ask(test.Node) != test.Want {
			return false
		}
	}
	if m.env.Counting {
		m.countTests(watch)
	}
	return watch.Flat
}
