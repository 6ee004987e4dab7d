package blueprint_test

import (
	"time"

	"github.com/archebt/arche-bt/blueprint"
)

func ExampleInvert() {
	play(blueprint.Invert(blueprint.Fail()))
	// Output: 0s => success
}

func ExampleForceSuccess() {
	play(blueprint.Sequence(blueprint.ForceSuccess(botch("wave", 1)), work("leave", 1)))
	// Output:
	// 0s wave
	// 1s leave
	// 2s => success
}

func ExampleForceFailure() {
	play(blueprint.Selector(blueprint.ForceFailure(work("shout", 1)), work("flee", 1)))
	// Output:
	// 0s shout
	// 1s flee
	// 2s => success
}

func ExampleForever() {
	play(blueprint.Forever(botch("fish", 3)))
	// Output:
	// 0s fish
	// 3s fish
	// 6s fish
}

func ExampleRepeat() {
	play(blueprint.Repeat(2, work("chop", 1)))
	// Output:
	// 0s chop
	// 1s chop
	// 2s => success
}

func ExampleRetry() {
	play(blueprint.Retry(2, botch("knock", 1)))
	// Output:
	// 0s knock
	// 1s knock
	// 2s => failure
}

func ExampleUntilFailure() {
	play(blueprint.UntilFailure(blueprint.Invert(dark), work("dig", 1)))
	// Output:
	// 0s dig
	// 1s dig
	// 2s => success
}

func ExampleUntilSuccess() {
	play(blueprint.UntilSuccess(dark, botch("fish", 1)))
	// Output:
	// 0s fish
	// 1s fish
	// 2s => success
}

func ExampleTimeout() {
	play(blueprint.Timeout(2*time.Second, work("chase", 5)))
	// Output:
	// 0s chase
	// 2s chase is interrupted
	// 2s => failure
}

func ExampleTimeBox() {
	play(blueprint.TimeBox(2*time.Second, work("dance", 5)))
	// Output:
	// 0s dance
	// 2s dance is interrupted
	// 2s => success
}

func ExampleDelay() {
	play(blueprint.Delay(2*time.Second, work("pounce", 1)))
	// Output:
	// 2s pounce
	// 3s => success
}

func ExampleCooldown() {
	play(blueprint.Forever(blueprint.Cooldown(2*time.Second, work("shoot", 1))))
	// Output:
	// 0s shoot
	// 3s shoot
	// 6s shoot
}

func ExampleLimit() {
	play(blueprint.Repeat(3, blueprint.Selector(blueprint.Limit(1, work("greet", 1)), work("nod", 1))))
	// Output:
	// 0s greet
	// 1s nod
	// 2s nod
	// 3s => success
}

func ExampleUninterruptible() {
	play(blueprint.While(blueprint.Invert(dark), blueprint.Sequence(blueprint.Uninterruptible(work("jump", 3)), work("run", 1))))
	// Output:
	// 0s jump
	// 3s => failure
}

func ExampleWait() {
	play(blueprint.Wait(3 * time.Second))
	// Output: 3s => success
}

func ExampleWaitBetween() {
	play(blueprint.WaitBetween(time.Second, 5*time.Second))
	// Output: 5s => success
}

func ExampleChance() {
	play(blueprint.Repeat(4, blueprint.If(blueprint.Chance(0.5), work("heads", 1), work("tails", 1))))
	// Output:
	// 0s tails
	// 1s heads
	// 2s heads
	// 3s tails
	// 4s => success
}
