package main

import (
	"fmt"
	"time"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

func Example_sequence() {
	s := newStage()
	tree := blueprint.NewTree("errand", blueprint.Sequence(
		s.walk.With(Walk{To: 4}),
		blueprint.Wait(time.Second),
		s.walk.With(Walk{To: 0, Speed: 4}),
	))
	fmt.Print(tree)
	s.start(tree)
	s.play(time.Second)
	fmt.Println("the hero has", *bttask.Access[Walk](s.ai).Get(s.hero))
	s.play(4 * time.Second)
	// Output:
	// tree errand
	//   sequence
	//     task Walk to=4
	//     wait duration=1s
	//     task Walk speed=4
	// 0s, at 0: Walk
	// the hero has {4 2}
	// 3s, at 4: Walk
	// 4s, at 0: success
}

type Pack struct {
	Key string
	Axe bool
}

type (
	Unlock struct{}
	Smash  struct{}
)

func tryDoor(carried Pack) {
	s := newStage()
	pack := bttask.Access[Pack](s.ai)
	hasKey := bttask.Condition(s.ai, "HasKey", func(run bttask.Run) bool { return pack.Of(run).Key != "" })
	unlock := bttask.Task(s.ai, "Unlock", func(tasks bttask.Running[Unlock]) {
		for run := range tasks.All() {
			if pack.Of(run).Key == "brass" {
				run.Succeed()
			} else {
				run.Fail()
			}
		}
	})
	smash := bttask.Task(s.ai, "Smash", func(tasks bttask.Running[Smash]) {
		for run := range tasks.All() {
			if pack.Of(run).Axe {
				run.Succeed()
			} else {
				run.Fail()
			}
		}
	})

	fmt.Printf("%+v\n", carried)
	pack.Set(s.hero, carried)
	s.start(blueprint.NewTree("door", blueprint.Selector(
		blueprint.Sequence(hasKey, unlock),
		smash,
	)))
	s.play(time.Second)
}

func Example_lockedDoor() {
	tryDoor(Pack{Key: "brass", Axe: true})
	tryDoor(Pack{Axe: true})
	tryDoor(Pack{Key: "iron", Axe: true})
	tryDoor(Pack{Key: "iron"})
	// Output:
	// {Key:brass Axe:true}
	// 0s, at 0: Unlock
	// 125ms, at 0: success
	// {Key: Axe:true}
	// 0s, at 0: Smash
	// 125ms, at 0: success
	// {Key:iron Axe:true}
	// 0s, at 0: Unlock
	// 125ms, at 0: Smash
	// 250ms, at 0: success
	// {Key:iron Axe:false}
	// 0s, at 0: Unlock
	// 125ms, at 0: Smash
	// 250ms, at 0: failure
}

type (
	Danger struct{}
	Hide   struct{}
)

func Example_react() {
	s := newStage()
	danger := bttask.Access[Danger](s.ai)
	inDanger := bttask.Has[Danger](s.ai, "InDanger")
	hide := bttask.Task[Hide](s.ai, "Hide", nil) // has no system, so runs until it is halted

	s.start(blueprint.NewTree("timid", blueprint.ReactiveSelector(
		blueprint.While(inDanger, hide),
		s.walk.With(Walk{To: 6}),
	)))
	s.play(time.Second)
	danger.Set(s.hero, Danger{})
	s.play(time.Second)
	danger.Remove(s.hero)
	s.play(3 * time.Second)
	// Output:
	// 0s, at 0: Walk
	// 1s, at 2: Hide
	// 2s, at 2: Walk
	// 4s, at 6: success
}

type Forage struct{}

func forager(rest time.Duration) *stage {
	s := newStage()
	hungry := bttask.Condition(s.ai, "Hungry", func(bttask.Run) bool { return true })
	forage := bttask.Task(s.ai, "Forage", func(tasks bttask.Running[Forage]) {
		for run := range tasks.All() {
			run.Fail() // nothing grows here
		}
	})
	s.start(blueprint.NewTree("forager", blueprint.ReactiveSelector(
		blueprint.While(hungry, blueprint.Cooldown(rest, forage)),
		s.walk.With(Walk{To: 6}),
	)))
	return s
}

func Example_thrashing() {
	forager(0).play(time.Second / 2)
	// Output:
	// 0s, at 0: Forage
	// 125ms, at 0: Walk
	// 250ms, at 0.25: Forage
	// 375ms, at 0.25: Walk
}

func Example_cooldown() {
	forager(2 * time.Second).play(4 * time.Second)
	// Output:
	// 0s, at 0: Forage
	// 125ms, at 0: Walk
	// 2.125s, at 4: Forage
	// 2.25s, at 4: Walk
	// 3.25s, at 6: success
}

type Home struct{ X float64 }

func Example_data() {
	s := newStage()
	bttask.Access[Home](s.ai).Set(s.hero, Home{X: -1})
	type Search struct {
		Found float64 `bt:"found,out"`
	}
	findBerries := bttask.ActionWith(s.ai, "FindBerries", func(_ bttask.Run, search *Search) bool {
		search.Found = 3
		return true
	})

	s.start(blueprint.NewTree("gatherer", blueprint.Sequence(
		findBerries.Bind("found", "bush"), // writes a variable
		s.walk.Bind("to", "bush"),         // reads it
		blueprint.Expr("bush > Home.X"),   // compares it with a component
		s.walk.Bind("to", "Home.X").Set("speed", blueprint.Expression("bush - Home.X")),
	), blueprint.Var("bush", 0.0)))
	s.play(5 * time.Second)
	// Output:
	// 0s, at 0: Walk
	// 1.5s, at 3: Walk
	// 2.5s, at -1: success
}

func Example_subtree() {
	s := newStage()
	bttask.Access[Home](s.ai).Set(s.hero, Home{X: -1})

	visit := blueprint.NewTree("visit", blueprint.Sequence(
		s.walk.Bind("to", "place"),
		blueprint.Wait(0).Bind("duration", "stay"),
	), blueprint.Var("place", 0.0), blueprint.Var("stay", time.Second))

	s.start(blueprint.NewTree("rounds", blueprint.Sequence(
		blueprint.Call(visit).Set("place", 3.0),
		blueprint.Call(visit).Bind("place", "Home.X").Set("stay", 3*time.Second),
	)))
	s.play(10 * time.Second)
	// Output:
	// 0s, at 0: Walk
	// 2.5s, at 3: Walk
	// 7.5s, at -1: success
}

func Example_mistakes() {
	s := newStage()
	bttask.Access[Home](s.ai)
	_, err := s.ai.Compile(blueprint.NewTree("muddle", blueprint.Sequence(
		s.walk.Bind("to", "Hmoe.X"),
		s.walk.Set("sped", 3.0),
	)))
	fmt.Println(err)
	// Output:
	// muddle/sequence/Walk[0]: port "to", key "Hmoe.X": "Hmoe" is neither a variable nor a registered component, resource or constant; did you mean "Home"?
	// muddle/sequence/Walk[1]: there is no port "sped"; did you mean "speed"?
}

type Watch struct {
	Range float64 `bt:"range"`
	Seen  float64 `bt:"seen,out"`
}

func Example_sentry() {
	s := newStage()
	position := bttask.Access[Position](s.ai)
	const thief = 7.0
	watch := bttask.Task(s.ai, "Watch", func(tasks bttask.Running[Watch]) {
		for run, watch := range tasks.All() {
			if thief-position.Of(run).X <= watch.Range {
				watch.Seen = thief
				run.Succeed()
			}
		}
	})
	inDanger := bttask.Has[Danger](s.ai, "InDanger")
	hide := bttask.Task[Hide](s.ai, "Hide", nil)

	patrol := blueprint.Forever(blueprint.Sequence(s.walk.With(Walk{To: -2}), s.walk.With(Walk{To: 6})))
	chase := s.walk.With(Walk{Speed: 4}).Bind("to", "spot")
	s.start(blueprint.NewTree("sentry", blueprint.ReactiveSelector(
		blueprint.While(inDanger, hide),
		blueprint.Sequence(
			blueprint.Race(patrol, watch.With(Watch{Range: 3}).Bind("seen", "spot")),
			chase,
		),
	), blueprint.Var("spot", 0.0)))

	s.play(time.Second / 2)
	bttask.Access[Danger](s.ai).Set(s.hero, Danger{})
	s.play(time.Second / 2)
	bttask.Access[Danger](s.ai).Remove(s.hero)
	s.play(5 * time.Second)
	// Output:
	// 0s, at 0: Walk
	// 0s, at 0: Watch
	// 500ms, at -1: Hide
	// 1s, at -1: Walk
	// 1s, at -1: Watch
	// 1.5s, at -2: Walk
	// 4.5s, at 4: Walk
	// 5.25s, at 7: success
}

type (
	Order struct{ Word string }
	Stand struct{}
	Sleep struct{}
	Move  struct {
		Moved float64 `bt:"-"` // progress, not a port
	}
)

func Example_sleepingBlock() {
	s := newStage()
	position, order := bttask.Access[Position](s.ai), bttask.Access[Order](s.ai)
	stand, sleep := bttask.Task[Stand](s.ai, "Stand", nil), bttask.Task[Sleep](s.ai, "Sleep", nil)
	move := bttask.Task(s.ai, "Move", func(tasks bttask.Running[Move]) {
		for run, move := range tasks.All() {
			position.Of(run).X++ // a cell in each frame
			if move.Moved++; move.Moved == 10 {
				run.Succeed()
			}
		}
	})
	obey := func(word string, deed blueprint.Node) blueprint.Node {
		return blueprint.Case(word, blueprint.Sequence(deed, blueprint.Assign("Order.Word", "stop")))
	}
	s.start(blueprint.NewTree("block", blueprint.Forever(blueprint.Switch(blueprint.Key("Order.Word"),
		obey("move", move),
		obey("sleep", blueprint.Uninterruptible(blueprint.TimeBox(2*time.Second, sleep))),
		stand,
	).Reactive())))

	say := func(word string, pause time.Duration) {
		fmt.Printf("%v: %q\n", s.ai.Now(), word)
		order.Set(s.hero, Order{word})
		s.play(pause)
	}
	say("sleep", time.Second)
	say("move", 3*time.Second)
	say("move", time.Second/2)
	say("stop", time.Second)
	// Output:
	// 0s: "sleep"
	// 0s, at 0: Sleep
	// 1s: "move"
	// 2s, at 0: Move
	// 3.25s, at 10: Stand
	// 4s: "move"
	// 4s, at 10: Move
	// 4.5s: "stop"
	// 4.5s, at 14: Stand
}

func Example_machine() {
	s := newStage()
	sleep := bttask.Task[Sleep](s.ai, "Sleep", nil)
	s.start(blueprint.NewTree("firefighter", blueprint.Machine(
		blueprint.State("asleep", sleep,
			blueprint.When(blueprint.Event("bell"), "running"),
			blueprint.On(blueprint.AnyOutcome, "asleep")),
		blueprint.State("running", s.walk.With(Walk{To: 8, Speed: 4}),
			blueprint.On(blueprint.Success, "returning").After(time.Second),
			blueprint.On(blueprint.Failure, "returning")),
		blueprint.State("returning", s.walk.With(Walk{To: 0}),
			blueprint.When(blueprint.Event("bell"), "running"),
			blueprint.On(blueprint.AnyOutcome, "asleep")),
	)))
	s.play(time.Second)
	s.ai.Raise(s.hero, "bell")
	s.play(5 * time.Second)
	s.ai.Raise(s.hero, "bell")
	s.play(7 * time.Second)
	// Output:
	// 0s, at 0: Sleep
	// 1s, at 0: Walk
	// 4s, at 8: Walk
	// 6s, at 4: Walk
	// 8s, at 8: Walk
	// 12s, at 0: Sleep
}

type (
	Vitals struct{ HP int }
	Hit    struct {
		Damage int `bt:"damage"`
	}
)

func Example_events() {
	s := newStage()
	vitals := bttask.Access[Vitals](s.ai)
	vitals.Set(s.hero, Vitals{HP: 100})
	hit := bttask.EventOf[Hit](s.ai, "hit")

	s.start(blueprint.NewTree("scout", blueprint.Race(
		blueprint.Forever(blueprint.Sequence(
			blueprint.WaitUntil(hit.Node().Bind("damage", "damage")),
			blueprint.Assign("Vitals.HP", blueprint.Expression("Vitals.HP - damage")),
		)),
		blueprint.ReactiveIf(blueprint.Expr("Vitals.HP < 50"), s.walk.With(Walk{To: 0}), s.walk.With(Walk{To: 9})),
	), blueprint.Var("damage", 0)))
	s.play(time.Second)
	hit.Raise(s.hero, Hit{Damage: 25})
	hit.Raise(s.hero, Hit{Damage: 35})
	s.play(2 * time.Second)
	fmt.Println(*vitals.Get(s.hero))
	// Output:
	// 0s, at 0: Walk
	// 1s, at 2: Walk
	// 2s, at 0: success
	// {40}
}
