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
	m := b.machine
	if b.countDropped(step); len(step.Closed) > 0 {
		b.dismiss(step)
		m.AfterUserCode()
	}
	for i := range step.Moves {
		move := &step.Moves[i]
		if m.Committing(move); !b.store.Switch(&move.Change, b.switched) {
			b.Place(m.Agent(), move.Lane, nil)
			move.Change.Runner = b.placing.runner
		}
		if m.AfterUserCode(); move.Lane.Result == program.Starting {
			m.StartTask(move)
		}
	}
	if m.SwitchTo(0); m.View().HasReports() {
		b.Deliver(m.View())
	}
	if schedule(m, step); len(step.Problems) > 0 || m.HasNotes() && !b.recordStep(m) {
		b.endStep()
	}
}

func (b *Behaviours) countDropped(step *exec.Step) {
	for ; len(step.Dropped) > 0; step.Dropped = step.Dropped[:len(step.Dropped)-1] {
		b.env.Events[step.Dropped[len(step.Dropped)-1]].Dropped++
	}
}

// schedule says when the agent at hand thinks next.
func schedule(m *exec.Machine, step *exec.Step) {
	if m.Agent().MarkChanged(); step.Due {
		m.Agent().Wake()
	}
	if m.Tree().Watchful {
		m.Agent().Poll(step.Polled)
		m.Agent().SetAlarm(step.Alarm)
	}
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

// placing is the [storage.Filler] for one lane of the agent at hand.
type placing struct {
	storage.Placement
	machine  *exec.Machine
	lane     agents.Lane
	restored *Restoration
	runner   agents.Entity
}

// Place makes the runner of a lane of the agent at hand hold what its cursor says.
// A new task gets its ports, unless it is restored.
func (b *Behaviours) Place(a agents.Agent, lane agents.Lane, restored *Restoration) {
	p, tree, from := &b.placing, b.TreeOf(a, lane), a.Runner(lane)
	p.lane, p.restored = lane, restored
	p.Cursor = components.TaskTree{Agent: a.Entity(), Tree: tree.Index, Node: uint16(lane.Node)}
	if p.Task, p.Ended = 0, a.Is(agents.Finished); p.Ended {
		p.Outcome = tree.Code(lane.Result)
	} else if lane.Entered() {
		p.Cursor.Run, p.Task = lane.Run, tree.Task(lane.Node)
	}
	var onto agents.Entity
	if p.Signal = nil; restored != nil {
		if onto, p.Signal = restored.Entity, restored.Signal; restored.Lacks {
			p.Task = 0
		}
	}
	if a.IsOwnRunner(lane) {
		onto = a.Entity()
	}
	if !b.store.Place(from, onto, &p.Placement, p) {
		panic(b.TaskClash(a, p.Task))
	}
	if !a.Is(agents.Placed) {
		b.Detach(a)
	}
}

// Fill is called in the middle of the move.
func (p *placing) Fill(runner agents.Entity, task unsafe.Pointer, blank bool) {
	if p.runner, *p.lane.Task = runner, p.Task; runner == p.Cursor.Agent {
		p.machine.Agent().Set(agents.Placed)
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
		agent := b.machine.Agent().Entity()
		b.machine.Done()
		for len(notes) > 0 { // a tree at a time
			length := 1
			for length < len(notes) && notes[length].Tree == notes[0].Tree {
				length++
			}
			b.Publish(agent, b.env.Trees[notes[0].Tree], notes[:length])
			notes = notes[length:]
		}
	}
	b.machine.Done()
	b.tellProblems(b.machine.Leftovers())
}
