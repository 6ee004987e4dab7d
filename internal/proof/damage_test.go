package proof

import (
	"encoding/json"
	"maps"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/tools/budget"
)

// loader tries saves on one game, which it resets for each: making a new one would cost more than the load.
type loader struct {
	*loggedGame
	entities ecs.EntityDump
	// samples are saves and exports of both formats that fit it.
	samples [][]byte
}

func newLoader(t require.TestingT) *loader {
	tree, err := bp.Load(os.DirFS("testdata/v1"), "tree.json")
	require.NoError(t, err)
	l := &loader{loggedGame: newLoggedGameIn(t, new(ecs.NewWorld(8))), samples: [][]byte{v1(t, "save.json"), v1(t, "export.json")}}
	l.ai.MustCompile(tree)
	l.entities = l.withV1Entities().world.DumpEntities()
	require.NoError(t, l.ai.Load(l.samples[0]))
	l.ai.Flush()
	l.samples = append(l.samples, l.save())

	// This tree has values of many forms. Its agent is exported with detours, and the loader has the tree as it was before that edit.
	values := []bp.Variable{bp.Var("list", []any{1, "\xff", step}), bp.Var("map", map[ecs.Entity]*hiding{{}: {Speed: &Speed{}}}), bp.Var("dial", dial{1})}
	first, second := say("x"), hold("h", bp.Parallel(job("a", 3), bp.Cooldown(step, bp.Idle())))
	agent := l.spawn(l.ai.MustCompile(bp.NewTree("mixed", bp.Sequence(first, second, say("y")), values...)))
	l.run(1)
	require.NoError(t, l.ai.Reload(bp.NewTree("mixed", bp.Sequence(say("y"), second, first), values...)))
	for _, agent := range []ecs.Entity{agent, slices.Collect(l.ai.Agents())[0]} {
		export, err := l.ai.Export(agent)
		require.NoError(t, err)
		l.samples = append(l.samples, export)
	}
	require.NoError(t, l.ai.Reload(bp.NewTree("mixed", bp.Sequence(first, second, say("y")), values...)))
	return l
}

// try checks that data is either refused without a trace, or gives agents that run, save and stop. They may well do nonsense.
func (l *loader) try(t require.TestingT, data []byte) (accepted bool) {
	l.t, l.log = t, nil
	l.world.Reset()
	l.world.LoadEntities(&l.entities)
	host, before := l.world.NewEntity(), l.save()
	if l.ai.Load(data) == nil || l.ai.Import(host, data, nil) == nil {
		accepted = true
		l.run(4)
		l.save()
		for agent := range l.ai.Agents() {
			l.ai.Stop(agent)
		}
		l.run(1)
	} else {
		require.Equal(t, before, l.save())
		require.Equal(t, len(l.entities.Alive)+1, countEntities(l.world))
	}
	require.Zero(t, blocks(l.world))
	for query := l.world.Query(ecs.All()); query.Next(); {
		require.Empty(t, query.Ids(), "entity %v", query.Entity())
	}
	return accepted
}

func FuzzLoad(f *testing.F) {
	l := newLoader(f)
	for _, sample := range l.samples {
		require.True(f, l.try(f, sample))
		f.Add(sample)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		defer budget.Start(t, len(data))()
		l.try(t, data)
	})
}

// Changing bytes seldom leaves JSON. This changes values, mostly for others of the same name.
func TestAWellFormedButWrongSaveDoesNoHarm(t *testing.T) {
	l := newLoader(t)
	check(t, 10, func(g *generator) {
		var file any
		require.NoError(g, json.Unmarshal(oneOf(g, l.samples...), &file))
		for range 1 + g.pick(3) {
			slots := slotsIn(file, "")
			victim := oneOf(g, slots...)
			namesakes := slices.DeleteFunc(slots, func(s slot) bool { return s.name != victim.name })
			wrong, err := json.Marshal(oneOf(g, oneOf(g, namesakes...).value, oneOf(g, namesakes...).value, oneOf[any](g, nil, 0, -1, 2, int64(1<<31), int64(math.MaxInt64), true, "")))
			require.NoError(g, err)
			g.Logf("%s: %v becomes %s", victim.name, victim.value, wrong)
			victim.set(json.RawMessage(wrong))
		}
		data, err := json.Marshal(file)
		require.NoError(g, err)
		l.try(g, data)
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
