// Package sim runs a tree on the real engine without its game: a script says how the leaves behave.
package sim

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/base/jsonfile"
	"github.com/archebt/arche-bt/internal/program"
)

// Entry describes the end of a frame.
type Entry struct {
	Frame int `json:"frame"`
	// Did holds the actions that were called, in order.
	Did []string `json:"did"`
	// Running holds "name@start frame" for each task, sorted.
	Running []string `json:"running"`
	// Status is "running", or the tree's outcome.
	Status string `json:"status"`
}

// Simulation is one agent in a world of its own.
type Simulation struct {
	script Script
	world  ecs.World
	ai     *bttask.Plugin
	agent  ecs.Entity
	events []string
	// frameWork is the most that one frame can cost.
	frameWork int

	did []string
	// lastEnd tells of the latest task to finish.
	lastEnd string
	err     error
}

// scriptedLeaf is the port of an instant stand-in.
type scriptedLeaf struct {
	Name string `bt:"name"`
}

// scriptedTask is the stand-in for all tasks.
type scriptedTask struct {
	Name  string `bt:"name"`
	start int
}

// New prepares a tree to be run. The error is a [blueprint.Problems].
func New(tree *blueprint.Tree, script Script, options ...bttask.PluginOption) (*Simulation, error) {
	if problems := check(tree); problems != nil {
		return nil, problems
	}
	work := frameWork(&tree.Root)
	if work > maxFrameWork {
		return nil, tooLarge(tree, "one frame may visit more than %d nodes, with each round of an eager loop counted", maxFrameWork)
	}
	copier := treeCopier{
		script: script, copies: map[callee]*blueprint.Tree{}, events: map[string]bool{},
		outcomes: map[blueprint.Outcome]bool{blueprint.Success: true, blueprint.Failure: true},
	}
	tree = copier.tree(callee{tree, blueprint.KindTask})
	s := &Simulation{script: script, world: ecs.NewWorld(), lastEnd: "a node ended", frameWork: work}
	for name, leaf := range script.leaves {
		if copier.events[name] {
			s.events = append(s.events, name)
		}
		for _, result := range leaf.results {
			copier.outcomes[result.outcome] = true
		}
	}
	if len(copier.outcomes) > maxOutcomes {
		return nil, tooLarge(tree, "it and the script name more than %d outcomes", maxOutcomes)
	}
	s.ai, s.agent = bttask.New(&s.world, options...), s.world.NewEntity()
	s.register(slices.Sorted(maps.Keys(copier.outcomes)))

	compiled, err := s.ai.Compile(tree)
	const rounds = 10 // one error need not list every node at fault
	for range rounds {
		if problems, _ := errors.AsType[blueprint.Problems](err); !replaceUncompiled(tree, problems) {
			break
		}
		compiled, err = s.ai.Compile(tree)
	}
	if err != nil {
		return nil, err
	}
	return s, s.ai.Start(s.agent, compiled)
}

// check returns the tree's errors, or else the nodes for which there can be no stand-in.
func check(tree *blueprint.Tree) blueprint.Problems {
	compiled, problems := program.Compile(tree, nil)
	if problems != nil {
		return problems
	}
	for i, info := range compiled.Info {
		if info.Kind == blueprint.KindControl && len(problems) < jsonfile.MaxProblems {
			message := fmt.Sprintf("control node %.60q cannot be simulated: only the game knows what it does", info.Source.Name)
			problems = append(problems, compiled.Problem(program.Index(i), message))
		}
	}
	return problems
}

func (s *Simulation) register(outcomes []blueprint.Outcome) {
	holds := func(_ bttask.Run, r *scriptedLeaf) bool { return s.holds(r.Name) }
	bttask.ConditionWith(s.ai, string(blueprint.KindCondition), holds)
	bttask.Scope(s.ai, string(blueprint.KindScope), holds, func(bttask.Run, *scriptedLeaf) {})
	bttask.ScoreWith(s.ai, string(blueprint.KindScore), func(_ bttask.Run, r *scriptedLeaf) float64 {
		if s.holds(r.Name) {
			return 1
		}
		return 0
	})
	bttask.ActionWith(s.ai, string(blueprint.KindAction), func(_ bttask.Run, r *scriptedLeaf) bool {
		s.did = append(s.did, r.Name)
		return s.holds(r.Name)
	})
	bttask.Action(s.ai, unhandled, func(bttask.Run) bool {
		s.err = fmt.Errorf("in frame %d, %s, and its state has no edge for that", s.frame(), s.lastEnd)
		return true
	})
	bttask.Task(s.ai, string(blueprint.KindTask), s.runTasks, bttask.Outcomes(outcomes...),
		bttask.OnStart(func(_ bttask.Run, p *scriptedTask) { p.start = s.frame() }),
		bttask.OnStop(func(_ bttask.Run, p *scriptedTask, end bttask.End) {
			if !end.Interrupted() {
				s.lastEnd = fmt.Sprintf("%.60q ended in %.60q", p.Name, end.Outcome)
			}
		}))
}

func (s *Simulation) frame() int { return int(s.ai.Frame()) }

func (s *Simulation) holds(name string) bool {
	return s.script.result(name, s.frame()).outcome != blueprint.Failure
}

func (s *Simulation) runTasks(tasks bttask.Running[scriptedTask]) {
	for run, p := range tasks.All() {
		if result := s.script.result(p.Name, p.start); s.frame()+1 >= p.start+result.frames {
			run.End(result.outcome)
		}
	}
}

// Frames runs the tree until it ends or the script does. Check [Simulation.Err] afterwards.
func (s *Simulation) Frames() iter.Seq[Entry] {
	limit := s.script.Frames
	if limit == 0 {
		limit = DefaultFrames
	}
	return func(yield func(Entry) bool) {
		for s.frame() < limit && s.err == nil {
			if !s.script.Unbounded && s.frame() >= maxRunWork/s.frameWork {
				s.err = fmt.Errorf("stopped after %d frames, the limit for a tree of this size; give -frames to run longer", s.frame())
				return
			}
			if entry := s.step(); !yield(entry) || entry.Status != "running" {
				return
			}
		}
	}
}

// Err says why the run could not go on, if the script did not fit the tree or asked for too much.
func (s *Simulation) Err() error { return s.err }

func (s *Simulation) step() Entry {
	entry := Entry{Frame: s.frame(), Running: []string{}, Status: "running"}
	for _, event := range s.events {
		if s.holds(event) {
			s.ai.Raise(s.agent, event)
		}
	}
	s.did = []string{}
	s.ai.Update(&s.world)
	entry.Did = s.did
	for _, p := range bttask.Access[scriptedTask](s.ai).All() {
		entry.Running = append(entry.Running, fmt.Sprintf("%s@%d", p.Name, p.start))
	}
	slices.Sort(entry.Running)
	if outcome, ended := s.ai.Result(s.agent); ended {
		entry.Status = string(outcome)
	}
	return entry
}
