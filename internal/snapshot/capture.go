package snapshot

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/program"
)

// camera captures agents without changing anything.
type camera struct {
	engine.Mind
	wrap func(reflect.Value) (*datum, error)
	// reports are the results that are not transitions yet, by ticket.
	reports map[engine.Result]pendingReport
	// inside tells which nodes the agent at hand is in.
	inside []bool
	// err is the first value that could not be wrapped.
	err error
}

type pendingReport struct {
	engine.Letter
	byTicket bool
}

func newCamera(b *engine.Behaviours, wrap func(reflect.Value) (*datum, error)) *camera {
	c := &camera{wrap: wrap, reports: map[engine.Result]pendingReport{}}
	c.Init(b)
	return c
}

// noteReports makes the camera capture results too. The first for each run counts.
func (c *camera) noteReports() {
	for _, letter := range slices.Backward(c.Engine.Inbox.Peek()) {
		c.reports[engine.Result{Agent: letter.Agent, Run: letter.Run}] = pendingReport{letter, true}
	}
	for _, result := range slices.Backward(c.Engine.Reported) {
		c.reports[engine.Result{Agent: result.Agent, Run: result.Run}] = pendingReport{Letter: engine.Letter{Result: result}}
	}
}

func outlineOf(tree *engine.Tree) outline {
	o := outline{Name: tree.Blueprint.Name, Variables: map[string]string{}}
	for i, info := range tree.Info {
		n := outlineNode{ID: info.ID, Kind: info.Kind, Name: info.Source.Name}
		if parent := tree.Nodes[i].Parent; parent != program.None {
			n.Parent = tree.Info[parent].ID
		}
		o.Nodes = append(o.Nodes, n)
	}
	for _, v := range tree.Variables {
		o.Variables[v.ID] = v.Type.String()
	}
	return o
}

// all captures the agents that are wanted, in the order in which Reap would meet them.
func (c *camera) all(wanted func(*engine.Agent) bool) (agents []*agent) {
	b := c.Engine
	for _, remains := range b.Departed {
		if wanted(&remains.Agent) {
			agents = append(agents, c.capture(&remains.Agent, remains.Root))
		}
	}
	for a := range b.Agents.All() {
		if !a.Entity.IsZero() && (a.Is(engine.HasTree) || b.World.Alive(a.Entity)) && wanted(a) {
			agents = append(agents, c.capture(a, b.Root(a)))
		}
	}
	return agents
}

func (c *camera) capture(a *engine.Agent, root ecs.Entity) *agent {
	b := c.Engine
	saved := &agent{Entity: a.Entity, Removed: !b.World.Alive(a.Entity), Replaced: b.Find(a.Entity) != a}
	if id, extra := a.Entity.ID(), b.Peek(a); !saved.Removed {
		saved.Random, saved.Time, saved.Paused = a.Random, b.TimeOf(a), a.Is(engine.Paused)
		if b.Paced.Has(id) {
			saved.Pace = &pace{Frames: extra.Pace, New: a.Is(engine.PaceIsNew), Resting: b.Resting.Has(id), Delta: extra.Delta}
			if !saved.Pace.New {
				saved.Pace.Through = extra.Through
			}
		}
	}
	if !a.Is(engine.HasTree) {
		return saved
	}
	c.Attend(a)
	saved.Tree, saved.Detached = c.Tree.Blueprint.Name, a.Is(engine.Detached)
	if extra := b.Peek(a); !saved.Removed {
		if a.Is(engine.Ended) {
			saved.Result = extra.Result
		}
		for bit, name := range c.Tree.Events {
			if extra.Events&(1<<bit) != 0 {
				saved.Events = append(saved.Events, name)
			}
		}
	}
	c.inside = append(c.inside[:0], make([]bool, len(c.Tree.Nodes))...)
	c.captureRunner(saved, root, 0)
	for lane := 1; lane < len(c.Tree.Lanes); lane++ {
		c.captureRunner(saved, b.Runner(a, lane), lane)
	}
	if c.Memory != nil {
		c.captureMemory(saved)
	}
	return saved
}

// captureMemory leaves out what a node will set afresh when it is next entered.
func (c *camera) captureMemory(saved *agent) {
	saved.Memory, saved.Variables = map[string]*memory{}, map[string]*datum{}
	for _, v := range c.Tree.Variables {
		saved.Variables[v.ID] = c.datum(c.Tree.Variable(c.Memory, v), 0, "variable "+v.ID)
	}
	for i := range program.Index(len(c.Tree.Nodes)) {
		n, m := &c.Tree.Nodes[i], memory{}
		counts := c.inside[i] || n.Op == program.OpCooldown || n.Op == program.OpLimit || n.Op == program.OpScope ||
			n.Op == program.OpControl && c.Tree.Links[i].Leaf.Remembers
		for word := int32(0); counts && word < c.Tree.WordsOf(i); word++ {
			m.Words = append(m.Words, *c.Word(n.Memory + word))
		}
		if !slices.ContainsFunc(m.Words, func(word int64) bool { return word != 0 }) {
			m.Words = nil
		}
		if n.Mark >= 0 && (c.inside[n.Parent] || c.Tree.Nodes[n.Parent].Op == program.OpResuming) {
			m.Mark = *c.Word(n.Mark)
		}
		if n.Op == program.OpControl && counts || n.Op == program.OpScope && m.Words != nil {
			m.Data = c.datum(value.At(c.Tree.Links[i].Leaf.Type, c.Data(i)), i, "its state")
		}
		if m.Words != nil || m.Mark != 0 || m.Data != nil {
			saved.Memory[c.Tree.Info[i].ID] = new(m)
		}
	}
}

func (c *camera) captureRunner(saved *agent, entity ecs.Entity, lane int) {
	b, cursor := c.Engine, c.Engine.CursorOf(entity)
	if cursor == nil {
		if !entity.IsZero() {
			saved.Runners = append(saved.Runners, &runner{Entity: entity, Node: c.Tree.Info[c.Tree.Lanes[lane]].ID, Lost: true})
		}
		return
	}
	node := program.Index(cursor.Node)
	r := &runner{Entity: entity, Node: c.Tree.Info[node].ID, Run: cursor.Run}
	saved.Runners = append(saved.Runners, r)
	for _, i := range c.Tree.Entered(cursor) {
		c.inside[i] = true
	}
	if s := (*components.TaskTransition)(b.World.Get(entity, b.IDs.Transition)); s != nil {
		r.Signal = &signal{Outcome: s.Outcome, Run: s.Run}
	}
	task := c.Tree.TaskAt(cursor.Node, cursor.Run)
	if task == nil {
		return
	}
	if data := b.World.Get(entity, task.ID); data != nil {
		r.Task = c.datum(value.At(task.Type, data), node, "the task")
	}
	if pending, found := c.reports[engine.Result{Agent: saved.Entity, Run: cursor.Run}]; found {
		r.Report = &report{Outcome: pending.Outcome, ByTicket: pending.byTicket}
		if pending.Outputs != nil {
			r.Report.Outputs = c.datum(value.Clone(reflect.ValueOf(pending.Outputs)), node, "the outputs of its ticket")
		}
	}
}

func (c *camera) datum(v reflect.Value, node program.Index, what string) *datum {
	d, err := c.wrap(v)
	if err != nil && c.err == nil {
		c.err = fmt.Errorf("%s, agent %d: cannot save %s: %w", c.Tree.Path(node), c.Cursor.Agent.ID(), what, err)
	}
	return d
}
