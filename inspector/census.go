package inspector

import (
	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

const maxAgentsAt = 8

// census is a [bttask.Census] that can start afresh although the game has one
// of its own open, with which it shares its counts.
type census struct {
	*bttask.Census
	// before is by blueprint, since a reload restarts a tree's counts.
	before map[*blueprint.Tree][]bttask.NodeCount
}

type wireCount struct {
	Node        string  `json:"node"`
	Inside      int     `json:"inside"`
	Succeeded   int     `json:"succeeded"`
	Failed      int     `json:"failed"`
	Interrupted int     `json:"interrupted"`
	Mean        float64 `json:"mean"`
}

func (c *census) restart(trees []*bttask.Tree) {
	c.before = map[*blueprint.Tree][]bttask.NodeCount{}
	for _, tree := range trees {
		c.before[tree.Blueprint()] = c.Of(tree)
	}
}

func (c *census) of(tree *bttask.Tree) []wireCount {
	counts, before := []wireCount{}, c.before[tree.Blueprint()]
	for i, now := range c.Of(tree) {
		// Counts go down when the world is reset, or the same blueprint is reloaded.
		var then bttask.NodeCount
		if before != nil && runs(before[i]) <= runs(now) {
			then = before[i]
		}
		count := wireCount{
			Node: now.Node, Inside: now.Inside,
			Succeeded: now.Succeeded - then.Succeeded, Failed: now.Failed - then.Failed, Interrupted: now.Interrupted - then.Interrupted,
		}
		if over := runs(now) - runs(then); over > 0 {
			count.Mean = (now.Total - then.Total).Seconds() / float64(over)
		}
		counts = append(counts, count)
	}
	return counts
}

func runs(c bttask.NodeCount) int { return c.Succeeded + c.Failed + c.Interrupted }

// someAgents uses the count to stop searching as early as it can.
func someAgents(tree *bttask.Tree, count wireCount) []uint32 {
	ids := []uint32{}
	if count.Inside == 0 {
		return ids
	}
	for agent := range tree.AgentsAt(count.Node) {
		if ids = append(ids, agent.ID()); len(ids) == min(count.Inside, maxAgentsAt) {
			break
		}
	}
	return ids
}
