package exec

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/storage"
)

// Tree is a program linked to the leaves and components of one world.
type Tree struct {
	*agents.Layout
	Index uint16

	// These are parallel to the instructions.
	links  []link
	guards []guard
	// components are the IDs of the catalogue's components, and leaves its leaves.
	components []storage.ID
	leaves     []*Leaf
	// eventTypes are parallel to the program's events.
	eventTypes []uint16
	// plain: a lane of this tree is only a cursor.
	plain     bool
	agentOnly []program.Index
}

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
	// inputs and outputs are the ports that are bound to keys.
	inputs, outputs []wire
	// resets are the ports with a literal or default, of a leaf that remembers the rest.
	resets []wire
	// started holds the copies of a task that has a stop hook.
	started *agents.Pool
	// A comparison holds if the order of its sides is one that it accepts.
	sides   *[2]program.Operand
	accepts program.Ordering
	order   func(a, b unsafe.Pointer) program.Ordering
}

// wire connects a field of a leaf's value with an operand.
type wire struct {
	operand *program.Operand
	field   *value.Field
	copy    value.Copier
}

// Link makes a program without errors ready to run. The leaves and components are those of its catalogue.
func Link(p *program.Program, table *agents.Table, leaves []*Leaf, components []storage.ID, eventNamed func(string) *EventType) *Tree {
	p.LayOut(func(leaf int) (reflect.Type, bool) { return leaves[leaf].Type, leaves[leaf].Remembers })
	t := &Tree{Layout: table.NewLayout(p), links: make([]link, len(p.Insts)), components: components, leaves: leaves}
	t.plain = !t.HasFrames()
	for i, n := range p.Insts {
		switch l, operands := &t.links[i], p.Operands[i]; {
		case n.Op == program.OpCompare:
			l.sides, l.accepts = (*[2]program.Operand)(operands), program.Ordering(n.Arg)
			l.asks, l.order = askOperands, orderOf(operands[program.First].Type)
		case n.Op == program.OpEvent, n.Op == program.OpRaise:
			l.event, l.asks = eventNamed(p.Info[i].Source.Name), askEvents
			l.wire(l.event.Type, l.event.Fields, l.event.Ports, operands[:len(l.event.Fields)], n.Op == program.OpRaise)
		case n.Op == program.OpAssign:
			l.copy = value.Cloner(operands[program.First].Type)
		case p.Info[i].Leaf >= 0:
			l.slot = int32(p.Info[i].Leaf)
			if l.connect(leaves[l.slot], operands); l.task != 0 && l.leaf.Stop != nil {
				l.started, t.plain = table.Pool(l.leaf.Type), false
			}
			if l.leaf.AgentOnly {
				t.agentOnly = append(t.agentOnly, program.Index(i))
			}
		}
	}
	for _, name := range p.Events {
		t.eventTypes = append(t.eventTypes, eventNamed(name).Index)
	}
	t.linkGuards()
	return t
}

// wire connects the fields of a value with their operands. Those that are not outputs are inputs, or all are.
func (l *link) wire(of reflect.Type, fields []value.Field, ports []blueprint.Port, operands []program.Operand, allInputs bool) {
	template := reflect.New(of)
	l.template = template.UnsafePointer()
	for port := range operands {
		operand, field := &operands[port], &fields[port]
		literal := reflect.ValueOf(ports[port].Default)
		if operand.Source == program.Literal {
			literal = value.At(operand.Type, operand.Value)
		}
		if literal.IsValid() {
			value.At(field.Type, unsafe.Add(l.template, field.Offset)).Set(literal)
			if markGiven(field, l.template); l.leaf != nil && l.leaf.Remembers {
				l.resets = append(l.resets, wire{field: field, copy: value.Cloner(field.Type)})
			}
		}
		if operand.IsKey() && (allInputs || l.leaf != nil && field.Input) {
			l.inputs = append(l.inputs, wire{operand, field, value.Cloner(field.Type)})
		}
		if operand.Output {
			l.outputs = append(l.outputs, wire{operand, field, value.Cloner(field.Type)})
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

// Blueprint returns what the tree was compiled from.
func (t *Tree) Blueprint() *blueprint.Tree { return t.Info[0].Tree }

// Plain reports whether a lane of this tree is only a cursor.
func (t *Tree) Plain() bool { return t.plain }

// AgentOnly returns the external tasks whose systems cannot see sub-entities.
func (t *Tree) AgentOnly() []program.Index { return t.agentOnly }

// End describes a result for a hook. One that is not an end stands for an interruption.
func (t *Tree) End(r program.Result) End {
	if !r.Ended() {
		return End{}
	}
	return End{t.Outcome(r), r > program.Failure && r.Failed()}
}

// eventBit returns that of a type of event in the tree's sets, or 0 if it does not ask for it.
func (t *Tree) eventBit(event uint16) uint64 {
	if k := slices.Index(t.eventTypes, event); k >= 0 {
		return 1 << k
	}
	return 0
}

// Hears reports whether the tree may ask for a type of event.
func (t *Tree) Hears(event uint16) bool { return t.Info[0].Events.Has(t.eventBit(event)) }

// Leaf returns what was registered for node i, or nil.
func (t *Tree) Leaf(i program.Index) *Leaf { return t.links[i].leaf }

// Task returns the task that node i is, or zero.
func (t *Tree) Task(i program.Index) storage.Task { return t.links[i].task }

// StartedPool returns the pool for [agents.Refs.Started] at node i, or nil if there is no stop hook.
func (t *Tree) StartedPool(i program.Index) *agents.Pool { return t.links[i].started }

// Innermost returns the deepest node that a cursor is inside. It lies above the lane if there is none in that.
func (t *Tree) Innermost(c agents.Cursor) program.Index {
	if c.Entered() {
		return c.Node
	}
	return t.Insts[c.Node].Parent
}

// Inside appends the nodes that one of an agent's lanes is inside, innermost first.
func (t *Tree) Inside(nodes []program.Index, a agents.Agent, l agents.Lane) []program.Index {
	for i, top := t.Innermost(*l.Cursor), t.Sites[l.Node].Top; i >= top && !a.Is(agents.Finished); i = t.Insts[i].Parent {
		nodes = append(nodes, i)
	}
	return nodes
}

// IsInside reports whether an agent has entered node i and not left it.
func (t *Tree) IsInside(a agents.Agent, i program.Index) bool {
	for k := 0; k < a.Lanes() && !a.Is(agents.Finished); k++ {
		at := t.Innermost(*a.Lane(k).Cursor)
		for at > i {
			at = t.Insts[at].Parent
		}
		if at == i {
			return true
		}
	}
	return false
}

// Lasts reports whether the memory of node i outlasts its runs.
func (t *Tree) Lasts(i program.Index) bool {
	return t.Is(i, program.Lasts) || t.links[i].leaf != nil && t.links[i].leaf.Remembers
}
