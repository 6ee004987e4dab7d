package engine

import (
	"sync"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/components"
)

// Result is the end of one run of a task, on its way to becoming a transition.
type Result struct {
	Agent   ecs.Entity
	Run     uint32
	Outcome components.Code
}

// Letter is a result that came by ticket.
type Letter struct {
	Result
	// Spelling is the outcome as it was given, for a message.
	Spelling blueprint.Outcome
	// Outputs is nil or a value of the task's type.
	Outputs any
}

// Inbox is the one part of the resource that other goroutines touch.
type Inbox struct {
	mutex   sync.Mutex
	letters []Letter
}

// Post adds a letter.
func (in *Inbox) Post(letter Letter) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.letters = append(in.letters, letter)
}

// Take moves the letters to the end of a list.
func (in *Inbox) Take(list []Letter) []Letter {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	list = append(list, in.letters...)
	clear(in.letters)
	in.letters = in.letters[:0]
	return list
}

// Peek returns a copy of the letters.
func (in *Inbox) Peek() []Letter {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	return append([]Letter(nil), in.letters...)
}

// RunnerOf returns the runner that is still on a result's run, with its cursor, or nil.
func (b *Behaviours) RunnerOf(result Result) (ecs.Entity, *components.TaskTree) {
	runner := b.LikelyRunner(result)
	if cursor := b.CursorOf(runner); cursor != nil && cursor.Run == result.Run {
		return runner, cursor
	}
	return ecs.Entity{}, nil
}

// LikelyRunner returns the only runner that can be on a result's run, or zero. It reads no entity.
func (b *Behaviours) LikelyRunner(result Result) ecs.Entity {
	a := b.Find(result.Agent)
	switch {
	case a == nil || !a.Is(Seated) || result.Run == 0:
		return ecs.Entity{}
	case a.Is(Sole):
		return result.Agent
	}
	for _, station := range b.Trees[a.Tree].Stations(a) {
		if station.Run == result.Run {
			return station.Runner
		}
	}
	return b.Root(a)
}

// SignalOf returns the transition on a runner, unless there is none or it is for an earlier run.
func (b *Behaviours) SignalOf(runner ecs.Entity, run uint32) *components.TaskTransition {
	signal := (*components.TaskTransition)(b.World.GetUnchecked(runner, b.IDs.Transition))
	if signal == nil || signal.Run != 0 && signal.Run != run {
		return nil
	}
	return signal
}
