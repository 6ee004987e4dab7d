package inspector

import (
	"context"
	"encoding/json"

	"github.com/archebt/arche-bt/blueprint"
)

// source is where the debugger gets all that it shows. Nothing that it returns shares memory with a game.
// Agents are named by [agentID] and nodes by [wireSpot], neither of which can come to mean another.
type source interface {
	// trees returns the names of those that agents may run.
	trees(context.Context) ([]string, error)
	// recordedTrees returns the names of the documents for those that agents ran, and that only a recording has.
	recordedTrees(context.Context) ([]string, error)
	// tree returns one of either kind with all that it calls, under the key of its version.
	tree(ctx context.Context, name string) (wireFile, error)
	// find returns the entity that has an ID, or else the last agent that had it.
	find(context.Context, findRequest) (agentID, error)
	// poll returns what a page asks for. It sets the pace, by taking its time.
	poll(context.Context, pollRequest) (snapshot, error)
	// command moves time on, or holds it.
	command(context.Context, commandRequest) (struct{}, error)
	// recall returns what the recorder has of the moment after a frame.
	recall(context.Context, recallRequest) (recalled, error)
	// endings returns the agents whose runs of a node have lately ended in one way, the latest first.
	endings(context.Context, endingsRequest) ([]wireEnding, error)
}

type findRequest struct {
	ID uint32
	// Frame is nil for the present.
	Frame *int64
}

// recallRequest has the fields of a [pollRequest]. A frame that is not recorded stands for the nearest that is.
type recallRequest struct {
	Frame int64
	// Fresh: the page has only now begun to look back.
	Fresh      bool
	Tree, Node string
	Agent      agentID
}

type recalled struct {
	Span  wireSpan `json:"span"`
	Frame int64    `json:"frame"`
	Time  float64  `json:"time"`
	// Document has the version that was run then of the Tree that the page shows.
	Document string      `json:"document,omitempty"`
	Tree     string      `json:"tree,omitempty"`
	Census   *wireCensus `json:"census,omitempty"`
	Agent    *wireAgent  `json:"agent,omitempty"`
	Steps    []wireStep  `json:"steps,omitempty"`
}

// wireSpan is the frames that are recorded.
type wireSpan struct {
	First int64 `json:"first"`
	Last  int64 `json:"last"`
}

// endingsRequest is for those up to a frame. How is "failed" or "interrupted".
type endingsRequest struct {
	Frame           int64
	Tree, Node, How string
}

type wireEnding struct {
	Agent agentID `json:"agent"`
	Frame int64   `json:"frame"`
}

type commandRequest struct{ Order string }

// pollRequest is all that a page wants; see page/debugger/poll.js.
type pollRequest struct {
	Page string
	// Introduction is needed if the page is unknown to the source. It has the
	// outline of each version that the page has a breakpoint in, by key.
	Introduction map[string]json.RawMessage
	// Outlined lists the keys of those versions.
	Outlined []string

	// Tree is to be counted, and some of the agents at its Node listed.
	Tree, Node string
	// Agent is to be described, and drawn if there is an Arena.
	Agent agentID
	Arena bool
	// Timelines has, for each agent that is followed, the serial of the last step that the page has.
	Timelines   map[agentID]int
	Breakpoints []breakpointRequest
}

// breakpointRequest says where a breakpoint was when the page last heard of it. The page chooses its ID.
type breakpointRequest struct {
	ID                  int
	Tree, Version, Node string
	Agent               agentID
}

// snapshot is the game between two frames.
type snapshot struct {
	Run runID `json:"run"`
	// Frame is the last one that has run, or -1.
	Frame int64      `json:"frame"`
	Time  float64    `json:"time"`
	Pause *wirePause `json:"pause,omitempty"`
	// Revision changes when a tree is compiled or reloaded.
	Revision int `json:"revision"`
	// Recorded is nil if there is no recorder, and Replay if there is a game.
	Recorded *wireSpan     `json:"recorded,omitempty"`
	Replay   *wireReplay   `json:"replay,omitempty"`
	Dropped  []wireDropped `json:"dropped,omitempty"`

	Census      *wireCensus                `json:"census,omitempty"`
	Agent       *wireAgent                 `json:"agent,omitempty"`
	Arena       *wireArena                 `json:"arena,omitempty"`
	Timelines   map[agentID][]wireStep     `json:"timelines,omitempty"`
	Breakpoints []wireBreakpoint           `json:"breakpoints,omitempty"`
	Outlines    map[string]json.RawMessage `json:"outlines,omitempty"`
}

type wireReplay struct {
	File  string `json:"file"`
	Panic string `json:"panic,omitempty"`
	Lost  int64  `json:"lost,omitempty"`
}

type wireDropped struct {
	Event string `json:"event"`
	Count int    `json:"count"`
}

// wireSpot is a node of one version of a tree. It carries what its title is made of, and so outlasts that version.
type wireSpot struct {
	Tree    string    `json:"tree"`
	Version string    `json:"version"`
	ID      string    `json:"id"`
	Node    *wireNode `json:"node"`
	// InMachine marks an edge that leaves any state.
	InMachine bool `json:"inMachine,omitempty"`
}

// wireStep is a [bttask.Step], a score or a switch's key at a node, or the fate of the event with a Name. Or else it has only a serial and a Gap.
type wireStep struct {
	Serial      int               `json:"serial"`
	Gap         gap               `json:"gap,omitempty"`
	Frame       int64             `json:"frame"`
	Time        float64           `json:"time"`
	At          *wireSpot         `json:"at,omitempty"`
	Event       string            `json:"event,omitempty"`
	Outcome     blueprint.Outcome `json:"outcome,omitempty"`
	Reason      string            `json:"reason,omitempty"`
	Cause       *wireSpot         `json:"cause,omitempty"`
	Name        string            `json:"name,omitempty"`
	IsCondition bool              `json:"isCondition,omitempty"`
	// Details is a line of text for the page to show beneath the step.
	Details string `json:"details,omitempty"`
}

// gap is a place in a timeline where the agent may have moved without a step.
type gap string

const (
	unwatched  gap = "unwatched"
	unrecorded gap = "unrecorded"
	reloaded   gap = "reloaded"
)

type wireBreakpoint struct {
	ID int `json:"id"`
	// At is where it is now. If nil, Dropped says why.
	At      *wireSpot `json:"at,omitempty"`
	Dropped string    `json:"dropped,omitempty"`
}

// wirePause says why the game stands still. It never changes.
type wirePause struct {
	// By is "page", "step", "game" or "breakpoint".
	By  string   `json:"by"`
	Hit *wireHit `json:"hit,omitempty"`
}

type wireHit struct {
	// Page has the breakpoint.
	Page  string    `json:"page"`
	Agent agentID   `json:"agent"`
	Frame int64     `json:"frame"`
	At    *wireSpot `json:"at"`
}
