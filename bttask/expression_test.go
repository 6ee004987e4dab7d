package bttask_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

type (
	Stamina struct {
		Left, Most float32
		Wounds     uint8
		Serial     uint64
		Pet        *Stamina
	}
	Trooper  struct{ Squad ecs.Entity }
	Briefing struct {
		Target  ecs.Entity
		Route   []int
		ReadyAt time.Duration
		Tries   int
	}
	Forecast struct{ Rain float64 }
	season   uint8
)

// troop is a stage whose agent is in a squad, which has a target.
type troop struct {
	*stage
	stamina       bttask.Component[Stamina]
	briefings     bttask.Component[Briefing]
	squad, target ecs.Entity
	forecast      *Forecast
}

func newTroop(s *stage) troop {
	p := troop{s, bttask.Access[Stamina](s.Plugin), bttask.Access[Briefing](s.Plugin), s.world.NewEntity(), s.world.NewEntity(), &Forecast{0.5}}
	ecs.AddResource(s.world, p.forecast)
	bttask.Access[Trooper](s.Plugin).Set(s.agent, Trooper{p.squad})
	p.briefings.Set(p.squad, Briefing{Target: p.target, Route: []int{4, 5, 6}})
	p.stamina.Set(s.agent, Stamina{Left: 0.1, Most: 10, Wounds: 200, Serial: math.MaxUint64})
	p.stamina.Set(p.target, Stamina{Left: 3, Pet: &Stamina{Left: 1}})
	bttask.Func2(s.Plugin, "hypot", math.Hypot)
	bttask.Constant(s.Plugin, "Winter", season(3))
	return p
}

const targetsStamina = "Trooper.Squad.Briefing.Target.Stamina"

func TestWhatAnExpressionCanRead(t *testing.T) {
	for expression, want := range map[string]string{
		"Stamina.Left < 0.3*Stamina.Most && !false": "true",
		"Stamina.Wounds + Stamina.Wounds":           "400",
		"0.3*Stamina.Most":                          "3",
		"1/2":                                       "0.5",
		targetsStamina + ".Left":                    "3",
		targetsStamina + ".Pet.Left":                "1",
		"Trooper.Squad.Briefing.Route[Winter - 1]":  "6",
		"self.Stamina.Most * Forecast.Rain":         "5",
		"hypot(" + targetsStamina + ".Left, 4)":     "5",
		"has(Stamina.Pet.Left) || has(Briefing)":    "false",
		"alive(Trooper.Squad)":                      "true",
		"Stamina.Serial == Stamina.Serial":          "true",
		"Stamina.Serial + 1":                        "",
		"Stamina.Pet.Left":                          "",
		"Trooper.Squad.Stamina.Left":                "",
		"!(Briefing.Tries > 0)":                     "",
	} {
		s := newTroop(newStage(t))
		s.start(tell(expression))
		if want == "" {
			s.expect("0 =failure")
		} else {
			s.expect("0 " + want + " =success")
		}
	}
}

func TestAFloat32IsComparedAtItsOwnPrecision(t *testing.T) {
	for _, expression := range []string{
		"Stamina.Left == 0.1", "1/10 == Stamina.Left", "-Stamina.Left == -0.1", "2*Stamina.Left <= 0.2", "Stamina.Left/2 == 0.05",
		"max(Stamina.Left, 0) == 0.1", "cond(true, Stamina.Left, 0) == 0.1", "Stamina.Left*Stamina.Most == 1",
		"Stamina.Left*Forecast.Rain > 0.05", // which is a float64
	} {
		s := newTroop(newStage(t))
		s.start(bp.Expr(expression))
		s.step(1)
		assert.Equal(t, bp.Success, first(s.Result(s.agent)), expression)
	}
}

type Boxed[T any] struct{ Value T }

func TestAKeyMayNameAGenericComponent(t *testing.T) {
	s := newTroop(newStage(t))
	bttask.Access[Boxed[int]](s.Plugin).Set(s.agent, Boxed[int]{7})
	bttask.Access[Boxed[int]](s.Plugin).Set(s.squad, Boxed[int]{8})
	s.start(bp.Sequence(bp.Compare("Boxed[int].Value", "==", 7), bp.Compare("Trooper.Squad.Boxed[int].Value", "==", 8)))
	s.expect("0 =success")
}

func TestANumberThatDoesNotFitItsKeyFailsTheNode(t *testing.T) {
	s := newTroop(newStage(t))
	s.start(bp.Repeat(bp.Unlimited, bp.Sequence(bp.Assign("Stamina.Wounds", bp.Expression("Stamina.Wounds + 50")), tell("Stamina.Wounds"))))
	s.expect("0 250 | 1 =failure")
	assert.EqualValues(t, 250, s.stamina.Get(s.agent).Wounds)
}

func TestAFaultInAnExpressionHasItsColumnAndASuggestion(t *testing.T) {
	s := newTroop(newStage(t))
	for expression, want := range map[string]struct {
		column  int
		message string
	}{
		"1 < bravry":                    {5, `did you mean "bravery"?`},
		"Stamina.Lfet < 3":              {9, `did you mean "Left"?`},
		"Forcast.Rain > 0":              {1, `did you mean "Forecast"?`},
		"Trooper.Squad.Brefing.Tries":   {15, `did you mean "Briefing"?`},
		"2 > hypto(1, 2)":               {5, `did you mean "hypot"?`},
		"bravery == Wintre":             {12, `did you mean "Winter"?`},
		`bravery < "3"`:                 {9, "cannot be compared with"},
		"bravery + 1":                   {1, "compare it with something"},
		"now() > 3":                     {7, "cannot be compared with"},
		"hypot(1) > 0":                  {1, "hypot takes 2 arguments, but has 1"},
		"Briefing.Route[0.5] > 0":       {15, "use round, floor, ceil or int"},
		"bravery > 1 &&":                {15, "expected a value"},
		"bravery < 9223372036854775808": {11, "too large"},
	} {
		_, err := s.Compile(bp.NewTree("t", bp.Expr(expression), bp.Var("bravery", 1)))
		problems, _ := errors.AsType[bp.Problems](err)
		if assert.Len(t, problems, 1, expression) {
			assert.Contains(t, problems[0].Message, want.message)
			assert.Equal(t, want.column, problems[0].Column, expression)
			assert.Equal(t, "expr", problems[0].Port)
		}
	}
	for _, key := range []bp.Key{"Winter", "self"} {
		_, err := s.Compile(bp.NewTree("t", bp.Assign(key, bp.Key("self"))))
		assert.Error(t, err, key)
	}
}

func TestKeysWriteThroughEntitiesAndToResources(t *testing.T) {
	type sighting struct {
		Count int     `bt:"count,out"`
		Rain  float64 `bt:"rain,out"`
	}
	inEveryMode(t, func(t *testing.T, st *stage) {
		s := newTroop(st)
		look := bttask.Task(s.Plugin, "Look", func(tasks bttask.Running[sighting]) {
			for run, seen := range tasks.All() {
				seen.Count, seen.Rain = int(s.Frame()+7), float64(s.Frame()+1)
				run.Succeed()
			}
		}).Bind("count", "Trooper.Squad.Briefing.Route[1]").Bind("rain", "Forecast.Rain")
		hurt := bp.Assign(targetsStamina+".Left", bp.Expression(targetsStamina+".Left - 1"))
		s.start(bp.Sequence(hurt, look, tell("Trooper.Squad.Briefing.Route"), look))
		s.expect("1 [4 7 6] | 2 =failure", cue{2, func(*stage) { s.Remove(s.squad) }})
		assert.EqualValues(t, 2, s.stamina.Get(s.target).Left)
		assert.EqualValues(t, 1, s.forecast.Rain, "a task writes all its outputs or none")
	})
}

func TestAKeyThatGoesAbsentFailsItsNode(t *testing.T) {
	for name, lose := range map[string]func(troop){
		"a removal":        func(s troop) { s.Remove(s.target) },
		"a lost component": func(s troop) { s.stamina.Remove(s.target) },
		"a lost squad":     func(s troop) { s.world.RemoveEntity(s.squad) },
		"a zero entity":    func(s troop) { s.briefings.Get(s.squad).Target = ecs.Entity{} },
		"an ID that is used again": func(s troop) {
			s.world.RemoveEntity(s.target)
			s.stamina.Set(s.world.NewEntity(), Stamina{Left: 9})
		},
		"a lost resource": func(s troop) { s.world.Resources().Remove(ecs.ResourceID[Forecast](s.world)) },
	} {
		t.Run(name, func(t *testing.T) {
			inEveryMode(t, func(_ *testing.T, st *stage) {
				s := newTroop(st)
				s.start(bp.While(bp.Expr(targetsStamina+".Left > Forecast.Rain"), endless("A")))
				s.expect("0 +A | 3 -A =failure", cue{3, func(*stage) { lose(s) }})
			})
		})
	}
}

func TestATaskWhoseInputGoesLaterInTheStepFailsWithoutStarting(t *testing.T) {
	inEveryMode(t, func(_ *testing.T, st *stage) {
		s := newTroop(st)
		chase := endless("A").Set("Frames", bp.Expression("round("+targetsStamina+".Left)"))
		s.start(bp.Parallel(chase, s.do("Finish off", func(bttask.Run) { s.Remove(s.target) })))
		s.expect("1 =failure")
	})
}

func TestALivePortFollowsItsKey(t *testing.T) {
	type march struct {
		Route []int
		Goal  int
	}
	inEveryMode(t, func(_ *testing.T, st *stage) {
		s := newTroop(st)
		follow := bttask.Task(s.Plugin, "March", func(tasks bttask.Running[march]) {
			for _, m := range tasks.All() {
				s.note("%v", *m)
				m.Route[0] = -1
			}
		}, bttask.OnStop(func(_ bttask.Run, _ *march, end bttask.End) { s.noteEnd("March", end) }))
		s.start(follow.Set("Route", bp.Live("Trooper.Squad.Briefing.Route")).Bind("Goal", "Trooper.Squad.Briefing.Route[0]"))
		s.expect("0 {[4 5 6] 4} | 1 {[4 5 6] 4} | 2 {[8] 4} | 3 -March =failure",
			cue{2, func(*stage) { s.briefings.Get(s.squad).Route = []int{8} }}, cue{3, func(*stage) { s.Remove(s.squad) }})
	})
	assert.Equal(t, []string{`t/Say: port "Text" is live, but only a task's can be`}, problemsOf(t, bp.Leaf("Say").Set("Text", bp.Live("1"))))
}

func TestForEach(t *testing.T) {
	each := func(list any, child bp.Node) bp.Node {
		return bp.Call(bp.NewTree("each", bp.ForEach(list, "item", child).Bind("index", "i"), bp.Var("item", 0), bp.Var("i", 0)))
	}
	plays(t, "runs its child for each", each([]int{5, 7}, bp.Sequence(tell("10*i + item"), job("A", 1))), "0 5 +A | 1 A:success 17 +A | 2 A:success =success")
	plays(t, "until it fails", each([]int{5, 7, 9}, bp.Sequence(tell("item"), bp.Expr("item < 7"))), "0 5 7 =failure")
	const file = `{"forEach": [5, 7], "item": "{item}", "do": {"action": "Say", "ports": {"Text": {"$expr": "item"}}}}`
	read, err := bp.Unmarshal([]byte(`{"version": 1, "name": "each", "variables": [{"name": "item", "type": "int"}], "root": `+file+`}`), nil, "each.json")
	require.NoError(t, err)
	plays(t, "of a list in a file", bp.Call(read), "0 5 7 =success")
	written, err := bp.Marshal(read)
	require.NoError(t, err)
	assert.Contains(t, string(written), `"forEach": [5, 7]`)
	plays(t, "succeeds for none", each([]int{}, bp.Fail()), "0 =success")
	inEveryMode(t, func(_ *testing.T, st *stage) {
		s := newTroop(st)
		s.start(each(bp.Key("Trooper.Squad.Briefing.Route"), bp.Sequence(tell("item"), bp.Wait(2*sec))))
		s.expect("0 4 | 2 2 | 4 =success", cue{1, func(*stage) { s.briefings.Get(s.squad).Route = []int{1, 2} }})
	})
}

func TestReadingExpressionsAllocatesNothing(t *testing.T) {
	s := newTroop(newStage(t))
	guard := bp.Expr("hypot(" + targetsStamina + `.Left, n) > Forecast.Rain && has(Trooper.Squad.Briefing.Route[n % 3]) && len(name) > 0 && name != "x" && Trooper.Squad != self`)
	count := bp.Assign("n", bp.Expression("cond(alive(self), n + 1, 0)"))
	s.start(bp.While(guard, bp.Forever(bp.Utility(bp.Scored(bp.Expr("n / 2"), count)))), bp.Var("n", 0), bp.Var("name", "a"))
	assert.Zero(t, testing.AllocsPerRun(1, func() { s.step(100) }))
	assert.Equal(t, 200, s.variable(s.agent, "n"))
}

func TestAPanicInAFunctionNamesItsNode(t *testing.T) {
	for want, node := range map[string]bp.Node{
		"tree0/sequence/wait[1]": bp.Wait(0).Set("duration", bp.Expression("broken(1) * 1s")),
		"tree0/sequence/expr[1]": bp.Expr("broken(1) > 0"),
		"tree0/sequence/Odd[1]":  endless("A").Set("Frames", bp.Expression("broken(1)")),
	} {
		s := newStage(t)
		bttask.Func1(s.Plugin, "broken", func(int) int { panic("oh") })
		s.start(bp.Sequence(say("first"), node))
		require.Contains(t, panicText(t, func() { s.step(1) }), "panic in "+want+",")
	}
}
