package check_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/check"
	"github.com/archebt/arche-bt/bttask"
)

type (
	Point  struct{ X, Y float64 }
	Vitals struct{ HP, Max int }
	Member struct {
		Squad ecs.Entity
		Mates []ecs.Entity
		Mood  Mood
		Rank  Rank
	}
	Orders struct {
		Target ecs.Entity
		Route  []Point
		Job    string
		Ready  time.Duration
		Next   *Orders
		Parts  []Orders
	}
	Tuning struct {
		Bravery float32
		Boss    ecs.Entity
	}
	Hit struct {
		By     ecs.Entity `bt:"by,out"`
		Damage int        `bt:"damage,out"`
	}
	Follow struct {
		Whom ecs.Entity `bt:"whom"`
		Path []Point    `bt:"path"`
	}
	Rank uint8
	// Mood is an enum that parses its own names.
	Mood int
)

func (m *Mood) UnmarshalText(text []byte) error {
	if *m = Mood(slices.Index([]string{"calm", "angry"}, string(text))); *m < 0 {
		return fmt.Errorf("there is no mood %q", text)
	}
	return nil
}

func newGame() *bttask.Plugin {
	world := ecs.NewWorld()
	ecs.AddResource(&world, &Tuning{})
	ai := bttask.New(&world)
	bttask.Access[Vitals](ai)
	bttask.Access[Member](ai)
	bttask.Access[Orders](ai)
	bttask.EventOf[Hit](ai, "hit")
	bttask.Task[Follow](ai, "Follow", nil, bttask.Failures("blocked"))
	bttask.Func2(ai, "distance", func(ecs.Entity, Point) float64 { return 0 })
	bttask.Func1(ai, "nearest", func([]ecs.Entity) ecs.Entity { return ecs.Entity{} })
	bttask.Constant(ai, "Angry", Mood(1))
	bttask.Constant(ai, "Calm", Mood(0))
	bttask.Constant(ai, "Captain", Rank(3))
	bttask.Constant(ai, "Home", Point{1, 2})
	bttask.Constant(ai, "Rest", time.Second)
	bttask.Constant(ai, "Tries", 3)
	ai.MustCompile(bp.NewTree("chase", bp.Leaf("Follow").Bind("whom", "prey"), bp.Variable{Name: "prey"}, bp.Var("patience", time.Second)))
	return ai
}

func fileWith(t *testing.T, root string) *bp.Tree {
	t.Helper()
	tree, err := bp.Unmarshal([]byte(`{"version": 1, "name": "t", "root": `+root+`,
		"variables": [{"name": "target", "type": "ecs.Entity"}, {"name": "x"}, {"name": "spots", "type": "[]check_test.Point"}]}`), nil, "t.json")
	require.NoError(t, err, root)
	return tree
}

// A catalogue that has been through a file has no real type left, and must still judge as the game does.
func TestACatalogueFileJudgesAsTheGameDoes(t *testing.T) {
	data, err := json.Marshal(newGame().Catalogue())
	require.NoError(t, err)
	var catalogue bp.Catalogue
	require.NoError(t, json.Unmarshal(data, &catalogue))

	const idle, follow = `{"idle": []}`, `{"task": "Follow"}`
	expr := func(text string) string { return fmt.Sprintf(`{"expr": %q}`, text) }
	for root, want := range map[string]string{
		expr(`target.Vitals.HP < Tuning.Bravery * Vitals.Max`):                                                                 "",
		expr(`Member.Squad.Orders.Target.Vitals.HP > 0 && alive(Tuning.Boss)`):                                                 "",
		expr(`Member.Mates[0].Vitals.HP > 0 && target != self`):                                                                "",
		expr(`nearest(Member.Mates).Vitals.HP > 0 && has(self.Orders)`):                                                        "",
		expr(`distance(target, Home) < Home.X + len(spots) && now() > Rest`):                                                   "",
		expr(`Member.Mood == Angry && Member.Mood != Calm`):                                                                    "",
		expr(`Member.Rank >= Captain`):                                                                                         "",
		expr(`Orders.Next.Next.Job == "" && len(Orders.Parts) > 0`):                                                            "",
		expr(`Orders.Parts[0].Parts[1].Target == target`):                                                                      "",
		`{"repeat": "{Tries}", "do": {"wait": "{Rest}"}}`:                                                                      "",
		`{"assign": "{target.Vitals.HP}", "value": {"$expr": "Vitals.Max - 1"}}`:                                               "",
		`{"assign": "{Tuning.Boss}", "value": "{self}"}`:                                                                       "",
		`{"forEach": "{Member.Mates}", "item": "{x}", "do": ` + expr("x.Vitals.HP > 0") + `}`:                                  "",
		`{"sequence": [{"event": "hit", "ports": {"by": "{x}"}}, ` + expr("x.Vitals.HP > 0") + `]}`:                            "",
		`{"raise": "hit", "ports": {"on": "{Member.Squad}", "by": "{self}", "damage": 2}}`:                                     "",
		`{"task": "Follow", "ports": {"path": {"$live": "target.Orders.Route"}}}`:                                              "",
		`{"subtree": "chase", "ports": {"prey": "{Orders.Target}", "patience": "2s"}}`:                                         "",
		`{"run": "{target.Orders.Job}", "ports": {"prey": "{target}"}}`:                                                        "",
		`{"cooldown": "1s", "ports": {"key": "{Member.Squad.Orders.Ready}"}, "do": ` + follow + `}`:                            "",
		`{"switch": "{Member.Mood}", "do": [{"case": "calm", "do": ` + idle + `}, {"case": "angry", "do": ` + idle + `}]}`:     "",
		`{"switch": "{Member.Mood}", "do": [{"case": "{Calm}", "do": ` + idle + `}, {"case": "{Angry}", "do": ` + idle + `}]}`: "",

		expr(`target.Vitls.HP > 0`):                                      `column 8: an entity has no registered component "Vitls"; did you mean "Vitals"?`,
		expr(`target.Vitals.Hp > 0`):                                     `column 15: check_test.Vitals has no exported field "Hp"; did you mean "HP"?`,
		expr(`1 < Tunning.Bravery`):                                      `column 5: "Tunning" is neither a variable nor a registered component, resource or constant; did you mean "Tuning"?`,
		expr(`Member.Mood == Angy`):                                      `did you mean "Angry"?`,
		expr(`distanse(target, Home) < 1`):                               `column 1: there is no function "distanse"; did you mean "distance"?`,
		expr(`distance(Home, target) < 1`):                               `argument 1 of distance: an ecs.Entity is needed, but this is a check_test.Point`,
		expr(`alive(Vitals)`):                                            `an ecs.Entity is needed, but this is a check_test.Vitals`,
		expr(`target < self`):                                            `values of type ecs.Entity have no order`,
		expr(`Rest > 1`):                                                 `cannot be compared`,
		expr(`spots + 1 > 0`):                                            `+ does not apply to a []check_test.Point and a whole number`,
		`{"assign": "{Home.X}", "value": 1}`:                             `can only be read`,
		`{"event": "hit", "ports": {"damge": "{x}"}}`:                    `did you mean "damage"?`,
		`{"event": "hti", "ports": {"damage": "{x}"}}`:                   `did you mean "hit"?`,
		`{"raise": "hit", "ports": {"on": "{Vitals}"}}`:                  `port "on" has type ecs.Entity, but key "Vitals" has type check_test.Vitals`,
		`{"task": "Follow", "ports": {"whom": "{target.Orders.Route}"}}`: `port "whom" has type ecs.Entity, but key "target.Orders.Route" has type []check_test.Point`,
		`{"subtree": "chase", "ports": {"pray": "{target}"}}`:            `did you mean "prey"?`,
		`{"subtree": "chase", "ports": {"prey": "{Vitals}"}}`:            `has type ecs.Entity, but key`,
		expr(`Member.Mood == Home`):                                      `a check_test.Mood cannot be compared with a check_test.Point`,
		`{"subtree": "chace"}`:                                           `there is no tree "chace" to call`,
	} {
		_, err := newGame().Compile(fileWith(t, root))
		problems := check.Tree(fileWith(t, root), &catalogue)
		if want == "" {
			assert.NoError(t, err, root)
			assert.Empty(t, problems, root)
		} else {
			assert.ErrorContains(t, err, want, root)
			assert.Contains(t, problems.Error(), want, root)
		}
	}
}

func TestWarningsThatNeedTypes(t *testing.T) {
	follow := bp.Leaf("Follow")
	for want, root := range map[string]bp.Node{
		"t/switch/case[1]: unreachable: case[0] comes first, and has the same value": bp.Switch(bp.Key("Member.Rank"), bp.Case(3, follow), bp.Case(bp.Key("Captain"), follow)),
		"t/forEach/Follow: unreachable: the list is empty":                           bp.ForEach([]int{}, "Vitals.HP", follow),
		"t/machine/a/edge[2]: unreachable: edge[1] comes first, and takes the same outcome": bp.Machine(
			bp.State("a", follow, bp.On(bp.Failure, "a"), bp.On("blocked", "a"), bp.On(bp.Success, "a"))),
	} {
		assert.EqualError(t, check.Tree(bp.NewTree("t", root), newGame().Catalogue()), "warning: "+want)
	}
}
