package bttask_test

import (
	"fmt"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

type badge struct{ Number int }

// assertExpired tries all that would otherwise reach whichever agent now has the run's row.
func assertExpired(t *testing.T, s *stage, run bttask.Run) {
	t.Helper()
	badges := bttask.Access[badge](s.Plugin)
	for name, use := range map[string]func(){
		"Agent": func() { run.Agent() }, "Of": func() { badges.Of(run) }, "Ticket": func() { run.Ticket() },
		"Rand": func() { run.Rand() }, "Succeed": run.Succeed, "End": func() { run.End(bp.Failure) },
	} {
		func() {
			defer func() { assert.Contains(t, fmt.Sprint(recover()), "keep its Agent or Ticket", name) }()
			use()
		}()
	}
}

func TestARunExpiresWithItsRoundOfTheLoop(t *testing.T) {
	for name, place := range map[string]func(bp.Node) bp.Node{
		"on agents":   func(task bp.Node) bp.Node { return task },
		"on branches": func(task bp.Node) bp.Node { return bp.Parallel(task, bp.Idle()) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t)
			badges := bttask.Access[badge](s.Plugin)
			var kept []bttask.Run
			tree := s.compile(place(bttask.Task(s.Plugin, "Keep", func(tasks bttask.Running[probe]) {
				for run := range tasks.All() {
					assert.NotNil(t, badges.Of(run))
					for _, earlier := range kept {
						assertExpired(t, s, earlier)
					}
					kept = append(kept, run)
				}
				assertExpired(t, s, kept[len(kept)-1])
				for run := range tasks.All() {
					kept[0] = run
					break
				}
				assertExpired(t, s, kept[0])
			})))
			s.spawn(tree, badges.ID())
			s.spawn(tree, badges.ID())
			s.spawn(tree, badges.ID(), ecs.ComponentID[sum](s.world))
			s.step(2)
			assert.Len(t, kept, 6)
		})
	}
}

func TestARunExpiresWithItsCall(t *testing.T) {
	s := newStage(t)
	var kept []bttask.Run
	keep := func(run bttask.Run) bool {
		if len(kept) > 0 {
			assertExpired(t, s, kept[len(kept)-1])
		}
		kept = append(kept, run)
		return true
	}
	hook := func(run bttask.Run, _ *probe) { keep(run) }
	answer := func(run bttask.Run, _ *probe) bool { return keep(run) }
	s.start(bp.Sequence(
		bttask.Condition(s.Plugin, "Condition", keep),
		bttask.ActionWith(s.Plugin, "Action", answer),
		bp.Utility(bp.Scored(bttask.Score(s.Plugin, "Score", func(run bttask.Run) float64 { keep(run); return 1 }), bp.Succeed())),
		bttask.Control(s.Plugin, "Control", func(run bttask.Run, _ *probe, turn bttask.Turn) bttask.Decision {
			keep(run)
			return turn.End(bp.Success)
		}).Over(bp.Idle()),
		bttask.Scope(s.Plugin, "Scope", answer, hook).Over(bp.Timeout(sec, bttask.Task[probe](s.Plugin, "Task", nil,
			bttask.OnStart(hook), bttask.OnStop(func(run bttask.Run, _ *probe, _ bttask.End) { keep(run) })))),
	))
	s.step(2)
	assert.Len(t, kept, 8)
	assertExpired(t, s, kept[7])
}
