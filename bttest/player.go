package bttest

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/engine"
)

// player has a plugin's leaves follow a script, and records what one agent does.
type player struct {
	script *Script
	ai     *bttask.Plugin
	engine *engine.Behaviours
	agent  ecs.Entity
	// warn is told of what goes otherwise than the script or the tree says.
	warn func(error)
	// pulsed are the events that the script has as conditions.
	pulsed []string
	// enums are the names that a simulation has numbered.
	enums blueprint.Constants

	// frame is the one that is being played, or is next.
	frame   Frame
	runs    map[*leafScript]int
	running map[bttask.Ticket]string
	endings map[int][]ending
	// lastEnd tells of the latest leaf to end.
	lastEnd leafEnd
	err     error
}

// ending is the result that a scripted task is to have.
type ending struct {
	ticket  bttask.Ticket
	outcome blueprint.Outcome
}

func newPlayer(script *Script, ai *bttask.Plugin, agent ecs.Entity, warn func(error)) *player {
	return &player{
		script: script, ai: ai, engine: ecs.GetResource[engine.Behaviours](ai.World()), agent: agent, warn: warn,
		runs: map[*leafScript]int{}, running: map[bttask.Ticket]string{}, endings: map[int][]ending{},
	}
}

// step plays a frame. Check err afterwards.
func (p *player) step(update func()) Frame {
	number := p.frame.Number
	for _, s := range p.script.values[number] {
		p.set(s)
	}
	for _, e := range p.script.events[number] {
		p.raise(e)
	}
	for _, name := range p.pulsed {
		if !p.next(name).failed {
			p.raise(event{name: name})
		}
	}
	for _, end := range p.endings[number] {
		p.ai.Finish(end.ticket, end.outcome, nil)
	}
	delete(p.endings, number)
	update()

	frame := p.frame
	frame.Did, frame.Running = append([]string{}, frame.Did...), append([]string{}, slices.Sorted(maps.Values(p.running))...)
	frame.Status = running
	if outcome, ended := p.ai.Result(p.agent); ended {
		frame.Status = string(outcome)
	} else if _, _, hasTree := p.engine.Find(p.agent); !hasTree {
		frame.Status = stopped
	}
	p.frame = Frame{Number: number + 1}
	return frame
}

// next returns the result for a run of a leaf that begins now.
func (p *player) next(name string) Result {
	leaf := p.script.leaves[name]
	p.runs[leaf]++
	return leaf.result(p.frame.Number, p.runs[leaf]-1)
}

// failf keeps the first reason for which the play cannot go on.
func (p *player) failf(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("in frame %d, "+format, append([]any{p.frame.Number}, args...)...)
	}
}
