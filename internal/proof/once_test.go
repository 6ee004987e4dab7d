package proof

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
)

// In these trees no node has an ID, nothing fails and nothing loops. So each action and job is to be done exactly once.

func (g *generator) chore() bp.Node {
	g.tags++
	label := fmt.Sprint("e", g.tags)
	return oneOf(g, say(label), job(label, 1+g.pick(3)).WithID(""))
}

func (g *generator) chores(depth int) bp.Node {
	if depth == 0 || g.pick(4) == 0 {
		return g.chore()
	}
	children := []bp.Node{g.chores(depth - 1)}
	for range g.pick(4) {
		children = append(children, g.chores(depth-1))
	}
	return g.over(children...)
}

// over returns a node that runs all its children.
func (g *generator) over(children ...bp.Node) bp.Node {
	list := oneOf(g, bp.Sequence, bp.Sequence, bp.Sequence, bp.Sequence, bp.Parallel, bp.ShuffledSequence, bp.ResumingSequence)(children...)
	g.tags++
	switch g.pick(16) {
	case 10:
		return bp.Timeout(1000*step, list)
	case 11:
		return bp.ForceSuccess(list)
	case 12:
		return bp.Uninterruptible(list)
	case 13:
		return hold(fmt.Sprint("h", g.tags), list).WithID("")
	case 14:
		return bp.Call(bp.NewTree(fmt.Sprint("sub", g.tags), list))
	case 15:
		return bp.If(list, g.chore())
	}
	return list
}

// rearrange inserts, removes, moves, wraps or unwraps a node.
func (g *generator) rearrange(tree *bp.Tree) *bp.Tree {
	tree = cloneTree(tree)
	lists := func() []*bp.Node {
		return slices.DeleteFunc(nodesOf(tree), func(n *bp.Node) bool {
			return !slices.Contains([]bp.Kind{bp.KindSequence, bp.KindParallel, bp.KindShuffledSequence, bp.KindResumingSequence}, n.Kind)
		})
	}
	insert := func(n bp.Node) {
		to := oneOf(g, lists()...)
		to.Children = slices.Insert(to.Children, g.pick(len(to.Children)+1), n)
	}
	from := oneOf(g, lists()...)
	at := g.pick(len(from.Children))
	switch n, how := from.Children[at], g.pick(6); {
	case how == 0:
		insert(g.chores(1))
	case how == 1:
		from.Children[at] = g.over(n)
	case how == 2 && len(n.Children) > 0:
		from.Children = slices.Replace(from.Children, at, at+1, n.Children...)
	case len(from.Children) > 1:
		if from.Children = slices.Delete(from.Children, at, at+1); how > 3 {
			insert(n)
		}
	}
	return tree
}

func choresOf(tree *bp.Tree) (labels []string) {
	for _, n := range nodesOf(tree) {
		if n.Name == "Say" || n.Name == "Job" {
			labels = append(labels, n.Ports["label"].(string))
		}
	}
	return labels
}

func TestAnEditNeitherRepeatsNorSkipsWork(t *testing.T) {
	check(t, 5, func(g *generator) {
		tree := bp.NewTree("clerk", bp.Sequence(g.chores(1+g.pick(3)), g.chores(g.pick(3))))
		open := func() *loggedGame {
			d := newLoggedGameWith(g, g.options...)
			d.ai.MustCompile(tree)
			return d
		}
		d := open()
		agent := d.spawn(d.ai.Trees()[0])
		g.Log(tree)
		// What is new may stand behind the agent, so only the first tree's work is owed.
		owed, log := choresOf(tree), ""
		for range 1 + g.pick(3) {
			log += d.run(1+g.pick(4)) + "|"
			for range 1 + g.pick(2) {
				tree = g.rearrange(tree)
			}
			g.Log("after", log, "it becomes", tree)
			owed = slices.DeleteFunc(owed, func(label string) bool { return !slices.Contains(choresOf(tree), label) })
			if next := open(); g.pick(2) == 1 {
				next.world.LoadEntities(new(d.world.DumpEntities()))
				require.NoError(g, next.ai.Load(d.save()))
				next.ai.Flush()
				d = next
			} else {
				require.NoError(g, d.ai.Reload(tree))
			}
		}
		for _, ended := d.ai.Result(agent); !ended; _, ended = d.ai.Result(agent) {
			require.Less(g, d.ai.Frame(), int64(1000), "the tree does not end")
			log += d.run(1) + "|"
		}
		done := map[string]int{}
		for _, entry := range strings.FieldsFunc(log, func(c rune) bool { return c == ',' || c == '|' }) {
			if words := strings.Fields(entry); words[0] == "say" || words[0] == "end" {
				done[words[1]]++
				require.Equal(g, 1, done[words[1]], "%s is repeated in %s", words[1], log)
			}
		}
		for _, label := range owed {
			require.Equal(g, 1, done[label], "%s is skipped in %s", label, log)
		}
	})
}
