package bttask

import (
	"time"

	"github.com/archebt/arche-bt/blueprint"
)

// Census counts what all agents do at each node, for as long as it is open.
// Censuses that are open together share their counts. Reloading a tree restarts its own.
type Census struct{ plugin *Plugin }

// NodeCount is the census of one node.
type NodeCount struct {
	// Node is the node's ID; see [blueprint.Tree.Walk].
	Node string
	// Kind and Name are the node's. A leaf has the kind that it was registered with.
	Kind blueprint.Kind
	Name string
	// Inside is the number of agents that are in the node now.
	Inside int
	// Succeeded includes named outcomes.
	Succeeded, Failed, Interrupted int
	// Total is the time that all agents together have spent in the node.
	// Mean is Total divided by the runs that are over, or 0 if none is. That takes no
	// memory for each agent, and reads high until most runs are over.
	Total, Mean time.Duration
}

// Census starts counting. It makes each step a little dearer, until [Census.Close].
func (p *Plugin) Census() *Census {
	p.state().CountCensuses(1)
	return &Census{plugin: p}
}

// Of returns the count for each node of a tree, parents first.
// It returns nil if the census is closed or the tree is another plugin's.
func (c *Census) Of(tree *Tree) []NodeCount {
	if tree.plugin != c.plugin {
		return nil
	}
	current := tree.current()
	tallies := c.plugin.state().Tallies(current)
	counts := make([]NodeCount, len(tallies))
	for i, t := range tallies {
		counts[i] = NodeCount{
			Node: current.Info[i].ID, Kind: current.Info[i].Kind, Name: current.Info[i].Source.Name,
			Inside: t.Inside, Total: seconds(t.Seconds),
			Succeeded: t.Succeeded, Failed: t.Failed, Interrupted: t.Interrupted,
		}
		if over := t.Succeeded + t.Failed + t.Interrupted; over > 0 {
			counts[i].Mean = seconds(t.Seconds / float64(over))
		}
	}
	return counts
}

// seconds converts to a duration. A million agents fill one in a few hours, so it saturates.
func seconds(s float64) time.Duration {
	const most = 9e9
	return time.Duration(min(s, most) * float64(time.Second))
}

// Close stops counting.
func (c *Census) Close() {
	if c.plugin == nil {
		return
	}
	c.plugin.b.CountCensuses(-1)
	c.plugin = nil
}
