package proof

import (
	"regexp"
	"slices"
	"testing"

	archeserde "github.com/mlange-42/arche-serde"
	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// A transfer carries a world on in a new stage, which has its leaves and trees already.
type transfer func(from, to *stage)

var transfers = map[string]transfer{"arche-serde": bySerde, "a save system of one's own": byHand}

func bySerde(from, to *stage) {
	data, err := archeserde.Serialize(from.world)
	require.NoError(from.t, err)
	require.NoError(from.t, archeserde.Deserialize(data, to.world))
}

func byHand(from, to *stage) {
	restoreEntities(from, to)
	require.NoError(from.t, to.ai.Load(from.save()))
}

// restoreEntities is a save system that knows only the game's own components.
func restoreEntities(from, to *stage) {
	to.world.LoadEntities(new(from.world.DumpEntities()))
	for _, p := range from.players {
		if from.world.Alive(p.entity) {
			copyComponents(from, to, p.entity, p.entity)
		}
	}
}

func copyComponents(from, to *stage, old, now ecs.Entity) {
	to.body.Set(now, *from.body.Get(old))
	if purse := from.purse.Get(old); purse != nil {
		to.purse.Set(now, *purse)
	}
}

func (s *stage) save() []byte {
	data, err := s.ai.Save()
	require.NoError(s.t, err)
	return data
}

func (s *stage) moveTo(trees []*blueprint.Tree, seed uint64, by transfer) *stage {
	next := newStage(s.t, trees, seed)
	by(s, next)
	next.cast = s.cast
	return next
}

// playTwins plays a scenario on two stages, and lets something that should make no
// difference happen to the second, between any two inputs or frames.
func playTwins(g *generator, p scenario, disturb func(*stage) *stage, compare func(original, twin *stage)) {
	g.Log(p)
	original, twin := newStage(g, p.trees, 0), newStage(g, p.trees, 1)
	maybeDisturb := func() {
		if g.pick(6) == 5 {
			g.Log("disturbed before frame", twin.frame)
			twin = disturb(twin)
		}
	}
	for frame, inputs := range p.frames {
		for _, d := range inputs {
			maybeDisturb()
			original.do(d)
			twin.do(d)
		}
		maybeDisturb()
		require.Equal(g, original.update(), twin.update(), "frame %d", frame)
	}
	compare(original, twin)
	twin.close()
}

// sameSaves compares what the observations leave out: entity IDs, tickets, timers,
// random streams, and the order of calls from one agent to another.
func sameSaves(a, b *stage) {
	require.JSONEq(a.t, string(a.save()), string(b.save()))
	require.Equal(a.t, a.trail, b.trail)
}

var removedByHand = regexp.MustCompile(`"(removed|lost)":`)

func TestALoadedWorldCarriesOnExactly(t *testing.T) {
	for name, by := range transfers {
		t.Run(name, func(t *testing.T) {
			check(t, 1, func(g *generator) {
				p := g.scenario(allVerbs)
				playTwins(g, p, func(s *stage) *stage {
					next := s.moveTo(p.trees, uint64(g.pick(100)), by)
					// Of what was removed by hand, a load keeps only what clearing it away needs.
					if !removedByHand.Match(s.save()) {
						sameSaves(s, next)
					}
					return next
				}, sameSaves)
			})
		})
	}
}

func TestALoadOwesNoHookToADetachedAgentThatWasRemoved(t *testing.T) {
	d := newLoggedGame(t)
	agent := d.world.NewEntity()
	d.ai.MustStart(agent, d.compile(job("long", 9)), bttask.Detached())
	d.run(1)
	d.world.RemoveEntity(agent)

	next := d.successor()
	next.compile(job("long", 9))
	require.NoError(t, next.ai.Load(d.save()))
	next.save()
	require.Equal(t, d.run(1), next.run(1))
}

func TestRemovedAgentsAreClearedAwayInTheSameOrderAfterALoad(t *testing.T) {
	holder := func(d *loggedGame, label string) *bttask.Tree {
		return d.ai.MustCompile(blueprint.NewTree(label, hold(label, blueprint.Idle())))
	}
	d := newLoggedGame(t)
	agents := []ecs.Entity{d.spawn(holder(d, "a")), d.spawn(holder(d, "b")), d.spawn(holder(d, "c"))}
	d.run(1)
	for _, agent := range agents {
		d.world.RemoveEntity(agent)
	}
	// Two of the three IDs go to new entities before the plugin has noticed.
	heirs := []ecs.Entity{d.world.NewEntity(), d.world.NewEntity()}
	d.ai.Rand(heirs[0]).Uint64()
	d.ai.Pause(heirs[1])
	require.Equal(t, []string{"free b"}, d.log, "an order for an heir clears up after the one before")
	d.log = nil

	next := d.successor()
	for _, label := range []string{"a", "b", "c"} {
		holder(next, label)
	}
	require.NoError(t, next.ai.Load(d.save()))
	for _, game := range []*loggedGame{d, next} {
		require.Equal(t, "free a, free c", game.run(1))
	}
	require.Equal(t, d.ai.Rand(heirs[0]).Uint64(), next.ai.Rand(heirs[0]).Uint64())
}

func TestAWorldThatWasResetTakesItsOwnSave(t *testing.T) {
	check(t, 1, func(g *generator) {
		playTwins(g, g.scenario(allVerbs), func(s *stage) *stage {
			data, err := archeserde.Serialize(s.world)
			require.NoError(g, err)
			s.world.Reset()
			s.ai.Initialize(s.world)
			require.NoError(g, archeserde.Deserialize(data, s.world))
			return s
		}, sameSaves)
	})
}

func TestTheOrderOfStorageShowsOnlyInTheOrderOfRuns(t *testing.T) {
	row := regexp.MustCompile(`,"row":\d+`)
	type shaken struct{}
	check(t, 1, func(g *generator) {
		playTwins(g, g.scenario(allVerbs), func(s *stage) *stage {
			tag := ecs.ComponentID[shaken](s.world)
			var entities []ecs.Entity
			for query := s.world.Query(ecs.All()); query.Next(); {
				entities = slices.Insert(entities, g.pick(len(entities)+1), query.Entity())
			}
			for _, e := range entities {
				s.world.Add(e, tag)
			}
			for _, e := range entities {
				s.world.Remove(e, tag)
			}
			return s
		}, func(a, b *stage) {
			require.Equal(g, string(row.ReplaceAll(a.save(), nil)), string(row.ReplaceAll(b.save(), nil)))
			require.Equal(g, a.trail, b.trail)
		})
	})
}

func TestAnExportedAgentCarriesOnExactly(t *testing.T) {
	// An entity without a tree has nothing to export, and the IDs of new ones would differ.
	verbs := slices.DeleteFunc(append(slices.Clone(gentleVerbs), dropTask, dropBranch), func(v verb) bool { return v == stop })
	check(t, 1, func(g *generator) {
		p := g.scenario(verbs)
		playTwins(g, p, func(s *stage) *stage {
			if s.frame == 0 {
				return s
			}
			// The other world's clock is a whole number of every pace apart, so the agents keep their turns.
			next := newStage(g, p.trees, uint64(g.pick(100)))
			for range s.frame%6 + 6*g.pick(8) {
				next.ai.Update(next.world)
			}
			for _, player := range s.players {
				emigrate(s, next, player)
			}
			require.Equal(g, len(s.players), countEntities(s.world), "the entities left behind")
			next.cast = s.cast
			return next
		}, func(_, _ *stage) {})
	})
}

func emigrate(from, to *stage, p *player) {
	data, err := from.ai.Export(p.entity)
	require.NoError(from.t, err)
	require.Subset(from.t, []ecs.ID{from.body.ID(), from.purse.ID()}, from.world.Ids(p.entity))

	var others []ecs.Entity
	arrival := to.world.NewEntity()
	for ; arrival == p.entity || arrival.ID()%6 != p.entity.ID()%6; arrival = to.world.NewEntity() {
		others = append(others, arrival)
	}
	for _, e := range others {
		to.world.RemoveEntity(e)
	}
	copyComponents(from, to, p.entity, arrival)
	require.NoError(from.t, to.ai.Import(arrival, data, nil))
	p.entity = arrival
	for i := range p.tickets {
		p.tickets[i].Agent = arrival
	}
}
