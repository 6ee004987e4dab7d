package proof

import (
	"slices"

	bp "github.com/archebt/arche-bt/blueprint"
)

// machine's current node is a state, or an edge on the way to one.
func (n *node) machine(fresh bool) bp.Outcome {
	if fresh && n.lastState != nil {
		n.current = n.lastState
	}
	answer, interrupted := running, false
	if !fresh && len(n.conditions()) > 0 {
		n.guards(n.conditions(), func(reads func(...*node) bool) {
			if edge := n.interruption(reads); edge != nil {
				n.m.preferred, n.m.reading = -1, nil
				n.current.halt()
				n.current = edge
				answer, interrupted = n.followEdges(), true
			}
		})
	}
	if !interrupted {
		answer = n.followEdges()
	}
	if n.lastState = nil; answer == running && n.is("history") {
		n.lastState = n.destination()
	}
	return answer
}

func (n *node) followEdges() bp.Outcome {
	entered := map[*node]bool{}
	for first := true; !entered[n.current] || n.hasWaited(); first = false {
		at := n.current
		entered[at] = !at.isActive && at.Kind != bp.KindEdge
		answer := at.tick()
		if first && answer != running && !entered[at] {
			n.hasWaited()
		}
		switch {
		case answer == running || at.Kind == bp.KindFinal:
			return answer
		case at.Kind == bp.KindEdge:
			n.current = n.target(at)
		default:
			on := []any{string(answer), "*", string(replace(answer, answer, failure))}
			edges := slices.Concat(at.edges(on...), n.edges(on...))
			n.current = edges[slices.IndexFunc(edges, func(edge *node) bool { return len(edge.kids) == 0 || edge.take(-1) })]
		}
	}
	return n.current.later()
}

// destination is the state that a machine is in, or on its way to.
func (n *node) destination() *node {
	if n.current.Kind == bp.KindEdge {
		return n.target(n.current)
	}
	return n.current
}

func (n *node) machineOf() *node {
	if n.parent.Kind == bp.KindState {
		return n.parent.parent
	}
	return n.parent
}

func (n *node) interruption(reads func(...*node) bool) (edge *node) {
	firstThatHolds := func(edges []*node) *node {
		if i := slices.IndexFunc(edges, func(edge *node) bool { return reads(edge) && edge.take(n.m.preferred) }); i >= 0 {
			return edges[i]
		}
		return nil
	}
	hasBegun, before := n.current.isActive && n.current.Kind != bp.KindEdge, *n.lane
	if n.m.tentatively(func() bool {
		edge = firstThatHolds(n.edges(nil))
		return edge != nil && (n.target(edge) != n.destination() || edge.is("restart") && hasBegun)
	}) {
		return edge
	}
	if n.lane.taken, n.lane.last, n.lane.lastPass = before.taken, before.last, before.lastPass; !hasBegun {
		return nil
	}
	return firstThatHolds(n.current.edges(nil))
}

// edges returns those that wait for one of some outcomes, where nil is none at all.
func (n *node) edges(on ...any) (edges []*node) {
	for _, kid := range n.kids {
		if kid.Kind == bp.KindEdge && slices.Contains(on, kid.Ports["on"]) {
			edges = append(edges, kid)
		}
	}
	return edges
}

func (n *node) target(edge *node) *node {
	return n.kids[slices.IndexFunc(n.kids, func(kid *node) bool { return kid.Name == edge.Ports["to"] })]
}
