package engine

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/base/suggest"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/exec"
)

// EventNamed returns the type of event with a name, or nil.
func (b *Behaviours) EventNamed(name string) *exec.EventType { return b.eventNamed[name] }

// Events returns all the types, by index.
func (b *Behaviours) Events() []*exec.EventType { return b.env.Events }

// eventType makes the type if there is none. It has no data until it is declared.
func (b *Behaviours) eventType(name string) *exec.EventType {
	if b.eventNamed[name] == nil {
		if len(b.env.Events) > math.MaxUint16 {
			panic(fmt.Sprintf("bttask: a plugin knows at most %d names of events", math.MaxUint16+1))
		}
		t := &exec.EventType{Index: uint16(len(b.env.Events)), Type: reflect.TypeFor[struct{}]()}
		t.Name, b.eventNamed[name], b.env.Events = name, t, append(b.env.Events, t)
	}
	return b.eventNamed[name]
}

// DeclareEvent gives an event a type of data. It panics on a mistake in that.
func (b *Behaviours) DeclareEvent(name string, data reflect.Type, lasts time.Duration) *exec.EventType {
	fields, ports, err := portsOf(data)
	switch t := b.eventNamed[name]; {
	case name == "" || slices.Contains(b.declared, t):
		err = errors.New("an event needs a name of its own")
	case t != nil && data.Size() > 0:
		err = errors.New("a tree that uses it has been compiled; declare it before")
	case slices.ContainsFunc(fields, func(f value.Field) bool { return f.Name == "on" }):
		err = errors.New(`a port cannot be named "on", which is that of the raise node's agent`)
	}
	if err != nil {
		panic(fmt.Sprintf("bttask: declaring the event %q: %v", name, err))
	}
	t := b.eventType(name)
	if t.Type, t.Lasts, t.Wanted = data, lasts, true; data.Size() > 0 {
		t.Fields, t.Ports, t.Pool, t.Copy = fields, ports, b.table.Pool(data), value.Cloner(data)
	}
	b.declared, b.catalogue = append(b.declared, t), nil
	return t
}

// Raise takes an event, with a copy of its data if that is not nil, for Guard to hand to its agent.
func (b *Behaviours) Raise(agent agents.Entity, t *exec.EventType, data unsafe.Pointer) {
	env := b.ownEnv()
	env.Raised = append(env.Raised, exec.Raised{Agent: agent, Type: t.Index, Data: t.Clone(env.Agents, data)})
}

// RaiseNamed is [Behaviours.Raise] for an event that may be misspelt.
func (b *Behaviours) RaiseNamed(agent agents.Entity, name string) {
	if t := b.eventNamed[name]; t != nil {
		b.Raise(agent, t, nil)
	} else if b.IsNewProblem("event " + name) {
		b.Complain(b.unwanted(name))
	}
}

func (b *Behaviours) unwanted(name string) error {
	var wanted []string
	for _, t := range b.env.Events {
		if t.Wanted {
			wanted = append(wanted, t.Name)
		}
	}
	return fmt.Errorf("the event %.100q was raised, but no tree asks for it%s", name, suggest.Hint(name, wanted))
}

// Raised returns the events that Guard is yet to hand on.
func (b *Behaviours) Raised() []exec.Raised { return b.env.Raised }

// HandOnEvents puts each in the queue of its agent, if that has a tree which may ask for it.
func (b *Behaviours) HandOnEvents() {
	var problems []error
	for _, raised := range b.env.Raised {
		t, queued, replaced, fate := b.env.Events[raised.Type], false, false, exec.Unwanted
		a, tree, found := b.Find(raised.Agent)
		if found && a.Active() && tree.Hears(raised.Type) {
			e := agents.Event{Type: raised.Type, Data: raised.Data}
			if fate = exec.Crowded; t.Lasts > 0 {
				e.Expires = agents.Later(a.Now(), t.Lasts)
			}
			if queued, replaced = a.Enqueue(e, t.Pool != nil); !queued && b.IsNewProblem("overflow "+t.Name) {
				problems = append(problems, fmt.Errorf("the event %q was dropped, since agent %d has %d waiting", t.Name, raised.Agent.ID(), agents.MaxQueued))
			}
		}
		if found && !t.Wanted && b.IsNewProblem("event "+t.Name) {
			problems = append(problems, b.unwanted(t.Name))
		}
		if !queued || replaced {
			t.Dropped++
			b.noteEvent(raised.Agent, raised.Type, fate)
		}
		if queued {
			b.noteEvent(raised.Agent, raised.Type, exec.Queued)
		} else {
			b.table.Free(raised.Data)
		}
	}
	b.env.Raised = b.env.Raised[:0]
	for _, problem := range problems {
		b.Complain(problem)
	}
}
