package program

import "slices"

// Site is what a cursor on a node must know of the nodes above it,
// so that an agent pays nothing for the depth of its tree while a task runs.
type Site struct {
	// Watches are those in the lane, outermost first. Polled are the ones that are read at every think.
	Watches, Polled []*Watch
	// Sole stands for all that are polled, if a cursor here has no branch and no uninterruptible node to think of.
	Sole *Watch
	// Top is the topmost node of the lane: the root, or a child of a parallel.
	Top Index
	// Uninterruptible is the nearest such ancestor in the lane, or None.
	Uninterruptible Index
	// Frame is the innermost one.
	Frame uint16
}

// Watch is a node that can move a cursor on although no task has ended.
type Watch struct {
	// Child is the one that Node would halt, or None if the cursor is on Node itself.
	Node, Child Index
	// Timed: the node has nothing to do before its deadline. Otherwise it is read at every think.
	Timed bool
	// Flat: while each of the tests gives its answer, reading the node would change nothing.
	Flat  bool
	Tests []Test
	// Asks are the events for which the node is read.
	Asks EventSet
}

// IsIdle reports whether reading the node would change nothing until an event comes.
func (w *Watch) IsIdle() bool { return w.Flat && len(w.Tests) == 0 }

// Test is a condition without side effects, and the answer that changes nothing.
type Test struct {
	Node Index
	Want bool
}

// maxSharedTests bounds the tests of a machine's own edges, which each state gets a copy of.
const maxSharedTests = 32

// planSite fills in the site of node i and those below it, given what lies above.
func (c *compiler) planSite(i Index, above Site) {
	n, info := &c.Insts[i], &c.Info[i]
	above.Frame = c.Sites[i].Frame
	switch c.Sites[i] = above; {
	case c.Is(i, timed):
		c.Sites[i] = c.watched(above, &Watch{Node: i, Child: None, Timed: true})
	case slices.ContainsFunc(c.Operands[i], func(o Operand) bool { return o.Live }):
		c.Sites[i] = c.watched(above, &Watch{Node: i, Child: None})
	case n.Op == OpWaitUntil:
		own := c.guard(i, None)
		own.Tests, own.Flat = c.flatten(nil, i+1, false)
		own.Asks = info.Events
		c.Sites[i] = c.watched(above, own)
	}

	if site := &c.Sites[i]; site.Uninterruptible == None && !n.HasBranches() {
		site.Sole = joined(site.Polled)
	}

	watchOf := func(Index) *Watch { return nil }
	if c.Is(i, limitsTime) {
		watchOf = func(child Index) *Watch { return &Watch{Node: i, Child: child, Timed: true} }
	} else if info.traits.guards != nil {
		watchOf = info.traits.guards(c, i)
	}
	for _, child := range c.Children[i] {
		below := c.watched(above, watchOf(child))
		switch {
		case n.Op == OpParallel:
			below = Site{Top: child, Uninterruptible: None}
		case n.Op == OpUninterruptible:
			below.Uninterruptible, c.Uninterruptible = i, true
		case n.Op == OpState && c.Insts[child].Op == OpEdge:
			continue // planned by the machine: a cursor on an edge has left the state
		case n.Op == OpMachine:
			for _, edge := range c.Edges[child] {
				c.planSite(edge, c.watched(above, watchOf(edge)))
			}
		}
		c.planSite(child, below)
	}
}

func (c *compiler) watched(site Site, watch *Watch) Site {
	if watch != nil {
		site.Watches = append(slices.Clip(site.Watches), watch) // a copy, since siblings share their parent's
		if c.Watchful = c.Watchful || watch.Timed || !watch.IsIdle(); !watch.Timed && !watch.IsIdle() {
			site.Polled = append(slices.Clip(site.Polled), watch)
		}
		if !watch.Flat {
			watch.Tests = nil
		}
	}
	return site
}

// guard returns the watch of a node that reads conditions, still without its tests.
func (c *compiler) guard(i, child Index) *Watch {
	return &Watch{Node: i, Child: child, Timed: c.Insts[i].Is(Periodic)}
}

// earlierChildren must be asked for each child in turn: the tests of one begin with those of the last.
func earlierChildren(c *compiler, i Index) func(Index) *Watch {
	var tests []Test
	var asks EventSet
	flat, previous := true, None
	return func(child Index) (watch *Watch) {
		if previous != None {
			if asks = asks.Union(c.Info[previous].Events); flat {
				tests, flat = c.flatten(tests, previous, c.Insts[i].Is(StopsAtFailure))
			}
		}
		if previous != None || c.Insts[i].Is(Restart) {
			watch = c.guard(i, child)
			if watch.Tests, watch.Flat, watch.Asks = tests, flat, asks; c.Insts[i].Is(Restart) {
				watch.Asks = asks.Union(c.leadingEvents(child))
			}
		}
		previous = child
		return watch
	}
}

func chosenAgain(c *compiler, i Index) func(Index) *Watch {
	var unequal []Test
	return func(child Index) (watch *Watch) {
		switch n := &c.Insts[i]; {
		case n.Op == OpSwitch && !n.Is(Reactive):
		case n.Op == OpSwitch:
			watch = c.guard(i, child)
			own := Test{child, true}
			if c.Insts[child].Op != OpCase {
				own.Node = i
			}
			if watch.Flat = len(unequal) <= maxSharedTests; watch.Flat {
				watch.Tests, unequal = append(slices.Clip(unequal), own), append(unequal, Test{child, false})
			}
		case n.Op == OpRescoring:
			watch = c.guard(i, child)
		case child != i+1:
			watch = c.guard(i, child)
			watch.Tests, watch.Flat = c.flatten(nil, i+1, child == c.Insts[i+1].End)
			watch.Asks = c.Info[i+1].Events
		}
		return watch
	}
}

func edgeConditions(c *compiler, machine Index) func(Index) *Watch {
	var fromAny Watch
	fromAny.Flat = true
	hasFromAny := c.addEdges(&fromAny, machine)
	return func(child Index) *Watch {
		watch := c.guard(machine, child)
		watch.Asks = fromAny.Asks
		if watch.Flat = fromAny.Flat && len(fromAny.Tests) <= maxSharedTests; watch.Flat {
			watch.Tests = slices.Clip(fromAny.Tests)
		}
		if !c.addEdges(watch, child) && !hasFromAny {
			return nil
		}
		return watch
	}
}

// addEdges gives a watch the tests of the edges that can halt a state, and reports whether there are any.
func (c *compiler) addEdges(watch *Watch, owner Index) (found bool) {
	for _, edge := range c.Edges[owner] {
		if c.Insts[edge].Halts() {
			if found, watch.Asks = true, watch.Asks.Union(c.Info[edge].Events); watch.Flat {
				watch.Tests, watch.Flat = c.flatten(watch.Tests, edge+1, false)
			}
		}
	}
	return found
}

// flatten appends tests that, if all give their answers, prove that node i would
// at once succeed or fail as wanted and do nothing else. They are the first
// conditions that the node itself would read. It reports whether there are such.
func (c *compiler) flatten(tests []Test, i Index, want bool) (_ []Test, ok bool) {
	switch n := &c.Insts[i]; {
	case n.Op == OpEvent:
		return tests, !want // the tests are for a think without events
	case n.Op == OpCondition && !c.writes(i), n.Op == OpExpr:
		return append(tests, Test{i, want}), true
	case n.Op == OpInvert:
		return c.flatten(tests, i+1, !want)
	case n.Op == OpCall && n.Arg == 0:
		return c.flatten(tests, i+1, want)
	case n.Op != OpSequence && n.Op != OpReactive, c.Operand(i, First).MayBeAbsent():
		return tests, false
	case n.StopsAt(Verdict(want)):
		return c.flatten(tests, i+1, want)
	}
	for _, child := range c.Children[i] {
		if tests, ok = c.flatten(tests, child, want); !ok {
			break
		}
	}
	return tests, ok
}

// joined returns one flat watch that asks what some do, or nil. It copies only a few tests, since each site may have its own.
func joined(watches []*Watch) *Watch {
	const most = 8
	if len(watches) == 1 {
		return watches[0]
	} else if len(watches) == 0 || len(watches) > most {
		return nil
	}
	all := &Watch{Node: None, Child: None, Flat: true}
	for _, watch := range watches {
		if !watch.Flat || len(all.Tests)+len(watch.Tests) > most {
			return nil
		}
		all.Tests = append(all.Tests, watch.Tests...)
	}
	return all
}
