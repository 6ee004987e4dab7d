// Package program checks a blueprint against a catalogue and flattens it into
// the instructions that package exec walks. It knows no world.
package program

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
)

// MaxEagerRounds bounds the rounds of eager loops, multiplied where they are nested,
// since all may fall in one step.
const MaxEagerRounds = 10_000

// Index is a node's place in [Program.Insts], and in the tables beside it.
type Index int16

// None is no node.
const None Index = -1

// Program is a tree with its subtrees expanded.
type Program struct {
	// Insts are in preorder: node i has the children i+1, Insts[i+1].End and
	// so on, and all its descendants lie before its own End.
	Insts []Inst
	// Operands has one for each port of a leaf, or each port of a built-in node that may take a key.
	Operands [][]Operand
	// Children are there to be counted and picked. Edges are those of a state, or from any state of a machine.
	Children, Edges [][]Index
	Flow            []Flow
	Sites           []Site
	Info            []Info

	ByID map[string]Index
	// Frames begin with the root's, which also holds whatever outlasts a run of its node.
	Frames []Frame
	// Variables are those of the tree and of every subtree call.
	Variables []*Variable
	Events    []string
	// Uninterruptible and Watchful say whether any site has such an ancestor, or any watch.
	Uninterruptible, Watchful bool
	// Runs says whether it has a run node. Then it may have those too.
	Runs bool
	// CleansUp says whether it has an onHalt node.
	CleansUp bool
	// Needs must be met by whoever starts or runs the tree.
	Needs []Need

	// Digests are parallel to the instructions, and are worked out when they are first needed.
	Digests func() []uint32

	outcomes
	variableByID map[string]*Variable
}

// Inst is the instruction for one node.
type Inst struct {
	Op Op
	Flags
	// Parent takes this node's result. For an edge that is its machine.
	Parent, End Index
	// Result is a fixed result, or the one that an edge waits for.
	Result Result
	// Arg is the first state of a machine, the state that an edge leads to, the frame that
	// a call opens (0 if it needs none), the word at which marks begin, an index into [Program.Events], or an [Ordering].
	Arg uint16
	// The node's words lie in a frame, from the byte Memory on.
	Frame  uint16
	Memory uint32
}

// HasBranches reports whether a cursor on the node has lanes below it.
func (n *Inst) HasBranches() bool { return n.Op == OpParallel || n.Op == OpRun }

// Flags tell apart the nodes that share an operation.
type Flags uint8

// A node with neither of the first two flags stops at a child's success, as a selector does.
const (
	// StopsAtFailure makes a sequence of a composite or loop. NeverStops is for Forever.
	StopsAtFailure Flags = 1 << iota
	NeverStops
	// Periodic: the node reads its conditions at an interval, which is its first operand.
	Periodic
	// Yield makes a loop or resuming sequence give up the rest of the frame.
	// Eager makes a counted loop never do so.
	Yield
	Eager
	// Join is for a parallel and Restart for an edge, as in the blueprint.
	// Replay makes a limit that has run out repeat its child's last result.
	Join
	Restart
	Replay

	// Contested: more than one child of a reactive node has a scope. No such node has the flag whose bit this is.
	Contested = Join
	// OnSuccess is for a cooldown or limit, and Reactive for a switch, as in the blueprint. They share bits likewise.
	OnSuccess = Join
	Reactive  = Restart
	// Rewind is for a resuming sequence.
	Rewind = Restart
)

// Is reports whether any of the flags is set.
func (f Flags) Is(flags Flags) bool { return f&flags != 0 }

// StopsAt reports whether a child's result ends the run through a node's children.
func (f Flags) StopsAt(result Result) bool { return f&(StopsAtFailure|NeverStops) == Flags(result&1) }

// Info is what people, tools and saves need to know of a node.
type Info struct {
	// ID is unique within the program, LocalID within Tree.
	ID, LocalID string
	Tree        *blueprint.Tree
	Source      *blueprint.Node
	// Kind is the node's, or for a leaf the one that it was registered with.
	Kind blueprint.Kind
	// Leaf is an index into the catalogue, or -1.
	Leaf int
	// Parent is the node's parent in the blueprint, and Place its index there.
	Parent Index
	Place  int
	// State is where in the node's frame the value of a scope or control node lies.
	State uintptr
	// Value is the expression of a condition or score, or the test of a switch or case.
	Value *Operand
	// Arguments are those of a run node, or the expressions that a subtree node gives.
	Arguments []Argument
	Analysis

	traits *traits
}

// Variable is one variable of one call of a tree.
type Variable struct {
	// ID is the name, after the ID of the call and a slash if in a subtree.
	ID   string
	Type reflect.Type
	// Initial is invalid for a variable that starts as zero.
	Initial reflect.Value
	Frame   uint16
	Offset  uintptr
	// Written: some node may write to it.
	Written bool

	// call is the subtree node that resets it, or None if it lasts.
	call Index
	name string
}

// Prefix returns the part of the ID that comes before the name.
func (v *Variable) Prefix() string { return strings.TrimSuffix(v.ID, v.name) }

// Variable returns the one with an ID, or nil.
func (p *Program) Variable(id string) *Variable { return p.variableByID[id] }

// Contains reports whether node j is node i or lies below it.
func (p *Program) Contains(i, j Index) bool { return i <= j && j < p.Insts[i].End }

// String lists the instructions, one to a line.
func (p *Program) String() string {
	var text strings.Builder
	for i, n := range p.Insts {
		fmt.Fprintf(&text, "%d %s %s end=%d", i, p.Info[i].ID, p.Info[i].Kind, n.End)
		if p.wordsOf(Index(i)) > 0 {
			fmt.Fprintf(&text, " memory=%d+%d", n.Frame, n.Memory)
		}
		for _, watch := range p.Sites[i].Watches {
			fmt.Fprintf(&text, " watch=%d", watch.Node)
		}
		text.WriteByte('\n')
	}
	return text.String()
}
