package program

import (
	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/components"
)

// Op is what the walker does at a node. Kinds that differ only in a constant share one.
type Op uint8

// The operations. See [templates] for the kinds behind each.
const (
	OpTask Op = iota
	OpCondition
	OpAction
	OpScore
	OpScope
	OpControl
	OpSequence
	OpResuming
	OpShuffled
	OpIf
	OpRandom
	OpUtility
	OpScored
	OpPass
	OpReactive
	OpReactiveIf
	OpWaitUntil
	OpParallel
	OpInvert
	OpForce
	OpLoop
	OpTimeout
	OpDelay
	OpCooldown
	OpLimit
	OpShield
	OpWait
	OpIdle
	OpConstant
	OpChance
	OpEvent
	OpCompare
	OpAssign
	OpMachine
	OpState
	OpFinal
	OpEdge
	OpSubtree
)

// Stop is the kind of result that ends a run through children.
type Stop uint8

// A sequence stops at failure, a selector at success, and Forever never.
const (
	AtSuccess Stop = iota
	AtFailure
	Never
)

// At reports whether a child's result ends the run. A named outcome is a success.
func (s Stop) At(result components.Code) bool {
	if result == components.Failure {
		return s == AtFailure
	}
	return s == AtSuccess
}

// Trigger says when an edge is considered.
type Trigger uint8

// An edge is read while its state runs, on one outcome, or on any.
const (
	WhileRunning Trigger = iota
	OnOutcome
	OnAnyOutcome
)

// Ordering is a set of the ways in which two values can compare.
type Ordering uint8

// Unordered is for values that differ but have no order, as with NaN or structs.
const (
	Less Ordering = 1 << iota
	Equal
	Greater
	Unordered
)

var operators = map[string]Ordering{
	"==": Equal, "!=": Less | Greater | Unordered,
	"<": Less, "<=": Less | Equal, ">": Greater, ">=": Greater | Equal,
}

// The words of node memory, counted from [Node.Memory]. Saves store them in this order.
const (
	Deadline = 0 // of a timed node, or the next reading of one with an interval
	Rounds   = 0 // that a counted loop has left

	Held    = 0 // not 0 inside a scope; inside a cooldown, its length plus one
	ReadyAt = 1 // when a cooldown is over

	Runs       = 0 // that a limit has seen end
	LastResult = 1

	Successes = 0 // that a parallel needs, or 0 for all
	Failures  = 1 // that fail it, or 0 if omitted
	Verdict   = 2 // its result, in the form of a mark, once that is certain
)

// The marks that a parallel keeps about a child that has ended.
const (
	BranchSucceeded = 1
	BranchFailed    = 2
)

type template struct {
	op     Op
	stop   Stop
	result components.Code
	words  int32
	// marks: the node keeps a word about each child.
	marks bool
}

var templates = map[blueprint.Kind]template{
	blueprint.KindLeaf:             {op: OpTask},
	blueprint.KindTask:             {op: OpTask},
	blueprint.KindCondition:        {op: OpCondition},
	blueprint.KindAction:           {op: OpAction},
	blueprint.KindScore:            {op: OpScore},
	blueprint.KindScope:            {op: OpScope, words: 1},
	blueprint.KindControl:          {op: OpControl},
	blueprint.KindSequence:         {op: OpSequence, stop: AtFailure},
	blueprint.KindSelector:         {op: OpSequence, stop: AtSuccess},
	blueprint.KindResumingSequence: {op: OpResuming, stop: AtFailure, marks: true},
	blueprint.KindShuffledSequence: {op: OpShuffled, stop: AtFailure, marks: true},
	blueprint.KindShuffledSelector: {op: OpShuffled, stop: AtSuccess, marks: true},
	blueprint.KindIf:               {op: OpIf},
	blueprint.KindRandom:           {op: OpRandom},
	blueprint.KindWeighted:         {op: OpPass},
	blueprint.KindUtility:          {op: OpUtility, stop: AtSuccess, marks: true},
	blueprint.KindScored:           {op: OpScored},
	blueprint.KindReactiveSequence: {op: OpReactive, stop: AtFailure},
	blueprint.KindReactiveSelector: {op: OpReactive, stop: AtSuccess},
	blueprint.KindWhile:            {op: OpReactive, stop: AtFailure},
	blueprint.KindReactiveIf:       {op: OpReactiveIf},
	blueprint.KindWaitUntil:        {op: OpWaitUntil},
	blueprint.KindParallel:         {op: OpParallel, words: 3, marks: true},
	blueprint.KindInvert:           {op: OpInvert},
	blueprint.KindForceSuccess:     {op: OpForce, result: components.Success},
	blueprint.KindForceFailure:     {op: OpForce, result: components.Failure},
	blueprint.KindForever:          {op: OpLoop, stop: Never},
	blueprint.KindRepeat:           {op: OpLoop, stop: AtFailure, result: components.Failure, words: 1},
	blueprint.KindRetry:            {op: OpLoop, stop: AtSuccess, words: 1},
	blueprint.KindUntilFailure:     {op: OpLoop, stop: AtFailure, result: components.Success},
	blueprint.KindUntilSuccess:     {op: OpLoop, stop: AtSuccess},
	blueprint.KindTimeout:          {op: OpTimeout, result: components.Failure, words: 1},
	blueprint.KindTimeBox:          {op: OpTimeout, result: components.Success, words: 1},
	blueprint.KindDelay:            {op: OpDelay, words: 1},
	blueprint.KindCooldown:         {op: OpCooldown, words: 2},
	blueprint.KindLimit:            {op: OpLimit, result: components.Failure, words: 2},
	blueprint.KindUninterruptible:  {op: OpShield},
	blueprint.KindWait:             {op: OpWait, words: 1},
	blueprint.KindIdle:             {op: OpIdle},
	blueprint.KindSucceed:          {op: OpConstant, result: components.Success},
	blueprint.KindFail:             {op: OpConstant, result: components.Failure},
	blueprint.KindChance:           {op: OpChance},
	blueprint.KindEvent:            {op: OpEvent},
	blueprint.KindCompare:          {op: OpCompare},
	blueprint.KindAssign:           {op: OpAssign},
	blueprint.KindMachine:          {op: OpMachine},
	blueprint.KindState:            {op: OpState},
	blueprint.KindFinal:            {op: OpFinal},
	blueprint.KindEdge:             {op: OpEdge},
	blueprint.KindSubtree:          {op: OpSubtree},
}

// WordsOf returns how many words of its own node i has.
func (p *Program) WordsOf(i Index) int32 {
	if n := &p.Nodes[i]; n.Every != nil || n.Op == OpEdge && n.Amount != nil {
		return 1
	}
	return templates[p.Info[i].Kind].words
}
