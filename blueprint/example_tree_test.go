package blueprint_test

import (
	"fmt"
	"time"

	"github.com/archebt/arche-bt/blueprint"
)

func ExampleMachine() {
	play(blueprint.Machine(
		blueprint.State("out", botch("hunt", 1), blueprint.On(blueprint.Success, "home"), blueprint.On(blueprint.Failure, "out").After(2*time.Second)),
		blueprint.State("home", work("cook", 1), blueprint.On(blueprint.AnyOutcome, "asleep")),
		blueprint.When(blueprint.Event("bell"), "home"), // from any state
		blueprint.Final("asleep", "fed"),
	))
	// Output:
	// 0s hunt
	// 2s cook
	// 3s => fed
}

func ExampleOn() {
	play(blueprint.Machine(
		blueprint.State("field", work("dig", 1), blueprint.On(blueprint.Success, "bed").If(dark), blueprint.On(blueprint.AnyOutcome, "field")),
		blueprint.Final("bed", blueprint.Success),
	))
	// Output:
	// 0s dig
	// 1s dig
	// 2s => success
}

func ExampleWhen() {
	play(blueprint.Machine(
		blueprint.State("day", work("plough", 9), blueprint.When(dark, "night")),
		blueprint.State("night", blueprint.Idle(), blueprint.When(blueprint.Invert(dark), "day")),
		blueprint.On(blueprint.AnyOutcome, "day"),
	))
	// Output:
	// 0s plough
	// 2s plough is interrupted
	// 4s plough
}

func ExampleNode_Restart() {
	play(blueprint.Machine(
		blueprint.State("alert", work("listen", 3), blueprint.On(blueprint.AnyOutcome, "calm")),
		blueprint.When(blueprint.Event("bell"), "alert").Restart(),
		blueprint.Final("calm", blueprint.Success),
	))
	// Output:
	// 0s listen
	// 2s listen is interrupted
	// 2s listen
	// 5s => success
}

func ExampleCompare() {
	play(blueprint.If(blueprint.Compare("coins", ">=", 5), work("buy", 1), work("beg", 1)), blueprint.Var("coins", 3))
	// Output:
	// 0s beg
	// 1s => success
}

func ExampleAssign() {
	play(blueprint.Sequence(blueprint.Assign("job", "bake"), work("", 1).Bind("Name", "job")), blueprint.Var("job", "loaf about"))
	// Output:
	// 0s bake
	// 1s => success
}

func ExampleNode_Bind() {
	play(blueprint.Wait(0).Bind("duration", "nap"), blueprint.Var("nap", 4*time.Second))
	// Output: 4s => success
}

func ExampleCall() {
	twice := blueprint.NewTree("twice", blueprint.Repeat(2, work("", 1).Bind("Name", "what")), blueprint.Var("what", ""))
	play(blueprint.Sequence(blueprint.Call(twice).Set("what", "knock"), blueprint.Call(twice).Set("what", "ring")))
	// Output:
	// 0s knock
	// 1s knock
	// 2s ring
	// 3s ring
	// 4s => success
}

func ExampleNode_With() {
	type GoTo struct {
		Target string                  `bt:"target"`
		Speed  float64                 `bt:"speed"`
		Turn   blueprint.Optional[int] `bt:"turn"`
	}
	fmt.Println(blueprint.Leaf("GoTo").With(GoTo{Speed: 1.5, Turn: blueprint.Some(0)}).Bind("target", "Home.Pos"))
	// Output: leaf GoTo speed=1.5 target={Home.Pos} turn=0
}

func ExampleNewTree() {
	fmt.Print(blueprint.NewTree("guard", blueprint.Forever(blueprint.ReactiveSelector(
		blueprint.While(blueprint.Compare("fear", ">", 0.5), blueprint.Leaf("Flee")),
		blueprint.Wait(2*time.Second),
	)), blueprint.Var("fear", 0.1)))

	// Output:
	// tree guard
	//   var fear float64 = 0.1
	//   forever
	//     reactiveSelector
	//       while
	//         compare {fear} > 0.5
	//         leaf Flee
	//       wait duration=2s
}

func ExampleTree_Walk() {
	tree := blueprint.NewTree("nap", blueprint.Sequence(blueprint.Invert(blueprint.Idle()).WithID("doze"), blueprint.Fail()))
	for id, node := range tree.Walk() {
		fmt.Println(id, node)
	}
	// Output:
	// root sequence
	// doze invert
	// doze.0 idle
	// root.1 fail
}
