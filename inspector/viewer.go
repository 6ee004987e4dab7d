package inspector

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/archebt/arche-bt/bttask"
)

// viewer is what the game keeps for one open page: the timelines of the agents
// that it follows, and its breakpoints. It belongs to the game's goroutine.
type viewer struct {
	game *game
	page string
	seen time.Time

	breakpoints []*breakpoint
	timelines   map[agentID]*timeline
	// lastHit has a timeline before the page knows to ask for one.
	lastHit agentID
	// others are the steps in this frame of the last agent without a timeline, in case it hits a breakpoint.
	others []bttask.Step

	// observed is one zero entity for all agents.
	observed []agentID
	stops    []func()
}

// viewer returns that of the page that is asking.
func (g *game) viewer(request pollRequest) (*viewer, error) {
	switch v := g.viewers[request.Page]; {
	case v != nil:
		return v, nil
	case request.Introduction == nil:
		return nil, refuse(http.StatusPreconditionRequired, "the game does not know this page")
	case len(g.viewers) == maxViewers:
		return nil, refuse(http.StatusTooManyRequests, "%d pages are open already", maxViewers)
	case g.census == nil:
		g.census = &census{Census: g.ai.Census()}
	}
	g.pause.count(0, 1)
	g.viewers[request.Page] = &viewer{game: g, page: request.Page, timelines: map[agentID]*timeline{}}
	return g.viewers[request.Page], nil
}

// dropViewers forgets viewers. With the last one, the game is left to itself.
func (g *game) dropViewers(isGone func(*viewer) bool) {
	for page, v := range g.viewers {
		if isGone(v) {
			v.observe(nil)
			delete(g.viewers, page)
			g.pause.count(0, -1)
		}
	}
	if len(g.viewers) == 0 && g.census != nil {
		g.census.Close()
		g.census = nil
	}
}

// update makes the viewer watch what its page asks for.
func (v *viewer) update(request pollRequest) {
	v.seen = time.Now()
	v.setBreakpoints(request)
	if cause := v.game.pause.why(); cause == nil || cause.Hit == nil {
		v.lastHit = agentID{}
	}
	maps.DeleteFunc(v.timelines, func(agent agentID, _ *timeline) bool {
		_, isWanted := request.Timelines[agent]
		return !isWanted && agent != v.lastHit
	})
	for agent := range request.Timelines {
		if v.timelines[agent] == nil && v.game.absence(agent) == "" {
			v.timelines[agent] = v.game.newTimeline()
		}
	}
	for agent, t := range v.timelines {
		if agent.run != v.game.run() {
			continue
		}
		if status, hasTree := v.game.ai.Inspect(agent.entity); hasTree {
			t.noteVersion(status.Tree, status.Tree.Version())
		}
	}
	v.observe(v.watched())
}

// watched returns the agents whose steps are needed. Observing all slows a large game, so only a breakpoint for any agent does.
func (v *viewer) watched() []agentID {
	agents := slices.Collect(maps.Keys(v.timelines))
	for _, b := range v.breakpoints {
		if b.dropped != "" {
			continue
		} else if b.agent.IsZero() {
			return []agentID{{}}
		}
		agents = append(agents, b.agent)
	}
	agents = slices.DeleteFunc(agents, func(agent agentID) bool { return agent.IsZero() || agent.run != v.game.run() })
	slices.SortFunc(agents, func(a, b agentID) int {
		return cmp.Or(cmp.Compare(a.entity.ID(), b.entity.ID()), cmp.Compare(a.entity.Generation(), b.entity.Generation()))
	})
	return slices.Compact(agents)
}

func (v *viewer) observe(agents []agentID) {
	if slices.Equal(agents, v.observed) {
		return
	}
	for _, stop := range v.stops {
		stop()
	}
	v.observed, v.stops, v.others = agents, nil, nil
	for _, agent := range agents {
		v.stops = append(v.stops, v.game.ai.Observe(agent.entity, v.onStep))
	}
}

func (v *viewer) onStep(step bttask.Step) {
	agent := v.game.idOf(step.Agent)
	if t := v.timelines[agent]; t != nil {
		t.record(step)
	} else {
		if n := len(v.others); n == maxSteps || n > 0 && (v.others[0].Agent != step.Agent || v.others[0].Frame != step.Frame) {
			v.others = v.others[:0]
		}
		v.others = append(v.others, step)
	}
	if step.Event != bttask.Entered || step.Reason == bttask.ByReload { // a reload only carries an agent over
		return
	}
	for _, b := range v.breakpoints {
		if b.isHitBy(agent, step, v.game.versions) {
			v.stopAt(b, agent, step.Frame)
			return
		}
	}
}

// stopAt pauses the game once this frame is over, and keeps the steps that led there.
func (v *viewer) stopAt(b *breakpoint, agent agentID, frame int64) {
	if !v.game.pause.hit(wireHit{v.page, agent, frame, b.version.spot(b.node)}) {
		return
	}
	v.game.model.write()
	if v.lastHit = agent; v.timelines[agent] == nil {
		v.timelines[agent] = v.game.newTimeline()
		for _, step := range v.others {
			v.timelines[agent].record(step)
		}
		v.others = nil
	}
}
