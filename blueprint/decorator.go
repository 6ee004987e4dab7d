package blueprint

import "time"

// Unlimited is the count of a [Repeat] or [Retry] that never runs out.
const Unlimited = -1

// Invert swaps its child's success and failure.
func Invert(child Node) Node { return node(KindInvert, child) }

// ForceSuccess succeeds however its child ends.
func ForceSuccess(child Node) Node { return node(KindForceSuccess, child) }

// ForceFailure fails however its child ends.
func ForceFailure(child Node) Node { return node(KindForceFailure, child) }

// Forever starts its child again however it ends. In every loop, a round that
// took no time is followed by the next one a frame later.
func Forever(child Node) Node { return node(KindForever, child) }

// Repeat succeeds when its child has succeeded count times, and fails if it fails.
func Repeat(count int, child Node) Node { return node(KindRepeat, child).Set("count", count) }

// Retry fails when its child has failed count times, and succeeds if it succeeds.
func Retry(count int, child Node) Node { return node(KindRetry, child).Set("count", count) }

// UntilFailure cycles through its children until one fails, and then succeeds.
func UntilFailure(children ...Node) Node { return node(KindUntilFailure, children...) }

// UntilSuccess cycles through its children until one succeeds, and then succeeds.
func UntilSuccess(children ...Node) Node { return node(KindUntilSuccess, children...) }

// Timeout halts its child and fails once d has passed. A result that arrives
// on that very frame is late.
func Timeout(d time.Duration, child Node) Node { return timed(KindTimeout, d, child) }

// TimeBox is a [Timeout] that succeeds when the time is up.
func TimeBox(d time.Duration, child Node) Node { return timed(KindTimeBox, d, child) }

// Delay waits for d and then runs its child.
func Delay(d time.Duration, child Node) Node { return timed(KindDelay, d, child) }

// Cooldown runs its child, but fails at once for d after the child has ended,
// in any way, or was halted.
func Cooldown(d time.Duration, child Node) Node { return timed(KindCooldown, d, child) }

// Limit lets its child run to an end count times, and fails at once after that.
func Limit(count int, child Node) Node { return node(KindLimit, child).Set("count", count) }

// OnSuccess makes a [Cooldown] or a [Limit] count only the runs that succeed.
func (n Node) OnSuccess() Node { return n.Set("onSuccess", true) }

// SharedBy makes a [Cooldown] keep the time at which it is ready, or a [Limit] its count, in a key. Other nodes, and other agents, may use the same.
func (n Node) SharedBy(key Key) Node { return n.Bind("key", key) }

// Reset makes the [Cooldown] or [Limit] with an ID as new, and succeeds.
func Reset(id string) Node { return Node{Kind: KindReset, Name: id} }

// Uninterruptible makes the guards, timeouts and parallels above it wait until
// its child has ended. Stopping or removing the agent does not wait.
func Uninterruptible(child Node) Node { return node(KindUninterruptible, child) }

// OnHalt ends as its child does. If the child is halted, it runs an instant node, whose result does not count.
func OnHalt(child, cleanUp Node) Node { return node(KindOnHalt, child, cleanUp) }

func timed(kind Kind, d time.Duration, children ...Node) Node {
	return node(kind, children...).Set("duration", d)
}
