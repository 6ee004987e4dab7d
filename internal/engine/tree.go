package engine

import (
	"reflect"
	"strconv"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/store"
)

// Tree is a program linked to one world, with the memory of its agents.
type Tree struct {
	*program.Program
	// Links are parallel to the program's nodes.
	Links     []Link
	Blueprint *blueprint.Tree
	Index     uint16
	// Rows is nil if the agents of this tree remember nothing. A row holds the
	// words of node memory, the lanes' stations, the variables, and the data
	// of scopes and control nodes.
	Rows *store.Rows
	// Tallies are parallel to the nodes while a census is taken.
	Tallies []Tally
	// Watchful: some node has a guard or a timer.
	Watchful bool

	// components are the IDs of the catalogue's components.
	components []ecs.ID
	stations   uintptr
	// tasks are parallel to the nodes, and nil for those that are not tasks.
	tasks []*Leaf
}

// Link is what a node needs of the world and of Go's types.
type Link struct {
	Leaf *Leaf
	// Inputs and Outputs are the ports that are bound to keys.
	Inputs, Outputs []Wire
	// Resets are the ports with a literal or default, of a leaf that remembers the rest.
	Resets []Wire
	// Template holds the defaults and literals, and Init copies it.
	// Init is nil for a type of size zero; Blank says that the template is zero.
	Template unsafe.Pointer
	Init     value.Copier
	Blank    bool
	// Data is the place in memory of a scope's or control node's value.
	Data uintptr
	// Lookout, if not nil, stands for all the guards of a cursor here.
	Lookout *Lookout
	// Order compares the operands of a comparison.
	Order func(a, b unsafe.Pointer) program.Ordering
}

// Wire connects a field of a leaf's value with a key.
type Wire struct {
	Key   *program.Key
	Field *value.Field
	Copy  value.Copier
}

// Compile checks a blueprint and links it. The tree has no index yet.
func (b *Behaviours) Compile(source *blueprint.Tree) (*Tree, error) {
	catalogue, ids := b.catalogue()
	p, problems := program.Compile(source, catalogue)
	if problems != nil {
		return nil, problems
	}
	t := &Tree{Program: p, Blueprint: source, Links: make([]Link, len(p.Nodes)), components: ids, tasks: make([]*Leaf, len(p.Nodes))}
	for i := range p.Nodes {
		n, link := &p.Nodes[i], &t.Links[i]
		t.Watchful = t.Watchful || n.Guarded || len(n.Timers) > 0
		switch {
		case n.Op == program.OpCompare:
			link.Order = orderOf(n.Args[0].Key.Type)
		case n.Op == program.OpAssign && n.Args[1].Key != nil:
			link.Init = value.Assigner(n.Args[0].Key.Type)
		case n.Op == program.OpAssign:
			link.Init = value.Cloner(n.Args[0].Key.Type)
		case n.Leaf >= 0 && n.Op != program.OpEvent:
			link.connect(b.Leaves[n.Leaf], n.Args)
		}
		if n.Op == program.OpTask {
			t.tasks[i] = link.Leaf
		}
	}
	t.linkLookouts()
	t.layOutMemory()
	return t, nil
}

func (l *Link) connect(leaf *Leaf, args []program.Arg) {
	template := reflect.New(leaf.Type)
	l.Leaf, l.Template = leaf, template.UnsafePointer()
	set := func(f *value.Field, literal reflect.Value) {
		value.At(f.Type, unsafe.Add(l.Template, f.Offset)).Set(literal)
		markGiven(f, l.Template)
		if leaf.Remembers {
			l.Resets = append(l.Resets, Wire{Field: f, Copy: value.Cloner(f.Type)})
		}
	}
	for i, port := range leaf.Ports {
		if port.Default != nil {
			set(&leaf.Fields[i], reflect.ValueOf(port.Default))
		}
	}
	for _, arg := range args {
		f := &leaf.Fields[arg.Port]
		if arg.Key == nil {
			set(f, arg.Literal)
			continue
		}
		wire := Wire{Key: arg.Key, Field: f, Copy: value.Assigner(f.Type)}
		if f.Input {
			l.Inputs = append(l.Inputs, wire)
		}
		if f.Output {
			l.Outputs = append(l.Outputs, wire)
		}
	}
	l.Blank = template.Elem().IsZero()
	if leaf.Type.Size() > 0 {
		l.Init = value.Cloner(leaf.Type)
	}
}

func markGiven(f *value.Field, data unsafe.Pointer) {
	if f.Optional {
		*(*bool)(unsafe.Add(data, f.GivenOffset)) = true
	}
}

func (t *Tree) layOutMemory() {
	var fields []reflect.StructField
	var offsets []*uintptr
	add := func(of reflect.Type, offset *uintptr) {
		fields = append(fields, reflect.StructField{Name: "F" + strconv.Itoa(len(fields)), Type: of})
		offsets = append(offsets, offset)
	}
	add(reflect.ArrayOf(int(t.Words), reflect.TypeFor[int64]()), new(uintptr))
	if len(t.Lanes) > 1 {
		add(reflect.ArrayOf(len(t.Lanes), reflect.TypeFor[Station]()), &t.stations)
	}
	for _, v := range t.Variables {
		add(v.Type, &v.Offset)
	}
	for i, link := range t.Links {
		if op := t.Nodes[i].Op; op == program.OpScope || op == program.OpControl {
			add(link.Leaf.Type, &t.Links[i].Data)
		}
	}
	if len(fields) == 1 && t.Words == 0 {
		return
	}
	if reflect.StructOf(fields).Size() == 0 {
		add(reflect.TypeFor[byte](), new(uintptr)) // values of size zero still need an address
	}
	row := reflect.StructOf(fields)
	for i, offset := range offsets {
		*offset = row.Field(i).Offset
	}
	t.Rows = store.NewRows(row)
}

// Tree returns the tree with a name, or nil.
func (b *Behaviours) Tree(name string) *Tree {
	for _, t := range b.Trees {
		if t.Blueprint.Name == name {
			return t
		}
	}
	return nil
}

// Memory returns an agent's row, or nil if the tree has none.
func (t *Tree) Memory(a *Agent) unsafe.Pointer {
	if t.Rows == nil {
		return nil
	}
	return t.Rows.At(a.Row)
}

// Variable returns a variable in a row.
func (t *Tree) Variable(memory unsafe.Pointer, v *program.Variable) reflect.Value {
	return value.At(v.Type, unsafe.Add(memory, v.Offset))
}

// TaskAt returns the task that a cursor stands on and has started, or nil.
func (t *Tree) TaskAt(node uint16, run uint32) *Leaf {
	if run == 0 {
		return nil
	}
	return t.tasks[node]
}
