package proof

import (
	"fmt"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
)

// verb is something that a game does to an agent between two updates.
type verb string

const (
	raise      verb = "raise"
	finish     verb = "finish"
	start      verb = "start"
	stop       verb = "stop"
	pause      verb = "pause"
	resume     verb = "resume"
	pace       verb = "pace"
	trade      verb = "trade"
	spawn      verb = "spawn"
	remove     verb = "remove"
	kill       verb = "kill"        // a plain RemoveEntity
	dropTask   verb = "drop task"   // a plain Remove of a task's component
	dropBranch verb = "drop branch" // a plain RemoveEntity of a sub-entity
)

var (
	// gentleVerbs, which leave every entity in place, are listed as often as they should occur.
	gentleVerbs = []verb{raise, raise, raise, raise, raise, raise, raise, raise, finish, finish, finish, start, start, stop, pause, resume, resume, pace, pace, trade}
	allVerbs    = slices.Concat(gentleVerbs, []verb{spawn, spawn, remove, kill, dropTask, dropBranch})
)

// input is a verb, the agent that it is done to, and a number that settles the details.
type input struct {
	verb     verb
	agent, n int
}

// scenario is one test case: the trees, and what is done before each frame.
type scenario struct {
	trees  []*blueprint.Tree
	frames [][]input
}

func (g *generator) scenario(verbs []verb) scenario {
	p := scenario{frames: make([][]input, 2+g.pick(40))}
	for i := range 1 + g.pick(2) {
		p.trees = append(p.trees, g.tree(fmt.Sprint("tree", i)))
	}
	p.trees = append(p.trees, g.jobs...)
	for range 1 + g.pick(4) {
		p.frames[0] = append(p.frames[0], input{spawn, 0, g.pick(12)})
	}
	for frame := range p.frames {
		for g.pick(2) == 1 {
			p.frames[frame] = append(p.frames[frame], input{oneOf(g, verbs...), g.pick(12), g.pick(12)})
			for last := p.frames[frame][len(p.frames[frame])-1]; last.verb == raise && g.pick(2) == 1; {
				p.frames[frame] = append(p.frames[frame], input{raise, last.agent, g.pick(12)})
			}
		}
	}
	return p
}

func (d input) tree(trees int) int  { return d.n % trees }
func (d input) hasAttachment() bool { return d.n >= 8 }
func (d input) pace() int           { return [...]int{1, 2, 3, 6}[d.n%4] }
func (d input) event() event {
	if name := eventNames[d.n%len(eventNames)]; name != withData {
		return event{name: name}
	}
	return event{name: withData, data: d.n / 3}
}

func (d input) outcome() blueprint.Outcome { return outcomes[d.n%len(outcomes)] }

// ticket picks one of the latest tickets, which may well be stale.
func (d input) ticket(tickets int) int { return max(0, tickets-1-d.n/5) }

func (p scenario) String() string {
	var s strings.Builder
	for _, tree := range p.trees {
		for _, t := range tree.Trees() {
			fmt.Fprintln(&s, t)
		}
	}
	for frame, inputs := range p.frames {
		if len(inputs) > 0 {
			fmt.Fprintln(&s, "before frame", frame, inputs)
		}
	}
	return s.String()
}

// observation is all that can be seen of an agent after a frame.
type observation struct {
	Calls []string
	// Inside has the IDs of the nodes that it is in, sorted.
	Inside    []string
	Variables map[string]any
	Result    blueprint.Outcome
	Events    []string
	Mood      int
	Purse     *Purse
}
