package main

import (
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/space"
)

const (
	speed = 3.0
	// searchFrames is how long a goroutine is given to find a path.
	searchFrames = 20
)

// Reserve is a scope that holds the nearest free patch.
type Reserve struct {
	At    space.Vec2 `bt:"at,out"`
	Patch ecs.Entity `bt:"-"`
}

// FindPath waits for a goroutine. It fails if there is no way.
type FindPath struct {
	To   space.Vec2   `bt:"to"`
	Path []space.Vec2 `bt:"path,out"`
}

// Walk follows a path, and keeps what is left of it.
type Walk struct {
	Path []space.Vec2 `bt:"path"`
}

// Dig loads the worker at its end.
type Dig struct {
	For time.Duration `bt:"for" default:"2s"`
}

type leaves struct{ reserve, findPath, walk, dig, unload blueprint.Node }

func (m *mine) register() leaves {
	return leaves{
		reserve:  bttask.Scope(m.ai, "Reserve", m.takePatch, m.releasePatch),
		findPath: bttask.Task[FindPath](m.ai, "FindPath", nil, bttask.OnStart(m.startSearch)),
		walk:     bttask.Task(m.ai, "Walk", m.walking),
		dig:      bttask.Task(m.ai, "Dig", m.digging),
		unload: bttask.Action(m.ai, "Unload", func(run bttask.Run) bool {
			m.workers.Of(run).Loaded = false
			m.tally.delivered++
			return true
		}),
	}
}

func (m *mine) takePatch(run bttask.Run, reserve *Reserve) bool {
	nearest, found := m.ore.Nearest(m.workers.Of(run).At, campSide, func(patch space.Item) bool {
		return m.patches.Get(patch.Entity).Holder.IsZero()
	})
	if found {
		reserve.Patch, reserve.At = nearest.Entity, nearest.At
		m.patches.Get(reserve.Patch).Holder = run.Agent()
		m.tally.reserved++
	}
	return found
}

func (m *mine) releasePatch(_ bttask.Run, reserve *Reserve) {
	m.patches.Get(reserve.Patch).Holder = ecs.Entity{}
	m.tally.released++
}

// search is a path that a goroutine is working on.
type search struct {
	ticket bttask.Ticket
	due    int64
	found  chan []space.Vec2
}

func (m *mine) startSearch(run bttask.Run, task *FindPath) {
	// The goroutine gets copies: components belong to the world's goroutine.
	from, to, found := m.workers.Of(run).At, task.To, make(chan []space.Vec2, 1)
	go func() { found <- m.land.path(from, to) }()
	m.searches = append(m.searches, search{run.Ticket(), m.ai.Frame() + searchFrames, found})
}

// deliverPaths hands each path in on a fixed frame, so that a run repeats exactly.
// A game that does not need that lets the goroutine call Finish itself.
//
// The worker may have died or got a new order since. Its ticket is then stale, and Finish does nothing.
func (m *mine) deliverPaths() {
	for ; len(m.searches) > 0 && m.searches[0].due <= m.ai.Frame(); m.searches = m.searches[1:] {
		search := m.searches[0]
		if path := <-search.found; path != nil {
			m.ai.Finish(search.ticket, blueprint.Success, FindPath{Path: path})
		} else {
			m.ai.Finish(search.ticket, blueprint.Failure, nil)
		}
	}
}

func (m *mine) walking(tasks bttask.Running[Walk]) {
	for run, walk := range tasks.All() {
		// A distant worker's Delta covers ten frames, so one stride may pass several points.
		worker, stride := m.workers.Of(run), speed*run.Delta()
		for len(walk.Path) > 0 && worker.At.Dist(walk.Path[0]) <= stride {
			stride -= worker.At.Dist(walk.Path[0])
			worker.At, walk.Path = walk.Path[0], walk.Path[1:]
		}
		if len(walk.Path) == 0 {
			run.Succeed()
		} else {
			worker.At = worker.At.Towards(walk.Path[0], stride)
		}
	}
}

func (m *mine) digging(tasks bttask.Running[Dig]) {
	for run, dig := range tasks.All() {
		if dig.For -= run.DeltaTime(); dig.For <= 0 {
			m.workers.Of(run).Loaded = true
			run.Succeed()
		}
	}
}
