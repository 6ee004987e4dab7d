package exec

import (
	"unsafe"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/program"
)

// Load reads the lanes of the agent at hand. Tasks that have ended write their outputs and get their stop hook.
func (m *Machine) Load() {
	m.readLanes()
	lanes := m.lanes[:m.used]
	for _, l := range lanes {
		if l.result.Ended() && l.owed != none {
			m.finish(l)
		}
	}
	if m.tree.plain && !m.agent.Is(agents.Detached) || m.stopping || !m.agent.Is(agents.Placed) {
		return
	}
	for _, l := range lanes {
		if l.runner.Entity.IsZero() && !l.closed { // its runner was removed by hand
			m.because(ByResult, l.top)
			m.halt(l, l.top, l.cursor)
			l.cursor = cursor{at: l.top, result: failure}
		}
	}
}

func (m *Machine) readLanes() {
	m.used, m.walking = 0, true
	m.beginTrace()
	top := m.readLane(m.agent.Root())
	if m.agent.Is(agents.Finished) {
		top.result, top.owed = pending, none
	}
	if !m.tree.plain {
		top.branches, _ = m.readBranches(m.agent.Branches(), 1)
	}
}

// readBranches links the lanes of one depth with which a list begins, and returns the rest of the list.
func (m *Machine) readBranches(stored []agents.Branch, depth uint16) (first *lane, rest []agents.Branch) {
	for link := &first; len(stored) > 0 && stored[0].Depth == depth; {
		b := &stored[0]
		l := m.readLane(agents.Lane{Cursor: &b.Cursor, Refs: &b.Refs, Task: &b.Task})
		l.branches, stored = m.readBranches(stored[1:], depth+1)
		*link, link = l, &l.next
	}
	return first, stored
}

func (m *Machine) readLane(stored agents.Lane) *lane {
	site := &m.tree.Sites[stored.Node]
	l := m.open(site.Top)
	l.at, l.result, l.run, l.started, l.runner = stored.Node, stored.Result, stored.Run, stored.Started, m.agent.Runner(stored)
	if l.result >= running && m.insts[l.at].Op == program.OpTask {
		if l.owed = l.at; l.result == running && l.runner.Task == 0 && !l.runner.Entity.IsZero() && !m.stopping {
			l.result = failure // its component was removed by hand
		}
	}
	m.mem.Load(site.Frame, stored.Frame)
	return l
}

// finish writes the outputs of a task that has ended, and calls its stop hook.
func (m *Machine) finish(l *lane) {
	link := &m.tree.links[l.at]
	if l.result > failure || link.leaf.Outcomes != nil {
		if l.result == program.Undeclared || !link.leaf.Declares(m.tree.Outcome(l.result)) {
			m.place.Node = uint16(l.at)
			panic(link.leaf.Undeclared(""))
		}
	}
	if len(link.outputs) > 0 && !l.result.Failed() && m.world.Alive(m.place.Agent) {
		if data := m.taskData(l); data == nil || !m.write(link, data) {
			l.result = failure
		}
	}
	if m.tracing {
		m.because(ByResult, l.at)
		m.noteEnd(l.at, l.result)
	}
	if link.started == nil {
		l.owed = none
		return
	}
	m.stopTask(l, End{Outcome: m.tree.Outcome(l.result)})
}

// taskData returns the component of the task that a lane owes a stop, unless that has been removed.
func (m *Machine) taskData(l *lane) unsafe.Pointer {
	if l.runner.Task == 0 {
		return nil
	}
	return m.world.Get(l.runner.Entity, m.tree.links[l.owed].leaf.ID)
}
