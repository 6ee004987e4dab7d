package bttask

import (
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
)

// Step records one thing that happened to one node of one agent.
type Step struct {
	Frame int64
	Time  time.Duration
	Agent ecs.Entity
	Tree  *Tree
	// Version is the tree's. What a reload interrupts is still of the old one.
	Version Version
	// Node is the node's ID in that version; see [blueprint.Tree.Walk].
	Node string
	// Kind and Name are the node's.
	Kind  blueprint.Kind
	Name  string
	Event StepEvent
	// Outcome is set if the node has [Ended].
	Outcome blueprint.Outcome
	// Reason says what set this off, and Cause is the ID of the node behind it, if any.
	Reason Reason
	Cause  string
}

// StepEvent is what happened to a node.
type StepEvent string

// A node that was entered later ends or is interrupted.
const (
	Entered     StepEvent = "entered"
	Ended       StepEvent = "ended"
	Interrupted StepEvent = "interrupted"
)

// Reason is why the walk through a tree went on.
type Reason string

// The reasons, each with what [Step.Cause] is for it.
const (
	ByStart     Reason = "start"      // the root
	ByResult    Reason = "result"     // the task that ended
	ByTimer     Reason = "timer"      // the wait, delay or timeout that ran out
	ByGuard     Reason = "guard"      // the condition or branch that now answers otherwise
	ByParallel  Reason = "parallel"   // the parallel that has decided
	ByNextFrame Reason = "next frame" // the node that was put off to this frame
	ByOrder     Reason = "order"      // nothing: the agent was stopped, removed or given another tree
	ByReload    Reason = "reload"     // nothing: the tree was replaced
)

var (
	events  = [...]StepEvent{exec.Entered: Entered, exec.Finished: Ended, exec.Halted: Interrupted}
	reasons = [...]Reason{
		exec.ByStart: ByStart, exec.ByResult: ByResult, exec.ByTimer: ByTimer, exec.ByGuard: ByGuard,
		exec.ByParallel: ByParallel, exec.ByNextFrame: ByNextFrame, exec.ByOrder: ByOrder, exec.ByReload: ByReload,
	}
)

// Observe calls tell for what happens to an agent, or to all if agent is zero,
// at the end of each of its steps. Guards that were read again and changed
// nothing are left out. Call stop to end it. That of one agent also ends with the entity.
func (p *Plugin) Observe(agent ecs.Entity, tell func(Step)) (stop func()) {
	b := p.state()
	return b.Observe(&engine.Observer{Agent: agent, Tell: func(agent ecs.Entity, tree *exec.Tree, notes []exec.Note) {
		clock := b.Agents().Clock().Read()
		for _, note := range notes {
			if !note.IsStep() {
				continue
			}
			info := &tree.Info[note.Node]
			step := Step{
				Frame: clock.Frame, Time: clock.Now, Agent: agent, Tree: p.trees[tree.Index], Version: Version{tree},
				Node: info.ID, Kind: info.Kind, Name: info.Source.Name, Event: events[note.Happening], Reason: reasons[note.Reason],
			}
			if note.Happening == exec.Finished {
				step.Outcome = tree.Outcome(note.Result)
			}
			if note.Cause != program.None {
				step.Cause = tree.Info[note.Cause].ID
			}
			tell(step)
		}
	}})
}
