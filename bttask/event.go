package bttask

import (
	"reflect"
	"time"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/exec"
)

// Raise queues an event for the agent's next think, in which a [blueprint.Event] holds for it. Every raise counts.
// A name that no tree of the plugin asks for, and that was not declared with [EventOf], is told as a problem; see [OnProblem].
func (p *Plugin) Raise(agent ecs.Entity, event string) { p.state().RaiseNamed(agent, event) }

// Dropped returns how many events of a name no node has acted on.
func (p *Plugin) Dropped(event string) int {
	if t := p.state().EventNamed(event); t != nil {
		return t.Dropped
	}
	return 0
}

// Event is an event that carries a T.
type Event[T any] struct {
	plugin *Plugin
	kind   *exec.EventType
	// data is room for a value on its way to the queue, so that raising allocates nothing.
	data *T
}

// EventOption is an option of [EventOf].
type EventOption struct{ lasts time.Duration }

// Lasts lets an event wait for so long for a node that wants it. Otherwise it is dropped after one think.
func Lasts(d time.Duration) EventOption { return EventOption{d} }

// EventOf declares an event whose data is a T. The fields of T are the ports of the nodes that ask for it or raise it.
// Declare it before compiling those.
//
// Panics if the name is taken, or T is not a struct with well-formed tags.
func EventOf[T any](p *Plugin, name string, options ...EventOption) Event[T] {
	var lasts time.Duration
	for _, option := range options {
		lasts = option.lasts
	}
	return Event[T]{p, p.state().DeclareEvent(name, reflect.TypeFor[T](), lasts), new(T)}
}

// Node returns the [blueprint.Event] that asks for it.
func (e Event[T]) Node() blueprint.Node { return blueprint.Event(e.kind.Name) }

// Raise is [Plugin.Raise] with data. The event gets its own copy of the slices and maps in that.
func (e Event[T]) Raise(agent ecs.Entity, data T) {
	defer e.plugin.exclusively().release()
	*e.data = data
	e.plugin.state().Raise(agent, e.kind, unsafe.Pointer(e.data))
	*e.data = *new(T)
}
