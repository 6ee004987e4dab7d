package blueprint

// Kind says what a node is. Its value is the name that files use.
type Kind string

// The kinds that stand for something registered with a plugin.
// [KindLeaf] fits any of them; the others must match the registration.
const (
	KindLeaf      Kind = "leaf"
	KindTask      Kind = "task"
	KindCondition Kind = "condition"
	KindAction    Kind = "action"
	KindScore     Kind = "score"
	KindScope     Kind = "scope"
	KindControl   Kind = "control"
)

// The built-in kinds, each described at the function that builds it.
const (
	KindSequence         Kind = "sequence"
	KindSelector         Kind = "selector"
	KindResumingSequence Kind = "resumingSequence"
	KindShuffledSequence Kind = "shuffledSequence"
	KindShuffledSelector Kind = "shuffledSelector"
	KindIf               Kind = "if"
	KindRandom           Kind = "random"
	KindWeighted         Kind = "weighted"
	KindUtility          Kind = "utility"
	KindScored           Kind = "scored"
	KindReactiveSequence Kind = "reactiveSequence"
	KindReactiveSelector Kind = "reactiveSelector"
	KindWhile            Kind = "while"
	KindReactiveIf       Kind = "reactiveIf"
	KindWaitUntil        Kind = "waitUntil"
	KindParallel         Kind = "parallel"
	KindInvert           Kind = "invert"
	KindForceSuccess     Kind = "forceSuccess"
	KindForceFailure     Kind = "forceFailure"
	KindForever          Kind = "forever"
	KindRepeat           Kind = "repeat"
	KindRetry            Kind = "retry"
	KindUntilFailure     Kind = "untilFailure"
	KindUntilSuccess     Kind = "untilSuccess"
	KindTimeout          Kind = "timeout"
	KindTimeBox          Kind = "timeBox"
	KindDelay            Kind = "delay"
	KindCooldown         Kind = "cooldown"
	KindLimit            Kind = "limit"
	KindUninterruptible  Kind = "uninterruptible"
	KindWait             Kind = "wait"
	KindIdle             Kind = "idle"
	KindSucceed          Kind = "succeed"
	KindFail             Kind = "fail"
	KindChance           Kind = "chance"
	KindEvent            Kind = "event"
	KindRaise            Kind = "raise"
	KindCompare          Kind = "compare"
	KindAssign           Kind = "assign"
	KindMachine          Kind = "machine"
	KindState            Kind = "state"
	KindFinal            Kind = "final"
	KindEdge             Kind = "edge"
	KindSubtree          Kind = "subtree"
)
