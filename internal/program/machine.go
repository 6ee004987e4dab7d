package program

import (
	"maps"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/base/suggest"
)

// linkMachine connects a machine's edges to its states, and checks that no state is a dead end.
func (c *compiler) linkMachine(machine Index) {
	states := map[string]Index{}
	owners := []Index{machine}
	for child := range c.Children(machine) {
		if op := c.Nodes[child].Op; op != OpState && op != OpFinal {
			continue
		}
		name := c.Info[child].Source.Name
		if other, taken := states[name]; taken && c.Info[other].ID != c.Info[child].ID {
			c.errorf(child, "there are two states named %q", name)
		}
		if len(states) == 0 {
			c.Nodes[machine].Target = child
		}
		states[name] = child
		owners = append(owners, child)
	}
	if len(states) == 0 && c.Nodes[machine].End > machine+1 {
		c.errorf(machine, "the machine has no state")
	}
	for _, owner := range owners {
		for edge := range c.Children(owner) {
			if c.Nodes[edge].Op == OpEdge {
				c.Nodes[edge].Parent = machine
				c.Nodes[owner].Edges = append(c.Nodes[owner].Edges, edge)
				c.linkEdge(edge, states)
			}
		}
	}
	for _, state := range owners[1:] {
		if c.Nodes[state].Op == OpState && !c.Info[state].Unsure {
			c.checkWaysOut(machine, state)
		}
	}
}

func (c *compiler) linkEdge(edge Index, states map[string]Index) {
	n, ports := &c.Nodes[edge], c.Info[edge].Source.Ports
	if _, hasOutcome := ports["on"]; !hasOutcome && n.End == edge+1 {
		c.errorf(edge, "an edge needs an outcome to wait for, a condition, or both")
	}
	to, err := Convert(ports["to"], builtinTypes["string"])
	if err != nil {
		return // reported with the ports
	}
	if target, found := states[to.String()]; found {
		n.Target = target
	} else {
		c.errorf(edge, "the edge leads to %q, which is no state of this machine%s", to.String(),
			suggest.Hint(to.String(), slices.Collect(maps.Keys(states))))
	}
}

func (c *compiler) checkWaysOut(machine, state Index) {
	outcomes := c.Info[state].Outcomes
	edges := slices.Concat(c.Nodes[state].Edges, c.Nodes[machine].Edges)
	var names []string
	for _, outcome := range outcomes {
		names = append(names, string(outcome))
		isSureWayOut := func(edge Index) bool {
			return c.Nodes[edge].Matches(components.CodeOf(outcome)) && c.Nodes[edge].End == edge+1
		}
		if !slices.ContainsFunc(edges, isSureWayOut) {
			c.errorf(state, "outcome %q leads nowhere: it needs an edge without a condition", outcome)
		}
	}
	for _, edge := range c.Nodes[state].Edges {
		on := c.Outcome(c.Nodes[edge].Result)
		if on != blueprint.Success && on != blueprint.Failure && !slices.Contains(outcomes, on) {
			c.errorf(edge, "the state never ends with outcome %q%s", on, suggest.Hint(string(on), names))
		}
	}
}

// Matches reports whether an edge is for a state that has ended with this result.
func (n *Node) Matches(result components.Code) bool {
	return n.Trigger == OnAnyOutcome || n.Trigger == OnOutcome && n.Result == result
}
