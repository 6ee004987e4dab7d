package blueprint

import "time"

// Leaf refers by name to whatever a plugin has registered: a task, condition,
// action, score, scope or control node. Registering returns such a node too;
// Leaf is for a blueprint that is built apart from any world.
func Leaf(name string) Node { return Node{Kind: KindLeaf, Name: name} }

// Wait succeeds after d. The agent costs nothing meanwhile.
func Wait(d time.Duration) Node { return timed(KindWait, d) }

// WaitBetween is a [Wait] for a time drawn evenly from least to most.
func WaitBetween(least, most time.Duration) Node { return Wait(least).Set("upTo", most) }

// Idle runs until it is halted.
func Idle() Node { return node(KindIdle) }

// Succeed succeeds at once.
func Succeed() Node { return node(KindSucceed) }

// Fail fails at once.
func Fail() Node { return node(KindFail) }

// Chance succeeds at once with a probability from 0 to 1, and otherwise fails.
func Chance(probability float64) Node { return node(KindChance).Set("probability", probability) }

// Event is a condition that holds for an event that was raised on the agent, once for each raising.
// Bind its ports to keys to get the event's data.
func Event(name string) Node { return Node{Kind: KindEvent, Name: name} }

// Raise raises an event for the agent's next think, with its ports as the data, and succeeds.
// Bind the port "on" to raise it on another agent. It fails if that is gone.
func Raise(name string) Node { return Node{Kind: KindRaise, Name: name} }

// Compare is a condition on a key. The operator is one of == != < <= > >=,
// and right is a literal, an [Expression] or another [Key] of the same type.
func Compare(left Key, operator string, right any) Node {
	return node(KindCompare).Bind("left", left).Set("operator", operator).Set("right", right)
}

// Assign writes a literal, or the value of an [Expression] or another [Key], to a key.
func Assign(key Key, value any) Node { return node(KindAssign).Bind("key", key).Set("value", value) }
