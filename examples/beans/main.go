// Beans runs one behaviour twice, as a state machine and as a tree. Each agent
// hits beans until it is hungry or tired, and then eats or sleeps its fill.
package main

import (
	"fmt"
	"io"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/harness"
)

var example = harness.Example{
	Name:   "beans",
	About:  "eat, sleep and hit beans, as a machine and as a tree",
	Agents: 9, Frames: 100 * harness.Rate,
	New: newGame,
}

func main() { example.Main() }

// full is 100 points. Vitals count fractions of a point, one for each frame of a
// second, so that a frame's share of every rate is a whole number.
const full = 100 * harness.Rate

// Vitals are health and mana, from 0 to full.
type Vitals struct{ HP, MP int }

// gain applies one frame of two rates, given in points a second.
func (v *Vitals) gain(hp, mp int) {
	v.HP, v.MP = min(max(v.HP+hp, 0), full), min(max(v.MP+mp, 0), full)
}

// Eat lasts until health is full.
type Eat struct{}

// Sleep lasts until mana is full.
type Sleep struct{}

type leaves struct{ hungry, tired, eat, sleep, hit blueprint.Node }

// asTree asks what matters most whenever an activity has ended.
func asTree(l leaves) *blueprint.Tree {
	return blueprint.NewTree("tree", blueprint.Forever(blueprint.Selector(
		blueprint.Sequence(l.hungry, l.eat),
		blueprint.Sequence(l.tired, l.sleep),
		l.hit,
	)))
}

// asMachine says where each activity leads.
func asMachine(l leaves) *blueprint.Tree {
	return blueprint.NewTree("machine", blueprint.Machine(
		blueprint.State("hitting", blueprint.Forever(l.hit),
			blueprint.When(l.hungry, "eating"),
			blueprint.When(l.tired, "sleeping")),
		blueprint.State("eating", l.eat),
		blueprint.State("sleeping", l.sleep),
		// From any state that ends:
		blueprint.On(blueprint.AnyOutcome, "eating").If(l.hungry),
		blueprint.On(blueprint.AnyOutcome, "sleeping").If(l.tired),
		blueprint.On(blueprint.AnyOutcome, "hitting"),
	))
}

// farm is a world whose agents all run one form of the behaviour.
type farm struct {
	leaves
	world  ecs.World
	ai     *bttask.Plugin
	vitals bttask.Component[Vitals]
	tree   *bttask.Tree
	agents []ecs.Entity
}

func newFarm(settings harness.Settings, arrange func(leaves) *blueprint.Tree) *farm {
	f := &farm{world: ecs.NewWorld()}
	f.ai = bttask.New(&f.world, settings.Options()...)
	f.vitals = bttask.Access[Vitals](f.ai)

	f.hungry = blueprint.Compare("Vitals.HP", "==", 0)
	f.tired = blueprint.Compare("Vitals.MP", "==", 0)
	// A hit takes no time, so it is an action. A loop runs it once a frame at most.
	f.hit = bttask.Action(f.ai, "Hit", func(run bttask.Run) bool {
		f.vitals.Of(run).gain(-5, -3)
		return true
	})
	f.eat = bttask.Task(f.ai, "Eat", func(tasks bttask.Running[Eat]) {
		for run := range tasks.All() {
			vitals := f.vitals.Of(run)
			if vitals.gain(+10, -1); vitals.HP == full {
				run.Succeed()
			}
		}
	})
	f.sleep = bttask.Task(f.ai, "Sleep", func(tasks bttask.Running[Sleep]) {
		for run := range tasks.All() {
			vitals := f.vitals.Of(run)
			if vitals.gain(-2, +15); vitals.MP == full {
				run.Succeed()
			}
		}
	})

	f.tree = f.ai.MustCompile(arrange(f.leaves))
	return f
}

// populate starts the first agent fresh, and the others more or less worn out.
func (f *farm) populate(agents int) {
	for i := range agents {
		agent, vitals := f.world.NewEntity(), Vitals{full, full}
		if random := f.ai.Rand(agent); i > 0 {
			vitals = Vitals{HP: 1 + random.IntN(full), MP: 1 + random.IntN(full)}
		}
		f.vitals.Set(agent, vitals)
		f.ai.MustStart(agent, f.tree)
		f.agents = append(f.agents, agent)
	}
}

func newGame(settings harness.Settings) (*harness.Game, error) {
	machine, tree := newFarm(settings, asMachine), newFarm(settings, asTree)
	compared, differed := 0, 0
	return &harness.Game{
		Stages: []harness.Stage{machine.stage(settings.Agents), tree.stage(settings.Agents)},
		Legend: legend,
		Populate: func() error {
			machine.populate(settings.Agents)
			tree.populate(settings.Agents)
			return nil
		},
		Update: func() error {
			machine.ai.Update(&machine.world)
			tree.ai.Update(&tree.world)
			for i, agent := range machine.agents {
				if compared++; *machine.vitals.Get(agent) != *tree.vitals.Get(tree.agents[i]) {
					differed++
				}
			}
			return nil
		},
		Summary: func(out io.Writer) {
			fmt.Fprintf(out, "Machine and tree differed in %d of %d comparisons, one for each agent in each frame.\n", differed, compared)
		},
	}, nil
}
