package harness

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

const mostSpells = 16

// doings are the kinds of node that a timeline shows.
var doings = []blueprint.Kind{blueprint.KindTask, blueprint.KindAction, blueprint.KindWait, blueprint.KindWaitUntil, blueprint.KindIdle}

// timeline is the first things that one agent did.
type timeline struct {
	agent  ecs.Entity
	spells []spell
	cut    bool
}

// spell is a run of a node, or several in a row of one action.
type spell struct {
	node, label string
	from, to    time.Duration
	times       int
	ending      string
}

// followFirst starts the timeline of a tree's first agent. It returns nil if there is none.
func followFirst(ai *bttask.Plugin, tree *bttask.Tree) *timeline {
	for agent := range ai.Agents() {
		if status, _ := ai.Inspect(agent); status.Tree == tree {
			t := &timeline{agent: agent}
			ai.Observe(agent, t.record)
			return t
		}
	}
	return nil
}

func (t *timeline) record(step bttask.Step) {
	if !slices.Contains(doings, step.Kind) {
		return
	}
	last := len(t.spells) - 1
	switch {
	case step.Event != bttask.Entered:
		for i := range t.spells {
			if s := &t.spells[i]; s.node == step.Node && s.ending == "" {
				s.to, s.ending = step.Time, ending(step)
			}
		}
	case t.cut:
	case step.Kind == blueprint.KindAction && last >= 0 && t.spells[last].node == step.Node:
		t.spells[last].times++
		t.spells[last].ending = ""
	case len(t.spells) == mostSpells:
		t.cut = true
	default:
		label := labelsOf(step.Tree.Blueprint())[step.Node]
		t.spells = append(t.spells, spell{node: step.Node, label: label, from: step.Time, times: 1})
	}
}

func ending(step bttask.Step) string {
	if step.Event == bttask.Interrupted {
		return "interrupted: " + string(step.Reason)
	}
	return string(step.Outcome)
}

func (t *timeline) write(out io.Writer) {
	fmt.Fprintf(out, "\nWhat agent %d did\n", t.agent.ID())
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%9s\t%9s\tended\n", "from", "for")
	for _, s := range t.spells {
		lasted := seconds(s.to - s.from)
		if s.ending == "" {
			lasted, s.ending = "", "-"
		}
		if s.times > 1 {
			s.label += fmt.Sprintf(", %d times", s.times)
		}
		fmt.Fprintf(table, "%9s\t%9s\t%s\t%s\n", seconds(s.from), lasted, s.ending, s.label)
	}
	table.Flush()
	if t.cut {
		fmt.Fprintf(out, "%9s\n", "...")
	}
}
