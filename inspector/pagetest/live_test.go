package pagetest

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEditARunningExample(t *testing.T) {
	game := start(t, "sailor", "-serve", ":0", "-agents", "30")
	p := visitGame(t, game.url)
	p.await(`inside('Until failure') > 0`)

	// Every ship that sails or hunts is to lie idle instead.
	p.click(card("Random"))
	p.press(kb.Delete)
	p.click(command("save"))
	p.awaitText("#banner", "forceSuccess is empty")
	p.click(entry("idle"))
	p.await(isSound)
	assert.Equal(t, "0", p.eval(`inside('Idle')`))
	p.click(command("save"))
	p.await(`inside('Idle') >= 20`)
	assert.Equal(t, "true", p.eval(warnsOnLeaving), "the edit is in no file")

	game.stop()
	p.awaitText("#connection", "Reconnecting")
	game.start("-serve", addressOf(game.url), "-agents", "40")
	p.awaitText("#banner", "changed in the game")
	p.click(choice("Apply mine"))
	p.await(`inside('Idle') > 30`)
}

func TestSaveTheFileOfARunningExample(t *testing.T) {
	before, err := os.ReadFile("../../examples/guard/guard.json")
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "guard.json")
	require.NoError(t, os.WriteFile(path, before, 0o644))
	p := visitGame(t, start(t, "guard", "-serve", ":0", "-agents", "9", "-watch", path).url)

	p.click(card("TargetWithin"))
	p.fill("range", "999")
	assert.Equal(t, strings.Replace(string(before), `"range": 2`, `"range": 999`, 1), p.save(path))

	p.click(card("Reactive selector"))
	p.press("wdelay" + kb.Enter)
	assert.Contains(t, p.save(path), `"delay": "1s"`)
	p.await(`inside('Delay 1s') === 9`)

	// A change made in a text editor reaches the game, and from there the page.
	require.NoError(t, os.WriteFile(path, []byte(`{"version": 1, "name": "guard", "root": {"idle": []}}`), 0o644))
	p.await(`inside('Idle') === 9 && !card('Attack')`)
}

func TestHitABreakpointAndStep(t *testing.T) {
	p := visitGame(t, start(t, "sailor", "-serve", ":0", "-agents", "200").url)
	p.click(card("Random"))
	p.click(named("break any"))
	p.await(isPaused)
	p.awaitText("#steps .hit", "Random")
	p.await(`card('Random').classList.contains('active')`)

	// Just before that step, the agent was not in the node.
	p.click(query("#steps .hit"))
	p.press(",")
	p.await(`!card('Random').classList.contains('active')`)

	p.click(named("break any"))
	stopped, err := strconv.Atoi(p.eval(frame))
	require.NoError(t, err)
	p.click(command("step"))
	p.await(fmt.Sprintf(`%s === %d`, frame, stopped+1))

	p.click(query(`[title="Stop following"]`))
	p.await(`$('#drawer').hidden`)
	var at struct{ X, Y, Agent float64 }
	p.eval(`import('./debugger/live.js').then((module) => { window.live = module.live }), 0`)
	p.await(`live`)
	p.decode(`(({w, h, shapes}) => shapes.filter((s) => s.agent).map((s) => ({x: s.x / w, y: s.y / h, agent: Number(s.agent.split(':')[1])}))[7])(live.snapshot.arena)`, &at)
	p.clickAt(p.within(query("#arena canvas"), at.X, at.Y))
	p.awaitText("#agent", fmt.Sprintf("Agent %vruns sailor", at.Agent))
	p.await(`$('#agent').textContent.match(/foe(no entity|entity \d)/)`)

	p.fill("agent", "3"+kb.Enter)
	p.awaitText("#agent", "Agent 3runs sailor")
	assert.Equal(t, strconv.Itoa(stopped+1), p.eval(frame))

	p.click(command("pause"))
	p.await(fmt.Sprintf(`!%s && %s > %d`, isPaused, frame, stopped+10))
}
