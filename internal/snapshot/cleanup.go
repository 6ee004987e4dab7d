package snapshot

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
)

// dismissals remove the sub-entities of the lanes that are dropped.
func (p *plan) dismissals() (j jobs) {
	for c := range p.calls() {
		for k := range c.saved {
			if l := &c.saved[k]; l.at == none && l.reusable && !c.isOwnRunner(k) {
				j = append(j, func() { p.b.Store().Dismiss(l.Entity) })
			}
		}
	}
	return j
}

// hooks call the stop hooks of the tasks, and then the exits of the scopes, that the agent could not stay in.
func (p *plan) hooks() jobs {
	var stops, exits jobs
	for c := range p.calls() {
		for k := range c.saved {
			l := &c.saved[k]
			if data := cmp.Or(l.data, l.started); !l.kept && !l.Stopped && data.IsValid() && l.task.Stop != nil {
				outcome, _ := l.outcome()
				stops = append(stops, c.hook(l.task, data, l.lane, exec.End{Outcome: outcome, NamedFailure: slices.Contains(l.task.Failures, outcome)}))
			}
		}
		for k, held := range c.released {
			exits = slices.Insert(exits, k, c.hook(held.to, held.value, &lane{}, exec.End{}))
		}
	}
	return append(stops, exits...)
}

// restarts enter the scopes and start the tasks that an export has left and stopped. A task whose ticket was out begins afresh.
func (p *plan) restarts() (j jobs) {
	b, agent, runs := p.b, p.target, map[uint32]bool{}
	for c := range p.calls() {
		if j == nil && slices.ContainsFunc(c.Memory, func(m memory) bool { return m.Left }) {
			j = append(j, func() { b.Arrive(agent) })
		}
		for _, l := range c.open {
			if !l.entered() || l.task == nil {
				continue
			}
			_, ended := l.outcome()
			if afresh := l.Ticket && !l.task.Persistent; !ended && (afresh || l.Stopped) {
				runs[l.Run] = afresh
			}
		}
	}
	if len(runs) > 0 {
		j = append(j, func() { b.Restart(agent, runs) })
	}
	return j
}

func (p *plan) hook(leaf *exec.Leaf, data reflect.Value, l *lane, end exec.End) func() {
	b, agent, path := p.b, p.target, p.Tree+"/"+leaf.Name
	return func() {
		defer func() {
			if cause := recover(); cause != nil {
				panic(engine.Blame(cause, path, agent))
			}
		}()
		b.Machine().CallStop(agent, l.Run, l.Stamp, leaf, data.Addr().UnsafePointer(), end)
	}
}

// notices tell observers which nodes a reload has taken the agent out of, innermost first, and which it has put it inside.
func (p *plan) notices() jobs {
	b, agent := p.b, p.target
	j := jobs{b.MovedQuietly}
	for c := range p.calls() {
		m := c.match
		left, entered := c.changes()
		j = slices.Insert(j, len(j)-1, func() { b.Publish(agent, m.tree, entered) })
		j = slices.Insert(j, 0, func() { b.Publish(agent, m.old, left) })
	}
	return j
}

func (p *plan) changes() (left, entered []exec.Note) {
	isNew := slices.Clone(p.adopted)
	note := func(i program.Index, what exec.Happening) exec.Note {
		return exec.Note{Node: i, Tree: p.match.tree.Index, Cause: none, Happening: what, Reason: exec.ByReload}
	}
	for k := 0; k < len(p.saved) && p.Result == ""; k++ {
		l := &p.saved[k]
		for _, node := range p.match.lanePath(l.Node) {
			// A node that is known by its place may have another ID now. To an observer, it is then left and entered.
			if now := p.match.now[node]; node == l.Node && l.Run == 0 || p.staysIn(now) && p.match.tree.Info[now].ID == p.match.Nodes[node].ID {
				continue
			} else if p.staysIn(now) {
				left, isNew = append(left, note(program.Index(node), exec.Halted)), append(isNew, now)
				continue
			}
			n := note(program.Index(node), exec.Halted)
			if node == l.Node && l.task != nil {
				if outcome, _ := l.outcome(); outcome != "" {
					n.Happening, n.Result = exec.Finished, p.match.old.Adopt(outcome)
				}
			}
			left = append(left, n)
		}
	}
	slices.Reverse(left)
	for _, i := range slices.Sorted(slices.Values(isNew)) {
		entered = append(entered, note(i, exec.Entered))
	}
	return left, entered
}

// queue makes orders of some jobs.
func (j jobs) queue(b *engine.Behaviours) {
	for _, job := range j {
		b.Queue(engine.Order{Apply: func(agents.Entity, uint64) { job() }})
	}
}
