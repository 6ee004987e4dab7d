package snapshot

import (
	"hash/maphash"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
)

// alignment says which node of a new tree each node of an old one has become. It goes by content, as a
// tree diff does, and leaves a node without a partner where more than one would do.
type alignment struct{ old, now side }

type side struct {
	nodes    []outlineNode
	children [][]int
	// content is a hash of a node and all below it, but for the body of a call. partner is -1 for none.
	content []uint64
	partner []int
}

// label is what two nodes must share to be partners.
type label struct {
	kind blueprint.Kind
	name string
}

func (s *side) label(i int) label { return label{s.nodes[i].Kind, s.nodes[i].Name} }
func (s *side) isCall(i int) bool { return s.nodes[i].Kind == blueprint.KindSubtree }

// ownID is empty for a node that has none.
func (s *side) ownID(i int) string {
	if s.nodes[i].Own {
		return s.nodes[i].localID()
	}
	return ""
}

var hashSeed = maphash.MakeSeed()

func newSide(nodes []outlineNode, withPorts bool) side {
	s := side{nodes, make([][]int, len(nodes)), make([]uint64, len(nodes)), slices.Repeat([]int{-1}, len(nodes))}
	for i, n := range nodes[1:] {
		s.children[n.Parent] = append(s.children[n.Parent], i+1)
	}
	for i, n := range slices.Backward(nodes) {
		own := outlineNode{ID: s.ownID(i), Kind: n.Kind, Name: n.Name}
		if withPorts {
			own.Ports = n.Ports
		}
		s.content[i] = maphash.Comparable(hashSeed, own)
		for k := 0; k < len(s.children[i]) && !s.isCall(i); k++ {
			s.content[i] = maphash.Comparable(hashSeed, [2]uint64{s.content[i], s.content[s.children[i][k]]})
		}
	}
	return s
}

func (s *side) all() []int {
	nodes := make([]int, len(s.nodes))
	for i := range nodes {
		nodes[i] = i
	}
	return nodes
}

// body appends a node and those below it in the same tree, in preorder.
func (s *side) body(nodes []int, i int) []int {
	nodes = append(nodes, i)
	for k := 0; k < len(s.children[i]) && !s.isCall(i); k++ {
		nodes = s.body(nodes, s.children[i][k])
	}
	return nodes
}

func align(old, now *outline) *alignment {
	a := &alignment{newSide(old.Nodes, !old.lacksPorts), newSide(now.Nodes, !old.lacksPorts)}
	// A node that is like no other is known wherever it has gone, even into or out of a subtree.
	pairBy(a, a.old.all(), a.now.all(), 1, func(s *side, i int) (uint64, bool) { return s.content[i], true })
	a.tree(0, 0)
	return a
}

// tree aligns the main trees, or the bodies of two calls.
func (a *alignment) tree(oldRoot, newRoot int) {
	old, now := a.old.body(nil, oldRoot), a.now.body(nil, newRoot)
	pairBy(a, old, now, 1, func(s *side, i int) (string, bool) { return s.ownID(i), s.nodes[i].Own })
	pairBy(a, old, now, 1, func(s *side, i int) (uint64, bool) { return s.content[i], true })
	a.parents(old)
	a.pair(oldRoot, newRoot)
	for _, i := range old {
		switch partner := a.old.partner[i]; {
		case partner < 0 || len(a.old.children[i]) == 0 || len(a.now.children[partner]) == 0:
		case a.old.isCall(i):
			a.tree(a.old.children[i][0], a.now.children[partner][0])
		default:
			a.siblings(a.old.children[i], a.now.children[partner])
		}
	}
}

// pair makes partners of two nodes if they can be, and of all below them if those are equal.
func (a *alignment) pair(old, now int) {
	oldID, newID := a.old.ownID(old), a.now.ownID(now)
	if a.old.partner[old] >= 0 || a.now.partner[now] >= 0 || a.old.label(old) != a.now.label(now) || oldID != newID && oldID != "" && newID != "" {
		return
	}
	a.old.partner[old], a.now.partner[now] = now, old
	if a.old.content[old] == a.now.content[now] && !a.old.isCall(old) {
		for k, child := range a.old.children[old] {
			a.pair(child, a.now.children[now][k])
		}
	}
}

// pairBy groups the nodes that have no partner by a key. It pairs in order those
// of each group that has the same size on both sides, and no more than a given one.
func pairBy[Key comparable](a *alignment, old, now []int, most int, key func(*side, int) (_ Key, counts bool)) {
	groups := map[Key]*[2][]int{}
	var inOrder []*[2][]int
	for which, s := range []*side{&a.old, &a.now} {
		for _, i := range [][]int{old, now}[which] {
			if k, counts := key(s, i); counts && s.partner[i] < 0 {
				if groups[k] == nil {
					groups[k] = new([2][]int)
					inOrder = append(inOrder, groups[k])
				}
				groups[k][which] = append(groups[k][which], i)
			}
		}
	}
	for _, group := range inOrder {
		for k := 0; len(group[0]) == len(group[1]) && len(group[0]) <= most && k < len(group[0]); k++ {
			a.pair(group[0][k], group[1][k])
		}
	}
}

// parents pairs a node that has changed with the one that holds most of what its children have become.
func (a *alignment) parents(old []int) {
	// heir is a node's partner, or else that of a descendant.
	heir := map[int]int{}
	for _, i := range slices.Backward(old) {
		votes, best := map[int]int{}, -1
		for _, child := range a.old.children[i] {
			below, has := heir[child]
			if !has {
				continue
			}
			if _, has := heir[i]; !has {
				heir[i] = below
			}
			if candidate := a.above(below, a.old.label(i)); candidate >= 0 {
				if votes[candidate]++; votes[candidate] > votes[best] {
					best = candidate
				}
			}
		}
		if best >= 0 {
			a.pair(i, best)
		}
		if a.old.partner[i] >= 0 {
			heir[i] = a.old.partner[i]
		}
	}
}

// above returns the nearest new ancestor with a label, unless one with a partner, or a call, comes first.
func (a *alignment) above(now int, wanted label) int {
	for now = a.now.nodes[now].Parent; now >= 0 && a.now.partner[now] < 0 && !a.now.isCall(now); now = a.now.nodes[now].Parent {
		if a.now.label(now) == wanted {
			return now
		}
	}
	return -1
}

// siblings pairs the children of two partners: a state by its name, and any other by the paired sibling that it follows or precedes.
func (a *alignment) siblings(old, now []int) {
	if !slices.ContainsFunc(old, func(i int) bool { return a.old.partner[i] < 0 }) {
		return
	}
	type key struct {
		anchor  int
		content uint64
		label
	}
	pairBy(a, old, now, 1, func(s *side, i int) (label, bool) {
		return s.label(i), s.nodes[i].Kind == blueprint.KindState || s.nodes[i].Kind == blueprint.KindFinal
	})
	for _, exact := range []uint64{1, 0} {
		for _, backwards := range []bool{false, true} {
			anchors := a.anchors(old, now, backwards)
			pairBy(a, old, now, len(old), func(s *side, i int) (key, bool) { return key{anchors[s][i], exact * s.content[i], s.label(i)}, true })
		}
		pairBy(a, old, now, len(old), func(s *side, i int) (uint64, bool) { return s.content[i], true })
	}
}

// anchors gives, for each of some siblings, the nearest one before or after it that has stayed among them, as an old node.
func (a *alignment) anchors(old, now []int, backwards bool) map[*side]map[int]int {
	anchors := map[*side]map[int]int{&a.old: {}, &a.now: {}}
	for s, siblings := range map[*side][]int{&a.old: old, &a.now: now} {
		anchor := 0
		for k := range siblings {
			i := siblings[k]
			if backwards {
				i = siblings[len(siblings)-1-k]
			}
			before, after := i, s.partner[i]
			if s == &a.now {
				before, after = after, before
			}
			if s.partner[i] >= 0 && a.old.nodes[before].Parent == a.old.nodes[old[0]].Parent && a.now.nodes[after].Parent == a.now.nodes[now[0]].Parent {
				anchor = before
			}
			anchors[s][i] = anchor
		}
	}
	return anchors
}
