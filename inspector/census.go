package inspector

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/components"
)

const maxAgentsAt = 8

// census is a [bttask.Census] that can start afresh although the game has one
// of its own open, with which it shares its counts.
type census struct {
	*bttask.Census
	// before is by version, since a reload restarts a tree's counts.
	before map[bttask.Version][]bttask.NodeCount
}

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
	Node        string  `json:"node"`
	Inside      int     `json:"inside"`
	Succeeded   int     `json:"succeeded"`
	Failed      int     `json:"failed"`
	Interrupted int     `json:"interrupted"`
	Mean        float64 `json:"mean"`
}

// wireTotals accounts for every entity but the sub-entities of branches.
type wireTotals struct {
	// Here are inside the tree's root, and Elsewhere inside that of another.
	Here      int `json:"here"`
	Elsewhere int `json:"elsewhere"`
	// Outside have a tree that has ended or has yet to start.
	Outside  int `json:"outside"`
	Treeless int `json:"treeless"`
}

func (g *game) recount() {
	if c := g.census; c != nil {
		c.before = map[bttask.Version][]bttask.NodeCount{}
		for _, tree := range g.ai.Trees() {
			c.before[tree.Version()] = c.Of(tree)
		}
	}
}

func (g *game) takeCensus(tree *bttask.Tree, node string) *wireCensus {
	c := &wireCensus{Tree: tree.Name(), Version: g.versions.current(tree).key, Counts: g.census.of(tree), Node: node, AgentsAt: []agentID{}}
	for _, count := range c.Counts {
		if count.Node == node && count.Inside > 0 {
			c.AgentsAt = g.someAgents(tree, node, min(count.Inside, maxAgentsAt))
		}
	}
	c.Totals = g.totals(tree, c.Counts[0].Inside)
	return c
}

func (c *census) of(tree *bttask.Tree) (counts []wireCount) {
	before := c.before[tree.Version()]
	for i, now := range c.Of(tree) {
		var then bttask.NodeCount
		if before != nil {
			then = before[i]
		}
		count := wireCount{
			Node: now.Node, Inside: now.Inside,
			Succeeded: now.Succeeded - then.Succeeded, Failed: now.Failed - then.Failed, Interrupted: now.Interrupted - then.Interrupted,
		}
		if over := count.Succeeded + count.Failed + count.Interrupted; over > 0 {
			count.Mean = (now.Total - then.Total).Seconds() / float64(over)
		}
		counts = append(counts, count)
	}
	return counts
}

func (g *game) someAgents(tree *bttask.Tree, node string, most int) []agentID {
	agents := []agentID{}
	for agent := range tree.AgentsAt(node) {
		if agents = append(agents, g.idOf(agent)); len(agents) == most {
			break
		}
	}
	return agents
}

func (g *game) totals(tree *bttask.Tree, here int) wireTotals {
	totals, agents := wireTotals{Here: here}, 0
	for _, other := range g.ai.Trees() {
		if other != tree {
			totals.Elsewhere += g.census.Of(other)[0].Inside
		}
	}
	for range g.ai.Agents() {
		agents++
	}
	// An agent that was removed with arche's own call is in its tree until the next update.
	totals.Outside = max(agents-totals.Here-totals.Elsewhere, 0)
	filter := ecs.All().Without(ecs.ComponentID[components.Branch](g.ai.World()))
	query := g.ai.World().Query(&filter)
	defer query.Close()
	totals.Treeless = query.Count() - agents
	return totals
}
