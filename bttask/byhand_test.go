package bttask_test

// These tests change the world with arche's own calls, behind the plugin's back.

import (
	"strings"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/ecs/event"
	"github.com/mlange-42/arche/listener"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/components"
)

// runnerOf returns the one entity that has a component.
func runnerOf[T any](s *stage) (ecs.Entity, ecs.ID) {
	id := ecs.ComponentID[T](s.world)
	query := s.world.Query(ecs.All(id))
	defer query.Close()
	require.Equal(s.t, 1, query.Count())
	return query.EntityAt(0), id
}

func removeEntityAt(frame int64) cue {
	return cue{frame, func(s *stage) { s.world.RemoveEntity(s.agent) }}
}

func TestScopeIsReleasedAfterPlainRemoveEntity(t *testing.T) {
	for name, cues := range map[string][]cue{
		"running": {removeEntityAt(2)},
		"paused":  {pauseAt(1), removeEntityAt(2)},
	} {
		for _, child := range []bp.Node{bp.Idle(), bp.Wait(4 * sec), bp.WaitUntil(since(4)), bp.Parallel(bp.Forever(bp.Succeed()))} {
			t.Run(name+" "+string(child.Kind), func(t *testing.T) {
				inEveryMode(t, func(_ *testing.T, s *stage) {
					s.start(holding("H", holding("I", child)))
					s.expect("0 [H [I | 2 I] H]", cues...)
					s.assertNothingIsLeft()
				})
			})
		}
	}
}

// A loss that was noticed while its agent was paused must not be counted again when that agent stops.
func TestOneLossDoesNotHideAnother(t *testing.T) {
	type runner func(s *stage, agent ecs.Entity) ecs.Entity
	root := func(_ *stage, agent ecs.Entity) ecs.Entity { return agent }
	branch := func(s *stage, agent ecs.Entity) ecs.Entity {
		status, _ := s.Inspect(agent)
		return status.Branches[1].Runner
	}
	for name, c := range map[string]struct {
		tree func(task bp.Node) bp.Node
		of   runner
		lose func(*ecs.World) ecs.ID
	}{
		"a task":            {func(task bp.Node) bp.Node { return task }, root, ecs.ComponentID[probe]},
		"a branch's cursor": {func(bp.Node) bp.Node { return bp.Parallel(bp.Idle()) }, branch, ecs.ComponentID[components.TaskTree]},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t)
			tree := s.start(c.tree(bttask.Task[probe](s.Plugin, "Probe", nil)))
			sleeper := s.spawn(tree)
			s.step(1)
			s.Pause(sleeper)
			s.world.Remove(c.of(s, sleeper), c.lose(s.world))
			s.step(1)
			s.Stop(sleeper)
			s.world.Remove(c.of(s, s.agent), c.lose(s.world))
			s.step(1)
			result, _ := s.Result(s.agent)
			assert.Equal(t, bp.Failure, result)
		})
	}
}

func TestADetachedAgentIsStillMissedAfterLosingItsTag(t *testing.T) {
	s := newStage(t)
	s.MustStart(s.agent, s.compile(holding("H", bp.Idle())), bttask.Detached())
	s.step(1)
	s.world.Remove(s.agent, ecs.ComponentID[components.Detached](s.world))
	s.step(1)
	s.world.RemoveEntity(s.agent)
	s.step(1)
	assert.Zero(t, s.count())
}

func TestReusedIDInheritsNothing(t *testing.T) {
	inEveryMode(t, func(t *testing.T, s *stage) {
		s.start(holding("H", bp.Parallel(job("A", 2), bp.Wait(3*sec))))
		s.step(2)
		s.Pause(s.agent)
		s.SetPace(s.agent, 9)
		bttask.EventOf[struct{}](s.Plugin, "e").Raise(s.agent, struct{}{})
		old := s.agent
		s.world.RemoveEntity(old)
		s.agent = s.world.NewEntity()
		require.Equal(t, old.ID(), s.agent.ID())

		s.start(bp.ReactiveSelector(bp.Event("e"), job("C", 3)))
		s.expect("0 [H +A | 2 A:success H] +C | 5 C:success =success")
		s.Remove(s.agent)
		assert.Zero(t, s.count())
	})
}

func TestRemovedAgentsAreStoppedInOrderWhereverTheirIDsHaveGone(t *testing.T) {
	for _, newcomers := range []int{0, 1, 2, 1000} {
		inEveryMode(t, func(t *testing.T, s *stage) {
			var stopped []ecs.Entity
			tree := s.start(bttask.Task[probe](s.Plugin, "Live", nil, bttask.OnStop(func(run bttask.Run, _ *probe, _ bttask.End) {
				stopped = append(stopped, run.Agent())
			})))
			for range 500 { // more than Reap samples
				s.spawn(tree)
			}
			removed := []ecs.Entity{s.spawn(tree), s.spawn(tree)}
			s.step(1)
			s.world.RemoveEntity(removed[0])
			s.world.RemoveEntity(removed[1])
			for range newcomers {
				s.world.NewEntity()
			}
			s.step(1)
			assert.Equal(t, removed, stopped, "%d new entities", newcomers)
		})
	}
}

func TestAgentRemovedBeforeItsFirstStep(t *testing.T) {
	inEveryMode(t, func(_ *testing.T, s *stage) {
		s.start(holding("H", endless("A")))
		s.expect("", removeEntityAt(0))
		s.assertNothingIsLeft()
	})
}

func TestBatchRemovalIsNoticed(t *testing.T) {
	type doomed struct{}
	inEveryMode(t, func(t *testing.T, s *stage) {
		id := ecs.ComponentID[doomed](s.world)
		tree := s.start(holding("H", bp.Parallel(bp.Idle(), bp.Idle())))
		for range 100 {
			s.spawn(tree, id)
		}
		s.step(1)
		s.world.Batch().RemoveEntities(ecs.All(id))
		s.step(1)
		assert.Equal(t, 1, s.open)
		s.assertNothingIsLeft()
	})
}

func TestTaskRemovedByHandFails(t *testing.T) {
	strip := cue{2, func(s *stage) {
		runner, id := runnerOf[scripted[int]](s)
		s.world.Remove(runner, id)
	}}
	for _, task := range []bp.Node{endless("A"), bp.Parallel(endless("A")), bp.While(since(0), endless("A"))} {
		inEveryMode(t, func(_ *testing.T, s *stage) {
			s.start(bp.Selector(task, job("C", 1)))
			s.expect("0 +A | 2 A:failure +C | 3 C:success =success", strip)
		})
	}
}

func TestBranchRemovedByHandFails(t *testing.T) {
	for name, remove := range map[string]func(*stage, ecs.Entity){
		"its entity":         func(s *stage, e ecs.Entity) { s.world.RemoveEntity(e) },
		"through the plugin": func(s *stage, e ecs.Entity) { s.Remove(e) },
		"its cursor":         func(s *stage, e ecs.Entity) { s.world.Remove(e, ecs.ComponentID[components.TaskTree](s.world)) },
	} {
		t.Run(name, func(t *testing.T) {
			inEveryMode(t, func(t *testing.T, s *stage) {
				s.start(bp.Parallel(holding("H", endless("A")), endless("B")))
				s.expect("0 [H +A +B | 2 -A H] -B =failure", cue{2, func(s *stage) {
					runner, _ := runnerOf[scripted[int]](s)
					remove(s, runner)
				}})
				s.Remove(s.agent)
				assert.Zero(t, s.count())
			})
		})
	}
}

func TestAgentThatLosesItsCursorIsStopped(t *testing.T) {
	strip := cue{2, func(s *stage) { s.world.Remove(s.agent, ecs.ComponentID[components.TaskTree](s.world)) }}
	for _, root := range []bp.Node{endless("A"), bp.Parallel(endless("A"))} {
		s := newStage(t)
		s.start(holding("H", root))
		s.expect("0 [H +A | 2 -A H]", strip)
		assert.Equal(t, ecs.All(), s.world.Mask(s.agent))
		s.assertNothingIsLeft()
	}
}

// everyCallback returns a tree that calls meddle from the kind of user code that is named.
func everyCallback(s *stage, where string, meddle func(ecs.Entity)) bp.Node {
	at := func(place string, run bttask.Run) bool {
		if place == where {
			meddle(run.Agent())
		}
		return true
	}
	task := bttask.Task(s.Plugin, "Task", func(tasks bttask.Running[probe]) {
		for run, task := range tasks.All() {
			assert.Equal(s.t, 7, task.N)
			run.Succeed()
		}
	},
		bttask.OnStart(func(run bttask.Run, _ *probe) { at("start", run) }),
		bttask.OnStop(func(run bttask.Run, _ *probe, _ bttask.End) { at("stop", run) }),
	).With(probe{N: 7})
	scope := bttask.Scope(s.Plugin, "Scope",
		func(run bttask.Run, _ *probe) bool { s.open++; return at("enter", run) },
		func(run bttask.Run, _ *probe) { s.open--; at("exit", run) })
	condition := bttask.Condition(s.Plugin, "Condition", func(run bttask.Run) bool { return at("condition", run) })
	action := bttask.Action(s.Plugin, "Action", func(run bttask.Run) bool { return at("action", run) })
	return bp.Sequence(task, scope.Over(bp.Parallel(task, bp.Sequence(task, action, task))), bp.While(condition, bp.Sequence(task, action)))
}

var callbacks = []string{"start", "stop", "enter", "exit", "condition", "action"}

func TestUserCodeMayMoveEntities(t *testing.T) {
	type tag struct{}
	for _, where := range callbacks {
		t.Run(where, func(t *testing.T) {
			inEveryMode(t, func(t *testing.T, s *stage) {
				id, agents := ecs.ComponentID[tag](s.world), []ecs.Entity{s.agent}
				tree := s.start(everyCallback(s, where, func(ecs.Entity) {
					for _, agent := range agents[:3] {
						if s.world.Has(agent, id) {
							s.world.Remove(agent, id)
						} else {
							s.world.Add(agent, id)
						}
					}
					s.world.NewEntity(id)
				}))
				for range 4 {
					agents = append(agents, s.spawn(tree))
				}
				s.expect("4 =success")
				assert.Equal(t, 5, s.count(ecs.ComponentID[components.TreeResult](s.world)))
			})
		})
	}
}

func TestUserCodeMayRemoveItsOwnAgent(t *testing.T) {
	for name, reuse := range map[string]bool{"": false, " and reuse its ID": true} {
		for _, where := range callbacks {
			t.Run(where+name, func(t *testing.T) {
				inEveryMode(t, func(t *testing.T, s *stage) {
					heir := s.compile(job("A", 1))
					s.start(everyCallback(s, where, func(agent ecs.Entity) {
						if s.world.RemoveEntity(agent); reuse {
							s.agent = s.spawn(heir)
						}
					}))
					s.step(8)
					assert.Equal(t, reuse, s.ended)
					s.assertNothingIsLeft()
				})
			})
		}
	}
}

func TestUserCodeMayRemoveAnAgentThatIsYetToBeStepped(t *testing.T) {
	for _, where := range callbacks {
		t.Run(where, func(t *testing.T) {
			inEveryMode(t, func(_ *testing.T, s *stage) {
				var victim ecs.Entity
				victim = s.spawn(s.start(everyCallback(s, where, func(ecs.Entity) {
					if s.world.Alive(victim) {
						s.world.RemoveEntity(victim)
					}
				})))
				s.expect("4 =success")
				s.assertNothingIsLeft()
			})
		})
	}
}

func TestListenerMayActOnThePluginsMoves(t *testing.T) {
	for name, react := range map[string]func(*stage){
		"with an order": func(s *stage) { s.Remove(s.agent) },
		"with arche":    func(s *stage) { s.world.RemoveEntity(s.agent) },
	} {
		for what, id := range map[string]func(*ecs.World) ecs.ID{
			"task": ecs.ComponentID[scripted[uint]], "signal": ecs.ComponentID[components.TaskTransition], "result": ecs.ComponentID[components.TreeResult],
		} {
			t.Run(name+" on a "+what, func(t *testing.T) {
				inEveryMode(t, func(t *testing.T, s *stage) {
					watched := id(s.world)
					spy := listener.NewCallback(func(_ *ecs.World, e ecs.EntityEvent) {
						if e.Added.Get(watched) && s.world.Alive(s.agent) {
							react(s)
						}
					}, event.ComponentAdded)
					s.world.SetListener(&spy)
					s.start(holding("H", bp.Sequence(job("A", 1), job("B", 1))))
					s.step(5)
					if what == "signal" && strings.Contains(t.Name(), "merged") {
						assert.True(t, s.ended, "a merged move shows no TaskTransition")
						return
					}
					assert.Zero(t, s.count())
					assert.Contains(t, s.traced(), "H]")
				})
			})
		}
	}
}
