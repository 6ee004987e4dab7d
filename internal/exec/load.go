package exec

import (
	"unsafe"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/program"
)

// Load reads the lanes of the agent at hand. Tasks that have ended write their outputs and get their stop hook.
func (m *Machine) Load() {
	if m.readLanes(); m.unsettled {
		m.settle()
	} else if m.tracing && m.root.result.Ended() && m.insts[m.root.at].Op == program.OpTask {
		m.noteResult(&m.root)
	}
}

// settle sees to the tasks that have ended, and to the runners that were removed by hand.
func (m *Machine) settle() {
	lanes := m.lanes[:m.used]
	for _, l := range lanes {
		if m.SwitchTo(l.call); l.result.Ended() && m.insts[l.at].Op == program.OpTask {
			m.finish(l)
		}
	}
	for _, l := range lanes {
		if !l.closed && !m.stopping && m.agent.HasLost(m.stored(l)) {
			m.failAt(l, l.top, failure)
		}
	}
	m.SwitchTo(0)
}

func (m *Machine) readLanes() {
	m.used, m.walking, m.reshaped, m.unsettled = 1, true, false, false
	if m.careful || m.env.Traced != nil || m.env.Agents.HasDetours() {
		m.beCareful()
	}
	top, stored := &m.root, m.agent.Root()
	top.moved, top.stopped, top.closed = false, false, false
	if m.readLane(top, stored.Cursor, *stored.Task); m.agent.Is(agents.Finished) {
		top.result = pending
	}
	m.unsettled = m.unsettled || m.agent.HasLost(stored)
	if top.branches != nil {
		top.branches = nil
	}
	if m.tree.plain {
		return
	}
	m.callsUsed = 1
	if m.mem.Load(m.sites[top.at].Frame, stored.Frame); m.insts[top.at].HasBranches() {
		top.branches = m.readBranches(top.at, m.agent.Branches(), 1)
	}
}

// readBranches links the lanes of one depth that come next, each followed by those below it. They are those of a node.
func (m *Machine) readBranches(of index, stored []agents.Branch, depth uint16) (first *lane) {
	call := m.call
	if m.insts[of].Op == program.OpRun && m.used <= len(stored) && stored[m.used-1].Depth == depth {
		m.SwitchTo(m.AddCall(of, m.env.Trees[stored[m.used-1].Tree]))
	}
	for link := &first; m.used <= len(stored) && stored[m.used-1].Depth == depth; {
		b := &stored[m.used-1]
		site := &m.sites[b.Node]
		l := m.open(site.Top, int32(m.used))
		m.readLane(l, &b.Cursor, b.Task)
		m.unsettled = m.unsettled || b.Runner.IsZero()
		if m.mem.Load(site.Frame, b.Frame); m.insts[l.at].HasBranches() {
			l.branches = m.readBranches(l.at, stored, depth+1)
		}
		*link, link = l, &l.next
	}
	m.SwitchTo(call)
	return first
}

func (m *Machine) readLane(l *lane, stored *agents.Cursor, task agents.Task) {
	if l.at, l.result = stored.Node, stored.Result; task == 0 && l.result == running {
		m.failIfBare(l)
	}
	if l.result.Ended() && (l.result > failure || m.tracing && l != &m.root || m.links[l.at].finishes) {
		m.unsettled = true
	}
}

// failIfBare fails a task whose component was removed by hand.
func (m *Machine) failIfBare(l *lane) {
	if m.insts[l.at].Op == program.OpTask && !m.stopping && !m.agent.HasLost(m.stored(l)) {
		l.result = failure
	}
}

// finish writes the outputs of a task that has ended, and calls its stop hook.
func (m *Machine) finish(l *lane) {
	link := &m.links[l.at]
	if l.result > failure || link.leaf.Outcomes != nil {
		if l.result == program.Undeclared || !link.leaf.Declares(m.tree.Outcome(l.result)) {
			m.place.Node = uint16(l.at)
			panic(link.leaf.Undeclared(""))
		}
	}
	if link.outputs != nil && !m.departing && m.world.Alive(m.place.Agent) {
		l.result = m.withOutputs(link, m.taskData(m.stored(l)), l.result)
	}
	if m.tracing {
		m.noteResult(l)
	}
	if link.started != nil {
		m.stopTask(l, m.tree.End(l.result))
	}
}

func (m *Machine) noteResult(l *lane) {
	m.because(ByResult, l.at)
	m.noteOver(l.at, Finished, l.result)
}

// taskData returns the component of a stored lane's task, unless that has been removed.
func (m *Machine) taskData(stored agents.Lane) unsafe.Pointer {
	if *stored.Task == 0 {
		return nil
	}
	return m.world.Get(m.agent.Runner(stored).Entity, m.links[stored.Node].id)
}
