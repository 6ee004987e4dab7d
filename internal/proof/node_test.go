package proof

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/archebt/arche-bt/blueprint"
)

// node is a node object of the plain interpreter.
type node struct {
	*blueprint.Node
	m      *model
	id     string
	kids   []*node
	parent *node
	// order is its place in preorder.
	order int
	lane  *lane
	// putOff: it is to be entered in the next think.
	putOff bool
	// keys finds a key in the node's call of its tree. It returns nil for one that is absent.
	keys func(blueprint.Key) *int
	// locals are the variables that a call resets, with their first values.
	locals map[*int]int

	// These start afresh with each run.
	progress
	// These outlast it.
	readyAt    time.Duration
	runs       int
	last       blueprint.Outcome
	resumeFrom int
	lastState  *node
	data       ports
}

type progress struct {
	isActive bool
	// hasEnded: it is being left because it has answered, and not by a halt.
	hasEnded bool
	// firstIn is the input that its task started with. A live one is lost with the task.
	firstIn int
	// current is the child whose turn it is.
	current       *node
	deadline      time.Duration
	length        time.Duration
	rounds        int
	untried       []*node
	run           *run
	holds, isOver bool
	// refused are the children that have taken over, and were then refused a scope.
	refused []*node
	// waiting is a result that the node's parent has yet to take.
	waiting blueprint.Outcome

	results             map[*node]blueprint.Outcome
	successes, failures int
	verdict             blueprint.Outcome

	// dropped: this branch has lost its entity. The nodes that the entity stood in are lost.
	dropped, isLost bool
}

// plant makes the nodes of a tree, as the root or for a call.
func (m *model) plant(tree *blueprint.Tree, call *node) *node {
	prefix, arguments := "", map[string]any{}
	if call != nil {
		prefix, call.locals = call.id+"/", map[*int]int{}
	}
	if call != nil && call.Kind == blueprint.KindSubtree {
		arguments = call.Ports
	}
	for _, v := range tree.Variables {
		if _, isAlias := arguments[v.Name].(blueprint.Key); isAlias {
			continue
		}
		first, given := arguments[v.Name].(int)
		if !given {
			first = v.Initial.(int)
		}
		m.variables[prefix+v.Name] = new(first)
		if call != nil && !v.Keep {
			call.locals[m.variables[prefix+v.Name]], m.callOf[m.variables[prefix+v.Name]] = first, call
		}
	}
	keys := func(key blueprint.Key) *int {
		switch outer, isAlias := arguments[string(key)].(blueprint.Key); {
		case isAlias:
			return call.keys(outer)
		case key == "Body.Mood":
			return &m.body.Mood
		case key == "Purse.Coins" && m.purse != nil:
			return &m.purse.Coins
		}
		return m.variables[prefix+string(key)]
	}
	nodes := map[*blueprint.Node]*node{}
	for id, source := range tree.Walk() {
		nodes[source] = &node{Node: source, m: m, id: prefix + id, keys: keys}
	}
	for _, n := range nodes {
		for i := range n.Children {
			n.kids = append(n.kids, nodes[&n.Children[i]])
		}
		if n.Tree != nil {
			n.kids = []*node{m.plant(n.Tree, n)}
		}
	}
	return nodes[&tree.Root]
}

// reconnect tells the nodes of a whole tree where they are.
func (m *model) reconnect() {
	m.nodes, m.lanes = nil, nil
	m.connect(m.root, nil)
}

func (n *node) hasLanes() bool {
	return n.Kind == blueprint.KindParallel || n.Kind == blueprint.KindRun
}

func (m *model) connect(n, parent *node) {
	n.parent, n.order, m.nodes = parent, len(m.nodes), append(m.nodes, n)
	if parent == nil || parent.hasLanes() {
		n.lane = cmp.Or(n.lane, &lane{})
		m.lanes = append(m.lanes, n.lane)
	} else {
		n.lane = parent.lane
	}
	for _, kid := range n.kids {
		m.connect(kid, n)
	}
}

// all returns the nodes from this one down.
func (n *node) all() []*node {
	nodes := []*node{n}
	for _, kid := range n.kids {
		nodes = append(nodes, kid.all()...)
	}
	return nodes
}

func (n *node) isLoop() bool {
	return slices.Contains([]blueprint.Kind{blueprint.KindForever, blueprint.KindRepeat, blueprint.KindRetry, blueprint.KindUntilFailure, blueprint.KindUntilSuccess}, n.Kind)
}

func (n *node) onlyPassesOn() bool {
	return n.Kind == blueprint.KindSequence || n.Kind == blueprint.KindSelector || n.Kind == blueprint.KindSubtree
}

func (n *node) isInstant() bool {
	takesTime := slices.Contains([]string{"Walk", "Talk", "Errand", "Chore", "Nap", "Pick", "Rota"}, n.Name) || n.isLoop() && !n.is("eager") || n.is("yield") ||
		slices.Contains([]blueprint.Kind{blueprint.KindWait, blueprint.KindDelay, blueprint.KindIdle, blueprint.KindWaitUntil, blueprint.KindMachine, blueprint.KindRun}, n.Kind)
	return !takesTime && !slices.ContainsFunc(n.kids, func(kid *node) bool { return !kid.isInstant() })
}

func (n *node) names(event string) bool {
	return n.Kind == blueprint.KindRun || n.Kind == blueprint.KindEvent && n.Name == event || slices.ContainsFunc(n.kids, func(kid *node) bool { return kid.names(event) })
}

// active yields the nodes that are running, from this one down, left to right.
func (n *node) active() iter.Seq[*node] { return slices.Values(n.gather(nil, true)) }

func (n *node) activeInnermostFirst() iter.Seq[*node] { return slices.Values(n.gather(nil, false)) }

func (n *node) gather(nodes []*node, parentsFirst bool) []*node {
	if n == nil {
		return nodes
	}
	if n.isActive && parentsFirst {
		nodes = append(nodes, n)
	}
	for _, kid := range n.kids {
		nodes = kid.gather(nodes, parentsFirst)
	}
	if n.isActive && !parentsFirst {
		nodes = append(nodes, n)
	}
	return nodes
}

// halt stops the tasks from this node down, and then leaves the nodes, innermost first.
func (n *node) halt() {
	for below := range n.active() {
		below.stopTask(running)
	}
	n.leave()
}

func (n *node) leave() {
	if n.putOff = false; !n.isActive {
		return
	}
	if n.Kind == blueprint.KindMachine && n.current != nil && n.current.Kind == blueprint.KindEdge {
		n.current.leave() // its state may have been left
	}
	for _, kid := range n.kids {
		isOpen := n.hasLanes() && (kid.isActive || kid.putOff)
		if kid.leave(); isOpen {
			kid.close()
		}
	}
	switch {
	case n.Kind == blueprint.KindOnHalt && !n.hasEnded && !n.m.gone:
		clear(n.m.read)
		n.kids[1].tick()
	case n.is("rewind") && !n.hasEnded:
		n.resumeFrom = 0
	case n.Kind == blueprint.KindRun:
		n.uproot()
	case n.Kind != blueprint.KindCooldown:
		n.exit(running)
	case n.holds && n.counts(n.last):
		n.readyAt = n.m.now + n.length
	}
	n.progress = progress{}
}

func (n *node) start() {
	r := n.run
	if r.started = true; n.Name == "Nap" {
		return
	}
	if !n.fill(&r.ports) { // the rest of the step has taken its input away
		r.outcome, r.over = failure, true
		return
	}
	if n.Name == "Errand" {
		n.m.tickets = append(n.m.tickets, r)
	}
	r.outcome = n.m.start(&r.ports)
	n.firstIn = r.In
}

func (n *node) stopTask(outcome blueprint.Outcome) {
	if r := n.run; r != nil && r.started && !r.over && n.Name != "Nap" {
		if r.over = true; n.m.gone {
			r.In = unknownIn
		} else if r.dropped || n.isLost {
			r.In = n.firstIn
		}
		n.m.close("task", &r.ports, outcome)
		clear(n.m.read)
	}
}

func (n *node) drop(what verb) {
	if what == dropTask {
		n.run.dropped = true
		return
	}
	n.dropped = true
	for n != nil {
		lane := n
		if lane.isLost, n = true, nil; lane.run != nil && lane.run.signalled {
			lane.run.outcome = running
		}
		for kid := range lane.active() {
			if kid != lane && !lane.hasLanes() {
				n = kid
				break
			}
		}
	}
}

// isShielded reports whether an uninterruptible node is running, from this node down.
func (n *node) isShielded() bool {
	for below := range n.active() {
		if below.Kind == blueprint.KindUninterruptible && below.waiting == running {
			return true
		}
	}
	return false
}

// number reads a port, which is zero if omitted. It is not ok if its key is absent.
func (n *node) number(port string) (_ int, ok bool) {
	switch given := n.Ports[port].(type) {
	case blueprint.Key:
		if v := n.keys(given); v != nil {
			return *v, true
		}
		return 0, false
	case blueprint.Expression:
		return n.compute(numbers[string(given)])
	case blueprint.Live:
		return n.compute(numbers[string(given)])
	case int:
		return given, true
	case float64:
		return int(given), true
	}
	return 0, true
}

func (n *node) duration(port string) time.Duration {
	d, _ := n.Ports[port].(time.Duration)
	return d
}

func (n *node) is(port string) bool { return n.Ports[port] == true }

func (n *node) fill(p *ports) (ok bool) {
	p.Tag, _ = n.number("tag")
	in, ok := n.number("in")
	if ok {
		p.In = in
	}
	return ok
}

func (n *node) write(p *ports) (ok bool) {
	return n.set("out", p.Out)
}
