package snapshot

import (
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
)

const none = program.None

// match relates the outline of a tree as it was to the tree as it is.
// Old nodes are indices into the outline.
type match struct {
	outline
	// old is the tree that was outlined, in a reload.
	tree, old *exec.Tree
	children  [][]int
	// now holds what each old node has become, or none. If the tree has the same shape, that is itself.
	now       []program.Index
	same      bool
	variables []variableMatch
	// descents are shared by all the agents that stand on one node.
	descents map[[2]int]*descent
	progress map[string]*progress
}

func newMatch(o outline, tree *exec.Tree) (*match, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	current := outlineOf(tree)
	a := align(&o, &current)
	m := &match{outline: o, tree: tree, children: a.old.children, same: len(o.Nodes) == len(current.Nodes), descents: map[[2]int]*descent{}, progress: map[string]*progress{}}
	for old, now := range a.old.partner {
		m.now, m.same = append(m.now, program.Index(now)), m.same && now == old && current.Nodes[now].Parent == o.Nodes[old].Parent
	}
	m.matchVariables()
	return m, nil
}

// lanePath returns the old nodes from the top of a lane down to one of them.
func (m *match) lanePath(old int) (path []int) {
	for parallel := m.parallelAbove(old); old != parallel; old = m.Nodes[old].Parent {
		path = append(path, old)
	}
	slices.Reverse(path)
	return path
}

// parallelAbove returns the one that an old node's lane is a branch of, or -1.
func (m *match) parallelAbove(old int) int {
	for old = m.Nodes[old].Parent; old >= 0 && m.Nodes[old].Kind != blueprint.KindParallel; {
		old = m.Nodes[old].Parent
	}
	return old
}

// descent is how far the path to an old cursor can be followed in the new tree.
type descent struct {
	// last is the deepest node that survives in its place.
	last program.Index
	// whole: that is the path's own end.
	whole bool
	// inside are the nodes above last, and adopted those of them that are new to the agent.
	inside, adopted []program.Index
}

// follow goes down the lane of an old node, starting below the new node from.
// It passes over removed nodes and takes in new ones, where neither holds anything. So too a sequence that the path has been moved out of.
func (m *match) follow(cursor int, from program.Index) *descent {
	key := [2]int{cursor, int(from)}
	if d := m.descents[key]; d != nil {
		return d
	}
	d, path, deepest := &descent{last: from}, m.lanePath(cursor), none
	for _, old := range path {
		if m.now[old] != none {
			deepest = m.now[old]
		}
	}
	for _, old := range path {
		now := m.now[old]
		if now != none && m.tree.Insts[now].Op == program.OpSequence && !m.tree.Contains(now, deepest) {
			now = none
		}
		if d.whole = false; now == none {
			if m.Nodes[old].Kind == blueprint.KindScope {
				break
			}
			continue
		}
		between, ok := m.between(d.last, now)
		if !ok || d.last != from && !m.canHoldCursor(d.last) || m.tree.Insts[now].Op == program.OpScore {
			break
		}
		if d.last != from {
			d.inside = append(d.inside, d.last)
		}
		d.inside, d.adopted = append(d.inside, between...), append(d.adopted, between...)
		d.last, d.whole = now, true
	}
	// A loop keeps its count, a call its variables and a scope what it holds, though their child is new.
	if !d.whole && d.last != from && slices.Contains([]program.Op{program.OpLoop, program.OpCall, program.OpScope}, m.tree.Insts[d.last].Op) {
		d.inside, d.last = append(d.inside, d.last), d.last+1
	}
	m.descents[key] = d
	return d
}

// canHoldCursor reports whether one can lie below a node in its own lane.
func (m *match) canHoldCursor(i program.Index) bool {
	return !m.tree.Is(i, program.Waits) || m.tree.Insts[i].Op == program.OpDelay
}

// between returns the nodes between an ancestor and a node, top down, if a
// running agent can be put inside them without having entered them.
func (m *match) between(above, below program.Index) (nodes []program.Index, ok bool) {
	for i := m.tree.Insts[below].Parent; i != above; i = m.tree.Insts[i].Parent {
		if i == none || m.tree.Is(i, program.NeedsEntry) || m.hasVariables(i) {
			return nil, false
		}
		nodes = append(nodes, i)
	}
	slices.Reverse(nodes)
	return nodes, true
}

// state returns what an old state has become, if that is a state of a machine, and otherwise 0.
func (m *match) state(machine program.Index, old int64) program.Index {
	if old <= 0 || old >= int64(len(m.now)) || m.now[old] <= 0 {
		return 0
	}
	if n := &m.tree.Insts[m.now[old]]; n.Parent != machine || n.Op == program.OpEdge {
		return 0
	}
	return m.now[old]
}

// hasVariables reports whether a node is a call that gives some their first values.
func (m *match) hasVariables(i program.Index) bool {
	n := &m.tree.Insts[i]
	return n.Op == program.OpCall && n.Arg != 0 && len(m.tree.Frames[n.Arg].Variables) > 0
}

// marks carries those of an old node over to the children of what it has become.
func (m *match) marks(old int, packed []byte) []int {
	parent := m.now[old]
	marks := make([]int, len(m.tree.Children[parent]))
	for place, mark := range unpackMarks(packed) {
		if place < len(m.children[old]) && mark != agents.Unmarked {
			if child := m.childOf(parent, m.children[old][place]); child != none {
				marks[m.tree.Info[child].Place] = mark
			}
		}
	}
	return marks
}

// childOf returns the child of a new node that an old one has become, or has been wrapped in or unwrapped to.
func (m *match) childOf(parent program.Index, old int) program.Index {
	for m.now[old] == none && len(m.children[old]) == 1 {
		old = m.children[old][0]
	}
	now := m.now[old]
	for now != none && m.tree.Insts[now].Parent != parent {
		if now = m.tree.Insts[now].Parent; now != none && len(m.tree.Children[now]) > 1 {
			return none
		}
	}
	return now
}
