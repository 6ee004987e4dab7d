package recording_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/recording"
)

func (g *game) snapshot(t *testing.T) *bttask.Snapshot {
	s := &bttask.Snapshot{}
	require.NoError(t, g.ai.Snapshot(s))
	return s
}

// stray plays frames that a restore is to take back.
func (g *game) stray(frames int) *game {
	g.ai.Raise(g.agents[0], "bell")
	bttask.Access[Body](g.ai).Get(g.agents[0]).Hunger = 9
	return g.run(frames)
}

func TestRollbacksLeaveTheRecordingOfAnUnbrokenRun(t *testing.T) {
	for _, agents := range []int{1, 40} { // the first goes round the places for frames, and the other round the words
		g, unbroken := newGame(agents, recording.MinSize), newGame(agents, 1<<22)
		for frame := range 600 {
			first := g.snapshot(t)
			second := g.stray(1).snapshot(t)
			require.NoError(t, g.stray(frame%7).ai.Restore(second))
			require.NoError(t, g.stray(2).ai.Restore(first))
			g.run(1)
			unbroken.run(1)
		}
		last := g.snapshot(t)
		require.NoError(t, g.stray(9).ai.Restore(last))
		rec, want := read(t, g.file(t)), read(t, unbroken.file(t))
		assert.Greater(t, len(rec.Frames), 30)
		assert.Equal(t, want.Frames[rec.First():], rec.Frames)
		assert.Equal(t, inside(want, "eat", rec.First()), inside(rec, "eat", rec.First()))
	}
}

func TestARestoreThatTheRingDoesNotLeadThroughEmptiesIt(t *testing.T) {
	for name, meanwhile := range map[string]func(g *game, earlier *bttask.Snapshot){
		"overwritten": func(g *game, _ *bttask.Snapshot) { g.run(300) },
		"reloaded":    func(g *game, _ *bttask.Snapshot) { require.NoError(t, g.ai.Reload(day(bp.Fail()))) },
		"taken back":  func(g *game, earlier *bttask.Snapshot) { require.NoError(t, g.ai.Restore(earlier)) },
		"played otherwise": func(g *game, earlier *bttask.Snapshot) {
			require.NoError(t, g.ai.Restore(earlier))
			require.NoError(t, g.ai.Restore(g.stray(9).snapshot(t)))
		},
		"another recorder": func(g *game, _ *bttask.Snapshot) {
			g.recorder.Close()
			g.recorder = g.ai.Record(recording.MinSize)
			g.run(20)
		},
	} {
		g := newGame(3, recording.MinSize).run(5)
		earlier := g.snapshot(t)
		later := g.run(5).snapshot(t)
		meanwhile(g, earlier)
		require.NoError(t, g.ai.Restore(later))
		rec := read(t, g.run(2).file(t))
		assert.Equal(t, []int64{10, 11}, []int64{rec.First(), rec.Last()}, name)
	}
}
