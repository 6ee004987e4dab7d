package blueprint_test

import (
	"time"

	"github.com/archebt/arche-bt/blueprint"
)

func ExampleSequence() {
	play(blueprint.Sequence(work("cook", 2), work("eat", 1)))
	// Output:
	// 0s cook
	// 2s eat
	// 3s => success
}

func ExampleSelector() {
	play(blueprint.Selector(botch("pick the lock", 2), work("kick the door", 1), work("give up", 1)))
	// Output:
	// 0s pick the lock
	// 2s kick the door
	// 3s => success
}

func ExampleResumingSequence() {
	play(blueprint.Retry(2, blueprint.ResumingSequence(work("walk to the door", 1), botch("knock", 1))))
	// Output:
	// 0s walk to the door
	// 1s knock
	// 2s knock
	// 3s => failure
}

func ExampleShuffledSequence() {
	play(blueprint.ShuffledSequence(work("sweep", 1), work("dust", 1), work("mop", 1)))
	// Output:
	// 0s mop
	// 1s dust
	// 2s sweep
	// 3s => success
}

func ExampleShuffledSelector() {
	play(blueprint.ShuffledSelector(botch("look left", 1), botch("look right", 1)))
	// Output:
	// 0s look left
	// 1s look right
	// 2s => failure
}

func ExampleIf() {
	play(blueprint.If(dark, work("sleep", 1), work("plough", 3))) // it decides once
	// Output:
	// 0s plough
	// 3s => success
}

func ExampleRandom() {
	play(blueprint.Repeat(4, blueprint.Random(work("moo", 1), blueprint.Weighted(3, work("graze", 1)))))
	// Output:
	// 0s graze
	// 1s moo
	// 2s graze
	// 3s graze
	// 4s => success
}

func ExampleUtility() {
	play(blueprint.Utility(
		blueprint.Scored(score(0.2), work("rest", 1)),
		blueprint.Scored(score(0.9), botch("hunt", 1)),
		blueprint.Scored(score(0.5), work("forage", 1)),
	))
	// Output:
	// 0s hunt
	// 1s forage
	// 2s => success
}

func ExampleReactiveSequence() {
	play(blueprint.ReactiveSequence(blueprint.Invert(dark), work("plough", 5)))
	// Output:
	// 0s plough
	// 2s plough is interrupted
	// 2s => failure
}

func ExampleReactiveSelector() {
	play(blueprint.ReactiveSelector(blueprint.While(dark, work("hide", 9)), work("plough", 3)))
	// Output:
	// 0s plough
	// 2s plough is interrupted
	// 2s hide
	// 4s hide is interrupted
	// 4s plough
	// 7s => success
}

func ExampleWhile() {
	play(blueprint.Selector(blueprint.While(blueprint.Invert(dark), work("read", 5)), work("sleep", 1)))
	// Output:
	// 0s read
	// 2s read is interrupted
	// 2s sleep
	// 3s => success
}

func ExampleReactiveIf() {
	play(blueprint.ReactiveIf(dark, work("sleep", 1), work("plough", 5)))
	// Output:
	// 0s plough
	// 2s plough is interrupted
	// 2s sleep
	// 3s => success
}

func ExampleWaitUntil() {
	play(blueprint.Sequence(blueprint.WaitUntil(dark), work("prowl", 1)))
	// Output:
	// 2s prowl
	// 3s => success
}

func ExampleNode_Every() {
	play(blueprint.WaitUntil(dark).Every(3 * time.Second))
	// Output: 3s => success
}

func ExampleEvent() {
	play(blueprint.ReactiveSelector(blueprint.Sequence(blueprint.Event("bell"), work("run", 2)), blueprint.Idle()))
	// Output:
	// 2s run
	// 4s => success
}

func ExampleParallel() {
	play(blueprint.Parallel(work("walk", 3), work("whistle", 1)))
	// Output:
	// 0s walk
	// 0s whistle
	// 3s => success
}

func ExampleParallelAny() {
	play(blueprint.ParallelAny(botch("search the attic", 1), work("search the shed", 2)))
	// Output:
	// 0s search the attic
	// 0s search the shed
	// 2s => success
}

func ExampleParallelN() {
	play(blueprint.ParallelN(2, work("ask Ann", 1), work("ask Bo", 9), work("ask Cy", 2)))
	// Output:
	// 0s ask Ann
	// 0s ask Bo
	// 0s ask Cy
	// 2s ask Bo is interrupted
	// 2s => success
}

func ExampleRace() {
	play(blueprint.Race(work("walk", 3), botch("keep balance", 1)))
	// Output:
	// 0s walk
	// 0s keep balance
	// 1s walk is interrupted
	// 1s => failure
}

func ExampleNode_Join() {
	play(blueprint.Parallel(work("walk", 3), botch("whistle", 1)).Join())
	// Output:
	// 0s walk
	// 0s whistle
	// 3s => failure
}
