package bttask_test

import (
	"log/slog"
	"os"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

func ExampleLog() {
	world := ecs.NewWorld()
	ai := bttask.New(&world, bttask.Rate(1))
	agent := world.NewEntity()
	_ = ai.Start(agent, ai.MustCompile(blueprint.NewTree("nap", blueprint.Timeout(time.Second, blueprint.Idle()))))

	withoutTime := func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey {
			return slog.Attr{}
		}
		return a
	}
	logger := slog.New(slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{ReplaceAttr: withoutTime}))
	ai.Observe(agent, bttask.Log(logger, slog.LevelInfo))
	ai.Observe(agent, bttask.Log(logger, slog.LevelDebug)) // below the logger's level

	ai.Update(&world)
	ai.Update(&world)
	// Output:
	// level=INFO msg=entered frame=0 clock=0s agent=1 tree=nap node=root kind=timeout reason=start cause=root
	// level=INFO msg=entered frame=0 clock=0s agent=1 tree=nap node=root.0 kind=idle reason=start cause=root
	// level=INFO msg=interrupted frame=1 clock=1s agent=1 tree=nap node=root.0 kind=idle reason=timer cause=root
	// level=INFO msg=ended frame=1 clock=1s agent=1 tree=nap node=root kind=timeout outcome=failure reason=timer cause=root
}
