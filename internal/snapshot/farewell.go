package snapshot

import (
	"reflect"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/engine"
)

// queueFarewells queues the stop hooks of the tasks, and then the exits of the
// scopes, that the agent could not stay in. They wait because, in a load,
// the resources that they use may not have been restored yet.
func (p *plan) queueFarewells(m *engine.Mind) {
	for _, s := range p.seats {
		if s.kept || !s.data.IsValid() || s.task.Stop == nil {
			continue
		}
		var end engine.End
		if code, ended := s.result(); ended {
			end.Outcome = s.task.Outcome(code)
		}
		p.queueHook(m, s.task, s.data, s.Run, end)
	}
	for _, held := range p.released {
		p.queueHook(m, held.scope, held.data, 0, engine.End{})
	}
}

func (p *plan) queueHook(m *engine.Mind, leaf *engine.Leaf, data reflect.Value, run uint32, end engine.End) {
	b, agent, path := p.b, p.target, p.Tree+"/"+leaf.Name
	b.Orders = append(b.Orders, engine.Order{Change: engine.ChangeFunc(func() {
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
	})})
}
