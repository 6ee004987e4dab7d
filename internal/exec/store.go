package exec

import (
	"time"
	"unsafe"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/storage"
)

// Step is what a walk leaves for the commit to do. It is good until the machine's next.
type Step struct {
	Agent agents.Agent
	// Moved are the agent's lanes that have a new cursor, and Closed the runners that no lane has any more.
	// The commit takes each off that list, so that none is lost if it panics.
	Moved  []int32
	Closed []storage.Runner
	// Due: work was put off to the next frame. Polled: there are guards to read at each think.
	Due, Polled bool
	// Alarm is the agent's earliest deadline.
	Alarm time.Duration
}

// Walk moves the cursors of the agent that was loaded, through any number of nodes, and stores them in its memory.
func (m *Machine) Walk() *Step {
	top := m.lanes[0]
	m.events, m.eventsRead, m.heldOff = m.agent.Events(), 0, false
	if m.tree.Uninterruptible {
		m.resumeUninterruptible(top)
	}
	m.lane = top
	if answer := m.resume(root); answer != running {
		m.move(root, answer)
		m.agent.Set(agents.Finished)
	}
	m.store()
	if m.events != 0 {
		m.keepEvents()
	}
	return &m.step
}

func (m *Machine) store() {
	s, top := &m.step, m.lanes[0]
	s.Agent, s.Moved, s.Due, s.Polled, s.Alarm = m.agent, s.Moved[:0], false, false, agents.Never
	stored := m.agent.Root()
	m.storeLane(top, stored.Cursor, 0)
	if m.walking = false; m.tree.plain {
		return
	}
	stored.Frame, stored.Started = m.mem.Handle(m.tree.Sites[top.at].Frame), top.started
	if m.used > 1 {
		m.branches = m.branches[:0]
		m.storeBranches(top.branches, 1)
		m.agent.SetBranches(m.branches)
	}
}

func (m *Machine) storeBranches(first *lane, depth uint16) {
	for l, s := first, &m.step; l != nil; l = l.next {
		if l.runner.Entity.IsZero() && len(s.Closed) > 0 { // a new lane takes over the runner of an old one
			l.runner, s.Closed = s.Closed[len(s.Closed)-1], s.Closed[:len(s.Closed)-1]
		}
		m.branches = append(m.branches, agents.Branch{})
		b := &m.branches[len(m.branches)-1]
		b.Runner, b.Task, b.Depth = l.runner.Entity, l.runner.Task, depth
		b.Frame, b.Started = m.mem.Handle(m.tree.Sites[l.at].Frame), l.started
		m.storeLane(l, &b.Cursor, len(m.branches))
		m.storeBranches(l.branches, depth+1)
	}
}

// storeLane also says when the lane needs its agent to think next.
func (m *Machine) storeLane(l *lane, to *agents.Cursor, k int) {
	s := &m.step
	if l.moved {
		if s.Moved = append(s.Moved, int32(k)); l.result != pending && !l.result.Ended() {
			l.run = m.agent.NextRun()
		}
	}
	*to = agents.Cursor{Run: l.run, Node: l.at, Result: l.result}
	switch site := &m.tree.Sites[l.at]; {
	case l.result == pending:
		s.Due = true
	case len(site.Watches) > 0 && !l.result.Ended():
		s.Polled, s.Alarm = s.Polled || len(site.Polled) > 0, min(s.Alarm, m.deadline(site))
	}
}

// deadline returns the earliest of a site.
func (m *Machine) deadline(site *program.Site) time.Duration {
	earliest := agents.Never
	for _, watch := range site.Watches {
		if watch.Timed {
			earliest = min(earliest, *m.mem.Time(&m.insts[watch.Node], program.Deadline))
		}
	}
	return earliest
}

// FillTask gives the task of a lane that has moved its ports. A component that is blank has just been added, so it is zero.
func (m *Machine) FillTask(l agents.Lane, data unsafe.Pointer, blank bool) {
	link := &m.tree.links[l.Node]
	if link.copy != nil && (!blank || !link.blank) {
		link.copy(data, link.template)
	}
	if len(link.inputs) > 0 {
		m.mem.Load(m.tree.Sites[l.Node].Frame, l.Frame)
		m.read(link, data)
	}
}

// StartTask calls the start hook of a lane whose runner has just been given a task. From here on it is owed a stop.
func (m *Machine) StartTask(l agents.Lane, runner storage.Entity) {
	link := &m.tree.links[l.Node]
	if link.leaf.Start == nil && link.started == nil {
		l.Result = running
		return
	}
	data := m.world.Get(runner, link.leaf.ID)
	if data == nil {
		return // a listener has removed it
	}
	if l.Result = running; link.started != nil {
		l.Started = m.env.Agents.Alloc(link.started)
		m.copyStarted(l, link, data) // in case the hook removes the component, or panics
	}
	if link.leaf.Start == nil {
		return
	}
	m.place.Node, m.place.Run = uint16(l.Node), l.Run
	link.leaf.Start(&m.view, data)
	if m.place.Run = 0; link.started != nil {
		m.copyStarted(l, link, m.world.Get(runner, link.leaf.ID))
	}
}

func (m *Machine) copyStarted(l agents.Lane, link *link, data unsafe.Pointer) {
	if data != nil && link.copy != nil {
		link.copy(m.env.Agents.Block(l.Started), data)
	}
}

// View returns what the leaves and hooks of this machine see.
func (m *Machine) View() *View { return &m.view }
