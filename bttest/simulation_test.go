package bttest

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/tools/budget"
)

func prepare(t *testing.T, tree *bp.Tree, text string, options ...bttask.PluginOption) *Simulation {
	t.Helper()
	script, err := ParseScript("script", []byte(text))
	require.NoError(t, err)
	s, err := Simulate(tree, script, options...)
	require.NoError(t, err)
	return s
}

// play returns a word for each frame, with its actions and tasks, and then the status.
func play(t *testing.T, script string, root bp.Node, variables ...bp.Variable) string {
	t.Helper()
	s := prepare(t, bp.NewTree("t", root, variables...), script)
	var words []string
	var last Frame
	for last = range s.Frames() {
		words = append(words, strings.Join(slices.Concat(last.Did, last.Running), "+"))
	}
	require.NoError(t, s.Err())
	return strings.Join(words, " ") + last.Status
}

func TestALeafOfUnknownKindIsATaskUnlessItMustBeInstant(t *testing.T) {
	assert.Equal(t, "B@0 success", play(t, `{}`, bp.While(bp.Sequence(bp.Leaf("A")), bp.Leaf("B"))))
	assert.Equal(t, "B@0 success", play(t, `{}`, bp.While(bp.Call(bp.NewTree("test", bp.Leaf("A"))), bp.Leaf("B"))))
	assert.Equal(t, " Dropfailure", play(t, `{}`, bp.Timeout(time.Millisecond, bp.OnHalt(bp.Idle(), bp.Leaf("Drop")))))
}

func TestScoresAndScopesFollowTheScript(t *testing.T) {
	choice := bp.Utility(bp.Scored(bp.Leaf("Low"), bp.Leaf("A")), bp.Scored(bp.Leaf("High"), bp.Leaf("B")))
	assert.Equal(t, "A@0 success", play(t, `{}`, choice))
	assert.Equal(t, "B@0 success", play(t, `{"conditions": {"Low": "0"}}`, choice))

	hold := bp.Node{Kind: bp.KindScope, Name: "Hold"}.Over(bp.Leaf("A"))
	assert.Equal(t, "A@0 success", play(t, `{}`, hold))
	assert.Equal(t, "failure", play(t, `{"conditions": {"Hold": "0"}}`, hold))
}

func TestEventsAreRaisedByTheScript(t *testing.T) {
	wait := bp.Sequence(bp.WaitUntil(bp.Event("bell")), bp.Leaf("A"))
	assert.Equal(t, "  A@2 success", play(t, `{"conditions": {"bell": "001"}}`, wait))
	assert.Equal(t, "  running", play(t, `{"frames": 3}`, wait))
	assert.Equal(t, "  running", play(t, `{"frames": 3.0}`, wait))
}

func TestKeysOfTheGameNeedNoGame(t *testing.T) {
	hurt := bp.Compare("Health.Points", "<", 30)
	assert.Equal(t, "success", play(t, `{}`, hurt))
	assert.Equal(t, "failure", play(t, `{"conditions": {"Health.Points": "0"}}`, hurt))
	assert.Equal(t, "Go@0 success", play(t, `{}`, bp.Sequence(
		bp.Assign("spot.X", 1), bp.Wait(time.Second).Bind("duration", "Stats.Rest"), bp.Leaf("Go").Bind("to", "spot"),
	), bp.Variable{Name: "spot", Type: "main.Vec2"}))
	assert.Equal(t, "failure", play(t, `{}`, bp.Sequence(bp.Chance(1).Bind("probability", "Stats.Luck"), bp.Limit(1, bp.Succeed()).SharedBy("Stats.Luck"))))
	assert.Equal(t, "failure", play(t, `{}`, bp.Sequence(bp.Assign("n", 2), bp.Compare("n", "==", 3)), bp.Var("n", 3)))
}

func TestNamedOutcomes(t *testing.T) {
	machine := bp.Machine(
		bp.State("go", bp.Leaf("Go"), bp.On("arrived", "rest"), bp.On("lost", "end")),
		bp.State("rest", bp.Leaf("Rest"), bp.On(bp.Success, "end")),
		bp.Final("end", "done"))
	assert.Equal(t, "Go@0 Rest@1 done", play(t, `{}`, machine))
	assert.Equal(t, "Go@0 Go@0 done", play(t, `{"tasks": {"Go": ["lost:2"]}}`, machine))

	s := prepare(t, bp.NewTree("t", machine), `{"tasks": {"Rest": ["F1"]}}`)
	assert.Len(t, slices.Collect(s.Frames()), 3)
	assert.EqualError(t, s.Err(), `in frame 2, "Rest" ended in "failure", and its state has no edge for that`)
}

var badScripts = map[string]string{
	`[]`:                                               "expected an object",
	`{"frames": 0}`:                                    `"frames" must be a whole number from 1 to`,
	`{"task": {}}`:                                     `did you mean "tasks"?`,
	`{"tasks": {"A": []}}`:                             `"A" must be a list such as`,
	`{"tasks": {"A": "S1"}}`:                           `"A" must be a list such as`,
	`{"tasks": {"A": ["S0"]}}`:                         `1 or more frames`,
	`{"conditions": {"A": 110}}`:                       `"A" must be a string of 0 and 1`,
	`{"actions": {"A": "1x1"}}`:                        `"A" must be a string of 0 and 1`,
	`{"conditions": {"A": [1]}}`:                       `true, false or the name of a failure`,
	`{"scores": {"A": ["high"]}}`:                      `expected a number`,
	`{"failures": ["success"]}`:                        `the name of a failure`,
	`{"events": {"two": ["go"]}}`:                      `"two" must be the number of a frame`,
	`{"events": {"2": "go"}}`:                          `"2" must be a list`,
	`{"events": {"2": [{"event": "go", "port": {}}]}}`: `did you mean "ports"?`,
	`{"values": {"2": {"hp": null}}}`:                  `"hp" must be a value`,
	`{"controls": {"A": "selecter"}}`:                  `did you mean "selector"?`,
	`{"values": {"0": {"` + strings.Repeat("k", 201) + `": 1}}}`: `of at most 200 bytes`,
	`{"controls": {"A": "idle"}}`:                                `a built-in node that takes children`,
	`{"conditions": {"A": "1"}, "actions": {"A": "1"}}`:          `"A" is already scripted as a condition`,
}

func TestBadScripts(t *testing.T) {
	for text, want := range badScripts {
		_, err := ParseScript("s.json", []byte(text))
		assert.ErrorContains(t, err, want, text)
		assert.ErrorContains(t, err, "s.json:1: ", text)
	}
}

// Whatever loads can be simulated or is refused, under whatever script reads.
func FuzzSimulate(f *testing.F) {
	tree, err := os.ReadFile("../blueprint/testdata/v1/everything.json")
	require.NoError(f, err)
	f.Add(string(tree), `{}`)
	for _, root := range []string{
		`{"reactiveSequence": [{"leaf": "A"}, {"parallel": [{"task": "B"}, {"wait": [], "ports": {"duration": "{K.L}"}}]}]}`,
		`{"forever": {"selector": [{"event": "A"}, {"timeout": {"leaf": "B"}, "ports": {"duration": "20ms"}}]}}`,
	} {
		f.Add(fmt.Sprintf(`{"version": 1, "name": "t", "root": %s}`, root), `{"tasks": {"B": ["S2", "x:1"]}, "conditions": {"A": "10"}}`)
	}
	const script = `{"events": {"1": ["A", {"event": "A", "ports": {"p": 1}}]}, "values": {"0": {"v": 1, "K.L": [1, 2]}}, "controls": {"C": "selector"}, "failures": ["x"]}`
	for _, root := range []string{
		`{"forEach": "{K.L}", "item": "{v}", "do": {"switch": "{v}", "do": [{"case": 1, "do": {"expr": "v < K.M + RED"}}, {"run": "{J}"}]}}`,
		`{"leaf": "C", "do": [{"raise": "A", "ports": {"p": {"$expr": "v + 1"}}}, {"waitUntil": {"event": "A", "ports": {"p": "{v}"}}}]}`,
	} {
		f.Add(fmt.Sprintf(`{"version": 1, "name": "t", "variables": [{"name": "v"}], "root": %s}`, root), script)
	}
	f.Fuzz(func(t *testing.T, tree, text string) {
		defer budget.Start(t, len(tree)+len(text))()
		source, err := bp.Unmarshal([]byte(tree), os.DirFS("../blueprint/testdata/v1"), "t.json")
		script, scriptErr := ParseScript("script", []byte(text))
		if err != nil || scriptErr != nil {
			return
		}
		script.Frames = 20
		if s, err := Simulate(source, script); err == nil {
			assert.NotEmpty(t, slices.Collect(s.Frames()))
		}
	})
}
