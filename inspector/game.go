package inspector

import (
	"context"
	"math/rand/v2"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/recording"
)

const (
	// timeout is how long a request waits for an update, and how long the game
	// goes on watching, or stays paused, for a page that has stopped asking.
	timeout = 5 * time.Second
	// jobsPerFrame keeps a flood of requests from holding up a frame.
	jobsPerFrame = 8
)

// game is the inspector's side of a plugin, and the [source] that is live.
type game struct {
	jobs     chan func()
	closed   chan struct{}
	isClosed atomic.Bool
	pause    *pause
	// cost is the time that a poll takes from the game.
	cost atomic.Int64

	// The rest belongs to the game's goroutine.
	ai         *bttask.Plugin
	engine     *engine.Behaviours
	removeGate func()
	arena      *arena
	model      *model
	// nextRound is for the pause.
	nextRound         int
	firstRun, lastRun runID
	versions          versions
	viewers           map[string]*viewer
	// goValues has an entry for each tree that a page has opened without a file.
	goValues map[string]goValues
	// census is open while there are viewers.
	census   *engine.Census
	lastCost time.Duration
	// past is the last copy of the recorder's ring, pastRing. It too is kept while there are viewers.
	past     *past
	pastRing *recording.Ring
	// serial numbers the recorded steps.
	serial int
	// known are the trees at the last poll, and revision counts their changes.
	known    []bttask.Version
	revision int
}

func newGame(ai *bttask.Plugin, o options) *game {
	g := &game{
		jobs: make(chan func()), closed: make(chan struct{}), pause: o.pause, ai: ai, arena: o.arena,
		firstRun: runID(rand.Uint32()), viewers: map[string]*viewer{}, goValues: map[string]goValues{},
	}
	if g.pause == nil {
		g.pause = &pause{}
	}
	g.pause.count(1, 0)
	g.lastRun, g.engine = g.run(), ecs.GetResource[engine.Behaviours](ai.World()) // asking for the run has put it back after any reset
	g.versions = versions{g.engine, map[*exec.Tree]*version{}}
	g.model, g.removeGate = findModel(g), ai.Gate(g.gate)
	return g
}

func (g *game) close() {
	if g.isClosed.Swap(true) {
		return
	}
	close(g.closed)
	g.removeGate()
	g.dropViewers(func(*viewer) bool { return true })
	g.pause.count(-1, 0)
	g.model.release()
}

// isHeld reports whether the next update will be skipped.
func (g *game) isHeld() bool {
	if g.isClosed.Load() {
		return false
	}
	g.model.read()
	return g.pause.held.Load()
}

// gate runs before each update, and never waits.
func (g *game) gate() (proceed bool) {
	proceed = !g.isHeld()
	g.keepUp()
	for range jobsPerFrame {
		if !g.serveOne() {
			break
		}
	}
	if !g.isClosed.Load() {
		g.pause.pass(&g.nextRound)
		g.model.write()
	}
	return proceed
}

// keepUp takes note of what has happened to the world, the trees and the pages since the last update.
func (g *game) keepUp() {
	if run := g.run(); run != g.lastRun {
		g.lastRun = run
		g.model.enrol() // a model that is reset forgets its systems
		g.recount()
	}
	if len(g.viewers) == 0 {
		return
	}
	g.dropViewers(func(v *viewer) bool { return time.Since(v.seen) > timeout })
	for _, v := range g.viewers {
		v.followReloads()
	}
}

func (g *game) serveOne() bool {
	select {
	case job := <-g.jobs:
		job()
		return true
	default:
		return false
	}
}

// do runs a job on the game's goroutine, between two frames.
func (g *game) do(ctx context.Context, job func() error) error {
	result := make(chan error, 1)
	run := func() {
		err := refuse(http.StatusInternalServerError, "the game panicked") // and may recover
		defer func() { result <- err }()
		err = job()
	}
	if err := ctx.Err(); err != nil {
		return err // a page that was reloaded may have asked for something else since
	}
	select {
	case g.jobs <- run:
		return <-result
	case <-ctx.Done():
		return ctx.Err()
	case <-g.closed:
		return refuse(http.StatusServiceUnavailable, "the inspector was closed")
	case <-time.After(timeout):
	}
	if g.model != nil {
		return refuse(http.StatusServiceUnavailable, "the game is updating neither its plugin nor its model's UI")
	}
	return refuse(http.StatusServiceUnavailable, "the game is not updating its plugin")
}

// named returns the compiled tree with a name, or nil.
func (g *game) named(name string) *bttask.Tree {
	for _, tree := range g.ai.Trees() {
		if tree.Name() == name {
			return tree
		}
	}
	return nil
}

func (g *game) trees(ctx context.Context) (names []string, err error) {
	err = g.do(ctx, func() error {
		for _, tree := range g.ai.Trees() {
			names = append(names, tree.Name())
		}
		return nil
	})
	return names, err
}

func (g *game) tree(ctx context.Context, name string) (file wireFile, err error) {
	err = g.do(ctx, func() error {
		tree := g.named(name)
		if earlier := g.earlier()[name]; tree == nil && earlier != nil {
			file = g.versions.get(earlier).file()
			return nil
		} else if tree == nil {
			return refuse(http.StatusNotFound, "there is no tree %.100q", name)
		}
		values := g.goValuesOf(tree)
		trees := encodeTrees(treesWithCallees(values.running), newValueEncoder(g.ai.Catalogue(), values.bySite()))
		file = wireFile{Version: values.version, Schema: values.running.Schema, Trees: trees}
		return nil
	})
	return file, err
}

func (g *game) command(ctx context.Context, request commandRequest) (struct{}, error) {
	order := map[string]func(){"pause": g.pause.byPage, "resume": g.pause.resume, "step": g.pause.step, "recount": g.recount}[request.Order]
	if order == nil {
		return struct{}{}, refuse(http.StatusBadRequest, "there is no order %.60q", request.Order)
	}
	return struct{}{}, g.do(ctx, func() error {
		order()
		return nil
	})
}
