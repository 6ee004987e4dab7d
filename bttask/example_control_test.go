package bttask_test

import (
	"fmt"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

func ExampleControl_roundRobin() {
	type RoundRobin struct {
		Next int `bt:"-"`
	}
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world), world.NewEntity()
	// Each time that it is entered, it runs the next child and ends as that does.
	roundRobin := bttask.Control(ai, "RoundRobin", func(_ bttask.Run, state *RoundRobin, turn bttask.Turn) bttask.Decision {
		if turn.Child >= 0 {
			return turn.End(turn.Outcome)
		}
		child := state.Next % turn.Children
		state.Next = child + 1
		return turn.Run(child)
	}, bttask.Remembers())
	say := bttask.ActionWith(ai, "Say", func(_ bttask.Run, ports *struct{ Text string }) bool {
		fmt.Println(ports.Text)
		return true
	})

	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", blueprint.Forever(
		roundRobin.Over(say.Set("Text", "jab"), say.Set("Text", "hook")),
	))))
	for range 3 {
		ai.Update(&world)
	}
	// Output:
	// jab
	// hook
	// jab
}

func ExampleControl_tryThenRecover() {
	type Recovery struct {
		Retries int `bt:"retries" default:"1"`
	}
	world := ecs.NewWorld()
	ai, agent := bttask.New(&world), world.NewEntity()
	// blueprint.When its first child fails, it runs the second and tries again.
	recovery := bttask.Control(ai, "Recovery", func(_ bttask.Run, state *Recovery, turn bttask.Turn) bttask.Decision {
		const try, mend = 0, 1
		switch failed := turn.Outcome == blueprint.Failure; {
		case turn.Child < 0, turn.Child == mend && !failed:
			return turn.Run(try)
		case turn.Child == try && failed && state.Retries > 0:
			state.Retries--
			return turn.Run(mend)
		}
		return turn.End(turn.Outcome)
	})
	say := bttask.ActionWith(ai, "Say", func(_ bttask.Run, ports *struct{ Text string }) bool {
		fmt.Println(ports.Text)
		return true
	})

	ai.MustStart(agent, ai.MustCompile(blueprint.NewTree("example", recovery.Over(
		blueprint.ForceFailure(say.Set("Text", "stuck")),
		say.Set("Text", "backing up"),
	))))
	for range 2 {
		ai.Update(&world)
	}
	fmt.Println(ai.Result(agent))
	// Output:
	// stuck
	// backing up
	// stuck
	// failure true
}
