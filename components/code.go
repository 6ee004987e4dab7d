package components

import "github.com/archebt/arche-bt/blueprint"

// Code is an outcome in a form that holds no pointer.
// It depends on the name alone, so it is the same in every build and save.
type Code uint32

// The codes of [blueprint.Success] and [blueprint.Failure].
const (
	Success Code = iota
	Failure
)

// CodeOf returns the code of an outcome.
func CodeOf(outcome blueprint.Outcome) Code {
	switch outcome {
	case blueprint.Success:
		return Success
	case blueprint.Failure:
		return Failure
	}
	// FNV-1a, with the top bit set to keep clear of the small codes.
	// Compiling a tree refuses two names with one code.
	hash := uint32(2166136261)
	for i := range len(outcome) {
		hash = (hash ^ uint32(outcome[i])) * 16777619
	}
	return Code(hash | 1<<31)
}

// Ended returns the transition that ends the current task with an outcome.
func Ended(outcome blueprint.Outcome) TaskTransition {
	return TaskTransition{Outcome: CodeOf(outcome)}
}
