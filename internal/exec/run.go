package exec

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/base/suggest"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/program"
)

// A run node calls a tree that a key names. That tree has a branch of its own, and in it a context of its own.

const (
	// MaxCallDepth bounds the run nodes that an agent is inside at once, one below the other.
	MaxCallDepth = 16
	// MaxCalls bounds those that it is inside, or enters, in one think.
	MaxCalls = 1000
)

// context is the tree in which nodes are being walked, and the agent's memory of it.
type context struct {
	tree *Tree
	// These are the tree's.
	insts  []program.Inst
	flow   []program.Flow
	links  []link
	guards []*guard
	sites  []program.Site

	mem agents.Memory
	// answers remembers what each condition said, as epoch<<1 | answer.
	answers []uint64
	// visits holds the last pass, through a machine or a control node, to
	// enter each node. A pass that comes round again has taken no time.
	visits []uint64

	// The context was called from a node of another. path is a hash of all such nodes above, and depth their number.
	caller int32
	from   index
	path   uint64
	depth  int
}

func (m *Machine) fitContext(c *context, tree *Tree) {
	c.tree, c.insts, c.flow, c.links, c.guards, c.sites = tree, tree.Insts, tree.Flow, tree.links, tree.guards, tree.Sites
	if c.mem.Turn(m.env.Agents, tree.Layout); len(c.answers) < len(c.insts) {
		c.answers, c.visits = make([]uint64, len(c.insts)), make([]uint64, len(c.insts))
	}
	for _, leaf := range tree.leaves[min(len(m.ports), len(tree.leaves)):] {
		m.ports = append(m.ports, reflect.New(leaf.Type).UnsafePointer())
	}
	for _, t := range m.env.temporaries[len(m.temporaries):] {
		m.temporaries = append(m.temporaries, reflect.New(t).UnsafePointer())
	}
}

// AddCall makes a context for a tree that node i of the one at hand runs, and returns its number.
func (m *Machine) AddCall(i program.Index, tree *Tree) (call int32) {
	if int(m.callsUsed) == len(m.calls) {
		m.calls = append(m.calls, context{})
	}
	c := &m.calls[m.callsUsed]
	if c.tree != tree {
		clear(c.answers)
	}
	m.fitContext(c, tree)
	c.caller, c.from, c.depth = m.call, i, m.depth+1
	c.path = (m.path^uint64(i)<<16^uint64(tree.Index))*0x9e3779b97f4a7c15 + 1
	m.callsUsed++
	return m.callsUsed - 1
}

// SwitchTo turns to the context with a number. That of the agent's own tree is 0.
func (m *Machine) SwitchTo(call int32) {
	if call != m.call {
		m.swap(call)
	}
}

func (m *Machine) swap(call int32) {
	m.calls[m.call], m.context, m.call = m.context, m.calls[call], call
	m.place.Tree, m.place.Node = m.tree.Index, 0
}

func (m *Machine) enterLane(l *lane) {
	m.lane = l
	m.SwitchTo(l.call)
}

func (m *Machine) contextOf(call int32) *context {
	if call == m.call {
		return &m.context
	}
	return &m.calls[call]
}

// isCalledWithin reports whether the context at hand was called, at any depth, from within a node of a tree.
func (m *Machine) isCalledWithin(tree uint16, i index) bool {
	for c := &m.context; c.depth > 0; c = m.contextOf(c.caller) {
		if caller := m.contextOf(c.caller).tree; caller.Index == tree && caller.Contains(i, c.from) {
			return true
		}
	}
	return false
}

func (m *Machine) beginRun(i index) result {
	m.place.Node = uint16(i)
	name := (*string)(m.address(m.tree.Operand(i, program.First)))
	if name == nil {
		return failure
	}
	callee, b := m.choose(i, *name)
	if b == nil || !m.reaches(b.inputs) {
		return failure
	}
	own, branch := m.lane, m.AddCall(i, callee)
	to := &m.calls[branch].mem
	to.Open(0)
	for _, w := range b.inputs {
		if !b.pass(w, to.Address(0, w.variable.Offset), m.address(w.operand)) {
			to.Close(0)
			return failure
		}
	}
	l := m.branchOff(own, root)
	l.call, m.epoch = branch, m.epoch+1
	m.enterLane(l)
	answer := m.endRun(own, i, l, m.enter(root))
	if answer == running {
		m.rest(i)
		own.branches = l
	}
	return answer
}

func (m *Machine) resumeRun(i index) result {
	own, held := m.lane, len(m.held)
	l := own.branches
	m.enterLane(l)
	answer := m.endRun(own, i, l, m.resume(root))
	if m.held = m.held[:held]; answer != running {
		own.branches = nil
	}
	return answer
}

// endRun goes back to the caller. If the tree has ended, it hands back what that has written, and its result.
func (m *Machine) endRun(own *lane, i index, l *lane, answer result) result {
	callee := m.contextOf(l.call).tree
	if m.enterLane(own); answer == running {
		return running
	}
	from, b := &m.calls[l.call].mem, m.bindingOf(i, callee)
	whole := b.fault == nil
	if m.place.Node = uint16(i); !whole { // either tree has been edited during the call
		m.reportCall(i, callee.Blueprint().Name, b.fault)
	}
	for _, w := range b.outputs {
		if to := m.address(w.operand); to != nil {
			w.copy(to, from.Address(0, w.variable.Offset))
		} else {
			whole = false
		}
	}
	from.Close(0)
	m.epoch++
	if m.close(l, own, i); !whole {
		return failure
	}
	if named := m.tree.ResultOf(callee.Code(answer)); named != program.Undeclared {
		return named
	}
	return program.Verdict(!answer.Failed())
}

// Problem is a mistake that does not stop the game. Its cause is the same whenever it is met again.
type Problem struct {
	Cause string
	Err   error
}

// choose returns the tree with a name and how to call it, or reports why it cannot be called.
func (m *Machine) choose(i index, name string) (*Tree, *binding) {
	number, found := m.env.TreeNamed[name]
	var fault error
	switch {
	case !found:
		fault = errUnknownTree
	case m.depth == MaxCallDepth || m.callsUsed > MaxCalls:
		fault = errTooManyCalls
	default:
		callee := m.env.Trees[number]
		b := m.bindingOf(i, callee)
		if fault = b.fault; fault == nil {
			return callee, b
		}
	}
	m.reportCall(i, name, fault)
	return nil, nil
}

func (m *Machine) reportCall(i index, name string, fault error) {
	if key := (failedCall{&m.links[i], name, fault}); !m.failedCalls[key] && len(m.failedCalls) < maxRemembered {
		if m.failedCalls[key] = true; fault == errUnknownTree { //nolint:errorlint // it is not wrapped
			fault = fmt.Errorf("%w%s", fault, suggest.Key(name, m.env.TreeNamed))
		}
		err := m.tree.Problem(i, fmt.Sprintf("cannot run tree %.100q: %v", name, fault))
		m.step.Problems = append(m.step.Problems, Problem{err.Error(), err})
	}
}

var (
	errUnknownTree  = errors.New("there is none of that name")
	errTooManyCalls = fmt.Errorf("an agent may be %d such calls deep, and make %d in one think", MaxCallDepth, MaxCalls)
)

const maxRemembered = 1000

type failedCall struct {
	site  *link
	name  string
	fault error
}

// binding connects the arguments of a run node with the variables of one tree.
type binding struct {
	inputs, outputs []wire
	fault           error
}

type callSite struct {
	site   *link
	callee *Tree
}

func (m *Machine) bindingOf(i index, callee *Tree) *binding {
	key := callSite{&m.links[i], callee}
	if m.bindings[key] == nil {
		m.bindings[key] = bind(m.tree.Info[i].Arguments, callee)
	}
	return m.bindings[key]
}

// ForgetTrees drops what the machine has worked out about trees, some of which have been replaced.
func (m *Machine) ForgetTrees() {
	m.bindings, m.failedCalls, m.calls = map[callSite]*binding{}, map[failedCall]bool{}, make([]context, 1)
}

func bind(arguments []program.Argument, callee *Tree) *binding {
	b := &binding{}
	if len(callee.agentOnly) > 0 {
		return &binding{fault: callee.Problem(callee.agentOnly[0], "this external task would run on a sub-entity; make its system handle branches and register it with OnBranches")}
	}
	for _, need := range callee.Needs {
		if !slices.ContainsFunc(arguments, func(a program.Argument) bool { return a.Name == need.ID }) {
			return &binding{fault: callee.Explain(need, "give it as a port")}
		}
	}
	for k := range arguments {
		a := &arguments[k]
		v := callee.Variable(a.Name)
		if v == nil || v.Prefix() != "" {
			var names []string
			for _, declared := range callee.Blueprint().Variables {
				names = append(names, declared.Name)
			}
			return &binding{fault: fmt.Errorf("it has no variable %q%s", a.Name, suggest.Hint(a.Name, names))}
		}
		w := wire{operand: &a.Operand, variable: v, copy: value.Cloner(v.Type)}
		operand, err := a.For(v.Type)
		if err != nil {
			return &binding{fault: fmt.Errorf("its variable %q has type %v: %w", a.Name, v.Type, err)}
		}
		if w.operand = operand; a.IsKey && v.Written {
			b.outputs = append(b.outputs, w)
		}
		b.inputs = append(b.inputs, w)
	}
	return b
}

// pass gives a variable its argument. Only the result of an expression can have another type, which is of its kind.
func (b *binding) pass(w wire, to, from unsafe.Pointer) (fits bool) {
	switch t := w.variable.Type; {
	case w.operand.Type == t || program.ClassOf(t) < program.Integer:
		w.copy(to, from)
	case program.ClassOf(t) == program.Real:
		value.SetFloat(t.Kind(), to, value.Float(w.operand.Kind, from))
	default:
		return value.SetInt(t, to, value.Int(w.operand.Kind, from))
	}
	return true
}
