package btcpp

import "slices"

// signs are tags and attributes that only one version of BehaviorTree.CPP reads.
var signs = map[string][]string{
	"3": {
		"SequenceStar", "FallbackStar", "RetryUntilSuccesful", "ParallelNode", "SubTreePlus", "__shared_blackboard", "__autoremap",
		"BlackboardCheckInt", "BlackboardCheckDouble", "BlackboardCheckString", "BlackboardCheckBool",
		"Parallel success_threshold", "Parallel failure_threshold", "Parallel threshold",
	},
	"4": append([]string{
		"SequenceWithMemory", "AsyncSequence", "AsyncFallback", "_autoremap",
		"Script code", "ScriptCondition code", "Precondition if", "Parallel success_count", "Parallel failure_count",
	}, scripted...),
}

// evidentFormat is for a file that does not name its format. It is empty unless the file can only be of one.
func (e *element) evidentFormat() string {
	switch old, current := e.hasAny(signs["3"]), e.hasAny(signs["4"]); {
	case old == current:
		return ""
	case old:
		return "3"
	}
	return "4"
}

func (e *element) hasAny(signs []string) bool {
	for attribute := range e.attributes {
		if slices.Contains(signs, attribute) || slices.Contains(signs, e.tag+" "+attribute) {
			return true
		}
	}
	return slices.Contains(signs, e.tag) || slices.ContainsFunc(e.children, func(child *element) bool { return child.hasAny(signs) })
}

func (e *element) setFormat(format string) {
	e.format = format
	for _, child := range e.children {
		child.setFormat(format)
	}
}
