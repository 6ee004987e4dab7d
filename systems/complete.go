package systems

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/safe"
	"github.com/archebt/arche-bt/internal/store"
)

// Complete turns the results that task systems and tickets have reported into
// TaskTransition components. A result for a run that is over is dropped.
type Complete struct {
	b          *engine.Behaviours
	transition []ecs.ID
	letters    []engine.Letter
	sorter     store.Sorter[engine.Result]
}

// Initialize finds the plugin's resource.
func (s *Complete) Initialize(world *ecs.World) {
	s.b = resource(world)
	s.transition = []ecs.ID{s.b.IDs.Transition}
}

// Update runs the system.
func (s *Complete) Update(*ecs.World) {
	s.signalReported()
	s.letters = s.b.Inbox.Take(s.letters)
	done := 0
	defer func() { s.letters = slices.Delete(s.letters, 0, done) }()
	for _, letter := range s.letters {
		done++
		s.signalLetter(letter)
	}
}

// signalReported goes backwards, so that the first of two results for a run is
// the one that stays. Transition then takes the rows off the end of their new
// archetypes, which spares arche a swap.
func (s *Complete) signalReported() {
	b := s.b
	scattered := s.arrange()
	for len(b.Reported) > 0 {
		rest := max(0, len(b.Reported)-safe.TouchBatch)
		batch := b.Reported[rest:]
		if scattered {
			s.readAhead(batch)
		}
		for i := len(batch) - 1; i >= 0; i-- {
			if runner, cursor := b.RunnerOf(batch[i]); cursor != nil {
				s.signal(runner, batch[i])
			}
		}
		b.Reported = b.Reported[:rest]
	}
}

func (s *Complete) signal(runner ecs.Entity, result engine.Result) {
	b := s.b
	if has := b.World.Mask(runner); !b.World.HasUnchecked(runner, b.IDs.Transition) {
		b.Moves.Move(runner, &has, s.transition, nil)
	}
	if !b.World.Alive(runner) { // a listener may have been at it
		return
	}
	if signal := (*components.TaskTransition)(b.World.GetUnchecked(runner, b.IDs.Transition)); signal != nil {
		signal.Outcome, signal.Run = result.Outcome, result.Run
	}
}

func (s *Complete) signalLetter(letter engine.Letter) {
	b := s.b
	runner, cursor := b.RunnerOf(letter.Result)
	if cursor == nil || b.SignalOf(runner, cursor.Run) != nil {
		return
	}
	tree := b.Trees[cursor.Tree]
	task := tree.TaskAt(cursor.Node, cursor.Run)
	if task == nil {
		return
	}
	if task.Outcome(letter.Outcome) == "" {
		panic(engine.Blame(task.Undeclared(letter.Spelling), tree.Path(index(cursor.Node)), cursor.Agent))
	}
	if data := b.World.Get(runner, task.ID); letter.Outputs != nil && data != nil {
		if reflect.TypeOf(letter.Outputs) != task.Type {
			cause := fmt.Sprintf("a ticket was finished with outputs of type %T, but the task is a %v", letter.Outputs, task.Type)
			panic(engine.Blame(cause, tree.Path(index(cursor.Node)), cursor.Agent))
		}
		copyOutputs(task, data, reflect.ValueOf(letter.Outputs))
	}
	s.signal(runner, letter.Result)
}

func copyOutputs(task *engine.Leaf, data unsafe.Pointer, outputs reflect.Value) {
	to := value.At(task.Type, data)
	for _, f := range task.Fields {
		if f.Output {
			to.Field(f.Index).Set(outputs.Field(f.Index))
		}
	}
}
