package inspector

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/grammar"
)

// document is a tree and its subtrees as the page holds them; see page/types.js.
type document struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	File    string `json:"file,omitempty"`
	// Writable and Running say what saving does. They are never read back from the page.
	Writable bool       `json:"writable"`
	Running  bool       `json:"running"`
	Ahead    bool       `json:"ahead,omitempty"`
	Schema   string     `json:"schema,omitempty"`
	Trees    []wireTree `json:"trees"`
}

type wireTree struct {
	UID       int            `json:"uid"`
	Name      string         `json:"name"`
	Note      string         `json:"note,omitempty"`
	Elsewhere string         `json:"elsewhere,omitempty"`
	Variables []wireVariable `json:"variables"`
	Root      *wireNode      `json:"root"`
}

type wireVariable struct {
	Name    string     `json:"name"`
	Type    string     `json:"type,omitempty"`
	Initial *wireValue `json:"initial,omitempty"`
	Keep    bool       `json:"keep,omitempty"`
}

type wireNode struct {
	UID      int            `json:"uid"`
	Kind     blueprint.Kind `json:"kind"`
	Name     string         `json:"name,omitempty"`
	Calls    int            `json:"calls,omitempty"`
	ID       string         `json:"id,omitempty"`
	Note     string         `json:"note,omitempty"`
	Ports    []wirePort     `json:"ports"`
	Children []wireNode     `json:"children"`
}

type wirePort struct {
	Name  string    `json:"name"`
	Value wireValue `json:"value"`
}

// encoder turns the trees of one document into their wire form.
type encoder struct {
	// trees grows as calls are met. A tree's UID is its place here, from 1.
	trees []*blueprint.Tree
	uids  map[*blueprint.Tree]int
	value func(any) wireValue
}

// fill sets the document's trees. Only a writable document knows of other files:
// any other is downloaded whole.
func (d *document) fill(main *blueprint.Tree, originals *originals) {
	e := encoder{trees: append([]*blueprint.Tree{main}, main.Subtrees...), value: originals.encoder(d.Version)}
	e.uids = map[*blueprint.Tree]int{}
	for i, tree := range slices.Backward(e.trees) {
		e.uids[tree] = i + 1
	}
	d.Schema = main.Schema
	for i := 0; i < len(e.trees); i++ {
		tree := e.trees[i]
		wire := wireTree{UID: i + 1, Name: tree.Name, Note: tree.Note, Variables: []wireVariable{}}
		if d.Writable && tree.Source.File != main.Source.File {
			wire.Elsewhere = tree.Source.File
		}
		for _, v := range tree.Variables {
			variable := wireVariable{Name: v.Name, Type: v.Type, Keep: v.Keep}
			if v.Initial != nil {
				variable.Initial = new(e.value(v.Initial))
			}
			wire.Variables = append(wire.Variables, variable)
		}
		if tree.Root.Kind != "" {
			wire.Root = new(e.node(tree.Root))
		}
		d.Trees = append(d.Trees, wire)
	}
}

func (e *encoder) node(n blueprint.Node) wireNode {
	wire := wireNode{Kind: n.Kind, Name: n.Name, ID: n.ID, Note: n.Note, Ports: []wirePort{}, Children: []wireNode{}}
	if n.Tree != nil {
		if e.uids[n.Tree] == 0 {
			e.trees = append(e.trees, n.Tree)
			e.uids[n.Tree] = len(e.trees)
		}
		wire.Calls = e.uids[n.Tree]
	}
	for _, name := range slices.Sorted(maps.Keys(n.Ports)) {
		wire.Ports = append(wire.Ports, wirePort{name, e.value(n.Ports[name])})
	}
	for _, child := range n.Children {
		wire.Children = append(wire.Children, e.node(child))
	}
	return wire
}

// decoder is the inverse of encoder.
type decoder struct {
	trees     map[int]*blueprint.Tree
	originals *originals
	marked    bool
	err       error
}

// maxDocumentNodes leaves room for a tree to be told that it is too large, and to be cut down.
const maxDocumentNodes = 2 * grammar.MaxNodes

// countNodes counts a missing root as a node too.
func (d *document) countNodes() (count int) {
	for _, tree := range d.Trees {
		if count++; tree.Root != nil {
			count += tree.Root.descendants()
		}
	}
	return count
}

func (n *wireNode) descendants() int {
	count := len(n.Children)
	for i := range n.Children {
		count += n.Children[i].descendants()
	}
	return count
}

// tree returns the document's main tree, as if read from the named file.
// If marked, the line of each node's Source is its UID, which problems then carry.
func (d *document) tree(file string, originals *originals, marked bool) (*blueprint.Tree, error) {
	if len(d.Trees) == 0 {
		return nil, fmt.Errorf("the document has no tree")
	}
	if d.countNodes() > maxDocumentNodes {
		return nil, fmt.Errorf("the document has more than %d nodes", maxDocumentNodes)
	}
	dec := decoder{trees: map[int]*blueprint.Tree{}, originals: originals, marked: marked}
	for _, wire := range d.Trees {
		if wire.UID == 0 || dec.trees[wire.UID] != nil {
			return nil, fmt.Errorf("tree %.60q has no UID of its own", wire.Name)
		}
		dec.trees[wire.UID] = &blueprint.Tree{Name: wire.Name, Note: wire.Note, Source: blueprint.Source{File: cmp.Or(wire.Elsewhere, file)}}
	}
	main := dec.trees[d.Trees[0].UID]
	main.Schema = d.Schema
	for _, wire := range d.Trees {
		tree := dec.trees[wire.UID]
		for _, v := range wire.Variables {
			variable := blueprint.Variable{Name: v.Name, Type: v.Type, Keep: v.Keep}
			if v.Initial != nil {
				variable.Initial = dec.value(*v.Initial)
			}
			tree.Variables = append(tree.Variables, variable)
		}
		if wire.Root != nil {
			tree.Root = dec.node(*wire.Root)
		}
		if tree != main && wire.Elsewhere == "" {
			main.Subtrees = append(main.Subtrees, tree)
		}
	}
	return main, dec.err
}

func (d *decoder) node(wire wireNode) blueprint.Node {
	n := blueprint.Node{Kind: wire.Kind, Name: wire.Name, ID: wire.ID, Note: wire.Note, Tree: d.trees[wire.Calls]}
	if d.marked {
		n.Source.Line = wire.UID
	}
	if len(wire.Ports) > 0 {
		n.Ports = map[string]any{}
	}
	for _, port := range wire.Ports {
		n.Ports[port.Name] = d.value(port.Value)
	}
	for _, child := range wire.Children {
		n.Children = append(n.Children, d.node(child))
	}
	return n
}

func (d *decoder) value(wire wireValue) any {
	v, err := d.originals.decode(wire)
	d.err = cmp.Or(d.err, err)
	return v
}
