package proof

import (
	"slices"

	bp "github.com/archebt/arche-bt/blueprint"
)

// machine's current node is a state, or an edge on the way to one.
func (n *node) machine(fresh bool) bp.Outcome {
	if !fresh {
		if edge := n.interruption(); edge != nil {
			n.current.halt()
			n.current = edge
		}
	}
	entered := map[*node]bool{}
	for !entered[n.current] {
		at := n.current
		entered[at] = !at.isActive && at.Kind != bp.KindEdge
		answer := at.tick()
		switch {
		case answer == running || at.Kind == bp.KindFinal:
			return answer
		case at.Kind == bp.KindEdge:
			n.current = n.target(at)
		default:
			n.current = firstThatHolds(slices.Concat(at.edges(string(answer), "*"), n.edges(string(answer), "*")))
		}
	}
	return running
}

func (n *node) interruption() *node {
	fromAny, own := n.edges(nil), n.current.edges(nil)
	if len(fromAny)+len(own) == 0 || !n.mayRead() {
		return nil
	}
	state, hasBegun := n.current, n.current.isActive
	if state.Kind == bp.KindEdge {
		state, hasBegun = n.target(state), false
	}
	if edge := firstThatHolds(fromAny); edge != nil && (n.target(edge) != state || edge.is("restart") && hasBegun) {
		return edge
	}
	if !hasBegun {
		return nil
	}
	return firstThatHolds(own)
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

func firstThatHolds(edges []*node) *node {
	for _, edge := range edges {
		if len(edge.kids) == 0 || succeeds(edge.kids[0].tick()) {
			return edge
		}
	}
	return nil
}
