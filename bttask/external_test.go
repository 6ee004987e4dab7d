package bttask_test

import (
	"testing"

	"github.com/mlange-42/arche-model/model"
	"github.com/mlange-42/arche-model/system"
	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/components"
)

type chore struct{ Left int }

// choreSystem is a plain arche system, which knows nothing of the plugin.
type choreSystem struct{ done int }

func (*choreSystem) Initialize(*ecs.World) {}
func (*choreSystem) Finalize(*ecs.World)   {}

func (c *choreSystem) Update(world *ecs.World) {
	var ended []ecs.Entity
	query := generic.NewFilter1[chore]().Without(generic.T[components.TaskTransition]()).Query(world)
	for query.Next() {
		if query.Get().Left--; query.Get().Left == 0 {
			ended = append(ended, query.Entity())
		}
	}
	for _, runner := range ended {
		world.Add(runner, ecs.ComponentID[components.TaskTransition](world))
		c.done++
	}
}

func signalAt(frame int64, signal components.TaskTransition) cue {
	return cue{frame, func(s *stage) { bttask.Access[components.TaskTransition](s.Plugin).Set(s.agent, signal) }}
}

func TestExternalTaskUnderArcheModel(t *testing.T) {
	m := model.New()
	ai, chores := bttask.New(&m.World), &choreSystem{}
	m.AddSystem(ai)
	m.AddSystem(chores)
	m.AddSystem(&system.FixedTermination{Steps: 10})
	tree := ai.MustCompile(bp.NewTree("chores", bp.Forever(bttask.External[chore](ai, "Chore").With(chore{Left: 2}))))
	for range 3 {
		require.NoError(t, ai.Start(m.World.NewEntity(), tree))
	}
	m.Run()
	assert.Equal(t, 3*5, chores.done)
	assert.EqualValues(t, 10, ai.Frame())
}

func TestExternalTaskOnBranches(t *testing.T) {
	inEveryMode(t, func(t *testing.T, s *stage) {
		task, chores := bttask.External[chore](s.Plugin, "Chore", bttask.OnBranches()), &choreSystem{}
		s.start(bp.Parallel(task.With(chore{Left: 1}), bp.Sequence(task.With(chore{Left: 3}), say("a"))))
		for range 5 {
			s.step(1)
			chores.Update(s.world)
		}
		assert.Equal(t, "3 a =success", s.traced())
	})
}

func TestExternalTaskThatWouldHangIsRefused(t *testing.T) {
	s := newStage(t)
	task := bttask.External[chore](s.Plugin, "Chore")
	_, err := s.Compile(bp.NewTree("t", bp.Race(bp.Idle(), bp.Call(bp.NewTree("sub", task)))))
	assert.ErrorContains(t, err, "t/parallel/sub[1]/Chore: an external task below a parallel")
	assert.ErrorContains(t, s.Start(s.agent, s.compile(task), bttask.Detached()), "tree0/Chore: a detached agent")
}

func TestTransitionAddedByHand(t *testing.T) {
	play := func(name string, root bp.Node, want string, cues ...cue) {
		t.Run(name, func(t *testing.T) {
			s := newStage(t)
			s.start(root)
			s.expect(want, cues...)
			assert.Zero(t, s.count(ecs.ComponentID[components.TaskTransition](s.world)))
		})
	}
	failure := components.Ended(bp.Failure)
	play("ends any task", endless("A"), "0 +A | 2 A:failure =failure", signalAt(2, failure))
	play("names an outcome", job("A", 0, "left"), "0 +A | 2 A:right =right", signalAt(2, components.Ended("right")))
	play("is dropped if it is for another run", endless("A"), "0 +A", signalAt(2, components.TaskTransition{Run: 99}))
	play("is dropped where there is no task", bp.Sequence(bp.Wait(2*sec), endless("A")), "2 +A", signalAt(1, failure), signalAt(2, failure))
	play("is dropped after the root has ended", bp.Succeed(), "0 =success", signalAt(2, failure))
	play("is dropped before the first step", endless("A"), "0 +A", signalAt(0, failure))
}

func TestDeltaForAnExternalSystem(t *testing.T) {
	s := newStage(t)
	s.start(bttask.External[chore](s.Plugin, "Chore"))
	s.SetPace(s.agent, 3)
	var deltas []float64
	for frame := range 10 {
		if frame == 6 {
			s.Pause(s.agent)
		}
		s.step(1)
		deltas = append(deltas, s.Delta(s.agent))
		assert.Equal(t, s.Delta(s.agent), s.DeltaTime(s.agent).Seconds())
	}
	assert.Equal(t, []float64{1, 0, 2, 0, 0, 3, 0, 0, 0, 0}, deltas)
}
