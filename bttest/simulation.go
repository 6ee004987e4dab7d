package bttest

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/base/jsonfile"
	"github.com/archebt/arche-bt/internal/program"
)

// DefaultFrames is ten seconds of the plugin's clock.
const DefaultFrames = 600

// Simulation is one agent in a world of its own, with no game.
type Simulation struct {
	player *player
	world  ecs.World
	// frameWork is the most that one frame can cost.
	frameWork int
	// warnings are by the tree that they were met in, and matter only once that has been entered. The main tree has no name here.
	warnings  map[string]blueprint.Problems
	entered   map[string]bool
	preparing string
}

// Simulate prepares a tree to be run. What the script, which may be nil, does not name gets a stand-in that succeeds.
// Run nodes choose among the tree and its [blueprint.Tree.Subtrees]. The error is a [blueprint.Problems].
func Simulate(tree *blueprint.Tree, script *Script, options ...bttask.PluginOption) (*Simulation, error) {
	if script == nil {
		script = &Script{}
	}
	compiled, problems := program.Compile(tree, nil)
	if problems != nil {
		return nil, problems
	}
	s := &Simulation{world: ecs.NewWorld(), warnings: map[string]blueprint.Problems{}, entered: map[string]bool{"": true}}
	ai := bttask.New(&s.world, append([]bttask.PluginOption{bttask.OnProblem(s.warn)}, options...)...)
	s.player = newPlayer(script, ai, s.world.NewEntity(), s.warn)
	sources := []*blueprint.Tree{tree}
	var err error
	if compiled.Runs {
		sources, err = s.runnable(tree)
	}
	if err == nil {
		err = s.start(sources)
	}
	if _, isLocated := errors.AsType[blueprint.Problems](err); err != nil && !isLocated {
		err = blueprint.Problems{{Source: tree.Source, Tree: tree.Name, Message: "the tree cannot be simulated: " + err.Error()}}
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// runnable returns a tree, and those that its run nodes may choose.
func (s *Simulation) runnable(main *blueprint.Tree) (trees []*blueprint.Tree, _ error) {
	named, nodes := map[string]bool{}, 0
	for _, tree := range slices.Concat([]*blueprint.Tree{main}, main.Subtrees) {
		if named[tree.Name] {
			continue
		}
		compiled, problems := program.Compile(tree, nil)
		if problems != nil {
			return nil, problems
		}
		if nodes += len(compiled.Insts); nodes > maxNodes {
			return nil, fmt.Errorf("the trees that it may run have more than %d nodes", maxNodes)
		}
		named[tree.Name], trees = true, append(trees, tree)
	}
	return trees, nil
}

func (s *Simulation) start(sources []*blueprint.Tree) error {
	p, r := s.player, newRewriter(s.player, true)
	var roots []*blueprint.Tree
	for i, source := range sources {
		s.turnTo(i, source)
		clear(r.copies) // what a tree needs of the game depends on how it is called
		roots = append(roots, r.tree(callee{source, blueprint.KindTask}))
	}
	s.preparing = ""
	if err := r.prepare(roots); err != nil {
		return err
	}
	for i, root := range roots {
		s.turnTo(i, root)
		r.replaceUnknown(root)
		if err := r.compile([]*blueprint.Tree{root}, func() error { _, err := p.ai.Compile(root); return err }); err != nil {
			return err
		}
	}
	if s.preparing = ""; len(roots) > 1 {
		p.ai.Observe(p.agent, func(step bttask.Step) { s.entered[step.Tree.Name()] = true })
	}
	if s.frameWork = frameWork(p.engine.Trees(), p.script); s.frameWork > maxFrameWork {
		return fmt.Errorf("one frame may visit more than %d nodes, with each round of an eager loop or a forEach counted", maxFrameWork)
	}
	for _, fault := range r.unused() {
		s.warn(errors.New(fault))
	}
	return p.ai.Start(p.agent, p.ai.Tree(sources[0].Name))
}

func (s *Simulation) turnTo(place int, root *blueprint.Tree) {
	if s.preparing = ""; place > 0 {
		s.preparing = root.Name
	}
}

func (s *Simulation) warn(err error) {
	warning, isLocated := errors.AsType[blueprint.Problem](err)
	if !isLocated {
		warning = blueprint.Problem{Message: err.Error()}
	}
	if warning.Warning = true; len(s.warnings[s.preparing]) < jsonfile.MaxProblems {
		s.warnings[s.preparing] = append(s.warnings[s.preparing], warning)
	}
}

// Frames runs the tree until it ends or the script does. Check [Simulation.Err] afterwards.
func (s *Simulation) Frames() iter.Seq[Frame] {
	p := s.player
	return func(yield func(Frame) bool) {
		for p.frame.Number < cmp.Or(p.script.Frames, DefaultFrames) && p.err == nil {
			if !p.script.Unbounded && p.frame.Number >= maxRunWork/s.frameWork {
				p.err = fmt.Errorf("stopped after %d frames, the limit for a tree of this size; give -frames to run longer", p.frame.Number)
				return
			}
			if frame := p.step(func() { p.ai.Update(&s.world) }); !yield(frame) || frame.Status != running {
				return
			}
		}
	}
}

// Err says why the run could not go on, if the script did not fit the tree or asked for too much.
func (s *Simulation) Err() error { return s.player.err }

// Warnings tells of what has had to be guessed in the trees that have run so far, and of what the script names in vain. Those about the script have no source.
func (s *Simulation) Warnings() (warnings blueprint.Problems) {
	for name := range s.entered {
		warnings = append(warnings, s.warnings[name]...)
	}
	slices.SortFunc(warnings, func(a, b blueprint.Problem) int {
		return cmp.Or(cmp.Compare(a.Source.File, b.Source.File), cmp.Compare(a.Source.Line, b.Source.Line), cmp.Compare(a.Error(), b.Error()))
	})
	warnings = slices.Compact(warnings)
	return warnings[:min(len(warnings), jsonfile.MaxProblems)]
}
