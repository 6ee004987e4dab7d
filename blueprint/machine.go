package blueprint

import "time"

// Machine is a state machine, made of [State] and [Final] nodes. It starts in
// the first. An edge given here, not in a state, leads from any state.
func Machine(statesAndEdges ...Node) Node { return node(KindMachine, statesAndEdges...) }

// History makes a machine go back to the state that it was halted in, not to its first.
func (n Node) History() Node { return n.Set("history", true) }

// State runs body, which may be a task, a tree or another machine. Every
// outcome that the body can have needs an edge, here or from any state.
func State(name string, body Node, edges ...Node) Node {
	return Node{Kind: KindState, Name: name, Children: append([]Node{body}, edges...)}
}

// Final is a state that ends its machine with an outcome.
func Final(name string, outcome Outcome) Node {
	return Node{Kind: KindFinal, Name: name}.Set("outcome", string(outcome))
}

// On is an edge that is taken when the state ends with this outcome. [Failure] stands for any failure.
// The first that fits wins, and a state's own edges come before its machine's.
func On(outcome Outcome, to string) Node {
	return node(KindEdge).Set("on", string(outcome)).Set("to", to)
}

// When is an edge that halts the state when an instant condition, such as an
// [Event], holds. It is read from the think after the state began, or for a later event in the same. The first
// that holds wins, and the machine's edges come before the state's own.
func When(condition Node, to string) Node { return node(KindEdge, condition).Set("to", to) }

// If makes an [On] edge depend on an instant condition as well.
func (n Node) If(condition Node) Node { return n.Over(condition) }

// After makes an edge wait for d between leaving one state and entering the next.
func (n Node) After(d time.Duration) Node { return n.Set("after", d) }

// Restart makes a [When] edge from any state start its target again if the
// machine is there already. Without it, the machine stays as it is. It makes a
// [ReactiveSelector] start its running child again if that begins with an [Event], and another comes.
func (n Node) Restart() Node { return n.Set("restart", true) }
