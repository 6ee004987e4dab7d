package inspector

import (
	"maps"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
)

// Trees reach the page in the form below (see page/types.js), and come back as the text of a file.

// document is what the page edits: a file that the inspector was given, or a tree that the game runs.
type document struct {
	Name string `json:"name"`
	// Origin is the file's path on disk, if there is a file.
	Origin string `json:"origin,omitempty"`
	// Writable and Running say what saving does.
	Writable bool `json:"writable"`
	Running  bool `json:"running"`
	// Folder is the one whose files are edited together with this, if any.
	Folder *wireFolder `json:"folder,omitempty"`
	// Shown names the tree to show first.
	Shown string   `json:"shown,omitempty"`
	File  wireFile `json:"file"`
	// StandIn is the game's tree as a file would have it, if the file cannot be read.
	StandIn *wireFile `json:"standIn,omitempty"`
}

// wireFile has trees, constants or a fault, or nothing if it is JSON of another sort.
type wireFile struct {
	Path    string     `json:"path"`
	Version string     `json:"version"`
	Fault   string     `json:"fault,omitempty"`
	Schema  string     `json:"schema,omitempty"`
	Trees   []wireTree `json:"trees"`
	Table   *wireTable `json:"table,omitempty"`
	// Writable marks a file of the document's folder.
	Writable bool `json:"writable,omitempty"`
}

type wireTree struct {
	UID       int             `json:"uid"`
	Name      string          `json:"name"`
	Note      string          `json:"note,omitempty"`
	Constants []wireConstants `json:"constants,omitempty"`
	Variables []wireVariable  `json:"variables"`
	Root      *wireNode       `json:"root"`
}

type wireVariable struct {
	Name     string     `json:"name"`
	Type     string     `json:"type,omitempty"`
	Initial  *wireValue `json:"initial,omitempty"`
	Keep     bool       `json:"keep,omitempty"`
	Required bool       `json:"required,omitempty"`
}

type wireNode struct {
	Kind     blueprint.Kind `json:"kind"`
	Name     string         `json:"name,omitempty"`
	Calls    *wireCall      `json:"calls,omitempty"`
	ID       string         `json:"id,omitempty"`
	Note     string         `json:"note,omitempty"`
	Ports    []wirePort     `json:"ports"`
	Children []wireNode     `json:"children"`
}

// wireCall has a Target where the name may not do: trees that are built in Go can share one.
type wireCall struct {
	Name   string `json:"name"`
	File   string `json:"file,omitempty"`
	Target int    `json:"target,omitempty"`
}

type wirePort struct {
	Name  string    `json:"name"`
	Value wireValue `json:"value"`
}

// site is where a value is given: at a port of a node, to a variable, or to the constant of a set that port names.
type site struct {
	tree     *blueprint.Tree
	node     *blueprint.Node
	port     string
	variable *blueprint.Variable
	set      *blueprint.Constants
}

type encoder struct {
	uids     map[*blueprint.Tree]int
	value    func(site, any) wireValue
	verbatim bool
}

// encodeTrees returns the trees' wire form. A call of any other tree leads into that tree's file.
// Without a function for their values, the trees are from [blueprint.UnmarshalVerbatim].
func encodeTrees(trees []*blueprint.Tree, value func(site, any) wireValue) (all []wireTree) {
	e := encoder{map[*blueprint.Tree]int{}, value, value == nil}
	if e.verbatim {
		e.value = verbatimValue
	}
	for i, tree := range trees {
		e.uids[tree] = i + 1
	}
	for _, tree := range trees {
		wire := wireTree{UID: e.uids[tree], Name: tree.Name, Note: tree.Note, Variables: []wireVariable{}}
		wire.Constants = e.constants(tree, trees[0])
		for i, v := range tree.Variables {
			variable := wireVariable{Name: v.Name, Type: v.Type, Keep: v.Keep, Required: v.Required}
			if v.Initial != nil {
				variable.Initial = new(e.value(site{tree: tree, variable: &tree.Variables[i]}, v.Initial))
			}
			wire.Variables = append(wire.Variables, variable)
		}
		if tree.Root.Kind != "" {
			wire.Root = new(e.node(tree, &tree.Root))
		}
		all = append(all, wire)
	}
	return all
}

func (e encoder) node(tree *blueprint.Tree, n *blueprint.Node) wireNode {
	wire := wireNode{Kind: n.Kind, Name: n.Name, ID: n.ID, Note: n.Note, Ports: []wirePort{}, Children: []wireNode{}}
	if n.Kind == blueprint.KindSubtree {
		if wire.Calls = (&wireCall{Name: n.Name, Target: e.uids[n.Tree]}); n.Tree != nil {
			wire.Calls.Name = n.Tree.Name
		}
		if n.Tree != nil && wire.Calls.Target == 0 {
			wire.Calls.File = n.Tree.Source.File
		}
		if wire.Name == wire.Calls.Name {
			wire.Name = "" // no label
		}
	}
	for _, name := range slices.Sorted(maps.Keys(n.Ports)) {
		wire.Ports = append(wire.Ports, wirePort{name, e.value(site{tree: tree, node: n, port: name}, n.Ports[name])})
	}
	for i := range n.Children {
		wire.Children = append(wire.Children, e.node(tree, &n.Children[i]))
	}
	return wire
}

// treesOfFile returns a tree and the other trees of its file.
func treesOfFile(main *blueprint.Tree) []*blueprint.Tree {
	return append([]*blueprint.Tree{main}, main.Subtrees...)
}

// treesWithCallees adds all that those call, each once.
func treesWithCallees(main *blueprint.Tree) (trees []*blueprint.Tree) {
	met := map[*blueprint.Tree]bool{nil: true}
	meet := func(tree *blueprint.Tree) {
		if !met[tree] {
			met[tree], trees = true, append(trees, tree)
		}
	}
	for _, tree := range treesOfFile(main) {
		meet(tree)
	}
	for i := 0; i < len(trees); i++ {
		for n := range trees[i].Nodes() {
			meet(n.Tree)
		}
	}
	return trees
}
