package blueprint

import (
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/archebt/arche-bt/internal/base/value"
)

// Node is one node of a tree, with all that lies below it. It is a value:
// its methods return a changed copy, so one node may be used in many places.
type Node struct {
	Kind Kind
	// Name is that of the leaf, state, event or subtree.
	Name string
	// ID names the node within its tree. One without is named by its place (see
	// [Tree.Walk]), and is followed through an edit by its content.
	ID string
	// Note is free text for the tree's readers.
	Note string
	// Ports holds a literal, a [Text], a [Key], an [Expression] or a [Live] for each port that is given.
	Ports map[string]any
	// PortsType is the struct that [Node.With] was given, if any. Files do not keep it.
	PortsType reflect.Type
	Children  []Node
	// Tree is the tree that a node of [KindSubtree] calls.
	Tree *Tree
	// Source is where a reader found the node.
	Source Source
}

// Source is a place in a file. It is zero for what was built in Go.
type Source struct {
	File string
	Line int
}

// Key names a place that holds a value: a tree variable ("spot"), a component
// of the agent ("Home"), a resource or a constant, or a field of any of those ("Home.Pos.X").
// It may go through an entity to a component of that ("target.Vitals.HP"), and index a list ("route[i]").
// A variable hides whatever else has its name.
type Key string

// Text is a literal from a format that has no types, such as XML.
// It is parsed as whatever type its port has.
type Text string

// Optional is the type of a port that tells an omitted value from a zero one.
// It takes the literals and keys that a port of type T takes.
type Optional[T any] struct {
	Value T
	Given bool
}

// Some returns an [Optional] that is given.
func Some[T any](v T) Optional[T] { return Optional[T]{Value: v, Given: true} }

// Set gives a port a literal, an [Expression] or a [Live] one. Each agent gets its own
// copy of a literal's slices and maps; what a pointer refers to is shared.
func (n Node) Set(port string, literal any) Node {
	ports := make(map[string]any, len(n.Ports)+1)
	maps.Copy(ports, n.Ports)
	ports[port] = literal
	n.Ports = ports
	return n
}

// Bind connects a port to a key. An input is read from the key when the node
// starts; an output is written to it when the node succeeds. The counts and
// durations of built-in nodes are ports too.
func (n Node) Bind(port string, key Key) Node { return n.Set(port, key) }

// With sets a port for each field of a leaf's struct that is not zero.
// To give a zero where the port has a default, use [Node.Set] or [Optional].
// The struct of another leaf is an error when the tree is compiled.
//
// Panics if ports is not a struct.
func (n Node) With(ports any) Node {
	v := reflect.ValueOf(ports)
	if v.Kind() != reflect.Struct {
		panic("blueprint: With takes the leaf's struct, such as GoTo{Speed: 1}")
	}
	n.PortsType = v.Type()
	for i := range v.NumField() {
		field, isPort := value.FieldOf(v.Type().Field(i))
		switch given := v.Field(i); {
		case given.IsZero():
		case !isPort:
			n = n.Set(field.Name, nil) // compiling then says that there is no such port
		case field.Optional:
			n = n.Set(field.Name, given.Field(0).Interface())
		default:
			n = n.Set(field.Name, given.Interface())
		}
	}
	return n
}

// WithID sets the node's [Node.ID].
func (n Node) WithID(id string) Node {
	n.ID = id
	return n
}

// Over gives a scope its child, or a user's control node its children.
func (n Node) Over(children ...Node) Node {
	n.Children = slices.Clone(children)
	return n
}

// Every makes a reactive node, a [WaitUntil], a [Machine] or a [Utility] read its conditions or
// scores at this interval. An event that the conditions ask for has them read at once.
func (n Node) Every(interval time.Duration) Node { return n.Set("every", interval) }

func node(kind Kind, children ...Node) Node {
	return Node{Kind: kind}.Over(children...)
}
