package engine

import (
	"time"
	"unsafe"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/program"
)

// Mind gives access to the memory and keys of one agent at a time.
type Mind struct {
	Engine *Behaviours
	Agent  *Agent
	Tree   *Tree
	Memory unsafe.Pointer
	// Now is the agent's own time.
	Now time.Duration
	// Cursor is what the agent's leaves and hooks see of their place, through View.
	Cursor components.TaskTree
	View   View
}

// Init prepares a mind that will not be copied.
func (m *Mind) Init(b *Behaviours) {
	m.Engine = b
	m.View = View{Engine: b, world: b.World, cursors: &m.Cursor}
}

// Attend turns to an agent that has a tree.
func (m *Mind) Attend(a *Agent) {
	b := m.Engine
	m.Tree = b.Trees[a.Tree]
	m.Agent, m.Memory, m.Now = a, m.Tree.Memory(a), b.Clock.Now
	m.Cursor = components.TaskTree{Agent: a.Entity, Tree: a.Tree}
	m.View.Delta = b.Clock.Seconds
	if a.HasOwnTime() {
		m.Now, m.View.Delta = b.TimeOf(a), b.DeltaOf(a.Entity.ID())
	}
}

// Alive reports whether the agent's entity exists. Any user code may have removed it.
func (m *Mind) Alive() bool { return m.Engine.World.Alive(m.Cursor.Agent) }

// Word returns a word of node memory.
func (m *Mind) Word(i int32) *int64 { return (*int64)(unsafe.Add(m.Memory, uintptr(i)*8)) }

// Time returns a word of node memory that holds a time.
func (m *Mind) Time(i int32) *time.Duration { return (*time.Duration)(m.Word(i)) }

// Data returns the value of a scope or control node.
func (m *Mind) Data(i program.Index) unsafe.Pointer {
	return unsafe.Add(m.Memory, m.Tree.Links[i].Data)
}

// Address returns where a key's value is, or nil if its component is absent.
func (m *Mind) Address(key *program.Key) unsafe.Pointer {
	if key.Variable != nil {
		return unsafe.Add(m.Memory, key.Variable.Offset+key.Offset)
	}
	if !m.Alive() {
		return nil
	}
	component := m.Engine.World.GetUnchecked(m.Cursor.Agent, m.Tree.components[key.Component])
	if component == nil {
		return nil
	}
	return unsafe.Add(component, key.Offset)
}

// Operand returns where an argument's value is, or nil.
func (m *Mind) Operand(arg *program.Arg) unsafe.Pointer {
	if arg.Key != nil {
		return m.Address(arg.Key)
	}
	return arg.Literal.Addr().UnsafePointer()
}

// Number reads a numeric port in both forms. One that was omitted is zero.
// It is not ok if it is bound to a key that is absent.
func (m *Mind) Number(n *program.Number) (_ int64, _ float64, ok bool) {
	switch {
	case n == nil:
		return 0, 0, true
	case n.Key == nil:
		return n.Int, n.Float, true
	}
	p := m.Address(n.Key)
	if p == nil {
		return 0, 0, false
	}
	i, f := value.Number(value.At(n.Key.Type, p))
	return i, f, true
}

// Duration is [Mind.Number] for a time. A negative one counts as zero.
func (m *Mind) Duration(n *program.Number) (_ time.Duration, ok bool) {
	d, _, ok := m.Number(n)
	return time.Duration(max(d, 0)), ok
}

// Reaches reports whether the keys of all the wires are there.
func (m *Mind) Reaches(wires []Wire) bool {
	for i := range wires {
		if m.Address(wires[i].Key) == nil {
			return false
		}
	}
	return true
}

// Read sets a leaf's inputs from their keys, and reports whether all were there.
func (m *Mind) Read(link *Link, data unsafe.Pointer) bool {
	for _, wire := range link.Inputs {
		from := m.Address(wire.Key)
		if from == nil {
			return false
		}
		wire.Copy(unsafe.Add(data, wire.Field.Offset), from)
		markGiven(wire.Field, data)
	}
	return true
}

// Fill gives a leaf's value its literals and inputs, and reports whether all were there.
func (m *Mind) Fill(link *Link, data unsafe.Pointer) bool {
	if link.Init != nil {
		link.Init(data, link.Template)
	}
	return m.Read(link, data)
}

// Write copies a leaf's outputs to their keys: all of them or, if a key is absent, none.
// An optional output that the leaf did not give is left out.
func (m *Mind) Write(link *Link, data unsafe.Pointer) bool {
	if !m.Reaches(link.Outputs) {
		return false
	}
	for _, wire := range link.Outputs {
		if f := wire.Field; !f.Optional || *(*bool)(unsafe.Add(data, f.GivenOffset)) {
			wire.Copy(m.Address(wire.Key), unsafe.Add(data, f.Offset))
		}
	}
	return true
}

// Prime sets the memory that a timeout, loop, cooldown or node with an interval
// starts a run with. It reports whether the node's keys were there.
func (m *Mind) Prime(n *program.Node) bool {
	switch {
	case n.Every != nil:
		d, ok := m.Duration(n.Every)
		*m.Time(n.Memory + program.Deadline) = Later(m.Now, d)
		return ok
	case n.Op == program.OpTimeout:
		d, ok := m.Duration(n.Amount)
		*m.Time(n.Memory + program.Deadline) = Later(m.Now, d)
		return ok
	case n.Op == program.OpLoop && n.Amount != nil:
		rounds, _, ok := m.Number(n.Amount)
		*m.Word(n.Memory + program.Rounds) = rounds
		return ok
	case n.Op == program.OpCooldown:
		d, ok := m.Duration(n.Amount)
		if ok {
			*m.Time(n.Memory + program.Held) = Later(d, 1)
		}
		return ok
	}
	return true
}

// CoolDown starts the wait of a cooldown that the agent is leaving.
func (m *Mind) CoolDown(n *program.Node) {
	held := m.Time(n.Memory + program.Held)
	*m.Time(n.Memory + program.ReadyAt), *held = Later(m.Now, *held-1), 0
}

// Refill is [Mind.Fill] for the ports that have a value. The other fields stay as they are.
func (m *Mind) Refill(link *Link, data unsafe.Pointer) bool {
	for _, wire := range link.Resets {
		wire.Copy(unsafe.Add(data, wire.Field.Offset), unsafe.Add(link.Template, wire.Field.Offset))
		markGiven(wire.Field, data)
	}
	return m.Read(link, data)
}
