package proof

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/recording"
)

// One stage has only a recorder, and so walks tersely. What it writes must be what an observer of another is told.
func TestARecordingHasWhatAnObserverIsTold(t *testing.T) {
	check(t, 2, func(g *generator) {
		p := g.scenario(allVerbs)
		trees := g.withIDs(p.trees)
		g.Log(scenario{trees, p.frames})
		recorded, observed := newStage(g, trees, 0), newStage(g, trees, 0)
		recorder, told := recorded.ai.Record(1<<20), map[ecs.Entity][]string{}
		ecs.GetResource[engine.Behaviours](observed.world).Observe(&engine.Observer{Tell: func(agent ecs.Entity, tree *exec.Tree, notes []exec.Note) {
			told[agent] = append(told[agent], linesOf(observed.ai.Frame(), uint32(tree.Serial), notes)...)
		}})
		var places [][][]string
		for frame, inputs := range p.frames {
			if frame > 0 && g.pick(8) == 7 {
				trees = g.edit(trees)
				recorded.reload(trees)
				observed.reload(trees)
			}
			for _, d := range inputs {
				recorded.do(d)
				observed.do(d)
			}
			require.Equal(g, observed.update(), recorded.update(), "frame %d", frame)
			places = append(places, recorded.places())
		}

		var file bytes.Buffer
		_, err := recorder.WriteTo(&file)
		require.NoError(g, err)
		rec, err := recording.Read(&file)
		require.NoError(g, err)
		require.Zero(g, rec.First())
		for i, player := range recorded.players {
			var lines []string
			for _, record := range recording.RecordsOf(rec.Backward(rec.Last()), player.entity, 1<<20) {
				lines = append(lines, linesOf(record.Frame.Number, record.Tree, record.Notes(nil, rec.Tree(record.Tree)))...)
			}
			require.Equal(g, told[observed.players[i].entity], lines, "agent %d", i)
			for frame := len(places) - 1; frame >= 0 && i < len(places[frame]) && !player.tampered; frame -= 3 {
				require.Equal(g, places[frame][i], placesIn(rec, player.entity, int64(frame)), "agent %d after frame %d", i, frame)
			}
		}
	})
}

func linesOf(frame int64, tree uint32, notes []exec.Note) (lines []string) {
	for _, n := range notes {
		lines = append(lines, fmt.Sprint(frame, tree, n.Node, n.Happening, n.Result, n.Reason, n.Cause, n.Which, n.Value))
	}
	return lines
}

// places returns the nodes that each player is inside.
func (s *stage) places() (all [][]string) {
	for _, p := range s.players {
		status, _ := s.ai.Inspect(p.entity)
		var own []string
		for _, branch := range status.Branches {
			for _, id := range branch.Path {
				own = append(own, branch.Tree.Name()+" "+id)
			}
		}
		slices.Sort(own)
		all = append(all, slices.Compact(own))
	}
	return all
}

func placesIn(rec *recording.Recording, agent ecs.Entity, frame int64) (places []string) {
	for _, name := range rec.TreesOf(agent) {
		tree := rec.VersionAt(name, frame)
		for _, i := range rec.Inside(tree, frame, agent) {
			places = append(places, name+" "+tree.Nodes[i].ID)
		}
	}
	slices.Sort(places)
	return places
}

// Whatever befalls a step, its notes must account for where the agent ends up. Undone, they then lead back to an empty world.
func TestARecordingAddsUpAfterMishaps(t *testing.T) {
	check(t, 1, func(g *generator) {
		r := newRoughGame(g, g.scenario(gentleVerbs))
		r.ai.Update(r.world)
		recorder := r.ai.Record(1 << 20)
		r.ai.Update(r.world)
		for _, inputs := range r.scenario.frames {
			for _, d := range inputs {
				r.do(d)
			}
			r.update(oneOf(g, panicInALeaf, panicInAListener)(r))
		}
		var file bytes.Buffer
		_, err := recorder.WriteTo(&file)
		require.NoError(g, err)
		rec, err := recording.Read(&file)
		require.NoError(g, err)
		for _, tree := range rec.Trees {
			tallies, _ := rec.Census(tree, rec.First(), program.None)
			require.Equal(g, make([]exec.Tally, len(tallies)), tallies, tree.Name())
		}
	})
}
