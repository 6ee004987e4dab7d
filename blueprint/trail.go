package blueprint

import (
	"cmp"
	"strconv"

	"github.com/archebt/arche-bt/internal/base/excerpt"
	"github.com/archebt/arche-bt/internal/base/jsonfile"
)

// trail is the way from a tree to the node being read or written, and the
// problems met so far.
type trail struct {
	tree     *Tree
	steps    []step
	problems Problems
}

type step struct {
	node            *Node
	place, siblings int
}

func (t *trail) enter(n *Node, place, siblings int) {
	t.steps = append(t.steps, step{n, place, siblings})
}

func (t *trail) leave() { t.steps = t.steps[:len(t.steps)-1] }

// isFull reports whether no further problem will be listed.
func (t *trail) isFull() bool { return len(t.problems) > jsonfile.MaxProblems }

// report adds a problem about the current node, with the ID and path that compiling would give.
func (t *trail) report(at Source, message string) {
	if len(t.problems) == jsonfile.MaxProblems {
		t.problems = append(t.problems, Problem{Source: at, Message: jsonfile.TooManyProblems})
	}
	if t.isFull() {
		return
	}
	problem := Problem{Source: at, Message: excerpt.Of(message, longestMessage)}
	var path, id []string
	if t.tree != nil && t.tree.Name != "" {
		problem.Tree, path = t.tree.Name, []string{t.tree.Name}
	}
	for _, s := range t.steps {
		label, place := excerpt.Of(cmp.Or(s.node.Name, string(s.node.Kind), "?"), longestPlace), strconv.Itoa(s.place)
		if s.node.Kind == KindState || s.node.Kind == KindFinal {
			place = s.node.Name
		} else if s.siblings > 1 {
			label += "[" + place + "]"
		}
		if s.node.ID != "" || id == nil {
			id = []string{cmp.Or(s.node.ID, "root")}
		} else {
			id = append(id, place)
		}
		path = append(path, label)
	}
	const longestID = 2000 // above the place of the deepest node
	problem.Node, problem.Path = excerpt.Join(id, ".", longestID), excerpt.Join(path, "/", longestPlace)
	t.problems = append(t.problems, problem)
}

// reportAt adds a problem about a node of a tree that is complete.
func (t *trail) reportAt(tree *Tree, target *Node, message string) {
	var search func(n *Node, place, siblings int)
	search = func(n *Node, place, siblings int) {
		t.enter(n, place, siblings)
		if n == target {
			t.report(n.Source, message)
		}
		for i := range n.Children {
			search(&n.Children[i], i, len(n.Children))
		}
		t.leave()
	}
	t.tree = tree
	search(&tree.Root, 0, 1)
}

// refuseCycles reports the first cycle of calls that the trees of some files lead to.
func (t *trail) refuseCycles(mains ...*Tree) {
	var open []string
	const done = -1
	places := map[*Tree]int{} // in open, or done
	var isSound func(tree *Tree) bool
	isSound = func(tree *Tree) bool {
		places[tree], open = len(open), append(open, tree.Name)
		for n := range tree.Nodes() {
			switch place, seen := places[n.Tree]; {
			case n.Tree == nil || place == done:
			case seen:
				cycle := excerpt.Join(append(open[place:], n.Tree.Name), " -> ", longestPlace)
				t.reportAt(tree, n, "subtrees call each other in a cycle: "+cycle)
				return false
			case !isSound(n.Tree):
				return false
			}
		}
		places[tree], open = done, open[:len(open)-1]
		return true
	}
	for _, main := range mains {
		for _, tree := range append([]*Tree{main}, main.Subtrees...) {
			if tree != nil && places[tree] != done && !isSound(tree) {
				return
			}
		}
	}
}
