package proof

import (
	"fmt"
	"slices"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// Blink ends in its first frame.
type Blink struct{ N int }

// BenchmarkGrowth does each job at one and at ten times a size. Its ns/item should be about the same for both.
func BenchmarkGrowth(b *testing.B) {
	for _, c := range growthCases {
		for _, n := range []int{c.size, 10 * c.size} {
			b.Run(fmt.Sprint(c.name, "/", n), func(b *testing.B) {
				work := c.prepare(b, n)
				for b.Loop() {
					work()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/item")
			})
		}
	}
}

func newBlinkingGame(t require.TestingT) *loggedGame {
	d := newLoggedGameIn(t, new(ecs.NewWorld()))
	bttask.Task(d.ai, "Blink", func(blinks bttask.Running[Blink]) {
		for run := range blinks.All() {
			run.Succeed()
		}
	})
	bttask.Task[Errand](d.ai, "Errand", nil, bttask.OnStart(func(run bttask.Run, _ *Errand) { d.ai.Finish(run.Ticket(), success, nil) }))
	bttask.Score(d.ai, "Luck", func(run bttask.Run) float64 { return run.Rand().Float64() })
	return d
}

var blink = bp.Leaf("Blink")

func times(n int, node bp.Node) []bp.Node { return slices.Repeat([]bp.Node{node}, n) }

func numbered[T any](n int, item func(i int) T) (list []T) {
	for i := range n {
		list = append(list, item(i))
	}
	return list
}

type preparation = func(t require.TestingT, n int) (work func())

// aFrameOf runs a tree that does all its work in each frame.
func aFrameOf(root func(n int) bp.Node) preparation {
	return func(t require.TestingT, n int) func() {
		d := newBlinkingGame(t)
		d.spawn(d.compile(bp.Forever(root(n))))
		return func() { d.ai.Update(d.world) }
	}
}

// aLifeOf compiles a tree, starts and steps an agent, saves and loads it, and reloads the tree with a node before its root.
func aLifeOf(tree func(n int) (bp.Node, []bp.Variable)) preparation {
	return func(t require.TestingT, n int) func() {
		root, variables := tree(n)
		options := numbered(len(variables), func(i int) bttask.StartOption { return bttask.Var(variables[i].Name, 1) })
		return func() {
			d, next := newBlinkingGame(t), newBlinkingGame(t)
			d.spawn(d.compile(bp.Sequence(root), variables...), options...)
			d.run(1)
			next.compile(bp.Sequence(root), variables...)
			require.NoError(t, d.loadInto(next))
			require.NoError(t, next.ai.Reload(bp.NewTree("clerk", bp.Sequence(blink, root), variables...)))
			next.run(1)
		}
	}
}

var growthCases = []struct {
	name    string
	size    int
	prepare preparation
}{
	{"branches", 2900, aFrameOf(func(n int) bp.Node { return bp.Parallel(times(n, blink)...) })},
	{"branches with tickets", 2900, aFrameOf(func(n int) bp.Node { return bp.Parallel(times(n, bp.Leaf("Errand"))...) })},
	{"uninterruptible branches", 1400, aFrameOf(func(n int) bp.Node { return bp.Race(times(n, bp.Uninterruptible(blink))...) })},
	{"children", 2900, aFrameOf(func(n int) bp.Node { return bp.Sequence(times(n, bp.Succeed())...) })},
	{"resuming children", 2900, aFrameOf(func(n int) bp.Node { return bp.ResumingSequence(times(n, bp.Succeed())...) })},
	{"shuffled children", 2900, aFrameOf(func(n int) bp.Node { return bp.ShuffledSequence(times(n, bp.Succeed())...) })},
	{"scored children", 900, aFrameOf(func(n int) bp.Node { return bp.Utility(times(n, bp.Scored(bp.Leaf("Luck"), bp.Fail()))...) })},
	{"calls", 900, aFrameOf(func(n int) bp.Node {
		return bp.Sequence(times(n, bp.Call(bp.NewTree("part", bp.Assign("v", 2), bp.Var("v", 1))))...)
	})},
	{"rescored children", 300, aFrameOf(func(n int) bp.Node {
		return bp.Utility(times(n, bp.Scored(bp.Leaf("Luck"), bp.Fail()))...).Margin(0)
	})},
	{"cases", 900, aFrameOf(func(n int) bp.Node {
		return bp.Switch(bp.Expression("-1"), numbered(n, func(i int) bp.Node { return bp.Case(i, blink) })...)
	})},
	{"listening branches", 600, aFrameOf(func(n int) bp.Node {
		return bp.Sequence(bp.Raise("bell"), bp.Parallel(times(n, bp.WaitUntil(bp.Event("bell")))...))
	})},
	{"looped listening branches", 500, aFrameOf(func(n int) bp.Node {
		return bp.Parallel(append(times(n, bp.Forever(bp.Sequence(bp.WaitUntil(bp.Event("bell")), blink))), bp.Forever(bp.Raise("bell")))...)
	})},
	{"events", 25, func(t require.TestingT, n int) func() {
		d := newBlinkingGame(t)
		horn := bttask.EventOf[blast](d.ai, withData)
		agent := d.spawn(d.compile(bp.Forever(bp.WaitUntil(horn.Node()))))
		return func() {
			for range n {
				horn.Raise(agent, blast{1})
			}
			d.ai.Update(d.world)
		}
	}},
	{"calls at run time", 40, func(t require.TestingT, n int) func() {
		d := newBlinkingGame(t)
		d.ai.MustCompile(bp.NewTree("job", blink))
		d.spawn(d.compile(bp.Forever(bp.Parallel(times(n, bp.Run("").Set("run", "job"))...))))
		return func() { d.ai.Update(d.world) }
	}},
	{"life with branches", 2000, aLifeOf(func(n int) (bp.Node, []bp.Variable) { return bp.Parallel(times(n, job("a", 0).WithID(""))...), nil })},
	{"life with children", 2000, aLifeOf(func(n int) (bp.Node, []bp.Variable) {
		return bp.Sequence(numbered(n, func(i int) bp.Node { return blink.Set("N", i) })...), nil
	})},
	{"life with variables", 2000, aLifeOf(func(n int) (bp.Node, []bp.Variable) {
		return blink, numbered(n, func(i int) bp.Variable { return bp.Var(fmt.Sprint("v", i), i) })
	})},
	{"life with calls", 900, aLifeOf(func(n int) (bp.Node, []bp.Variable) {
		return bp.Parallel(times(n, bp.Call(bp.NewTree("part", blink.Bind("N", "v"), bp.Var("v", 1))))...), nil
	})},
	{"children passed over", 2900, func(t require.TestingT, n int) func() {
		done := numbered(n, func(i int) bp.Node { return say(fmt.Sprint(i)) })
		return func() {
			d := newBlinkingGame(t)
			d.spawn(d.compile(bp.Sequence(append(done, bp.Idle())...)))
			d.run(1)
			require.NoError(t, d.ai.Reload(bp.NewTree("clerk", bp.Sequence(append(done, blink)...))))
			d.run(1)
		}
	}},
	{"trees", 500, func(t require.TestingT, n int) func() {
		trees := numbered(n, func(i int) *bp.Tree {
			return bp.NewTree(fmt.Sprint("tree", i), bp.Timeout(step, blink), bp.Var("v", i))
		})
		return func() {
			d := newBlinkingGame(t)
			for i, tree := range trees {
				if compiled := d.ai.MustCompile(tree); i < 500 { // a reload looks at every agent
					d.spawn(compiled)
				}
			}
			d.run(1)
			for _, tree := range trees {
				require.NoError(t, d.ai.Reload(tree))
			}
			d.save()
		}
	}},
	{"agents in a save", 2000, func(t require.TestingT, n int) func() {
		d, root := newLoggedGame(t), hold("h", bp.Parallel(job("a", 0), bp.Wait(9*step)))
		for tree := d.compile(root, bp.Var("v", 1)); n > 0; n-- {
			d.spawn(tree)
		}
		d.run(1)
		return func() {
			next := d.successor()
			next.compile(root, bp.Var("v", 1))
			require.NoError(t, next.ai.Load(d.save()))
		}
	}},
}
