package exec

import (
	"math/bits"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/program"
)

// This file has what becomes of one event in a think: who sees it, who uses it up, and whether it is kept.
// passes.go has the order in which events are offered.

// EventType is a name that has been declared, or that a tree asks for or raises.
type EventType struct {
	blueprint.EventInfo
	Index uint16
	// Type is that of its data. Pool and Copy are nil if it has none.
	Type   reflect.Type
	Fields []value.Field
	Pool   *agents.Pool
	Copy   value.Copier
	// Lasts is how long one may wait for a node that wants it.
	Lasts time.Duration
	// Wanted: it was declared, or a tree asks for it. A name that trees only raise is taken to be misspelt.
	Wanted bool
	// Dropped counts those on which no node has acted.
	Dropped int
}

// Raised is an event that is yet to be put in its agent's queue.
type Raised struct {
	Agent agents.Entity
	Type  uint16
	Data  agents.Handle
}

// eventSet has a bit for each place in a queue.
type eventSet [agents.MaxQueued / 64]uint64

func (s *eventSet) has(k int) bool { return s[k/64]&(1<<(k%64)) != 0 }
func (s *eventSet) add(k int)      { s[k/64] |= 1 << (k % 64) }

func (s *eventSet) firstMissing() int {
	for word, set := range s {
		if ^set != 0 {
			return 64*word + bits.TrailingZeros64(^set)
		}
	}
	return agents.MaxQueued
}

// taken is what waits and edges have used up in one lane.
type taken struct {
	all eventSet
	// last are those of the latest taking, which other nodes still see during its pass. newest is the highest of all, or -1.
	last     eventSet
	lastPass uint64
	newest   int
	// waiter is the latest wait that an event has ended, until a loop has taken that as progress.
	waiter index
	// heir is the lane that a branch has given all this back to.
	heir *lane
}

// firing is an event node that has held for one event, which it will not do again.
type firing struct {
	lane  *lane
	event int
	node  index
	// path is that of the node's context.
	path uint64
	// previous is the node's firing before this one, or -1. spent has the events of all so far that have its path.
	previous int
	spent    eventSet
}

// fire notes that node i has held for an event.
func (m *Machine) fire(i index, k int) {
	if len(m.latest) <= int(i) {
		m.latest = append(m.latest, make([]int, len(m.insts)-len(m.latest))...)
	}
	spent := m.firedFor(i)
	spent.add(k)
	m.fired = append(m.fired, firing{m.lane, k, i, m.path, m.latestFiring(i), spent})
	m.latest[i] = len(m.fired) - 1
}

// latestFiring returns that of node i, or -1. What an earlier think has left in the index does not lead to the node.
func (m *Machine) latestFiring(i index) int {
	if int(i) < len(m.latest) && m.latest[i] >= 0 && m.latest[i] < len(m.fired) && m.fired[m.latest[i]].node == i {
		return m.latest[i]
	}
	return -1
}

// owner is the lane that the firing was in or, if that was a branch which has closed, has passed to.
func (f firing) owner() *lane {
	for f.lane.taken.heir != nil {
		f.lane = f.lane.taken.heir
	}
	return f.lane
}

// hear is an event node. It picks an event, and writes its data to the node's outputs.
func (m *Machine) hear(i index) bool {
	k := m.pick(i)
	if k < 0 {
		return false
	}
	m.fire(i, k)
	link := &m.links[i]
	if link.outputs == nil {
		return true
	}
	m.epoch++
	if data := m.events[k].Data; data != 0 {
		return m.write(link, m.env.Agents.Block(data))
	}
	return m.write(link, link.template)
}

// pick returns the event that node i would hold for, or -1: the one for which it is being read, else one that has just been taken, else the oldest.
func (m *Machine) pick(i index) int {
	best, spent := -1, m.firedFor(i)
	for k := spent.firstMissing(); k <= m.horizon && k < len(m.events); k++ {
		if spent.has(k) || m.bitOf(k) != 1<<m.insts[i].Arg {
			continue
		}
		switch t := &m.lane.taken; {
		case t.all.has(k) && !m.taking && t.lastPass == m.passes && t.last.has(k):
			if best < 0 || !t.all.has(best) {
				best = k
			}
		case t.all.has(k) || !m.isFor(k, i, m.reading):
		case k == m.preferred:
			return k
		case best < 0:
			best = k
		}
	}
	return best
}

func (m *Machine) bitOf(k int) uint64 { return m.tree.eventBit(m.events[k].Type) }

// firedFor returns the events that node i has held for.
func (m *Machine) firedFor(i index) eventSet {
	for f := m.latestFiring(i); f >= 0; f = m.fired[f].previous {
		if m.fired[f].path == m.path {
			return m.fired[f].spent
		}
	}
	return eventSet{}
}

// isFor reports whether node i may see an event, while the guards of a node, or none, are being read.
func (m *Machine) isFor(k int, i, guards index) bool {
	switch e := &m.events[k]; {
	case e.Audience == agents.Everyone:
		return true
	case e.Tree != m.tree.Index:
		return m.isCalledWithin(e.Tree, e.Node) && (e.Audience == agents.Subtree || m.reading == e.Node)
	case e.Audience == agents.Guards:
		return e.Node == guards
	default:
		return m.tree.Contains(e.Node, i)
	}
}

// isUsed reports whether a node of a lane, or of a branch that it had, has held for an event.
func (m *Machine) isUsed(l *lane, k int) bool {
	return l.taken.all.has(k) || slices.ContainsFunc(m.fired, func(f firing) bool { return f.event == k && f.owner() == l })
}

// take reads the condition of a wait or an edge. If that holds, it uses up the events that it held for.
func (m *Machine) take(condition index, preferred int) (holds bool) {
	if m.events == nil {
		return !m.enter(condition).Failed()
	}
	before, outer := m.bookmark(), m.asking
	m.taking, m.preferred = true, preferred
	holds = !m.enter(condition).Failed()
	if m.asking = outer; !holds {
		m.unfire(before)
	}
	if t := &m.lane.taken; holds && len(m.fired) > before.fired {
		t.last, t.lastPass = eventSet{}, m.passes
		for _, f := range m.fired[before.fired:] {
			t.all.add(f.event)
			t.last.add(f.event)
			t.newest = max(t.newest, f.event)
		}
		if parent := m.insts[condition].Parent; m.insts[parent].Op == program.OpWaitUntil {
			t.waiter = parent
		}
	}
	return holds
}

// unfire gives back the events for which nodes have held since a bookmark, unless anything came of that.
func (m *Machine) unfire(since bookmark) {
	if m.effects == since.effects {
		for _, f := range slices.Backward(m.fired[since.fired:]) {
			m.latest[f.node] = f.previous
		}
		m.fired = m.fired[:since.fired]
	}
}

// waitedWithin reports, once, whether an event has ended a wait below node i. A round in which it did has not gone by in vain.
func (m *Machine) waitedWithin(i index) bool {
	t := &m.lane.taken
	waited := m.events != nil && t.waiter != none && m.tree.Contains(i, t.waiter)
	if waited {
		t.waiter = none
	}
	return waited
}

// giveBack passes what a branch has used on to the lane that it was opened from, which stands on a node.
func (m *Machine) giveBack(branch, to *lane, at index) {
	from, t := &branch.taken, &to.taken
	from.heir = to
	if from.newest > t.newest {
		t.last, t.lastPass, t.newest = from.last, from.lastPass, from.newest
	}
	for word := range t.all {
		t.all[word] |= from.all[word]
	}
	if from.waiter != none {
		t.waiter = at
	}
}

// keeping is an event that is to stay for one audience.
type keeping struct {
	event    int
	audience agents.Audience
	node     index
	tree     uint16
}

// keepFor keeps events for a lane that ends the think where it cannot listen.
func (m *Machine) keepFor(l *lane) {
	audience, parent := l.at, m.insts[l.at].Parent
	for parent != none && (m.insts[parent].Op == program.OpSequence || m.insts[parent].Op == program.OpCall) {
		parent = m.insts[parent].Parent
	}
	switch {
	case l.result == running && m.insts[l.at].Op == program.OpEdge:
		audience = m.insts[l.at].Target()
	case l.result != pending:
		return
	case parent != none && m.insts[parent].Op == program.OpLoop:
		audience = parent
	}
	for k := l.taken.newest + 1; k < len(m.events); k++ {
		if !m.tree.Info[audience].Events.Has(m.bitOf(k)) || m.isUsed(l, k) || !m.isFor(k, audience, none) {
			continue
		}
		// A round that has had its chance and did not ask would keep the event for ever.
		isNext := slices.ContainsFunc(m.fired, func(f firing) bool { return f.owner() == l && m.events[f.event].Type == m.events[k].Type })
		if l.result != pending || !l.wasPending || isNext {
			m.kept = append(m.kept, keeping{k, agents.Subtree, audience, m.tree.Index})
		}
	}
}

// endHearing leaves in the queue the events that are kept, or may wait, and counts those that are dropped.
func (m *Machine) endHearing() {
	var used eventSet
	for _, f := range m.fired {
		used.add(f.event)
	}
	slices.SortStableFunc(m.kept, func(a, b keeping) int { return a.event - b.event })
	left, kept := m.left[:0], slices.Compact(m.kept)
	for k, e := range m.events {
		e.Heard = e.Heard || used.has(k)
		first, waits := len(left), e.Expires != 0 && !e.Heard
		if waits && len(left) < agents.MaxQueued {
			left = append(left, e)
		}
		for ; len(kept) > 0 && kept[0].event == k; kept = kept[1:] {
			if !waits && len(left) < agents.MaxQueued {
				left = append(left, agents.Event{Type: e.Type, Data: e.Data, Heard: e.Heard, Audience: kept[0].audience, Node: kept[0].node, Tree: kept[0].tree})
			}
		}
		if len(left) == first {
			m.drop(e)
		}
		for further := first + 1; further < len(left); further++ {
			left[further].Heard, left[further].Data = true, m.env.Events[e.Type].Clone(m.env.Agents, m.env.Agents.Block(e.Data))
		}
	}
	m.left, m.events, m.fired, m.kept = left, nil, m.fired[:0], m.kept[:0]
	m.agent.SetEvents(left)
	m.step.Due = m.step.Due || len(left) > 0
}

func (m *Machine) drop(e agents.Event) {
	if m.env.Agents.Free(e.Data); !e.Heard {
		if m.step.Dropped = append(m.step.Dropped, e.Type); m.tracing {
			m.notes = append(m.notes, EventNote(m.tree, e.Type, Unheard))
		}
	}
}

// dropExpired is for the start of a think.
func (m *Machine) dropExpired() {
	m.left = m.left[:0]
	for _, e := range m.agent.Events() {
		if e.Expires != 0 && m.now >= e.Expires {
			m.drop(e)
		} else {
			m.left = append(m.left, e)
		}
	}
	m.agent.SetEvents(m.left)
}

// Clone returns a block with a copy of some data, or none if there is no data.
func (t *EventType) Clone(table *agents.Table, data unsafe.Pointer) agents.Handle {
	if t.Pool == nil || data == nil {
		return 0
	}
	block := table.Alloc(t.Pool)
	t.Copy(table.Block(block), data)
	return block
}

// raise is the node of that name.
func (m *Machine) raise(i index) result {
	link, agent := &m.links[i], m.place.Agent
	m.place.Node = uint16(i)
	if on := m.tree.Operand(i, len(link.event.Fields)); on.Source != program.Omitted {
		target := (*agents.Entity)(m.address(on))
		if target == nil || !m.env.Alive(*target) {
			return failure
		}
		agent = *target
	}
	if !m.reaches(link.inputs) {
		return failure
	}
	data := link.event.Clone(m.env.Agents, link.template)
	m.read(link, m.env.Agents.Block(data))
	m.env.Raised = append(m.env.Raised, Raised{agent, link.event.Index, data})
	m.effects++
	return success
}
