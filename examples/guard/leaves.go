package main

import (
	"time"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/space"
)

// The ports' tags give the names that a file uses, and the words that an editor shows.
type (
	// Within is the question of how near the target is.
	Within struct {
		Range float64 `bt:"range" default:"2" doc:"The greatest distance that counts."`
	}
	// Attack is the task of striking the target again and again.
	Attack struct {
		Damage float64       `bt:"damage" default:"25" doc:"What one blow takes of 100 health."`
		Every  time.Duration `bt:"every" default:"500ms" doc:"The time from one blow to the next."`
		Rest   time.Duration `bt:"-"`
	}
	// Chase is the task of running at the target.
	Chase struct {
		Speed float64 `bt:"speed" default:"3"`
	}
	// Idle is the task of walking back to the post and standing there.
	Idle struct {
		Speed float64 `bt:"speed" default:"1.5"`
	}
)

// registerLeaves offers the leaves by name. None of them moves or hurts anybody:
// they set a [Course] or a [Blow], and the systems in world.go do the rest.
func (g *game) registerLeaves() {
	bttask.Has[Target](g.ai, "TargetSeen", bttask.Describe("An intruder is in sight."))
	bttask.ConditionWith(g.ai, "TargetWithin", g.targetWithin, bttask.Describe("An intruder in sight is this near."))
	bttask.Task(g.ai, "Attack", g.attacking, bttask.Describe("Stand and strike the target."))
	bttask.Task(g.ai, "Chase", g.chasing, bttask.Describe("Run at the target."))
	bttask.Task(g.ai, "Idle", g.idling, bttask.Describe("Walk back to the post and stand there."))
}

func (g *game) targetWithin(run bttask.Run, within *Within) bool {
	target := g.targets.Of(run)
	return target != nil && g.bodies.Of(run).At.Dist(target.At) <= within.Range
}

// A designer may put a task anywhere, so these two fail if there is no target.

func (g *game) attacking(tasks bttask.Running[Attack]) {
	for run, task := range tasks.All() {
		if g.targets.Of(run) == nil {
			run.Fail()
		} else if task.Rest -= run.DeltaTime(); task.Rest <= 0 {
			task.Rest = task.Every
			g.blows.Set(run.Agent(), Blow{Victim: g.targets.Of(run).Entity, Damage: task.Damage})
		}
	}
}

func (g *game) chasing(tasks bttask.Running[Chase]) {
	for run, task := range tasks.All() {
		if target := g.targets.Of(run); target == nil {
			run.Fail()
		} else {
			g.steer(run, target.At, task.Speed)
		}
	}
}

func (g *game) idling(tasks bttask.Running[Idle]) {
	for run, task := range tasks.All() {
		g.steer(run, g.guards.Of(run).Post, task.Speed)
	}
}

func (g *game) steer(run bttask.Run, to space.Vec2, speed float64) {
	*g.courses.Of(run) = Course{To: to, Speed: speed}
}
