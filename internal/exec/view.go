package exec

import (
	"math/rand/v2"
	"time"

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

	env *Env
	// agent is that of a machine's view, which saves looking for it.
	agent   *agents.Agent
	reports []Report
	// generators are lent in turn, so that one which was kept is seldom the one that is lent again.
	generators [8]generator
	lent       uint8
}

// Report is a result that a task has given, with the cursor of its run.
type Report struct {
	components.TaskTree
	Outcome components.Code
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
	if a, found := v.env.Agents.Find(cursor.Agent); found && a.Is(agents.Started) && a.Tree() == cursor.Tree {
		return v.env.Trees[cursor.Tree].Leaf(index(cursor.Node))
	}
	return nil
}

// Report ends the task of a round, once the reports are taken.
func (v *View) Report(round storage.Round, outcome components.Code) {
	v.reports = append(v.reports, Report{*v.Running(round), outcome})
}

// HasReports reports whether there are any to take.
func (v *View) HasReports() bool { return len(v.reports) > 0 }

// TakeReports returns those since it was last called. They are good until the next.
func (v *View) TakeReports() []Report {
	reports := v.reports
	v.reports = v.reports[:0]
	return reports
}

// generator draws from an agent's stream, for the length of one round.
type generator struct {
	rand.Rand
	view   *View
	round  storage.Round
	stream *agents.Stream
	// spare serves an entity that has been removed.
	spare agents.Stream
}

// Rand returns the generator of a round's agent.
func (v *View) Rand(round storage.Round) *rand.Rand {
	agent := v.Cursor(round).Agent
	if v.generators[v.lent%8].round != round {
		v.lent++
	}
	g := &v.generators[v.lent%8]
	if g.round = round; v.agent != nil && v.agent.Entity() == agent {
		g.stream = v.agent.Stream()
	} else {
		g.find(agent)
	}
	return &g.Rand
}

func (g *generator) find(agent agents.Entity) {
	if a, found := g.view.env.Agents.Find(agent); found {
		g.stream = a.Stream()
	} else {
		g.spare, g.stream = g.view.env.Agents.SpareStream(), &g.spare
	}
}

// Uint64 makes the generator the source of its own Rand.
func (g *generator) Uint64() uint64 {
	if g.round != g.view.Round {
		panic("bttask: the generator of a Run was used after the call, or the round of the loop, that gave it; call Rand again")
	}
	return g.stream.Uint64()
}
