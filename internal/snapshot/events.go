package snapshot

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/engine"
)

// event is an [agents.Event] in a queue, or with an agent one that was raised since the last update.
type event struct {
	Agent    agents.Entity   `json:"agent,omitzero"`
	Name     string          `json:"event"`
	Data     datum           `json:"data,omitempty"`
	Expires  time.Duration   `json:"expires,omitempty"`
	Audience agents.Audience `json:"audience,omitempty"`
	Tree     string          `json:"tree,omitempty"`
	Node     int             `json:"node,omitempty"`
	Heard    bool            `json:"heard,omitempty"`

	// decoded is the data in the game's type, if it has any.
	decoded reflect.Value
}

func (c *capturer) captureEvent(e agents.Event) event {
	t := c.b.Events()[e.Type]
	saved := event{Name: t.Name, Expires: e.Expires, Audience: e.Audience, Heard: e.Heard}
	if e.Audience != agents.Everyone {
		saved.Tree, saved.Node = c.b.Tree(e.Tree).Blueprint().Name, int(e.Node)
	}
	if e.Data != 0 {
		var err error
		if saved.Data, err = c.wrap(value.At(t.Type, c.b.Agents().Block(e.Data))); err != nil && c.err == nil {
			c.err = fmt.Errorf("cannot save the data of event %q: %w", t.Name, err)
		}
	}
	return saved
}

// captureRaised takes those for the agents that are wanted.
func (c *capturer) captureRaised(wanted func(agents.Entity) bool) (events []event) {
	for _, raised := range c.b.Raised() {
		if wanted(raised.Agent) {
			events = append(events, c.captureEvent(agents.Event{Type: raised.Type, Data: raised.Data}))
			events[len(events)-1].Agent = raised.Agent
		}
	}
	// Only the order of each agent's own has an effect.
	slices.SortStableFunc(events, func(a, b event) int { return cmp.Compare(a.Agent.ID(), b.Agent.ID()) })
	return events
}

// decodeEvents decodes their data. An event that the game no longer has is wanted by nobody.
func decodeEvents(b *engine.Behaviours, vs *values, events []event) (err error) {
	for i := range events {
		e := &events[i]
		if t := b.EventNamed(e.Name); t != nil && t.Pool != nil && e.Data != nil {
			if e.decoded, err = vs.decode(e.Data, t.Type); err != nil {
				return fmt.Errorf("the data of event %.100q: %w", e.Name, err)
			}
		}
	}
	return nil
}

func (e *event) data() unsafe.Pointer {
	if !e.decoded.IsValid() {
		return nil
	}
	return e.decoded.Addr().UnsafePointer()
}

// installEvents leaves out those that were kept for a node which is gone.
func (p *plan) installEvents(a agents.Agent) {
	var queue []agents.Event
	for _, saved := range p.Events[:min(len(p.Events), agents.MaxQueued)] {
		t, e := p.b.EventNamed(saved.Name), agents.Event{Expires: saved.Expires, Audience: saved.Audience, Heard: saved.Heard}
		if m := p.matches[saved.Tree]; e.Audience != agents.Everyone {
			if m == nil || saved.Node < 0 || saved.Node >= len(m.now) || m.now[saved.Node] == none {
				continue
			}
			e.Node, e.Tree = m.now[saved.Node], m.tree.Index
		}
		if t != nil {
			e.Type, e.Data = t.Index, t.Clone(p.b.Agents(), saved.data())
			queue = append(queue, e)
		}
	}
	if queue != nil {
		a.SetEvents(queue)
	}
}
