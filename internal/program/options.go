package program

import (
	"math"
	"reflect"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/suggest"
	"github.com/archebt/arche-bt/internal/base/value"
)

// This file has what the ports of the built-in kinds mean, beyond their types.

func (c *compiler) checkNumber(i Index, port string, operand *Operand) {
	n, children := &c.Insts[i], len(c.Children[i])
	if port == "every" && operand.Source != Omitted {
		n.Flags |= Periodic
	}
	switch f, isLiteral := operand.Number(); {
	case !isLiteral:
	case n.Op == OpParallel && (f < 1 || f > float64(children)):
		c.errorf(i, "%s is %v, but must be from 1 to the number of children, %d", port, value.At(operand.Type, operand.Value), children)
	case n.Op == OpLoop && f == blueprint.Unlimited:
	case f < 0:
		c.errorf(i, "%s is negative: %v", port, value.At(operand.Type, operand.Value))
	case math.IsNaN(f) || math.IsInf(f, 0):
		c.errorf(i, "%s is not a finite number: %v", port, f)
	case n.Op == OpChance && f > 1:
		c.errorf(i, "probability is %v, but must be from 0 to 1", f)
	}
}

var flagPorts = map[string]Flags{"yield": Yield, "eager": Eager, "join": Join, "restart": Restart, "onSuccess": OnSuccess, "reactive": Reactive, "rewind": Rewind}

func (c *compiler) setOption(i Index, port string, v reflect.Value) {
	switch n := &c.Insts[i]; {
	case v.Kind() == reflect.Bool && !v.Bool():
	case flagPorts[port] != 0:
		n.Flags |= flagPorts[port]
	case port == "history":
		c.become(i, withHistory)
	case port == "operator":
		n.Arg = uint16(Comparisons[v.String()])
	case port == "expr":
		c.setExpression(i, v.String())
	case port == "then" && v.String() == "last":
		n.Flags |= Replay
	case port == "on" && v.String() == string(blueprint.AnyOutcome):
		n.Result = anyOutcome
	case port == "then" || port == "outcome" || port == "on":
		n.Result = c.outcome(i, blueprint.Outcome(v.String()))
	}
}

func (c *compiler) become(i Index, t *traits) { c.Info[i].traits, c.Insts[i].Op = t, t.op }

// setExpression makes the node a score if it stands first in a scored node, and otherwise a condition.
func (c *compiler) setExpression(i Index, text string) {
	port := blueprint.Port{Name: "expr", Type: truthType}
	if info := &c.Info[i]; info.Parent != None && c.Insts[info.Parent].Op == OpScored && info.Place == 0 {
		port.Type = realType
		c.become(i, kinds[blueprint.KindScore])
	}
	c.Info[i].Value = new(c.bindExpression(i, c.scopes[i], port, text))
}

// checkTogether finds ports that are each fine but do not go with one another, and works out what follows from several.
func (c *compiler) checkTogether(i Index) {
	n, left := &c.Insts[i], c.Operand(i, First)
	first, hasFirst := left.Number()
	second, hasSecond := c.Operand(i, Second).Number()
	switch {
	case n.Op == OpWait && hasFirst && hasSecond && second < first:
		c.errorf(i, "upTo is less than duration")
	case n.Is(Eager) && (n.Is(Yield) || !hasFirst || first < 0):
		c.errorf(i, "an eager loop needs a literal count that is not -1, and cannot yield")
	case c.Info[i].Kind == blueprint.KindCompare:
		for operator, accepts := range Comparisons {
			if accepts == Ordering(n.Arg) {
				c.compare(i, operator, left, c.Operand(i, Second))
			}
		}
	case n.Op == OpSwitch:
		c.bindCases(i)
	case n.Op == OpForEach && !left.isUnknown() && left.Kind != reflect.Slice && left.Kind != reflect.Array:
		c.errorf(i, "%s is not a list", c.describe(left.Type))
	case n.Op == OpRandom && len(c.Children[i]) > 0:
		if !slices.ContainsFunc(c.Children[i], func(child Index) bool {
			weight, isLiteral := c.Operand(child, First).Number()
			return c.Insts[child].Op != OpWeighted || !isLiteral || weight != 0
		}) {
			c.errorf(i, "every weight is zero")
		}
	case n.Op == OpUtility && (n.Is(Periodic) || c.Operand(i, Second).Source != Omitted):
		c.become(i, rescoring)
	case n.Op == OpReset:
		c.findResetTarget(i)
	case n.Op == OpOnHalt && len(c.Children[i]) == 2:
		c.checkCleanUp(c.Children[i][1])
	}
}

// checkCleanUp allows only what can run in the middle of a halt.
func (c *compiler) checkCleanUp(i Index) {
	isUnfit := func(n Inst) bool {
		return n.Op == OpParallel || n.Op == OpScope || n.Op == OpEvent || n.Op == OpUninterruptible
	}
	if !c.Info[i].Instant || slices.ContainsFunc(c.Insts[i:c.Insts[i].End], isUnfit) {
		c.errorf(i, "what runs on a halt must be instant, and have no parallel, scope, event or uninterruptible node")
	}
	c.CleansUp = true
}

// compare makes a comparison the value of node i.
func (c *compiler) compare(i Index, operator string, left, right *Operand) {
	if left.Type == nil || right.Type == nil {
		return
	}
	var err error
	if c.Info[i].Value, err = c.comparison(operator, left, right); err != nil {
		c.errorf(i, "%v", err)
	}
}

// bindCases gives each case the test of being equal to the key, and the switch that of the key being there.
func (c *compiler) bindCases(i Index) {
	key := c.Operand(i, First)
	if c.Info[i].Value = computed("has", truthType, key); c.Insts[i].Is(Periodic) {
		c.Insts[i].Flags |= Reactive
	}
	for place, child := range c.Children[i] {
		argument, given := c.given(child)["case"]
		switch {
		case c.Insts[child].Op != OpCase && place < len(c.Children[i])-1:
			c.errorf(child, "a switch expects a case here; only its last child may be a default")
		case c.Insts[child].Op != OpCase:
		case !given:
			c.errorf(child, `port "case" must be given`)
		default:
			c.Operands[child] = []Operand{c.bind(child, blueprint.Port{Name: "case", Type: typeBeside(key, argument), Input: true}, argument)}
			c.compare(child, "==", key, &c.Operands[child][0])
		}
	}
}

func (c *compiler) findResetTarget(i Index) {
	name := c.Info[i].Source.Name
	target, found := c.ByID[c.scopes[i].prefix+name]
	switch {
	case !found:
		c.errorf(i, "no node of this tree has the ID %q%s", name, suggest.Hint(name, c.ids[c.Info[i].Tree]))
	case c.Insts[target].Op != OpCooldown && c.Insts[target].Op != OpLimit:
		c.errorf(i, "only a cooldown or a limit can be reset, but %q is a %s", name, c.Info[target].Kind)
	}
	c.Insts[i].Arg = uint16(target)
}

// Interval returns the operand that says how often a periodic node is read.
func (p *Program) Interval(i Index) int {
	if p.Insts[i].Op == OpSwitch {
		return Second
	}
	return First
}
