package pagetest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// withFirstBranch gives every other branch of the guard's tree another ID.
func withFirstBranch(text, task string) string {
	branch := fmt.Sprintf(`{"while": [{"condition": "TargetWithin", "ports": {"range": -1}}, {"task": %q}]},`, task)
	return strings.Replace(text, `"reactiveSelector": [`, `"reactiveSelector": [`+branch, 1)
}

func TestAnAppliedTreeHasNoFiguresAfterARestart(t *testing.T) {
	t.Parallel()
	game := start(t, "fighter", "-serve", ":0", "-agents", "200")
	p := visitGame(t, game.url)
	p.click(card("Sequence"))
	p.press(kb.Delete)
	p.await(noFigures)
	p.click(command("save"))
	p.await(`inside('Patrol') > 0 && !card('Hurt')`)
	p.breakAt("Attack", "break any")

	game.stop()
	game.start("-serve", addressOf(game.url))
	p.awaitText("#banner", "The game was started again")
	p.awaitText("#banner", "changed in the game")
	p.await(noFigures)
	p.await(`$('#cause').textContent.endsWith('entered Attack') && $('#agent .path').textContent.endsWith('Attack')`)

	p.click(card("Patrol"))
	p.press("z", ctrl) // back to the tree that the game has
	p.await(`inside('Attack') > 0 && card('Hurt') && !$('#banner').textContent.includes('changed in the game')`)
	assert.Equal(t, `"Attack"`, p.eval(breakpoints))
}

func TestFiguresAreOnlyOnTheFileThatTheGameRuns(t *testing.T) {
	t.Parallel()
	game, path, text := startGuard(t)
	p := visitGame(t, game.url)
	write(t, path, withFirstBranch(text, "Flee"))
	p.await(card("Flee"))
	p.await(noFigures)
	p.awaitText("#banner", "tree.json has errors, so the game runs on with the tree that it had.")
	p.click(choice("Go back to mine"))
	p.await(`inside('Forever') === 60 && ` + noBanner)

	write(t, path, withFirstBranch(text, "Attack"))
	p.awaitText("#banner", "and you have changed it here")
	p.await(noFigures)
	p.click(choice("Take the disk’s"))
	p.await(`inside('Forever') === 60 && cards('Attack').length === 2 && ` + noBanner)
}

// debugAGuard is the debugger's main flow.
func debugAGuard(t *testing.T, browser tab) {
	game, path, text := startGuard(t)
	p := watch(t, browser, game.url)
	const atChase = isPaused + ` && $('#steps .hit b').textContent === 'Chase' && $('#agent .path').textContent.endsWith('Chase') &&
		$('#cause').textContent.match(/^Breakpoint: agent \d+ entered Chase$/) && card('Chase').matches('.active.breakpoint')`
	p.breakAt("Chase", "break any")
	p.await(atChase)
	agent, history, stopped := p.eval(`$('#agent h2').textContent`), p.timeline(), p.number(frame)

	p.open(game.url) // a reload of the page
	p.await(atChase)
	if now := p.number(frame); now != stopped { // it took so long that the game forgot the page, and ran on to the next hit
		agent, history, stopped = p.eval(`$('#agent h2').textContent`), p.timeline(), now
	}
	assert.Equal(t, agent, p.eval(`$('#agent h2').textContent`))
	assert.Equal(t, history, p.timeline())

	write(t, path, withFirstBranch(text, "Attack"))
	p.await(`cards('Attack').length === 2`)
	p.await(noFigures) // the game reads the file only as it runs
	p.awaitText("#banner", "differs from the tree that the game runs")
	p.click(command("step"))
	p.awaitFrame(stopped + 1)
	p.click(command("pause"))
	p.await(hasFigures + ` && !$('#banner').textContent.includes('differs')`)
	assert.Equal(t, `"Chase"`, p.eval(breakpoints))
	p.await(fmt.Sprintf(`%s && %s > %d`, atChase, frame, stopped+1))
	if p.eval(`$('#agent h2').textContent`) != agent {
		p.click(alsoFollowed(strings.TrimPrefix(strings.Trim(agent, `"`), "Agent ")))
		p.roundTrip()
	}
	assert.Equal(t, history, p.timeline()[:len(history)])

	write(t, path, `{"version": 1, "name": "guard", "root": {"task": "Idle"}}`)
	p.await(`!card('Chase')`)
	for p.eval(isPaused) == "true" {
		p.click(command("pause"))
		p.await(`$('#cause').textContent !== 'Resuming…'`)
	}
	p.awaitText("#banner", "The breakpoint on Chase was dropped: its node could not be found in the new tree.")
	p.await(`inside('Idle') === 60`)
}

func TestABrokenFileLeavesTheGamesTreeInSight(t *testing.T) {
	t.Parallel()
	game, path, text := startGuard(t)
	early := visitGame(t, game.url)
	write(t, path, text[:100])
	early.awaitText("#banner", "cannot be read")
	late := visitGame(t, game.url)
	late.awaitText("#banner", "cannot be read")
	late.await(`inside('Forever') === 60 && card('Chase')`)

	write(t, path, text)
	for _, p := range []*page{early, late} {
		p.await(noBanner + ` && inside('Forever') === 60 && !` + isUnsaved)
	}
}

func TestFiguresReachASubtreeInAnotherFile(t *testing.T) {
	t.Parallel()
	game, path, _ := startGuard(t)
	p := visitGame(t, game.url)
	library := strings.Replace(path, "tree.json", "post.json", 1)
	write(t, library, `{"version": 1, "name": "post", "root": {"forever": {"task": "Idle", "ports": {"speed": 1.50}}}}`)
	write(t, path, `{"version": 1, "name": "guard", "root": {"subtree": "post", "file": "post.json"}}`)
	p.await(`inside('post') === 60`)
	p.click(card("post"))
	p.press(kb.Enter)
	p.await(`inside('Idle') === 60`)

	p.pause()
	write(t, library, `{"version": 1, "name": "post", "root": {"forever": {"task": "Chase"}}}`)
	p.await(card("Chase"))
	p.await(noFigures)
	require.Equal(t, "true", p.eval(isPaused))
}
