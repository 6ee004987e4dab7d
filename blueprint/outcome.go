package blueprint

// Outcome is how a node ended. Besides [Success] and [Failure], a task may
// declare outcomes of its own for a machine's edges to tell apart. In a tree a
// named outcome counts as success, unless it was declared as a failure. It keeps its name as it is passed up.
type Outcome string

// The outcomes that every node may have.
const (
	Success Outcome = "success"
	Failure Outcome = "failure"
)

// AnyOutcome makes an edge match however its state ends. See [On].
const AnyOutcome Outcome = "*"
