package main

import (
	"math"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/space"
)

// Speeds, in units a second.
const (
	walking = 1.5
	running = 2.5
	dodging = 2.0
)

const (
	// closest is how near a fighter steps up to its foe.
	closest = 1.1
	// lunge is how far beyond its reach a fighter's blow still lands.
	lunge = 0.5
)

// Patrol follows the fighter's route, and never ends.
type Patrol struct{}

// Track closes in on the foe, and never ends.
type Track struct{}

// Attack is a swing whose blow falls at its end, so one that is cut short does no harm.
// It fails if the target has got away, or another enemy has come nearer.
type Attack struct {
	Target ecs.Entity    `bt:"target"`
	For    time.Duration `bt:"for" default:"500ms"`
}

// Hit is the event of a blow that has landed.
type Hit struct {
	By     ecs.Entity `bt:"by"`
	Damage int        `bt:"damage"`
}

// Dodge is a leap back or to the side.
type Dodge struct {
	From    space.Vec2    `bt:"from"`
	For     time.Duration `bt:"for" default:"300ms"`
	Heading float64       `bt:"-"`
}

// Hurt is a stagger.
type Hurt struct {
	For time.Duration `bt:"for" default:"400ms"`
}

type leaves struct{ seesFoe, patrol, track, attack, dodge, hurt blueprint.Node }

// Each task writes only to its own fighter, and knows others only from the sensor, so all are concurrent.
func (a *arena) register() leaves {
	return leaves{
		seesFoe: bttask.Has[Foe](a.ai, "SeesFoe"),
		patrol:  bttask.Task(a.ai, "Patrol", a.patrolling, bttask.Concurrent()),
		track:   bttask.Task(a.ai, "Track", a.tracking, bttask.Concurrent()),
		attack:  bttask.Task(a.ai, "Attack", a.attacking, bttask.Concurrent()),
		dodge:   bttask.Task(a.ai, "Dodge", a.dodging, bttask.OnStart(a.aimDodge), bttask.Concurrent()),
		hurt:    bttask.Task(a.ai, "Hurt", hurting, bttask.Concurrent()),
	}
}

func (a *arena) patrolling(tasks bttask.Running[Patrol]) {
	for run := range tasks.All() {
		me := a.fighters.Of(run)
		waypoint := me.Route[me.Leg]
		if me.At = me.At.Towards(waypoint, walking*run.Delta()); me.At == waypoint {
			me.Leg = (me.Leg + 1) % len(me.Route)
		}
	}
}

func (a *arena) tracking(tasks bttask.Running[Track]) {
	for run := range tasks.All() {
		if me, foe := a.fighters.Of(run), a.foes.Of(run); foe.Distance > closest {
			me.At = me.At.Towards(foe.At, running*run.Delta())
		}
	}
}

func (a *arena) attacking(tasks bttask.Running[Attack]) {
	for run, attack := range tasks.All() {
		if attack.For -= run.DeltaTime(); attack.For > 0 {
			continue
		}
		foe := a.foes.Of(run)
		if foe == nil || foe.Entity != attack.Target || foe.Distance > a.fighters.Of(run).Reach+lunge {
			run.Fail()
			continue
		}
		a.hit.Raise(attack.Target, Hit{By: run.Agent(), Damage: 1})
		run.Succeed()
	}
}

func (a *arena) aimDodge(run bttask.Run, dodge *Dodge) {
	away := a.fighters.Of(run).At.Sub(dodge.From).Angle()
	dodge.Heading = away + (run.Rand().Float64()-0.5)*1.2*math.Pi
}

func (a *arena) dodging(tasks bttask.Running[Dodge]) {
	for run, dodge := range tasks.All() {
		me := a.fighters.Of(run)
		me.At = a.confine(me.At.Add(space.Polar(dodge.Heading, dodging*run.Delta())))
		if dodge.For -= run.DeltaTime(); dodge.For <= 0 {
			run.Succeed()
		}
	}
}

func hurting(tasks bttask.Running[Hurt]) {
	for run, hurt := range tasks.All() {
		if hurt.For -= run.DeltaTime(); hurt.For <= 0 {
			run.Succeed()
		}
	}
}
