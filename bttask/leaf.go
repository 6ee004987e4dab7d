package bttask

import (
	"reflect"
	"unsafe"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/exec"
)

// Task registers a leaf that takes time, and returns its node. While an agent
// does the task, it or one of its branches has a component of type T.
//
// The system runs once a frame and ends runs with [Run.Succeed] or [Run.Fail].
// It may be nil for a task that is ended by its [Ticket] or only ever halted.
//
// Like all that register a leaf, it panics if the name is taken or T is not a
// struct with well-formed tags. Each task needs a type of its own, and one that is
// no ordinary component: the plugin overwrites it at the start and removes it at the end.
func Task[T any](p *Plugin, name string, system func(Running[T]), options ...LeafOption) blueprint.Node {
	leaf := newLeaf[T](blueprint.KindTask, name)
	if system != nil {
		leaf.System = func(worker int) { system(Running[T]{p.b, leaf, worker}) }
	}
	return p.register(leaf, options)
}

// External registers a task that a plain arche system of yours drives. That
// system ends a run with [Plugin.End], and leaves out the entities that have a components.TaskTransition.
//
// A query for T and the agent's components never matches a branch, so the task
// is refused below a parallel unless it is registered with [OnBranches].
func External[T any](p *Plugin, name string, options ...LeafOption) blueprint.Node {
	leaf := newLeaf[T](blueprint.KindTask, name)
	leaf.AgentOnly, leaf.External = true, true
	return p.register(leaf, options)
}

// Condition registers an instant question, and returns its node.
// It should change nothing: a guard asks it at every think.
func Condition(p *Plugin, name string, holds func(Run) bool, options ...LeafOption) blueprint.Node {
	return p.register(withoutPorts(blueprint.KindCondition, name, holds), options)
}

// ConditionWith is [Condition] with the fields of P as ports.
func ConditionWith[P any](p *Plugin, name string, holds func(Run, *P) bool, options ...LeafOption) blueprint.Node {
	return p.register(withPorts(blueprint.KindCondition, name, holds), options)
}

// Has registers a condition that holds while the agent has a component of type T.
func Has[T any](p *Plugin, name string, options ...LeafOption) blueprint.Node {
	leaf := newLeaf[struct{}](blueprint.KindCondition, name)
	leaf.ID, leaf.Fault = p.state().Store().Component(reflect.TypeFor[T]())
	return p.register(leaf, options)
}

// Action registers instant work, which returns whether it succeeded.
// It moves no entity, so it is far cheaper than a task of one frame.
func Action(p *Plugin, name string, do func(Run) bool, options ...LeafOption) blueprint.Node {
	return p.register(withoutPorts(blueprint.KindAction, name, do), options)
}

// ActionWith is [Action] with the fields of P as ports.
func ActionWith[P any](p *Plugin, name string, do func(Run, *P) bool, options ...LeafOption) blueprint.Node {
	return p.register(withPorts(blueprint.KindAction, name, do), options)
}

// Score registers a leaf that rates a child of [blueprint.Utility].
// Higher is better, and NaN rules the child out.
func Score(p *Plugin, name string, rate func(Run) float64, options ...LeafOption) blueprint.Node {
	return ScoreWith(p, name, func(run Run, _ *struct{}) float64 { return rate(run) }, options...)
}

// ScoreWith is [Score] with the fields of P as input ports.
func ScoreWith[P any](p *Plugin, name string, rate func(Run, *P) float64, options ...LeafOption) blueprint.Node {
	leaf := newLeaf[P](blueprint.KindScore, name)
	leaf.Score = func(view *exec.View, data unsafe.Pointer) float64 {
		score := rate(lend(view), (*P)(data))
		view.Expire()
		return score
	}
	return p.register(leaf, options)
}

// Scope registers a node that holds something, such as a reservation, while its
// child runs. Give it that child with [blueprint.Node.Over].
//
// If enter returns false, the node fails. If not, its outputs are written, the
// child runs, and exit is called exactly once, however the child or the agent
// ends. After a plain RemoveEntity the agent's components are gone by then,
// so keep what exit needs in T. A reset of the world, or a [Plugin.Restore], calls no exits.
func Scope[T any](p *Plugin, name string, enter func(Run, *T) bool, exit func(Run, *T), options ...LeafOption) blueprint.Node {
	leaf := withPorts(blueprint.KindScope, name, enter)
	leaf.Stop = func(view *exec.View, data unsafe.Pointer, _ exec.End) {
		exit(lend(view), (*T)(data))
		view.Expire()
	}
	return p.register(leaf, options)
}

func newLeaf[T any](kind blueprint.Kind, name string) *exec.Leaf {
	return &exec.Leaf{LeafInfo: blueprint.LeafInfo{Name: name, Kind: kind}, Type: reflect.TypeFor[T]()}
}

func withoutPorts(kind blueprint.Kind, name string, call func(Run) bool) *exec.Leaf {
	leaf := newLeaf[struct{}](kind, name)
	leaf.Call = func(view *exec.View, _ unsafe.Pointer) bool {
		answer := call(lend(view))
		view.Expire()
		return answer
	}
	return leaf
}

func withPorts[P any](kind blueprint.Kind, name string, call func(Run, *P) bool) *exec.Leaf {
	leaf := newLeaf[P](kind, name)
	leaf.Call = func(view *exec.View, data unsafe.Pointer) bool {
		answer := call(lend(view), (*P)(data))
		view.Expire()
		return answer
	}
	return leaf
}

func (p *Plugin) register(leaf *exec.Leaf, options []LeafOption) blueprint.Node {
	for _, option := range options {
		option.apply(leaf)
	}
	if p.state().Register(leaf); p.meters.open > 0 {
		p.fitMeters()
	}
	return blueprint.Node{Kind: leaf.Kind, Name: leaf.Name}
}
