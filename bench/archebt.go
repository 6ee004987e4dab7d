package main

import (
	"fmt"
	"strconv"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// archeBT is this library, used as the README teaches it.
type archeBT struct {
	crowd
	mode  mode
	clock clock
	ai    *bttask.Plugin
	tree  *bttask.Tree
}

// clock is a resource, for an expression to read.
type clock struct{ Frame int }

// with returns the maker of a contender that differs from arche-bt only in the plugin's options.
func with(options ...bttask.PluginOption) func(workload, int) simulation {
	return func(w workload, agents int) simulation { return newArcheBT(w, agents, options...) }
}

func newArcheBT(w workload, agents int, options ...bttask.PluginOption) simulation {
	return newInMode(w, agents, mode{options: options})
}

func newInMode(w workload, agents int, m mode) simulation {
	if w.colony {
		return newArcheColony(w, agents, m)
	}
	s := &archeBT{mode: m}
	s.init(w, agents)
	ecs.AddResource(&s.world, &s.clock)
	s.ai = bttask.New(&s.world, m.options...)
	s.tree = s.ai.MustCompile(blueprint.NewTree(w.name, s.behaviour()))
	for agent := range agents {
		s.add(agent, agent)
	}
	return s
}

func (s *archeBT) add(place, agent int) {
	entity := s.spawn(place, agent)
	s.ai.Reseed(entity, uint64(streamOf(agent)))
	s.ai.MustStart(entity, s.tree)
}

func (s *archeBT) step() {
	if s.game {
		place, newcomer := replaced(s.frame, len(s.entities))
		s.ai.Remove(s.entities[place])
		s.add(place, newcomer)
	}
	s.senseAlarms()
	s.ai.Update(&s.world)
	s.frame++
	s.clock.Frame++
}

func (s *archeBT) sum() uint64 {
	s.mode.settle(&s.ledger)
	return s.crowd.sum()
}

func (s *archeBT) behaviour() blueprint.Node {
	if s.asleep {
		return blueprint.Wait(sleepFrames * (time.Second / 60))
	}
	t := []blueprint.Node{
		register[[0]int](s, 0), register[[1]int](s, 1), register[[2]int](s, 2), register[[3]int](s, 3),
		register[[4]int](s, 4), register[[5]int](s, 5), register[[6]int](s, 6), register[[7]int](s, 7),
	}
	if s.parallel {
		return blueprint.Forever(blueprint.Parallel(
			blueprint.Sequence(t[0], t[1]), blueprint.Sequence(t[2], t[3]), blueprint.Sequence(t[4], t[5])))
	}

	lucky := bttask.Condition(s.ai, "Lucky", func(run bttask.Run) bool { return oneInFour(run.Rand().Uint64()) }, s.mode.promise()...)
	choice := blueprint.Selector(
		blueprint.Sequence(lucky, t[0], t[1]),
		blueprint.Sequence(lucky, t[2], t[3]),
		blueprint.Sequence(lucky, t[4], t[5]),
		blueprint.Sequence(t[6], t[7]),
	)
	for range s.depth {
		choice = blueprint.Sequence(choice)
	}
	patrol := blueprint.Forever(choice)
	if !s.guarded {
		return patrol
	}

	shifts := bttask.Access[shift](s.ai)
	tired := bttask.Condition(s.ai, "Tired", func(run bttask.Run) bool { return shifts.Of(run).tired(s.frame) }, s.mode.promise()...)
	alarmed := bttask.Has[alarm](s.ai, "Alarmed")
	if s.expression {
		alarmed = blueprint.Expr("vitals.Threat > vitals.Nerve")
		tired = blueprint.Expr(fmt.Sprintf("(clock.Frame + shift.Offset) %% %d < %d", guardPeriod, guardHolds))
	}
	return blueprint.Forever(blueprint.ReactiveSelector(
		blueprint.While(alarmed, register[[flee]int](s, flee)),
		blueprint.While(tired, register[[rest]int](s, rest)),
		patrol,
	))
}

func register[Tag any](s *archeBT, number int) blueprint.Node {
	positions, velocities := bttask.Access[position](s.ai), bttask.Access[velocity](s.ai)
	system := func(tasks bttask.Running[task[Tag]]) {
		for run, t := range tasks.All() {
			positions.Of(run).move(velocities.Of(run))
			if t.Left--; t.Left == 0 {
				run.Succeed()
			}
		}
	}
	start := func(run bttask.Run, t *task[Tag]) { t.Left = s.start(number, run.Rand().Uint64()) }
	if s.mode.concurrent {
		start = func(run bttask.Run, t *task[Tag]) { t.Left = s.mode.start(&s.ledger, run, number) }
	}
	return bttask.Task(s.ai, "Task"+strconv.Itoa(number), system, s.mode.promise(bttask.OnStart(start))...)
}
