package exec

import (
	"fmt"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/program"
)

func (m *Machine) beginControl(i index) result {
	link, set := &m.links[i], (*Machine).fill
	if link.leaf.Remembers {
		set = (*Machine).refill
	}
	if !set(m, link, m.mem.State(i)) {
		return failure
	}
	return m.control(i, none, success, false)
}

// control asks a user's control node what comes next, until a child takes time,
// the node ends, or a child comes round again. On entry, child is none.
func (m *Machine) control(i, child index, answer result, fresh bool) result {
	leaf, children, pass := m.links[i].leaf, m.tree.Children[i], m.beginPass(child, fresh)
	turn := Turn{Child: -1, Children: len(children)}
	for ; answer != running; answer = m.enter(child) {
		if child != none {
			turn.Child, turn.End = m.tree.Info[child].Place, m.tree.End(answer)
		}
		m.place.Node = uint16(i)
		next, outcome := leaf.Control(&m.view, m.mem.State(i), turn)
		m.changed()
		if m.AfterUserCode(); outcome != "" {
			return m.endControl(i, outcome)
		}
		if next < 0 || next >= len(children) {
			panic(fmt.Sprintf("control node %q chose child %d, but has %d", leaf.Name, next, len(children)))
		}
		if child = children[next]; !m.visit(child, pass) {
			return m.postpone(child)
		}
	}
	return running
}

func (m *Machine) endControl(i index, outcome blueprint.Outcome) result {
	link, answer := &m.links[i], m.tree.ResultOf(components.CodeOf(outcome))
	if answer == program.Undeclared || m.tree.Outcome(answer) != outcome || len(link.leaf.Outcomes) > 0 && !answer.Failed() && !link.leaf.Declares(outcome) {
		panic(fmt.Sprintf("control node %q ended with the outcome %q, which it did not declare", link.leaf.Name, outcome))
	}
	return m.withOutputs(link, m.mem.State(i), answer)
}
