package bttask

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/exec"
)

// LeafOption adds to the registration of a leaf. One that does not fit the leaf panics there.
type LeafOption struct{ apply func(*exec.Leaf) }

// End tells a stop hook how a task, or the child of a scope, ended.
type End struct {
	// Outcome is empty if the task was interrupted.
	Outcome      blueprint.Outcome
	namedFailure bool
}

// Failed reports whether the outcome is a failure, with a name or without.
func (e End) Failed() bool { return e.Outcome == blueprint.Failure || e.namedFailure }

// Interrupted reports whether the task was halted before it reported an end.
func (e End) Interrupted() bool { return e.Outcome == "" }

// OnStart gives a task a hook that runs when its component has been added and its inputs set.
func OnStart[T any](hook func(Run, *T)) LeafOption {
	return LeafOption{func(leaf *exec.Leaf) {
		mustBeTask[T](leaf, "OnStart")
		must(leaf, leaf.Start == nil, "OnStart is given twice")
		leaf.Start = func(view *exec.View, data unsafe.Pointer) {
			hook(lend(view), (*T)(data))
			view.Expire()
		}
	}}
}

// OnStop gives a task a hook that runs once for each start, before any successor's
// start hook. If arche's own calls have removed the task, or its entity, it gets the task as [OnStart] left it.
// Given to a [Scope], it runs just before the exit, and learns how the child ended.
func OnStop[T any](hook func(Run, *T, End)) LeafOption {
	return LeafOption{func(leaf *exec.Leaf) {
		exit := leaf.Stop
		if leaf.Kind != blueprint.KindScope {
			mustBeTask[T](leaf, "OnStop")
			must(leaf, exit == nil, "OnStop is given twice")
		}
		must(leaf, leaf.Type == reflect.TypeFor[T](), fmt.Sprintf("OnStop takes a %v, but the scope is a %v", reflect.TypeFor[T](), leaf.Type))
		leaf.Stop = func(view *exec.View, data unsafe.Pointer, end exec.End) {
			if exit != nil {
				defer exit(view, data, end)
			}
			hook(lend(view), (*T)(data), End{end.Outcome, end.NamedFailure})
			view.Expire()
		}
	}}
}

// Failures lists the reasons for which a leaf can fail. Each counts as a failure, but an edge can tell them apart, and
// the leaf's outputs are written. A task gives one with [Run.End], and an instant leaf or a scope's entry with [Run.Refuse].
func Failures(reasons ...blueprint.Outcome) LeafOption {
	return LeafOption{func(leaf *exec.Leaf) {
		must(leaf, leaf.Kind != blueprint.KindScore && leaf.Failures == nil, "Failures is given twice, or to a score")
		for _, reason := range reasons {
			must(leaf, !slices.Contains([]blueprint.Outcome{"", blueprint.Success, blueprint.Failure, blueprint.AnyOutcome}, reason), fmt.Sprintf("%q is not a name for a failure", reason))
		}
		leaf.Failures = slices.Clone(reasons)
	}}
}

// Outcomes lists all the ways in which a leaf ends, in place of success and failure.
// A state that runs it needs an edge for each, and no others.
// Only tasks and control nodes can have named outcomes.
func Outcomes(outcomes ...blueprint.Outcome) LeafOption {
	return LeafOption{func(leaf *exec.Leaf) {
		named := slices.ContainsFunc(outcomes, func(o blueprint.Outcome) bool { return o != blueprint.Success && o != blueprint.Failure })
		must(leaf, !named || leaf.Kind == blueprint.KindTask || leaf.Kind == blueprint.KindControl,
			"only tasks and control nodes have named outcomes")
		must(leaf, leaf.Outcomes == nil, "Outcomes is given twice")
		leaf.Outcomes = slices.Clone(outcomes)
	}}
}

// OnBranches declares that the system of an [External] task also serves sub-entities,
// by finding the agent through components.TaskTree.
func OnBranches() LeafOption {
	return LeafOption{func(leaf *exec.Leaf) {
		must(leaf, leaf.Kind == blueprint.KindTask, "OnBranches is for external tasks")
		leaf.AgentOnly = false
	}}
}

// Remembers makes the state of a [Control] node last from one run to the next,
// for as long as the agent has the tree. Its ports are still set at each start.
func Remembers() LeafOption {
	return LeafOption{func(leaf *exec.Leaf) {
		must(leaf, leaf.Kind == blueprint.KindControl, "Remembers is for control nodes")
		leaf.Remembers = true
	}}
}

// Persistent says that the game itself carries over what a task's start hook, or a scope's entry, has set going: it saves
// the task's tickets with the work that is to finish them, and hands over what an agent that travels has reserved.
// A load or an import then goes on exactly, and calls none of the leaf's hooks; nor does an export.
func Persistent() LeafOption {
	return LeafOption{func(leaf *exec.Leaf) {
		must(leaf, leaf.Kind == blueprint.KindTask || leaf.Kind == blueprint.KindScope, "Persistent is for tasks and scopes")
		leaf.Persistent = true
	}}
}

// Describe gives a leaf a description for the catalogue and the editor.
func Describe(description string) LeafOption {
	return LeafOption{func(leaf *exec.Leaf) { leaf.Description = description }}
}

func mustBeTask[T any](leaf *exec.Leaf, option string) {
	must(leaf, leaf.Kind == blueprint.KindTask, option+" is for tasks")
	must(leaf, leaf.Type == reflect.TypeFor[T](), fmt.Sprintf("%s takes a %v, but the task is a %v", option, reflect.TypeFor[T](), leaf.Type))
}

func must(leaf *exec.Leaf, ok bool, problem string) {
	if !ok {
		panic(fmt.Sprintf("bttask: registering %q: %s", leaf.Name, problem))
	}
}
