package inspector

import (
	"slices"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/bttask"
)

// maxSteps is the length of an agent's timeline.
const maxSteps = 500

// viewer is what the game keeps for one open page: the agent that it follows,
// and its breakpoints. It belongs to the game's goroutine.
type viewer struct {
	game *game
	seen time.Time

	// pick counts the page's choices of an agent. A breakpoint chooses one too,
	// which a request that was already on its way must not undo.
	pick int
	// agent is zero if there is none with agentID.
	agentID uint32
	agent   ecs.Entity
	steps   []wireStep
	// others are the latest steps of the last other agent, in case it hits a breakpoint.
	others []bttask.Step

	breakpoints []breakpoint
	hit         *hit

	observed []ecs.Entity
	stops    []func()
}

// breakpoint pauses the game when an agent enters a node. Agent 0 is any.
type breakpoint struct {
	Tree  string `json:"tree"`
	Node  string `json:"node"`
	Agent uint32 `json:"agent"`
}

type hit struct {
	breakpoint
	Serial int `json:"serial"`
}

// update makes the viewer watch what its page asks for.
func (v *viewer) update(request pollRequest) {
	v.seen, v.breakpoints = time.Now(), request.Breakpoints
	if request.Pick != v.pick || v.agent.IsZero() {
		v.pick = request.Pick
		v.follow(request.Agent, v.game.agent(request.Agent))
	}
	// Observing all agents slows a large game, so only a breakpoint for any agent does.
	if slices.ContainsFunc(v.breakpoints, func(b breakpoint) bool { return b.Agent == 0 }) {
		v.observe([]ecs.Entity{{}})
		return
	}
	agents := []ecs.Entity{v.agent}
	for _, b := range v.breakpoints {
		if agent := v.game.agent(b.Agent); !slices.Contains(agents, agent) {
			agents = append(agents, agent)
		}
	}
	v.observe(slices.DeleteFunc(agents, ecs.Entity.IsZero))
}

func (v *viewer) follow(id uint32, agent ecs.Entity) {
	if agent != v.agent {
		v.steps = nil
	}
	v.agentID, v.agent = id, agent
}

func (v *viewer) observe(agents []ecs.Entity) {
	if slices.Equal(agents, v.observed) {
		return
	}
	for _, stop := range v.stops {
		stop()
	}
	v.observed, v.stops = agents, nil
	for _, agent := range agents {
		v.stops = append(v.stops, v.game.ai.Observe(agent, v.onStep))
	}
}

func (v *viewer) onStep(step bttask.Step) {
	if step.Agent == v.agent {
		v.record(step)
	} else {
		if n := len(v.others); n == maxSteps || n > 0 && v.others[0].Agent != step.Agent {
			v.others = v.others[:0]
		}
		v.others = append(v.others, step)
	}
	if v.hit != nil || step.Event != bttask.Entered {
		return
	}
	for _, b := range v.breakpoints {
		if b.Node == step.Node && (b.Agent == 0 || b.Agent == step.Agent.ID()) && b.Tree == step.Tree.Name() {
			v.stopAt(b, step.Agent)
			return
		}
	}
}

// stopAt pauses the game once this frame is over, and follows the agent.
func (v *viewer) stopAt(b breakpoint, agent ecs.Entity) {
	if agent != v.agent {
		v.follow(agent.ID(), agent)
		for _, step := range v.others {
			v.record(step)
		}
		v.others = nil
	}
	b.Agent = agent.ID()
	v.hit = &hit{b, v.game.serial}
	v.game.paused, v.game.framesToStep = true, 0
	v.game.held.Store(true)
}

func (v *viewer) record(step bttask.Step) {
	v.game.serial++
	v.steps = append(v.steps[max(len(v.steps)+1-maxSteps, 0):], wireStep{
		Serial: v.game.serial, Frame: step.Frame, Time: step.Time.Seconds(), Tree: step.Tree.Name(), Node: step.Node,
		Event: step.Event, Outcome: step.Outcome, Reason: step.Reason, Cause: step.Cause,
	})
}

// agent returns the agent with an entity ID, or zero.
func (g *game) agent(id uint32) ecs.Entity {
	for agent := range g.ai.Agents() {
		if agent.ID() == id {
			return agent
		} else if agent.ID() > id {
			break
		}
	}
	return ecs.Entity{}
}
