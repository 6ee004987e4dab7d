package snapshot

import (
	"errors"
	"fmt"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/program"
)

const none = program.None

// match relates the outline of a tree as it was to the tree as it is.
// Old nodes are indices into the outline.
type match struct {
	outline
	tree   *engine.Tree
	byID   map[string]int
	parent []int
	// now holds what each old node has become, or none.
	now []program.Index
}

func newMatch(o outline, tree *engine.Tree) (*match, error) {
	if len(o.Nodes) == 0 || len(o.Nodes) > grammar.MaxNodes {
		return nil, errors.New("its outline has no nodes, or too many")
	}
	m := &match{outline: o, tree: tree, byID: map[string]int{}}
	for old, n := range o.Nodes {
		parent, found := m.byID[n.Parent]
		if old == 0 {
			parent = -1
		} else if _, twice := m.byID[n.ID]; twice || !found {
			return nil, fmt.Errorf("node %q is listed twice, or before its parent", n.ID)
		}
		if _, known := grammar.Of(n.Kind); !known {
			return nil, fmt.Errorf("node %q is of the unknown kind %q", n.ID, n.Kind)
		}
		now, survives := tree.ByID[n.ID]
		if !survives || tree.Info[now].Kind != n.Kind || tree.Info[now].Source.Name != n.Name {
			now = none
		}
		m.byID[n.ID], m.parent, m.now = old, append(m.parent, parent), append(m.now, now)
	}
	return m, nil
}

// lanePath returns the old nodes from the top of a lane down to one of them,
// and the parallel above that lane, or -1.
func (m *match) lanePath(old int) (path []int, parallel int) {
	for {
		path = append([]int{old}, path...)
		if old = m.parent[old]; old < 0 || m.Nodes[old].Kind == blueprint.KindParallel {
			return path, old
		}
	}
}

// contains reports whether an old node is top or lies below it.
func (m *match) contains(top, old int) bool {
	for old > top {
		old = m.parent[old]
	}
	return old == top
}

// descent is how far an old path can be followed in the new tree.
type descent struct {
	// last is the deepest node that survives in its place.
	last program.Index
	// whole: that is the path's own end.
	whole bool
	// inside are the nodes above last, and adopted those of them that are new to the agent.
	inside, adopted []program.Index
}

// follow goes down an old path, starting below the new node from.
// It passes over removed nodes and takes in new ones, where neither holds anything.
func (m *match) follow(path []int, from program.Index) descent {
	d := descent{last: from}
	for _, old := range path {
		now := m.now[old]
		if d.whole = false; now == none {
			if m.Nodes[old].Kind == blueprint.KindScope {
				break
			}
			continue
		}
		between, ok := m.between(d.last, now)
		if !ok {
			break
		}
		if d.last != from {
			d.inside = append(d.inside, d.last)
		}
		d.inside, d.adopted = append(d.inside, between...), append(d.adopted, between...)
		d.last, d.whole = now, true
	}
	return d
}

// between returns the nodes between an ancestor and a node, top down, if a
// running agent can be put inside them without having entered them.
func (m *match) between(above, below program.Index) (nodes []program.Index, ok bool) {
	for i := m.tree.Nodes[below].Parent; i != above; i = m.tree.Nodes[i].Parent {
		if i == none {
			return nil, false
		}
		switch m.tree.Nodes[i].Op {
		case program.OpParallel, program.OpScope, program.OpControl, program.OpUtility, program.OpWaitUntil, program.OpEdge:
			return nil, false
		}
		nodes = slices.Insert(nodes, 0, i)
	}
	return nodes, true
}

// canWaitAt reports whether a cursor can rest on node i.
func (m *match) canWaitAt(i program.Index) bool {
	switch n := &m.tree.Nodes[i]; n.Op {
	case program.OpTask, program.OpParallel, program.OpWait, program.OpDelay, program.OpIdle, program.OpWaitUntil:
		return true
	default:
		return n.Op == program.OpEdge && n.Amount != nil
	}
}
