package exec

import (
	"reflect"
	"unsafe"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/storage"
)

// link is what a node needs of the world and of Go's types.
type link struct {
	leaf  *Leaf
	event *EventType
	// These are the leaf's, kept where a step finds them at once. slot is its index in the catalogue.
	call  func(*View, unsafe.Pointer) bool
	start func(*View, unsafe.Pointer)
	task  storage.Task
	id    storage.ID
	asks  askKind
	// blank says that the template is zero, and covered that the inputs leave nothing of it.
	blank, covered bool
	// finishes: there is something to do when the task has ended. mayLackInputs: the key of one may be absent.
	finishes, mayLackInputs bool
	// hasPorts: a blank component must be filled.
	hasPorts bool
	slot     int32
	// template holds the defaults and literals. copy copies a value of the node's type, and is nil for size zero.
	template unsafe.Pointer
	copy     value.Copier
	// inputs and outputs are the ports that are bound to keys, and live the inputs that a task follows.
	inputs, outputs, live []wire
	// resets are the ports with a literal or default, of a leaf that remembers the rest.
	resets []wire
	// started holds the copies of a task that has a stop hook.
	started *agents.Pool
	// test or score is the node's expression.
	test  eval[bool]
	score eval[float64]
	// readings is nil if the node has no values to note.
	readings *readings
}

// wire connects an operand with a field of a leaf's value, or with a variable of a tree that is called.
type wire struct {
	operand  *program.Operand
	field    *value.Field
	variable *program.Variable
	copy     value.Copier
	// word has the size 4 or 8 if so many bytes of a variable, free of pointers, are all that the field needs. Most inputs are such.
	word word
}

type word struct {
	size, frame uint16
	from, to    uintptr
}

func wordOf(o *program.Operand, field *value.Field) word {
	if size := field.Type.Size(); o.Source == program.InVariable && !field.Optional && (size == 4 || size == 8) && !value.HasPointers(field.Type) {
		return word{uint16(size), o.Variable.Frame, o.Variable.Offset + o.Offset, field.Offset}
	}
	return word{}
}

// Catalogue has what stands behind each entry of a [blueprint.Catalogue] in one world.
type Catalogue struct {
	Leaves     []*Leaf
	Components []storage.ID
	Resources  []storage.ResourceID
	Functions  []*Function
	EventNamed func(string) *EventType
}

type linker struct {
	Catalogue
	env  *Env
	tree *Tree
	// used counts the temporaries of each type that the node at hand has.
	used map[reflect.Type]int
}

// Link makes a program without errors ready to run.
func Link(p *program.Program, env *Env, catalogue Catalogue) *Tree {
	p.LayOut(func(leaf int) (reflect.Type, bool) {
		return catalogue.Leaves[leaf].Type, catalogue.Leaves[leaf].Remembers
	})
	t := &Tree{Layout: env.Agents.NewLayout(p), links: make([]link, len(p.Insts)), components: catalogue.Components, leaves: catalogue.Leaves}
	t.plain = !t.HasFrames() && !p.Runs
	l := &linker{catalogue, env, t, map[reflect.Type]int{}}
	for i := range program.Index(len(p.Insts)) {
		clear(l.used)
		l.node(i, &t.links[i])
		l.readings(i, &t.links[i])
	}
	for _, name := range p.Events {
		event := l.EventNamed(name)
		event.Wanted, t.eventTypes = true, append(t.eventTypes, event.Index)
	}
	t.linkGuards()
	return t
}

func (l *linker) node(i program.Index, to *link) {
	t := l.tree
	op, info, operands := t.Insts[i].Op, &t.Info[i], t.Operands[i]
	for k := range operands {
		l.operand(&operands[k])
	}
	for k := range info.Arguments {
		a := &info.Arguments[k]
		if l.operand(&a.Operand); op == program.OpCall {
			to.inputs = append(to.inputs, wire{operand: &a.Operand, variable: a.Variable, copy: value.Cloner(a.Variable.Type)})
		}
	}
	switch {
	case info.Value != nil && op == program.OpScore:
		to.score = l.real(info.Value)
	case info.Value != nil:
		to.test, to.asks = l.truth(info.Value), askExpression
	case op == program.OpEvent, op == program.OpRaise:
		to.event, to.asks = l.EventNamed(info.Source.Name), askEvents
		to.wire(to.event.Type, to.event.Fields, to.event.Ports, operands[:len(to.event.Fields)], op == program.OpRaise)
	case op == program.OpAssign:
		to.copy = value.Cloner(operands[program.First].Type)
	case op == program.OpForEach:
		to.copy = value.Cloner(operands[program.First].Type.Elem())
	case info.Leaf >= 0:
		to.slot = int32(info.Leaf)
		if to.connect(l.Leaves[info.Leaf], operands); to.task != 0 && to.leaf.Stop != nil {
			to.started, t.plain = l.env.Agents.Pool(to.leaf.Type), false
		}
		if to.leaf.AgentOnly {
			t.agentOnly = append(t.agentOnly, i)
		}
	}
}

// operand links one that is more than a literal or a plain key.
func (l *linker) operand(o *program.Operand) {
	if o.Source > program.InComponent {
		o.Slot, l.tree.places = len(l.tree.places), append(l.tree.places, l.place(o))
	}
}

// wire connects the fields of a value with their operands. A leaf's say which are inputs, and otherwise all or none are.
func (l *link) wire(of reflect.Type, fields []value.Field, ports []blueprint.Port, operands []program.Operand, allInputs bool) {
	template := reflect.New(of)
	l.template = template.UnsafePointer()
	for port := range operands {
		operand, field := &operands[port], &fields[port]
		w, literal := wire{operand: operand, field: field, copy: value.Cloner(field.Type), word: wordOf(operand, field)}, reflect.ValueOf(ports[port].Default)
		if operand.Source == program.Literal {
			literal = value.At(operand.Type, operand.Value)
		}
		if literal.IsValid() {
			value.At(field.Type, unsafe.Add(l.template, field.Offset)).Set(literal)
			if markGiven(field, l.template); l.leaf != nil && l.leaf.Remembers {
				l.resets = append(l.resets, w)
			}
		}
		if operand.IsKey() && (allInputs || l.leaf != nil && field.Input) {
			l.inputs = append(l.inputs, w)
		}
		if operand.Output {
			l.outputs = append(l.outputs, w)
		}
		if w.copy = value.Follower(field.Type); operand.Live { // also a constant, which a reload may change
			l.live = append(l.live, w)
		}
	}
	if l.blank = template.Elem().IsZero(); of.Size() > 0 {
		l.copy = value.Cloner(of)
	}
}

func (l *link) connect(leaf *Leaf, operands []program.Operand) {
	l.leaf, l.task = leaf, leaf.Task
	l.wire(leaf.Type, leaf.Fields, leaf.Ports, operands, false)
	var covered uintptr
	for _, input := range l.inputs {
		covered += input.field.Type.Size()
		l.mayLackInputs = l.mayLackInputs || input.operand.MayBeAbsent()
	}
	l.hasPorts = !l.blank || l.inputs != nil
	l.start, l.finishes = leaf.Start, l.outputs != nil || leaf.Outcomes != nil || leaf.Stop != nil
	switch l.call, l.id, l.covered = leaf.Call, leaf.ID, covered == leaf.Type.Size(); {
	case leaf.Call == nil:
		l.asks = askPresence
	case l.outputs != nil:
		l.asks = askAndWrite
	case l.inputs != nil || l.copy != nil:
		l.asks = askWithInputs
	}
}
