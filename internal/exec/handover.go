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
	// contested: the running branch may hold scopes too. mayBorrow: the branch on trial has not been refused one that it took over.
	contested, mayBorrow bool
	// running is the child that runs in a lane, with the cursor that it has.
	running index
	was     cursor
	call    int32
	// shared are the scopes of the branch on trial whose leaf the running one holds too, in the order of their entry.
	shared []scope
}

type scope struct {
	call int32
	node index
}

func (m *Machine) try(i, branch, child index, was cursor) result {
	t, n := &m.trial, &m.insts[i]
	t.active, t.contested, t.running, t.was, t.call, t.shared = true, n.Is(program.Contested), child, was, m.call, t.shared[:0]
	t.mayBorrow = t.contested && *m.mem.Word(n, program.Refused)&m.branchBit(branch) == 0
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
	if answer.Failed() && t.mayBorrow && m.borrow(i) {
		answer = success
	}
	if own := (scope{m.call, i}); t.contested && !answer.Failed() && m.holder(m.links[i].leaf, nil) != nil {
		t.shared = append(slices.DeleteFunc(t.shared, func(earlier scope) bool { return earlier == own }), own)
	}
	return m.descendAfter(answer, i)
}

func (m *Machine) descendAfter(entry result, scope index) result {
	if entry.Failed() {
		return entry
	}
	return m.descend(scope, scope+1)
}

func (m *Machine) branchBit(branch index) int64 { return 1 << (m.tree.Info[branch].Place % 64) }

// borrow gives a scope that was refused the value of the running branch's, if that asked for the same.
func (m *Machine) borrow(i index) bool {
	link, data := &m.links[i], m.mem.State(i)
	if !m.fill(link, data) {
		return false
	}
	holder := m.holder(link.leaf, data)
	if holder != nil && link.copy != nil {
		link.copy(data, holder)
	}
	m.epoch++
	return holder != nil && m.write(link, data)
}

// holder returns the value of a scope of the running branch with a leaf and, unless they are nil, the inputs of some data. It returns nil if there is no such.
func (m *Machine) holder(leaf *Leaf, data unsafe.Pointer) unsafe.Pointer {
	return m.holderFrom(m.trial.was, m.trial.running, m.trial.call, leaf, data)
}

func (m *Machine) holderFrom(at cursor, top index, call int32, leaf *Leaf, data unsafe.Pointer) (state unsafe.Pointer) {
	c := m.contextOf(call)
	for i := c.innermost(at); i >= top; i = c.insts[i].Parent {
		if c.links[i].leaf == leaf && (data == nil || sameInputs(leaf, data, c.mem.State(i))) {
			return c.mem.State(i)
		}
	}
	for l := at.branches; l != nil && state == nil; l = l.next {
		state = m.holderFrom(l.cursor, l.top, l.call, leaf, data)
	}
	return state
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
	t.shared = slices.DeleteFunc(t.shared, func(s scope) bool { return answer != running || m.laneInside(own, s) == nil })
	for _, s := range slices.Backward(t.shared) {
		m.SwitchTo(s.call)
		m.exitScope(s.node, End{})
	}
	m.halt(own, t.running, t.was)
	refused := false
	for _, s := range t.shared {
		if l := m.laneInside(own, s); l != nil {
			m.SwitchTo(s.call)
			if entry := m.enterScope(s.node, true); entry.Failed() {
				m.failAt(l, s.node, entry)
				refused = true
			}
		}
	}
	m.SwitchTo(own.call)
	if !refused {
		return answer
	}
	*m.mem.Word(n, program.Refused) |= m.branchBit(branch)
	phase := m.phase
	m.phase = resultsOnly
	m.resumeUninterruptible(own, branch)
	answer = m.resume(branch)
	m.phase = phase
	return m.inTurn(n, branch, answer)
}

// laneInside returns the lane, from one down, that is inside a scope, or nil.
func (m *Machine) laneInside(l *lane, s scope) (found *lane) {
	if c := m.contextOf(l.call); l.call == s.call && s.node >= l.top && c.tree.Contains(s.node, c.innermost(l.cursor)) {
		return l
	}
	for branch := l.branches; branch != nil && found == nil; branch = branch.next {
		found = m.laneInside(branch, s)
	}
	return found
}

// failAt halts what a lane does from node i down, and leaves a failure there for the walk to find.
func (m *Machine) failAt(l *lane, i index, how result) {
	m.SwitchTo(l.call)
	m.because(ByResult, i)
	m.halt(l, i, l.cursor)
	l.cursor = cursor{at: i, result: how}
}
