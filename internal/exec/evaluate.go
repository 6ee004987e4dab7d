package exec

import (
	"cmp"
	"math"
	"reflect"
	"strconv"
	"unsafe"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/program"
)

// An expression is linked into a tree of closures, with one Go type for each [program.Class].
// So nothing is looked up, boxed or allocated when it is read.

// eval reads an operand for the agent at hand. It is not ok if a key is absent, or there is no such result.
type eval[T any] func(*Machine) (_ T, ok bool)

func unary[A, R any](a eval[A], f func(A) (R, bool)) eval[R] {
	return func(m *Machine) (none R, _ bool) {
		if x, ok := a(m); ok {
			return f(x)
		}
		return none, false
	}
}

func binary[A, R any](a, b eval[A], f func(A, A) (R, bool)) eval[R] {
	return func(m *Machine) (none R, _ bool) {
		if x, ok := a(m); ok {
			if y, ok := b(m); ok {
				return f(x, y)
			}
		}
		return none, false
	}
}

// arithmetic is [binary], with a call less for a sum and for a literal on the right. A literal needs no machine.
func arithmetic[T int64 | float64](o *program.Operand, link func(*program.Operand) eval[T], f func(T, T) (T, bool)) eval[T] {
	a, b := link(o.Args[0]), link(o.Args[1])
	if o.Args[1].Source == program.Literal {
		if y, ok := b(nil); ok {
			return func(m *Machine) (T, bool) {
				if x, ok := a(m); ok {
					return f(x, y)
				}
				return 0, false
			}
		}
	}
	if o.Operator != "+" {
		return binary(a, b, f)
	}
	return func(m *Machine) (T, bool) {
		x, hasLeft := a(m)
		y, hasRight := b(m)
		return x + y, hasLeft && hasRight
	}
}

// load reads a value of type From as a To.
func load[From, To number](l *linker, o *program.Operand) eval[To] {
	switch offset := o.Offset; o.Source {
	case program.Literal:
		literal := To(*(*From)(o.Value))
		return func(*Machine) (To, bool) { return literal, true }
	case program.InVariable:
		v := o.Variable
		return func(m *Machine) (To, bool) { return To(*(*From)(m.mem.Address(v.Frame, v.Offset+offset))), true }
	case program.InComponent:
		id := l.Components[o.Entry]
		return func(m *Machine) (To, bool) {
			if p := m.world.GetLiving(m.place.Agent, id); p != nil {
				return To(*(*From)(unsafe.Add(p, offset))), true
			}
			return 0, false
		}
	case program.InResource:
		id := l.Resources[o.Entry]
		return func(m *Machine) (To, bool) {
			if p := m.world.Resource(id); p != nil {
				return To(*(*From)(unsafe.Add(p, offset))), true
			}
			return 0, false
		}
	}
	at := l.place(o)
	return func(m *Machine) (To, bool) {
		if p := at(m); p != nil {
			return To(*(*From)(p)), true
		}
		return 0, false
	}
}

type number interface {
	int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64 | uintptr | float32 | float64
}

func loadNumber[To int64 | float64](l *linker, o *program.Operand) eval[To] {
	return map[reflect.Kind]func(*linker, *program.Operand) eval[To]{
		reflect.Int: load[int, To], reflect.Int8: load[int8, To], reflect.Int16: load[int16, To], reflect.Int32: load[int32, To],
		reflect.Int64: load[int64, To], reflect.Uint: load[uint, To], reflect.Uint8: load[uint8, To], reflect.Uint16: load[uint16, To],
		reflect.Uint32: load[uint32, To], reflect.Uint64: load[uint64, To], reflect.Uintptr: load[uintptr, To],
		reflect.Float32: load[float32, To], reflect.Float64: load[float64, To],
	}[o.Kind](l, o)
}

func loadAs[T any](at place) eval[T] {
	return func(m *Machine) (none T, _ bool) {
		if p := at(m); p != nil {
			return *(*T)(p), true
		}
		return none, false
	}
}

// isStored reports whether an operand's value is to be had only from its address.
func isStored(o *program.Operand) bool {
	return o.Source != program.Computed || o.Operator == program.Function
}

func conditional[T any](l *linker, o *program.Operand, link func(*program.Operand) eval[T]) eval[T] {
	test, a, b := l.truth(o.Args[0]), link(o.Args[1]), link(o.Args[2])
	return func(m *Machine) (none T, _ bool) {
		switch holds, ok := test(m); {
		case !ok:
			return none, false
		case holds:
			return a(m)
		}
		return b(m)
	}
}

var integerOperators = map[string]func(x, y int64) (int64, bool){
	"+": func(x, y int64) (int64, bool) { return x + y, true },
	"-": func(x, y int64) (int64, bool) { return x - y, true },
	"*": func(x, y int64) (int64, bool) { return x * y, true },
	"/": func(x, y int64) (int64, bool) { return x / cmp.Or(y, 1), y != 0 },
	"%": func(x, y int64) (int64, bool) { return x % cmp.Or(y, 1), y != 0 },
	"&": func(x, y int64) (int64, bool) { return x & y, true },
	"|": func(x, y int64) (int64, bool) { return x | y, true },
	"^": func(x, y int64) (int64, bool) { return x ^ y, true },

	"&^":  func(x, y int64) (int64, bool) { return x &^ y, true },
	"<<":  func(x, y int64) (int64, bool) { return x << uint64(y), y >= 0 },
	">>":  func(x, y int64) (int64, bool) { return x >> uint64(y), y >= 0 },
	"min": func(x, y int64) (int64, bool) { return min(x, y), true },
	"max": func(x, y int64) (int64, bool) { return max(x, y), true },
}

var realOperators = map[string]func(x, y float64) (float64, bool){
	"+": func(x, y float64) (float64, bool) { return x + y, true },
	"-": func(x, y float64) (float64, bool) { return x - y, true },
	"*": func(x, y float64) (float64, bool) { return x * y, true },
	"/": func(x, y float64) (float64, bool) { return x / y, y != 0 },
	"%": func(x, y float64) (float64, bool) { return math.Mod(x, y), y != 0 },

	"divide": func(x, y float64) (float64, bool) { return x / y, true },
	"min":    func(x, y float64) (float64, bool) { return min(x, y), true },
	"max":    func(x, y float64) (float64, bool) { return max(x, y), true },
}

var roundings = map[string]func(float64) float64{"int": math.Trunc, "floor": math.Floor, "ceil": math.Ceil, "round": math.Round}

// integer also serves durations. It wraps round as Go's int64 does.
func (l *linker) integer(o *program.Operand) eval[int64] {
	switch {
	case isStored(o) && o.Type.Size() == 8 && reflect.Zero(o.Type).CanUint():
		return unary(loadNumber[int64](l, o), func(x int64) (int64, bool) { return x, x >= 0 })
	case isStored(o):
		return loadNumber[int64](l, o)
	case roundings[o.Operator] != nil:
		round := roundings[o.Operator]
		return unary(l.real(o.Args[0]), func(x float64) (int64, bool) { return int64(round(x)), -(1<<63) <= x && x < 1<<63 })
	}
	switch o.Operator {
	case program.Conversion:
		if least, most := value.Range(o.Type); least != math.MinInt64 {
			return unary(l.integer(o.Args[0]), func(x int64) (int64, bool) { return x, least <= x && x <= most })
		}
		return l.integer(o.Args[0])
	case "cond":
		return conditional(l, o, l.integer)
	case "abs":
		return unary(l.integer(o.Args[0]), func(x int64) (int64, bool) { return max(x, -x), true })
	case "whole":
		return unary(l.real(o.Args[0]), func(x float64) (int64, bool) { return int64(x), x == math.Trunc(x) && -(1<<63) <= x && x < 1<<63 })
	case "now":
		return func(m *Machine) (int64, bool) { return int64(m.agent.Now()), true }
	case "len":
		at, t := l.place(o.Args[0]), o.Args[0].Type
		return func(m *Machine) (int64, bool) {
			if p := at(m); p != nil {
				return int64(value.At(t, p).Len()), true
			}
			return 0, false
		}
	}
	if o.Operator == "%" && o.Args[1].Source == program.Literal { // as in a guard for every nth frame
		if y, _ := l.integer(o.Args[1])(nil); y > 0 {
			a := l.integer(o.Args[0])
			return func(m *Machine) (int64, bool) {
				x, ok := a(m)
				return x % y, ok
			}
		}
	}
	return arithmetic(o, l.integer, integerOperators[o.Operator])
}

func (l *linker) real(o *program.Operand) eval[float64] {
	switch {
	case isStored(o):
		return loadNumber[float64](l, o)
	case o.Class() != program.Real:
		return unary(l.integer(o), func(x int64) (float64, bool) { return float64(x), true })
	}
	switch o.Operator {
	case program.Conversion:
		if o.Kind == reflect.Float32 {
			return unary(l.real(o.Args[0]), func(x float64) (float64, bool) { return float64(float32(x)), true })
		}
		return l.real(o.Args[0])
	case "cond":
		return conditional(l, o, l.real)
	case "abs":
		return unary(l.real(o.Args[0]), func(x float64) (float64, bool) { return math.Abs(x), true })
	case "number":
		return unary(l.text(o.Args[0]), program.NumberIn)
	case "sqrt":
		return unary(l.real(o.Args[0]), func(x float64) (float64, bool) { return math.Sqrt(x), x >= 0 })
	}
	return arithmetic(o, l.real, realOperators[o.Operator])
}

func (l *linker) text(o *program.Operand) eval[string] {
	switch {
	case isStored(o):
		return loadAs[string](l.place(o))
	case o.Operator == program.Conversion:
		return l.text(o.Args[0])
	case o.Operator == "cond":
		return conditional(l, o, l.text)
	case o.Operator == "text" && o.Args[0].Class() == program.Real:
		return unary(l.real(o.Args[0]), func(x float64) (string, bool) { return strconv.FormatFloat(x, 'f', 6, 64), true })
	case o.Operator == "text":
		return unary(l.integer(o.Args[0]), func(x int64) (string, bool) { return strconv.FormatInt(x, 10), true })
	}
	// A text that doubles in every frame must not take all memory.
	const longest = 1 << 20
	return binary(l.text(o.Args[0]), l.text(o.Args[1]), func(x, y string) (string, bool) { return x + y, len(x)+len(y) <= longest })
}

func (l *linker) truth(o *program.Operand) eval[bool] {
	if isStored(o) {
		return loadAs[bool](l.place(o))
	}
	switch o.Operator {
	case program.Conversion:
		return l.truth(o.Args[0])
	case "cond":
		return conditional(l, o, l.truth)
	case "!":
		return unary(l.truth(o.Args[0]), func(x bool) (bool, bool) { return !x, true })
	case "&&", "||":
		a, b, decides := l.truth(o.Args[0]), l.truth(o.Args[1]), o.Operator == "||"
		return func(m *Machine) (bool, bool) {
			if x, ok := a(m); !ok || x == decides {
				return x, ok
			}
			return b(m)
		}
	case "approx":
		return binary(l.real(o.Args[0]), l.real(o.Args[1]), func(x, y float64) (bool, bool) { return program.Approx(x, y), true })
	case "has":
		at := l.place(o.Args[0])
		return func(m *Machine) (bool, bool) { return at(m) != nil, true }
	case "alive":
		entity := loadAs[agents.Entity](l.place(o.Args[0]))
		return func(m *Machine) (bool, bool) {
			e, ok := entity(m)
			return ok && m.env.Alive(e), true
		}
	}
	return l.comparison(program.Comparisons[o.Operator], o.Args[0], o.Args[1])
}

func (l *linker) comparison(accepts program.Ordering, a, b *program.Operand) eval[bool] {
	switch class := a.Class(); {
	case class == program.Real:
		return compareBy(accepts, a, b, l.real)
	case class >= program.Duration && (a.Type.Size() < 8 || reflect.Zero(a.Type).CanInt()):
		return compareBy(accepts, a, b, l.integer)
	case class == program.Text:
		return compareBy(accepts, a, b, l.text)
	}
	left, right, order := l.place(a), l.place(b), orderOf(a.Type)
	return func(m *Machine) (bool, bool) {
		x, y := left(m), right(m)
		return x != nil && y != nil && order(x, y)&accepts != 0, x != nil && y != nil
	}
}

func compareBy[T cmp.Ordered](accepts program.Ordering, left, right *program.Operand, link func(*program.Operand) eval[T]) eval[bool] {
	a, b := link(left), link(right)
	if right.Source == program.Literal {
		y, hasRight := b(nil)
		return func(m *Machine) (bool, bool) {
			x, ok := a(m)
			return order(x, y)&accepts != 0, ok && hasRight
		}
	}
	return func(m *Machine) (bool, bool) {
		x, hasLeft := a(m)
		y, hasRight := b(m)
		return order(x, y)&accepts != 0, hasLeft && hasRight
	}
}

func order[T cmp.Ordered](x, y T) program.Ordering {
	switch {
	case x < y:
		return program.Less
	case x > y:
		return program.Greater
	case x == y:
		return program.Equal
	}
	return program.Unordered
}

// orderOf returns the function that compares two values of a type that no class can hold exactly.
func orderOf(t reflect.Type) func(a, b unsafe.Pointer) program.Ordering {
	switch {
	case t.Kind() == reflect.Bool:
		return func(a, b unsafe.Pointer) program.Ordering { return order(*(*uint8)(a), *(*uint8)(b)) }
	case program.ClassOf(t) == program.Integer:
		return func(a, b unsafe.Pointer) program.Ordering { return order(*(*uint64)(a), *(*uint64)(b)) }
	}
	plain := !value.HasPointers(t)
	return func(a, b unsafe.Pointer) program.Ordering {
		// An interface may hold what cannot be compared.
		if x := value.At(t, a); (plain || x.Comparable()) && x.Equal(value.At(t, b)) {
			return program.Equal
		}
		return program.Unordered
	}
}
