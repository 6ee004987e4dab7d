package main

// pointerTree gives each agent a lean tree of interface nodes, and ticks it from
// the root: what a good programmer writes in an hour.
type pointerTree struct {
	troupe
	roots []node
}

type status uint8

const (
	running status = iota
	success
	failure
)

type node interface {
	tick(*ledger, *actor) status
	halt()
}

func newPointerTree(w workload, agents int) simulation {
	if w.colony {
		return newPointerColony(w, agents)
	}
	s := &pointerTree{roots: make([]node, agents)}
	s.init(w, agents)
	for agent := range s.roots {
		s.roots[agent] = s.build()
	}
	s.rewind = func(agent int) { s.roots[agent].halt() }
	s.tick = func(from, to int) {
		for agent := from; agent < to; agent++ {
			s.roots[agent].tick(&s.ledger, &s.actors[agent])
		}
	}
	return s
}

func (s *pointerTree) build() node {
	leaf := func(number int32) node { return &taskNode{job{number: number}} }
	sequence := func(children ...node) node { return &composite{children: children, goOn: success} }
	switch {
	case s.asleep:
		return &sleepNode{sleepFrames}
	case s.parallel:
		return &forever{&parallelNode{children: []node{
			sequence(leaf(0), leaf(1)), sequence(leaf(2), leaf(3)), sequence(leaf(4), leaf(5)),
		}}}
	}
	lucky := condition(func(_ *ledger, a *actor) bool { return oneInFour(a.random.next()) })
	var choice node = &composite{goOn: failure, children: []node{
		sequence(lucky, leaf(0), leaf(1)), sequence(lucky, leaf(2), leaf(3)),
		sequence(lucky, leaf(4), leaf(5)), sequence(leaf(6), leaf(7)),
	}}
	for range s.depth {
		choice = sequence(choice)
	}
	if !s.guarded {
		return &forever{choice}
	}
	return &forever{&priorities{options: []option{
		{func(_ *ledger, a *actor) bool { return a.alarmed }, leaf(flee)},
		{func(l *ledger, a *actor) bool { return a.shift.tired(l.frame) }, leaf(rest)},
		{nil, &forever{choice}},
	}}}
}

type taskNode struct{ job }

func (n *taskNode) tick(l *ledger, a *actor) status {
	if n.advance(l, a) {
		return success
	}
	return running
}

func (n *taskNode) halt() { n.active = false }

type sleepNode struct{ until int }

func (n *sleepNode) tick(l *ledger, _ *actor) status {
	if l.frame >= n.until {
		return success
	}
	return running
}

func (*sleepNode) halt() {}

type condition func(*ledger, *actor) bool

func (c condition) tick(l *ledger, a *actor) status {
	if c(l, a) {
		return success
	}
	return failure
}

func (condition) halt() {}

// composite is a sequence or a selector that keeps its place.
type composite struct {
	children []node
	at       int32
	goOn     status
}

func (n *composite) tick(l *ledger, a *actor) status {
	for {
		result := n.children[n.at].tick(l, a)
		if result == running {
			return running
		}
		if n.at++; result != n.goOn || int(n.at) == len(n.children) {
			n.at = 0
			return result
		}
	}
}

func (n *composite) halt() {
	n.children[n.at].halt()
	n.at = 0
}

type forever struct{ child node }

func (n *forever) tick(l *ledger, a *actor) status {
	if n.child.tick(l, a) != running {
		n.child.tick(l, a)
	}
	return running
}

func (n *forever) halt() { n.child.halt() }

// priorities is a reactive selector over guarded children.
type priorities struct {
	options []option
	at      int
}

type option struct {
	guard condition
	child node
}

func (n *priorities) tick(l *ledger, a *actor) status {
	for i, o := range n.options {
		if o.guard != nil && !o.guard(l, a) {
			continue
		}
		if i != n.at {
			n.halt()
			n.at = i
		}
		return o.child.tick(l, a)
	}
	return failure
}

func (n *priorities) halt() { n.options[n.at].child.halt() }

type parallelNode struct {
	children []node
	done     uint
}

func (n *parallelNode) tick(l *ledger, a *actor) status {
	for i, child := range n.children {
		if n.done&(1<<i) == 0 && child.tick(l, a) != running {
			n.done |= 1 << i
		}
	}
	if n.done != 1<<len(n.children)-1 {
		return running
	}
	n.done = 0
	return success
}

func (n *parallelNode) halt() {
	for _, child := range n.children {
		child.halt()
	}
	n.done = 0
}
