package program

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/suggest"
)

// MaxEvents is the number of event names that one tree may ask for: a set of them is the bits of a word.
const MaxEvents = 64

// EventSet has a bit for each of [Program.Events].
type EventSet struct {
	Bits uint64
	// Any: it has all events, even unknown ones, since it stands for a tree that is chosen at run time.
	Any bool
}

// Union returns the events of both.
func (s EventSet) Union(other EventSet) EventSet {
	return EventSet{s.Bits | other.Bits, s.Any || other.Any}
}

// Has reports whether the set has the event with a bit, which is zero for one that the program does not ask for.
func (s EventSet) Has(bit uint64) bool { return s.Bits&bit != 0 || s.Any }

// IsEmpty reports whether it has none.
func (s EventSet) IsEmpty() bool { return s == EventSet{} }

// eventPorts returns the data of the event that node i asks for or raises, as ports, if it is known.
func (c *compiler) eventPorts(i Index) (ports []blueprint.Port, known bool) {
	if c.catalogue == nil {
		return nil, false
	}
	if k, declared := c.events[c.Info[i].Source.Name]; declared {
		ports = slices.Clone(c.catalogue.Events[k].Ports)
	}
	for k := range ports {
		ports[k].Input, ports[k].Output = c.Insts[i].Op == OpRaise, c.Insts[i].Op == OpEvent
	}
	return ports, true
}

func (c *compiler) eventHint(i Index) string {
	name := c.Info[i].Source.Name
	if _, declared := c.events[name]; declared || c.leaf(i) != nil || !c.hasOwnPorts(i) {
		return ""
	}
	return fmt.Sprintf("; no event %q has been declared with data%s", name, suggest.Key(name, c.events))
}

// entityType is nil if it is unknown.
func (c *compiler) entityType() reflect.Type {
	if c.catalogue == nil {
		return nil
	}
	return c.catalogue.Types["ecs.Entity"]
}

// number gives the event that node i asks for its bit.
func (c *compiler) number(i Index) {
	name := c.Info[i].Source.Name
	if !slices.Contains(c.Events, name) && len(c.Events) < MaxEvents {
		c.Events = append(c.Events, name)
	}
	if c.Insts[i].Arg = uint16(slices.Index(c.Events, name)); !slices.Contains(c.Events, name) {
		c.errorf(i, "a tree may use at most %d different events", MaxEvents)
	}
}

// leadingEvents returns those that node i asks for before it does anything.
func (c *compiler) leadingEvents(i Index) (events EventSet) {
	for j := i; j < c.Insts[i].End && c.IsPure(j); j++ {
		if c.Insts[j].Op == OpEvent {
			events = events.Union(c.Info[j].Events)
		}
	}
	return events
}

// IsPure reports whether node i, apart from its children, only asks or passes on.
func (p *Program) IsPure(i Index) bool {
	switch p.Insts[i].Op {
	case OpCondition:
		return !p.writes(i)
	case OpExpr, OpEvent, OpConstant, OpInvert, OpForce, OpReactive, OpSequence:
		return true
	case OpCall:
		return p.Insts[i].Arg == 0 || len(p.Frames[p.Insts[i].Arg].Variables)+len(p.Info[i].Arguments) == 0
	}
	return false
}

// writes reports whether a node has an output that is bound.
func (p *Program) writes(i Index) bool {
	return slices.ContainsFunc(p.Operands[i], func(o Operand) bool { return o.Output })
}
