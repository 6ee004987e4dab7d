package proof

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	archeserde "github.com/mlange-42/arche-serde"
	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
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
func (d *loggedGame) sequel() []string {
	frames := d.run(10)
	for agent := range d.ai.Agents() {
		d.ai.Resume(agent)
	}
	return strings.Split(frames+"|"+d.run(50), "|")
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

func FuzzLoad(f *testing.F) {
	f.Add(v1(f, "save.json"))
	f.Add(v1(f, "export.json"))
	f.Fuzz(func(t *testing.T, data []byte) { loadAnything(t, data) })
}

// loadAnything checks that data is either refused without a trace, or gives agents
// that run, save and stop. They may well do nonsense.
func loadAnything(t require.TestingT, data []byte) {
	d := v1Game(t).withV1Entities()
	host := d.world.NewEntity()
	before := d.state()
	if d.ai.Load(data) != nil && d.ai.Import(host, data, nil) != nil {
		require.Equal(t, before, d.state())
		return
	}
	d.run(5)
	require.NoError(t, d.ai.Reload(d.ai.Trees()[0].Blueprint()))
	d.run(5)
	d.save()
	for agent := range d.ai.Agents() {
		d.ai.Stop(agent)
	}
	d.run(1)
	require.Zero(t, blocks(d.world))
	for query := d.world.Query(ecs.All()); query.Next(); {
		require.Empty(t, query.Ids(), "entity %v", query.Entity())
	}
}

// Changing bytes seldom leaves JSON. This changes values, mostly for others of the same name.
func TestAWellFormedButWrongSaveDoesNoHarm(t *testing.T) {
	check(t, 10, func(g *generator) {
		var file any
		require.NoError(g, json.Unmarshal(v1(g, oneOf(g, "save.json", "save.json", "export.json")), &file))
		for range 1 + g.pick(3) {
			slots := slotsIn(file, "")
			victim := oneOf(g, slots...)
			namesakes := slices.DeleteFunc(slots, func(s slot) bool { return s.name != victim.name })
			wrong, err := json.Marshal(oneOf(g, oneOf(g, namesakes...).value, oneOf(g, namesakes...).value, oneOf[any](g, nil, 0, -1, 1<<31, true, "")))
			require.NoError(g, err)
			g.Logf("%s: %v becomes %s", victim.name, victim.value, wrong)
			victim.set(json.RawMessage(wrong))
		}
		data, err := json.Marshal(file)
		require.NoError(g, err)
		loadAnything(g, data)
	})
}

type slot struct {
	name  string
	value any
	set   func(any)
}

func slotsIn(value any, name string) (slots []slot) {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			slots = append(slots, slot{name + "[]", item, func(v any) { value[i] = v }})
			slots = append(slots, slotsIn(item, name+"[]")...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			slots = append(slots, slot{key, value[key], func(v any) { value[key] = v }})
			slots = append(slots, slotsIn(value[key], key)...)
		}
	}
	return slots
}
