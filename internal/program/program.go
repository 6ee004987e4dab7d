// Package program checks a blueprint against a catalogue and flattens it into
// the immutable form that the walker reads. It knows no world.
package program

import (
	"reflect"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/components"
)

// MaxEvents is the number of event names that one tree may use:
// an agent's events are the bits of a word.
const MaxEvents = 64

// MaxEagerRounds bounds the rounds of eager loops, multiplied where they are nested,
// since all may fall in one step.
const MaxEagerRounds = 10_000

// Index is a node's place in [Program.Nodes].
type Index int32

// None is no node.
const None Index = -1

// Program is a tree with its subtrees expanded.
type Program struct {
	// Nodes are in preorder: node i has the children i+1, Nodes[i+1].End and
	// so on, and all its descendants lie before its own End.
	Nodes []Node
	// Info is what people and saves need to know of each node.
	Info []Info
	ByID map[string]Index
	// Lanes holds the topmost node of each lane: the root, then each child of a parallel.
	Lanes []Index
	// Words is the number of integers of node memory that an agent needs.
	Words int32
	// Variables are those of the tree and of every subtree call.
	Variables []*Variable
	Events    []string
	Outcomes  map[components.Code]blueprint.Outcome
}

// Node is one instruction. Which fields count depends on Op.
type Node struct {
	Op Op
	// Stop is the kind of child's result at which a composite or loop ends.
	Stop Stop
	// Yield makes a loop or resuming sequence give up the rest of the frame.
	// Eager makes a counted loop never do so.
	Yield, Eager bool
	// Guarded: a cursor here has conditions to read at every think.
	Guarded bool
	// Parent takes this node's result. For an edge that is its machine.
	Parent, End Index
	Lane        int32
	// Memory is the first of the node's own words. Mark is the word that its
	// parent keeps about it. Both are -1 where there is none.
	Memory, Mark int32
	// Result is a fixed result, or the outcome that an edge waits for.
	Result components.Code
	// Leaf is an index into the catalogue; for an event, into [Program.Events].
	Leaf int32
	// Shield is the nearest uninterruptible ancestor in the lane.
	Shield Index
	// Watches are the ancestors in the lane that can halt this node, outermost first.
	Watches []Watch

	// Tests, if not nil, stand in for the guards: while each gives its answer,
	// a cursor here that is not due has nothing to do.
	Tests []Test
	// Timers are the words with deadlines that concern a cursor here.
	Timers []int32
	// Lanes are the topmost nodes of the lanes below this node, left to right.
	Lanes []Index
	// Holds are the scopes and cooldowns, and Shields the uninterruptible nodes,
	// from this node down: innermost first, then left to right.
	Holds, Shields []Index

	// Amount is the node's duration, count, weight or probability, or the
	// successes of a parallel. Bound is a wait's upper end or a parallel's
	// failures. Every is the interval between readings. Each is nil if omitted.
	Amount, Bound, Every *Number
	// Args are the ports that a leaf, comparison or assignment was given.
	Args []Arg
	// Locals are the variables that a subtree call resets.
	Locals []*Variable

	// Target is the state that an edge leads to.
	Target Index
	// Edges are those of a state, or from any state of a machine.
	Edges []Index
	// Trigger says when an edge is considered.
	Trigger Trigger
	Restart bool
	Join    bool
	// Replay makes a limit that has run out repeat its child's last result.
	Replay bool
	// Accept holds the orderings at which a comparison succeeds.
	Accept Ordering
}

// Info describes a node.
type Info struct {
	// ID is unique within the program, LocalID within Tree.
	ID, LocalID string
	Tree        *blueprint.Tree
	Source      *blueprint.Node
	// Kind is the node's, or for a leaf the one that it was registered with.
	Kind blueprint.Kind
	// Parent is the node's parent in the blueprint, and Place its index there.
	Parent Index
	Place  int
	// Instant nodes always end in the walk that enters them.
	Instant bool
	// Outcomes are all the ways in which the node can end, unless a key is
	// absent or a task is lost. They are a guess if Unsure, for want of a catalogue.
	Outcomes []blueprint.Outcome
	Unsure   bool

	// rounds is the most that eager loops at or below the node can run in one step.
	rounds int64
}

// Watch is an ancestor that can halt its running child.
type Watch struct{ Node, Child Index }

// Test is a condition without side effects, and the answer that changes nothing.
type Test struct {
	Node Index
	Want bool
}

// Variable is one variable of one call of a tree.
type Variable struct {
	// ID is the name, after the ID of the call and a slash if in a subtree.
	ID   string
	Type reflect.Type
	// Initial is invalid for a variable that starts as zero.
	Initial reflect.Value
	// Offset is the place in an agent's memory, set by whoever lays that out.
	Offset uintptr
}

// Key is a resolved [blueprint.Key].
type Key struct {
	// Variable holds the value; if nil, the catalogue's Component does.
	Variable  *Variable
	Component int
	Offset    uintptr
	// Type is nil if unknown, for want of a catalogue.
	Type reflect.Type
}

// Arg is what a port was given: a key or else a literal.
type Arg struct {
	// Port is an index into the ports of the leaf or kind.
	Port    int
	Key     *Key
	Literal reflect.Value
}

// Number is a numeric port of a built-in node: a key, or else a literal in both forms.
type Number struct {
	Key   *Key
	Int   int64
	Float float64
}

// Contains reports whether node j is node i or lies below it.
func (p *Program) Contains(i, j Index) bool { return i <= j && j < p.Nodes[i].End }
