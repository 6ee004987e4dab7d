package exec

import (
	"slices"

	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/storage"
)

// Waive has the agent at hand owe nothing to its persistent tasks and scopes, which it takes with it.
func (m *Machine) Waive() {
	for k := range m.agent.Events() {
		m.agent.Events()[k].Heard = true // they are not dropped
	}
	m.departing = true
	m.readLanes()
	for _, l := range m.lanes[:m.used] {
		m.SwitchTo(l.call)
		if stored := m.stored(l); m.owesStop(l) && m.links[l.at].leaf.Persistent {
			m.env.Agents.Free(stored.Started)
			stored.Started = 0
		}
		for _, i := range m.scopes(l) {
			if m.links[i].leaf.Persistent {
				*m.mem.Word(&m.insts[i], program.Held) = 0
			}
		}
	}
	m.walking = false
}

// scopes returns those that a lane is inside, outermost first.
func (m *Machine) scopes(l *lane) []index {
	nodes := m.tree.Inside(nil, m.agent, m.stored(l))
	slices.Reverse(nodes)
	return slices.DeleteFunc(nodes, func(i index) bool { return m.insts[i].Op != program.OpScope })
}

// Reenter enters the scopes that the agent at hand is inside but has left in another world, with the values that
// they had there. If one refuses, it fails, and the step that follows from that is returned for the commit.
func (m *Machine) Reenter() *Step {
	m.readLanes()
	refused := false
	for _, l := range m.lanes[:m.used] {
		m.SwitchTo(l.call)
		for _, i := range m.scopes(l) {
			if l.closed || *m.mem.Word(&m.insts[i], program.Held) != 0 {
				continue
			}
			if entry := m.enterScope(i, false); entry.Failed() {
				m.failAt(l, i, entry)
				refused = true
				break
			}
		}
	}
	if m.SwitchTo(0); !refused {
		m.walking = false
		return nil
	}
	m.settle()
	return m.Walk()
}

// Restart starts some running tasks of the agent at hand again, under the same run numbers. Those
// that are owed a stop get that first. The map says of each run whether its ports begin afresh too.
func (m *Machine) Restart(runs map[uint32]bool) {
	m.readLanes()
	var again []*lane
	for _, l := range m.lanes[:m.used] {
		m.SwitchTo(l.call)
		stored := m.stored(l)
		if _, listed := runs[stored.Run]; listed && stored.Result == running && m.taskData(stored) != nil {
			again = append(again, l)
			m.stopTask(l, End{})
		}
	}
	m.walking = false
	for _, l := range again {
		m.SwitchTo(l.call)
		stored := m.stored(l)
		stored.Result = program.Starting
		if data := m.taskData(stored); runs[stored.Run] && data != nil && m.reaches(m.links[stored.Node].inputs) {
			m.FillTask(stored, data, false)
		}
		m.StartTask(&Move{Lane: stored, Change: storage.Change{Runner: m.agent.Runner(stored).Entity}})
		stored.Result = running
	}
}
