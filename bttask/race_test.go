//go:build race

package bttask_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// The games run in a process of their own, since a race fails the test in which it is found.
func TestTheRaceDetectorCatchesABrokenPromise(t *testing.T) {
	type busy struct{}
	total := 0
	games := map[string]func(*bttask.Plugin) bp.Node{
		"action": func(ai *bttask.Plugin) bp.Node {
			return bttask.Action(ai, "Count", func(bttask.Run) bool { total++; return true }, bttask.Concurrent())
		},
		"hook": func(ai *bttask.Plugin) bp.Node {
			return bttask.Task[busy](ai, "Count", nil, bttask.OnStart(func(bttask.Run, *busy) { total++ }), bttask.Concurrent())
		},
		"system": func(ai *bttask.Plugin) bp.Node {
			return bttask.Task(ai, "Count", func(tasks bttask.Running[busy]) {
				for range tasks.All() {
					total++
				}
			}, bttask.Concurrent())
		},
	}
	if game := games[os.Getenv("BROKEN_PROMISE")]; game != nil {
		world := ecs.NewWorld()
		ai := bttask.New(&world, bttask.Workers(2))
		tree := ai.MustCompile(bp.NewTree("count", bp.Forever(game(ai))))
		for range 200 {
			ai.MustStart(world.NewEntity(), tree)
		}
		for range 20 {
			ai.Update(&world)
		}
		return
	}
	for name := range games {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "BROKEN_PROMISE="+name)
		output, err := child.CombinedOutput()
		assert.Error(t, err, name)
		assert.Contains(t, string(output), "DATA RACE", name)
	}
}
