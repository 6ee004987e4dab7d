package exec

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/storage"
)

// Leaf is something that the user registered. The pointer that its functions
// take is to a value of Type.
type Leaf struct {
	// Call is a condition, an action, or the entry of a scope.
	// It is nil for a condition on the presence of the component ID.
	Call func(*View, unsafe.Pointer) bool
	// Start and Stop are a task's hooks. Stop is also the exit of a scope.
	Start func(*View, unsafe.Pointer)
	Stop  func(*View, unsafe.Pointer, End)
	ID    storage.ID
	// Task is zero if the leaf is none.
	Task storage.Task

	Score   func(*View, unsafe.Pointer) float64
	Control func(*View, unsafe.Pointer, Turn) (child int, outcome blueprint.Outcome)
	System  func(worker int)
	// Concurrent: workers may call all of these for different agents at once.
	Concurrent bool
	// Remembers: a control node's state outlasts its runs.
	Remembers bool
	// Persistent: the game carries what the leaf has set going across saves and travel. External: its system is the game's.
	Persistent, External bool

	blueprint.LeafInfo
	Type   reflect.Type
	Fields []value.Field
	// Fault says why the leaf cannot be used, if it cannot.
	Fault error
}

// End tells a stop hook how its task ended.
type End struct {
	// Outcome is empty for a task that was interrupted.
	Outcome      blueprint.Outcome
	NamedFailure bool
}

// Turn tells a control node which child has ended, or -1 on entry.
type Turn struct {
	Child, Children int
	End
}

// KeepsValue reports whether an agent holds a value of the leaf's type from frame to frame.
func (l *Leaf) KeepsValue() bool {
	return l.Kind == blueprint.KindTask || l.Kind == blueprint.KindScope || l.Kind == blueprint.KindControl
}

// Declares reports whether the leaf may end with an outcome. Any may fail, as it does if a key of it is absent.
func (l *Leaf) Declares(outcome blueprint.Outcome) bool {
	return outcome == blueprint.Failure || outcome == blueprint.Success && len(l.Outcomes) == 0 || slices.Contains(l.Outcomes, outcome) || slices.Contains(l.Failures, outcome)
}

// Undeclared describes the fault of ending a task with an outcome that it does not have.
// The name is empty if only its code is known.
func (l *Leaf) Undeclared(name blueprint.Outcome) string {
	which, has := "an outcome that", l.Outcomes
	if name != "" {
		which = fmt.Sprintf("the outcome %q, which", name)
	}
	if len(has) == 0 {
		has = []blueprint.Outcome{blueprint.Success, blueprint.Failure}
	}
	return fmt.Sprintf("task %q ended with %s it did not declare; it has %q", l.Name, which, slices.Concat(has, l.Failures))
}

// OutcomeOf returns the name for a code, or "" if the leaf may not end so.
func (l *Leaf) OutcomeOf(code components.Code) blueprint.Outcome {
	for _, outcome := range slices.Concat([]blueprint.Outcome{blueprint.Success, blueprint.Failure}, l.Outcomes, l.Failures) {
		if components.CodeOf(outcome) == code && l.Declares(outcome) {
			return outcome
		}
	}
	return ""
}
