package main

import (
	"math"

	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/picture"
	"github.com/archebt/arche-bt/examples/internal/space"
)

var legend = []picture.Key{
	{Text: "hitting beans", Colour: picture.Orange},
	{Text: "eating", Colour: picture.Green},
	{Text: "sleeping", Colour: picture.Purple},
	{Text: "HP", Colour: picture.Red, Form: picture.Box},
	{Text: "MP", Colour: picture.Blue, Form: picture.Box},
}

// stage gives each agent a square of its own, one unit wide.
func (f *farm) stage(agents int) harness.Stage {
	columns := int(math.Ceil(math.Sqrt(float64(agents))))
	return harness.Stage{
		Title: "as a " + f.tree.Name(), World: &f.world, AI: f.ai,
		Size: space.V(float64(columns), float64(columns)),
		Draw: func(canvas *picture.Canvas) {
			for i := range f.agents {
				f.drawAgent(canvas, i, space.V(float64(i%columns), float64(i/columns)))
			}
		},
	}
}

func (f *farm) drawAgent(canvas *picture.Canvas, i int, corner space.Vec2) {
	at := func(x, y float64) space.Vec2 { return corner.Add(space.V(x, y)) }
	agent := f.agents[i]
	beat := math.Abs(math.Sin(2*f.ai.Now().Seconds() + float64(i)))

	var word string
	switch {
	case f.ai.IsRunning(agent, f.eat):
		word = "munch"
		canvas.Agent(agent, at(0.35, 0.45), 0.15, picture.Green)
		canvas.Cone(at(0.72, 0.48), 0.13, math.Pi/2, math.Pi, picture.Brown).Faint = false
		canvas.Disc(at(0.72-0.2*beat, 0.45-0.04*beat), 0.035, picture.Brown)
	case f.ai.IsRunning(agent, f.sleep):
		word = "zZzZ"[:1+int(3.9*beat)]
		canvas.Agent(agent, at(0.35, 0.45), 0.15, picture.Purple)
		canvas.Box(at(0.15, 0.6), space.V(0.7, 0.04), picture.Grey)
	default:
		word = "whack"
		canvas.Agent(agent, at(0.35, 0.45), 0.15, picture.Orange)
		canvas.Line(at(0.45, 0.48), at(0.45, 0.48).Add(space.Polar(0.2-1.1*beat, 0.36)), picture.Ink)
		for _, x := range []float64{0.68, 0.76, 0.84} {
			canvas.Disc(at(x, 0.6), 0.035, picture.Brown)
		}
	}
	if len(f.agents) <= 36 { // beyond that the words overlap
		canvas.Text(at(0.4, 0.17), word, picture.Ink)
	}

	bar := func(y float64, value int, colour picture.Colour) {
		canvas.Box(at(0.15, y), space.V(0.7, 0.07), colour).Faint = true
		canvas.Box(at(0.15, y), space.V(0.7*float64(value)/full, 0.07), colour)
	}
	bar(0.7, f.vitals.Get(agent).HP, picture.Red)
	bar(0.8, f.vitals.Get(agent).MP, picture.Blue)
}
