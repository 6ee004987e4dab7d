package agents

import (
	"reflect"
	"time"
	"unsafe"

	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/program"
)

// Layout is a program that has been laid out, with the pools for its frames.
type Layout struct {
	*program.Program
	frames []frameLayout
}

type frameLayout struct {
	pool   *Pool
	parent uint16
	// initial are the variables that do not start as zero.
	initial []initialValue
}

type initialValue struct {
	offset uintptr
	from   unsafe.Pointer
	copy   value.Copier
}

// NewLayout finds the pools for a program.
func (t *Table) NewLayout(p *program.Program) *Layout {
	l := &Layout{Program: p, frames: make([]frameLayout, len(p.Frames))}
	for f, frame := range p.Frames {
		if l.frames[f].parent = frame.Parent; frame.Type != nil {
			l.frames[f].pool = t.Pool(frame.Type)
		}
		for _, v := range frame.Variables {
			if v.Initial.IsValid() && !v.Initial.IsZero() {
				l.frames[f].initial = append(l.frames[f].initial, initialValue{v.Offset, v.Initial.Addr().UnsafePointer(), value.Cloner(v.Type)})
			}
		}
	}
	return l
}

// HasFrames reports whether an agent on the program can have any.
func (l *Layout) HasFrames() bool { return len(l.frames) > 1 || l.frames[0].pool != nil }

// Memory reaches the frames of one agent at a time, by their numbers in its program.
type Memory struct {
	*Layout
	arena *arena
	open  []openFrame
	// turn tells the entries of the agent at hand from older ones.
	turn uint64
}

type openFrame struct {
	base   unsafe.Pointer
	handle Handle
	turn   uint64
}

// Turn forgets the frames at hand, and makes ready for those of an agent on a program.
func (m *Memory) Turn(t *Table, l *Layout) {
	if m.turn++; m.Layout != l || m.arena != &t.arena {
		m.Layout, m.arena = l, &t.arena
		if len(m.open) < len(l.frames) {
			m.open = make([]openFrame, len(l.frames))
		}
	}
}

// Forget is [Memory.Turn] for another agent on the same program.
func (m *Memory) Forget() { m.turn++ }

// Load makes a frame reachable, and those above it.
func (m *Memory) Load(f uint16, h Handle) {
	for open := &m.open[f]; open.turn != m.turn; open = &m.open[f] {
		open.base, open.handle, open.turn = m.arena.at(h), h, m.turn
		if f == 0 {
			return
		}
		f, h = m.frames[f].parent, *(*Handle)(open.base)
	}
}

// Open gives the agent a new frame, below one that is reachable, with its variables at their first values.
func (m *Memory) Open(f uint16) {
	layout, open := &m.frames[f], &m.open[f]
	if open.base, open.handle, open.turn = nil, 0, m.turn; layout.pool == nil {
		return
	}
	open.handle = m.arena.alloc(layout.pool)
	if open.base = m.arena.at(open.handle); f != 0 {
		*(*Handle)(open.base) = m.open[layout.parent].handle
	}
	for _, v := range layout.initial {
		v.copy(unsafe.Add(open.base, v.offset), v.from)
	}
}

// Close frees a frame, if it is reachable.
func (m *Memory) Close(f uint16) {
	if m.IsOpen(f) {
		m.arena.free(m.open[f].handle)
		m.open[f].turn = 0
	}
}

// IsOpen reports whether a frame is reachable.
func (m *Memory) IsOpen(f uint16) bool { return m.open[f].turn == m.turn }

// Handle returns that of a frame which is reachable.
func (m *Memory) Handle(f uint16) Handle { return m.open[f].handle }

// Address returns a place in a frame that is reachable.
func (m *Memory) Address(f uint16, offset uintptr) unsafe.Pointer {
	return unsafe.Add(m.open[f].base, offset)
}

// Variable returns a variable of a frame that is reachable.
func (m *Memory) Variable(v *program.Variable) reflect.Value {
	return value.At(v.Type, m.Address(v.Frame, v.Offset))
}

// State returns the value of a scope or control node.
func (m *Memory) State(i program.Index) unsafe.Pointer {
	return m.Address(m.Insts[i].Frame, m.Info[i].State)
}

// Word returns one of a node's words.
func (m *Memory) Word(n *program.Inst, word int) *int64 {
	return (*int64)(m.Address(n.Frame, uintptr(n.Memory)+uintptr(word)*8))
}

// Time returns one of a node's words that holds a time.
func (m *Memory) Time(n *program.Inst, word int) *time.Duration {
	return (*time.Duration)(m.Word(n, word))
}
