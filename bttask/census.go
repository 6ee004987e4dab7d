package bttask

import (
	"math"
	"time"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/engine"
)

// Census counts what all agents do at each node, for as long as it is open. Each has its own counts.
// A reset of the world clears them, and reloading a tree clears that tree's.
type Census struct {
	plugin *Plugin
	counts *engine.Census
}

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
	// RereadHeld and RereadFailed count the answers of a condition that was read again as a guard, and changed
	// nothing. Those are not runs. They count once for each agent and frame, when that frame ends.
	RereadHeld, RereadFailed int
	// Seconds is the time that all agents together have spent in the node.
	Seconds float64
	// Total is the same, and Mean that divided by the runs that are over, or 0 if none is. This takes no memory
	// for each agent, and reads high until most runs are over. Either is -1 if it is more than a duration's 292 years.
	Total, Mean time.Duration
}

// Census starts counting. It makes each step a little dearer, until [Census.Close].
func (p *Plugin) Census() *Census {
	return &Census{plugin: p, counts: p.state().OpenCensus()}
}

// Of returns the count for each node of a tree, parents first.
// It returns nil if the census is closed or the tree is another plugin's.
func (c *Census) Of(tree *Tree) []NodeCount {
	if tree.plugin != c.plugin {
		return nil
	}
	current := tree.current()
	tallies := c.plugin.state().Tallies(c.counts, current)
	counts := make([]NodeCount, len(tallies))
	for i, t := range tallies {
		counts[i] = NodeCount{
			Node: current.Info[i].ID, Kind: current.Info[i].Kind, Name: current.Info[i].Source.Name,
			Inside: t.Inside, Seconds: t.Seconds, Total: seconds(t.Seconds),
			Succeeded: t.Succeeded, Failed: t.Failed, Interrupted: t.Interrupted,
			RereadHeld: t.RereadHeld, RereadFailed: t.RereadFailed,
		}
		if over := t.Succeeded + t.Failed + t.Interrupted; over > 0 {
			counts[i].Mean = seconds(t.Seconds / float64(over))
		}
	}
	return counts
}

// seconds converts to a duration, if they fit one. Those of 20,000 agents do for five days.
func seconds(s float64) time.Duration {
	if s*float64(time.Second) >= math.MaxInt64 {
		return -1
	}
	return time.Duration(s * float64(time.Second))
}

// Close stops counting.
func (c *Census) Close() {
	if c.plugin == nil {
		return
	}
	c.plugin.b.CloseCensus(c.counts)
	*c = Census{}
}
