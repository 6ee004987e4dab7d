package inspector

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/recording"
	snapshots "github.com/archebt/arche-bt/internal/snapshot"
)

// longestTitleValue keeps a large literal out of every step.
const longestTitleValue = 200

// keyOf returns a digest of all in a tree and its callees that bears on what agents do, and on what its nodes are called.
// So trees with one key give each node the same ID, in whichever process, file or page they are.
func keyOf(main *blueprint.Tree) string {
	keys := map[*blueprint.Tree]string{nil: ""}
	var key func(*blueprint.Tree) string
	key = func(tree *blueprint.Tree) string {
		if _, met := keys[tree]; !met {
			keys[tree] = "" // ends a cycle
			text := []byte((&blueprint.Tree{Name: tree.Name, Variables: tree.Variables}).String())
			for n := range tree.Nodes() {
				text = fmt.Appendf(text, "%s %q %d %s\n", n, n.ID, len(n.Children), key(n.Tree))
			}
			keys[tree] = digest(text)
		}
		return keys[tree]
	}
	return key(main)
}

// version is one that a tree has or had, in the game or in a file.
type version struct {
	*recording.Tree
	// key is taken once, since what a literal points to may change with every frame.
	key string
	// spots are parallel to the nodes, and are made when they are first needed.
	spots []*wireSpot
	// inMachine holds the machines' own children.
	inMachine map[*blueprint.Node]bool
	// alignedKey is the version that was last aligned with this one, and alignedIDs the result.
	alignedKey string
	alignedIDs map[string]string
}

func newVersion(tree *recording.Tree) *version {
	inMachine := map[*blueprint.Node]bool{}
	for _, each := range tree.Blueprint.Trees() {
		for n := range each.Nodes() {
			for i := 0; n.Kind == blueprint.KindMachine && i < len(n.Children); i++ {
				inMachine[&n.Children[i]] = true
			}
		}
	}
	return &version{Tree: tree, key: keyOf(tree.Blueprint), spots: make([]*wireSpot, len(tree.Nodes)), inMachine: inMachine}
}

// spotAt returns a node, or nil for none.
func (v *version) spotAt(i program.Index) *wireSpot {
	if i == program.None {
		return nil
	}
	if n := &v.Nodes[i]; v.spots[i] == nil {
		v.spots[i] = &wireSpot{v.Name(), v.key, n.ID, titleNode(n.Source), v.inMachine[n.Source]}
	}
	return v.spots[i]
}

// The rest is for the game's versions only.

// spot returns the node with an ID, or nil.
func (v *version) spot(id string) *wireSpot {
	if i, found := v.Compiled.ByID[id]; found {
		return v.spotAt(i)
	}
	return nil
}

func (v *version) outline() json.RawMessage { return snapshots.Outline(v.Compiled) }

// idsSince maps the node IDs of an older version to this one's. Without a sound outline, it has none.
func (v *version) idsSince(key string, outline func() json.RawMessage) map[string]string {
	if key != v.alignedKey || v.alignedIDs == nil {
		v.alignedKey = key
		v.alignedIDs, _ = snapshots.Follow(outline(), v.Compiled)
	}
	return v.alignedIDs
}

// titleNode returns as much of a node as page/model/label.js needs for its title.
func titleNode(n *blueprint.Node) *wireNode {
	wire := &wireNode{Kind: n.Kind, Name: n.Name, ID: n.ID, Ports: []wirePort{}, Children: []wireNode{}}
	if n.Tree != nil {
		wire.Calls = &wireCall{Name: n.Tree.Name}
	}
	if n.Kind == blueprint.KindEdge && len(n.Children) > 0 {
		wire.Children = append(wire.Children, *titleNode(&n.Children[0]))
	}
	for _, name := range slices.Sorted(maps.Keys(n.Ports)) {
		value := wireValue{JSON: literalJSON(n.Ports[name])}
		if key, isKey := n.Ports[name].(blueprint.Key); isKey {
			value = wireValue{Key: new(string(key))}
		} else if len(value.JSON) > longestTitleValue {
			value.JSON = `"…"`
		}
		wire.Ports = append(wire.Ports, wirePort{name, value})
	}
	return wire
}

// versions holds those of the game's that have been asked about, until they are neither run nor recorded.
type versions struct {
	engine *engine.Behaviours
	known  map[*exec.Tree]*version
}

func (all versions) current(tree *bttask.Tree) *version {
	return all.get(all.engine.TreeNamed(tree.Name()))
}

// latest returns the version that has replaced one, or else that one.
func (all versions) latest(v *version) *version { return all.get(all.engine.Tree(v.Compiled.Index)) }

func (all versions) get(tree *exec.Tree) *version {
	if all.known[tree] == nil {
		all.prune()
		all.known[tree] = newVersion(recording.Describe(tree))
	}
	return all.known[tree]
}

func (all versions) prune() {
	isRecorded := map[*exec.Tree]bool{}
	if ring := all.engine.Ring(); ring != nil {
		for tree := range ring.Trees(all.engine.Agents().Clock().Read()) {
			isRecorded[tree] = true
		}
	}
	maps.DeleteFunc(all.known, func(tree *exec.Tree, _ *version) bool {
		return tree != all.engine.Tree(tree.Index) && !isRecorded[tree]
	})
}
