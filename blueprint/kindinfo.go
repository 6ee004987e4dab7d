package blueprint

import (
	"reflect"
	"slices"
	"time"
)

// KindInfo is the grammar of one kind of node, for validators and editors.
type KindInfo struct {
	Kind        Kind
	Description string
	// MinChildren and MaxChildren are inclusive. No bound is [MaxNodes].
	MinChildren, MaxChildren int
	// Named kinds need a [Node.Name].
	Named bool
	// Registered kinds take their ports from a [Catalogue].
	Registered bool
	Ports      []Port
}

// Kinds describes every kind of node. Do not change the ports.
func Kinds() []KindInfo { return slices.Clone(kinds) }

// Info describes the kind, if there is such a kind. Do not change the ports.
func (k Kind) Info() (KindInfo, bool) {
	i := slices.IndexFunc(kinds, func(info KindInfo) bool { return info.Kind == k })
	if i < 0 {
		return KindInfo{}, false
	}
	return kinds[i], true
}

const many = MaxNodes

var (
	every    = port[time.Duration]("every", "How often to read the conditions; at every think if omitted.")
	duration = port[time.Duration]("duration", "How long.").required()
	eager    = port[bool]("eager", "Begin the next round in the same frame even after one that took no time.").fixed()
	rounds   = port[int]("count", "How many rounds; -1 for no end.").required()
)

var kinds = []KindInfo{
	kind(KindSequence, 1, many, "Runs its children in turn until one fails."),
	kind(KindSelector, 1, many, "Runs its children in turn until one succeeds."),
	kind(KindResumingSequence, 1, many, "A sequence that goes on where it failed or was halted.",
		port[bool]("yield", "Wait a frame after a child that took no time.").fixed()),
	kind(KindShuffledSequence, 1, many, "A sequence in random order."),
	kind(KindShuffledSelector, 1, many, "A selector in random order."),
	kind(KindIf, 2, 3, "Runs its first child, then the second on success or the third on failure."),
	kind(KindRandom, 1, many, "Runs one child, drawn by weight."),
	kind(KindWeighted, 1, 1, "Gives a child of random its weight.",
		port[float64]("weight", "The child's share of the draws.").required()),
	kind(KindUtility, 1, many, "A selector over scored children, best score first."),
	kind(KindScored, 2, 2, "Pairs a score with a child of utility."),

	kind(KindReactiveSequence, 1, many, "A sequence that runs its earlier children again at every think.", every),
	kind(KindReactiveSelector, 1, many, "A selector that runs its earlier children again at every think.", every),
	kind(KindWhile, 2, 2, "Runs its second child for as long as the first holds.", every),
	kind(KindReactiveIf, 2, 3, "An if whose test is read at every think.", every),
	kind(KindWaitUntil, 1, 1, "Succeeds as soon as its child holds.", every),
	kind(KindParallel, 1, many, "Runs its children at once.",
		port[int]("successes", "How many must succeed; all if omitted."),
		port[int]("failures", "How many failures fail it; if omitted, as many as put success out of reach."),
		port[bool]("join", "Wait for every child before deciding.").fixed()),

	kind(KindInvert, 1, 1, "Swaps success and failure."),
	kind(KindForceSuccess, 1, 1, "Succeeds however its child ends."),
	kind(KindForceFailure, 1, 1, "Fails however its child ends."),
	kind(KindForever, 1, 1, "Starts its child again however it ends."),
	kind(KindRepeat, 1, 1, "Runs its child until it has succeeded count times or fails.", rounds,
		port[bool]("yield", "Wait a frame after every round.").fixed(), eager),
	kind(KindRetry, 1, 1, "Runs its child until it has failed count times or succeeds.", rounds, eager),
	kind(KindUntilFailure, 1, many, "Cycles through its children until one fails, then succeeds."),
	kind(KindUntilSuccess, 1, many, "Cycles through its children until one succeeds."),
	kind(KindTimeout, 1, 1, "Halts its child and fails when the time is up.", duration),
	kind(KindTimeBox, 1, 1, "Halts its child and succeeds when the time is up.", duration),
	kind(KindDelay, 1, 1, "Waits, then runs its child.", duration),
	kind(KindCooldown, 1, 1, "Fails for a time after its child has ended or was halted.", duration),
	kind(KindLimit, 1, 1, "Lets its child run to an end count times.",
		port[int]("count", "How many runs.").required(),
		port[string]("then", "The result after that; last repeats the child's.").fixed("failure", "success", "last")),
	kind(KindUninterruptible, 1, 1, "Makes guards, timeouts and parallels above it wait."),

	kind(KindWait, 0, 0, "Succeeds after a time.", duration,
		port[time.Duration]("upTo", "If given, the time is drawn between duration and this.")),
	kind(KindIdle, 0, 0, "Runs until it is halted."),
	kind(KindSucceed, 0, 0, "Succeeds at once."),
	kind(KindFail, 0, 0, "Fails at once."),
	kind(KindChance, 0, 0, "Succeeds by chance.", port[float64]("probability", "From 0 to 1.").required()),
	kind(KindEvent, 0, 0, "Holds in the think after the event was raised.").named(),
	kind(KindCompare, 0, 0, "Compares a key with a value.",
		port[any]("left", "The key.").required(),
		port[string]("operator", "How to compare.").required().fixed("==", "!=", "<", "<=", ">", ">="),
		port[any]("right", "A literal or key of the same type.").required()),
	kind(KindAssign, 0, 0, "Writes a value to a key.",
		Port{Name: "key", Type: reflect.TypeFor[any](), Output: true, Required: true, Description: "Where to write."},
		port[any]("value", "A literal or key of the same type.").required()),

	kind(KindMachine, 1, many, "A state machine: its states, the first one initial, and edges from any state.", every),
	kind(KindState, 1, many, "A state: its body, then its edges.").named(),
	kind(KindFinal, 0, 0, "A state that ends its machine.",
		port[string]("outcome", "The machine's outcome.").required().fixed()).named(),
	kind(KindEdge, 0, 1, "Leads to a state on an outcome, when its child holds, or both.",
		port[string]("on", "The outcome, or * for any. If omitted, the edge halts the running state.").fixed(),
		port[string]("to", "The next state.").required().fixed(),
		port[time.Duration]("after", "A wait between the two states."),
		port[bool]("restart", "From any state: start the target again if the machine is there.").fixed()),
	kind(KindSubtree, 0, 0, "Runs another tree, whose variables are its ports.").named(),

	kind(KindLeaf, 0, many, "Whatever is registered under this name.").registered(),
	kind(KindTask, 0, 0, "Work that takes time: a component and its system.").registered(),
	kind(KindCondition, 0, 0, "An instant question.").registered(),
	kind(KindAction, 0, 0, "Instant work.").registered(),
	kind(KindScore, 0, 0, "Rates a child of utility.").registered(),
	kind(KindScope, 1, 1, "Holds something while its child runs.").registered(),
	kind(KindControl, 1, many, "A control node of the user's own.").registered(),
}

func kind(k Kind, least, most int, description string, ports ...Port) KindInfo {
	return KindInfo{Kind: k, MinChildren: least, MaxChildren: most, Description: description, Ports: ports}
}

func (k KindInfo) named() KindInfo {
	k.Named = true
	return k
}

func (k KindInfo) registered() KindInfo {
	k.Registered = true
	return k.named()
}

func port[T any](name, description string) Port {
	return Port{Name: name, Type: reflect.TypeFor[T](), Input: true, Description: description}
}

func (p Port) required() Port {
	p.Required = true
	return p
}

func (p Port) fixed(choices ...string) Port {
	p.Fixed, p.Choices = true, choices
	return p
}
