package inspector

import (
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// maxSteps is the length of a timeline.
const maxSteps = 500

// timeline is the recent steps of one agent.
type timeline struct {
	game  *game
	steps []wireStep
	// tree and version are those that the agent was last seen in.
	tree    *bttask.Tree
	version bttask.Version
}

func (g *game) newTimeline() *timeline {
	t := &timeline{game: g}
	t.add(wireStep{Gap: unwatched})
	return t
}

func (t *timeline) add(step wireStep) {
	t.game.serial++
	step.Serial = t.game.serial
	t.steps = append(t.steps[max(len(t.steps)+1-maxSteps, 0):], step)
}

// noteVersion marks a reload, through which an agent may carry on without a step.
func (t *timeline) noteVersion(tree *bttask.Tree, version bttask.Version) {
	if tree == t.tree && version != t.version {
		t.add(wireStep{Gap: reloaded})
	}
	t.tree, t.version = tree, version
}

func (t *timeline) record(step bttask.Step) {
	t.noteVersion(step.Tree, step.Version)
	version := t.game.versions.get(step.Tree, step.Version)
	wire := wireStep{
		Frame: step.Frame, Time: step.Time.Seconds(), At: version.spot(step.Node),
		Event: step.Event, Outcome: step.Outcome, Reason: step.Reason, Cause: version.spot(step.Cause),
	}
	if step.Outcome != "" && step.Outcome != blueprint.Success && step.Outcome != blueprint.Failure {
		wire.Details = "outcome " + string(step.Outcome)
	}
	t.add(wire)
}

// since returns a copy of the steps after the one with a serial.
func (t *timeline) since(serial int) []wireStep {
	return slices.DeleteFunc(slices.Clone(t.steps), func(step wireStep) bool { return step.Serial <= serial })
}
