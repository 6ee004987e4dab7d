// Package snapshot takes agents' state out of the engine and puts it back.
// Saving, moving an agent to another world and hot reload are all this one
// operation: the state names nodes by ID, and is fitted to whatever tree it meets.
package snapshot

import (
	"encoding/json"
	"reflect"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/base/value"
)

// version is that of the format below. Every later release must read version 1.
const version = 1

type file struct {
	Format int `json:"format"`
	// Serial is the last number given to a run. An old ticket must not fit a later one.
	Serial uint32 `json:"serial"`
	// World is absent from the export of one agent.
	World  *world    `json:"world,omitempty"`
	Trees  []outline `json:"trees"`
	Agents []*agent  `json:"agents"`
	Raised []raised  `json:"raised,omitempty"`
}

type world struct {
	Frame   int64         `json:"frame"`
	Now     time.Duration `json:"now"`
	Step    time.Duration `json:"step"`
	Seconds float64       `json:"seconds"`
	Seed    uint64        `json:"seed,string"`
}

type raised struct {
	Agent ecs.Entity `json:"agent"`
	Event string     `json:"event"`
}

// outline is as much of a tree as it takes to fit its agents to an edited one.
type outline struct {
	Name string `json:"name"`
	// Nodes have their parents before them.
	Nodes []outlineNode `json:"nodes"`
	// Variables holds the name of each one's type.
	Variables map[string]string `json:"variables,omitempty"`
}

type outlineNode struct {
	ID     string         `json:"id"`
	Kind   blueprint.Kind `json:"kind"`
	Name   string         `json:"name,omitempty"`
	Parent string         `json:"parent,omitempty"`
}

type agent struct {
	Entity ecs.Entity `json:"entity"`
	// Removed: the entity is gone, and its branches and scopes are yet to be cleared away.
	// Replaced: another agent has its ID by now.
	Removed  bool   `json:"removed,omitempty"`
	Replaced bool   `json:"replaced,omitempty"`
	Random   uint64 `json:"random,string"`
	// Time is the agent's own, in which its deadlines are.
	Time   time.Duration `json:"time"`
	Paused bool          `json:"paused,omitempty"`
	Pace   *pace         `json:"pace,omitempty"`

	// Tree is empty for an entity that has only the fields above.
	Tree     string            `json:"tree,omitempty"`
	Detached bool              `json:"detached,omitempty"`
	Result   blueprint.Outcome `json:"result,omitempty"`
	// Runners is empty before the agent's first step.
	Runners   []*runner          `json:"runners,omitempty"`
	Memory    map[string]*memory `json:"memory,omitempty"`
	Variables map[string]*datum  `json:"variables,omitempty"`
	Events    []string           `json:"events,omitempty"`
}

type pace struct {
	Frames  uint32        `json:"frames"`
	New     bool          `json:"new,omitempty"`
	Resting bool          `json:"resting,omitempty"`
	Through time.Duration `json:"through"`
	Delta   float64       `json:"delta"`
}

type runner struct {
	Entity ecs.Entity `json:"entity"`
	Node   string     `json:"node"`
	Run    uint32     `json:"run"`
	// Lost: it or its cursor was removed by hand, so Node is just the top of its lane.
	Lost bool   `json:"lost,omitempty"`
	Task *datum `json:"task,omitempty"`
	// Signal is its TaskTransition, and Report a result that is not one yet.
	Signal *signal `json:"signal,omitempty"`
	Report *report `json:"report,omitempty"`
}

type signal struct {
	Outcome components.Code `json:"outcome"`
	Run     uint32          `json:"run,omitempty"`
}

type report struct {
	Outcome  components.Code `json:"outcome"`
	ByTicket bool            `json:"byTicket,omitempty"`
	Outputs  *datum          `json:"outputs,omitempty"`
}

// memory is what an agent remembers of one node. Package program says what the words mean.
type memory struct {
	Words []int64 `json:"words,omitempty"`
	Mark  int64   `json:"mark,omitempty,string"`
	Data  *datum  `json:"data,omitempty"`
}

// datum is a user's value: as JSON, or in a hot reload as it is.
type datum struct {
	json.RawMessage
	live reflect.Value
}

// as returns an addressable value of type t.
func (d *datum) as(t reflect.Type) (reflect.Value, error) {
	v := reflect.New(t)
	if d.live.IsValid() {
		if d.live.Type() == t {
			v.Elem().Set(d.live)
		}
		return v.Elem(), nil
	}
	return v.Elem(), json.Unmarshal(d.RawMessage, v.Interface())
}

func encode(v reflect.Value) (*datum, error) {
	data, err := value.Marshal(v)
	return &datum{RawMessage: data}, err
}

// keep is [encode] for a hot reload. The copy is shallow, since the original is given up.
func keep(v reflect.Value) (*datum, error) {
	live := reflect.New(v.Type()).Elem()
	live.Set(v)
	return &datum{live: live}, nil
}
