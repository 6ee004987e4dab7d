package program

import "slices"

// View is one of the questions that can be asked about how a node ends.
type View uint8

// Each view may list too much, but never too little.
const (
	// Declared are the results that a machine needs edges for. They leave out the failure of an absent key.
	Declared View = iota
	Possible
	// Immediate are those that the node can give in the step that enters it.
	Immediate
)

// Analysis is what follows for a node from all that lies below it.
type Analysis struct {
	// Instant nodes always end in the step that enters them.
	Instant bool
	// Results are a guess if Unsure, for want of a catalogue.
	Results [Immediate + 1][]Result
	Unsure  bool
	// Uninterruptible: this node or one below it is.
	Uninterruptible bool

	// Events are those that it or one below it asks for.
	Events EventSet

	// scopes: it or one below it is.
	scopes bool
	// misses: a key at or below the node may be absent.
	misses bool
	// rounds is the most that eager loops at or below the node can run in one step.
	rounds int64
}

// Can reports whether, in a view, the node fails or else succeeds.
func (a *Analysis) Can(view View, fail bool) bool {
	return slices.ContainsFunc(a.Results[view], func(r Result) bool { return r.Failed() == fail })
}

// analyse works out the analysis of node i from those of its children.
func (c *compiler) analyse(i Index) {
	n, info, children := &c.Insts[i], &c.Info[i], c.Children[i]
	misses := slices.ContainsFunc(c.Operands[i], func(o Operand) bool { return o.MayBeAbsent() })
	misses = misses || slices.ContainsFunc(info.Arguments, func(a Argument) bool { return a.Operand.MayBeAbsent() })
	a := Analysis{
		Instant:         (!c.Is(i, takesTime) || n.Is(Eager)) && !n.Is(Yield),
		Uninterruptible: n.Op == OpUninterruptible, misses: misses, scopes: n.Op == OpScope,
	}
	if n.Op == OpEvent {
		a.Events.Bits = 1 << n.Arg
	}
	if n.Op == OpRun {
		a.Events.Any, a.scopes, c.Runs, c.Watchful, c.Uninterruptible = true, true, true, true, true
	}
	for _, child := range children {
		below := &c.Info[child].Analysis
		if n.Op == OpReactive && a.scopes && below.scopes {
			n.Flags |= Contested
		}
		a.Events, a.scopes = a.Events.Union(below.Events), a.scopes || below.scopes
		a.Instant, a.Unsure, a.misses = a.Instant && below.Instant, a.Unsure || below.Unsure, a.misses || below.misses
		a.Uninterruptible, a.rounds = a.Uninterruptible || below.Uninterruptible, max(a.rounds, below.rounds)
	}
	if count, isLiteral := c.Operand(i, First).Number(); n.Is(Eager) && isLiteral {
		if a.rounds = max(a.rounds, 1) * int64(min(count, MaxEagerRounds+1)); a.rounds > MaxEagerRounds {
			c.errorf(i, "eager loops may run at most %d rounds in one frame, with nested ones multiplied", MaxEagerRounds)
			a.rounds = 0
		}
	}
	if c.Is(i, tests) && len(children) > 0 && !c.Info[children[0]].Instant {
		c.errorf(children[0], "the condition of %s must be instant, but this can take time", info.Kind)
	}

	info.Analysis = a
	for view := range info.Results {
		e := ending{compiler: c, Inst: n, i: i, view: View(view), children: children}
		info.traits.ends(&e)
		e.add(misses && e.view != Declared, Failure)
		slices.Sort(e.results)
		info.Results[view] = slices.Compact(e.results)
	}
}
