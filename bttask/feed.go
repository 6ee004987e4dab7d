package bttask

import (
	"iter"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/storage"
)

// Feed tells which agents' running nodes have changed, so that a server can keep its clients' copies right.
// Each feed has its own idea of what has been told, which outlasts a reset, a load and a restore.
type Feed struct {
	plugin  *Plugin
	changes agents.Changes
	// told is indexed by entity ID.
	told  []told
	nodes []Place
}

// told is what a feed last said of an agent. The digest is 0 if it is not known to have a tree.
type told struct {
	agent  ecs.Entity
	digest uint64
}

// Change is where an agent stands now.
type Change struct {
	Agent ecs.Entity
	// Tree is nil if the agent has been stopped or removed.
	Tree *Tree
	// Nodes has the innermost running node of each branch, in the order of [Status.Branches]. It is empty
	// before the first step and after the last, and good only in this round of the loop.
	Nodes []Place
	// Result is empty until the root has ended.
	Result blueprint.Outcome
}

// Place is a node of the agent's tree, or of one that it runs.
type Place struct {
	Version Version
	// Index is the node's; see [Version.Index].
	Index int
}

// ID returns the node's.
func (p Place) ID() string { return p.Version.ID(p.Index) }

// Feed opens a feed, whose first changes are all the agents that there are.
func (p *Plugin) Feed() *Feed {
	f := &Feed{plugin: p}
	p.state().Agents().Track(&f.changes)
	return f
}

// Changes yields each agent that does not stand where the feed last said, in the order of their entity IDs.
// One that has left a node and come back meanwhile is not among them; one whose tree was reloaded is.
// What a loop that breaks off has not seen is left for the next. Once warm, it allocates nothing.
func (f *Feed) Changes() iter.Seq[Change] {
	return func(yield func(Change) bool) {
		for change, found := f.next(0); found && yield(change); {
			change, found = f.next(change.Agent.ID())
		}
	}
}

// next returns the first change from an ID on.
func (f *Feed) next(id uint32) (_ Change, found bool) {
	for f.plugin != nil {
		b := f.plugin.state()
		if id, found = b.Agents().NextChanged(&f.changes, id, uint32(max(len(f.told)-1, 0))); !found {
			break
		}
		for int(id) >= len(f.told) {
			f.told = append(f.told, told{})
		}
		a, exists := b.Agents().Occupant(storage.EntityOf(id, 0))
		exists = exists && b.Store().Alive(a.Entity())
		last := &f.told[id]
		// The ID stays in the set, since another agent may have it now.
		if last.digest != 0 && (!exists || last.agent != a.Entity()) {
			last.digest = 0
			return Change{Agent: last.agent}, true
		}
		if f.changes.Remove(id); exists {
			if change, digest := f.describe(a); digest != last.digest {
				*last = told{a.Entity(), digest}
				return change, true
			}
		}
	}
	return Change{}, false
}

func (f *Feed) describe(a agents.Agent) (_ Change, digest uint64) {
	b := f.plugin.b
	own, change := b.Tree(a.Tree()), Change{Agent: a.Entity(), Tree: f.plugin.trees[a.Tree()]}
	if digest = agents.Digest(0, own.Serial); a.Is(agents.Finished) {
		change.Result = own.Outcome(a.Root().Result)
		return change, agents.Digest(digest, uint64(a.Root().Result)) | 1
	}
	f.nodes = f.nodes[:0]
	for k := range a.Lanes() {
		lane := a.Lane(k)
		tree := b.TreeOf(a, lane)
		if i := tree.Innermost(*lane.Cursor); i >= tree.Sites[lane.Node].Top {
			f.nodes, digest = append(f.nodes, Place{Version{tree}, int(i)}), agents.Digest(digest, tree.Serial<<16|uint64(i))
		}
	}
	change.Nodes = f.nodes
	return change, digest | 1
}

// Close ends the feed.
func (f *Feed) Close() {
	if f.plugin != nil {
		f.plugin.b.Agents().Untrack(&f.changes)
		*f = Feed{}
	}
}
