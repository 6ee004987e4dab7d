package bttask

import (
	"iter"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/base/value"
)

// Status is a copy of where one agent stands.
type Status struct {
	Tree *Tree
	// Branches always has the root first, and then each running child of a parallel and each tree of a run node, left to right.
	Branches []Branch
	// Variables are by name; those of a running subtree follow the ID of its call or run node, and a slash.
	Variables map[string]any
	// Events are the names of those that wait in its queue, oldest first.
	Events []string
	// Result is empty until the root has ended.
	Result blueprint.Outcome
	Paused bool
	Pace   int
}

// Branch is one line of an agent's activity.
type Branch struct {
	// Runner is the agent or a sub-entity.
	Runner ecs.Entity
	// Tree is the agent's, or one that a run node has chosen. Then Prefix is that of its variables in [Status].
	Tree   *Tree
	Prefix string
	// Path holds the IDs of the nodes that it is inside, from the top of the branch down.
	Path []string
	// Node is the last of those, or nil if there is none. Do not change it.
	Node *blueprint.Node
	// Task is a copy of the running task's component, or nil.
	Task any
}

// Inspect describes an agent, if it has a tree. It allocates: it is for tools
// and tests. In a game's systems, query for the task components.
func (p *Plugin) Inspect(agent ecs.Entity) (status Status, ok bool) {
	b := p.state()
	a, tree, found := b.Find(agent)
	if !found {
		return Status{}, false
	}
	status = Status{Tree: p.trees[tree.Index], Variables: map[string]any{}, Paused: a.Paused(), Pace: int(a.Pace())}
	status.Result, _ = p.Result(agent)
	for _, e := range a.Events() {
		status.Events = append(status.Events, b.Events()[e.Type].Name)
	}
	calls, prefixes := b.Calls(nil, a), make([]string, a.Lanes())
	for _, call := range calls {
		prefix := ""
		if call.Caller >= 0 {
			caller := a.Lane(call.Caller)
			prefix = prefixes[call.Caller] + b.TreeOf(a, caller).Info[caller.Node].ID + "/"
		}
		for _, k := range call.Lanes {
			prefixes[k] = prefix
		}
		for _, v := range call.Tree.Variables {
			if call.Memory.IsOpen(v.Frame) {
				status.Variables[prefix+v.ID] = value.Clone(call.Memory.Variable(v)).Interface()
			}
		}
	}
	for k := range a.Lanes() {
		lane := a.Lane(k)
		tree := b.TreeOf(a, lane)
		branch := Branch{Runner: a.Runner(lane).Entity, Tree: p.trees[tree.Index], Prefix: prefixes[k]}
		for _, i := range slices.Backward(tree.Inside(nil, a, lane)) {
			branch.Path, branch.Node = append(branch.Path, tree.Info[i].ID), tree.Info[i].Source
		}
		if task := b.Store().TaskOn(a.Runner(lane)); task != nil && b.IsOnTask(a, lane) && *lane.Task == tree.Task(lane.Node) {
			branch.Task = value.Clone(value.At(tree.Leaf(lane.Node).Type, task)).Interface()
		}
		status.Branches = append(status.Branches, branch)
	}
	if !a.Is(agents.Placed) {
		status.Branches[0].Runner = agent // before its first step
	}
	return status, true
}

// World returns the plugin's world.
func (p *Plugin) World() *ecs.World { return p.world }

// Epoch counts the world's resets and the loads. An entity of one epoch may be equal to an unrelated one of another.
func (p *Plugin) Epoch() int { return p.state().Epoch() }

// Agents yields every agent that has a tree, in the order of their entity IDs.
func (p *Plugin) Agents() iter.Seq[ecs.Entity] {
	return func(yield func(ecs.Entity) bool) {
		for a := range p.state().Agents().All(agents.Started) {
			if p.b.Store().Alive(a.Entity()) && !yield(a.Entity()) {
				return
			}
		}
	}
}

// AgentsAt yields the agents that are inside the node with an ID, in the order
// of their entity IDs. It looks at every agent of the plugin. The ID is checked as by [Plugin.IsAt].
func (t *Tree) AgentsAt(node string) iter.Seq[ecs.Entity] {
	return func(yield func(ecs.Entity) bool) {
		b, tree := t.plugin.state(), t.current()
		i, found := t.plugin.findNode(tree, node)
		if !found {
			return
		}
		for a := range b.Agents().All(agents.Started) {
			if tree.IsInside(a, i) && b.Store().Alive(a.Entity()) && !yield(a.Entity()) {
				return
			}
		}
	}
}
