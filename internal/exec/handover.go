package exec

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/program"
)

// A reactive node must enter a higher branch to learn whether it takes over, while the lower one still holds its
// scopes. Where both use one scope leaf, that stands for one thing, and it changes hands: the old exit comes before the new entry.

// trial is a higher branch that is being tried.
type trial struct {
	active bool
	// The reactive node, the branch on trial, and the one that runs with the cursor that it has.
	node, branch, running index
	was                   cursor
	call                  int32
	// shared are the scopes of the branch on trial whose leaf the running one holds too.
	shared []index
}

func (m *Machine) try(i, branch, child index, was cursor) result {
	t := &m.trial
	t.active, t.node, t.branch, t.running, t.was, t.shared = true, i, branch, child, was, t.shared[:0]
	t.call = m.lane.call
	answer := m.enter(branch)
	t.active = false
	return answer
}

// beginScope enters a scope, and then its child.
func (m *Machine) beginScope(i index) result {
	if !m.trial.active {
		return m.descendAfter(m.enterScope(i, true), i)
	}
	// An entry and exit for nothing could undo what the running branch has set.
	if m.links[i].outputs == nil {
		if answer := m.foresee(i + 1); answer.Failed() {
			return answer
		}
	}
	answer, t := m.enterScope(i, true), &m.trial
	if m.insts[t.node].Is(program.Contested) && m.lane.call == t.call {
		if answer.Failed() && *m.mem.Word(&m.insts[t.node], program.Refused)&m.branchBit() == 0 && m.borrow(i) {
			answer = success
		}
		if !answer.Failed() && m.holder(m.links[i].leaf, nil) != none && !slices.Contains(t.shared, i) {
			t.shared = append(t.shared, i)
		}
	}
	return m.descendAfter(answer, i)
}

func (m *Machine) descendAfter(entry result, scope index) result {
	if entry.Failed() {
		return entry
	}
	return m.descend(scope, scope+1)
}

func (m *Machine) branchBit() int64 { return 1 << (m.tree.Info[m.trial.branch].Place % 64) }

// borrow gives a scope that was refused the value of the running branch's, if that asked for the same.
func (m *Machine) borrow(i index) bool {
	link, data := &m.links[i], m.mem.State(i)
	if !m.fill(link, data) {
		return false
	}
	holder := m.holder(link.leaf, data)
	if holder != none && link.copy != nil {
		link.copy(data, m.mem.State(holder))
	}
	m.epoch++
	return holder != none && m.write(link, data)
}

// holder returns a scope of the running branch with a leaf and, unless they are nil, the inputs of some data. It returns none if there is no such.
func (m *Machine) holder(leaf *Leaf, data unsafe.Pointer) index {
	var search func(c cursor, top index) index
	search = func(c cursor, top index) index {
		for i := m.innermost(c); i >= top; i = m.insts[i].Parent {
			if m.links[i].leaf == leaf && (data == nil || sameInputs(leaf, data, m.mem.State(i))) {
				return i
			}
		}
		for l := c.branches; l != nil && l.call == m.lane.call; l = l.next {
			if i := search(l.cursor, l.top); i != none {
				return i
			}
		}
		return none
	}
	return search(m.trial.was, m.trial.running)
}

func sameInputs(leaf *Leaf, a, b unsafe.Pointer) bool {
	return !slices.ContainsFunc(leaf.Fields, func(f value.Field) bool {
		x, y := value.At(f.Type, unsafe.Add(a, f.Offset)), value.At(f.Type, unsafe.Add(b, f.Offset))
		if f.Input && f.Type.Comparable() && !value.HasPointers(f.Type) {
			return !x.Equal(y)
		}
		return f.Input && !reflect.DeepEqual(x.Interface(), y.Interface())
	})
}

// takeOver halts the running branch for the one that was tried, and returns the answer of the reactive node.
func (m *Machine) takeOver(n *program.Inst, branch index, answer result) result {
	t, own := &m.trial, m.lane
	t.shared = slices.DeleteFunc(t.shared, func(i index) bool { return answer != running || m.laneInside(own, i) == nil })
	slices.Sort(t.shared)
	for _, i := range slices.Backward(t.shared) {
		m.exitScope(i, End{})
	}
	m.halt(own, t.running, t.was)
	refused := false
	for _, i := range t.shared {
		if l := m.laneInside(own, i); l != nil {
			if entry := m.enterScope(i, true); entry.Failed() {
				m.failAt(l, i, entry)
				refused = true
			}
		}
	}
	if !refused {
		return answer
	}
	*m.mem.Word(n, program.Refused) |= m.branchBit()
	phase := m.phase
	m.phase = resultsOnly
	m.resumeUninterruptible(own, branch)
	answer = m.resume(branch)
	m.phase = phase
	return m.inTurn(n, branch, answer)
}

// laneInside returns the lane, from one down, that is inside node i, or nil.
func (m *Machine) laneInside(l *lane, i index) *lane {
	if i >= l.top && m.tree.Contains(i, m.innermost(l.cursor)) {
		return l
	}
	for branch := l.branches; branch != nil && branch.call == l.call; branch = branch.next {
		if found := m.laneInside(branch, i); found != nil {
			return found
		}
	}
	return nil
}

// failAt halts what a lane does from node i down, and leaves a failure there for the walk to find.
func (m *Machine) failAt(l *lane, i index, how result) {
	m.because(ByResult, i)
	m.halt(l, i, l.cursor)
	l.cursor = cursor{at: i, result: how}
}
