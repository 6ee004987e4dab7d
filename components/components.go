// Package components holds the library's ECS components. All are plain data
// without pointers. The plugin adds and removes them; users read them.
//
// An entity that holds a [TaskTree] is a runner: an agent, or a sub-entity
// that runs one of its parallel branches. A runner holds one task at most.
package components

import "github.com/mlange-42/arche/ecs"

// TaskTree is a runner's cursor: where in which tree it stands.
// Its indices hold within one process only; a save names trees and nodes instead.
type TaskTree struct {
	// Agent is the runner itself, or the agent that a [Branch] works for.
	Agent ecs.Entity
	Tree  uint16 `json:"-"`
	Node  uint16 `json:"-"`
	// Run is the serial number of this run of the node.
	// It is 0 while the node has yet to be entered, and when the tree has ended.
	Run uint32 `json:"-"`
}

// TaskTransition signals that the runner's task has ended.
// The zero value means success; see [Ended] for other outcomes.
type TaskTransition struct {
	Outcome Code
	// Run, if not 0, is the [TaskTree.Run] that the result belongs to.
	// The result is dropped if the runner has gone on to another.
	Run uint32
}

// TreeResult is on an agent's runner from the end of its tree's root
// until the agent is started again or stopped.
type TreeResult struct {
	Outcome Code
}

// Branch marks a runner that is a sub-entity of [TaskTree.Agent].
type Branch struct{}

// Detached marks an agent whose whole tree runs on sub-entities.
type Detached struct{}
