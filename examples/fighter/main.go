// Fighter sets two teams against each other. Its tree is a list of priorities,
// which a fighter reconsiders in every frame.
package main

import (
	"fmt"
	"io"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/space"
)

var example = harness.Example{
	Name:   "fighter",
	About:  "two teams patrol, track, attack, dodge and get hurt",
	Agents: 12, Frames: 20 * harness.Rate,
	Saves: true,
	New:   newGame,
}

func main() { example.Main() }

const (
	sight      = 4.0
	fullHealth = 3
	timeDown   = 4 * time.Second
)

// Fighter is an agent's body and orders.
type Fighter struct {
	Team   int
	At     space.Vec2
	Health int
	// Fighters differ in how far they strike, and in how long they rest between swings.
	Reach float64
	Rest  time.Duration
	// Route is a round of waypoints, and Leg the one that comes next.
	Route [3]space.Vec2
	Leg   int
	// Blows counts those that the fighter has landed, and Falls how often it was knocked out.
	Blows, Falls int
}

// Foe is the nearest enemy in sight. A fighter that sees none has no such component.
type Foe struct {
	Entity   ecs.Entity
	At       space.Vec2
	Distance float64
	// Swinging holds while the foe's attack is aimed at this fighter.
	Swinging bool
}

// Down is on a fighter that was knocked out. It has no tree meanwhile.
type Down struct{ Until time.Duration }

// behaviour lists what a fighter may do, most urgent first. Each line cuts short those below it.
// The selector restarts its first line for each further hit, so every one counts, even two in a frame.
func behaviour(l leaves, hit bttask.Event[Hit]) *blueprint.Tree {
	takeHit := blueprint.Sequence(
		hit.Node().Bind("by", "attacker").Bind("damage", "damage"),
		blueprint.Assign("Fighter.Health", blueprint.Expression("Fighter.Health - damage")),
		blueprint.Assign("attacker.Fighter.Blows", blueprint.Expression("attacker.Fighter.Blows + 1")),
		l.hurt,
	)
	inReach := blueprint.Compare("Foe.Distance", "<=", blueprint.Key("Fighter.Reach"))
	threatened := blueprint.Compare("Foe.Swinging", "==", true)
	attack := blueprint.Cooldown(0, l.attack.Bind("target", "Foe.Entity")).Bind("duration", "Fighter.Rest")
	return blueprint.NewTree("fighter", blueprint.Forever(blueprint.ReactiveSelector(
		takeHit,
		blueprint.Sequence(inReach, attack),
		blueprint.Sequence(threatened, l.dodge.Bind("from", "Foe.At")),
		blueprint.While(l.seesFoe, l.track),
		l.patrol,
	).Restart()), blueprint.Var("attacker", ecs.Entity{}), blueprint.Var("damage", 0))
}

type arena struct {
	leaves
	world ecs.World
	ai    *bttask.Plugin
	tree  *bttask.Tree
	hit   bttask.Event[Hit]
	size  space.Vec2
	// standing has a grid for each team. It is made anew in each frame, so a save does not need it.
	standing [2]*space.Grid

	fighters bttask.Component[Fighter]
	foes     bttask.Component[Foe]
	downs    bttask.Component[Down]
	attacks  bttask.Component[Attack]
}

func newArena(settings harness.Settings) *arena {
	a := &arena{world: ecs.NewWorld(), size: space.Square(settings.Agents, 30)}
	a.ai = bttask.New(&a.world, settings.Options()...)
	a.standing = [2]*space.Grid{space.NewGrid(a.size, 2*sight), space.NewGrid(a.size, 2*sight)}
	a.fighters = bttask.Access[Fighter](a.ai)
	a.foes = bttask.Access[Foe](a.ai)
	a.downs = bttask.Access[Down](a.ai)
	a.attacks = bttask.Access[Attack](a.ai)
	a.leaves, a.hit = a.register(), bttask.EventOf[Hit](a.ai, "hit")
	a.tree = a.ai.MustCompile(behaviour(a.leaves, a.hit))
	return a
}

func (a *arena) recruit(team int) ecs.Entity {
	agent := a.world.NewEntity()
	random := a.ai.Rand(agent)
	fighter := Fighter{Team: team, At: a.confine(space.Anywhere(random, a.size)), Health: fullHealth}
	fighter.Reach = 1.3 + 0.5*random.Float64()
	fighter.Rest = time.Second + time.Duration(random.IntN(800))*time.Millisecond
	for i := range fighter.Route {
		fighter.Route[i] = a.confine(space.Around(random, fighter.At, 2.5*sight))
	}
	a.fighters.Set(agent, fighter)
	a.ai.MustStart(agent, a.tree)
	return agent
}

// confine keeps a point a step away from the walls.
func (a *arena) confine(at space.Vec2) space.Vec2 {
	margin := space.V(1, 1)
	return at.Sub(margin).Within(a.size.Sub(margin.Scale(2))).Add(margin)
}

func (a *arena) update() {
	a.look()
	a.ai.Update(&a.world)
	a.referee()
}

// look is the sensor. Tasks know other fighters only from what it wrote, so it
// does not matter which of them moves first.
func (a *arena) look() {
	a.standing[0].Clear()
	a.standing[1].Clear()
	for agent, fighter := range a.fighters.All() {
		if fighter.Health > 0 {
			a.standing[fighter.Team].Add(agent, fighter.At)
		}
	}
	for agent, fighter := range a.fighters.All() {
		seen, found := a.standing[1-fighter.Team].Nearest(fighter.At, sight, nil)
		if !found {
			a.foes.Remove(agent)
			continue
		}
		attack := a.attacks.Get(seen.Entity) // a running task is a component like any other
		a.foes.Set(agent, Foe{
			Entity: seen.Entity, At: seen.At, Distance: fighter.At.Dist(seen.At),
			Swinging: attack != nil && attack.Target == agent && attack.For > 0,
		})
	}
}

// referee takes the beaten out of the fight, and later sends them back in.
func (a *arena) referee() {
	for agent, fighter := range a.fighters.All() {
		switch down := a.downs.Get(agent); {
		case down == nil && fighter.Health <= 0:
			fighter.Falls++
			a.ai.Stop(agent)
			a.downs.Set(agent, Down{Until: a.ai.Now() + timeDown})
		case down != nil && a.ai.Now() >= down.Until:
			fighter.Health, fighter.At = fullHealth, fighter.Route[fighter.Leg]
			a.downs.Remove(agent)
			a.ai.MustStart(agent, a.tree)
		}
	}
	a.ai.Flush() // the orders were queued, since they were given inside a query
}

func (a *arena) summary(out io.Writer) {
	var blows, falls [2]int
	for _, fighter := range a.fighters.All() {
		blows[fighter.Team] += fighter.Blows
		falls[fighter.Team] += fighter.Falls
	}
	fmt.Fprintf(out, "Blows landed: %d by the blue team, %d by the orange.\n", blows[0], blows[1])
	fmt.Fprintf(out, "Knocked out: %d of the blue team, %d of the orange.\n", falls[0], falls[1])
}

func newGame(settings harness.Settings) (*harness.Game, error) {
	a := newArena(settings)
	return &harness.Game{
		Stages: []harness.Stage{{Title: "fighters", World: &a.world, AI: a.ai, Size: a.size, Draw: newView(a).draw}},
		Legend: legend,
		Populate: func() error {
			for i := range settings.Agents {
				a.recruit(i % 2)
			}
			return nil
		},
		Update:  func() error { a.update(); return nil },
		Summary: a.summary,
	}, nil
}
