package snapshot

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/program"
)

// plan is a saved agent, checked, decoded and fitted to its tree. Making one
// changes nothing and installing one cannot fail, so a bad save leaves no trace.
type plan struct {
	*agent
	// match is nil for an entity without a tree.
	match *match
	b     *engine.Behaviours
	// target is the entity that carries on, and translate replaces the others, if not nil.
	target    ecs.Entity
	translate func(ecs.Entity) ecs.Entity
	isReload  bool

	seats []*seat
	// inside has the nodes that the agent will be inside. Adopted ones it never entered.
	inside    map[program.Index]bool
	adopted   []program.Index
	variables map[*program.Variable]reflect.Value
	data      map[program.Index]reflect.Value
	// released are the scopes that it holds and is no longer inside, innermost first.
	released []holding
	err      error
}

// seat is a saved runner and what becomes of it.
type seat struct {
	*runner
	path     []int
	parallel int
	// at is its new cursor, or none if it is dropped. Unless it is kept, the node is entered afresh.
	at   program.Index
	kept bool
	// reusable: the saved entity means the same in this world.
	reusable      bool
	task          *engine.Leaf
	data, outputs reflect.Value
}

type holding struct {
	scope *engine.Leaf
	data  reflect.Value
}

func (p *plan) make() error {
	if p.Pace != nil && p.Pace.Frames == 0 {
		return errors.New("its pace is zero")
	}
	if p.match == nil {
		return nil
	}
	p.inside = map[program.Index]bool{}
	for _, r := range p.Runners {
		if err := p.addSeat(r); err != nil {
			return err
		}
	}
	switch {
	case len(p.seats) == 0:
	case p.seats[0].parallel >= 0:
		return errors.New("it has no root runner")
	case p.Removed && !p.Detached && !p.seats[0].Lost:
		return errors.New("it was removed, yet still runs")
	case p.Removed || p.seats[0].Lost:
		p.seats[0].at = 0
		p.abandon(0, 0)
	case p.Result != "":
		p.seats[0].at = 0
	default:
		p.place(p.seats[0], none)
	}
	p.decodeMemory()
	return p.err
}

func (p *plan) addSeat(r *runner) error {
	if r == nil {
		return errors.New("a runner is null")
	}
	old, found := p.match.byID[r.Node]
	if !found {
		return fmt.Errorf("it stands on node %q, which the saved tree does not have", r.Node)
	}
	if r.Lost && r.Run != 0 {
		return fmt.Errorf("it has lost the runner of node %q, yet runs it", r.Node)
	}
	s := &seat{runner: r, at: none}
	s.path, s.parallel = p.match.lanePath(old)
	p.seats = append(p.seats, s)

	node := p.match.Nodes[old]
	if leaf := p.b.Leaf(node.Name); node.Kind == blueprint.KindTask && r.Run != 0 && leaf != nil && leaf.Kind == node.Kind && leaf.Fault == "" {
		s.task = leaf
		s.data = p.decode(r.Task, leaf.Type, "task "+leaf.Name)
		if r.Report != nil {
			s.outputs = p.decode(r.Report.Outputs, leaf.Type, "the outputs of task "+leaf.Name)
		}
		// In a reload, the task's next step is to report that, as it would have.
		if code, ended := s.result(); ended && leaf.Outcome(code) == "" && !p.isReload {
			return fmt.Errorf("task %q has ended with an outcome that it does not declare", leaf.Name)
		}
	}
	return nil
}

// result returns how a seat's task has ended, if it has.
func (s *seat) result() (_ components.Code, ended bool) {
	signalled := s.Signal != nil && (s.Signal.Run == 0 || s.Signal.Run == s.Run)
	switch {
	case s.Report != nil && (!s.Report.ByTicket || !signalled):
		return s.Report.Outcome, true
	case signalled:
		return s.Signal.Outcome, true
	}
	return 0, false
}

// place finds the new cursor of a lane below the node from, and then those of the lanes below it.
func (p *plan) place(s *seat, from program.Index) {
	m := p.match
	d := m.follow(s.path, from)
	switch {
	case d.last == none:
		s.at = 0
		return
	case d.last == from:
		return // its parallel starts whatever is there now
	case from != none && !p.laneIsFree(m.tree.Nodes[d.last].Lane, from):
		return
	}
	if s.Lost {
		if p.match.tree.Nodes[d.last].Parent == from {
			s.at = d.last
			p.abandon(s.path[0], d.last)
		}
		return
	}
	s.at, s.kept = d.last, d.whole && (s.Run == 0 || m.canWaitAt(d.last))
	for _, i := range d.inside {
		p.inside[i] = true
	}
	p.adopted = append(p.adopted, d.adopted...)
	if !s.kept || s.Run == 0 {
		return
	}
	p.inside[s.at] = true
	for _, branch := range p.seats {
		if branch.parallel == s.path[len(s.path)-1] {
			p.place(branch, s.at)
		}
	}
}

// laneIsFree reports whether a branch of a parallel has neither a runner nor a result.
func (p *plan) laneIsFree(lane int32, parallel program.Index) bool {
	m := p.match
	top := m.tree.Info[m.tree.Lanes[lane]].ID
	if old, found := m.byID[top]; found && p.Memory[top] != nil && p.Memory[top].Mark != 0 && m.keepsMark(old, parallel) {
		return false
	}
	return !p.taken(lane)
}

func (p *plan) taken(lane int32) bool {
	return slices.ContainsFunc(p.seats, func(s *seat) bool { return s.at != none && p.match.tree.Nodes[s.at].Lane == lane })
}

// keepsMark reports whether an old node survives as a child of the same parent.
func (m *match) keepsMark(old int, parent program.Index) bool {
	return old > 0 && m.now[old] != none && m.now[m.parent[old]] == parent && parent != none
}

// abandon keeps the lanes and scopes below the top of a lane, wherever they fit,
// when that lane or its agent was removed by hand. The engine will halt them
// in the same order and frame as it would have.
func (p *plan) abandon(oldTop int, top program.Index) {
	m := p.match
	for _, s := range p.seats {
		old := s.path[len(s.path)-1]
		if now := m.now[old]; s.at == none && m.contains(oldTop, old) && m.tree.Contains(top, now) && !p.taken(m.tree.Nodes[now].Lane) {
			s.at, s.kept = now, true
		}
	}
	for _, hold := range m.tree.Nodes[top].Holds {
		p.inside[hold] = true
	}
}

func (p *plan) staysIn(i program.Index) bool { return p.inside[i] && !slices.Contains(p.adopted, i) }

func (p *plan) decodeMemory() {
	m := p.match
	p.variables, p.data = map[*program.Variable]reflect.Value{}, map[program.Index]reflect.Value{}
	for _, v := range m.tree.Variables {
		// A variable whose type has changed starts afresh.
		if d, saved := p.Variables[v.ID]; saved && m.Variables[v.ID] == v.Type.String() {
			p.variables[v] = p.decode(d, v.Type, "variable "+v.ID)
		}
	}
	var remembered []int
	for id := range maps.Keys(p.Memory) {
		old, found := m.byID[id]
		if !found || p.Memory[id] == nil {
			p.err = fmt.Errorf("it remembers node %q, which the saved tree does not have", id)
			return
		}
		remembered = append(remembered, old)
	}
	slices.Sort(remembered)
	for _, old := range slices.Backward(remembered) {
		node, now := m.Nodes[old], m.now[old]
		leaf := p.b.Leaf(node.Name)
		if p.Memory[node.ID].Data == nil || leaf == nil || leaf.Kind != node.Kind {
			continue
		}
		data := p.decode(p.Memory[node.ID].Data, leaf.Type, "the state of "+leaf.Name)
		switch {
		case node.Kind == blueprint.KindScope && !p.staysIn(now):
			p.released = append(p.released, holding{leaf, data})
		case now != none && (node.Kind == blueprint.KindScope || node.Kind == blueprint.KindControl):
			p.data[now] = data
		}
	}
}

// decode returns an invalid value for a datum that is nil.
func (p *plan) decode(d *datum, t reflect.Type, what string) reflect.Value {
	if d == nil {
		return reflect.Value{}
	}
	v, err := d.as(t)
	if err != nil && p.err == nil {
		p.err = fmt.Errorf("%s: %w", what, err)
	}
	if p.translate != nil {
		value.Replace(v, p.translate)
	}
	return v
}
