package pagetest

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/grammar"
)

type vitals struct{ HP, Max float64 }

func village(t *testing.T) string {
	number, entity := reflect.TypeFor[float64](), reflect.TypeFor[ecs.Entity]()
	return withCatalogue(t, blueprint.Catalogue{
		Leaves: []blueprint.LeafInfo{{
			Name: "GoTo", Kind: blueprint.KindTask, Failures: []blueprint.Outcome{"blocked"},
			Ports: []blueprint.Port{{Name: "speed", Type: number, Input: true}},
		}},
		Events: []blueprint.EventInfo{{Name: "hit", Ports: []blueprint.Port{
			{Name: "by", Type: entity, Input: true, Output: true}, {Name: "damage", Type: number, Input: true, Output: true},
		}}},
		Components: []blueprint.ComponentInfo{{Name: "Vitals", Type: reflect.TypeFor[vitals]()}},
		Resources:  []blueprint.ComponentInfo{{Name: "Weather", Type: reflect.TypeFor[struct{ Wind []float64 }]()}},
		Functions:  []blueprint.FunctionInfo{{Name: "distance", Parameters: []reflect.Type{entity, entity}, Result: number}},
		Constants:  map[string]any{"Reach": 2.5},
		Trees:      []blueprint.TreeInfo{{Name: "flee", Ports: []blueprint.Port{{Name: "from", Type: entity, Input: true}}}},
		Types:      map[string]reflect.Type{"ecs.Entity": entity},
	})
}

func (p *page) awaitOffers(words ...string) {
	p.t.Helper()
	list, _ := json.Marshal(words)
	p.await(fmt.Sprintf(`JSON.stringify($$('.offers b').map((word) => word.textContent)) === %q`, list))
}

func TestEveryKindHasAFamily(t *testing.T) {
	families := read(t, "../page/families.js")
	for _, kind := range grammar.Kinds() {
		assert.Contains(t, families, " "+kind.Name+": '")
	}
}

func typeAnExpression(t *testing.T, browser tab) {
	p := edit(t, browser, newFile(t, file("null", variables(`{"name": "foe", "type": "ecs.Entity"}`))), village(t))
	p.click(entry("expr"))
	p.press("dis")
	p.awaitOffers("distance")
	p.press(kb.Tab + "self, f" + kb.Tab + ") < rea" + kb.Tab + " && foe.")
	p.awaitOffers("Vitals")
	p.await(`$('.expression mark')?.textContent === ' '`)
	p.press(kb.Tab + ".")
	p.awaitOffers("HP", "Max")
	p.press(kb.ArrowDown + kb.ArrowDown + kb.Enter + " > Wether.Wind[0]")
	p.await(`$('.expression mark')?.textContent === 'Wether'`)
	p.awaitText(".expression + .faults", `did you mean "Weather"`)
	p.shot("expression")
	p.press(strings.Repeat(kb.ArrowLeft, len("ther.Wind[0]")))
	p.press("a" + kb.Enter)
	p.await(isSound + ` && !$('.expression mark') && document.activeElement.id === 'canvas'`)
	assert.Contains(t, p.saved(), `{"expr": "distance(self, foe) < Reach && foe.Vitals.Max > Weather.Wind[0]"}`)
}

func TestAPortTakesAKeyAnExpressionOrALiveOne(t *testing.T) {
	t.Parallel()
	goTo := func(speed string) string {
		return file(`{"task": "GoTo", "ports": {"speed": `+speed+`}}`, variables(`{"name": "foe", "type": "ecs.Entity"}`))
	}
	p := editText(t, goTo("1.50"), village(t))
	p.click(card("GoTo"))
	p.click(named("speed:key"))
	p.awaitOffers("Reach", "Vitals.HP", "Vitals.Max", "foe.")
	p.shot("offers")
	p.click(`$$('.offers b').at(-1)`)
	p.press("V" + kb.Tab + ".H" + kb.Tab)
	assert.Equal(t, goTo(`"{foe.Vitals.HP}"`), p.saved())

	p.click(named("speed:live"))
	p.press(kb.End + " / 2")
	p.awaitText(".card .detail", "speed live {foe.Vitals.HP / 2}")
	assert.Equal(t, goTo(`{"$live": "foe.Vitals.HP / 2"}`), p.saved())
	p.click(named("speed:live"))
	p.await(isSound)
	assert.Equal(t, goTo(`{"$expr": "foe.Vitals.HP / 2"}`), p.saved())
	p.press(kb.End + " + nope")
	p.await(`$('.expression mark')?.textContent === 'nope'`)
	p.click(named("speed:expr"))
	assert.Equal(t, goTo("1.50"), p.saved())
}

func TestExpressionsFollowTheirVariables(t *testing.T) {
	t.Parallel()
	text := file(`{"sequence": [
    {"expr": "@.Vitals.HP<min(n,1.5s) && n.min != \"min\""},
    {"task": "Go", "ports": {"a": "{list[@.Slot].X}", "b": {"$expr": "@ + n"}, "c": {"$live": "@"}, "d": "min", "e": "{@.Member.Squad}"}}
  ]}`, variables(`{"name": "@"}`, `{"name": "n"}`))
	p := editText(t, strings.ReplaceAll(text, "@", "min"))
	for _, name := range []string{"n", kb.Backspace, "list", "a-b"} {
		p.typeOver(variable(0), name)
		p.click(card("Go"))
		p.clickAway()
	}
	p.awaitText(".variable .error", "an expression uses it")
	p.typeOver(variable(0), "foe")
	assert.Equal(t, strings.ReplaceAll(text, "@", "foe"), p.saved())

	p.click(card("Go"))
	p.press("t")
	assert.Contains(t, p.saved(), `{"subtree": "subtree", "ports": {"foe": "{foe}", "n": "{n}"}}`)
}

func TestBuildWithTheKindsThatTakeKeys(t *testing.T) {
	t.Parallel()
	declared := variables(`{"name": "job", "type": "string"}`, `{"name": "gust"}`, `{"name": "foe"}`, `{"name": "ready"}`)
	p := editText(t, file(`{"sequence": []}`, declared), village(t))
	add := func(to, kind string) {
		p.press(kb.Escape)
		p.click(card(to))
		p.press("a" + kind + kb.Enter)
	}
	add("Sequence", "event")
	p.press("hit")
	p.fill("by", "foe")
	add("Sequence", "switch")
	p.press("ejob")
	p.pick("reactive", "true")
	add("Switch {job}", "run")
	p.press("ejob")
	p.fill("new port", "pace"+kb.Enter+"2")
	add("Switch {job}", "flee") // the switch has its default, so this becomes a case
	p.fill("from", "{foe}")
	p.click(card("Case ?"))
	p.press("ehide")
	add("Sequence", "foreach")
	p.press("eWeather.Wind")
	p.fill("item", "gust")
	add("For each of {Weather.Wind}", "cooldown")
	p.pick("onSuccess", "true")
	p.fill("key", "ready")
	add("Cooldown 1s", "raise")
	p.press("hit")
	p.fill("on", "foe")
	p.fill("damage", "{gust}")
	add("Sequence", "reset")
	p.pick("resets", "Cooldown 1s › Raise hit")
	p.click(card("Cooldown 1s"))
	p.fill("id", "shout")
	p.await(isSound + " && " + card("Reset shout"))
	p.shot("kinds")
	assert.Equal(t, file(`{"sequence": [
    {"event": "hit", "ports": {"by": "{foe}"}},
    {"switch": "{job}", "reactive": true, "do": [
      {"case": "hide", "do": {"subtree": "flee", "ports": {"from": "{foe}"}}},
      {"run": "{job}", "ports": {"pace": 2}}
    ]},
    {"forEach": "{Weather.Wind}", "item": "{gust}", "do": {"cooldown": "1s", "key": "{ready}", "onSuccess": true, "id": "shout", "do": {"raise": "hit", "on": "{foe}", "ports": {"damage": "{gust}"}}}},
    {"reset": "shout"}
  ]}`, declared), p.saved())
}

func TestMachinesAndUtilitiesHaveTheirOptions(t *testing.T) {
	t.Parallel()
	text := func(utility, machine, on, restart string) string {
		return file(`{` + utility + `"utility": [
    {"scored": [
      {"expr": "Vitals.HP"},
      {` + machine + `"machine": [
        {"state": "go", "do": {"task": "GoTo"}, "edges": [
          {"on": "` + on + `", "to": "go"},
          {"on": "*", "to": "go"}
        ]},
        {"when": {"event": "hit"}, "to": "go"` + restart + `}
      ]}
    ]}
  ]}`)
	}
	p := editText(t, text("", "", "success", ""), village(t))
	p.click(card("Utility"))
	p.fill("every", "2s")
	p.fill("margin", "0.1")
	p.click(card("Machine"))
	p.pick("history", "true")
	p.click(card("on success"))
	assert.Equal(t, `["success","failure","blocked","*"]`, p.eval(`[...`+named("on")+`.list.options].map((o) => o.value)`))
	assert.Equal(t, "false", p.eval(`Boolean(`+named("restart")+`)`), "only an edge from any state restarts")
	p.fill("on", "blocked")
	p.click(card("any state, when"))
	p.pick("restart", "true")
	p.await(isSound)
	p.shot("options")
	assert.Equal(t, `["every 2s · margin 0.1","history","restart"]`, p.eval(`$$('.card .detail').map((line) => line.textContent).sort()`))
	assert.Equal(t, text(`"every": "2s", "margin": 0.1, `, `"history": true, `, "blocked", `, "restart": true`), p.saved())
}
