package inspector

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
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

// version is one that a tree of the game has or had.
type version struct {
	bttask.Version
	tree *bttask.Tree
	// key is taken once, since what a literal points to may change with every frame.
	key   string
	spots map[string]*wireSpot
	// inMachine holds the machines' own children.
	inMachine map[*blueprint.Node]bool
	// alignedKey is the version that was last aligned with this one, and alignedIDs the result.
	alignedKey string
	alignedIDs map[string]string
}

func newVersion(tree *bttask.Tree, v bttask.Version) *version {
	inMachine := map[*blueprint.Node]bool{}
	for _, each := range v.Blueprint().Trees() {
		for n := range each.Nodes() {
			for i := 0; n.Kind == blueprint.KindMachine && i < len(n.Children); i++ {
				inMachine[&n.Children[i]] = true
			}
		}
	}
	return &version{Version: v, tree: tree, key: keyOf(v.Blueprint()), spots: map[string]*wireSpot{}, inMachine: inMachine}
}

func (v *version) isCurrent() bool { return v.tree.Version() == v.Version }

// idsSince maps the node IDs of an older version to this one's. Without a sound outline, it has none.
func (v *version) idsSince(key string, outline func() json.RawMessage) map[string]string {
	if key != v.alignedKey || v.alignedIDs == nil {
		v.alignedKey = key
		v.alignedIDs, _ = v.Follow(outline())
	}
	return v.alignedIDs
}

// spot returns the node with an ID, or nil.
func (v *version) spot(id string) *wireSpot {
	if n := v.Node(id); n != nil && v.spots[id] == nil {
		v.spots[id] = &wireSpot{v.tree.Name(), v.key, id, titleNode(n), v.inMachine[n]}
	}
	return v.spots[id]
}

// titleNode returns as much of a node as page/model/label.js needs for its title.
func titleNode(n *blueprint.Node) *wireNode {
	wire := &wireNode{Kind: n.Kind, Name: n.Name, Ports: []wirePort{}, Children: []wireNode{}}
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

// versions holds the current version of each tree that has been asked about, and at times the one before.
type versions map[bttask.Version]*version

func (all versions) current(tree *bttask.Tree) *version { return all.get(tree, tree.Version()) }

func (all versions) get(tree *bttask.Tree, v bttask.Version) *version {
	if all[v] == nil {
		maps.DeleteFunc(all, func(_ bttask.Version, old *version) bool { return old.tree == tree && !old.isCurrent() })
		all[v] = newVersion(tree, v)
	}
	return all[v]
}
