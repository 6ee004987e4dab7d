package btcpp_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/btcpp"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/bttest"
)

type Mode uint8

type Blackboard struct {
	BatteryLevel float32
	Mode         Mode
	Docked       bool
	Rest         time.Duration
	Route        []int
}

type Battery struct{ Level int }

// robot is a game with a Blackboard, an enum, an action that writes an entry and one that reads one.
type robot struct {
	*bttest.Test
	board bttask.Component[Blackboard]
	said  []int
}

func newRobot(t *testing.T) *robot {
	r := &robot{Test: bttest.New(t)}
	r.board = bttask.Access[Blackboard](r.AI)
	r.board.Set(r.Agent, Blackboard{BatteryLevel: 0.5, Rest: time.Second, Route: []int{4, 5}})
	bttask.Access[Battery](r.AI).Set(r.Agent, Battery{Level: 7})
	bttask.Constant(r.AI, "CHARGING", Mode(2))
	type count struct {
		Found int `bt:"found,out"`
	}
	type say struct {
		Number int `bt:"number"`
	}
	bttask.ActionWith(r.AI, "Count", func(_ bttask.Run, ports *count) bool { ports.Found = 3; return true })
	bttask.ActionWith(r.AI, "Say", func(_ bttask.Run, ports *say) bool { r.said = append(r.said, ports.Number); return true })
	return r
}

func (r *robot) run(t *testing.T, xml string, options ...btcpp.Option) {
	t.Helper()
	source, err := load(xml, options...)
	require.NoError(t, err)
	r.Start(source)
	r.StepToEnd()
	r.AssertEnded(blueprint.Success)
}

func steps(xml string) string { return tree("Main", "<Sequence>"+xml+"</Sequence>") }

func TestTheCatalogueSuppliesEntriesAndEnums(t *testing.T) {
	r := newRobot(t)
	r.run(t, format4(steps(`
		<Script code="battery_level += 0.25; mode = CHARGING; docked = battery_level == 0.75; rest *= 2"/>
		<Switch2 variable="{mode}" case_1="1" case_2="CHARGING"><AlwaysFailure/><Say number="{CHARGING}"/><AlwaysFailure/></Switch2>
		<LoopInt queue="{route}" value="{stop}"><Say number="{stop}"/></LoopInt>
		<SubTree ID="Remapped" _autoremap="true"/>
		<SubTree ID="Global"/>`),
		tree("Remapped", `<Say number="CHARGING" _failureIf="!docked || mode != CHARGING"/>`),
		tree("Global", `<Script code="@mode += 1"/>`),
	), btcpp.Catalogue(r.AI.Catalogue()))
	assert.Equal(t, Blackboard{0.75, 3, true, 2 * time.Second, []int{4, 5}}, *r.board.Get(r.Agent))
	assert.Equal(t, []int{2, 4, 5, 2}, r.said)
}

func TestGoSuppliesEntriesAndEnums(t *testing.T) {
	for _, withCatalogue := range []bool{false, true} {
		r := newRobot(t)
		options := []btcpp.Option{colours, btcpp.Entry("charge", "Battery.Level")}
		if withCatalogue {
			options = append(options, btcpp.Catalogue(r.AI.Catalogue()))
		}
		r.run(t, format4(steps(`<Script code="charge += Blue"/><Say number="{charge}" _skipIf="charge != 7 + CHARGING"/>`)), options...)
		assert.Equal(t, []int{9}, r.said)
	}
}

func TestScriptsShareEntriesWithPorts(t *testing.T) {
	for xml, want := range map[string]int{
		`<Count found="{n}"/><Script code="n *= 2"/><Say number="{n}"/>`:                                                           6,
		`<Count found="{n}"/><Script code="m := n + 1"/><Say number="{m}"/>`:                                                       4,
		`<Count found="{n}"/><Script code="m := n * 4 - 6"/><Say number="{m}"/>`:                                                   6,
		`<Script code="n := 2*2"/><Say number="{n}"/>`:                                                                             4,
		`<Script code="n := '12'"/><Say number="{n}"/>`:                                                                            12,
		`<SetBlackboard output_key="n" value="5"/><Say number="{n}" _skipIf="n != 5"/>`:                                            5,
		`<Count found="{n}"/><Script code="m := 0"/><Repeat num_cycles="{n}">` + script("m += 2") + `</Repeat><Say number="{m}"/>`: 6,
	} {
		t.Run(xml, func(t *testing.T) {
			for _, withCatalogue := range []bool{true, false} {
				r, options := newRobot(t), []btcpp.Option{}
				if withCatalogue {
					options = append(options, btcpp.Catalogue(r.AI.Catalogue()))
				}
				r.run(t, format4(steps(xml)), options...)
				assert.Equal(t, []int{want}, r.said)
			}
		})
	}
}

func TestAQuotientFitsAWholePortOfTheCatalogue(t *testing.T) {
	r := newRobot(t)
	r.run(t, format4(steps(`<Script code="n := 8/2"/><Say number="{n}"/>`)), btcpp.Catalogue(r.AI.Catalogue()))
	assert.Equal(t, []int{4}, r.said)
}

func TestASubTreeIsGivenAnEnumByName(t *testing.T) {
	r := newRobot(t)
	bttask.Constant(r.AI, "IDLE", Mode(0))
	r.run(t, format4(steps(`<SubTree ID="Sub" m="IDLE"/><SubTree ID="Sub" m="CHARGING"/>`),
		tree("Sub", `<Sequence><Say number="1" _skipIf="m != CHARGING"/><Say number="2"/></Sequence>`)))
	assert.Equal(t, []int{2, 1, 2}, r.said)
}

func TestAnOutputOfFormat3NeedsNoBraces(t *testing.T) {
	r := newRobot(t)
	r.run(t, format3(steps(`<Count found="n"/><Say number="{n}"/>`)), btcpp.Catalogue(r.AI.Catalogue()))
	assert.Equal(t, []int{3}, r.said)
}

func TestAnEntryThatNothingWritesMustBeGiven(t *testing.T) {
	r := newRobot(t)
	start := func(xml string, options ...bttask.StartOption) error {
		source, err := load(xml)
		require.NoError(t, err)
		source.Name = xml
		compiled, err := r.AI.Compile(source)
		require.NoError(t, err)
		return r.AI.Start(r.AI.World().NewEntity(), compiled, options...)
	}
	misspelt := format4(steps("<Count found=\"{target}\"/>\n<Say number=\"{tagret}\"/>"))
	err := start(misspelt)
	assert.ErrorContains(t, err, "t.xml:2: ")
	assert.ErrorContains(t, err, `nothing writes "tagret": give it a value with bttask.Var; did you mean "target"?`)
	assert.NoError(t, start(misspelt+" ", bttask.Var("tagret", 1)))
	assert.ErrorContains(t, start(format4(steps(script("n += 1")))), `nothing writes "n"`)
	assert.ErrorContains(t, start(format4(steps(`<Count found="{n}"/><SubTree ID="Sub"/>`), tree("Sub", `<Say number="{n}"/>`))), "nothing writes")
}
