package engine

import (
	"github.com/archebt/arche-bt/internal/agents"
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

// Restart is [exec.Machine.Restart] for an agent that still runs.
func (b *Behaviours) Restart(entity agents.Entity, runs map[uint32]bool) {
	if a, _, found := b.Find(entity); found && a.Active() {
		b.machine.Attend(a)
		b.machine.Restart(runs)
		b.Deliver(b.machine.View())
		b.endStep()
	}
}
