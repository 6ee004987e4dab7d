package exec

import (
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/storage"
)

// Tree is a program linked to the leaves and components of one world.
type Tree struct {
	*agents.Layout
	Index uint16
	// Serial tells it from every other version of any tree of its plugin.
	Serial uint64

	// These are parallel to the instructions.
	links  []link
	guards []*guard
	// places are indexed by [program.Operand.Slot].
	places []place
	// components are the IDs of the catalogue's components, and leaves its leaves.
	components []storage.ID
	leaves     []*Leaf
	// eventTypes are parallel to the program's events.
	eventTypes []uint16
	// plain: a lane of this tree is only a cursor.
	plain     bool
	agentOnly []program.Index
}

// Blueprint returns what the tree was compiled from.
func (t *Tree) Blueprint() *blueprint.Tree { return t.Info[0].Tree }

// Plain reports whether a lane of this tree is only a cursor.
func (t *Tree) Plain() bool { return t.plain }

// AgentOnly returns the external tasks whose systems cannot see sub-entities.
func (t *Tree) AgentOnly() []program.Index { return t.agentOnly }

// End describes a result for a hook. One that is not an end stands for an interruption.
func (t *Tree) End(r program.Result) End {
	if !r.Ended() {
		return End{}
	}
	return End{t.Outcome(r), r > program.Failure && r.Failed()}
}

// eventBit returns that of a type of event in the tree's sets, or 0 if it does not ask for it.
func (t *Tree) eventBit(event uint16) uint64 {
	if k := slices.Index(t.eventTypes, event); k >= 0 {
		return 1 << k
	}
	return 0
}

// Hears reports whether the tree may ask for a type of event.
func (t *Tree) Hears(event uint16) bool { return t.Info[0].Events.Has(t.eventBit(event)) }

// Leaf returns what was registered for node i, or nil.
func (t *Tree) Leaf(i program.Index) *Leaf { return t.links[i].leaf }

// Task returns the task that node i is, or zero.
func (t *Tree) Task(i program.Index) storage.Task { return t.links[i].task }

// StartedPool returns the pool for [agents.Refs.Started] at node i, or nil if there is no stop hook.
func (t *Tree) StartedPool(i program.Index) *agents.Pool { return t.links[i].started }

// Innermost returns the deepest node that a cursor is inside. It lies above the lane if there is none in that.
func (t *Tree) Innermost(c agents.Cursor) program.Index {
	if c.Entered() {
		return c.Node
	}
	return t.Insts[c.Node].Parent
}

// Inside appends the nodes that one of an agent's lanes is inside, innermost first.
func (t *Tree) Inside(nodes []program.Index, a agents.Agent, l agents.Lane) []program.Index {
	for i, top := t.Innermost(*l.Cursor), t.Sites[l.Node].Top; i >= top && !a.Is(agents.Finished); i = t.Insts[i].Parent {
		nodes = append(nodes, i)
	}
	return nodes
}

// IsInside reports whether an agent has entered node i and not left it.
func (t *Tree) IsInside(a agents.Agent, i program.Index) bool {
	for k := 0; k < a.Lanes() && !a.Is(agents.Finished); k++ {
		if a.TreeOf(a.Lane(k)) != t.Index {
			continue
		}
		at := t.Innermost(*a.Lane(k).Cursor)
		for at > i {
			at = t.Insts[at].Parent
		}
		if at == i {
			return true
		}
	}
	return false
}

// Lasts reports whether the memory of node i outlasts its runs.
func (t *Tree) Lasts(i program.Index) bool {
	return t.Is(i, program.Lasts) || t.links[i].leaf != nil && t.links[i].leaf.Remembers
}
