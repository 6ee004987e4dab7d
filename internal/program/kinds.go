package program

import "github.com/archebt/arche-bt/blueprint"

// Op is what the machine does at a node. Kinds that differ only in a constant share one.
type Op uint8

// The operations. The zero value is that of a node which did not compile.
const (
	_ Op = iota
	OpTask
	OpCondition // up to OpEvent, these are the questions
	OpExpr
	OpEvent
	OpAction
	OpScore
	OpScope
	OpControl
	OpSequence
	OpResuming
	OpShuffled
	OpIf
	OpRandom
	OpWeighted
	OpUtility
	OpRescoring
	OpScored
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
	OpUninterruptible
	OpWait
	OpIdle
	OpConstant
	OpChance
	OpAssign
	OpRaise
	OpMachine
	OpState
	OpFinal
	OpEdge
	OpCall
	OpRun
	OpSwitch
	OpCase
	OpForEach
	OpReset
	OpOnHalt
)

// Trait is a fact about a kind of node.
type Trait uint16

// The traits.
const (
	// Waits: a cursor can rest on the node.
	Waits Trait = 1 << iota
	// Lasts: its memory outlasts its runs.
	Lasts
	// HasState: it keeps a value of the user's type.
	HasState
	// Holds: it must be released when it is left. Its first word is not 0 until then.
	Holds
	// NeedsEntry: a reload cannot put an agent inside it, since entering it sets something up.
	NeedsEntry
	// NamesNode: its word [LastState] is the index of a node.
	NamesNode
	// takesTime: it may take time even if no child does.
	takesTime
	// tests: its first child must be instant.
	tests
	// overlaps: more than one child can be active at a moment, so they cannot share memory.
	overlaps
	// timed: its first word is a deadline, for a cursor on it. limitsTime: for a cursor below it.
	timed
	limitsTime
)

// Marks says what a node remembers about each of its children. They follow its own words.
type Marks uint8

// The forms of marks.
const (
	NoMarks Marks = iota
	// DoneMarks are a bit for each child. EndMarks are two sets of bits: for those that have ended, and failed.
	DoneMarks
	EndMarks
	// RankMarks list the children that are left, from worst to best.
	RankMarks
)

// The words of node memory. Saves store them in this order.
const (
	Deadline = 0 // of a timed node, or the next reading of a periodic one
	Rounds   = 0 // that a counted loop has left, or that a forEach has begun

	Held    = 0 // not 0 inside a scope; inside a cooldown, its length plus one
	ReadyAt = 1 // when a cooldown is over

	Refused   = 1 // a bit for each child of a contested node that has taken over, and was then refused a scope
	LastState = 1 // of a machine with history, or 0

	Runs       = 0 // that a limit has seen end
	LastFailed = 1

	Successes = 0 // that a parallel needs, or 0 for all
	Failures  = 1 // that fail it, or 0 if omitted
	Decided   = 2 // its result, in the form of a mark, once that is certain
)

// traits is all that the compiler knows of a kind, beyond its grammar.
type traits struct {
	op     Op
	flags  Flags
	result Result
	is     Trait
	words  int
	marks  Marks
	// ends works out how the node can end.
	ends func(*ending)
	// guards, if not nil, returns the watch of a cursor in each child, or nil where the node cannot halt that.
	guards func(c *compiler, i Index) func(child Index) *Watch
	// home says where a kind belongs that cannot stand just anywhere.
	home string
}

var kinds = map[blueprint.Kind]*traits{
	blueprint.KindLeaf:      {op: OpTask, is: Waits, ends: asDeclared},
	blueprint.KindTask:      {op: OpTask, is: Waits | takesTime, ends: asDeclared},
	blueprint.KindCondition: {op: OpCondition, ends: asDeclared},
	blueprint.KindAction:    {op: OpAction, ends: asDeclared},
	blueprint.KindScore:     {op: OpScore, ends: never, home: "first in a scored node"},
	blueprint.KindScope:     {op: OpScope, is: HasState | Holds | NeedsEntry, words: 1, ends: asChildOrFailure},
	blueprint.KindControl:   {op: OpControl, is: HasState | NeedsEntry | takesTime, ends: asDeclared},

	blueprint.KindSequence:         {op: OpSequence, flags: StopsAtFailure, ends: inTurn},
	blueprint.KindSelector:         {op: OpSequence, ends: inTurn},
	blueprint.KindResumingSequence: {op: OpResuming, flags: StopsAtFailure, is: Lasts, marks: DoneMarks, ends: resuming},
	blueprint.KindIf:               {op: OpIf, ends: asBranch},

	blueprint.KindShuffledSequence: {op: OpShuffled, flags: StopsAtFailure, marks: DoneMarks, ends: inAnyOrder},
	blueprint.KindShuffledSelector: {op: OpShuffled, marks: DoneMarks, ends: inAnyOrder},
	blueprint.KindRandom:           {op: OpRandom, ends: asDrawn},
	blueprint.KindWeighted:         {op: OpWeighted, ends: asChild, home: "directly below random"},
	blueprint.KindUtility:          {op: OpUtility, is: NeedsEntry, marks: RankMarks, ends: inAnyOrder},
	blueprint.KindScored:           {op: OpScored, ends: asChild, home: "directly below utility"},
	blueprint.KindChance:           {op: OpChance, ends: either},

	blueprint.KindReactiveSequence: {op: OpReactive, flags: StopsAtFailure, is: overlaps, ends: inTurn, guards: earlierChildren},
	blueprint.KindReactiveSelector: {op: OpReactive, is: overlaps, ends: inTurn, guards: earlierChildren},
	blueprint.KindWhile:            {op: OpReactive, flags: StopsAtFailure, is: overlaps | tests, ends: inTurn, guards: earlierChildren},
	blueprint.KindReactiveIf:       {op: OpReactiveIf, is: overlaps | tests, ends: asBranch, guards: chosenAgain},
	blueprint.KindWaitUntil:        {op: OpWaitUntil, result: Success, is: Waits | NeedsEntry | takesTime | tests, ends: asFixed},
	blueprint.KindEvent:            {op: OpEvent, ends: either},
	blueprint.KindUninterruptible:  {op: OpUninterruptible, ends: asChild},
	blueprint.KindParallel:         {op: OpParallel, is: Waits | NeedsEntry | overlaps, words: 3, marks: EndMarks, ends: asCounted},

	blueprint.KindForever:      {op: OpLoop, flags: NeverStops, is: takesTime, ends: never},
	blueprint.KindRepeat:       {op: OpLoop, flags: StopsAtFailure, result: Failure, is: takesTime, words: 1, ends: looping},
	blueprint.KindRetry:        {op: OpLoop, is: takesTime, words: 1, ends: looping},
	blueprint.KindUntilFailure: {op: OpLoop, flags: StopsAtFailure, result: Success, is: takesTime, ends: looping},
	blueprint.KindUntilSuccess: {op: OpLoop, is: takesTime, ends: looping},

	blueprint.KindWait:         {op: OpWait, result: Success, is: Waits | takesTime | timed, words: 1, ends: afterWaiting(asFixed)},
	blueprint.KindDelay:        {op: OpDelay, is: Waits | takesTime | timed, words: 1, ends: afterWaiting(asChild)},
	blueprint.KindTimeout:      {op: OpTimeout, result: Failure, is: limitsTime, words: 1, ends: asChildOrLate},
	blueprint.KindTimeBox:      {op: OpTimeout, result: Success, is: limitsTime, words: 1, ends: asChildOrLate},
	blueprint.KindCooldown:     {op: OpCooldown, is: Lasts | Holds, words: 2, ends: asChildOrFailure},
	blueprint.KindLimit:        {op: OpLimit, result: Failure, is: Lasts, words: 2, ends: limited},
	blueprint.KindInvert:       {op: OpInvert, ends: inverted},
	blueprint.KindForceSuccess: {op: OpForce, result: Success, ends: forced},
	blueprint.KindForceFailure: {op: OpForce, result: Failure, ends: forced},
	blueprint.KindSucceed:      {op: OpConstant, result: Success, ends: asFixed},
	blueprint.KindFail:         {op: OpConstant, result: Failure, ends: asFixed},
	blueprint.KindIdle:         {op: OpIdle, is: Waits | takesTime, ends: never},

	blueprint.KindCompare: {op: OpExpr, ends: either},
	blueprint.KindAssign:  {op: OpAssign, result: Success, ends: asFixed},
	blueprint.KindRaise:   {op: OpRaise, ends: either},
	blueprint.KindExpr:    {op: OpExpr, ends: either},
	blueprint.KindReset:   {op: OpReset, ends: either},
	blueprint.KindSwitch:  {op: OpSwitch, ends: asCase, guards: chosenAgain},
	blueprint.KindCase:    {op: OpCase, ends: asChild, home: "directly below switch"},
	blueprint.KindForEach: {op: OpForEach, flags: StopsAtFailure, is: NeedsEntry, words: 1, ends: forEach},
	blueprint.KindRun:     {op: OpRun, is: Waits | NeedsEntry | takesTime, ends: unforeseen},
	blueprint.KindOnHalt:  {op: OpOnHalt, ends: asFirstChild},
	blueprint.KindSubtree: {op: OpCall, ends: asChild},

	blueprint.KindMachine: {op: OpMachine, is: takesTime | overlaps, ends: asFinalState, guards: edgeConditions},
	blueprint.KindState:   {op: OpState, is: overlaps, ends: asChild, home: "in a machine"},
	blueprint.KindFinal:   {op: OpFinal, result: Success, ends: asFixed, home: "in a machine"},
	blueprint.KindEdge:    {op: OpEdge, is: Waits | NeedsEntry | tests | timed, words: 1, ends: never, home: "in a machine, or in a state after its body"},
}

// An option can make a kind another.
var (
	rescoring   = &traits{op: OpRescoring, is: overlaps, marks: DoneMarks, ends: inAnyOrder, guards: chosenAgain}
	withHistory = &traits{op: OpMachine, is: takesTime | overlaps | Lasts | NamesNode, words: 2, ends: asFinalState, guards: edgeConditions}
)

// compiledElsewhere is a call of a tree of which a catalogue has only the ports.
var compiledElsewhere = &traits{op: OpTask, is: Waits, ends: unforeseen}

// unknownKind stands in while the other faults of a tree are looked for.
var unknownKind = &traits{ends: asDeclared}

// Is reports whether node i has any of some traits.
func (p *Program) Is(i Index, trait Trait) bool { return p.Info[i].traits.is&trait != 0 }

// Marks returns the form of the marks of node i.
func (p *Program) Marks(i Index) Marks { return p.Info[i].traits.marks }

// Words returns how many words of its own node i has.
func (p *Program) Words(i Index) int {
	switch n, words := &p.Insts[i], p.Info[i].traits.words; {
	case n.Op == OpReactive && n.Is(Contested):
		return 2
	case n.Is(Periodic):
		return max(words, 1)
	default:
		return words
	}
}
