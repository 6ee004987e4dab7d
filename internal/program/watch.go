package program

import "slices"

// maxTests bounds a flat list of guards, which would otherwise grow with the
// square of a reactive node's children. Beyond it, the walker reads the nodes.
const maxTests = 32

// vigil is what a cursor must attend to because of the nodes above it.
type vigil struct {
	watches []Watch
	timers  []int32
	tests   []Test
	guarded bool
	// tangled: the tests do not stand for all the guards.
	tangled bool
}

// planWatches tells each node which ancestors can halt it, so that the walker
// pays nothing for the depth of a tree while a task runs.
func (c *compiler) planWatches() { c.plan(0, vigil{}) }

func (c *compiler) plan(i Index, above vigil) {
	n := &c.Nodes[i]
	here := above
	switch {
	case n.Op == OpWaitUntil:
		c.addGuard(&here, i, func() bool { return c.flatten(&here, i+1, false) })
	case n.Op == OpWait || n.Op == OpDelay || n.Op == OpEdge && n.Amount != nil:
		here.timers = appendNew(here.timers, n.Memory+Deadline)
	}
	n.Watches, n.Timers, n.Guarded = here.watches, here.timers, here.guarded
	if !here.tangled && n.Op != OpParallel && n.Shield == None {
		n.Tests = here.tests
	}

	for child := range c.Children(i) {
		var below vigil
		switch {
		case n.Op == OpParallel:
			below = vigil{tangled: true}
		case n.Op == OpState && c.Nodes[child].Op == OpEdge:
			continue // planned by the machine: a cursor on an edge has left the state
		case n.Op == OpMachine:
			for _, edge := range c.Nodes[child].Edges {
				c.plan(edge, c.watched(above, i, edge))
			}
			fallthrough
		default:
			below = c.watched(above, i, child)
		}
		c.plan(child, below)
	}
}

// watched returns the vigil of a cursor in child, given that of its parent i.
func (c *compiler) watched(v vigil, i, child Index) vigil {
	n := &c.Nodes[i]
	switch {
	case n.Op == OpTimeout:
		v.timers = appendNew(v.timers, n.Memory+Deadline)
	case n.Op == OpReactive && child > i+1:
		c.addGuard(&v, i, func() bool {
			for earlier := i + 1; earlier < child; earlier = c.Nodes[earlier].End {
				if !c.flatten(&v, earlier, n.Stop == AtFailure) {
					return false
				}
			}
			return true
		})
	case n.Op == OpReactiveIf && child > i+1:
		c.addGuard(&v, i, func() bool { return c.flatten(&v, i+1, child == c.Nodes[i+1].End) })
	case n.Op == OpMachine:
		edges := slices.DeleteFunc(slices.Concat(n.Edges, c.Nodes[child].Edges),
			func(edge Index) bool { return c.Nodes[edge].Trigger != WhileRunning })
		if len(edges) == 0 {
			return v
		}
		c.addGuard(&v, i, func() bool {
			return !slices.ContainsFunc(edges, func(edge Index) bool { return !c.flatten(&v, edge+1, false) })
		})
	default:
		return v
	}
	v.watches = appendNew(v.watches, Watch{i, child})
	return v
}

// addGuard notes that node i reads conditions: on a timer, or at every think.
func (c *compiler) addGuard(v *vigil, i Index, flatten func() bool) {
	if n := &c.Nodes[i]; n.Every != nil {
		v.timers = appendNew(v.timers, n.Memory+Deadline)
		return
	}
	v.guarded = true
	v.tangled = v.tangled || !flatten()
}

// flatten appends tests that, if all give their answers, prove that node i would
// at once succeed or fail as wanted and do nothing else. They are the first
// conditions that the node itself would read. It reports whether there are such.
func (c *compiler) flatten(v *vigil, i Index, want bool) bool {
	switch n := &c.Nodes[i]; {
	case n.Op == OpCondition && !c.writes(i), n.Op == OpCompare, n.Op == OpEvent:
		v.tests = appendNew(v.tests, Test{i, want})
		return len(v.tests) <= maxTests
	case n.Op == OpInvert:
		return c.flatten(v, i+1, !want)
	case n.Op == OpSubtree && len(n.Locals) == 0:
		return c.flatten(v, i+1, want)
	case n.Op == OpSequence || n.Op == OpReactive:
		if want == (n.Stop == AtSuccess) {
			return c.flatten(v, i+1, want)
		}
		for child := range c.Children(i) {
			if !c.flatten(v, child, want) {
				return false
			}
		}
		return true
	}
	return false
}

// writes reports whether a leaf has an output that is bound.
func (c *compiler) writes(i Index) bool {
	return slices.ContainsFunc(c.Nodes[i].Args, func(arg Arg) bool { return arg.Key != nil && c.leaf(i).Ports[arg.Port].Output })
}

// appendNew appends to a copy, since siblings share their parent's lists.
func appendNew[T any](list []T, item T) []T { return append(slices.Clip(list), item) }
