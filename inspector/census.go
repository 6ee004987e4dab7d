package inspector

import (
	"math"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/recording"
)

const maxAgentsAt = 8

// wireCensus is of one version of a tree.
type wireCensus struct {
	Tree    string      `json:"tree"`
	Version string      `json:"version"`
	Counts  []wireCount `json:"counts"`
	// AgentsAt are some of those in Node.
	Node     string     `json:"node"`
	AgentsAt []agentID  `json:"agentsAt"`
	Totals   wireTotals `json:"totals"`
}

type wireCount struct {
	Node        string `json:"node"`
	Inside      int    `json:"inside"`
	Succeeded   int    `json:"succeeded"`
	Failed      int    `json:"failed"`
	Interrupted int    `json:"interrupted"`
	// Mean is nil for a recording, or if no run is over.
	Mean *float64 `json:"mean,omitempty"`
	// Rereads are those of a condition's answers that changed nothing. They are among the above.
	Rereads     int  `json:"rereads,omitempty"`
	IsCondition bool `json:"isCondition,omitempty"`
}

// wireTotals accounts for every entity but the sub-entities of branches.
type wireTotals struct {
	// Here are inside the tree's root, and Elsewhere inside that of another.
	Here      int `json:"here"`
	Elsewhere int `json:"elsewhere"`
	// Outside have a tree that has ended or has yet to start.
	Outside  int `json:"outside"`
	Treeless int `json:"treeless"`
	// Calls are the run nodes that are in the tree besides.
	Calls int `json:"calls,omitempty"`
}

func (g *game) recount() {
	if g.census != nil {
		g.engine.CloseCensus(g.census)
		g.census = g.engine.OpenCensus()
	}
}

func (g *game) takeCensus(tree *bttask.Tree, node string) *wireCensus {
	v := g.versions.current(tree)
	c := &wireCensus{Tree: tree.Name(), Version: v.key, Counts: countsOf(v.Tree, g.engine.Tallies(g.census, v.Compiled), true), Node: node, AgentsAt: []agentID{}}
	for _, count := range c.Counts {
		if count.Node == node && count.Inside > 0 {
			c.AgentsAt = g.someAgents(tree, node, min(count.Inside, maxAgentsAt))
		}
	}
	c.Totals = g.totals(v.Compiled, c.Counts[0].Inside)
	return c
}

func countsOf(tree *recording.Tree, tallies []exec.Tally, isTimed bool) (counts []wireCount) {
	for i, t := range tallies {
		count := wireCount{
			Node: tree.Nodes[i].ID, Inside: t.Inside, Succeeded: t.Succeeded + t.RereadHeld, Failed: t.Failed + t.RereadFailed,
			Interrupted: t.Interrupted, Rereads: t.RereadHeld + t.RereadFailed, IsCondition: tree.Nodes[i].IsCondition,
		}
		if over := t.Succeeded + t.Failed + t.Interrupted; isTimed && over > 0 {
			count.Mean = new(math.Round(t.Seconds/float64(over)*1e9) / 1e9) // the sum has gathered errors
		}
		counts = append(counts, count)
	}
	return counts
}

func (g *game) someAgents(tree *bttask.Tree, node string, most int) []agentID {
	some := []agentID{}
	for agent := range tree.AgentsAt(node) {
		if some = append(some, g.idOf(agent)); len(some) == most {
			break
		}
	}
	return some
}

func (g *game) totals(tree *exec.Tree, inRoot int) (totals wireTotals) {
	for a := range g.engine.Agents().All(agents.Started) {
		switch own := g.engine.Tree(a.Tree()); {
		case !g.engine.Store().Alive(a.Entity()):
			// One that was removed with arche's own call is in its tree until the next update.
			if own == tree && own.IsInside(a, 0) {
				inRoot--
			}
		case a.Is(agents.Finished) || own.Innermost(*a.Root().Cursor) == program.None:
			totals.Outside++
		case own == tree:
			totals.Here++
		default:
			totals.Elsewhere++
		}
	}
	filter := ecs.All().Without(ecs.ComponentID[components.Branch](g.ai.World()))
	query := g.ai.World().Query(&filter)
	defer query.Close()
	totals.Treeless, totals.Calls = query.Count()-totals.Here-totals.Elsewhere-totals.Outside, inRoot-totals.Here
	return totals
}

// dropped lists the events of which any have been.
func (g *game) dropped() (counts []wireDropped) {
	for _, t := range g.engine.Events() {
		if t.Dropped > 0 {
			counts = append(counts, wireDropped{t.Name, t.Dropped})
		}
	}
	return counts
}
