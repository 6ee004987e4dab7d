package engine

import (
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/program"
)

// Depart stops an agent that goes on in another world. What is persistent goes with it, and gets no hook.
func (b *Behaviours) Depart(a agents.Agent) {
	b.machine.Attend(a)
	b.machine.Waive()
	b.Stop(a)
}

// Arrive enters the scopes that an agent has left in another world.
func (b *Behaviours) Arrive(entity agents.Entity) {
	if a, _, found := b.Find(entity); found && a.Active() {
		b.machine.Attend(a)
		if step := b.machine.Reenter(); step != nil {
			b.Commit(step)
		}
		b.endStep()
	}
}

// Restart starts one run of a task again, unless it has ended. If it begins afresh, so do its ports.
func (b *Behaviours) Restart(entity agents.Entity, run uint32, afresh bool) {
	a, tree, found := b.Find(entity)
	if !found || !a.Active() {
		return
	}
	lane, found := a.LaneOf(run, program.None)
	if !found || lane.Result != program.Running || !IsOnTask(a, tree, lane) || b.store.TaskOn(a.Runner(lane)) == nil {
		return
	}
	b.machine.Attend(a)
	b.machine.Restart(lane, afresh)
	b.Deliver(b.machine.View())
	b.endStep()
}
