package blueprint_test

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/check"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/tools/budget"
)

type (
	Size  struct{ X, Y float32 }
	Mood  int
	Chain struct {
		Value int
		Next  *Chain
	}
	stats struct{ Level uint8 }
	Home  struct {
		stats
		Size
		Pos   Vec2 `json:"at"`
		Mood  Mood
		Chain Chain
		Built time.Time
		Grid  [1 << 20]byte
	}
)

func (m *Mood) UnmarshalText(text []byte) error {
	*m = Mood(len(text))
	return nil
}

func input[T any](name string) bp.Port {
	return bp.Port{Name: name, Type: reflect.TypeFor[T](), Input: true}
}

func gameCatalogue() *bp.Catalogue {
	speed, limit := input[float32]("speed"), input[float64]("range")
	speed.Default, speed.Description, limit.Default = float32(1.5), "Metres a second.", math.Inf(1)
	return &bp.Catalogue{
		Leaves: []bp.LeafInfo{
			{Name: "GoTo", Kind: bp.KindTask, Description: "Walks.", Outcomes: []bp.Outcome{bp.Success, bp.Failure}, Ports: []bp.Port{
				input[Vec2]("target"), speed, input[[]Vec2]("path"), input[map[string][2]int8]("costs"), input[Mood]("mood"),
				input[time.Duration]("patience"), input[*Chain]("chain"), input[Home]("home"), input[time.Time]("by"), input[any]("tag"),
			}},
			{Name: "Sees", Kind: bp.KindCondition, Ports: []bp.Port{limit}},
			{Name: "Shout", Kind: bp.KindAction},
			{Name: "Hunger", Kind: bp.KindScore},
			{Name: "Reserve", Kind: bp.KindScope},
			{Name: "RoundRobin", Kind: bp.KindControl},
			{Name: "External", Kind: bp.KindTask, AgentOnly: true},
		},
		Components: []bp.ComponentInfo{{Name: "Home", Type: reflect.TypeFor[Home]()}},
		Types: map[string]reflect.Type{
			"blueprint_test.Vec2": reflect.TypeFor[Vec2](), "blueprint_test.Size": reflect.TypeFor[Size](),
			"blueprint_test.Mood": reflect.TypeFor[Mood](),
		},
	}
}

func throughJSON(t testing.TB, c *bp.Catalogue) *bp.Catalogue {
	t.Helper()
	data, err := json.Marshal(c)
	require.NoError(t, err)
	var read bp.Catalogue
	require.NoError(t, json.Unmarshal(data, &read), "%s", data)
	return &read
}

func TestCatalogueFileJudgesAsTheGameDoes(t *testing.T) {
	game := gameCatalogue()
	once := throughJSON(t, game)
	twice := throughJSON(t, once)
	for ports, isSound := range map[string]bool{
		`"target": {"X": 1}, "speed": 2, "path": [{"Y": 1}], "costs": {"a": [1, 2]}, "patience": "1s"`: true,
		`"mood": "angry", "by": "2030-01-01T00:00:00Z", "tag": [1], "chain": {"Next": {"Value": 1}}`:   true,
		`"mood": {"$text": "calm"}, "home": {"at": {"X": 1}, "Level": 3, "X": 1}, "chain": null`:       true,
		`"target": "{Home.Pos}", "speed": "{Home.X}", "mood": "{Home.Mood}", "by": "{Home.Built}"`:     true,
		`"speed": "{Home.Size.Y}", "chain": "{Home.Chain.Next}", "home": "{Home}"`:                     true,

		`"target": {"Z": 1}`: false, `"speed": "fast"`: false, `"path": [1]`: false, `"costs": {"a": [300, 1]}`: false,
		`"patience": 5`: false, `"home": {"Pos": {}}`: false, `"home": {"Level": -1}`: false, `"sped": 1`: false,
		`"target": "{Home.Size}"`: false, `"speed": "{Home.Level}"`: false, `"speed": "{Home.Poss}"`: false,
		`"speed": "{Home.Chain.Value}"`: false, `"speed": "{Home.Mood}"`: false,
	} {
		tree, err := bp.Unmarshal([]byte(fileWith(`{"task": "GoTo", "ports": {`+ports+`}}`)), nil, "t.json")
		require.NoError(t, err)
		for _, c := range []*bp.Catalogue{game, once, twice} {
			problems := check.Tree(tree, c)
			assert.Equal(t, isSound, problems == nil, "%s: %v", ports, problems)
		}
	}
	assert.EqualError(t, check.Tree(bp.NewTree("t", bp.Leaf("GoTo").Bind("target", "Home.Size")), once),
		`t/GoTo: port "target" has type blueprint_test.Vec2, but key "Home.Size" has type blueprint_test.Size`)
}

func TestCatalogueOfAPlugin(t *testing.T) {
	type Chase struct {
		Who ecs.Entity `bt:"who"`
	}
	world := ecs.NewWorld()
	ai := bttask.New(&world)
	bttask.Access[Home](ai)
	chase := bttask.Task(ai, "Chase", func(bttask.Running[Chase]) {})
	tree := bp.NewTree("t", bp.Sequence(chase.Bind("who", "Home.Pos"), chase.Bind("who", "enemy")), bp.Var("enemy", ecs.Entity{}))
	_, want := ai.Compile(tree)
	assert.EqualError(t, want, `t/sequence/Chase[0]: port "who" has type ecs.Entity, but key "Home.Pos" has type blueprint_test.Vec2`)
	assert.EqualError(t, check.Tree(saveAndLoad(t, tree), throughJSON(t, throughJSON(t, ai.Catalogue()))), want.Error())
}

func TestVersion1FileCompiles(t *testing.T) {
	tree, err := bp.Load(version1, "everything.json")
	require.NoError(t, err)
	for _, c := range []*bp.Catalogue{gameCatalogue(), throughJSON(t, gameCatalogue())} {
		for _, problem := range check.Tree(tree, c) {
			assert.True(t, problem.Warning, problem.Error())
		}
	}
}

func TestCatalogueKeepsWhatEditorsShow(t *testing.T) {
	game, read := gameCatalogue(), throughJSON(t, gameCatalogue())
	assert.Equal(t, game.Leaves[2:], read.Leaves[2:])
	assert.Equal(t, game.Leaves[0].Outcomes, read.Leaves[0].Outcomes)
	assert.Equal(t, bp.Port{
		Name: "speed", Description: "Metres a second.", Type: reflect.TypeFor[float32](), Input: true, Default: json.Number("1.5"),
	}, read.Leaves[0].Ports[1])
	assert.Equal(t, bp.Text("+Inf"), read.Leaves[1].Ports[0].Default)
}

func TestCatalogueErrors(t *testing.T) {
	for fields, want := range map[string]string{
		`"leafs": []`: `1: unknown field "leafs"; did you mean "leaves"?`,
		`"leaves": [{"name": "A", "kind": "wait"}]`:                                `1: "kind" must be task, condition, action, score, scope or control, not "wait"`,
		`"leaves": [{"name": "A", "kind": "task"}, {"name": "A", "kind": "task"}]`: `1: there are two leaves named "A"`,
		`"components": [{"name": "A", "type": "Vec"}]`:                             `1: type "Vec" is not described`,
		`"types": {"A": {"shape": "ring"}}`:                                        `1: type "A": there is no shape "ring"`,
		`"types": {"A": {"shape": "array", "len": 1, "elem": "A"}}`:                `1: type "A": it contains itself`,
		`"types": {"A": {"shape": "array", "len": -1, "elem": "int"}}`:             `1: "len" must be a whole number from 0 to 2147483647, not -1`,
	} {
		assert.EqualError(t, new(bp.Catalogue).UnmarshalJSON([]byte(`{"version": 1, `+fields+`}`)), want)
	}
}

func TestCatalogueWithTypesThatDoubleStaysSmall(t *testing.T) {
	types := []string{`"T0": {"shape": "struct"}`}
	for i := range 100 {
		types = append(types, fmt.Sprintf(`"T%d": {"shape": "struct", "variable": true, "fields": [{"name": "A", "type": "T%d"}, {"name": "B", "type": "T%[2]d"}]}`, i+1, i))
	}
	var c bp.Catalogue
	require.NoError(t, c.UnmarshalJSON([]byte(`{"version": 1, "types": {`+strings.Join(types, ",")+`}}`)))
	assert.Equal(t, "shape.Opaque", c.Types["T100"].String())
}

// Whatever catalogue is read can check a tree, and be written and read again.
func FuzzCatalogue(f *testing.F) {
	seed, err := json.Marshal(gameCatalogue())
	require.NoError(f, err)
	f.Add(seed)
	f.Add([]byte(`{"version":1,"types":{"A":{"shape":"struct","fields":[{"name":"B","type":"B","embedded":true}]},"B":{"shape":"map","key":"int","elem":"A"}}}`))
	tree, err := bp.Load(version1, "everything.json")
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, data []byte) {
		defer budget.Start(t, len(data))()
		var c bp.Catalogue
		if c.UnmarshalJSON(data) == nil {
			_ = check.Tree(tree, &c)
			throughJSON(t, &c)
		}
	})
}
