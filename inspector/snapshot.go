package inspector

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

const (
	// A page is answered 20 times a second, or as seldom as it takes to leave
	// the game 50 times the time that an answer costs it.
	minPause, maxPause = 50 * time.Millisecond, time.Second
	pausePerCost       = 50

	maxViewers     = 16
	maxBreakpoints = 64
)

// pollRequest is all that a page wants; see page/debugger/poll.js.
type pollRequest struct {
	Page, Tree, Node string
	Agent            uint32
	Pick             int
	Breakpoints      []breakpoint
	// After is the serial of the last step that the page has.
	After int
	Arena bool
}

// snapshot is the game between two frames. It shares no memory with it.
type snapshot struct {
	Game     string      `json:"game"`
	Frame    int64       `json:"frame"`
	Time     float64     `json:"time"`
	Paused   bool        `json:"paused"`
	Revision int         `json:"revision"`
	Counts   []wireCount `json:"counts"`
	AgentsAt []uint32    `json:"agentsAt"`
	Agent    *wireAgent  `json:"agent,omitempty"`
	Steps    []wireStep  `json:"steps"`
	Hit      *hit        `json:"hit,omitempty"`
	Arena    *wireArena  `json:"arena,omitempty"`
}

type wireStep struct {
	Serial  int               `json:"serial"`
	Frame   int64             `json:"frame"`
	Time    float64           `json:"time"`
	Tree    string            `json:"tree"`
	Node    string            `json:"node"`
	Event   bttask.StepEvent  `json:"event"`
	Outcome blueprint.Outcome `json:"outcome,omitempty"`
	Reason  bttask.Reason     `json:"reason,omitempty"`
	Cause   string            `json:"cause,omitempty"`
}

// poll waits on the page's behalf, since a browser slows the timers of a hidden tab.
func (g *game) poll(ctx context.Context, request pollRequest) (s snapshot, err error) {
	if len(request.Breakpoints) > maxBreakpoints {
		return s, refuse(http.StatusBadRequest, "there may be at most %d breakpoints", maxBreakpoints)
	}
	time.Sleep(min(max(pausePerCost*time.Duration(g.cost.Load()), minPause), maxPause))
	err = g.do(ctx, func() error {
		start := time.Now()
		v, err := g.viewer(request.Page)
		if err == nil {
			v.update(request)
			s = g.snapshot(v, request)
		}
		// One dear poll is more likely the garbage collector's doing than its own.
		cost := time.Since(start)
		g.cost.Store(int64(min(cost, g.lastCost)))
		g.lastCost = cost
		return err
	})
	return s, err
}

func (g *game) viewer(page string) (*viewer, error) {
	if g.viewers[page] == nil {
		if len(g.viewers) == maxViewers {
			return nil, refuse(http.StatusTooManyRequests, "%d pages are open already", maxViewers)
		}
		g.viewers[page] = &viewer{game: g}
	}
	if g.census == nil {
		g.census = &census{Census: g.ai.Census()}
	}
	return g.viewers[page], nil
}

func (g *game) snapshot(v *viewer, request pollRequest) snapshot {
	g.noticeChanges()
	s := snapshot{
		Game: g.id, Frame: g.ai.Frame(), Time: g.ai.Now().Seconds(), Paused: g.paused, Revision: g.revision,
		Counts: []wireCount{}, AgentsAt: []uint32{}, Steps: []wireStep{}, Hit: v.hit,
	}
	if tree := g.tree(request.Tree); tree != nil {
		s.Counts = g.census.of(tree)
		for _, c := range s.Counts {
			if c.Node == request.Node {
				s.AgentsAt = someAgents(tree, c)
			}
		}
	}
	if v.agentID != 0 {
		s.Agent = g.describe(v)
	}
	for _, step := range v.steps {
		if step.Serial > request.After {
			s.Steps = append(s.Steps, step)
		}
	}
	if request.Arena && g.arena != nil {
		s.Arena = g.arena.capture()
	}
	return s
}

func (g *game) noticeChanges() {
	var trees []*blueprint.Tree
	for _, tree := range g.ai.Trees() {
		trees = append(trees, tree.Blueprint())
	}
	if !slices.Equal(trees, g.known) {
		g.known = trees
		g.revision++
	}
}
