// Package snapshot takes agents' state out of the engine and puts it back.
// Saving, moving an agent to another world and hot reload are all this one
// operation: the state comes with an outline of its tree, and is fitted to whatever tree it meets.
package snapshot

import (
	"reflect"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/snapshot/internal/wire"
)

// version is that of the format below. format1.go reads the one before.
const version = 2

type file struct {
	Format int `json:"format"`
	// World is absent from the export of one agent.
	World  *world    `json:"world,omitempty"`
	Trees  []outline `json:"trees"`
	Raised []event   `json:"raised,omitempty"`
	// Shared holds what the agents' values point at.
	Shared []datum `json:"shared,omitempty"`
	// The list "agents" is written and read apart, one at a time.

	values *values
}

var agentForm = wire.FormOf(reflect.TypeFor[agent]())

type world struct {
	agents.Reading
	Seed uint64 `json:"seed,string"`
	// Serial is where the run numbers of a new agent start.
	Serial uint32 `json:"serial"`
}

type agent struct {
	Entity agents.Entity `json:"entity"`
	// Removed: the entity is gone, and its branches and scopes are yet to be cleared away.
	Removed bool `json:"removed,omitempty"`
	// replaced: a later agent of the file has its ID, which only format 1 allows.
	replaced bool
	Random   uint64 `json:"random,string"`
	LastRun  uint32 `json:"lastRun"`
	agents.Timing

	// Its call has no tree if the entity has only the fields above.
	call
	Detached bool              `json:"detached,omitempty"`
	Result   blueprint.Outcome `json:"result,omitempty"`
	Events   []event           `json:"events,omitempty"`
}

// call is an agent's state in one tree: its own, or one that a run node has chosen.
type call struct {
	Tree string `json:"tree,omitempty"`
	// Lanes are in preorder. There is none before the agent's first step.
	Lanes     []lane     `json:"lanes,omitempty"`
	Memory    []memory   `json:"memory,omitempty"`
	Variables []variable `json:"variables,omitempty"`
	Detours   []detour   `json:"detours,omitempty"`
}

// detour is an [agents.Detour].
type detour struct {
	Node   int  `json:"node"`
	Until  int  `json:"until"`
	Failed bool `json:"failed,omitempty"`
	Back   bool `json:"back,omitempty"`
}

type lane struct {
	// Entity is the runner. It is Lost if it, or its cursor, was removed by hand.
	Entity agents.Entity `json:"entity"`
	Lost   bool          `json:"lost,omitempty"`
	Node   int           `json:"node"`
	// Run is 0 if the node is yet to be entered.
	Run uint32 `json:"run,omitempty"`
	// Call is what the node runs, if it is a run node.
	Call *call `json:"call,omitempty"`

	// Task is absent if its component is. Started is what a stop hook would then get.
	Task    datum `json:"task,omitempty"`
	Started datum `json:"started,omitempty"`
	// Ticket: work for the run may be under way, which a load will not find. Stopped: the export has called the stop hook.
	Ticket  bool   `json:"ticket,omitempty"`
	Stamp   uint32 `json:"stamp,omitempty"`
	Stopped bool   `json:"stopped,omitempty"`
	// Row is the task's place in the order in which its system sees the runs.
	Row int `json:"row,omitempty"`
	// A task may have Ended, have a TaskTransition, and have a result on its way by ticket.
	Ended  *components.Code `json:"ended,omitempty"`
	Signal *signal          `json:"signal,omitempty"`
	Posted *posted          `json:"posted,omitempty"`
}

type signal struct {
	Outcome components.Code `json:"outcome"`
	Run     uint32          `json:"run,omitempty"`
}

type posted struct {
	Outcome components.Code `json:"outcome"`
	Outputs datum           `json:"outputs,omitempty"`
}

// memory is what an agent remembers of one node. Packages program and agents say what the words and marks mean.
type memory struct {
	Node  int     `json:"node"`
	Words []int64 `json:"words,omitempty"`
	// Marks holds a varint for each child.
	Marks []byte `json:"marks,omitempty"`
	State datum  `json:"state,omitempty"`
	// Left: the export has called the exit of this scope.
	Left bool `json:"left,omitempty"`
}

type variable struct {
	Variable int   `json:"variable"`
	Value    datum `json:"value"`
}
