// Package grammar says how each kind of node is written: its children and its ports.
// Files, validation and the editor's palette all follow from its one list.
package grammar

import (
	"reflect"
	"slices"
	"time"
)

// Limits on a tree, with every subtree call counted as a copy. Node indices
// are 16 bits wide, and the walk recurses as deep as the tree.
const (
	MaxNodes = 30_000
	MaxDepth = 200
)

// Kind is the grammar of one kind of node.
type Kind struct {
	Name, Description string
	// MinChildren and MaxChildren are inclusive. No bound is [MaxNodes].
	MinChildren, MaxChildren int
	// Named kinds need a name.
	Named bool
	// Registered kinds take their ports from a catalogue.
	Registered bool
	// Open kinds have further ports, which only a catalogue, or the tree that they call, knows.
	Open  bool
	Ports []Port
}

// Port has the fields of blueprint.Port, so that each converts to the other.
type Port struct {
	Name, Description string
	Type              reflect.Type
	Input, Output     bool
	Required, Fixed   bool
	Choices           []string
	Default           any
}

// Kinds describes every kind of node. Do not change the ports.
func Kinds() []Kind { return slices.Clone(kinds) }

// Of describes a kind, if there is such a kind. Do not change the ports.
func Of[Name ~string](name Name) (Kind, bool) {
	i := slices.IndexFunc(kinds, func(k Kind) bool { return k.Name == string(name) })
	if i < 0 {
		return Kind{}, false
	}
	return kinds[i], true
}

const many = MaxNodes

var (
	every     = port[time.Duration]("every", "How often to read the conditions; at every think if omitted.")
	duration  = port[time.Duration]("duration", "How long.").required()
	eager     = port[bool]("eager", "Begin the next round in the same frame even after one that took no time.").fixed()
	onSuccess = port[bool]("onSuccess", "Count only the runs that succeed.").fixed()
	rounds    = port[int]("count", "How many rounds; -1 for no end.").required()
)

var kinds = []Kind{
	kind("sequence", 1, many, "Runs its children in turn until one fails."),
	kind("selector", 1, many, "Runs its children in turn until one succeeds."),
	kind("resumingSequence", 1, many, "A sequence that goes on where it failed or was halted.",
		port[bool]("yield", "Wait a frame after a child that took no time.").fixed(),
		port[bool]("rewind", "Start from the first child after a halt.").fixed()),
	kind("shuffledSequence", 1, many, "A sequence in random order."),
	kind("shuffledSelector", 1, many, "A selector in random order."),
	kind("if", 2, 3, "Runs its first child, then the second on success or the third on failure."),
	kind("switch", 1, many, "Runs the first case that is equal to a key, or else a last child that is no case.",
		port[any]("switch", "The key or expression.").required(),
		port[bool]("reactive", "Choose again at every think.").fixed(),
		port[time.Duration]("every", "Choose again at this interval.")),
	kind("case", 1, 1, "A child of switch.", port[any]("case", "The value for which it runs.").required()),
	kind("random", 1, many, "Runs one child, drawn by weight."),
	kind("weighted", 1, 1, "Gives a child of random its weight.",
		port[float64]("weight", "The child's share of the draws.").required()),
	kind("utility", 1, many, "A selector over scored children, best score first.",
		port[time.Duration]("every", "How often to score again while a child runs."),
		port[float64]("margin", "By how much another must beat the running child. Without every, it scores at every think.")),
	kind("scored", 2, 2, "Pairs a score with a child of utility."),

	kind("reactiveSequence", 1, many, "A sequence that runs its earlier children again at every think.", every),
	kind("reactiveSelector", 1, many, "A selector that runs its earlier children again at every think.", every,
		port[bool]("restart", "Start the running child again when another event comes for its leading conditions.").fixed()),
	kind("while", 2, 2, "Runs its second child for as long as the first holds.", every),
	kind("reactiveIf", 2, 3, "An if whose test is read at every think.", every),
	kind("waitUntil", 1, 1, "Succeeds as soon as its child holds.", every),
	kind("parallel", 1, many, "Runs its children at once.",
		port[int]("successes", "How many must succeed; all if omitted."),
		port[int]("failures", "How many failures fail it; if omitted, as many as put success out of reach."),
		port[bool]("join", "Wait for every child before deciding.").fixed()),

	kind("invert", 1, 1, "Swaps success and failure."),
	kind("forceSuccess", 1, 1, "Succeeds however its child ends."),
	kind("forceFailure", 1, 1, "Fails however its child ends."),
	kind("forever", 1, 1, "Starts its child again however it ends."),
	kind("repeat", 1, 1, "Runs its child until it has succeeded count times or fails.", rounds,
		port[bool]("yield", "Wait a frame after every round.").fixed(), eager),
	kind("retry", 1, 1, "Runs its child until it has failed count times or succeeds.", rounds, eager),
	kind("untilFailure", 1, many, "Cycles through its children until one fails, then succeeds."),
	kind("untilSuccess", 1, many, "Cycles through its children until one succeeds."),
	kind("forEach", 1, 1, "Runs its child for each element of a list, until it fails.",
		port[any]("forEach", "The list.").required(),
		port[any]("item", "The key that gets each element.").output(), port[int]("index", "The key that gets its place, from 0.").output()),
	kind("timeout", 1, 1, "Halts its child and fails when the time is up.", duration),
	kind("timeBox", 1, 1, "Halts its child and succeeds when the time is up.", duration),
	kind("delay", 1, 1, "Waits, then runs its child.", duration),
	kind("cooldown", 1, 1, "Fails for a time after its child has ended or was halted.", duration,
		port[time.Duration]("key", "Where to keep the time at which it is ready, to share that.").output(), onSuccess),
	kind("limit", 1, 1, "Lets its child run to an end count times.",
		port[int]("count", "How many runs.").required(),
		port[string]("then", "The result after that; last repeats the child's.").fixed("failure", "success", "last"),
		port[int]("key", "Where to keep the count, to share that.").output(), onSuccess),
	kind("reset", 0, 0, "Makes the cooldown or limit with this ID as new.").named(),
	kind("onHalt", 2, 2, "Runs its first child. If that is halted, it runs the second, which must be instant."),
	kind("uninterruptible", 1, 1, "Makes guards, timeouts and parallels above it wait."),

	kind("wait", 0, 0, "Succeeds after a time.", duration,
		port[time.Duration]("upTo", "If given, the time is drawn between duration and this.")),
	kind("idle", 0, 0, "Runs until it is halted."),
	kind("succeed", 0, 0, "Succeeds at once."),
	kind("fail", 0, 0, "Fails at once."),
	kind("chance", 0, 0, "Succeeds by chance.", port[float64]("probability", "From 0 to 1.").required()),
	kind("event", 0, 0, "Holds once for each raising of the event, and writes its data to its ports.").open().named(),
	kind("raise", 0, 0, "Raises an event, with its ports as the data.", port[any]("on", "The agent to raise it on; this one if omitted.")).open().named(),
	kind("expr", 0, 0, "A condition or, first in a scored node, a score.", port[string]("expr", "The expression.").required().fixed()),
	kind("compare", 0, 0, "Compares a key with a value.",
		port[any]("left", "The key.").required(),
		port[string]("operator", "How to compare.").required().fixed("==", "!=", "<", "<=", ">", ">="),
		port[any]("right", "A literal or key of the same type.").required()),
	kind("assign", 0, 0, "Writes a value to a key.",
		port[any]("key", "Where to write.").output().required(),
		port[any]("value", "A literal or key of the same type.").required()),

	kind("machine", 1, many, "A state machine: its states, the first one initial, and edges from any state.", every,
		port[bool]("history", "Go back to the state that it was halted in.").fixed()),
	kind("state", 1, many, "A state: its body, then its edges.").named(),
	kind("final", 0, 0, "A state that ends its machine.",
		port[string]("outcome", "The machine's outcome.").required().fixed()).named(),
	kind("edge", 0, 1, "Leads to a state on an outcome, when its child holds, or both.",
		port[string]("on", "The outcome, or * for any. If omitted, the edge halts the running state.").fixed(),
		port[string]("to", "The next state.").required().fixed(),
		port[time.Duration]("after", "A wait between the two states."),
		port[bool]("restart", "From any state: start the target again if the machine is there.").fixed()),
	kind("subtree", 0, 0, "Runs another tree, whose variables are its ports.").open().named(),
	kind("run", 0, 0, "Runs the tree that a key names, whose variables are its ports.", port[string]("run", "The tree's name.").required()).open(),

	kind("leaf", 0, many, "Whatever is registered under this name.").registered(),
	kind("task", 0, 0, "Work that takes time: a component and its system.").registered(),
	kind("condition", 0, 0, "An instant question.").registered(),
	kind("action", 0, 0, "Instant work.").registered(),
	kind("score", 0, 0, "Rates a child of utility.").registered(),
	kind("scope", 1, 1, "Holds something while its child runs.").registered(),
	kind("control", 1, many, "A control node of the user's own.").registered(),
}

func kind(name string, least, most int, description string, ports ...Port) Kind {
	return Kind{Name: name, MinChildren: least, MaxChildren: most, Description: description, Ports: ports}
}

func (k Kind) named() Kind {
	k.Named = true
	return k
}

func (k Kind) registered() Kind {
	k.Registered = true
	return k.open().named()
}

func (k Kind) open() Kind {
	k.Open = true
	return k
}

func port[T any](name, description string) Port {
	return Port{Name: name, Type: reflect.TypeFor[T](), Input: true, Description: description}
}

func (p Port) required() Port {
	p.Required = true
	return p
}

func (p Port) output() Port {
	p.Input, p.Output = false, true
	return p
}

func (p Port) fixed(choices ...string) Port {
	p.Fixed, p.Choices = true, choices
	return p
}
