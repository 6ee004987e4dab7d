package snapshot

import (
	"fmt"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/program"
)

// A cursor says what has been done by where it stands. An edit can move nodes from one side of it to the other, or
// send it back to an ancestor. So progress is worked out on the old tree, and detour.go keeps to it in the new.

// standing is how far an agent has got with a node, in the current run of those above it.
type standing uint8

const (
	// owed: it has yet to have its turn, or to finish it.
	owed standing = 1 << iota
	// done: it has ended, perhaps as failed. If presumed, that is only known of an ancestor.
	done
	failed
	presumed
)

func ending(hasFailed bool) standing {
	if hasFailed {
		return done | failed
	}
	return done
}

// progress is shared by the agents that stand alike.
type progress struct {
	// nodes are those of the new tree. One is owed if any below it is.
	nodes []standing
	// detours are worked out for the first of the agents.
	detours []agents.Detour
	planned bool
}

// findProgress returns nil if the tree has kept its shape.
func (p *plan) findProgress() *progress {
	m := p.match
	if m.same {
		return nil
	}
	key := fmt.Append(nil, p.Detours)
	for k := range p.saved {
		l := &p.saved[k]
		key = fmt.Append(key, "/", l.Node, l.Run == 0, l.standing())
	}
	for _, saved := range p.Memory {
		if saved.Marks != nil {
			key = fmt.Append(key, "/", saved.Node, saved.Marks)
		}
	}
	if m.progress[string(key)] == nil {
		if len(m.progress) == 256 { // each is as long as the tree
			clear(m.progress)
		}
		m.progress[string(key)] = &progress{nodes: m.carryOver(p.oldStandings())}
	}
	return m.progress[string(key)]
}

// standing is that of the node which the cursor is on, if the lane cannot stay there.
func (l *lanePlan) standing() standing {
	if l.task != nil {
		if outcome, _ := l.outcome(); outcome != "" {
			return ending(outcome == blueprint.Failure || slices.Contains(l.task.Failures, outcome))
		}
	}
	return owed
}

// oldStandings leaves zero for the nodes that the agent is inside, and for those that have no part in this run.
func (p *plan) oldStandings() []standing {
	m := p.match
	nodes, inside, goesBack := make([]standing, len(m.Nodes)), make([]bool, len(m.Nodes)), map[int]bool{}
	for _, saved := range p.Memory {
		kind := m.Nodes[saved.Node].Kind
		for place, mark := range unpackMarks(saved.Marks) {
			if place < len(m.children[saved.Node]) && (mark == agents.Done || mark == agents.Failed) && program.MarksEnds(kind) {
				nodes[m.children[saved.Node][place]] = ending(mark == agents.Failed || kind == blueprint.KindShuffledSelector)
			}
		}
	}
	for _, d := range p.Detours {
		if d.Back {
			goesBack[d.Node] = true
		} else {
			nodes[d.Node] = ending(d.Failed)
		}
	}
	for k := range p.saved {
		l := &p.saved[k]
		for _, child := range m.lanePath(l.Node) {
			if inside[child] = true; child > 0 && m.Nodes[m.Nodes[child].Parent].Kind != blueprint.KindParallel {
				m.markSiblings(nodes, child, goesBack[child])
			}
		}
		if nodes[l.Node] == 0 && (l.Run == 0 || m.Nodes[l.Node].Kind != blueprint.KindParallel) {
			nodes[l.Node] = l.standing()
		}
	}
	for old := 1; old < len(nodes); old++ {
		parent := m.Nodes[old].Parent
		switch above, kind := nodes[parent], m.Nodes[parent].Kind; {
		case nodes[old] != 0 || inside[old]:
		case above&done == 0 || program.Implies(kind, above&failed != 0):
			nodes[old] = above
		case kind == blueprint.KindInvert:
			nodes[old] = above ^ failed
		default:
			nodes[old] = above | presumed
		}
	}
	return nodes
}

// markSiblings gives a standing to those of a node that runs.
func (m *match) markSiblings(nodes []standing, child int, goesBack bool) {
	parent := m.Nodes[child].Parent
	kind, siblings := m.Nodes[parent].Kind, m.children[parent]
	goOn, inTurn := program.GoesOnAfter(kind)
	for place, sibling := range siblings {
		switch {
		case sibling == child || nodes[sibling] != 0:
		case inTurn && sibling < child && !goesBack:
			nodes[sibling] = ending(goOn.Failed())
		case kind == blueprint.KindIf && place == 0:
			nodes[sibling] = ending(child != siblings[1])
		case inTurn, program.MarksEnds(kind), kind == blueprint.KindIf && child == siblings[0], program.Reacts(kind) && sibling > child:
			nodes[sibling] = owed
		}
	}
}

func (m *match) carryOver(old []standing) []standing {
	nodes := make([]standing, len(m.tree.Insts))
	for i, now := range m.now {
		if now != none {
			nodes[now] = old[i]
		}
	}
	for i, node := range slices.Backward(nodes) {
		if i > 0 && node == owed {
			nodes[m.tree.Insts[i].Parent] = owed
		}
	}
	return nodes
}

// owes reports whether there is work left at or below a new node.
func (g *progress) owes(i program.Index) bool { return g != nil && g.nodes[i] == owed }
