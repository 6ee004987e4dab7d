package snapshot

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
)

// plan is a saved agent, checked, decoded and fitted to its tree. Making one
// changes nothing and installing one cannot fail, so a bad save leaves no trace.
type plan struct {
	*source
	*agent
	// call is the agent's own, or else that of the lane caller in another plan, of which there are depth above.
	*call
	caller *lanePlan
	depth  int
	// match is nil for an entity without a tree.
	match *match
	// target is the entity that carries on.
	target agents.Entity

	// saved has the old lanes, and open the new ones in preorder.
	saved []lanePlan
	open  []*lanePlan
	// inside are the nodes that the agent will be inside, in order. Adopted ones it never entered.
	inside, adopted []program.Index
	variables       []assignment[*program.Variable]
	states          []assignment[program.Index]
	progress        *progress
	// released are the scopes that it holds and is no longer inside, innermost first.
	released []assignment[*exec.Leaf]
	err      error
}

// source is what the plans of one file or reload share.
type source struct {
	b        *engine.Behaviours
	values   *values
	matches  map[string]*match
	isReload bool
}

func newPlan(s *source, saved *agent) *plan {
	return &plan{source: s, agent: saved, call: &saved.call, match: s.matches[saved.Tree], target: saved.Entity}
}

type assignment[To any] struct {
	to    To
	value reflect.Value
}

// lanePlan is a lane and what becomes of it.
type lanePlan struct {
	*lane
	// branches are the saved lanes directly below it.
	branches []*lanePlan
	callee   *plan
	// at is its new cursor, or none if it is dropped. Unless it is kept, the node is entered afresh.
	at    program.Index
	kept  bool
	depth uint16
	// reusable: the saved entity means the same in this world.
	reusable               bool
	task                   *exec.Leaf
	data, started, outputs reflect.Value
}

func (p *plan) make() error {
	if p.Pace != nil && p.Pace.Frames == 0 {
		return errors.New("its pace is zero")
	}
	if p.match == nil {
		return nil
	}
	return cmp.Or(p.makeCall(), decodeEvents(p.b, p.values, p.Events))
}

func (p *plan) makeCall() error {
	if err := p.readLanes(); err != nil {
		return err
	}
	if err := p.checkNodes(); err != nil {
		return err
	}
	switch {
	case len(p.saved) == 0:
	case p.caller != nil && !p.caller.entered():
	case p.Removed && p.isOwnRunner(0) && !p.saved[0].Lost:
		return errors.New("it was removed, yet still runs")
	case p.replaced: // it has no record to be cleared away from, so all is dropped now
	case p.Result != "":
		p.saved[0].at, p.open = 0, append(p.open, &p.saved[0])
	default:
		root := &p.saved[0]
		if p.progress = p.findProgress(); p.caller != nil {
			root.depth = p.caller.depth + 1
		}
		if root.at = p.match.follow(root.Node, none).last; root.at == none {
			root.at, p.open = 0, append(p.open, root)
		} else {
			p.place(root, none)
		}
	}
	slices.Sort(p.inside)
	slices.Sort(p.adopted)
	if p.decodeMemory(); p.err != nil {
		return p.err
	}
	return cmp.Or(p.decodeVariables(), p.makeCallees())
}

// isOwnRunner reports whether a saved lane runs on the agent's own entity.
func (p *plan) isOwnRunner(k int) bool { return k == 0 && p.caller == nil && !p.Detached }

func (p *plan) checkNodes() error {
	last := -1
	for _, saved := range p.Memory {
		if saved.Node <= last || saved.Node >= len(p.match.Nodes) {
			return fmt.Errorf("it remembers node %d, which the saved tree does not have, or out of turn", saved.Node)
		}
		last = saved.Node
	}
	for _, d := range p.Detours {
		if min(d.Node, d.Until) < 0 || max(d.Node, d.Until) >= len(p.match.Nodes) {
			return errors.New("it is to pass over a node that the saved tree does not have")
		}
	}
	return nil
}

// readLanes also hangs each below the lane that is on its parallel.
func (p *plan) readLanes() error {
	p.saved = make([]lanePlan, len(p.Lanes))
	var above []*lanePlan
	for k := range p.Lanes {
		l := &p.saved[k]
		if l.lane, l.at = &p.Lanes[k], none; l.Node < 0 || l.Node >= len(p.match.Nodes) {
			return fmt.Errorf("it stands on node %d, which the saved tree does not have", l.Node)
		}
		parallel := p.match.parallelAbove(l.Node)
		if k == 0 && parallel >= 0 {
			return errors.New("it has no root runner")
		}
		if i := slices.IndexFunc(above, func(other *lanePlan) bool { return other.Node == parallel }); i >= 0 {
			above[i].branches, above = append(above[i].branches, l), above[:i+1]
		}
		if p.match.Nodes[l.Node].Kind == blueprint.KindParallel && len(above) <= k {
			above = append(above, l)
		}
		if err := p.readTask(l); err != nil {
			return err
		}
	}
	return nil
}

func (p *plan) readTask(l *lanePlan) error {
	node := p.match.Nodes[l.Node]
	leaf := p.b.Leaf(node.Name)
	if node.Kind != blueprint.KindTask || l.Run == 0 || leaf == nil || leaf.Task == 0 {
		return nil
	}
	l.task, l.data, l.started = leaf, p.decode(l.Task, leaf.Type, "task", leaf.Name), p.decode(l.Started, leaf.Type, "task", leaf.Name)
	if l.Posted != nil {
		l.outputs = p.decode(l.Posted.Outputs, leaf.Type, "the outputs of task", leaf.Name)
	}
	// In a reload, the task's next step is to report that, as it would have.
	if outcome, ended := l.outcome(); ended && outcome == "" && !p.isReload {
		return fmt.Errorf("task %q has ended with an outcome that it does not declare", leaf.Name)
	}
	return nil
}

// outcome returns how a lane's task has ended, if it has. That is empty if the task has no such outcome.
func (l *lanePlan) outcome() (_ blueprint.Outcome, ended bool) {
	switch {
	case l.Ended != nil:
		return l.task.OutcomeOf(*l.Ended), true
	case l.Signal != nil && (l.Signal.Run == 0 || l.Signal.Run == l.Run):
		return l.task.OutcomeOf(l.Signal.Outcome), true
	case l.Posted != nil:
		return l.task.OutcomeOf(l.Posted.Outcome), true
	}
	return "", false
}

// place opens a lane that can be followed below the node from, and then the lanes below it.
func (p *plan) place(l *lanePlan, from program.Index) {
	tree, d := p.match.tree, p.stopAtTest(p.match.follow(l.Node, from))
	l.at, l.kept = d.last, d.whole && (l.Run == 0 || tree.Is(d.last, program.Waits) && p.keepsCall(l, d.last))
	p.open, p.inside, p.adopted = append(p.open, l), append(p.inside, d.inside...), append(p.adopted, d.adopted...)
	if !l.entered() {
		return
	}
	if p.inside = append(p.inside, l.at); tree.Insts[l.at].Op == program.OpParallel {
		p.placeBranches(l)
	}
}

func (l *lanePlan) entered() bool { return l.kept && l.Run != 0 }

// placeBranches gives a lane to each child of a parallel that has not ended: a saved one, or else a new one.
func (p *plan) placeBranches(parent *lanePlan) {
	tree := p.match.tree
	heirs := make([]*lanePlan, len(tree.Children[parent.at]))
	for _, l := range slices.Backward(parent.branches) {
		if last := p.match.follow(l.Node, parent.at).last; last != parent.at {
			heirs[tree.Info[tree.Sites[last].Top].Place] = l
		}
	}
	var packed []byte
	if i, found := slices.BinarySearchFunc(p.Memory, parent.Node, func(m memory, node int) int { return cmp.Compare(m.Node, node) }); found {
		packed = p.Memory[i].Marks
	}
	for place, mark := range p.marks(parent.Node, packed) {
		switch l := heirs[place]; {
		case mark == agents.Done || mark == agents.Failed:
		case l == nil:
			p.open = append(p.open, &lanePlan{lane: &lane{}, at: tree.Children[parent.at][place], depth: parent.depth + 1})
		default:
			l.depth = parent.depth + 1
			p.place(l, parent.at)
		}
	}
}

func (p *plan) isInside(i program.Index) bool {
	_, found := slices.BinarySearch(p.inside, i)
	return found
}

func (p *plan) staysIn(i program.Index) bool {
	_, isAdopted := slices.BinarySearch(p.adopted, i)
	return p.isInside(i) && !isAdopted
}

func (p *plan) decodeMemory() {
	m := p.match
	for _, saved := range slices.Backward(p.Memory) {
		node, now := m.Nodes[saved.Node], m.now[saved.Node]
		leaf := p.b.Leaf(node.Name)
		if saved.State == nil || leaf == nil || leaf.Kind != node.Kind {
			continue
		}
		state := p.decode(saved.State, leaf.Type, "the state of", leaf.Name)
		switch {
		case saved.Left && !p.staysIn(now):
		case node.Kind == blueprint.KindScope && !p.staysIn(now):
			p.released = append(p.released, assignment[*exec.Leaf]{leaf, state})
		case now != none && m.tree.Is(now, program.HasState) && (p.staysIn(now) || m.tree.Lasts(now)):
			p.states = append(p.states, assignment[program.Index]{now, state})
		}
	}
}

// decode returns an invalid value for a datum that is absent.
func (p *plan) decode(d datum, t reflect.Type, what, name string) reflect.Value {
	if d == nil {
		return reflect.Value{}
	}
	v, err := p.values.decode(d, t)
	if err != nil && p.err == nil {
		p.err = fmt.Errorf("%s %s: %w", what, name, err)
	}
	return v
}
