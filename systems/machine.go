package systems

import "github.com/archebt/arche-bt/internal/program"

// travel goes on from a state or edge that has ended, until a state or a delay
// takes time, the machine ends, or a state comes round again.
func (w *walker) travel(machine, from index, result code, fresh bool) code {
	journey := w.setOut(from, fresh)
	for ; result != running; result = w.enter(from) {
		switch n := &w.nodes[from]; n.Op {
		case program.OpFinal:
			return result
		case program.OpState:
			if from = w.edgeFor(result, n.Edges, w.nodes[machine].Edges); from == none {
				return failure // only a failure that the leaf did not declare has no edge
			}
		case program.OpEdge:
			if result == failure {
				return failure // the key of its delay is absent
			}
			if from = n.Target; !w.visit(from, journey) {
				return w.postpone(from)
			}
		}
	}
	return running
}

// setOut begins a journey at a node, which counts as visited if it was entered in this step.
func (w *walker) setOut(from index, fresh bool) (journey uint64) {
	if w.journey++; fresh {
		w.visits[from] = w.journey
	}
	return w.journey
}

// visit reports whether a journey has not been to node i yet.
func (w *walker) visit(i index, journey uint64) bool {
	isFirst := w.visits[i] != journey
	w.visits[i] = journey
	return isFirst
}

func (w *walker) edgeFor(result code, own, fromAny []index) index {
	for _, edges := range [...][]index{own, fromAny} {
		for _, edge := range edges {
			if n := &w.nodes[edge]; n.Matches(result) && (n.End == edge+1 || w.enter(edge+1) != failure) {
				return edge
			}
		}
	}
	return none
}

// checkEdges reads the edges that can halt a machine's child: a state, or an edge with a delay.
func (w *walker) checkEdges(machine, child index, was cursor) (code, bool) {
	current := child
	if w.nodes[child].Op == program.OpEdge {
		current = w.nodes[child].Target
	}
	edge := w.firstThatHolds(w.nodes[machine].Edges)
	// An edge to where the machine is, or is about to be, keeps it there against the later ones.
	if edge != none && w.nodes[edge].Target == current && (!w.nodes[edge].Restart || was.at == child) {
		w.forget()
		edge = none
	}
	if edge == none && was.at != child {
		edge = w.firstThatHolds(w.nodes[child].Edges)
	}
	if edge == none {
		return running, false
	}
	w.halt(child, was)
	return w.travel(machine, edge, w.enter(edge), false), true
}

func (w *walker) firstThatHolds(edges []index) index {
	for _, edge := range edges {
		if w.nodes[edge].Trigger != program.WhileRunning {
			continue
		}
		if w.reread(edge+1) != failure {
			return edge
		}
		w.forget()
	}
	return none
}
