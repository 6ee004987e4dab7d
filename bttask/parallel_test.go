package bttask_test

import (
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/components"
)

func TestParallel(t *testing.T) {
	plays(t, "all succeed", bp.Parallel(job("A", 3), job("B", 1)), "0 +A +B | 1 B:success | 3 A:success =success")
	plays(t, "one failure halts the rest", bp.Parallel(endless("A"), failing("B", 1), endless("C")), "0 +A +B +C | 1 B:failure -A -C =failure")
	plays(t, "any succeeds", bp.ParallelAny(failing("A", 1), job("B", 2), endless("C")), "0 +A +B +C | 1 A:failure | 2 B:success -C =success")
	plays(t, "any fails with the last", bp.ParallelAny(failing("A", 1), failing("B", 2)), "0 +A +B | 1 A:failure | 2 B:failure =failure")
	plays(t, "race is lost", bp.Race(job("A", 2), failing("B", 1)), "0 +A +B | 1 B:failure -A =failure")
	plays(t, "a tie goes to the left, which succeeds", bp.Race(job("A", 1), failing("B", 1)), "0 +A +B | 1 A:success B:failure =success")
	plays(t, "a tie goes to the left, which fails", bp.Race(failing("B", 1), job("A", 1)), "0 +B +A | 1 B:failure A:success =failure")
	plays(t, "two of three", bp.ParallelN(2, job("A", 1), endless("B"), job("C", 2)), "0 +A +B +C | 1 A:success | 2 C:success -B =success")
	plays(t, "two of three out of reach", bp.ParallelN(2, failing("A", 1), endless("B"), failing("C", 2)),
		"0 +A +B +C | 1 A:failure | 2 C:failure -B =failure")
	plays(t, "joined, it fails late", bp.Parallel(failing("A", 1), job("B", 3)).Join(), "0 +A +B | 1 A:failure | 3 B:success =failure")
	plays(t, "joined, any succeeds late", bp.ParallelAny(job("A", 1), failing("B", 3)).Join(), "0 +A +B | 1 A:success | 3 B:failure =success")
	plays(t, "instant children take no frame", bp.Parallel(say("a"), say("b")), "0 a b =success")
	plays(t, "decides after each child", bp.Parallel(sayNo("a"), say("b")), "0 a =failure")
	plays(t, "a task that is halted in its first walk never starts", bp.Parallel(endless("A"), bp.Fail()), "0 =failure")
	plays(t, "nor does a successor", bp.Race(bp.Sequence(job("A", 1), endless("C")), job("B", 1)), "0 +A +B | 1 A:success B:success =success")
	plays(t, "one task type in several branches", bp.Parallel(job("A", 1), job("C", 2), job("E", 3)),
		"0 +A +C +E | 1 A:success | 2 C:success | 3 E:success =success")
	plays(t, "nests", bp.Race(bp.Parallel(job("A", 1), bp.Race(endless("B"), endless("C"))), bp.Wait(2*sec)), "0 +A +B +C | 1 A:success | 2 -B -C =success")
	plays(t, "is entered again in the frame it ends", bp.Repeat(2, bp.Race(job("A", 1), endless("B"))),
		"0 +A +B | 1 A:success -B +A +B | 2 A:success -B =success")
	plays(t, "branches keep their own time", bp.Parallel(bp.Delay(3*sec, say("a")), bp.Delay(sec, say("b")), bp.Repeat(3, say("c"))),
		"0 c | 1 b c | 2 c | 3 a =success")
	plays(t, "a guard above beats a branch's result", bp.While(before(1), bp.Race(job("A", 1), endless("B"))), "0 +A +B | 1 A:success -B =failure")
}

func TestBranchesAreSubEntitiesOfTheirAgent(t *testing.T) {
	type tag struct{}
	s := newStage(t)
	var seen []ecs.Entity
	task := bttask.Task(s.Plugin, "Tag", func(tasks bttask.Running[tag]) {
		for run := range tasks.All() {
			seen = append(seen, run.Agent())
		}
	})
	s.start(bp.TimeBox(sec, bp.Parallel(task, task)))
	s.step(1)

	assert.Equal(t, []ecs.Entity{s.agent, s.agent}, seen)
	assert.True(t, s.IsRunning(s.agent, task))
	assert.False(t, s.IsRunning(s.agent, bp.Leaf("Odd")))
	cursor, taskID := bttask.Access[components.TaskTree](s.Plugin), ecs.ComponentID[tag](s.world)
	assert.False(t, s.world.Has(s.agent, taskID))
	query := s.world.Query(ecs.All(ecs.ComponentID[components.Branch](s.world), taskID))
	assert.Equal(t, 2, query.Count())
	for query.Next() {
		assert.Equal(t, s.agent, cursor.Get(query.Entity()).Agent)
	}

	s.step(1)
	assert.Equal(t, 1, s.count())
	assert.False(t, s.IsRunning(s.agent, task))
}

func TestDetachedAgentMovesOnlyOnce(t *testing.T) {
	s := newStage(t)
	s.options = append(s.options, bttask.Detached())
	s.start(bp.Sequence(job("A", 1), bp.Parallel(job("B", 1)), failing("C", 1)))
	for range 5 {
		s.step(1)
		assert.Equal(t, ecs.All(ecs.ComponentID[components.Detached](s.world)), s.world.Mask(s.agent))
	}
	assert.Equal(t, 1, s.count(ecs.ComponentID[components.TreeResult](s.world)))
	s.Stop(s.agent)
	assert.Equal(t, ecs.All(), s.world.Mask(s.agent))
	assert.Equal(t, 1, s.count())
}
