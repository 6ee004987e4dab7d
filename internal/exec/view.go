package exec

import (
	"math/rand/v2"
	"time"
	"unsafe"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/storage"
)

// View is what user code sees through a run: the rows of a task's loop, or the one agent of a leaf or hook.
type View struct {
	storage.Rows
	// Delta is the time step of all rows, in seconds, if they are Uniform.
	Delta   float64
	Uniform bool
	// Staged is the task whose start hook a worker is calling, which its runner is yet to be given.
	Staged unsafe.Pointer

	env *Env
	// agent is that of a machine's view, which saves looking for it.
	agent   *agents.Agent
	reports []Report
	endings []ending
	// reason is the named failure of the instant leaf that is being called.
	reason     blueprint.Outcome
	generators [8]generator
}

// Init prepares a view that will not be copied.
func (v *View) Init(env *Env, store *storage.Store) {
	v.Rows.Init(store)
	v.env = env
	for i := range v.generators {
		g := &v.generators[i]
		g.view, g.Rand = v, *rand.New(g)
	}
}

// Step returns the time that a round's task covers in this frame.
func (v *View) Step(round storage.Round) time.Duration {
	step, _ := v.env.Agents.Step(v.Cursor(round).Agent.ID())
	return step
}

// Seconds is [View.Step] as tasks see it.
func (v *View) Seconds(round storage.Round) float64 {
	_, seconds := v.env.Agents.Step(v.Cursor(round).Agent.ID())
	return seconds
}

// Now returns the own time of a round's agent.
func (v *View) Now(round storage.Round) time.Duration {
	if a, found := v.env.Agents.Find(v.Cursor(round).Agent); found {
		return a.Now()
	}
	return v.env.Agents.Clock().Read().Now
}

// Running returns the cursor of a round, which must be that of a task.
func (v *View) Running(round storage.Round) *components.TaskTree {
	cursor := v.Cursor(round)
	if cursor.Run == 0 {
		panic("bttask: only a task can be ended; an instant leaf returns its result")
	}
	return cursor
}

// Leaf returns the task of a round, or nil if its node is gone.
func (v *View) Leaf(round storage.Round) *Leaf {
	cursor := v.Running(round)
	if _, _, found := v.env.Agents.FindRun(cursor); found && int(cursor.Node) < len(v.env.Trees[cursor.Tree].Insts) {
		return v.env.Trees[cursor.Tree].Leaf(index(cursor.Node))
	}
	return nil
}

// Refuse gives the reason for the failure of an instant leaf.
func (v *View) Refuse(round storage.Round, reason blueprint.Outcome) {
	if v.Cursor(round).Run != 0 {
		panic("bttask: a task says why it has failed with End")
	}
	v.reason = reason
}

// generator draws from an agent's stream, for the length of one round.
type generator struct {
	rand.Rand
	view  *View
	round storage.Round
	// spare serves an entity that has been removed, in the round spareFor.
	spare    agents.Stream
	spareFor storage.Round
}

// Rand returns the generator of a round's agent. Neighbouring rounds get different ones, so that one which was kept is noticed.
func (v *View) Rand(round storage.Round) *rand.Rand {
	v.Check(round)
	g := &v.generators[(round+round>>8)%8]
	g.round = round
	return &g.Rand
}

// Uint64 makes the generator the source of its own Rand.
func (g *generator) Uint64() uint64 {
	v := g.view
	if g.round != v.Round {
		panic("bttask: the generator of a Run was used after the call, or the round of the loop, that gave it; call Rand again")
	}
	if v.agent != nil && v.agent.IsKnown() {
		return v.agent.Stream().Uint64()
	}
	return g.find().Uint64()
}

func (g *generator) find() *agents.Stream {
	table := g.view.env.Agents
	if a, found := table.Find(g.view.Cursor(g.round).Agent); found {
		return a.Stream()
	}
	if g.spareFor != g.round+1 {
		g.spare, g.spareFor = table.SpareStream(), g.round+1
	}
	return &g.spare
}
