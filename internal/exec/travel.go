package exec

import (
	"slices"

	"github.com/archebt/arche-bt/internal/agents"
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
	if !refused {
		m.walking = false
		return nil
	}
	m.settle()
	return m.Walk()
}

// Restart starts the task of one of the agent's lanes again, under the same run number. One that
// is owed a stop gets that first. If it begins afresh, so do its ports.
func (m *Machine) Restart(stored agents.Lane, afresh bool) {
	m.readLanes()
	l := m.lanes[slices.IndexFunc(m.lanes[:m.used], func(l *lane) bool { return m.stored(l).Cursor == stored.Cursor })]
	m.stopTask(l, End{})
	m.walking, stored.Result = false, program.Starting
	move := Move{Lane: stored, Change: storage.Change{Runner: m.agent.Runner(stored).Entity}}
	if data := m.taskData(stored); afresh && data != nil && m.reaches(m.links[stored.Node].inputs) {
		m.FillTask(stored, data, false)
	}
	m.StartTask(&move)
	stored.Result = running
}
