package proof

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/base/pool"
	"github.com/archebt/arche-bt/internal/engine"
)

func TestTheRunIsTheSameForAnyNumberOfWorkers(t *testing.T) {
	defer func(was bool) { pool.Eager = was }(pool.Eager)
	pool.Eager = true
	var stepsShared, runsShared atomic.Int64
	check(t, 2, func(g *generator) {
		p, options := g.scenario(allVerbs), slices.Clip(g.options)
		for i := range 6 {
			p.frames[0] = append(p.frames[0], input{spawn, 0, i})
		}
		g.Log(p)
		// Sometimes one leaf makes no promise, so that only some of the trees are concurrent.
		ordinary := oneOf(g, "", "", "", "Do", "Hold", "Walk", "Is")
		var twins [2]*stage
		for k, workers := range []int{1, 2 + g.pick(4)} {
			g.options = append(options, bttask.Workers(workers))
			twins[k] = newStage(g, p.trees, 0)
			for _, leaf := range ecs.GetResource[engine.Behaviours](twins[k].world).Leaves() {
				leaf.Concurrent = leaf.Name != ordinary
			}
		}
		b := ecs.GetResource[engine.Behaviours](twins[1].world)
		spy := func(what string, _ *ports) {
			if what == "work" && b.Sharing() {
				runsShared.Add(1)
			} else if b.Sharing() {
				stepsShared.Add(1)
			}
		}
		for frame, inputs := range p.frames {
			for _, s := range twins {
				var between []ecs.Entity
				for _, d := range inputs {
					if s.do(d); d.verb == spawn {
						s.players[len(s.players)-1].trail, s.players[len(s.players)-1].spy = new([]int), spy
						for range 40 { // workers share IDs by the 64
							between = append(between, s.world.NewEntity())
						}
					}
				}
				for _, entity := range between {
					s.world.RemoveEntity(entity)
				}
			}
			require.Equal(g, twins[0].update(), twins[1].update(), "frame %d", frame)
			require.Equal(g, runners(twins[0]), runners(twins[1]), "frame %d", frame)
			for _, name := range eventNames {
				require.Equal(g, twins[0].ai.Dropped(name), twins[1].ai.Dropped(name), "frame %d", frame)
			}
		}
		var saves [2]string
		for k, s := range twins {
			data, err := s.ai.Save()
			require.NoError(g, err)
			saves[k] = strings.ReplaceAll(string(data), ",", ",\n") // for a short diff
			s.close()
		}
		require.Equal(g, saves[0], saves[1])
	})
	require.Positive(t, stepsShared.Load())
	require.Positive(t, runsShared.Load())
}

// runners lists them in the order of arche's storage, each with its cursor.
func runners(s *stage) (all []any) {
	cursor := ecs.ComponentID[components.TaskTree](s.world)
	for query := s.world.Query(ecs.All(cursor)); query.Next(); {
		all = append(all, query.Entity(), query.Mask(), *(*components.TaskTree)(query.Get(cursor)))
	}
	return all
}
