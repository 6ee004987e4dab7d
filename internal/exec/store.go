package exec

import (
	"slices"
	"time"
	"unsafe"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/storage"
)

// Step is what a walk leaves for the commit to do. It is good until the machine's next.
type Step struct {
	Moves []Move
	// Closed are the runners that no lane has any more. The commit takes each off the list, so that none is lost if it panics.
	Closed []storage.Runner
	// Dropped has the type of each event that was.
	Dropped  []uint16
	Problems []Problem
	// Due: work was put off to the next frame. Polled: there are guards to read at each think.
	Due, Polled bool
	// Alarm is the agent's earliest deadline.
	Alarm time.Duration
}

// Move is a lane that has a new cursor.
type Move struct {
	Lane agents.Lane
	// Change has no runner if the lane has none yet.
	Change storage.Change
	// Staged, if not nil, is the new task, which the runner is yet to be given.
	Staged unsafe.Pointer
	call   int32
}

// Walk moves the cursors of the agent that was loaded, through any number of nodes, and stores them in its memory.
func (m *Machine) Walk() *Step {
	s := &m.step
	if m.agent.HasEvents() {
		m.beginHearing()
	}
	if m.tree.Uninterruptible {
		m.resumeUninterruptible(&m.root, root)
	}
	m.enterLane(&m.root)
	if answer := m.think(root); answer != running {
		m.move(root, answer)
		m.agent.Set(agents.Finished)
	}
	if m.detours != nil {
		m.agent.SetDetours(m.detours)
	}
	if m.reshaped {
		m.branches = m.branches[:0]
		m.reshape(m.root.branches, 1)
		m.agent.SetBranches(m.branches)
	}
	s.Moves, s.Due, s.Polled, s.Alarm, m.walking = s.Moves[:0], false, false, agents.Never, false
	m.store(&m.root)
	if m.SwitchTo(0); m.events != nil {
		m.endHearing()
	}
	return s
}

// reshape lists the branches that are open now.
func (m *Machine) reshape(first *lane, depth uint16) {
	for l, s := first, &m.step; l != nil; l = l.next {
		if l.stored != unstored {
			m.branches = append(m.branches, m.agent.Branches()[l.stored-1])
		} else {
			m.branches = append(m.branches, agents.Branch{Depth: depth, Tree: m.contextOf(l.call).tree.Index})
		}
		if b := &m.branches[len(m.branches)-1]; b.Runner.IsZero() && len(s.Closed) > 0 { // it takes over the runner of an old lane
			last := len(s.Closed) - 1
			b.Runner, b.Task, s.Closed = s.Closed[last].Entity, s.Closed[last].Task, s.Closed[:last]
		}
		l.stored = int32(len(m.branches))
		m.reshape(l.branches, depth+1)
	}
}

// store writes back the cursors of a list of lanes, and of those below them. It also says when their agent must think next.
func (m *Machine) store(first *lane) {
	for l, s := first, &m.step; l != nil; l = l.next {
		if m.SwitchTo(l.call); l.moved {
			m.storeMove(l)
		}
		if m.tree.Watchful && l.result != pending && !l.result.Ended() {
			site := &m.sites[l.at]
			s.Polled, s.Alarm = s.Polled || len(site.Polled) > 0, min(s.Alarm, m.deadline(site))
		}
		if m.events != nil {
			m.keepFor(l)
		}
		if l.branches != nil {
			m.store(l.branches)
		}
	}
}

func (m *Machine) storeMove(l *lane) {
	s := &m.step
	if len(s.Moves) == cap(s.Moves) {
		s.Moves = slices.Grow(s.Moves, 1)
	}
	s.Moves = s.Moves[:len(s.Moves)+1]
	move, to := &s.Moves[len(s.Moves)-1], m.agent.Root()
	if l.stored != 0 {
		to = m.agent.Branches()[l.stored-1].Lane()
	}
	move.Lane, move.Change.Runner, move.Change.From, move.Change.To = to, m.agent.Runner(to).Entity, *to.Task, 0
	if to.Node, to.Result = l.at, l.result; l.result == pending {
		s.Due = true
	} else if !l.result.Ended() {
		to.Run, move.Change.To = m.agent.NextRun(), m.links[l.at].task
	}
	cursor := &move.Change.Cursor
	move.call = l.call
	if cursor.Agent, cursor.Tree, cursor.Node, cursor.Run = m.place.Agent, m.place.Tree, uint16(l.at), to.Run; !m.tree.plain {
		to.Frame = m.mem.Handle(m.sites[l.at].Frame)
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

// Switched completes the move at hand, whose runner has just been given a blank task.
func (m *Machine) Switched(task unsafe.Pointer) {
	move := m.committing
	if *move.Lane.Task = move.Change.To; m.links[move.Lane.Node].hasPorts {
		m.FillTask(move.Lane, task, true)
	}
}

// Committing sets the move at hand.
func (m *Machine) Committing(move *Move) {
	m.committing = move
	m.SwitchTo(move.call)
}

// FillTask gives the task of a lane that has moved its ports. A component that is blank has just been added, so it is zero.
// If the rest of the step has taken an input away, the task fails without its start.
func (m *Machine) FillTask(l agents.Lane, data unsafe.Pointer, blank bool) {
	link := &m.links[l.Node]
	if link.copy != nil && (!blank || !link.blank) {
		link.copy(data, link.template)
	}
	if m.place.Node = uint16(l.Node); !m.read(link, data) {
		run := *m.place
		run.Run, l.Result = l.Run, running
		m.view.reports = append(m.view.reports, Report{TaskTree: run, Outcome: components.Failure})
	}
}

// StartTask calls the start hook of a lane whose runner has just been given a task. From here on it is owed a stop.
func (m *Machine) StartTask(move *Move) {
	l := &move.Lane
	link := &m.links[l.Node]
	if link.start == nil && link.started == nil {
		l.Result = running
		return
	}
	data := m.newTask(move, link)
	if data == nil {
		return // a listener has removed it
	}
	if l.Result = running; link.started != nil {
		l.Started = m.env.Agents.Alloc(link.started)
		m.copyStarted(l, link, data) // in case the hook removes the component, or panics
	}
	if link.start == nil {
		return
	}
	m.place.Node, m.place.Run = uint16(l.Node), l.Run
	link.start(&m.view, data)
	if m.place.Run = 0; link.started != nil {
		m.copyStarted(l, link, m.newTask(move, link))
	}
	m.AfterUserCode()
}

func (m *Machine) newTask(move *Move, link *link) unsafe.Pointer {
	if move.Staged != nil {
		return move.Staged
	}
	return m.world.Get(move.Change.Runner, link.id)
}

func (m *Machine) copyStarted(l *agents.Lane, link *link, data unsafe.Pointer) {
	if data != nil && link.copy != nil {
		link.copy(m.env.Agents.Block(l.Started), data)
	}
}

// View returns what the leaves and hooks of this machine see.
func (m *Machine) View() *View { return &m.view }
