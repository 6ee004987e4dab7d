package recording

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/literaljson"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
)

// Tree is one version of a tree, with all that it takes to read its notes.
type Tree struct {
	// Serial tells it from the others.
	Serial uint32 `json:"serial"`
	Span
	// Nodes are in preorder, with each call of a subtree expanded.
	Nodes []Node `json:"nodes"`
	// Outcomes are the named ones; see [program.OutcomeAmong].
	Outcomes  []blueprint.Outcome `json:"outcomes,omitempty"`
	Blueprint *blueprint.Tree     `json:"-"`
	// Compiled is nil if it is from a file.
	Compiled *exec.Tree `json:"-"`
}

// Span is the frames in which agents ran a version: From, and if it was replaced, those before Until.
type Span struct {
	From       int64 `json:"from"`
	Until      int64 `json:"until,omitempty"`
	IsReplaced bool  `json:"replaced,omitempty"`
}

// Node is one node of a version.
type Node struct {
	ID string `json:"id"`
	exec.Joint
	IsCondition bool            `json:"condition,omitempty"`
	Readings    []exec.Reading  `json:"readings,omitempty"`
	Source      *blueprint.Node `json:"-"`
}

// Describe returns a compiled tree as a recording has it.
func Describe(compiled *exec.Tree) *Tree {
	t := &Tree{Serial: uint32(compiled.Serial), Outcomes: slices.Clone(compiled.NamedOutcomes()), Blueprint: compiled.Blueprint(), Compiled: compiled}
	for i := range program.Index(len(compiled.Info)) {
		info := &compiled.Info[i]
		t.Nodes = append(t.Nodes, Node{info.ID, compiled.Joint(i), compiled.IsCondition(i), compiled.Readings(i), info.Source})
	}
	return t
}

// Name is the same for all versions of a tree.
func (t *Tree) Name() string { return t.Blueprint.Name }

// Index returns that of the node with an ID, or none.
func (t *Tree) Index(id string) program.Index {
	return program.Index(slices.IndexFunc(t.Nodes, func(n Node) bool { return n.ID == id }))
}

// marshal returns the tree as one file, which is for people to look at and not for a game to run.
func (t *Tree) marshal() ([]byte, error) {
	return blueprint.Marshal((&flattener{map[*blueprint.Tree]*blueprint.Tree{}, map[string]bool{}}).tree(t.Blueprint))
}

// flattener copies trees without what would keep them from lying in one file.
type flattener struct {
	copies map[*blueprint.Tree]*blueprint.Tree
	names  map[string]bool
}

func (f *flattener) tree(t *blueprint.Tree) *blueprint.Tree {
	if t == nil || f.copies[t] != nil {
		return f.copies[t]
	}
	twin := &blueprint.Tree{Name: t.Name, Note: t.Note, Variables: slices.Clone(t.Variables)}
	for count := len(f.names); f.names[twin.Name]; count++ {
		twin.Name = fmt.Sprintf("%s (%d)", t.Name, count)
	}
	f.copies[t], f.names[twin.Name] = twin, true
	for i := range twin.Variables {
		twin.Variables[i].Initial = savable(twin.Variables[i].Initial)
	}
	twin.Root = f.node(t.Root)
	return twin
}

func (f *flattener) node(n blueprint.Node) blueprint.Node {
	n.Ports, n.Children, n.Tree, n.Source = maps.Clone(n.Ports), slices.Clone(n.Children), f.tree(n.Tree), blueprint.Source{}
	for port, value := range n.Ports {
		n.Ports[port] = savable(value)
	}
	for i := range n.Children {
		n.Children[i] = f.node(n.Children[i])
	}
	return n
}

// savable returns a literal, or a text about it if a file cannot hold it.
func savable(literal any) any {
	if _, err := blueprint.Marshal(blueprint.NewTree("test", blueprint.Idle().Set("test", literal))); err == nil {
		return literal
	}
	if text, ok := literaljson.Show(literal); ok {
		return blueprint.Text(text)
	}
	return blueprint.Text(fmt.Sprintf("(%T)", literal))
}

// unmarshal gives a tree from a file its blueprint, and each node its place in that.
func (t *Tree) unmarshal(text []byte) (err error) {
	if t.Blueprint, err = blueprint.Unmarshal(text, nil, ""); err != nil {
		return err
	}
	if end, ok := t.link(&t.Blueprint.Root, 0); !ok || end != len(t.Nodes) || end > noNode {
		return errors.New("its nodes are not those of its tree")
	}
	return nil
}

// isJoined reports whether a walk from node i stays within the tree, and ends.
func (t *Tree) isJoined(i int) bool {
	n := &t.Nodes[i]
	return program.None <= n.Parent && int(n.Parent) < i && 0 <= n.Sibling && int(n.Sibling) < len(t.Nodes) && (!n.IsJump || i+1 < len(t.Nodes))
}

// link returns the index after node i and all below it.
func (t *Tree) link(n *blueprint.Node, i int) (end int, ok bool) {
	if i >= len(t.Nodes) || !t.isJoined(i) {
		return 0, false
	}
	if t.Nodes[i].Source, end, ok = n, i+1, true; n.Tree != nil {
		return t.link(&n.Tree.Root, end)
	}
	for k := 0; k < len(n.Children) && ok; k++ {
		end, ok = t.link(&n.Children[k], end)
	}
	return end, ok
}
