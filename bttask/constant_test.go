package bttask_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// shown has a port of each type that a constant of a file may have to become.
type shown struct {
	Time  time.Duration
	Text  string
	Real  float32
	Point struct{ X, Y float64 }
}

func TestConstantsOfAFileTakeTheTypeThatTheirUseNeeds(t *testing.T) {
	const file = `{"version": 1, "name": "t", "variables": [{"name": "i", "type": "int", "initial": 1}], "constants": {
		"Gap": "2s", "Gaps": ["1s", "90s"], "Zero": "0",
		"Levels": [{"Name": "5m", "Rest": "1s", "Power": 1, "At": {"X": 1, "Y": 2}}, {"Name": "10m", "Rest": "3s", "Power": 2.5, "At": {"X": 3, "Y": 4}}]
	}, "root": {"action": "Show", "ports": {%q: %s}}}`
	for _, c := range []struct{ port, given, want string }{
		{"Time", `{"$expr": "1.5 * Gap"}`, "3s"},
		{"Time", `{"$expr": "-Gap + max(Gap, Gaps[i])"}`, "1m28s"},
		{"Real", `{"$expr": "Gaps[i] / Gap"}`, "45"},
		{"Text", `{"$expr": "\"in \" + Gap"}`, "in 2s"},
		{"Text", `{"$expr": "Zero + Zero"}`, "00"},
		{"Text", `"{Gaps[i]}"`, "90s"},
		{"Text", `"{Levels[i].Name}"`, "10m"},
		{"Time", `{"$expr": "2 * Levels[i].Rest"}`, "6s"},
		{"Real", `{"$expr": "Levels[i].Power + Levels[0].At.Y"}`, "4.5"},
		{"Point", `"{Levels[i].At}"`, "{3 4}"},
		{"Real", `"{Levels[i].Powr}"`, `element 0 of the constant has no field "Powr"; did you mean "Power"?`},
	} {
		world := ecs.NewWorld()
		ai, got := bttask.New(&world), ""
		bttask.ActionWith(ai, "Show", func(_ bttask.Run, s *shown) bool {
			got = fmt.Sprint(map[string]any{"Time": s.Time, "Text": s.Text, "Real": s.Real, "Point": s.Point}[c.port])
			return true
		})
		source, err := bp.Unmarshal(fmt.Appendf(nil, file, c.port, c.given), nil, "t.json")
		require.NoError(t, err)
		tree, err := ai.Compile(source)
		if err != nil {
			assert.ErrorContains(t, err, ": "+c.want, c.given)
			continue
		}
		ai.MustStart(world.NewEntity(), tree)
		ai.Update(&world)
		assert.Equal(t, c.want, got, c.given)
	}
}

func TestTheSlipsOfADesignerAreNamed(t *testing.T) {
	const file = `{"version": 1, "name": "t", "variables": [{"name": "it"}, {"name": "n", "type": "int"}], "root": %s}`
	for root, want := range map[string]string{
		`{"assign": "{n}", "value": "{n+1}"}`: `that is an expression; write {"$expr": "n+1"}`,
		`{"expr": "it.Body.X > 0"}`:           `a variable without a type has no field "Body"; declare one, such as "type": "ecs.Entity"`,
		`{"subtree": "ues"}`:                  `there is no tree "ues" to call; did you mean "use"?`,
		`{"subtree": "tkae"}`:                 `there is no tree "tkae" to call; did you mean "take"?`,
	} {
		world := ecs.NewWorld()
		ai := bttask.New(&world)
		ai.MustCompile(bp.NewTree("use", bp.Idle()))
		source, err := bp.Unmarshal(fmt.Appendf(nil, file, root), nil, "t.json")
		require.NoError(t, err)
		assert.ErrorContains(t, ai.Install(source, bp.NewTree("take", bp.Idle())), want)
	}
}

func TestATableIsConvertedOnceHoweverManyUseIt(t *testing.T) {
	allocations := func(users int) float64 {
		rows := strings.Repeat(`{"Power": 1, "Rest": "1s"},`, 2000)
		var calls, subtrees []string
		for k := range users {
			calls = append(calls, fmt.Sprintf(`{"subtree": "s%d"}`, k))
			subtrees = append(subtrees, fmt.Sprintf(`{"name": "s%d", "root": {"wait": {"$expr": "Levels[%[1]d].Power * Levels[0].Rest"}}}`, k))
		}
		source, err := bp.Unmarshal(fmt.Appendf(nil, `{"version": 1, "name": "t", "constants": {"Levels": [%s]}, "root": {"sequence": [%s]}, "subtrees": [%s]}`,
			strings.TrimSuffix(rows, ","), strings.Join(calls, ","), strings.Join(subtrees, ",")), nil, "t.json")
		require.NoError(t, err)
		return testing.AllocsPerRun(1, func() { bttask.New(new(ecs.NewWorld())).MustCompile(source) })
	}
	assert.Less(t, allocations(50), 2*allocations(1))
}
