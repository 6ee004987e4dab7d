package engine

import (
	"slices"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
)

// Call is one tree that an agent is in: its own, or one that a run node has chosen.
type Call struct {
	Tree *exec.Tree
	// Lanes are those of the agent's that are in it, by number. Caller is the lane that is on the run node, or -1.
	Lanes  []int
	Caller int
	Memory agents.Memory
}

// Calls returns those of an agent, callers first, for reading outside its step. It uses the room of an earlier result.
func (b *Behaviours) Calls(room []Call, a agents.Agent) []Call {
	type ancestor struct{ lane, call int }
	calls, above := room[:0], make([]ancestor, 0, 8)
	for k := range a.Lanes() {
		lane, call, caller := a.Lane(k), len(calls), -1
		if k > 0 {
			above = above[:a.Branches()[k-1].Depth]
			parent := above[len(above)-1]
			if caller = parent.lane; calls[parent.call].Tree.Insts[a.Lane(caller).Node].Op != program.OpRun {
				call = parent.call
			}
		}
		if call == len(calls) {
			calls = slices.Grow(calls, 1)[:call+1]
			c := &calls[call]
			c.Tree, c.Lanes, c.Caller = b.TreeOf(a, lane), c.Lanes[:0], caller
			c.Memory.Turn(b.table, c.Tree.Layout)
		}
		c := &calls[call]
		c.Memory.Load(c.Tree.Sites[lane.Node].Frame, lane.Frame)
		c.Lanes, above = append(c.Lanes, k), append(above, ancestor{k, call})
	}
	return calls
}

// TreeOf returns the one that a lane is in.
func (b *Behaviours) TreeOf(a agents.Agent, lane agents.Lane) *exec.Tree {
	return b.env.Trees[a.TreeOf(lane)]
}

// IsOnTask reports whether a lane has started a task, and not been stepped since that ended.
func (b *Behaviours) IsOnTask(a agents.Agent, lane agents.Lane) bool {
	return lane.Result >= program.Starting && b.TreeOf(a, lane).Task(lane.Node) != 0 && !a.Is(agents.Finished)
}

// Reset is [exec.Machine.ResetAtRest] for a node of an agent's own tree.
func (b *Behaviours) Reset(a agents.Agent, i program.Index) {
	if tree := b.Tree(a.Tree()); tree.Insts[i].Op != program.OpCooldown && tree.Insts[i].Op != program.OpLimit {
		if b.IsNewProblem("reset " + tree.Path(i)) {
			b.Complain(tree.Problem(i, "the game has reset this node, but it is not a cooldown or a limit"))
		}
		return
	}
	b.machine.Attend(a)
	b.machine.ResetAtRest(i)
	b.machine.Done()
}
