package blueprint_test

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/check"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/tools/budget"
)

type (
	Pause struct{ Rest time.Duration }
	Leg   struct {
		Pause
		Limit  *time.Duration `json:"limit,omitempty"`
		Grace  bp.Optional[time.Duration]
		Quoted time.Duration `json:",string"`
	}
	Tour struct {
		Legs    []Leg
		Window  [2]time.Duration
		ByName  map[string]time.Duration
		ByTime  map[time.Duration]string
		Timeout *time.Duration
		Maybe   bp.Optional[[]time.Duration]
	}
)

func tour() Tour {
	return Tour{
		Legs:    []Leg{{Pause{2 * time.Second}, new(time.Minute), bp.Some(250 * time.Millisecond), time.Hour}},
		Window:  [2]time.Duration{-1, 100 * time.Microsecond},
		ByName:  map[string]time.Duration{"none": 0},
		ByTime:  map[time.Duration]string{-time.Second: "early"},
		Timeout: new(3 * time.Second),
		Maybe:   bp.Some([]time.Duration{time.Second}),
	}
}

// runTour returns the task that a tree starts. The game's catalogue and its file must judge the tree alike.
func runTour(t *testing.T, tree *bp.Tree) (Tour, error) {
	t.Helper()
	world := ecs.NewWorld()
	ai := bttask.New(&world)
	bttask.Task[Tour](ai, "Tour", nil)
	compiled, err := ai.Compile(tree)
	fromFile := check.Tree(tree, throughJSON(t, ai.Catalogue()))
	if err != nil {
		require.Len(t, fromFile, 1)
		return Tour{}, err
	}
	require.Empty(t, fromFile)
	agent := world.NewEntity()
	ai.MustStart(agent, compiled)
	ai.Update(&world)
	return *bttask.Access[Tour](ai).Get(agent), nil
}

func tourWith(t *testing.T, ports string) *bp.Tree {
	tree, err := bp.Unmarshal([]byte(fileWith(`{"leaf": "Tour", "ports": {`+ports+`}}`)), nil, "t.json")
	require.NoError(t, err)
	return tree
}

const tourWithUnits = `"ByName": {"none": "0s"}, "ByTime": {"-1s": "early"}, ` +
	`"Legs": [{"Rest": "2s", "limit": "1m0s", "Grace": {"Value": "250ms", "Given": true}, "Quoted": "1h0m0s"}], ` +
	`"Maybe": ["1s"], "Timeout": "3s", "Window": ["-1ns", "100µs"]`

func TestADurationHasItsUnitAtAnyDepth(t *testing.T) {
	fromGo := bp.NewTree("t", bp.Leaf("Tour").With(tour()))
	saved, err := bp.Marshal(fromGo)
	require.NoError(t, err)
	assert.Contains(t, string(saved), tourWithUnits)
	assert.Contains(t, fromGo.String(), `Window=["-1ns","100µs"]`)

	asText := tourWith(t, tourWithUnits)
	for port, literal := range asText.Root.Ports {
		text, _ := json.Marshal(literal)
		asText.Root.Ports[port] = bp.Text(text)
	}
	asText.Root.Ports["Timeout"] = bp.Text("3s")
	released, err := bp.Load(version1, "durations.json")
	require.NoError(t, err)
	for name, tree := range map[string]*bp.Tree{
		"Go": fromGo, "JSON": tourWith(t, tourWithUnits), "text": asText, "bare nanoseconds": released,
		"untyped Go": bp.NewTree("t", fromGo.Root.Set("Timeout", 3*time.Second).Set("Window", []any{time.Duration(-1), "0.1ms"})),
	} {
		got, err := runTour(t, tree)
		require.NoError(t, err, name)
		assert.Equal(t, tour(), got, name)
	}
}

func TestAnOptionalWithinALiteralIsWrittenAsItsValue(t *testing.T) {
	got, err := runTour(t, tourWith(t, `"Legs": [{"Grace": "2s"}, {"Grace": null}, {"Grace": "0s"}]`))
	require.NoError(t, err)
	assert.Equal(t, []Leg{{Grace: bp.Some(2 * time.Second)}, {}, {Grace: bp.Some[time.Duration](0)}}, got.Legs)
}

func TestASmallNumberIsNoDuration(t *testing.T) {
	for ports, want := range map[string]string{
		`"Window": [2, 5]`:                     `[2,5] does not fit (the duration 2 needs a unit; write "2s", "2ms" or "2ns")`,
		`"Window": {"$text": "[0, 99999]"}`:    `the duration 99999 needs a unit`,
		`"Legs": [{"Rest": 1.5}]`:              `field Rest: the duration 1.5 needs a unit`,
		`"Legs": [{"limit": -2}]`:              `field limit: the duration -2 needs a unit`,
		`"Legs": [{"Grace": 500}]`:             `the duration 500 needs a unit`,
		`"Legs": [{"Quoted": "2"}]`:            `the duration 2 needs a unit`,
		`"ByName": {"a": 60000}`:               `the duration 60000 needs a unit`,
		`"ByTime": {"2": "a"}`:                 `the duration 2 needs a unit`,
		`"ByTime": {"1s": "a", "1000ms": "b"}`: `the duration "1s" is given twice`,
		`"Timeout": 2`:                         `the duration 2 needs a unit`,
		`"Maybe": ["soon"]`:                    `"soon" is not a duration such as "1.5s"`,
		`"Maybe": [true]`:                      `true is not a duration such as "1.5s"`,
	} {
		_, err := runTour(t, tourWith(t, ports))
		assert.ErrorContains(t, err, want, ports)
	}
}

func TestAVariableOfTypeAnyKeepsItsNumbersType(t *testing.T) {
	loaded := saveAndLoad(t, bp.NewTree("t", bp.Assign("x", time.Second), bp.Var[any]("x", 3)))
	assert.Equal(t, 3, loaded.Variables[0].Initial)
	assert.Equal(t, time.Second, loaded.Root.Ports["value"])
}

// Whatever fits a type is saved as a literal that gives the same value.
func FuzzLiteral(f *testing.F) {
	f.Add(`{` + tourWithUnits + `}`)
	f.Add(`{"legs": [{"Grace": 2000000000, "Quoted": "-1", "limit": null}], "ByTime": {"100000": ""}, "Maybe": ["1h"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		defer budget.Start(t, len(text))()
		first, err := program.Convert(bp.Text(text), reflect.TypeFor[Tour]())
		if err != nil {
			return
		}
		loaded := saveAndLoad(t, bp.NewTree("t", bp.Leaf("L").Set("p", first.Interface())))
		again, err := program.Convert(loaded.Root.Ports["p"], first.Type())
		require.NoError(t, err)
		require.Equal(t, first.Interface(), again.Interface())
	})
}
