package snapshot

import (
	"encoding/json"
	"fmt"

	"github.com/archebt/arche-bt/internal/exec"
)

// Outline returns a tree's outline as a save has it.
func Outline(tree *exec.Tree) []byte {
	data, _ := json.Marshal(outlineOf(tree)) // it holds only strings and numbers
	return data
}

// Follow aligns an outline with a tree, and returns the new ID of each old node that survives.
func Follow(data []byte, tree *exec.Tree) (map[string]string, error) {
	var old outline
	err := json.Unmarshal(data, &old)
	if err == nil {
		err = old.check()
	}
	if err != nil {
		return nil, fmt.Errorf("this is not the outline of a tree: %w", err)
	}
	now, ids := outlineOf(tree), map[string]string{}
	for i, partner := range align(&old, &now).old.partner {
		if partner >= 0 {
			ids[old.Nodes[i].ID] = now.Nodes[partner].ID
		}
	}
	return ids, nil
}
