package inspector_test

import (
	"fmt"
	"log"
	"net/http"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/inspector"
)

type Position struct{ X, Y float64 }

func sense(*ecs.World) {}

func ExampleServe() {
	world := ecs.NewWorld()
	ai := bttask.New(&world)

	debugger, err := inspector.Serve(ai, "localhost:7070", inspector.Files("trees/guard.json"))
	if err != nil {
		log.Fatal(err)
	}
	defer debugger.Close()
	fmt.Println("open", debugger.URL())

	for range time.Tick(time.Second / 60) {
		if !debugger.Paused() {
			sense(&world)
		}
		ai.Update(&world)
	}
}

func ExampleArena() {
	world := ecs.NewWorld()
	ai := bttask.New(&world)
	position := bttask.Access[Position](ai)

	agents := func(yield func(inspector.Shape) bool) {
		for agent := range ai.Agents() {
			p := position.Get(agent)
			if !yield(inspector.Shape{X: p.X, Y: p.Y, W: 1, Colour: "royalblue", Agent: agent}) {
				return
			}
		}
	}
	if _, err := inspector.Serve(ai, "localhost:7070", inspector.Arena(100, 60, agents)); err != nil {
		log.Fatal(err)
	}
}

func ExampleNew() {
	world := ecs.NewWorld()
	debugger, err := inspector.New(bttask.New(&world))
	if err != nil {
		log.Fatal(err)
	}
	http.Handle("/ai/", http.StripPrefix("/ai", debugger))
}

func ExampleEdit() {
	editor, err := inspector.Edit("trees/guard.json", nil)
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.ListenAndServe("localhost:7070", editor))
}
