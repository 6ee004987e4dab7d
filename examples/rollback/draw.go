package main

import (
	"strings"

	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/picture"
)

var legend = []picture.Key{
	{Text: "plan", Colour: picture.Purple},
	{Text: "walk", Colour: picture.Blue},
	{Text: "graze", Colour: picture.Green},
	{Text: "flee", Colour: picture.Red},
	{Text: "shout", Colour: picture.Orange, Form: picture.Ring},
}

// stages both name the timely world, so that the report and the inspector see each frame once.
func (m *match) stages() []harness.Stage {
	g := m.timely
	return []harness.Stage{
		{Title: "Inputs on time", World: &g.world, AI: g.ai, Size: g.size, Draw: m.drawTimely},
		{Title: "Inputs late, as the client sees it", World: &g.world, AI: g.ai, Size: g.size, Draw: m.drawClient},
	}
}

func (m *match) drawTimely(canvas *picture.Canvas) {
	m.drawShout(canvas, m.lastShout.input)
	doing := m.timely.survey()
	for agent := range m.timely.ai.Agents() {
		canvas.Agent(agent, m.timely.deer.Get(agent).At, 0.42, colourOf(doing[agent]))
	}
}

func (m *match) drawClient(canvas *picture.Canvas) {
	m.drawShout(canvas, m.server.before(m.lastShout.frame).input)
	for agent := range m.server.ai.Agents() {
		canvas.Disc(m.server.deer.Get(agent).At, 0.42, colourOf(m.client.doing[agent]))
	}
}

func (m *match) drawShout(canvas *picture.Canvas, in input) {
	if in.Verb == shout && m.timely.ai.Frame()-m.lastShout.frame <= int64(m.lag) {
		canvas.Ring(in.At, earshot, picture.Orange)
	}
}

func colourOf(doing string) picture.Colour {
	for _, key := range legend {
		if strings.Contains(doing, key.Text) {
			return key.Colour
		}
	}
	return picture.Purple
}
