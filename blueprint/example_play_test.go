package blueprint_test

import (
	"fmt"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// The examples of the builders run their trees with play, on these leaves.

type chore struct {
	Name    string
	Seconds int
	Fails   bool
}

// work is a task that succeeds after some seconds, and botch one that fails.
func work(name string, seconds int) blueprint.Node {
	return blueprint.Leaf("Chore").With(chore{Name: name, Seconds: seconds})
}

func botch(name string, seconds int) blueprint.Node { return work(name, seconds).Set("Fails", true) }

// dark is a condition that holds from 2 s until 4 s. The event "bell" is raised at 2 s.
var dark = blueprint.Leaf("Dark")

// score is a score leaf with a fixed value.
func score(value float64) blueprint.Node { return blueprint.Leaf("Score").Set("Value", value) }

// play runs one agent for 8 s, at a frame a second, and prints what it does.
func play(root blueprint.Node, variables ...blueprint.Variable) {
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world, bttask.Rate(1)), world.NewEntity()
	bttask.EventOf[struct{}](ai, "bell")
	bttask.Condition(ai, "Dark", func(bttask.Run) bool { return ai.Frame() == 2 || ai.Frame() == 3 })
	bttask.ScoreWith(ai, "Score", func(_ bttask.Run, ports *struct{ Value float64 }) float64 { return ports.Value })
	bttask.Task(ai, "Chore", func(tasks bttask.Running[chore]) {
		for run, task := range tasks.All() {
			if task.Seconds--; task.Seconds == 0 && task.Fails {
				run.Fail()
			} else if task.Seconds == 0 {
				run.Succeed()
			}
		}
	},
		bttask.OnStart(func(run bttask.Run, task *chore) { fmt.Println(run.Now(), task.Name) }),
		bttask.OnStop(func(run bttask.Run, task *chore, end bttask.End) {
			if end.Interrupted() {
				fmt.Println(run.Now(), task.Name, "is interrupted")
			}
		}))

	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", root, variables...)))
	for now := ai.Now(); now < 8*time.Second; now = ai.Now() {
		if now == 2*time.Second {
			ai.Raise(agent, "bell")
		}
		ai.Update(&world)
		if outcome, ended := ai.Result(agent); ended {
			fmt.Println(now, "=>", outcome)
			return
		}
	}
}
