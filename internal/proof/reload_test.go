package proof

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
)

func (s *stage) reload(trees []*bp.Tree) *stage {
	for _, tree := range trees {
		require.NoError(s.t, s.ai.Reload(tree))
	}
	return s
}

func TestReloadingTheSameTreeChangesNothing(t *testing.T) {
	check(t, 1, func(g *generator) {
		p := g.scenario(allVerbs)
		playTwins(g, p, func(s *stage) *stage { return s.reload(p.trees) }, sameSaves)
	})
}

// Two stages meet the same edits: one by reloading, and one by loading a save.
// The second is also reloaded in every frame, which has every agent stepped.
// So if the first forgets to wake an agent, they differ.
func TestAnEditedTreeIsMetAlikeByReloadAndByLoad(t *testing.T) {
	for name, by := range transfers {
		t.Run(name, func(t *testing.T) {
			check(t, 1, func(g *generator) {
				p := g.scenario(append(slices.Clone(gentleVerbs), dropTask, dropBranch))
				trees := g.withIDs(p.trees)
				g.Log(scenario{trees, p.frames})
				reloaded, loaded := newStage(g, trees, 0), newStage(g, trees, 1)
				for frame, inputs := range p.frames {
					if frame > 0 && g.pick(4) == 3 {
						trees = g.edit(trees)
						g.Log("before frame", frame, "the trees become", scenario{trees: trees})
						reloaded.reload(trees)
						loaded = loaded.moveTo(trees, uint64(frame), by)
						loaded.ai.Flush()
					}
					for _, d := range inputs {
						reloaded.do(d)
						loaded.do(d)
					}
					require.Equal(g, reloaded.update(), loaded.reload(trees).update(), "frame %d", frame)
				}
				reloaded.close()
				loaded.close()
			})
		})
	}
}

// The stage's audit does the checking: hooks stay paired, nothing leaks, and every agent stands somewhere that it can go on from.
func TestAgentsSurviveAnyEdit(t *testing.T) {
	check(t, 1, func(g *generator) {
		p := g.scenario(allVerbs)
		trees := g.withIDs(p.trees)
		g.Log(scenario{trees, p.frames})
		s := newStage(g, trees, 0)
		w := newWitness(s)
		for frame, inputs := range p.frames {
			// An open query holds the orders back, so that they meet the reloads in one batch.
			edit, queued := g.pick(3) == 2, frame > 0 && g.pick(3) == 2
			var orders []input
			for _, d := range inputs {
				if queued && slices.Contains([]verb{start, stop, remove, pause, pace}, d.verb) {
					orders = append(orders, d)
				} else {
					s.do(d)
				}
			}
			if edit {
				trees = g.edit(trees)
				g.Log("before frame", frame, "the trees become", scenario{trees: trees}, "queued:", queued)
				s.inQuery(queued, func() {
					s.reload(trees)
					for _, d := range orders {
						s.do(d)
					}
				})
				w.restartCensus()
			}
			s.update()
			w.compare()
		}
		s.close()
	})
}

// withIDs gives the nodes of some of the trees IDs of their own.
func (g *generator) withIDs(trees []*bp.Tree) (named []*bp.Tree) {
	for _, tree := range trees {
		tree = cloneTree(tree)
		if g.pick(3) < 2 {
			for _, n := range nodesOf(tree) {
				g.tags++
				n.ID = cmp.Or(n.ID, fmt.Sprint("n", g.tags))
			}
		}
		named = append(named, tree)
	}
	return named
}

// edit changes one of the trees in a few places, as a designer might.
func (g *generator) edit(trees []*bp.Tree) []*bp.Tree {
	trees, which := slices.Clone(trees), g.pick(len(trees))
	judge := newStage(g, nil, 0)
	for attempt := range 1 + g.pick(5) {
		tree := cloneTree(trees[which])
		nodes := nodesOf(tree)
		g.change(oneOf(g, nodes...), oneOf(g, nodes...))
		trial := *tree
		trial.Name = fmt.Sprint("trial", attempt)
		if _, err := judge.ai.Compile(&trial); err == nil {
			trees[which] = tree
		}
	}
	return trees
}

func (g *generator) change(n, other *bp.Node) {
	at := g.pick(max(1, len(n.Children)))
	switch choice := g.pick(9); {
	case choice == 0:
		*n = g.node(g.pick(3), false)
	case choice <= 2: // put a new node above it
		if above := cloneNode(g.node(1, false)); len(above.Children) > 0 {
			*oneOf(g, below(&above)[1:]...) = *n
			*n = above
		}
	case choice == 3:
		n.Children = slices.Insert(n.Children, g.pick(len(n.Children)+1), g.node(g.pick(2), false))
	case choice == 4 && !slices.Contains(below(n), other) && !slices.Contains(below(other), n):
		*n, *other = *other, *n
	case choice == 5:
		*n = n.Set(oneOf(g, "duration", "every", "after"), g.duration())
	case len(n.Children) == 0:
	case choice == 6:
		n.Children = slices.Delete(n.Children, at, at+1)
	case choice == 7:
		*n = n.Children[at]
	default: // swap it with a child, which turns their nesting inside out
		parent, child := *n, n.Children[at]
		if len(child.Children) > 0 {
			parent.Children[at], child.Children[0] = child.Children[0], parent
			*n = child
		}
	}
}

func below(n *bp.Node) []*bp.Node {
	nodes := []*bp.Node{n}
	for i := range n.Children {
		nodes = append(nodes, below(&n.Children[i])...)
	}
	if n.Tree != nil {
		nodes = append(nodes, below(&n.Tree.Root)...)
	}
	return nodes
}

func nodesOf(tree *bp.Tree) []*bp.Node { return below(&tree.Root) }

func cloneTree(tree *bp.Tree) *bp.Tree {
	return bp.NewTree(tree.Name, cloneNode(tree.Root), tree.Variables...)
}

func cloneNode(n bp.Node) bp.Node {
	n.Children = slices.Clone(n.Children)
	for i, child := range n.Children {
		n.Children[i] = cloneNode(child)
	}
	if n.Tree != nil {
		n.Tree = cloneTree(n.Tree)
	}
	return n
}
