package main

import (
	"math"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/picture"
	"github.com/archebt/arche-bt/examples/internal/space"
)

var teamColours = [2]picture.Colour{picture.Blue, picture.Orange}

var legend = []picture.Key{
	{Text: "blue team", Colour: picture.Blue},
	{Text: "orange team", Colour: picture.Orange},
	{Text: "health", Colour: picture.Green, Form: picture.Box},
	{Text: "knocked out", Colour: picture.Grey, Form: picture.Cross},
	{Text: "patrol", Colour: picture.Grey, Form: picture.Line},
	{Text: "track", Colour: picture.Purple, Form: picture.Line},
	{Text: "attack", Colour: picture.Red, Form: picture.Cone},
	{Text: "dodge", Colour: picture.Sky, Form: picture.Ring},
	{Text: "hurt", Colour: picture.Red, Form: picture.Cross},
}

const body = 0.4

// view draws the arena. As a game's animation would, it learns from the plugin's
// events when each task starts, so no task knows that it is drawn.
type view struct {
	*arena
	poses map[ecs.Entity]pose
}

// pose is the task that a fighter began last, with when and where.
type pose struct {
	task  string
	since time.Duration
	from  space.Vec2
}

func newView(a *arena) *view { return &view{arena: a} }

// listen begins with the first picture, so that a run with none pays nothing.
func (v *view) listen() {
	v.poses = map[ecs.Entity]pose{}
	setPose := func(agent ecs.Entity, task string) {
		v.poses[agent] = pose{task, v.ai.Now(), v.fighters.Get(agent).At}
	}
	for agent := range v.ai.Agents() {
		if status, _ := v.ai.Inspect(agent); status.Branches[0].Task != nil {
			setPose(agent, status.Branches[0].Node.Name)
		}
	}
	v.ai.Observe(ecs.Entity{}, func(step bttask.Step) {
		if step.Kind == blueprint.KindTask && step.Event == bttask.Entered {
			setPose(step.Agent, step.Name)
		}
	})
}

func (v *view) draw(canvas *picture.Canvas) {
	if v.poses == nil {
		v.listen()
	}
	for agent, fighter := range v.fighters.All() {
		if fighter.Health <= 0 {
			canvas.Agent(agent, fighter.At, body, teamColours[fighter.Team]).Faint = true
			canvas.Cross(fighter.At, body/2, picture.Grey)
			continue
		}
		v.drawPose(canvas, fighter, v.foes.Get(agent), v.poses[agent])
		canvas.Agent(agent, fighter.At, body, teamColours[fighter.Team])
		for i := range fullHealth {
			corner := fighter.At.Add(space.V(0.3*float64(i)-0.42, -body-0.25))
			canvas.Box(corner, space.V(0.24, 0.14), picture.Green).Faint = i >= fighter.Health
		}
	}
}

func (v *view) drawPose(canvas *picture.Canvas, fighter *Fighter, foe *Foe, pose pose) {
	at, age := fighter.At, (v.ai.Now() - pose.since).Seconds()
	say := func(word string, colour picture.Colour) {
		if v.size.X < 30 { // in a bigger world the words would hide the fighters
			canvas.Text(at.Add(space.V(0, -body-0.7)), word, colour)
		}
	}
	switch {
	case pose.task == "Patrol":
		canvas.Line(at, fighter.Route[fighter.Leg], picture.Grey)
		canvas.Disc(fighter.Route[fighter.Leg], 0.1, picture.Grey)
	case pose.task == "Track" && foe != nil:
		canvas.Line(at, foe.At, picture.Purple)
	case pose.task == "Attack" && foe != nil:
		const arc = 1.6
		start, swept := foe.At.Sub(at).Angle()-arc, arc*min(2*age, 1)
		canvas.Cone(at, fighter.Reach, start+swept/2, swept, picture.Red)
		canvas.Line(at, at.Add(space.Polar(start+swept, fighter.Reach)), picture.Ink)
	case pose.task == "Dodge":
		canvas.Ring(pose.from, body, picture.Sky)
		canvas.Ring(at, body+0.08, picture.Sky)
		say("dodge", picture.Blue)
	case pose.task == "Hurt":
		for ray := range 8 {
			canvas.Line(at, at.Add(space.Polar(float64(ray)*math.Pi/4, body+0.25+age)), picture.Red)
		}
		say("ouch!", picture.Red)
	}
}
