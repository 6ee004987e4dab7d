package main

import (
	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/picture"
	"github.com/archebt/arche-bt/examples/internal/space"
)

var legend = []picture.Key{
	{Text: "grass", Colour: picture.Green, Form: picture.Box},
	{Text: "sheep", Colour: picture.Blue},
	{Text: "wolf", Colour: picture.Red},
	{Text: "digesting", Colour: picture.Orange},
}

func (e *ecology) stage() harness.Stage {
	return harness.Stage{Title: "the first replicate", World: &e.model.World, AI: e.ai, Size: e.size(), Draw: e.draw}
}

func (e *ecology) draw(canvas *picture.Canvas) {
	for i, grownAt := range e.grownAt {
		if grownAt <= e.ai.Now() {
			canvas.Box(space.V(float64(i%e.side), float64(i/e.side)), space.V(1, 1), picture.Green).Faint = true
		}
	}
	for entity, animal := range e.animals.All() {
		switch {
		case !animal.IsWolf:
			canvas.Agent(entity, animal.At, 0.22, picture.Blue)
		case e.ai.IsAt(entity, "digest"):
			canvas.Agent(entity, animal.At, 0.4, picture.Orange)
		default:
			canvas.Agent(entity, animal.At, 0.4, picture.Red)
		}
	}
}
