package systems

import (
	"fmt"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/engine"
)

// Tasks runs the users' task systems, in the order of their registration.
type Tasks struct {
	b        *engine.Behaviours
	complete Complete
}

// Initialize finds the plugin's resource.
func (s *Tasks) Initialize(world *ecs.World) {
	s.b = resource(world)
	s.complete.Initialize(world)
	// A system must not see a task again that ended in its earlier loop.
	s.b.Views.Reopening = s.complete.signalReported
}

// Update runs the system.
func (s *Tasks) Update(*ecs.World) {
	s.complete.signalReported() // the results that start hooks gave
	for _, task := range s.b.Tasks {
		if task.System != nil {
			s.run(task)
		}
	}
}

func (s *Tasks) run(task *engine.Leaf) {
	b := s.b
	defer func() {
		at, inLoop := b.Views.Abandon()
		cause := recover()
		switch {
		case cause == nil:
		case inLoop && b.Find(at.Agent) != nil:
			panic(engine.Blame(cause, b.Trees[at.Tree].Path(index(at.Node)), at.Agent))
		default:
			panic(engine.Blame(cause, fmt.Sprintf("the system of task %q", task.Name), ecs.Entity{}))
		}
	}()
	b.Views.Used = false
	task.System()
}
