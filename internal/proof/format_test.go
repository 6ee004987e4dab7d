package proof

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	archeserde "github.com/mlange-42/arche-serde"
	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/engine"
)

// The files in testdata/v1 were written by the first release, and must never change.
// Each sequel is the log of a world that was not saved, but simply ran on.
func v1(t require.TestingT, name string) []byte {
	data, err := os.ReadFile("testdata/v1/" + name)
	require.NoError(t, err)
	return data
}

func v1Game(t require.TestingT) *loggedGame {
	tree, err := bp.Load(os.DirFS("testdata/v1"), "tree.json")
	require.NoError(t, err)
	d := newLoggedGame(t)
	d.ai.MustCompile(tree)
	return d
}

func (d *loggedGame) withV1Entities() *loggedGame {
	var entities ecs.EntityDump
	require.NoError(d.t, json.Unmarshal(v1(d.t, "entities.json"), &entities))
	d.world.LoadEntities(&entities)
	return d
}

// sequel runs the frames after the save. A paused agent is resumed on the way.
func (d *loggedGame) sequel() (frames []string) {
	for frame := range 60 {
		for agent := range d.ai.Agents() {
			if frame == 10 {
				d.ai.Resume(agent)
			}
		}
		d.keepFirstRulesOfPace()
		frames = append(frames, d.run(1))
	}
	return frames
}

// keepFirstRulesOfPace holds the next frame to those of the release that
// recorded the sequels: no missed step is made up, and an event waits for a turn.
func (d *loggedGame) keepFirstRulesOfPace() {
	b := ecs.GetResource[engine.Behaviours](d.world)
	b.HandOnEvents()
	for agent := range d.ai.Agents() {
		a, _ := b.Agents().Find(agent)
		if timing := a.Timing(); timing.Pace != nil {
			timing.Pace.Missed, timing.Unheard = 0, 0
			a.SetTiming(timing)
		}
	}
}

func (d *loggedGame) mustRunOnAs(t *testing.T, name string) {
	var want []string
	require.NoError(t, json.Unmarshal(v1(t, name), &want))
	assert.Equal(t, want, d.sequel())
}

func TestFormatVersion1StillLoads(t *testing.T) {
	t.Run("save", func(t *testing.T) {
		d := v1Game(t).withV1Entities()
		require.NoError(t, d.ai.Load(v1(t, "save.json")))
		d.mustRunOnAs(t, "sequel.json")
	})
	t.Run("save from an editor on Windows", func(t *testing.T) {
		d := v1Game(t).withV1Entities()
		text := bytes.NewBufferString("\uFEFF")
		require.NoError(t, json.Indent(text, v1(t, "save.json"), "", "\t"))
		require.NoError(t, d.ai.Load(bytes.ReplaceAll(text.Bytes(), []byte("\n"), []byte("\r\n"))))
		d.mustRunOnAs(t, "sequel.json")
	})
	t.Run("arche-serde", func(t *testing.T) {
		d := v1Game(t)
		require.NoError(t, archeserde.Deserialize(v1(t, "world.json"), d.world))
		d.mustRunOnAs(t, "sequel.json")
	})
	t.Run("export", func(t *testing.T) {
		d := v1Game(t)
		require.NoError(t, d.ai.Import(d.world.NewEntity(), v1(t, "export.json"), nil))
		d.mustRunOnAs(t, "export-sequel.json")
	})
}
