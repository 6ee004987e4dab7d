package bttask

import (
	"encoding/json"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/snapshot"
)

// Version is a tree as it is from one reload to the next. It never changes, and can be compared with ==.
// A node's ID holds within one version: a reload may give it to another node.
type Version struct{ tree *exec.Tree }

// Version returns the one that the tree's agents run now.
func (t *Tree) Version() Version { return Version{t.current()} }

// Blueprint returns the plugin's copy of what the version was compiled from. Do not change it.
func (v Version) Blueprint() *blueprint.Tree { return v.tree.Blueprint() }

// Node returns the node with an ID, subtrees included, or nil. Do not change it.
func (v Version) Node(id string) *blueprint.Node {
	if i, found := v.tree.ByID[id]; found {
		return v.tree.Info[i].Source
	}
	return nil
}

// Len returns the number of its nodes, subtrees included.
func (v Version) Len() int { return len(v.tree.Info) }

// Index returns the number of the node with an ID: from 0, parents first, as in [Census.Of]. It fits 16 bits,
// is the Node of a components.TaskTree, and is the same wherever this release compiles the same blueprint.
func (v Version) Index(id string) (index int, found bool) {
	i, found := v.tree.ByID[id]
	return int(i), found
}

// ID undoes [Version.Index]. It returns "" if no node has the index.
func (v Version) ID(index int) string {
	if index < 0 || index >= v.Len() {
		return ""
	}
	return v.tree.Info[index].ID
}

// Outline returns what [Version.Follow] needs to know of this version, in this process or another.
func (v Version) Outline() json.RawMessage { return snapshot.Outline(v.tree) }

// Follow maps the node IDs of an outlined version to those of this one, as [Plugin.Reload]
// matches nodes. It leaves out a node that is gone, or that could be any of several.
func (v Version) Follow(outline []byte) (map[string]string, error) {
	return snapshot.Follow(outline, v.tree)
}
