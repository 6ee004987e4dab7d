package pagetest

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
)

const (
	ctrl, alt = chromedp.ModifierCtrl, chromedp.ModifierAlt

	isSound        = `!$('#problems[aria-busy]') && $('#problems').children.length === 0`
	warnsOnLeaving = `!dispatchEvent(new Event('beforeunload', {cancelable: true}))`
)

func file(root string) string {
	return "{\n  \"version\": 1,\n  \"name\": \"tree\",\n  \"root\": " + root + "\n}\n"
}

func TestBuildATreeFromNothingAndSimulateIt(t *testing.T) {
	program, path := build(t, "cmd/arche-bt"), filepath.Join(t.TempDir(), "errand.json")
	url, _ := start(t, program, "edit", path)
	p := visit(t, url)

	p.drag(entry("sequence"), query("#canvas"), 0.5)
	p.awaitText("#own-problems", "sequence is empty")
	p.await(`card('Sequence').classList.contains('error')`)

	p.click(entry("task"))
	p.fill("name", "Walk")
	p.press(kb.Escape + "wtimeout" + kb.Enter)
	p.fill("duration", "soon")
	p.awaitText("#problems", `"soon" is not a duration`)
	p.fill("duration", "2s")

	p.drag(entry("action"), card("Timeout 2s"), 0.05)
	p.fill("name", "Shout")
	p.await(isSound)
	assert.Equal(t, `
tree errand
  sequence
    action Shout
    timeout duration=2s
      task Walk
`, p.outline(path))
}

func TestRearrangeAndUndo(t *testing.T) {
	p, path := editFile(t, file(`{"sequence": [{"task": "A"}, {"task": "B"}, {"selector": [{"task": "C", "id": "c"}]}]}`), nil)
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
	assert.Equal(t, rearranged, p.outline(path))

	p.press("zzzzz", ctrl)
	assert.Equal(t, `
tree tree
  sequence
    task A
    task B
    selector
      task C
`, p.outline(path))
	p.press("yyyyy", ctrl)
	assert.Equal(t, rearranged, p.outline(path))

	p.click(card("Selector"))
	p.press("t" + kb.Enter)
	p.await(`$('#trail').children.length === 2 && card('A') && !card('Sequence')`)
	p.fill("tree name", "choice")
	assert.Contains(t, p.outline(path), "    subtree choice\n    task C\ntree choice\n  selector\n")
}

func TestDrawAMachine(t *testing.T) {
	p, path := editFile(t, file(`{"machine": []}`), nil)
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
`, p.outline(path))
}

func TestADurationWithinAStructHasItsUnit(t *testing.T) {
	type pause struct{ Least, Most time.Duration }
	rest := func(least string) string {
		return file(`{"task": "Rest", "ports": {"pause": {"Least": ` + least + `, "Most": 5000000000}}}`)
	}
	p, path := editFile(t, rest("2000000000"), &blueprint.Catalogue{Leaves: []blueprint.LeafInfo{
		{Name: "Rest", Kind: blueprint.KindTask, Ports: []blueprint.Port{{Name: "pause", Type: reflect.TypeFor[pause](), Input: true}}},
	}})
	p.click(card("Rest"))
	p.await(named("pause.Least") + `?.value === '2s'`)
	p.fill("pause.Least", "3")
	p.awaitText("#problems", `"3" is not a duration`)
	p.fill("pause.Least", "3s")
	p.await(isSound)
	assert.Equal(t, rest(`"3s"`), p.save(path))
}

func TestNumbersThatWereNotTouchedSurvive(t *testing.T) {
	type target struct {
		Serial uint64
		X, Y   float64
	}
	catalogue := &blueprint.Catalogue{
		Leaves: []blueprint.LeafInfo{{Name: "GoTo", Kind: blueprint.KindTask, Ports: []blueprint.Port{
			{Name: "speed", Type: reflect.TypeFor[float64](), Input: true},
			{Name: "target", Type: reflect.TypeFor[target](), Input: true},
		}}},
		Components: []blueprint.ComponentInfo{{Name: "Home", Type: reflect.TypeFor[target]()}},
	}
	before := file(`{"task": "GoTo", "ports": {"speed": 1.50, "target": {"Serial": 18446744073709551615, "X": 1e-7, "Y": 2}}}`)
	p, path := editFile(t, before, catalogue)
	p.click(card("GoTo"))
	p.fill("target.Y", "-0.10")
	assert.Equal(t, strings.Replace(before, `"Y": 2`, `"Y": -0.10`, 1), p.save(path))

	p.click(named("speed:key"))
	assert.Equal(t, `["Home.X","Home.Y"]`, p.eval(`[...document.activeElement.list.options].map((o) => o.value)`))
	p.press("Home.X")
	p.await(isSound)
	assert.Contains(t, p.save(path), `"speed": "{Home.X}"`)
}

func TestRenamingAVariableRenamesItsKeys(t *testing.T) {
	root := `{"task": "GoTo", "ports": {"a": "{spot.X}", "b": "{spots}"}}, "variables": [{"name": "spot"}, {"name": "spots"}]`
	p, path := editFile(t, file(root), nil)
	p.fill("variable", "spots2")
	assert.Contains(t, p.outline(path), "a={spots2.X} b={spots}")
}

func TestNamesStayText(t *testing.T) {
	const name = `<b id=made>&amp;`
	p, _ := editFile(t, file(fmt.Sprintf(`{"sequence": [{"task": %[1]q, "note": %[1]q, "ports": {%[1]q: %[1]q, "__proto__": 1}}, {"wait": %[1]q}]}`, name)), nil)
	p.click(card(name))
	p.awaitText("#problems", name)
	p.awaitText("#fields", name)
	p.awaitText("#fields", "__proto__")
	assert.Equal(t, "false", p.eval(`Boolean($('#made'))`))
}

func TestAChangeOnDiskIsNotOverwritten(t *testing.T) {
	p, path := editFile(t, file(`{"wait": "1s"}`), nil)
	p.click(card("Wait 1s"))
	p.fill("duration", "2s")
	theirs := file(`{"wait": "3s"}`)
	require.NoError(t, os.WriteFile(path, []byte(theirs), 0o644))
	p.click(command("save"))
	p.awaitText("#banner", "has changed")
	onDisk, _ := os.ReadFile(path)
	assert.Equal(t, theirs, string(onDisk))

	p.await(card("Wait 2s"))
	p.click(query("#banner button:nth-of-type(2)"))
	p.await(card("Wait 3s"))
}

func TestFindANodeAmongFiveHundred(t *testing.T) {
	var groups []string
	for group := range 25 {
		var tasks []string
		for task := range 19 {
			tasks = append(tasks, fmt.Sprintf(`{"task": "T%d_%d"}`, group, task))
		}
		groups = append(groups, `{"sequence": [`+strings.Join(tasks, ",")+`]}`)
	}
	p, _ := editFile(t, file(`{"selector": [`+strings.Join(groups, ",")+`]}`), nil)
	const cards = `document.querySelectorAll('.card').length`
	assert.Equal(t, "26", p.eval(cards), "it opens folded")

	p.press("/t23_17" + kb.Enter)
	p.awaitText("#found", "1 of 1")
	x, y := p.point(card("T23_17"), 0.5, 0.5)
	assert.Equal(t, "true", p.eval(fmt.Sprintf(`document.elementFromPoint(%f, %f).closest('.selected') === card('T23_17')`, x, y)))

	p.click(command("unfoldAll"))
	assert.Equal(t, "501", p.eval(cards))
}
