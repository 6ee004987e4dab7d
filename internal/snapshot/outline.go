package snapshot

import (
	"errors"
	"fmt"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
)

// outline is as much of a tree as it takes to fit its agents to an edited one.
type outline struct {
	Name string `json:"name"`
	// Nodes are in preorder, and the rest of the file names them by index. So too with variables.
	Nodes     []outlineNode     `json:"nodes"`
	Variables []outlineVariable `json:"variables,omitempty"`
	// lacksPorts: it is of format 1.
	lacksPorts bool
}

type outlineNode struct {
	ID string `json:"id"`
	// Own: the ID was given to the node, and does not come from its place.
	Own  bool           `json:"own,omitempty"`
	Kind blueprint.Kind `json:"kind"`
	Name string         `json:"name,omitempty"`
	// Ports is a digest of what they were given.
	Ports uint32 `json:"ports,omitempty"`
	// Parent takes the node's result. It is -1 for the root.
	Parent int `json:"parent"`
}

// localID leaves out the calls that the node is in.
func (n *outlineNode) localID() string { return n.ID[strings.LastIndexByte(n.ID, '/')+1:] }

type outlineVariable struct {
	ID   string `json:"id"`
	Type string `json:"type"`
	// Use is the first operand that is bound to it. By that it is known if it is renamed.
	Use *use `json:"use,omitempty"`
}

type use struct {
	Node    int `json:"node"`
	Operand int `json:"operand"`
}

func outlineOf(tree *exec.Tree) outline {
	o, uses, digests := outline{Name: tree.Blueprint().Name}, map[*program.Variable]*use{}, tree.Digests()
	for i, info := range tree.Info {
		o.Nodes = append(o.Nodes, outlineNode{
			ID: info.ID, Own: info.Source.ID != "", Kind: info.Kind, Name: info.Source.Name, Ports: digests[i], Parent: int(tree.Insts[i].Parent),
		})
		for k, operand := range tree.Operands[i] {
			if v := operand.Variable; v != nil && uses[v] == nil {
				uses[v] = &use{i, k}
			}
		}
	}
	for _, v := range tree.Variables {
		o.Variables = append(o.Variables, outlineVariable{v.ID, v.Type.String(), uses[v]})
	}
	return o
}

// check refuses an outline that no tree has.
func (o *outline) check() error {
	if len(o.Nodes) == 0 || len(o.Nodes) > grammar.MaxNodes || len(o.Variables) > grammar.MaxNodes {
		return errors.New("its outline has no nodes, or too many")
	}
	depths := make([]int, len(o.Nodes))
	for old, n := range o.Nodes {
		if n.Parent >= old || n.Parent < min(old-1, 0) {
			return fmt.Errorf("node %.100q is listed before its parent", n.ID)
		}
		if _, known := grammar.Of(n.Kind); !known {
			return fmt.Errorf("node %.100q is of the unknown kind %.100q", n.ID, n.Kind)
		}
		if depths[old] = depths[max(n.Parent, 0)] + 1; depths[old] > grammar.MaxDepth {
			return errors.New("its outline is too deep")
		}
	}
	return nil
}
