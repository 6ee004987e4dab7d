package bttest_test

import (
	"fmt"
	"os"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/bttest"
)

var guard = bp.NewTree("guard", bp.ReactiveSelector(
	bp.Sequence(bp.Leaf("Sees"), bp.Leaf("Chase"), bp.Leaf("Report")),
	bp.Leaf("Patrol"),
))

func Example() {
	t := &fakeT{} // in a test, its *testing.T

	test := bttest.New(t)
	bttask.Action(test.AI, "Report", func(bttask.Run) bool { return true }) // a real leaf
	test.Condition("Sees", bttest.Fail())
	test.Task("Patrol")
	test.Task("Chase", bttest.Succeed().After(3))
	test.Start(guard)

	test.Step(2)
	test.AssertRunning("Patrol")

	test.Condition("Sees", bttest.Succeed())
	test.StepToEnd()
	test.AssertHalted("Patrol")
	test.AssertRan("Patrol", "Chase", "Report")
	test.AssertEnded(bp.Success)

	fmt.Print(t.messages, "\n", test.Timeline())
	// Output:
	// []
	// frame
	//     0  started Patrol
	//     2  stopped Patrol (halted); started Chase
	//     5  stopped Chase (success); did Report
	//     5  the tree ended in success
}

func ExampleSimulate() {
	script, err := bttest.ParseScript("script.json", []byte(`{"tasks": {"Patrol": ["S9"]}, "conditions": {"Sees": "001"}, "actions": {"Report": "1"}}`))
	if err != nil {
		panic(err)
	}
	simulation, err := bttest.Simulate(guard, script)
	if err != nil {
		panic(err)
	}
	if err := bttest.WriteTimeline(os.Stdout, simulation.Frames()); err != nil {
		panic(err)
	}
	// Output:
	// frame
	//     0  started Patrol
	//     2  stopped Patrol; started Chase
	//     3  stopped Chase; did Report
	//     3  the tree ended in success
}
