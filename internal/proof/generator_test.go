package proof

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"pgregory.net/rapid"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// generator draws valid trees with nodes of every kind. In each list of choices
// the simplest comes first, which is where rapid shrinks to.
type generator struct {
	*rapid.T
	tags int
	// options are those of every plugin in one case, which so runs in any mode.
	options []bttask.PluginOption
	// leafOptions are those of its tasks and scopes.
	leafOptions []bttask.LeafOption
	// callees are the subtrees so far, apart for those that take no time.
	callees map[bool][]*bp.Tree
	// jobs are the trees that run nodes name.
	jobs []*bp.Tree
}

func newGenerator(t *rapid.T) *generator {
	g := &generator{T: t, callees: map[bool][]*bp.Tree{}, options: []bttask.PluginOption{bttask.Rate(rate), bttask.OnProblem(func(error) {})}}
	g.leafOptions = []bttask.LeafOption{bttask.Persistent()}
	for _, option := range []bttask.PluginOption{bttask.Merged(), bttask.Detached(), bttask.Shuffled()} {
		if g.pick(2) == 1 {
			g.options = append(g.options, option)
		}
	}
	return g
}

// pick is even, where rapid's own integers favour the small ones.
func (g *generator) pick(n int) int {
	draw := rapid.Uint64().Draw(g.T, "pick")
	if draw == 0 { // the end of shrinking
		return 0
	}
	return int(mix(draw+uint64(n)*golden) % uint64(n))
}

func oneOf[T any](g *generator, choices ...T) T { return choices[g.pick(len(choices))] }

func (g *generator) tree(name string) *bp.Tree {
	root := g.node(oneOf(g, 1, 2, 3, 4, 4, 5, 5, 6), false)
	if g.pick(3) > 0 {
		root = bp.Forever(root)
	}
	return bp.NewTree(name, root, bp.Var("a", 1), bp.Var("b", 2))
}

func (g *generator) key() bp.Key { return oneOf[bp.Key](g, "a", "b", "a", "Body.Mood", "Purse.Coins") }

func (g *generator) formula(of map[string]formula) string {
	return oneOf(g, slices.Sorted(maps.Keys(of))...)
}

// value is one that a port can read.
func (g *generator) value() any {
	return oneOf[any](g, g.key(), g.key(), bp.Expression(g.formula(numbers)))
}

func (g *generator) duration() time.Duration {
	return oneOf(g, step, 0, 2*step, 5*step/2, 4*step, 9*step)
}

// maybe gives a node one of its optional ports, one time in three.
func (g *generator) maybe(n bp.Node, port string, value any) bp.Node {
	if g.pick(3) == 2 {
		return n.Set(port, value)
	}
	return n
}

func (g *generator) every(n bp.Node) bp.Node { return g.maybe(n, "every", g.duration()) }

func (g *generator) tagged(name string) bp.Node {
	g.tags++
	return g.maybe(bp.Leaf(name).Set("tag", g.tags), "in", g.value())
}

func (g *generator) ported(name string) bp.Node { return g.maybe(g.tagged(name), "out", g.key()) }

func (g *generator) event() bp.Node {
	event := bp.Event(oneOf(g, eventNames...))
	if event.Name == withData {
		return g.maybe(event, "out", g.key())
	}
	return event
}

// hold often has the inputs of another.
func (g *generator) hold(child bp.Node) bp.Node {
	scope := g.ported("Hold").Over(child)
	return oneOf(g, scope, scope.Set("tag", 2), scope.Set("tag", 2), scope.Set("tag", 1))
}

func (g *generator) leaf(instant bool) bp.Node {
	if !instant && g.pick(3) < 2 {
		switch g.pick(10) {
		case 0:
			return bp.Wait(g.duration())
		case 1:
			return oneOf(g, bp.Idle(), bp.WaitBetween(step, 4*step))
		case 2:
			return bp.Leaf("Nap")
		case 3:
			return bp.WaitUntil(oneOf(g, g.leaf(true), g.event()))
		}
		task := g.ported(oneOf(g, "Walk", "Talk", "Walk", "Talk", "Errand", "Chore"))
		return oneOf(g, task, task, task, task.Set("in", bp.Live(g.formula(numbers))))
	}
	switch g.pick(13) {
	case 10:
		return bp.Expr(g.formula(questions))
	case 0:
		return oneOf(g, bp.Succeed(), bp.Fail(), bp.Chance(0.6), bp.Raise("bell"), bp.Raise(withData).Set("out", oneOf[any](g, 2, g.key())))
	case 1, 2:
		return g.event()
	case 3:
		return bp.Compare(g.key(), oneOf(g, "==", "!=", "<", "<=", ">", ">="), oneOf[any](g, 1, 2, g.key()))
	case 4:
		return bp.Assign(g.key(), oneOf(g, 0, 3, g.value()))
	case 5, 6:
		return g.ported("Do")
	case 7:
		return g.ported(oneOf(g, "Is", "Ring", "Ring", "Quit"))
	case 8, 9:
		return oneOf(g, bp.Leaf("Sunny"), bp.Leaf("Rich"))
	}
	return g.tagged("Is")
}

func (g *generator) node(depth int, instant bool) bp.Node {
	if depth <= 0 || g.pick(4*depth) == 0 {
		return g.leaf(instant)
	}
	// Any child may be uninterruptible, since that matters only below certain nodes.
	one := func() bp.Node {
		child := g.node(depth-1, instant)
		if g.pick(7) == 6 {
			return bp.Uninterruptible(child)
		}
		return child
	}
	test := func() bp.Node {
		if g.pick(3) == 2 {
			return oneOf(g, g.event(), g.event(), bp.Invert(g.event()), oneOf(g, bp.Sequence, bp.Selector)(g.event(), g.leaf(true)))
		}
		return g.node(g.pick(depth+1)/2, true)
	}
	several := func(least, most int, child func() bp.Node) (children []bp.Node) {
		for range least + g.pick(most-least+1) {
			children = append(children, child())
		}
		return children
	}
	some := func() []bp.Node { return several(min(2, 1+g.pick(3)), 3, one) }
	guards := func() []bp.Node {
		return append(several(1, 2, func() bp.Node { return oneOf(g, test, test, one)() }), one())
	}
	kinds := []func() bp.Node{
		func() bp.Node { return oneOf(g, bp.Sequence, bp.Selector)(some()...) },
		func() bp.Node { return oneOf(g, bp.Sequence, bp.ShuffledSequence, bp.ShuffledSelector)(some()...) },
		func() bp.Node { return oneOf(g, bp.Invert, bp.ForceSuccess, bp.ForceFailure)(one()) },
		func() bp.Node {
			return g.maybe(g.maybe(bp.ResumingSequence(some()...), "yield", !instant), "rewind", true)
		},
		func() bp.Node {
			return bp.OnHalt(one(), oneOf(g, bp.Assign(g.key(), g.value()), bp.Sequence(g.tagged("Is"), g.ported("Do"))))
		},
		func() bp.Node { return bp.If(one(), one(), several(0, 1, one)...) },
		func() bp.Node {
			return bp.Random(append(several(0, 2, func() bp.Node {
				return g.maybe(bp.Weighted(float64(g.pick(3)), one()), "weight", g.key())
			}), one())...)
		},
		func() bp.Node {
			utility := bp.Utility(several(1, 3, func() bp.Node {
				return bp.Scored(oneOf(g, g.tagged("Worth"), g.tagged("Worth"), bp.Expr(g.formula(numbers))), one())
			})...)
			return g.every(g.maybe(utility, "margin", float64(g.pick(3))))
		},
		func() bp.Node { return g.every(bp.ReactiveSequence(guards()...)) },
		func() bp.Node { return g.every(bp.ReactiveSelector(guards()...)) },
		func() bp.Node {
			reaction := func() bp.Node {
				return oneOf(g, bp.Sequence(test(), g.hold(one())), g.hold(bp.Sequence(test(), one())), bp.Sequence(g.event(), one()))
			}
			return g.maybe(bp.ReactiveSelector(append(several(1, 2, reaction), g.hold(one()))...), "restart", true)
		},
		func() bp.Node { return g.every(bp.While(test(), one())) },
		func() bp.Node { return g.every(bp.ReactiveIf(test(), one(), several(0, 1, one)...)) },
		func() bp.Node { return g.parallel(some()) },
		func() bp.Node { return g.parallel(several(2, 3, one)) },
		func() bp.Node { return oneOf(g, bp.Timeout, bp.TimeBox)(g.duration(), one()) },
		func() bp.Node { return oneOf(g, bp.Repeat, bp.Retry)(g.pick(4), one()).Set("eager", true) },
		func() bp.Node { return g.quota(bp.Cooldown(g.duration(), one()), one) },
		func() bp.Node {
			limit := g.maybe(g.maybe(bp.Limit(g.pick(4), one()), "then", oneOf(g, "success", "last")), "count", g.key())
			return g.quota(g.maybe(limit, "key", g.key()), one)
		},
		func() bp.Node {
			cases := several(1, 3, func() bp.Node { return bp.Case(0, one()) })
			for i := range cases {
				cases[i] = cases[i].Set("case", oneOf[any](g, i, i, g.key()))
			}
			return g.every(g.maybe(bp.Switch(g.value(), append(cases, several(0, 1, one)...)...), "reactive", true))
		},
		func() bp.Node {
			return g.maybe(bp.ForEach([]int{2, 0, 3}[:g.pick(4)], g.key(), one()), "index", g.key())
		},
		func() bp.Node { return g.hold(one()) },
		func() bp.Node { return g.call(instant, one) },
	}
	if !instant {
		kinds = append(kinds,
			func() bp.Node {
				return g.maybe(g.maybe(bp.Repeat(g.pick(5)-1, one()), "yield", true), "count", g.key())
			},
			func() bp.Node { return oneOf(g, bp.Forever(one()), bp.Retry(g.pick(5)-1, one())) },
			func() bp.Node { return oneOf(g, bp.UntilFailure, bp.UntilSuccess)(some()...) },
			func() bp.Node { // a verdict that is held up, by a branch that then ends or goes on
				held := bp.Uninterruptible(g.ported("Walk"))
				return oneOf(g, bp.Race, bp.Parallel)(one(), oneOf(g, held, bp.Sequence(held, g.leaf(false))), g.leaf(false))
			},
			func() bp.Node { // branches that would hold off whatever is above them for ever
				return bp.Parallel(several(2, 2, func() bp.Node { return bp.Forever(bp.Uninterruptible(g.leaf(false))) })...)
			},
			func() bp.Node { // a task that may lose its input between its entry and its start
				return bp.Parallel(g.ported(oneOf(g, "Walk", "Errand", "Chore")).Set("in", bp.Expression("3 % b")), bp.Assign("b", g.value()))
			},
			func() bp.Node { return bp.Delay(g.duration(), one()) },
			func() bp.Node { return g.every(bp.WaitUntil(test())) },
			func() bp.Node { return g.ported(oneOf(g, "Pick", "Rota")).Over(some()...) },
			func() bp.Node { return g.machine(one, test) },
			func() bp.Node { return g.machine(one, test) },
			func() bp.Node { return g.run(one) },
			func() bp.Node { return g.run(one) },
		)
	}
	return oneOf(g, kinds...)()
}

// quota often gives a cooldown or a limit a neighbour that resets it.
func (g *generator) quota(n bp.Node, other func() bp.Node) bp.Node {
	if n = g.maybe(n, "onSuccess", true); g.pick(3) < 2 {
		return n
	}
	g.tags++
	id := fmt.Sprint("quota", g.tags)
	return oneOf(g, bp.Sequence, bp.Selector, bp.Parallel)(n.WithID(id), bp.Sequence(other(), bp.Reset(id)))
}

// run chooses between a new tree and one that is older, or unknown.
func (g *generator) run(body func() bp.Node) bp.Node {
	root := body()
	g.jobs = append(g.jobs, bp.NewTree(fmt.Sprint("job", len(g.jobs)), root, bp.Var("a", 3), bp.Var("b", 0)))
	name := bp.Expression(fmt.Sprintf(`cond(a&1 == 1, "job%d", "job%d")`, len(g.jobs)-1, g.pick(len(g.jobs)+1)-1))
	return g.maybe(g.maybe(bp.Run("").Set("run", name), "a", 2), "a", g.key())
}

func (g *generator) parallel(children []bp.Node) bp.Node {
	threshold := func() any { return oneOf[any](g, 1, len(children), (len(children)+1)/2, g.key()) }
	n := g.maybe(bp.Parallel(children...), "join", true)
	return g.maybe(g.maybe(n, "successes", threshold()), "failures", threshold())
}

func (g *generator) call(instant bool, body func() bp.Node) bp.Node {
	if len(g.callees[instant]) == 0 || g.pick(3) > 0 {
		root, kept := body(), bp.Var("b", 0)
		kept.Keep = g.pick(2) == 1
		g.tags++
		g.callees[instant] = append(g.callees[instant], bp.NewTree(fmt.Sprint("sub", g.tags), root, bp.Var("a", 2), kept))
	}
	callee := g.callees[instant][len(g.callees[instant])-1]
	return g.maybe(g.maybe(bp.Call(callee), "a", 3), "a", g.key())
}

func (g *generator) machine(body, test func() bp.Node) bp.Node {
	states := []string{"s", "t", "u"}[:1+g.pick(3)]
	target := func() string { return oneOf(g, oneOf(g, states...), oneOf(g, states...), "end") }
	edges := func(on ...bp.Outcome) (edges []bp.Node) {
		for range g.pick(3) {
			edge := bp.On(oneOf(g, on...), target())
			switch g.pick(4) {
			case 1:
				edge = edge.If(test())
			case 2, 3:
				edge = g.maybe(bp.When(test(), target()), "restart", true)
			}
			edges = append(edges, g.maybe(edge, "after", g.duration()))
		}
		return edges
	}
	var children []bp.Node
	for _, name := range states {
		children = append(children, bp.State(name, body(), edges(success, failure)...))
	}
	children = append(children, edges(success, odd, stuck, bp.AnyOutcome)...)
	machine := bp.Machine(append(children, bp.On(bp.AnyOutcome, target()), bp.Final("end", oneOf(g, outcomes...)))...)
	return g.every(g.maybe(machine, "history", true))
}
