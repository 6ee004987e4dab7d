package pagetest

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"github.com/archebt/arche-bt/blueprint"
)

// TestMainFlows goes through the same work in each browser.
func TestMainFlows(t *testing.T) {
	t.Parallel()
	for name, open := range map[string]func(*testing.T) tab{"Chromium": inChromium, "Firefox": inFirefox} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			browser := open(t)
			for name, flow := range map[string]func(*testing.T, tab){
				"build": buildATreeFromNothing, "rearrange": rearrangeAndUndo, "machine": drawAMachine,
				"restart": keepWorkThroughRestarts, "disk": chooseBetweenMineAndTheDisks, "debug": debugAGuard,
				"expression": typeAnExpression, "folder": editAcrossAFolder,
			} {
				t.Run(name, func(t *testing.T) { flow(t, browser) })
			}
		})
	}
}

func buildATreeFromNothing(t *testing.T, browser tab) {
	p := edit(t, browser, filepath.Join(t.TempDir(), "errand.json"))

	p.drag(entry("sequence"), query("#canvas"), 0.5)
	p.awaitText("#own-problems", "sequence is empty")
	p.await(`card('Sequence').classList.contains('error')`)

	p.click(entry("task"))
	p.press("Walk" + kb.Enter + "wtimeout" + kb.Enter)
	p.fill("duration", "soon")
	p.awaitText("#problems", `"soon" is not a duration`)
	p.fill("duration", "2s")

	p.drag(entry("action"), card("Timeout 2s"), 0.05)
	p.press("Shout")
	p.await(isSound)
	assert.Equal(t, `
tree errand
  sequence
    action Shout
    timeout duration=2s
      task Walk
`, p.outline())
}

func rearrangeAndUndo(t *testing.T, browser tab) {
	p := edit(t, browser, newFile(t, file(`{"sequence": [{"task": "A"}, {"task": "B"}, {"selector": [{"task": "C", "id": "c"}]}]}`)))
	assert.Equal(t, "false", p.eval(warnsOnLeaving))

	p.drag(card("A"), card("Selector"), 0.5)
	p.press(kb.ArrowUp, alt)
	p.drag(card("B"), card("Selector"), 0.95)
	p.drag(card("Selector"), card("C"), 0.5) // into itself: nothing happens
	p.click(card("C"))
	p.press("c", ctrl)
	p.click(card("B"))
	p.press("v", ctrl)
	p.click(card("B"))
	p.press(kb.Delete)
	p.await(isSound)
	assert.Equal(t, "true", p.eval(warnsOnLeaving))
	const rearranged = `
tree tree
  sequence
    selector
      task A
      task C
    task C
`
	assert.Equal(t, rearranged, p.outline())

	p.press("zzzzz", ctrl)
	assert.Equal(t, `
tree tree
  sequence
    task A
    task B
    selector
      task C
`, p.outline())
	p.press("yyyyy", ctrl)
	assert.Equal(t, rearranged, p.outline())

	p.click(card("Selector"))
	p.press("t" + kb.Enter)
	p.await(`$('#trail').children.length === 2 && card('A') && !card('Sequence')`)
	p.fill("tree name", "choice")
	assert.Contains(t, p.outline(), "    subtree choice\n    task C\ntree choice\n  selector\n")
}

func drawAMachine(t *testing.T, browser tab) {
	p := edit(t, browser, newFile(t, file(`{"machine": []}`)))
	p.click(entry("wait"))
	p.click(card("Machine"))
	p.click(entry("final"))
	p.awaitText("#problems", `outcome "success" leads nowhere`)

	p.drag(query(`[data-action=connect]`), card("done"), 0.5)
	p.await(isSound)
	p.click(card("done"))
	p.fill("name", "waited") // on the way, it has the name of the other state
	assert.Equal(t, `
tree tree
  machine
    state wait
      wait duration=1s
      edge on success -> waited
    final waited outcome=success
`, p.outline())
}

func TestADurationWithinAStructHasItsUnit(t *testing.T) {
	t.Parallel()
	type pause struct{ Least, Most time.Duration }
	rest := func(least string) string {
		return file(`{"task": "Rest", "ports": {"pause": {"Least": ` + least + `, "Most": 5000000000}}}`)
	}
	p := editText(t, rest("2000000000"), withCatalogue(t, blueprint.Catalogue{Leaves: []blueprint.LeafInfo{
		{Name: "Rest", Kind: blueprint.KindTask, Ports: []blueprint.Port{{Name: "pause", Type: reflect.TypeFor[pause](), Input: true}}},
	}}))
	p.click(card("Rest"))
	p.await(named("pause.Least") + `?.value === '2s'`)
	p.fill("pause.Least", "3")
	p.awaitText("#problems", `"3" is not a duration`)
	p.fill("pause.Least", "3s")
	p.await(isSound)
	assert.Equal(t, rest(`"3s"`), p.saved())
}

func TestNumbersThatWereNotTouchedSurvive(t *testing.T) {
	t.Parallel()
	type target struct {
		Serial uint64
		X, Y   float64
	}
	catalogue := blueprint.Catalogue{
		Leaves: []blueprint.LeafInfo{{Name: "GoTo", Kind: blueprint.KindTask, Ports: []blueprint.Port{
			{Name: "speed", Type: reflect.TypeFor[float64](), Input: true},
			{Name: "target", Type: reflect.TypeFor[target](), Input: true},
		}}},
		Components: []blueprint.ComponentInfo{{Name: "Home", Type: reflect.TypeFor[target]()}},
	}
	before := file(`{"task": "GoTo", "ports": {"speed": 1.50, "target": {"Serial": 18446744073709551615, "X": 1e-7, "Y": 2}}}`)
	p := editText(t, before, withCatalogue(t, catalogue))
	p.click(card("GoTo"))
	p.fill("target.Y", "-0.10")
	assert.Equal(t, strings.Replace(before, `"Y": 2`, `"Y": -0.10`, 1), p.saved())

	p.click(named("speed:key"))
	p.awaitOffers("Home.X", "Home.Y")
	p.press("Home.X")
	p.await(isSound)
	assert.Contains(t, p.saved(), `"speed": "{Home.X}"`)
}

func TestRenamingAVariableRenamesItsKeys(t *testing.T) {
	t.Parallel()
	root := `{"task": "GoTo", "ports": {"a": "{spot.X}", "b": "{spots}"}}, "variables": [{"name": "spot"}, {"name": "spots"}]`
	p := editText(t, file(root))
	p.fill("variable", "spots2")
	assert.Contains(t, p.outline(), "a={spots2.X} b={spots}")
}

func TestNamesStayText(t *testing.T) {
	t.Parallel()
	const name = `<b id=made>&amp;`
	p := editText(t, file(fmt.Sprintf(`{"sequence": [{"task": %[1]q, "note": %[1]q, "ports": {%[1]q: %[1]q, "__proto__": 1}}, {"wait": %[1]q}]}`, name)))
	p.click(card(name))
	p.awaitText("#problems", name)
	p.awaitText("#fields", name)
	p.awaitText("#fields", "__proto__")
	assert.Equal(t, "false", p.eval(`Boolean($('#made'))`))
}

func TestFindANodeAmongFiveHundred(t *testing.T) {
	t.Parallel()
	var groups []string
	for group := range 25 {
		var tasks []string
		for task := range 19 {
			tasks = append(tasks, fmt.Sprintf(`{"task": "T%d_%d"}`, group, task))
		}
		groups = append(groups, `{"sequence": [`+strings.Join(tasks, ",")+`]}`)
	}
	p := editText(t, file(`{"selector": [`+strings.Join(groups, ",")+`]}`))
	const cards = `document.querySelectorAll('.card').length`
	assert.Equal(t, "26", p.eval(cards), "it opens folded")

	p.press("/t23_17" + kb.Enter)
	p.awaitText("#found", "1 of 1")
	at := p.within(card("T23_17"), 0.5, 0.5)
	assert.Equal(t, "true", p.eval(fmt.Sprintf(`document.elementFromPoint(%f, %f).closest('.selected') === card('T23_17')`, at.X, at.Y)))

	p.click(command("unfoldAll"))
	assert.Equal(t, "501", p.eval(cards))
}
