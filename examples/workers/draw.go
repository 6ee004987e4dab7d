package main

import (
	"math"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/picture"
	"github.com/archebt/arche-bt/examples/internal/space"
)

var legend = []picture.Key{
	{Text: "fetching", Colour: picture.Blue},
	{Text: "carrying", Colour: picture.Orange},
	{Text: "under orders", Colour: picture.Purple},
	{Text: "resting", Colour: picture.Green},
	{Text: "killed", Colour: picture.Red, Form: picture.Cross},
	{Text: "camp", Colour: picture.Brown, Form: picture.Box},
	{Text: "ore", Colour: picture.Yellow, Form: picture.Box},
	{Text: "reserved", Colour: picture.Blue, Form: picture.Ring},
	{Text: "? waiting for a path", Colour: picture.Ink, Form: picture.Text},
	{Text: "camera: thinking in every frame", Colour: picture.Sky, Form: picture.Cone},
}

func square(canvas *picture.Canvas, centre space.Vec2, side float64, colour picture.Colour) {
	canvas.Box(centre.Sub(space.V(side/2, side/2)), space.V(side, side), colour)
}

func (m *mine) draw(canvas *picture.Canvas) {
	centre, radius := m.camera()
	canvas.Disc(centre, radius, picture.Sky).Faint = true
	side := m.land.bounds.Dx()
	for i, wall := range m.land.walls {
		if wall {
			canvas.Box(space.V(float64(i%side), float64(i/side)), space.V(1, 1), picture.Grey)
		}
	}
	for _, camp := range m.land.camps {
		square(canvas, camp, 1.4, picture.Brown)
	}
	for _, patch := range m.patches.All() {
		if square(canvas, patch.At, 0.9, picture.Yellow); !patch.Holder.IsZero() {
			canvas.Ring(patch.At, 0.75, picture.Blue)
		}
	}
	for _, grave := range m.graves {
		if m.ai.Now()-grave.time < 3*time.Second {
			canvas.Cross(grave.at, 0.45, picture.Red)
		}
	}
	for _, agent := range m.crew {
		m.drawWorker(canvas, agent)
	}
}

func (m *mine) drawWorker(canvas *picture.Canvas, agent ecs.Entity) {
	worker, colour := m.workers.Get(agent), picture.Green
	switch {
	case m.ai.IsAt(agent, "fetch"):
		colour = picture.Blue
	case m.ai.IsAt(agent, "homeward"):
		colour = picture.Orange
	case m.ai.IsAt(agent, "errand"):
		colour = picture.Purple
		canvas.Cross(m.orders.Get(agent).To, 0.3, colour)
	}
	canvas.Agent(agent, worker.At, 0.38, colour)
	if worker.Loaded {
		square(canvas, worker.At.Add(space.V(0, -0.55)), 0.45, picture.Yellow)
	}

	if m.ai.IsRunning(agent, m.findPath) && m.land.bounds.Dx() <= 4*campSide { // in a bigger mine it would hide the workers
		canvas.Text(worker.At.Add(space.V(0.7, -0.7)), "?", picture.Ink)
	}
	if walk := bttask.Access[Walk](m.ai).Get(agent); walk != nil {
		from := worker.At
		for _, to := range walk.Path {
			canvas.Line(from, to, colour)
			from = to
		}
	}
	if dig := bttask.Access[Dig](m.ai).Get(agent); dig != nil {
		swing := math.Abs(math.Sin(6 * dig.For.Seconds()))
		canvas.Line(worker.At, worker.At.Add(space.Polar(-1.3*swing, 1.1)), picture.Ink)
	}
}
