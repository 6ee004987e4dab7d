package snapshot

import (
	"reflect"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/program"
)

// farewells returns calls to the stop hooks of the tasks, and then to the exits
// of the scopes, that the agent could not stay in.
func (p *plan) farewells(m *engine.Mind) (calls []func()) {
	for _, s := range p.seats {
		if s.kept || p.Removed || !s.data.IsValid() || s.task.Stop == nil {
			continue
		}
		var end engine.End
		if code, ended := s.result(); ended {
			end.Outcome = s.task.Outcome(code)
		}
		calls = append(calls, p.hook(m, s.task, s.data, s.Run, end))
	}
	for _, held := range p.released {
		calls = append(calls, p.hook(m, held.scope, held.data, 0, engine.End{}))
	}
	return calls
}

func (p *plan) hook(m *engine.Mind, leaf *engine.Leaf, data reflect.Value, run uint32, end engine.End) func() {
	b, agent, path := p.b, p.target, p.Tree+"/"+leaf.Name
	return func() {
		if isTask := run != 0; isTask && !b.World.Alive(agent) {
			return
		}
		defer func() {
			if cause := recover(); cause != nil {
				panic(engine.Blame(cause, path, agent))
			}
		}()
		m.Cursor = components.TaskTree{Agent: agent, Run: run}
		leaf.Stop(&m.View, data.Addr().UnsafePointer(), end)
	}
}

// tidings returns a call that tells observers which nodes a reload has taken the
// agent out of, innermost first, and which it has put it inside.
func (p *plan) tidings(old *engine.Tree) func() {
	var left, entered []engine.Note
	note := func(i program.Index, what engine.Happening) engine.Note {
		return engine.Note{Node: i, Cause: none, Happening: what, Reason: engine.ByReload}
	}
	for _, s := range p.seats {
		for depth, node := range s.path {
			isCursor := depth == len(s.path)-1
			if p.staysIn(p.match.now[node]) || isCursor && s.Run == 0 {
				continue
			}
			n := note(program.Index(node), engine.Halted)
			if code, ended := s.result(); ended && isCursor && s.task != nil {
				n.Happening, n.Result = engine.Finished, code
			}
			left = append([]engine.Note{n}, left...)
		}
	}
	for _, i := range p.adopted {
		entered = append(entered, note(i, engine.Entered))
	}
	b, agent, tree := p.b, p.target, p.match.tree
	return func() {
		b.Probes.Publish(agent, old, left)
		b.Probes.Publish(agent, tree, entered)
		b.Probes.Stale = true
	}
}

func queue(b *engine.Behaviours, calls []func()) {
	for _, call := range calls {
		b.Orders = append(b.Orders, engine.Order{Change: engine.ChangeFunc(call)})
	}
}
