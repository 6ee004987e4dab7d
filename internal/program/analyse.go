package program

import (
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/components"
)

// outcome enters an outcome in the program's table, and returns its code.
func (c *compiler) outcome(i Index, outcome blueprint.Outcome) components.Code {
	code := components.CodeOf(outcome)
	if other, taken := c.Outcomes[code]; taken && other != outcome {
		c.errorf(i, "outcomes %q and %q happen to have the same code; rename one", outcome, other)
	}
	if outcome == "" || outcome == blueprint.AnyOutcome {
		c.errorf(i, "%q is not a name for an outcome", outcome)
	}
	c.Outcomes[code] = outcome
	return code
}

// Outcome returns the outcome that has a code in this program, or "".
func (p *Program) Outcome(code components.Code) blueprint.Outcome {
	switch code {
	case components.Success:
		return blueprint.Success
	case components.Failure:
		return blueprint.Failure
	}
	return p.Outcomes[code]
}

// analyse works out from its children whether node i is instant, and how it can end.
func (c *compiler) analyse(i Index) {
	n, info := &c.Nodes[i], &c.Info[i]
	children := slices.Collect(c.Children(i))
	info.Instant = true
	for _, child := range children {
		info.Instant = info.Instant && c.Info[child].Instant
		info.Unsure = info.Unsure || c.Info[child].Unsure
		info.rounds = max(info.rounds, c.Info[child].rounds)
	}
	if n.Eager && n.Amount != nil {
		if info.rounds = max(info.rounds, 1) * min(n.Amount.Int, MaxEagerRounds+1); info.rounds > MaxEagerRounds {
			c.errorf(i, "eager loops may run at most %d rounds in one frame, with nested ones multiplied", MaxEagerRounds)
			info.rounds = 0
		}
	}
	switch n.Op {
	case OpTask:
		// An unknown leaf may turn out to be instant, so it is given the benefit of the doubt.
		info.Instant = info.Kind != blueprint.KindTask
	case OpControl, OpWaitUntil, OpDelay, OpWait, OpIdle, OpMachine:
		info.Instant = false
	case OpLoop:
		info.Instant = info.Instant && n.Eager
	case OpResuming:
		info.Instant = info.Instant && !n.Yield
	}
	needsTest := n.Op == OpReactiveIf || n.Op == OpWaitUntil || n.Op == OpEdge || info.Kind == blueprint.KindWhile
	if needsTest && len(children) > 0 && !c.Info[children[0]].Instant {
		c.errorf(children[0], "the condition of %s must be instant, but this can take time", info.Kind)
	}

	info.Outcomes = c.outcomes(i, children)
	slices.Sort(info.Outcomes)
	info.Outcomes = slices.Compact(info.Outcomes)
}

func (c *compiler) outcomes(i Index, children []Index) (all []blueprint.Outcome) {
	n := &c.Nodes[i]
	add := func(possible bool, code components.Code) {
		if possible {
			all = append(all, c.Outcome(code))
		}
	}
	// pass adds the children's outcomes, but for those at which the node goes on.
	pass := func(children []Index, only Stop) {
		for _, child := range children {
			for _, outcome := range c.Info[child].Outcomes {
				if only == Never || only.At(components.CodeOf(outcome)) {
					all = append(all, outcome)
				}
			}
		}
	}
	can := func(stop Stop) int {
		count := 0
		for _, child := range children {
			if slices.ContainsFunc(c.Info[child].Outcomes, func(o blueprint.Outcome) bool { return stop.At(components.CodeOf(o)) }) {
				count++
			}
		}
		return count
	}
	first, last := children[:min(1, len(children))], children[max(0, len(children)-1):]
	goesOn := AtSuccess
	if n.Stop == AtSuccess {
		goesOn = AtFailure
	}

	switch n.Op {
	case OpTask, OpCondition, OpAction, OpControl:
		return c.leafOutcomes(i, children)
	case OpSequence, OpResuming, OpReactive:
		pass(children, n.Stop)
		if can(goesOn) == len(children) {
			pass(last, goesOn)
		}
		add(n.Op == OpResuming && can(goesOn) == len(children), components.Success)
	case OpShuffled, OpUtility:
		pass(children, n.Stop)
		if can(goesOn) == len(children) {
			pass(children, goesOn)
		}
	case OpIf, OpReactiveIf:
		pass(children[len(first):], Never)
		add(len(children) < 3, components.Failure)
	case OpScored:
		pass(last, Never)
	case OpState:
		pass(first, Never)
	case OpParallel:
		add(can(AtSuccess) > 0 && (n.Amount != nil || can(AtSuccess) == len(children)), components.Success)
		add(can(AtFailure) > 0, components.Failure)
	case OpInvert:
		add(can(AtFailure) > 0, components.Success)
		add(can(AtSuccess) > 0, components.Failure)
	case OpForce:
		add(can(AtSuccess)+can(AtFailure) > 0, n.Result)
	case OpLoop:
		if n.Stop == AtSuccess {
			pass(children, AtSuccess)
		}
		add(n.Stop == AtFailure && can(AtFailure) > 0, n.Result)
		counted := n.Amount != nil && (n.Amount.Key != nil || n.Amount.Int >= 0)
		add(counted && n.Stop == AtFailure, components.Success)
		add(counted && n.Stop == AtSuccess, components.Failure)
	case OpTimeout, OpLimit, OpConstant, OpFinal:
		pass(children, Never)
		add(true, n.Result)
		add(n.Replay && can(AtSuccess) > 0, components.Success) // a limit repeats a named outcome without its name
	case OpCooldown, OpScope:
		pass(children, Never)
		add(true, components.Failure)
	case OpChance, OpEvent, OpCompare:
		return []blueprint.Outcome{blueprint.Success, blueprint.Failure}
	case OpWait, OpWaitUntil, OpAssign:
		add(true, components.Success)
	case OpMachine:
		c.Info[i].Unsure = false
		pass(slices.DeleteFunc(children, func(child Index) bool { return c.Nodes[child].Op != OpFinal }), Never)
	case OpRandom, OpPass, OpDelay, OpShield, OpSubtree:
		pass(children, Never)
	}
	return all
}

func (c *compiler) leafOutcomes(i Index, children []Index) []blueprint.Outcome {
	leaf := c.leaf(i)
	if leaf != nil && len(leaf.Outcomes) > 0 {
		for _, outcome := range leaf.Outcomes {
			c.outcome(i, outcome)
		}
		return slices.Clone(leaf.Outcomes)
	}
	if leaf == nil && c.Nodes[i].Op != OpCondition {
		c.Info[i].Unsure = true
	}
	all := []blueprint.Outcome{blueprint.Success, blueprint.Failure}
	for _, child := range children { // a control node may pass them on
		all = append(all, c.Info[child].Outcomes...)
	}
	return all
}
