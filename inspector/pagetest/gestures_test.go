package pagetest

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
)

func TestAConditionDroppedOnANewEdgeInterrupts(t *testing.T) {
	t.Parallel()
	p := editText(t, file(`{"machine": [{"state": "a", "do": {"task": "A"}, "edges": [{"on": "failure", "to": "a"}]}, {"final": "b", "outcome": "success"}]}`))
	p.drag(query(`[data-action=connect]`), card("b"), 0.5)
	p.drag(entry("condition"), card("on success"), 0.5)
	p.press("Sees")
	p.drag(entry("event"), card("on failure"), 0.5)
	p.press("alarm")
	assert.Contains(t, p.outline(), "edge on failure -> a\n        event alarm\n      edge -> b\n        condition Sees\n")

	p.click(card("on failure if"))
	p.pick("taken", "when a condition holds")
	p.await(`cards('when').length === 2`)
	p.pick("taken", "on an outcome")
	p.await(card("on failure if") + "&& !" + isUnsaved)
}

func TestNoGestureDestroysAValue(t *testing.T) {
	t.Parallel()
	text := blueprint.Port{Name: "text", Type: reflect.TypeFor[string](), Input: true}
	say := func(ports string) string {
		return file(`{"timeout": "5s", "do": {"action": "Say", "ports": {`+ports+`}}}`, variables(`{"name": "where"}`))
	}
	p := editText(t, say(`"loud": 3, "text": "here"`), withCatalogue(t, blueprint.Catalogue{Leaves: []blueprint.LeafInfo{
		{Name: "Say", Kind: blueprint.KindAction, Ports: []blueprint.Port{text, {Name: "loud", Type: reflect.TypeFor[int](), Input: true}}},
		{Name: "Whisper", Kind: blueprint.KindAction, Ports: []blueprint.Port{text}},
	}}))
	const unchanged = "!" + isUnsaved + "&&" + isSound

	p.click(card("Timeout 5s"))
	p.press("e" + kb.ArrowUp + kb.ArrowDown)
	p.await(`document.activeElement.name === 'duration' &&` + unchanged)
	p.pick("kind", "Invert")
	p.await(card("Invert") + "&&" + isSound)
	p.pick("kind", "Timeout")
	p.await(unchanged)

	p.click(card("Say"))
	p.click(named("text:key"))
	p.await(unchanged)
	p.press("where")
	p.click(named("text:key"))
	p.await(named("text") + `.value === 'here' &&` + unchanged)

	p.pick("name", "Whisper")
	p.await(card("Whisper") + "&&" + isSound)
	p.pick("name", "Say")
	p.await(unchanged)

	p.fill("text", "{where}")
	p.await(named("text:key") + `.ariaPressed === 'true'`)
	assert.Equal(t, say(`"loud": 3, "text": "{where}"`), p.saved())
	p.click(named("text:key"))
	assert.Equal(t, say(`"loud": 3, "text": {"$literal": "{where}"}`), p.saved())
	p.awaitText(".card.selected .detail", `text "{where}"`)
}

func TestNoGestureLeavesAHiddenMode(t *testing.T) {
	t.Parallel()
	p := editText(t, file(`{"sequence": [{"wait": "1s"}]}`))
	p.click(card("Wait 1s"))
	p.click(command("wrap"))
	p.click(entry("invert"))
	p.click(command("wrap"))
	p.click(card("Sequence"))
	p.click(entry("selector"))
	p.click(entry("task"))
	p.press("Wait at a tree")
	assert.Equal(t, `
tree tree
  sequence
    invert
      wait duration=1s
    selector
      task "Wait at a tree"
`, p.outline())
}

func TestEachEdgeOfABusyMachineIsLitWithItsState(t *testing.T) {
	t.Parallel()
	p := editText(t, read(t, "testdata/guard.json"))
	assert.Equal(t, "20", p.eval(`new Set($$('#links .edge').map((path) => path.getAttribute('d'))).size`))
	lit := func() (titles []string) {
		p.decode(`$$('#links .lit').map((path) => $('.card[data-uid="' + path.dataset.edge + '"] .title').textContent).sort()`, &titles)
		return titles
	}
	assert.Empty(t, lit())
	p.click(card("attack"))
	assert.Equal(t, []string{"on failure", "on success", "when", "when"}, lit())
	p.click(card("on success"))
	assert.Equal(t, []string{"on success"}, lit())
}

func TestShortcutsOnAMac(t *testing.T) {
	t.Parallel()
	browser := inChromium(t)
	_, err := chromedp.Call(browser.(chromiumTab).ctx, emulation.SetUserAgentOverride,
		emulation.SetUserAgentOverrideParams{UserAgent: "Macintosh", Platform: "MacIntel"})
	require.NoError(t, err)
	p := edit(t, browser, newFile(t, file(`{"sequence": [{"task": "A"}, {"invert": {"task": "B"}}]}`)))
	assert.Equal(t, `"Redo (⌘⇧Z)"`, p.eval(command("redo")+".title"))
	expect := func(leaves string) {
		t.Helper()
		p.await(fmt.Sprintf(`['A', 'B'].flatMap(cards).sort((a, b) => a.getBoundingClientRect().y - b.getBoundingClientRect().y)
			.map((c) => c.querySelector('.title').textContent).join('') === %q`, leaves))
	}
	p.click(card("Invert"))
	p.press(kb.Backspace, shift)
	p.press(kb.ArrowUp, alt)
	expect("BA")
	p.press("cvd", meta)
	expect("BBBA")
	p.press("x", meta)
	p.press(kb.Backspace)
	expect("BB")
	p.press("zz", meta)
	expect("BBBA")
	p.press("z", meta, shift) // macOS reports the small letter
	expect("BBA")
	p.press("s", meta)
	p.await("!" + isUnsaved)
	assert.NotContains(t, read(t, p.path), "invert")

	p.press("f", meta)
	p.await(`document.activeElement.id === 'search'`)
	p.press(kb.Escape)
	p.press(`\`, alt) // as on a German keyboard
	p.await(`document.body.classList.contains('no-palette')`)
}
