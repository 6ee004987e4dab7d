package engine

import (
	"fmt"
	"unsafe"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/storage"
)

// Commit brings the world in line with the agent at hand: it makes one exchange
// for each runner whose cursor has moved, and starts the new tasks.
func (b *Behaviours) Commit(step *exec.Step) {
	a, m := step.Agent, b.machine
	if len(step.Closed) > 0 {
		b.dismiss(step)
	}
	for i := 0; i < len(step.Moved) && !m.Gone(); i++ {
		lane := a.Lane(int(step.Moved[i]))
		if runner := b.Place(a, lane, nil); lane.Result == program.Starting && !m.Gone() {
			m.StartTask(lane, runner)
			b.Deliver(m.View())
		}
	}
	if m.Gone() { // a hook or listener has removed it
		b.Stop(a)
		return
	}
	if step.Due {
		a.Wake()
	}
	if b.env.Trees[a.Tree()].Watchful {
		a.Poll(step.Polled)
		a.SetAlarm(step.Alarm)
	}
	b.endStep()
}

// Restoration is what a runner held when its agent was saved.
type Restoration struct {
	// Entity, if not zero, is to be the sub-entity of a lane that has no runner.
	Entity agents.Entity
	// Fill, if not nil, sets the task. If Lacks, there is to be none.
	Fill   func(task unsafe.Pointer)
	Lacks  bool
	Signal *components.TaskTransition
}

// placing is the [storage.Filler] for one lane.
type placing struct {
	storage.Placement
	machine  *exec.Machine
	agent    agents.Agent
	lane     agents.Lane
	restored *Restoration
	runner   agents.Entity
}

// Place makes the runner of a lane of the agent at hand hold what its cursor says, and returns that runner.
// A new task gets its ports, unless it is restored.
func (b *Behaviours) Place(a agents.Agent, lane agents.Lane, restored *Restoration) agents.Entity {
	p, tree := &b.placing, b.env.Trees[a.Tree()]
	p.machine, p.agent, p.lane, p.restored = b.machine, a, lane, restored
	p.Cursor = components.TaskTree{Agent: a.Entity(), Tree: tree.Index, Node: uint16(lane.Node)}
	p.Task, p.Signal, p.Ended = 0, nil, a.Is(agents.Finished)
	if p.Ended {
		p.Outcome = tree.Code(lane.Result)
	} else if lane.Entered() {
		p.Cursor.Run, p.Task = lane.Run, tree.Task(lane.Node)
	}
	var onto agents.Entity
	if restored != nil {
		if onto, p.Signal = restored.Entity, restored.Signal; restored.Lacks {
			p.Task = 0
		}
	}
	if a.IsOwnRunner(lane) {
		onto = a.Entity()
	}
	if !b.store.Place(a.Runner(lane), onto, &p.Placement, p) {
		panic(b.TaskClash(a, p.Task))
	}
	runner := p.runner
	if !a.Is(agents.Placed) {
		b.Detach(a)
	}
	return runner
}

// Fill is called in the middle of the move.
func (p *placing) Fill(runner agents.Entity, task unsafe.Pointer, blank bool) {
	if p.runner, *p.lane.Task = runner, p.Task; runner == p.agent.Entity() {
		p.agent.Set(agents.Placed)
	} else {
		p.lane.Runner = runner
	}
	switch {
	case task == nil:
	case p.restored == nil:
		p.machine.FillTask(p.lane, task, blank)
	case p.restored.Fill != nil:
		p.restored.Fill(task)
	}
}

// Detach claims the entity of a detached agent, and gives it its tag if it is alive.
func (b *Behaviours) Detach(a agents.Agent) {
	a.Set(agents.Placed)
	if b.store.Claim(storage.Runner{Entity: a.Entity()}); b.store.Alive(a.Entity()) {
		b.store.Detach(a.Entity())
	}
}

// TaskClash is the mistake of using a task's type as a component of the game's.
func (b *Behaviours) TaskClash(a agents.Agent, task storage.Task) error {
	return Blame(b.TaskTypeError(task), b.env.Trees[a.Tree()].Blueprint().Name, a.Entity())
}

// TaskTypeError is that mistake without its place.
func (b *Behaviours) TaskTypeError(task storage.Task) error {
	leaf := b.tasks[task-1]
	return fmt.Errorf("the game has given the entity a %v, which is the type of task %q; a task needs a type of its own", leaf.Type, leaf.Name)
}

// dismiss removes the runners that a step has left without a lane.
func (b *Behaviours) dismiss(step *exec.Step) {
	for len(step.Closed) > 0 {
		runner := step.Closed[len(step.Closed)-1]
		step.Closed = step.Closed[:len(step.Closed)-1]
		b.store.Disown(runner)
		b.store.Dismiss(runner.Entity)
	}
}

// endStep turns away from the agent at hand, and tells the observers what has happened to it.
func (b *Behaviours) endStep() {
	if notes := b.machine.TakeNotes(); len(notes) > 0 {
		a, tree, _, _ := b.machine.At()
		b.machine.Done()
		b.Publish(a.Entity(), tree, notes)
	}
	b.machine.Done()
}
