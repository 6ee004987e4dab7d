package bttask_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// stories runs many agents for four frames, and returns what each of them has told.
func stories(t *testing.T, agents int, build func(tell func(string) bp.Node) bp.Node, prepare func(*stage, []ecs.Entity), settings ...bttask.PluginOption) []string {
	s, told := newStage(t, settings...), map[ecs.Entity]string{}
	tell := bttask.ActionWith(s.Plugin, "Tell", func(run bttask.Run, l *line) bool {
		told[run.Agent()] += strings.ReplaceAll(l.Text.(string), "#", fmt.Sprint(s.Frame()))
		return true
	})
	tree := s.compile(build(func(text string) bp.Node { return tell.Set("Text", text) }), bp.Var("minus", -1), bp.Var("three", 3))
	entities := make([]ecs.Entity, agents)
	for i := range entities {
		entities[i] = s.spawn(tree)
	}
	if prepare != nil {
		prepare(s, entities)
	}
	s.step(4)
	var all []string
	for _, agent := range entities {
		all = append(all, told[agent])
	}
	return all
}

func TestChoicesFavourNoChild(t *testing.T) {
	const agents, sixth = 6000, 1.0 / 6
	orders := map[string]float64{"abc": sixth, "acb": sixth, "bac": sixth, "bca": sixth, "cab": sixth, "cba": sixth}
	type teller = func(string) bp.Node
	for name, c := range map[string]struct {
		build func(teller) bp.Node
		want  map[string]float64
	}{
		"weights": {func(tell teller) bp.Node {
			return bp.Random(bp.Weighted(0, tell("x")), tell("a"), bp.Weighted(2.5, tell("b")), bp.Weighted(1.5, tell("c")), bp.Weighted(0, tell("y")))
		}, map[string]float64{"a": 0.2, "b": 0.5, "c": 0.3}},
		"weights from keys": {func(tell teller) bp.Node {
			return bp.Random(bp.Weighted(1, tell("x")).Bind("weight", "minus"), bp.Weighted(1, tell("a")).Bind("weight", "three"), tell("b"))
		}, map[string]float64{"a": 0.75, "b": 0.25}},
		"a random child that fails has no successor": {func(tell teller) bp.Node {
			return bp.Random(bp.ForceFailure(tell("a")), tell("b"))
		}, map[string]float64{"a": 0.5, "b": 0.5}},
		"chance": {func(tell teller) bp.Node {
			return bp.If(bp.Sequence(bp.Chance(1), bp.Invert(bp.Chance(0)), bp.Chance(0.3)), tell("yes"), tell("no"))
		}, map[string]float64{"yes": 0.3, "no": 0.7}},
		"shuffled sequence": {func(tell teller) bp.Node {
			return bp.ShuffledSequence(tell("a"), bp.Delay(sec, tell("b")), tell("c"))
		}, orders},
		"shuffled selector": {func(tell teller) bp.Node {
			return bp.ShuffledSelector(bp.Invert(tell("a")), tell("b"))
		}, map[string]float64{"ab": 0.5, "b": 0.5}},
		"a wait between two times": {func(tell teller) bp.Node {
			return bp.Sequence(bp.WaitBetween(sec, 3*sec), tell("#"))
		}, map[string]float64{"2": 0.5, "3": 0.5}},
	} {
		t.Run(name, func(t *testing.T) {
			counts := map[string]float64{}
			for _, story := range stories(t, agents, c.build, nil) {
				counts[story]++
			}
			require.Len(t, counts, len(c.want), "%v", counts)
			for story, p := range c.want {
				assert.InDelta(t, agents*p, counts[story], 4*math.Sqrt(agents*p*(1-p)), story)
			}
		})
	}
}

func TestEachAgentHasItsOwnSeededStream(t *testing.T) {
	tosses := func(tell func(string) bp.Node) bp.Node {
		return bp.Forever(bp.Sequence(slices.Repeat([]bp.Node{bp.Random(tell("h"), tell("t"))}, 8)...))
	}
	usual := stories(t, 10, tosses, nil)
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(usual))), 10)
	assert.NotEqual(t, usual, stories(t, 10, tosses, nil, bttask.Seed(1)))

	disturbed := stories(t, 10, tosses, func(s *stage, agents []ecs.Entity) {
		s.Remove(agents[0])
		s.Rand(agents[1]).Uint64()
		s.world.Add(agents[5], ecs.ComponentID[rating](s.world))
	})
	assert.NotEqual(t, usual[1], disturbed[1])
	assert.Equal(t, usual[2:], disturbed[2:])

	twins := stories(t, 2, tosses, func(s *stage, agents []ecs.Entity) {
		s.Reseed(agents[0], 7)
		s.Reseed(agents[1], 7)
	})
	assert.Equal(t, twins[0], twins[1])
}

func TestStreamIsSplitMix64(t *testing.T) {
	s := newStage(t)
	s.Reseed(s.agent, 0)
	s.start(s.do("Draw", func(run bttask.Run) { s.note("%x", run.Rand().Uint64()) }))
	s.expect("0 e220a8397b1dcdaf =success")
}
