package btcpp

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/base/suggest"
)

// rule says which kind of node a standard node is, and how many children it takes.
type rule struct {
	kind        blueprint.Kind
	least, most int
	// ports, if not nil, translates the attributes.
	ports func(*conversion, blueprint.Node) blueprint.Node
}

const many = grammar.MaxNodes

var standard = map[string]rule{
	"Sequence":           {blueprint.KindSequence, 1, many, nil},
	"Fallback":           {blueprint.KindSelector, 1, many, nil},
	"FallbackStar":       {blueprint.KindSelector, 1, many, nil},
	"SequenceWithMemory": {blueprint.KindResumingSequence, 1, many, yielding},
	"SequenceStar":       {blueprint.KindResumingSequence, 1, many, yielding},
	"ReactiveSequence":   {blueprint.KindReactiveSequence, 1, many, nil},
	"ReactiveFallback":   {blueprint.KindReactiveSelector, 1, many, nil},
	"IfThenElse":         {blueprint.KindIf, 2, 3, nil},
	"WhileDoElse":        {blueprint.KindReactiveIf, 2, 3, nil},
	"Parallel":           {blueprint.KindParallel, 1, many, parallel},
	"ParallelNode":       {blueprint.KindParallel, 1, many, parallel},
	"ParallelAll":        {blueprint.KindParallel, 1, many, parallelAll},

	"Inverter":                {blueprint.KindInvert, 1, 1, nil},
	"ForceSuccess":            {blueprint.KindForceSuccess, 1, 1, nil},
	"ForceFailure":            {blueprint.KindForceFailure, 1, 1, nil},
	"Repeat":                  {blueprint.KindRepeat, 1, 1, required("count", "num_cycles", rounds)},
	"RetryUntilSuccessful":    {blueprint.KindRetry, 1, 1, required("count", "num_attempts", rounds)},
	"RetryUntilSuccesful":     {blueprint.KindRetry, 1, 1, required("count", "num_attempts", rounds)},
	"KeepRunningUntilFailure": {blueprint.KindRepeat, 1, 1, keepRunning},
	"Timeout":                 {blueprint.KindTimeout, 1, 1, timeout},
	"Delay":                   {blueprint.KindDelay, 1, 1, required("duration", "delay_msec", milliseconds)},
	"RunOnce":                 {blueprint.KindLimit, 1, 1, runOnce},

	"AlwaysSuccess": {blueprint.KindSucceed, 0, 0, nil},
	"AlwaysFailure": {blueprint.KindFail, 0, 0, nil},
	"Sleep":         {blueprint.KindWait, 0, 0, required("duration", "msec", milliseconds)},
	"SetBlackboard": {blueprint.KindAssign, 0, 0, setBlackboard},
}

const noScripts = "scripts cannot be run"

// unsupported holds the standard nodes that would otherwise pass for the project's own.
var unsupported = map[string]string{
	"Script":          noScripts,
	"ScriptCondition": noScripts,
	"Precondition":    noScripts,
	"UnsetBlackboard": "a variable always has a value",
	"WasEntryUpdated": "variables keep no record of being written",
}

// standard converts a standard node, all of whose attributes must be understood.
func (s *conversion) standard(r rule) blueprint.Node {
	n := blueprint.Node{Kind: r.kind, Children: s.nodes}
	if r.ports != nil {
		n = r.ports(s, n)
	}
	for _, attribute := range slices.Sorted(maps.Keys(s.ports)) {
		s.Errorf(s.source, "%s has no attribute %.60q%s", s.name(), attribute, suggest.Hint(attribute, s.missing))
	}
	return n
}

func yielding(_ *conversion, n blueprint.Node) blueprint.Node { return n.Set("yield", true) }

func keepRunning(s *conversion, n blueprint.Node) blueprint.Node {
	return yielding(s, n).Set("count", blueprint.Unlimited)
}

func required(port, attribute string, read reader) func(*conversion, blueprint.Node) blueprint.Node {
	return func(s *conversion, n blueprint.Node) blueprint.Node {
		v := s.number(read, attribute)
		if v == nil {
			s.Errorf(s.source, "%s needs the attribute %s", s.name(), attribute)
		}
		return n.Set(port, v)
	}
}

func timeout(s *conversion, n blueprint.Node) blueprint.Node {
	if strings.TrimSpace(s.ports["msec"]) == "0" { // means no limit
		s.take("msec")
		return blueprint.Sequence(s.nodes...)
	}
	return required("duration", "msec", func(text string) (any, error) {
		if strings.TrimSpace(text) == "0" {
			return nil, errors.New("a Timeout that takes its time from an entry cannot be switched off with 0")
		}
		return milliseconds(text)
	})(s, n)
}

func parallel(s *conversion, n blueprint.Node) blueprint.Node {
	read := threshold(len(s.nodes))
	// The oldest form goes on until success is out of reach.
	_, failsLate := s.ports["threshold"]
	if successes := s.number(read, "success_count", "success_threshold", "threshold"); successes != nil {
		n = n.Set("successes", successes)
	} else {
		failsLate = true // all must succeed, so the first failure decides
	}
	if failures := s.number(read, "failure_count", "failure_threshold"); failures != nil {
		return n.Set("failures", failures)
	}
	if failsLate {
		return n
	}
	return n.Set("failures", 1)
}

func parallelAll(s *conversion, n blueprint.Node) blueprint.Node {
	if failures := s.number(threshold(len(s.nodes)), "max_failures"); failures != nil {
		// With fewer failures than that, at least one child has succeeded.
		n = n.Set("failures", failures).Set("successes", 1)
	}
	return n.Join()
}

func setBlackboard(s *conversion, n blueprint.Node) blueprint.Node {
	_, output, _ := s.take("output_key")
	_, text, given := s.take("value")
	if output == "" || !given {
		s.Errorf(s.source, "SetBlackboard needs the attributes output_key and value")
		return n
	}
	name, isPointer := pointer("output_key", output)
	if !isPointer {
		name = output
	} else if s.format == "4" {
		s.Errorf(s.source, "in format 4, output_key=%.60q writes to whichever entry that one names, which is not supported; "+
			"to write to %.60q itself, leave out the braces", output, name)
	}
	key := s.key(name)
	n = blueprint.Assign(key, s.argument("value", text))
	s.flow(n.Ports, "value", entry{s.within, key})
	return n
}

// reader turns the text of a number into the literal that a blueprint takes.
type reader func(text string) (any, error)

// number takes an attribute as a literal or a key. It returns nil if there is none.
func (s *conversion) number(read reader, spellings ...string) any {
	attribute, text, given := s.take(spellings...)
	if !given {
		return nil
	}
	if key, isKey := s.argument(attribute, text).(blueprint.Key); isKey {
		s.valueOf(entry{s.within, key}).readers[fmt.Sprint(s.name(), len(s.nodes))] = read
		return key
	}
	number, err := read(text)
	if err != nil {
		s.Errorf(s.source, "%s: %v", attribute, err)
		return text
	}
	return number
}

func integer(text string) (int, error) {
	i, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
	if err != nil {
		return 0, fmt.Errorf("%.60q is not a whole number of 32 bits", text)
	}
	return int(i), nil
}

func rounds(text string) (any, error) {
	count, err := integer(text)
	if count < blueprint.Unlimited {
		err = fmt.Errorf("%d is neither a count nor -1", count)
	}
	return count, err
}

func milliseconds(text string) (any, error) {
	count, err := integer(text)
	if count < 0 {
		err = fmt.Errorf("%d is negative", count)
	}
	return time.Duration(count) * time.Millisecond, err
}

// threshold reads a count of children, in which -1 is all and -2 all but one.
func threshold(children int) reader {
	return func(text string) (any, error) {
		given, err := integer(text)
		count := given
		if given < 0 {
			count += children + 1
		}
		if err == nil && (count < 1 || count > children) {
			err = fmt.Errorf("%d is out of range for %d children", given, children)
		}
		return count, err
	}
}
