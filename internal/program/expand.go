package program

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/base/suggest"
)

// expandTree appends a copy of a tree, as the root or for the subtree node call.
func (c *compiler) expandTree(tree *blueprint.Tree, call Index) {
	if c.ids[tree] == nil {
		for id := range tree.Walk() {
			c.ids[tree] = append(c.ids[tree], id)
		}
	}
	s := &scope{tree: tree, call: call, ids: c.ids[tree]}
	if call != None {
		s.prefix = c.Info[call].ID + "/"
	}
	c.calls = append(c.calls, s)
	c.expand(&tree.Root, s, call, 0)
	c.declare(s)
}

func (c *compiler) expand(source *blueprint.Node, s *scope, parent Index, place int) {
	i, id := Index(len(c.Insts)), s.ids[0]
	s.ids = s.ids[1:]
	c.Insts = append(c.Insts, Inst{Parent: parent})
	c.Operands, c.Children, c.Edges = append(c.Operands, nil), append(c.Children, nil), append(c.Edges, nil)
	if parent != None {
		c.Children[parent] = append(c.Children[parent], i)
	}
	c.Info = append(c.Info, Info{
		ID: s.prefix + id, LocalID: id, Tree: s.tree, Source: source,
		Kind: source.Kind, Leaf: -1, Parent: parent, Place: place,
	})
	c.scopes = append(c.scopes, s)
	c.identify(i)
	c.classify(i)

	if source.Kind == blueprint.KindSubtree && source.Tree != nil {
		c.expandTree(source.Tree, i)
	}
	for place := range source.Children {
		c.expand(&source.Children[place], s, i, place)
	}
	c.Insts[i].End = Index(len(c.Insts))
}

func (c *compiler) identify(i Index) {
	info := &c.Info[i]
	if strings.Contains(info.Source.ID, "/") {
		c.errorf(i, "ID %q has a slash, which is kept for the IDs of nodes in subtrees", info.Source.ID)
	}
	other, taken := c.ByID[info.ID]
	switch {
	case !taken:
		c.ByID[info.ID] = i
	case info.Source.ID != "" || c.Info[other].Source.ID != "" || c.Info[other].Parent == info.Parent:
		// Else the two are below a pair that has been reported.
		c.errorf(i, "ID %q is already that of %s", info.LocalID, c.Path(other))
	}
}

// classify settles what node i is, and checks that it has the shape and place for that.
func (c *compiler) classify(i Index) {
	source := c.Info[i].Source
	kind, known := grammar.Of(source.Kind)
	switch {
	case source.Kind == "" && source == &c.Info[i].Tree.Root:
		c.errorf(i, "tree %.100q is empty: it needs a node", c.Info[i].Tree.Name)
	case source.Kind == "":
		c.errorf(i, "the node has no kind")
	case !known:
		var all []string
		for _, k := range grammar.Kinds() {
			all = append(all, k.Name)
		}
		c.errorf(i, "there is no kind of node %q%s", source.Kind, suggest.Hint(string(source.Kind), all))
	case kind.Named && source.Name == "":
		c.errorf(i, "a %s needs a name", source.Kind)
	case kind.Registered && c.catalogue != nil:
		c.findLeaf(i)
		kind, _ = grammar.Of(c.Info[i].Kind)
	case source.Kind == blueprint.KindSubtree && source.Tree == nil:
		if _, isCompiled := c.trees[source.Name]; isCompiled || c.catalogue == nil {
			c.become(i, compiledElsewhere)
			return
		}
		all := slices.Collect(maps.Keys(c.trees))
		for _, tree := range c.Info[0].Tree.Subtrees {
			all = append(all, tree.Name)
		}
		c.errorf(i, "there is no tree %q to call%s", source.Name, suggest.Hint(source.Name, all))
	}
	if c.Info[i].Kind == blueprint.KindLeaf && len(source.Children) > 0 {
		c.Info[i].Kind = blueprint.KindControl
	}
	n, t := &c.Insts[i], cmp.Or(kinds[c.Info[i].Kind], unknownKind)
	if c.catalogue == nil && source.Kind == blueprint.KindLeaf && len(source.Children) > 0 {
		t = trustedControl
	}
	c.Info[i].traits, n.Op, n.Flags, n.Result = t, t.op, t.flags, t.result
	if n.Op == OpCondition && c.leaf(i) != nil && c.leaf(i).Failures != nil {
		n.Op = OpAction // its answer is more than a yes or no
	}
	if leaf := c.leaf(i); leaf != nil && leaf.AgentOnly && c.isOnBranch(i) {
		c.errorf(i, "an external task below a parallel runs on a sub-entity, where a plain query would never see it; "+
			"make its system handle branches and register it with OnBranches")
	}
	if known {
		c.checkChildCount(i, kind)
		c.checkPlace(i)
	}
}

// trustedControl is a leaf with children for which there is no catalogue. It may well be instant.
var trustedControl = &traits{op: OpControl, is: HasState | NeedsEntry, ends: asDeclared}

func (c *compiler) isOnBranch(i Index) bool {
	for i != None && c.Insts[i].Op != OpParallel {
		i = c.Info[i].Parent
	}
	return i != None
}

func (c *compiler) findLeaf(i Index) {
	info := &c.Info[i]
	name := info.Source.Name
	index, found := c.leaves[name]
	if !found {
		c.errorf(i, "no leaf %q is registered%s", name, suggest.Key(name, c.leaves))
		return
	}
	leaf := &c.catalogue.Leaves[index]
	if info.Kind != blueprint.KindLeaf && info.Kind != leaf.Kind {
		c.errorf(i, "%q is registered as kind %s, not %s", name, leaf.Kind, info.Kind)
		return
	}
	info.Kind, info.Leaf = leaf.Kind, index
}

// leaf returns the catalogue's entry for node i, or nil.
func (c *compiler) leaf(i Index) *blueprint.LeafInfo {
	if index := c.Info[i].Leaf; index >= 0 {
		return &c.catalogue.Leaves[index]
	}
	return nil
}

func (c *compiler) checkChildCount(i Index, kind grammar.Kind) {
	switch have, least, most := len(c.Info[i].Source.Children), kind.MinChildren, kind.MaxChildren; {
	case least <= have && have <= most:
	case have == 0 && least == 1:
		c.errorf(i, "%s is empty: it needs a child", kind.Name)
	case most == 0:
		c.errorf(i, "%s takes no children, but has %d", kind.Name, have)
	case least == most:
		c.errorf(i, "%s takes exactly %d, but has %d children", kind.Name, least, have)
	default:
		c.errorf(i, "%s takes %d to %d children, but has %d", kind.Name, least, most, have)
	}
}

// checkPlace enforces the kinds that only make sense together.
func (c *compiler) checkPlace(i Index) {
	info := &c.Info[i]
	var parent blueprint.Kind
	if info.Parent != None {
		parent = c.Info[info.Parent].Kind
	}
	var allowed []blueprint.Kind
	switch {
	case parent == blueprint.KindMachine:
		allowed = []blueprint.Kind{blueprint.KindState, blueprint.KindFinal, blueprint.KindEdge}
	case parent == blueprint.KindState && info.Place > 0:
		allowed = []blueprint.Kind{blueprint.KindEdge}
	case parent == blueprint.KindUtility:
		allowed = []blueprint.Kind{blueprint.KindScored}
	case parent == blueprint.KindScored && info.Place == 0:
		allowed = []blueprint.Kind{blueprint.KindScore, blueprint.KindLeaf, blueprint.KindExpr}
	}
	home := info.traits.home
	switch {
	case slices.Contains(allowed, info.Kind):
	case allowed != nil:
		c.errorf(i, "%s expects a node of kind %s here, not %s", parent, allowed[0], info.Kind)
	case info.Kind == blueprint.KindWeighted && parent == blueprint.KindRandom, info.Kind == blueprint.KindCase && parent == blueprint.KindSwitch:
	case home != "":
		c.errorf(i, "%s belongs %s", info.Kind, home)
	}
}
