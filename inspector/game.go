package inspector

import (
	"context"
	"crypto/rand"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

const (
	// timeout is how long a request waits for an update, and how long the game
	// goes on watching, or stays paused, for a page that has stopped asking.
	timeout = 5 * time.Second
	// jobsPerFrame keeps a flood of requests from holding up a frame.
	jobsPerFrame = 8
)

// game is the inspector's side of a plugin.
type game struct {
	id     string
	jobs   chan func()
	closed chan struct{}
	close  func()
	// held is the answer to the next update. It is settled a frame ahead, so
	// that the game can ask before it runs its own systems.
	held atomic.Bool
	// cost is the time that a poll takes from the game.
	cost atomic.Int64

	// The rest belongs to the game's goroutine.
	ai      *bttask.Plugin
	arena   *arena
	viewers map[string]*viewer
	// goValues has an entry for each tree that a page has opened without a file.
	goValues map[string]goValues
	// census is open while there are viewers.
	census   *census
	paused   bool
	lastCost time.Duration
	// framesToStep is the number of frames to run although paused.
	framesToStep int
	// serial numbers the recorded steps.
	serial int
	// known are the trees at the last poll, and revision counts their changes.
	known    []*blueprint.Tree
	revision int
}

func newGame(ai *bttask.Plugin, arena *arena) *game {
	g := &game{
		id: rand.Text(), jobs: make(chan func()), closed: make(chan struct{}),
		ai: ai, arena: arena, viewers: map[string]*viewer{}, goValues: map[string]goValues{},
	}
	removeGate := ai.Gate(g.gate)
	g.close = sync.OnceFunc(func() {
		close(g.closed)
		removeGate()
		g.dropViewers(func(*viewer) bool { return true })
		g.held.Store(false)
	})
	return g
}

// gate runs before each update, and never waits.
func (g *game) gate() (proceed bool) {
	proceed = !g.held.Load()
	for range jobsPerFrame {
		if !g.serveOne() {
			break
		}
	}
	if len(g.viewers) > 0 || g.paused {
		g.dropViewers(func(v *viewer) bool { return time.Since(v.seen) > timeout })
	}
	g.held.Store(g.paused && g.framesToStep == 0)
	g.framesToStep = max(g.framesToStep-1, 0)
	return proceed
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

// dropViewers forgets viewers. With the last one, the game is left to itself.
func (g *game) dropViewers(isGone func(*viewer) bool) {
	for page, v := range g.viewers {
		if isGone(v) {
			v.observe(nil)
			delete(g.viewers, page)
		}
	}
	if len(g.viewers) > 0 {
		return
	}
	g.paused, g.framesToStep = false, 0
	if g.census != nil {
		g.census.Close()
		g.census = nil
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
	select {
	case g.jobs <- run:
		return <-result
	case <-ctx.Done():
		return ctx.Err()
	case <-g.closed:
		return refuse(http.StatusServiceUnavailable, "the inspector was closed")
	case <-time.After(timeout):
		return refuse(http.StatusServiceUnavailable, "the game is not updating its plugin")
	}
}

// tree returns the compiled tree with a name, or nil.
func (g *game) tree(name string) *bttask.Tree {
	for _, tree := range g.ai.Trees() {
		if tree.Name() == name {
			return tree
		}
	}
	return nil
}

func (g *game) command(ctx context.Context, request struct{ Order string }) (struct{}, error) {
	return struct{}{}, g.do(ctx, func() error {
		switch request.Order {
		case "pause":
			g.paused = true
		case "resume":
			g.resume(false, 0)
		case "step":
			g.resume(true, g.framesToStep+1)
		case "recount":
			if g.census != nil {
				g.census.restart(g.ai.Trees())
			}
		default:
			return refuse(http.StatusBadRequest, "there is no order %.60q", request.Order)
		}
		return nil
	})
}

func (g *game) resume(paused bool, frames int) {
	g.paused, g.framesToStep = paused, frames
	for _, v := range g.viewers {
		v.hit = nil
	}
}
