package exec

import (
	"time"
	"unsafe"

	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/program"
)

// address returns where an operand's value is, or nil if it is absent or was omitted.
func (m *Machine) address(o *program.Operand) unsafe.Pointer {
	switch o.Source {
	case program.InVariable:
		return m.mem.Address(o.Variable.Frame, o.Variable.Offset+o.Offset)
	case program.InComponent:
		return within(m.world.Get(m.place.Agent, m.tree.components[o.Entry]), o.Offset)
	case program.Omitted, program.Literal:
		return o.Value
	}
	return m.tree.places[o.Slot](m)
}

// count reads an integer operand of node i. One that was omitted is zero. It is not ok if it is absent.
func (m *Machine) count(i index, which int) (_ int64, ok bool) {
	o := m.tree.Operand(i, which)
	m.place.Node = uint16(i) // an expression may call a function of the game's
	if p := m.address(o); p != nil {
		return value.Int(o.Kind, p), true
	}
	return 0, o.Source == program.Omitted
}

// number is [Machine.count] for any number.
func (m *Machine) number(i index, which int) (_ float64, ok bool) {
	o := m.tree.Operand(i, which)
	m.place.Node = uint16(i) // an expression may call a function of the game's
	if p := m.address(o); p != nil {
		return value.Float(o.Kind, p), true
	}
	return 0, o.Source == program.Omitted
}

// duration is [Machine.count] for a time. A negative one counts as zero.
func (m *Machine) duration(i index, which int) (_ time.Duration, ok bool) {
	d, ok := m.count(i, which)
	return time.Duration(max(d, 0)), ok
}

// reaches reports whether the keys of all the wires are there.
func (m *Machine) reaches(wires []wire) bool {
	for i := range wires {
		if o := wires[i].operand; o.MayBeAbsent() && m.address(o) == nil {
			return false
		}
	}
	return true
}

// read sets a leaf's inputs from their keys, and reports whether all were there.
func (m *Machine) read(l *link, data unsafe.Pointer) bool {
	for i := range l.inputs {
		switch w := &l.inputs[i]; w.word.size {
		case 8:
			*(*[8]byte)(unsafe.Add(data, w.word.to)) = *(*[8]byte)(m.mem.Address(w.word.frame, w.word.from))
		case 4:
			*(*[4]byte)(unsafe.Add(data, w.word.to)) = *(*[4]byte)(m.mem.Address(w.word.frame, w.word.from))
		default:
			from := m.address(w.operand)
			if from == nil {
				return false
			}
			markGiven(w.field, data)
			w.copy(unsafe.Add(data, w.field.Offset), from)
		}
	}
	return true
}

// fill gives a leaf's value its literals and inputs, and reports whether all were there.
func (m *Machine) fill(l *link, data unsafe.Pointer) bool {
	if !l.covered {
		l.copy(data, l.template)
	}
	return m.read(l, data)
}

// refill is [Machine.fill] for the ports that have a value. The other fields stay as they are.
func (m *Machine) refill(l *link, data unsafe.Pointer) bool {
	for _, w := range l.resets {
		w.copy(unsafe.Add(data, w.field.Offset), unsafe.Add(l.template, w.field.Offset))
		markGiven(w.field, data)
	}
	return m.read(l, data)
}

// write copies a leaf's outputs to their keys: all of them or, if a key is absent, none.
// An optional output that the leaf did not give is left out.
func (m *Machine) write(l *link, data unsafe.Pointer) bool {
	if !m.reaches(l.outputs) {
		return false
	}
	for i := range l.outputs {
		if w := &l.outputs[i]; !w.field.Optional || *(*bool)(unsafe.Add(data, w.field.GivenOffset)) {
			if to := m.address(w.operand); to != nil { // an earlier output may have moved it
				w.copy(to, unsafe.Add(data, w.field.Offset))
			}
		}
	}
	return true
}

func markGiven(f *value.Field, data unsafe.Pointer) {
	if f.Optional {
		*(*bool)(unsafe.Add(data, f.GivenOffset)) = true
	}
}
