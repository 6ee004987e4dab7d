package program

import (
	"slices"

	"github.com/archebt/arche-bt/internal/base/suggest"
)

// An edge's Result is the one that it waits for, or else one of these.
const (
	whileRunning = Pending
	anyOutcome   = Running
)

// Halts reports whether an edge is read while its state runs.
func (n *Inst) Halts() bool { return n.Result == whileRunning }

// Matches reports whether an edge is for a state that has ended with this result.
func (n *Inst) Matches(result Result) bool {
	return n.Result == anyOutcome || n.Result == result || n.Result == Failure && result.Failed()
}

// Target returns the first state of a machine, the state that an edge leads to, or the node that a reset is for.
func (n *Inst) Target() Index { return Index(n.Arg) }

// linkMachine connects a machine's edges to its states, and checks that no state is a dead end.
func (c *compiler) linkMachine(machine Index) {
	states := map[string]Index{}
	owners := []Index{machine}
	for _, child := range c.Children[machine] {
		if op := c.Insts[child].Op; op != OpState && op != OpFinal {
			continue
		}
		name := c.Info[child].Source.Name
		if other, taken := states[name]; taken && c.Info[other].ID != c.Info[child].ID {
			c.errorf(child, "there are two states named %q", name)
		}
		if len(states) == 0 {
			c.Insts[machine].Arg = uint16(child)
		}
		states[name] = child
		owners = append(owners, child)
	}
	if len(states) == 0 && len(c.Children[machine]) > 0 {
		c.errorf(machine, "the machine has no state")
	}
	for _, owner := range owners {
		for _, edge := range c.Children[owner] {
			if c.Insts[edge].Op == OpEdge {
				c.Insts[edge].Parent = machine
				c.Edges[owner] = append(c.Edges[owner], edge)
				c.linkEdge(edge, states)
			}
		}
	}
	fromAny := c.waysOut(machine)
	for _, state := range owners[1:] {
		if c.Insts[state].Op == OpState && !c.Info[state].Unsure {
			c.checkWaysOut(state, fromAny)
		}
	}
}

func (c *compiler) linkEdge(edge Index, states map[string]Index) {
	ports := c.Info[edge].Source.Ports
	if _, hasOutcome := ports["on"]; !hasOutcome && len(c.Children[edge]) == 0 {
		c.errorf(edge, "an edge needs an outcome to wait for, a condition, or both")
	}
	to, err := Convert(ports["to"], builtinTypes["string"])
	if err != nil {
		return // reported with the ports
	}
	if target, found := states[to.String()]; found {
		c.Insts[edge].Arg = uint16(target)
	} else {
		c.errorf(edge, "the edge leads to %q, which is no state of this machine%s", to.String(), suggest.Key(to.String(), states))
	}
}

// waysOut returns what the edges of a state or machine wait for, if they have no condition.
func (c *compiler) waysOut(owner Index) map[Result]bool {
	ways := map[Result]bool{}
	for _, edge := range c.Edges[owner] {
		if len(c.Children[edge]) == 0 {
			ways[c.Insts[edge].Result] = true
		}
	}
	return ways
}

func leadsOut(ways map[Result]bool, result Result) bool {
	return ways[result] || ways[anyOutcome] || ways[Failure] && result.Failed()
}

func (c *compiler) checkWaysOut(state Index, fromAny map[Result]bool) {
	results, own := c.Info[state].Results[Declared], c.waysOut(state)
	var names []string
	for _, result := range results {
		names = append(names, string(c.Outcome(result)))
	}
	for _, name := range slices.Sorted(slices.Values(names)) {
		if result := results[slices.Index(names, name)]; !leadsOut(own, result) && !leadsOut(fromAny, result) {
			c.errorf(state, "outcome %q leads nowhere: it needs an edge without a condition", name)
		}
	}
	mayRefuse := func(n Inst) bool { return n.Op == OpCondition || n.Op == OpScope }
	if c.catalogue == nil && len(c.Children[state]) > 0 && slices.ContainsFunc(c.Insts[state+1:c.Insts[state+1].End], mayRefuse) {
		return // with a reason that only a catalogue knows
	}
	for _, edge := range c.Edges[state] {
		if on := c.Insts[edge].Result; on >= firstNamed && !slices.Contains(results, on) {
			c.errorf(edge, "the state never ends with outcome %q%s", c.Outcome(on), suggest.Hint(string(c.Outcome(on)), names))
		}
	}
}
