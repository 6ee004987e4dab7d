package inspector

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/archebt/arche-bt/bttask"
)

const (
	// A page is answered 20 times a second, or as seldom as it takes to leave
	// the game 50 times the time that an answer costs it.
	minInterval, maxInterval = 50 * time.Millisecond, time.Second
	intervalPerCost          = 50

	maxViewers     = 16
	maxBreakpoints = 64
	maxTimelines   = 8
)

// poll waits on the page's behalf, since a browser slows the timers of a hidden tab.
func (g *game) poll(ctx context.Context, request pollRequest) (s snapshot, err error) {
	switch {
	case len(request.Breakpoints) > maxBreakpoints:
		return s, refuse(http.StatusBadRequest, "there may be at most %d breakpoints", maxBreakpoints)
	case len(request.Timelines) > maxTimelines:
		return s, refuse(http.StatusBadRequest, "at most %d agents may be followed", maxTimelines)
	}
	time.Sleep(min(max(intervalPerCost*time.Duration(g.cost.Load()), minInterval), maxInterval))
	err = g.do(ctx, func() error {
		start := time.Now()
		v, err := g.viewer(request)
		if err != nil {
			return err
		}
		v.update(request)
		s = g.snapshot(v, request)
		// One dear poll is more likely the garbage collector's doing than its own.
		cost := time.Since(start)
		g.cost.Store(int64(min(cost, g.lastCost)))
		g.lastCost = cost
		return nil
	})
	return s, err
}

func (g *game) snapshot(v *viewer, request pollRequest) snapshot {
	g.noticeChanges()
	s := snapshot{
		Run: g.run(), Frame: g.ai.Frame() - 1, Time: g.ai.Now().Seconds(), Pause: g.pause.why(), Revision: g.revision,
		Timelines: map[agentID][]wireStep{}, Dropped: g.dropped(),
	}
	if ring := g.engine.Ring(); ring != nil {
		first, last := ring.Span(g.engine.Agents().Clock().Read())
		s.Recorded = &wireSpan{first, last}
	}
	if tree := g.named(request.Tree); tree != nil {
		s.Census = g.takeCensus(tree, request.Node)
	}
	if !request.Agent.IsZero() {
		s.Agent = g.describe(request.Agent)
	}
	if request.Arena && g.arena != nil {
		s.Arena = g.arena.capture(g.run(), g.soughtInArena(request.Agent))
	}
	for agent, after := range request.Timelines {
		if t := v.timelines[agent]; t != nil {
			s.Timelines[agent] = t.since(after)
		}
	}
	s.Breakpoints, s.Outlines = v.listBreakpoints(request.Outlined)
	return s
}

func (g *game) noticeChanges() {
	var versions []bttask.Version
	for _, tree := range g.ai.Trees() {
		versions = append(versions, tree.Version())
	}
	if !slices.Equal(versions, g.known) {
		g.known = versions
		g.revision++
	}
}
