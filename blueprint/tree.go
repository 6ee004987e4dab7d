package blueprint

import (
	"iter"
	"reflect"
	"strconv"
)

// Tree is a named behaviour.
type Tree struct {
	// Name identifies the tree in saves, hot reload and subtree calls.
	Name string
	// Note is free text for the tree's readers.
	Note      string
	Variables []Variable
	// Constants are those that its keys and expressions may name. Of two with one name, the later counts.
	Constants []*Constants
	Root      Node
	// Subtrees are the other trees of this tree's file, in order, so that saving
	// keeps those that nothing calls. A tree need not be here to be called.
	Subtrees []*Tree
	// Schema is the file's "$schema" field, which only text editors read.
	Schema string
	// Source is where a reader found the tree.
	Source Source
}

// Variable is a value that each agent keeps for each call of a tree.
// A subtree's variables are also its parameters; see [Call].
type Variable struct {
	Name string
	// Type is the Go type as package reflect prints it, such as "float64" or
	// "main.Vec2". If empty, it is that of the ports the variable is bound to.
	Type string
	// Initial is a literal or a [Text]. If nil, the variable starts as zero.
	Initial any
	// Keep carries the value from one run of a subtree call to the next.
	Keep bool
	// Required: if the tree reads the variable and nothing in it writes it, starting the tree without a value is an error.
	Required bool
	// Source is where a reader found the variable.
	Source Source
}

// NewTree returns a tree.
func NewTree(name string, root Node, variables ...Variable) *Tree {
	return &Tree{Name: name, Root: root, Variables: variables}
}

// Var declares a variable of type T.
func Var[T any](name string, initial T) Variable {
	return Variable{Name: name, Type: reflect.TypeFor[T]().String(), Initial: initial}
}

// Call runs another tree as a node, with variables and node memory of its own.
// The callee's variables are the node's ports: [Node.Set] gives one its first
// value, and [Node.Bind] makes it another name for a key of the caller.
func Call(tree *Tree) Node {
	call := Node{Kind: KindSubtree, Tree: tree}
	if tree != nil {
		call.Name = tree.Name
	}
	return call
}

// Run runs the compiled tree whose name a key holds, on a sub-entity. Its ports are the first values of that tree's variables,
// and what the tree has written to one goes back to its key at the end. It fails if there is no such tree, or the ports do not fit it.
func Run(name Key) Node { return node(KindRun).Bind("run", name) }

// Walk yields each node with its ID, parents first, without entering subtrees.
//
// A node with no [Node.ID] of its own is identified by its place: "root" for
// the root, and otherwise its parent's ID, a dot, and its index ("root.1.0") or,
// for a state, its name ("root.idle"). In a compiled tree, the ID of a node
// inside a subtree follows the ID of the call and a slash ("root.2/root.0").
func (t *Tree) Walk() iter.Seq2[string, *Node] {
	return func(yield func(string, *Node) bool) { walk(&t.Root, "root", yield) }
}

func walk(n *Node, id string, yield func(string, *Node) bool) bool {
	if n.ID != "" {
		id = n.ID
	}
	if !yield(id, n) {
		return false
	}
	for i := range n.Children {
		child, place := &n.Children[i], strconv.Itoa(i)
		if child.Kind == KindState || child.Kind == KindFinal {
			place = child.Name
		}
		if !walk(child, id+"."+place, yield) {
			return false
		}
	}
	return true
}

// Nodes is [Tree.Walk] without the IDs, and so without the cost of building them.
func (t *Tree) Nodes() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { visit(&t.Root, yield) }
}

func visit(n *Node, yield func(*Node) bool) bool {
	goOn := yield(n)
	for i := 0; goOn && i < len(n.Children); i++ {
		goOn = visit(&n.Children[i], yield)
	}
	return goOn
}

// Trees returns t and every tree that it calls at any depth, each once,
// in the order in which they are first met.
func (t *Tree) Trees() []*Tree {
	trees, seen := []*Tree{t}, map[*Tree]bool{t: true}
	for i := 0; i < len(trees); i++ {
		for n := range trees[i].Nodes() {
			if n.Tree != nil && !seen[n.Tree] {
				seen[n.Tree] = true
				trees = append(trees, n.Tree)
			}
		}
	}
	return trees
}
