package exec

import (
	"reflect"
	"unsafe"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/program"
)

// place returns where an operand's value is for the agent at hand, or nil if it is absent.
type place func(*Machine) unsafe.Pointer

// Function is a pure one of the game's. Call is given the addresses of its arguments and of its result.
type Function struct {
	blueprint.FunctionInfo
	Call func(args [MaxArguments]unsafe.Pointer, result unsafe.Pointer)
}

// MaxArguments bounds those of a [Function].
const MaxArguments = 3

func (l *linker) place(o *program.Operand) place {
	switch offset := o.Offset; o.Source {
	case program.InEntity:
		entity, id := l.place(o.Args[0]), l.Components[o.Entry]
		return func(m *Machine) unsafe.Pointer {
			if e := (*agents.Entity)(entity(m)); e != nil && m.env.Alive(*e) {
				return within(m.world.Get(*e, id), offset)
			}
			return nil
		}
	case program.InResource:
		id := l.Resources[o.Entry]
		return func(m *Machine) unsafe.Pointer { return within(m.world.Resource(id), offset) }
	case program.InArgument:
		whole := l.place(o.Args[0])
		return func(m *Machine) unsafe.Pointer { return within(whole(m), offset) }
	case program.Behind:
		pointer := loadAs[unsafe.Pointer](l.place(o.Args[0]))
		return func(m *Machine) unsafe.Pointer {
			p, _ := pointer(m)
			return within(p, offset)
		}
	case program.Element:
		list, index, t := l.place(o.Args[0]), l.integer(o.Args[1]), o.Args[0].Type
		return func(m *Machine) unsafe.Pointer {
			if k, ok := index(m); ok {
				return within(value.Element(t, list(m), k), offset)
			}
			return nil
		}
	case program.Computed:
		return l.result(o)
	case noted:
		return l.notedPlace(o)
	case program.InComponent:
		id := l.Components[o.Entry]
		return func(m *Machine) unsafe.Pointer { return within(m.world.Get(m.place.Agent, id), offset) }
	}
	return func(m *Machine) unsafe.Pointer { return m.address(o) }
}

func within(whole unsafe.Pointer, offset uintptr) unsafe.Pointer {
	if whole == nil {
		return nil
	}
	return unsafe.Add(whole, offset)
}

// result computes a value into a temporary of the machine's.
func (l *linker) result(o *program.Operand) place {
	if o.Operator == "self" {
		return func(m *Machine) unsafe.Pointer { return unsafe.Pointer(&m.place.Agent) }
	}
	slot, set := l.temporary(o.Type), l.setter(o, o.Type)
	return func(m *Machine) unsafe.Pointer {
		if p := m.temporaries[slot]; set(m, p) {
			return p
		}
		return nil
	}
}

// setter returns the function that computes an operand into a value of a type of its class, and reports whether it could.
func (l *linker) setter(o *program.Operand, t reflect.Type) func(*Machine, unsafe.Pointer) bool {
	if o.Operator == program.Function {
		return l.function(o)
	}
	switch kind := t.Kind(); program.ClassOf(t) {
	case program.Truth:
		return storing(l.truth(o), func(p unsafe.Pointer, x bool) { *(*bool)(p) = x })
	case program.Text:
		return storing(l.text(o), func(p unsafe.Pointer, x string) { *(*string)(p) = x })
	case program.Real:
		return storing(l.real(o), func(p unsafe.Pointer, x float64) { value.SetFloat(kind, p, x) })
	case program.Integer, program.Duration:
		return storing(l.integer(o), func(p unsafe.Pointer, x int64) { value.SetInt(t, p, x) })
	}
	address := func(o *program.Operand) eval[unsafe.Pointer] {
		at := l.place(o)
		return func(m *Machine) (unsafe.Pointer, bool) {
			p := at(m)
			return p, p != nil
		}
	}
	if from := o.Args[0].Type; o.Operator == program.Conversion {
		return storing(address(o.Args[0]), func(p, x unsafe.Pointer) { value.At(t, p).Set(value.At(from, x)) })
	}
	return storing(conditional(l, o, address), value.Assigner(t))
}

func storing[T any](e eval[T], store func(unsafe.Pointer, T)) func(*Machine, unsafe.Pointer) bool {
	return func(m *Machine, p unsafe.Pointer) bool {
		x, ok := e(m)
		if ok {
			store(p, x)
		}
		return ok
	}
}

func (l *linker) function(o *program.Operand) func(*Machine, unsafe.Pointer) bool {
	call, places := l.Functions[o.Entry].Call, make([]place, len(o.Args))
	for k, arg := range o.Args {
		places[k] = l.place(arg)
	}
	return func(m *Machine, result unsafe.Pointer) bool {
		var args [MaxArguments]unsafe.Pointer
		for k, at := range places {
			if args[k] = at(m); args[k] == nil {
				return false
			}
		}
		call(args, result)
		return true
	}
}

// temporary returns a slot for a value of a type. The expressions of one node share none, and those of different nodes all.
func (l *linker) temporary(t reflect.Type) int {
	l.used[t]++
	for slot, left := 0, l.used[t]; slot < len(l.env.temporaries); slot++ {
		if l.env.temporaries[slot] == t {
			if left--; left == 0 {
				return slot
			}
		}
	}
	l.env.temporaries = append(l.env.temporaries, t)
	return len(l.env.temporaries) - 1
}
