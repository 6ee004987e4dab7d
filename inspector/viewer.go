package inspector

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/exec"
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
	// others are the steps in this frame of the last agent without a timeline, in case it hits a breakpoint and there is no recorder.
	others []heard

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
		g.census = g.engine.OpenCensus()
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
		g.engine.CloseCensus(g.census)
		g.census, g.past, g.pastRing = nil, nil, nil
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
		isRecorded := agent.run == v.game.run() && !agent.IsZero() && v.game.engine.Ring() != nil
		if v.timelines[agent] == nil && (isRecorded || v.game.absence(agent) == "") {
			v.timelines[agent] = v.game.timelineOf(agent)
		}
	}
	for agent, t := range v.timelines {
		if agent.run != v.game.run() {
			continue
		}
		if _, tree, hasTree := v.game.engine.Find(agent.entity); hasTree {
			t.noteVersion(v.game.versions.get(tree))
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
		v.stops = append(v.stops, v.game.engine.Observe(&engine.Observer{Agent: agent.entity, Tell: v.onNotes}))
	}
}

// heard is the notes of one step in one tree.
type heard struct {
	agent agentID
	frame int64
	tree  *exec.Tree
	notes []exec.Note
}

func (v *viewer) onNotes(entity ecs.Entity, tree *exec.Tree, notes []exec.Note) {
	g := v.game
	agent, clock := g.idOf(entity), g.engine.Agents().Clock().Read()
	if t := v.timelines[agent]; t != nil {
		t.record(clock.Frame, clock.Now, g.versions.get(tree), notes)
	} else if g.engine.Ring() == nil {
		if n := len(v.others); n == maxSteps || n > 0 && (v.others[0].agent != agent || v.others[0].frame != clock.Frame) {
			v.others = v.others[:0]
		}
		v.others = append(v.others, heard{agent, clock.Frame, tree, slices.Clone(notes)})
	}
	for _, note := range notes {
		if note.Happening != exec.Entered || note.Reason == exec.ByReload { // a reload only carries an agent over
			continue
		}
		for _, b := range v.breakpoints {
			if b.isHitBy(agent, tree, note.Node, g.versions) {
				v.stopAt(b, agent, clock)
				return
			}
		}
	}
}

// stopAt pauses the game once this frame is over, and keeps the steps that led there.
func (v *viewer) stopAt(b *breakpoint, agent agentID, clock agents.Reading) {
	if !v.game.pause.hit(wireHit{v.page, agent, clock.Frame, b.version.spot(b.node)}) {
		return
	}
	v.game.model.write()
	if v.lastHit = agent; v.timelines[agent] == nil {
		v.timelines[agent] = v.game.timelineOf(agent)
		for _, step := range v.others {
			if step.agent == agent && step.frame == clock.Frame {
				v.timelines[agent].record(clock.Frame, clock.Now, v.game.versions.get(step.tree), step.notes)
			}
		}
		v.others = nil
	}
}
