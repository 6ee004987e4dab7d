package exec

import "github.com/archebt/arche-bt/internal/program"

// inTurn goes on through the children of a reactive node, after one of them. A plain sequence is a [program.Flow].
func (m *Machine) inTurn(n *program.Inst, child index, answer result) result {
	for answer != running && !n.StopsAt(answer) {
		if child = m.insts[child].End; child == n.End {
			break
		}
		answer = m.enter(child)
	}
	return answer
}

// afterIf enters the child that an if chooses, once its test has ended.
func (m *Machine) afterIf(i, child index, answer result) result {
	if branch := m.branch(i, answer); child == i+1 && branch != none {
		return m.enter(branch)
	}
	return answer
}

// branch returns the child that an if chooses for the result of its test, or none.
func (m *Machine) branch(i index, test result) index {
	branch := m.insts[i+1].End
	if test.Failed() {
		branch = m.insts[branch].End
	}
	if branch == m.insts[i].End {
		return none
	}
	return branch
}

// beginResuming enters the first child that is not marked as having succeeded.
func (m *Machine) beginResuming(i index) result {
	done, children := m.mem.Bits(i, 0), m.tree.Children[i]
	if done.Unset(0) >= len(children) { // a reload has removed the children that were left
		clear(done)
	}
	child := children[done.Unset(0)]
	return m.goOn(i, child, m.enter(child), true)
}

func (m *Machine) goOn(i, child index, answer result, fresh bool) result {
	n, done, children := &m.insts[i], m.mem.Bits(i, 0), m.tree.Children[i]
	for ; answer != running && !answer.Failed(); answer, fresh = m.enter(child), true {
		done.Add(m.tree.Info[child].Place)
		next := m.tree.Info[child].Place + 1
		if next == len(children) || done.Has(next) { // an edit may have moved them
			next = done.Unset(0)
		}
		if next >= len(children) {
			clear(done)
			break
		}
		if child = children[next]; fresh && n.Is(program.Yield) {
			return m.postpone(child)
		}
	}
	return answer
}
