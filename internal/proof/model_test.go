package proof

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/archebt/arche-bt/blueprint"
)

// model is one agent in the plain interpreter. It has a tree of node objects of
// its own, which it ticks from the root at every think. It schedules nothing.
type model struct {
	*actor
	trees []*blueprint.Tree
	// stagger is the ID of the agent's entity.
	stagger int
	random  *rand.Rand
	body    Body
	purse   *Purse
	gone    bool

	root      *node
	nodes     []*node
	lanes     []*lane
	variables map[string]*int
	// callOf has the call that resets a variable, outside which it does not exist.
	callOf   map[*int]*node
	result   blueprint.Outcome
	hasBegun bool

	paused       bool
	pace         int
	now, covered time.Duration
	// missed has the times of the frames since its last turn.
	missed []time.Duration

	raised, events []event
	// dropped, which all the agents of a world share, counts the events on which no node has acted.
	dropped map[string]int
	hearing
	trial *trial
	// read has the conditions that were read since anything last ran.
	read    map[*node]bool
	tickets []*run
	orders  []input
}

// run is one run of a task.
type run struct {
	ports
	outcome                blueprint.Outcome
	started, over, dropped bool
	// signalled: the game has added a TaskTransition since the last update.
	signalled bool
	// endedAt is the time of an outcome that came from outside.
	endedAt time.Duration
}

func newModel(a *actor, trees []*blueprint.Tree, stagger int, dropped map[string]int) *model {
	return &model{actor: a, trees: trees, stagger: stagger, dropped: dropped, pace: 1, random: rand.New(new(splitMix(a.name))), read: map[*node]bool{}, callOf: map[*int]*node{}}
}

func (m *model) do(d input, dropped string) {
	if m.gone {
		return
	}
	switch d.verb {
	case raise:
		m.raised = append(m.raised, d.event())
	case finish:
		if len(m.tickets) > 0 {
			if r := m.tickets[d.ticket(len(m.tickets))]; r.outcome == running {
				r.outcome, r.Out, r.endedAt = d.outcome(), d.n%4, m.now
			}
		}
	case start, spawn:
		m.stop()
		m.variables, m.covered, m.missed = map[string]*int{}, m.now, nil
		m.root = m.plant(m.trees[d.tree(len(m.trees))], nil)
		m.reconnect()
		*m.variables["b"], m.root.putOff = d.n%4, true
	case stop:
		m.stop()
	case pause, resume:
		m.paused = d.verb == pause
	case pace:
		m.pace = d.pace()
	case trade:
		if m.purse == nil {
			m.purse = &Purse{Coins: d.n % 4}
		} else {
			m.purse = nil
		}
	case remove, kill:
		for n := range m.root.active() {
			if d.verb == kill && n.run != nil && n.run.signalled {
				n.run.outcome = running // nobody has read its TaskTransition
			}
		}
		m.gone = d.verb == kill
		m.stop()
		m.gone, m.body, m.purse = true, Body{}, nil
	case dropTask, dropBranch:
		for n := range m.root.active() {
			if n.id == dropped {
				n.drop(d.verb)
			}
		}
	}
}

func (m *model) stop() {
	if m.root != nil {
		m.collect(true)
		m.root.halt()
	}
	for _, e := range m.events {
		m.drop(e)
	}
	m.root, m.variables, m.events, m.result, m.hasBegun = nil, nil, nil, running, false
}

func (m *model) update() observation {
	for _, e := range m.raised {
		m.enqueue(e)
	}
	m.raised = nil
	if !m.paused {
		if m.root != nil && m.result == running {
			m.takeTurn()
		}
		m.now += step
	}
	for _, d := range m.orders {
		m.do(d, "")
	}
	m.orders = nil
	for n := range m.root.active() {
		if n.run != nil {
			n.run.signalled = false
		}
		if n.Name == "Chore" && n.run.isOpen() && !n.isLost && m.isDone(n.run.Tag) {
			n.run.outcome, n.run.signalled, n.run.endedAt = m.end(&n.run.ports), true, m.now
		}
	}
	return m.look()
}

func (m *model) think() {
	m.hasBegun = true
	clear(m.read)
	m.collect(false)
	m.beginHearing()
	m.root.seeToUninterruptible(m.hear)
	m.result = m.hear(m.root)
	m.endHearing()

	for n := range m.root.active() {
		if n.run != nil && !n.run.started {
			n.start()
		}
	}
}

// runTasks does the work of the tasks' systems.
func (m *model) runTasks() {
	seconds := (m.now + step - m.covered).Seconds()
	m.covered = m.now + step
	for n := range m.root.active() {
		switch {
		case !n.run.isOpen() || len(m.orders) > 0:
		case n.Name == "Walk" || n.Name == "Talk":
			n.run.outcome = m.work(&n.run.ports, seconds)
		case n.Name == "Nap" && m.isDone(0):
			n.run.outcome = success
		}
	}
}

// seeToUninterruptible gives the inside of each such node its turn, from this one down.
func (n *node) seeToUninterruptible(turn func(*node) blueprint.Outcome) {
	for below := range n.activeInnermostFirst() {
		if below.Kind == blueprint.KindUninterruptible && below.isActive && below.waiting == running {
			if below.waiting = turn(below.kids[0]); below.waiting != running {
				below.lane.moved, below.lane.woke = false, nil
			}
		}
	}
}

func (r *run) isOpen() bool { return r != nil && r.outcome == running && !r.dropped }

// collect sees off the tasks that have ended, and then the branches that were dropped.
func (m *model) collect(stopping bool) {
	for n := range m.root.active() {
		if r := n.run; r != nil && !r.over && (r.outcome != running || r.dropped && !stopping && !n.isLost) {
			_, writes := n.Ports["out"]
			if r.outcome == running || r.outcome != failure && writes && !m.gone && (r.dropped || n.isLost || !n.write(&r.ports)) {
				r.outcome = failure
			}
			n.stopTask(r.outcome)
		}
	}
	for _, n := range slices.Collect(m.root.active()) {
		if n.dropped && !stopping {
			n.halt()
			n.isActive, n.hasEnded, n.waiting = true, true, failure
		}
	}
}

func (m *model) look() observation {
	seen := observation{Calls: m.nextFrame(), Result: m.result, Mood: m.body.Mood}
	if m.purse != nil {
		seen.Purse = new(*m.purse)
	}
	for n := range m.root.active() {
		seen.Inside = append(seen.Inside, n.id)
	}
	slices.Sort(seen.Inside)
	for _, e := range m.events {
		seen.Events = append(seen.Events, e.name)
	}
	if m.root != nil {
		seen.Variables = map[string]any{}
		for id, v := range m.variables {
			if call := m.callOf[v]; call == nil || call.isActive {
				seen.Variables[id] = *v
			}
		}
	}
	return seen
}
