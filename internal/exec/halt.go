package exec

import (
	"unsafe"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/program"
)

// halt ends all that runs at and below a node of a lane, whose cursor stood at was: first the tasks, left
// to right, and then what is held, innermost first. That cursor is left for the caller to move.
func (m *Machine) halt(l *lane, top index, was cursor) {
	call := m.call
	if m.SwitchTo(l.call); m.owesStop(l) && m.tree.Contains(top, m.stored(l).Node) {
		m.stopTask(l, End{})
	}
	m.haltBranches(was.branches, l, was.at)
	m.leave(top, was)
	m.SwitchTo(call)
}

func (m *Machine) haltBranches(first, from *lane, at index) {
	m.stopTasks(first)
	m.leaveBranches(first, from, at)
	m.SwitchTo(from.call)
}

func (m *Machine) stopTasks(first *lane) {
	for l := first; l != nil; l = l.next {
		m.SwitchTo(l.call)
		m.stopTask(l, End{})
		m.stopTasks(l.branches)
	}
}

func (m *Machine) leaveBranches(first, from *lane, at index) {
	for l := first; l != nil; l = l.next {
		m.leaveBranches(l.branches, l, l.at)
		m.SwitchTo(l.call)
		if m.leave(l.top, l.cursor); l.call != from.call {
			m.mem.Close(0)
		}
		m.close(l, from, at)
	}
}

// leave goes up from a cursor to top.
func (m *Machine) leave(top index, c cursor) {
	if m.tree.plain && !m.careful && !m.tree.CleansUp {
		return
	}
	for i := m.innermost(c); i >= top; i = m.insts[i].Parent {
		m.interrupt(i)
		if m.release(i, running); m.careful {
			m.noteOver(i, Halted, 0)
		}
	}
	m.endDetours(top)
}

func (m *Machine) owesStop(l *lane) bool {
	return !m.tree.plain && !l.stopped && l.stored != unstored && m.stored(l).Started != 0
}

// stopTask calls the stop hook of a lane's task, if it is still owed. Each hook
// is marked as called before it is, so that one which panics is not called again.
func (m *Machine) stopTask(l *lane, end End) {
	if !m.owesStop(l) {
		return
	}
	stored := m.stored(l)
	data := m.taskData(stored)
	if data == nil {
		data = m.env.Agents.Block(stored.Started)
	}
	m.place.Node, m.place.Run, l.stopped = uint16(stored.Node), stored.Run, true
	m.links[stored.Node].leaf.Stop(&m.view, data, end)
	m.place.Run, m.view.reports = 0, m.view.reports[:0]
	m.env.Agents.Free(stored.Started)
	stored.Started = 0
	m.epoch++
	m.AfterUserCode()
}

// release gives up what node i holds, if anything: a scope, a cooldown or a frame. Its child has ended, or was still running.
func (m *Machine) release(i index, answer result) {
	switch n := &m.insts[i]; n.Op {
	case program.OpScope:
		m.exitScope(i, m.tree.End(answer))
	case program.OpCooldown:
		m.CoolDown(i, answer)
	case program.OpCall:
		if n.Arg != 0 {
			m.mem.Close(n.Arg)
		}
	}
}

// Stop halts the whole tree of the agent at hand, and frees its memory. The step has the runners of its branches.
func (m *Machine) Stop() *Step {
	m.stopping = true
	m.Load()
	m.because(ByOrder, none)
	m.halt(&m.root, root, m.root.cursor)
	return m.clearAway()
}

// Abandon is [Machine.Stop] from wherever a panic has left the walk.
// If a hook panics too, the next call goes on after that one.
func (m *Machine) Abandon() *Step {
	if m.stopping, m.place.Run, m.events = true, 0, nil; !m.walking {
		m.SwitchTo(0) // the commit may have been in a tree that a run node has called
		m.readLanes()
	}
	m.view.Expire()
	for _, l := range m.lanes[:m.used] {
		var end End
		m.SwitchTo(l.call)
		if m.owesStop(l) && l.at == m.stored(l).Node && l.result != program.Undeclared {
			end = m.tree.End(l.result)
		}
		m.stopTask(l, end)
	}
	for call := m.callsUsed - 1; call >= 0; call-- {
		if m.SwitchTo(call); m.mem.IsOpen(0) {
			m.releaseAll(root)
		}
	}
	m.noteAbandoned()
	return m.clearAway()
}

// Withdraw is [Machine.Stop] with no hook and no note, for an agent that goes on elsewhere.
func (m *Machine) Withdraw() *Step {
	m.readLanes()
	for call := m.callsUsed - 1; call >= 0; call-- {
		m.SwitchTo(call)
		for f := range m.tree.Frames {
			m.mem.Close(uint16(f))
		}
	}
	return m.clearAway()
}

// releaseAll needs no cursor, which a walk may have kept on Go's stack: it asks every node.
func (m *Machine) releaseAll(i index) {
	if n := &m.insts[i]; n.Op == program.OpCall && n.Arg != 0 && !m.mem.IsOpen(n.Arg) {
		return
	}
	for _, child := range m.tree.Children[i] {
		m.releaseAll(child)
	}
	m.release(i, running)
}

func (m *Machine) clearAway() *Step {
	for k, l := range m.lanes[:m.used] {
		if l.stored != unstored {
			m.env.Agents.Free(m.stored(l).Started)
		}
		if k > 0 || m.agent.Is(agents.Detached) {
			m.giveUpRunner(l)
		}
	}
	for call := m.callsUsed - 1; call >= 0; call-- {
		m.SwitchTo(call)
		m.mem.Close(0)
	}
	m.walking = false
	return &m.step
}

// CallStop calls a stop hook, or the exit of a scope, that is owed for a node which is no longer there.
func (m *Machine) CallStop(agent agents.Entity, run, stamp uint32, leaf *Leaf, data unsafe.Pointer, end End) {
	defer func() {
		m.view.Expire()
		m.place.Agent, m.place.Run, m.view.reports = agents.Entity{}, 0, m.view.reports[:0]
	}()
	m.agent, m.place.Agent, m.place.Run, m.place.Node = agents.Agent{}, agent, run, 0
	m.view.reports = append(m.view.reports, Report{TaskTree: *m.place, Ticket: true, Stamp: stamp}) // the lane that knew it is gone
	leaf.Stop(&m.view, data, end)
}

// Leftovers returns the last step, whose commit may have been cut short.
func (m *Machine) Leftovers() *Step { return &m.step }

// Begin gives an agent that has just been started its root frame.
func (m *Machine) Begin(a agents.Agent) {
	if m.Attend(a); !m.tree.plain {
		m.mem.Open(0)
		a.Root().Frame = m.mem.Handle(0)
	}
}
