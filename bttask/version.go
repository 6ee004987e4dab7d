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

// Outline returns what [Version.Follow] needs to know of this version, in this process or another.
func (v Version) Outline() json.RawMessage { return snapshot.Outline(v.tree) }

// Follow maps the node IDs of an outlined version to those of this one, as [Plugin.Reload]
// matches nodes. It leaves out a node that is gone, or that could be any of several.
func (v Version) Follow(outline []byte) (map[string]string, error) {
	return snapshot.Follow(outline, v.tree)
}
