package program

import (
	"math"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/components"
)

// Result is how things stand with a node. From [Success] on it has ended, and the low bit says whether it failed.
// A named outcome has a result of its own in each program.
type Result uint16

// The results that every program has.
const (
	// Pending: the node is yet to be entered.
	Pending Result = 0
	// Starting: a task was entered, and is yet to get its ports and its start hook.
	Starting Result = 2
	Running  Result = 4
	Success  Result = 6
	Failure  Result = 7
	// Undeclared: a task was signalled an outcome that it does not have.
	Undeclared Result = 9

	firstNamed  = 10
	maxOutcomes = (math.MaxUint16 - firstNamed) / 2
)

// Ended reports whether the node is over.
func (r Result) Ended() bool { return r >= Success }

// Failed reports whether the node is over and did not succeed.
func (r Result) Failed() bool { return r&1 != 0 }

// Verdict returns [Success] or [Failure].
func Verdict(ok bool) Result {
	if ok {
		return Success
	}
	return Failure
}

// outcomes are the named ones of a program.
type outcomes struct {
	names   []blueprint.Outcome
	results map[components.Code]Result
	// failures are the names that any leaf of the catalogue has declared as such.
	failures map[blueprint.Outcome]bool
}

// Outcome returns the name of a result that has ended.
func (o *outcomes) Outcome(r Result) blueprint.Outcome { return OutcomeAmong(o.names, r) }

// NamedOutcomes returns those of the program, for [OutcomeAmong].
func (o *outcomes) NamedOutcomes() []blueprint.Outcome { return o.names }

// OutcomeAmong returns the name of a result of a program that has some named outcomes.
func OutcomeAmong(names []blueprint.Outcome, r Result) blueprint.Outcome {
	switch {
	case r >= firstNamed && int(r-firstNamed)/2 < len(names):
		return names[(r-firstNamed)/2]
	case r.Failed():
		return blueprint.Failure
	}
	return blueprint.Success
}

// Code is [outcomes.Outcome] in the form that components hold.
func (o *outcomes) Code(r Result) components.Code {
	if r < firstNamed {
		return components.Code(r & 1)
	}
	return components.CodeOf(o.Outcome(r))
}

// ResultOf returns the result for the code of an outcome, or [Undeclared].
func (o *outcomes) ResultOf(code components.Code) Result {
	if code <= components.Failure {
		return Success + Result(code)
	}
	if result, found := o.results[code]; found {
		return result
	}
	return Undeclared
}

// outcome enters an outcome in the program's table, and returns its result.
func (c *compiler) outcome(i Index, outcome blueprint.Outcome) Result {
	code := components.CodeOf(outcome)
	switch result := c.ResultOf(code); {
	case outcome == "" || outcome == blueprint.AnyOutcome:
		c.errorf(i, "%q is not a name for an outcome", outcome)
	case result != Undeclared && c.Outcome(result) != outcome:
		c.errorf(i, "outcomes %q and %q happen to have the same code; rename one", outcome, c.Outcome(result))
	case result != Undeclared:
		return result
	case len(c.names) == maxOutcomes:
		c.errorf(i, "a tree may have at most %d named outcomes", maxOutcomes)
	default:
		return c.Adopt(outcome)
	}
	return Success
}

// Adopt returns the result for any outcome, such as that with which an earlier version of the tree ended.
func (o *outcomes) Adopt(outcome blueprint.Outcome) Result {
	code := components.CodeOf(outcome)
	if o.ResultOf(code) == Undeclared && len(o.names) < maxOutcomes {
		if o.results[code] = Result(firstNamed + 2*len(o.names)); o.failures[outcome] {
			o.results[code]++
		}
		o.names = append(o.names, outcome)
	}
	return o.ResultOf(code)
}
