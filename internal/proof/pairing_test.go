package proof

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	archeserde "github.com/mlange-42/arche-serde"
	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// No leaf is persistent here. The stage's audit checks after each frame that the open
// tasks and scopes are those that the agents are in, and a world that they have left is owed nothing.
func TestEveryStartHasItsStopInItsOwnWorld(t *testing.T) {
	check(t, 2, func(g *generator) {
		g.leafOptions = nil
		p := g.scenario(allVerbs)
		r := newRoughGame(g, p)
		for _, inputs := range p.frames {
			for _, d := range inputs {
				r.do(d)
			}
			_, leaf := oneOf(g, noTrap, noTrap, panicInALeaf)(r)
			switch g.pick(10) {
			case 6:
				r.editTrees()
				r.try(trap{}, leaf, func() { r.reload(r.scenario.trees) })
				r.reload(r.scenario.trees) // those that a panic came before
			case 7:
				r.editTrees()
				fallthrough
			case 8:
				r.travel(leaf)
			case 9:
				saveAndLoad(r)
			}
			r.update(trap{}, leaf)
		}
		r.close()
	})
}

func noTrap(*roughGame) (_, _ trap) { return }

func (r *roughGame) editTrees() {
	r.scenario.trees = r.t.edit(r.scenario.trees)
	r.t.Log("before frame", r.frame, "the trees become", scenario{trees: r.scenario.trees})
}

// travel takes every agent to a new world, with a trap set for the hooks on either side.
func (r *roughGame) travel(leaf trap) {
	r.t.Log("before frame", r.frame, "all travel")
	from, to := r.stage, newStage(r.t, r.scenario.trees, uint64(r.t.pick(100)))
	to.cast = r.cast
	exports := map[*player][]byte{}
	for _, p := range r.players {
		// An export may give orders that start a tree again, and one that panics returns nothing.
		if _, hasTree := r.ai.Inspect(p.entity); hasTree {
			r.try(trap{}, leaf, func() {
				data, err := r.ai.Export(p.entity)
				require.NoError(r.t, err)
				exports[p] = data
			})
		}
	}
	r.ai.Update(r.world) // for those that were removed by hand
	require.Zero(r.t, blocks(r.world))
	for _, p := range r.players {
		require.Empty(r.t, p.owed, "what agent %d owes the world that it has left", p.name)
		old := p.entity
		if p.entity = (ecs.Entity{}); from.world.Alive(old) {
			p.entity = to.world.NewEntity()
			copyComponents(from, to, old, p.entity)
		}
		for i := range p.tickets {
			p.tickets[i].Agent = p.entity
		}
	}
	r.stage = to
	for _, p := range r.players {
		if exports[p] != nil {
			r.try(trap{}, leaf, func() { require.NoError(r.t, r.ai.Import(p.entity, exports[p], nil)) })
		}
	}
}

// Follower and Marked split the agents over more archetypes.
type (
	Follower struct{ ecs.Relation }
	Marked   struct{}
)

// Of all the runs of a task, the first in each frame ends at once, as when the first to come takes the food.
func TestASystemThatDependsOnTheOrderOfRunsAgreesAfterALoad(t *testing.T) {
	check(t, 1, func(g *generator) {
		p := g.scenario(allVerbs)
		for range 8 {
			p.frames[0] = append(p.frames[0], input{spawn, 0, g.pick(12)})
		}
		g.Log(p)
		taskOf := map[any]string{}
		for _, tree := range p.trees {
			for _, n := range nodesOf(tree) {
				if n.Name == "Walk" || n.Name == "Talk" {
					taskOf[n.Ports["tag"]] = n.Name
				}
			}
		}
		twins := []*stage{newCrowdedStage(g, p.trees, 0), newCrowdedStage(g, p.trees, 1)}
		for frame, inputs := range p.frames {
			mover, leader, how := g.pick(12), g.pick(12), g.pick(6)
			var orders [2]map[string][]string
			for i, s := range twins {
				for _, d := range inputs {
					s.do(d)
				}
				s.regroup(s.players[mover%len(s.players)], s.players[leader%len(s.players)], how)
				orders[i] = map[string][]string{}
				for _, player := range s.players {
					player.spy = func(what string, run *ports) {
						if task := taskOf[run.Tag]; what == "work" {
							if orders[i][task] = append(orders[i][task], fmt.Sprint(player.name, ":", run.Stamp)); len(orders[i][task]) == 1 {
								run.Left = 1
							}
						}
					}
				}
			}
			if g.pick(5) == 4 {
				g.Log("loaded before frame", frame)
				next := newCrowdedStage(g, p.trees, uint64(g.pick(100)))
				data, err := archeserde.Serialize(twins[1].world, archeserde.Opts.SkipComponents(twins[1].ai.TaskTypes()...))
				require.NoError(g, err)
				require.NoError(g, archeserde.Deserialize(data, next.world))
				next.cast, twins[1] = twins[1].cast, next
			}
			want, got := twins[0].update(), twins[1].update()
			for _, task := range slices.Sorted(maps.Keys(orders[0])) {
				require.Equal(g, orders[0][task], orders[1][task], "the runs of %s in frame %d", task, frame)
			}
			require.Equal(g, want, got, "frame %d", frame)
		}
	})
}

func newCrowdedStage(g *generator, trees []*bp.Tree, seed uint64) *stage {
	s := newStage(g, trees, seed)
	bttask.Access[Follower](s.ai)
	bttask.Access[Marked](s.ai)
	return s
}

func (s *stage) regroup(p, leader *player, how int) {
	switch followers, marked := bttask.Access[Follower](s.ai), bttask.Access[Marked](s.ai); {
	case how == 1 && p.name > leader.name:
		followers.Relate(p.entity, leader.entity)
	case how == 2:
		followers.Remove(p.entity)
	case how == 3:
		marked.Set(p.entity, Marked{})
	case how == 4:
		marked.Remove(p.entity)
	}
	// arche-serde cannot load a relation whose target is gone.
	followers := bttask.Access[Follower](s.ai)
	for follower := range followers.All() {
		if !s.world.Alive(s.world.Relations().Get(follower, followers.ID())) {
			followers.Remove(follower)
		}
	}
	s.ai.Flush()
}
