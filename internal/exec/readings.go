package exec

import (
	bytes "encoding/binary"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/program"
)

// A walk that takes notes also notes the values that a condition, score, switch or assignment reads. Each expression
// is linked a second time for that, so the first pays nothing, and no function of the game's is called twice.

// Reading is a key or call whose value a node notes. A note names it by its place in [Tree.Readings].
type Reading struct {
	Name string `json:"name"`
	Form Form   `json:"form"`
}

// Form says what the bits of [Note.Value] are. Recordings hold these names.
type Form string

// A text takes a note for each eight bytes. Of any other value, it is only noted if it is absent.
const (
	AsTruth    Form = "bool"
	AsInteger  Form = "int"
	AsUnsigned Form = "uint"
	AsSingle   Form = "float32"
	AsReal     Form = "float64"
	AsDuration Form = "duration"
	AsText     Form = "text"
	AsEntity   Form = "entity"
	AsOther    Form = "other"
)

const (
	// LongestText is how many bytes of a text are noted.
	LongestText = 32
	maxReadings = 16
)

// readings is the noting form of one node.
type readings struct {
	list []Reading
	// test or score is its expression. A node without one has keys, which are read only to be noted.
	test  eval[bool]
	score eval[float64]
	keys  []place
	// written is the key of an assignment.
	written place
}

// noted is the source of an operand that notes its argument, as reading number Slot of node Entry.
const noted = program.Unknown + 1

// Readings returns what node i may note.
func (t *Tree) Readings(i program.Index) []Reading {
	if r := t.links[i].readings; r != nil {
		return r.list
	}
	return nil
}

func (l *linker) readings(i index, to *link) {
	r, op, expression := &readings{}, l.tree.Insts[i].Op, l.tree.Info[i].Value
	switch {
	case op == program.OpExpr && expression != nil:
		r.test = l.truth(r.noting(i, expression))
	case op == program.OpScore && expression != nil:
		r.score = l.real(r.noting(i, expression))
	case op == program.OpSwitch:
		l.keysIn(r, i, l.tree.Operand(i, program.First))
	case op == program.OpAssign:
		l.keysIn(r, i, l.tree.Operand(i, program.Second))
		if key := *l.tree.Operand(i, program.First); !callsFunction(&key) {
			key.Spelling = "new " + key.Spelling
			r.written = l.place(r.add(i, &key))
		}
	case op == program.OpCondition:
		for _, w := range to.inputs {
			l.keysIn(r, i, w.operand)
		}
	}
	if r.list != nil {
		to.readings = r
	}
}

func isKey(o *program.Operand) bool { return o.IsKey() && o.Source != program.Computed }

func callsFunction(o *program.Operand) bool {
	return o.Operator == program.Function || slices.ContainsFunc(o.Args, callsFunction)
}

// keysIn adds the keys of an operand that can be read without calling the game.
func (l *linker) keysIn(r *readings, i index, o *program.Operand) {
	if isKey(o) && !callsFunction(o) {
		r.keys = append(r.keys, l.place(r.add(i, o)))
		return
	}
	for _, arg := range o.Args {
		l.keysIn(r, i, arg)
	}
}

// noting returns a copy of an expression that notes its keys, and the results that cannot be worked out from those.
func (r *readings) noting(i index, o *program.Operand) *program.Operand {
	if isKey(o) {
		return r.add(i, o)
	}
	twin := *o
	twin.Args = make([]*program.Operand, len(o.Args))
	for k, arg := range o.Args {
		twin.Args[k] = r.noting(i, arg)
	}
	if o.Operator == program.Function || o.Operator == "len" || o.Operator == "now" || o.Operator == "alive" {
		return r.add(i, &twin)
	}
	return &twin
}

func (r *readings) add(i index, o *program.Operand) *program.Operand {
	if len(r.list) == maxReadings {
		return o
	}
	r.list = append(r.list, Reading{o.Spelling, formOf(o.Type)})
	return &program.Operand{Source: noted, Kind: o.Kind, Type: o.Type, Args: []*program.Operand{o}, Entry: int(i), Slot: len(r.list) - 1}
}

func formOf(t reflect.Type) Form {
	switch class := program.ClassOf(t); {
	case t == reflect.TypeFor[agents.Entity]():
		return AsEntity
	case t.Kind() == reflect.Float32:
		return AsSingle
	case class == program.Integer && reflect.Zero(t).CanUint():
		return AsUnsigned
	default:
		return [...]Form{
			program.Other: AsOther, program.Truth: AsTruth, program.Text: AsText,
			program.Duration: AsDuration, program.Integer: AsInteger, program.Real: AsReal,
		}[class]
	}
}

func (l *linker) notedPlace(o *program.Operand) place {
	at, form, i, which := l.place(o.Args[0]), formOf(o.Type), index(o.Entry), uint16(o.Slot)
	bits := bitsOf(form, o.Kind)
	return func(m *Machine) unsafe.Pointer {
		p := at(m)
		switch {
		case p == nil:
			m.noteDetail(i, Missed, which, 0)
		case bits != nil:
			m.noteDetail(i, Read, which, bits(p))
		case form == AsText:
			m.noteText(i, which, *(*string)(p))
		}
		return p
	}
}

func bitsOf(form Form, kind reflect.Kind) func(unsafe.Pointer) uint64 {
	switch {
	case form == AsText || form == AsOther:
		return nil
	case form == AsTruth:
		return func(p unsafe.Pointer) uint64 { return uint64(*(*uint8)(p)) }
	case form == AsEntity:
		return func(p unsafe.Pointer) uint64 {
			return uint64((*agents.Entity)(p).Generation())<<32 | uint64((*agents.Entity)(p).ID())
		}
	case form == AsSingle || form == AsReal:
		return func(p unsafe.Pointer) uint64 { return math.Float64bits(value.Float(kind, p)) }
	case kind == reflect.Uint64:
		return func(p unsafe.Pointer) uint64 { return *(*uint64)(p) }
	}
	return func(p unsafe.Pointer) uint64 { return uint64(value.Int(kind, p)) }
}

func (m *Machine) noteText(i index, which uint16, text string) {
	var start [LongestText]byte
	for at, length := 0, copy(start[:], text); at < length || at == 0; at += 8 {
		m.noteDetail(i, Read, which, bytes.LittleEndian.Uint64(start[at:]))
	}
}

// hasReadings reports whether node i is a condition or assignment that has any.
func (m *Machine) hasReadings(i index) bool {
	return m.links[i].readings != nil && (m.tree.IsCondition(i) || m.insts[i].Op == program.OpAssign)
}

// answerNoting runs such a node.
func (m *Machine) answerNoting(i index) result {
	r := m.links[i].readings
	if m.place.Node = uint16(i); r.test != nil {
		holds, ok := r.test(m)
		return m.noteEnd(i, program.Verdict(holds && ok))
	}
	if m.noteKeys(r); m.tree.IsCondition(i) {
		return m.noteEnd(i, program.Verdict(m.ask(i)))
	}
	answer := m.assign(i)
	if r.written != nil && !answer.Failed() {
		r.written(m)
	}
	return m.noteEnd(i, answer)
}

func (m *Machine) noteKeys(r *readings) {
	for k := 0; r != nil && k < len(r.keys); k++ {
		r.keys[k](m)
	}
}

// score returns NaN, which rules a child out, if an input is absent.
func (m *Machine) score(i index) float64 {
	link := &m.links[i]
	if !m.tracing {
		return m.rate(i, link.score)
	}
	expression := link.score
	if link.readings != nil {
		expression = link.readings.score
	}
	score := m.rate(i, expression)
	m.noteDetail(i, Scored, 0, math.Float64bits(score))
	return score
}
