package btcpp

import (
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/grammar"
)

// converter builds a standard node, with its children, so that it answers a skip as it is told.
type converter func(*conversion, skip) blueprint.Node

// rule says what a standard node becomes, how many children it takes, and which attributes.
type rule struct {
	convert     converter
	least, most int
	skips       skipping
	attributes  []string
}

func control(convert converter, attributes ...string) rule {
	return rule{convert, 1, grammar.MaxNodes, withAll, attributes}
}

func decorator(convert converter, attributes ...string) rule {
	return rule{convert, 1, 1, withAny, attributes}
}

func action(convert converter, attributes ...string) rule {
	return rule{convert, 0, 0, never, attributes}
}

func always(n blueprint.Node) rule {
	return action(func(*conversion, skip) blueprint.Node { return n })
}

func loopRule(item class) rule {
	return rule{loop(item), 1, 1, never, []string{"queue", "value", "if_empty"}}
}

func checkRule(as class) rule {
	return decorator(blackboardCheck(as), "value_A", "value_B", "return_on_mismatch")
}

var standard = map[string]rule{
	"Sequence":           control(composite(blueprint.Sequence, false)),
	"Fallback":           control(composite(blueprint.Selector, true)),
	"FallbackStar":       control(composite(blueprint.Selector, true)),
	"AsyncSequence":      control(asyncSequence),
	"AsyncFallback":      control(asyncFallback),
	"SequenceWithMemory": control(sequenceWithMemory),
	"SequenceStar":       control(sequenceWithMemory),
	"ReactiveSequence":   control(reactive(blueprint.ReactiveSequence, false)),
	"ReactiveFallback":   control(reactive(blueprint.ReactiveSelector, true)),
	"Parallel":           control(parallel, slices.Concat(successCounts, failureCounts)...),
	"ParallelNode":       control(parallel, slices.Concat(successCounts, failureCounts)...),
	"ParallelAll":        control(parallelAll, "max_failures"),
	"IfThenElse":         {branching(blueprint.KindIf), 2, 3, withAny, nil},
	"WhileDoElse":        {branching(blueprint.KindReactiveIf), 2, 3, withAny, nil},
	"TryCatch":           {tryCatch, 2, grammar.MaxNodes, withAllButLast, []string{"catch_on_halt"}},

	"Switch2": switchRule(2), "Switch3": switchRule(3), "Switch4": switchRule(4), "Switch5": switchRule(5), "Switch6": switchRule(6),

	"Inverter":                decorator(inverter),
	"ForceSuccess":            decorator(force(blueprint.ForceSuccess, false)),
	"ForceFailure":            decorator(force(blueprint.ForceFailure, true)),
	"Repeat":                  decorator(counting(blueprint.KindRepeat, "num_cycles"), "num_cycles"),
	"RetryUntilSuccessful":    decorator(counting(blueprint.KindRetry, "num_attempts"), "num_attempts"),
	"RetryUntilSuccesful":     decorator(counting(blueprint.KindRetry, "num_attempts"), "num_attempts"),
	"KeepRunningUntilFailure": {keepRunning, 1, 1, never, nil},
	"Timeout":                 decorator(timeout, "msec"),
	"Delay":                   decorator(delay, "delay_msec"),
	"RunOnce":                 decorator(runOnce, "then_skip"),
	"Precondition":            decorator(precondition, "if", "else"),

	"LoopInt": loopRule(whole), "LoopDouble": loopRule(fractional), "LoopBool": loopRule(boolean), "LoopString": loopRule(textual),

	"BlackboardCheckInt": checkRule(whole), "BlackboardCheckDouble": checkRule(fractional),
	"BlackboardCheckBool": checkRule(boolean), "BlackboardCheckString": checkRule(textual),

	"AlwaysSuccess":   always(blueprint.Succeed()),
	"AlwaysFailure":   always(blueprint.Fail()),
	"Sleep":           action(sleep, "msec"),
	"SetBlackboard":   action(setBlackboard, "output_key", "value"),
	"Script":          action(scriptNode, "code"),
	"ScriptCondition": action(scriptCondition, "code"),
}

const noRecord = "variables keep no record of being written"

// unsupported holds the standard nodes that would otherwise pass for the project's own.
var unsupported = map[string]string{
	"UnsetBlackboard":   "a variable always has a value",
	"WasEntryUpdated":   noRecord,
	"SkipUnlessUpdated": noRecord,
	"WaitValueUpdate":   noRecord,
}

// rule returns that of a node, unless the node is the project's own.
func (l *loader) rule(e *element) (r rule, isStandard bool) {
	r, isStandard = l.rules[e.name()]
	return r, isStandard && !e.isCall() && !l.Maps(e.name()) && r.foreignAttribute(e) == ""
}

// foreignAttribute returns the first that the standard node does not have, if any.
func (r rule) foreignAttribute(e *element) (first string) {
	for attribute := range e.attributes {
		isOwn := attribute == "ID" || attribute == "name" || strings.HasPrefix(attribute, "_") || slices.Contains(r.attributes, attribute)
		if !isOwn && (first == "" || attribute < first) {
			first = attribute
		}
	}
	return first
}
