package pagetest

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
)

func TestAnEntityThatTakesAnIDIsAnotherAgent(t *testing.T) {
	t.Parallel()
	c := newCamp(20, nil).serve(t, ":0")
	p := visitGame(t, c.url)
	p.follow(14)
	p.breakAt("Life", "break one") // only a new agent enters the root
	c.between(func() { c.replace(13) })
	p.awaitText("#agent", "Agent 14was removed")
	p.awaitText("#banner", "The breakpoint on Life for agent 14 was dropped: its agent was removed.")
	life := p.timeline()
	assert.Contains(t, life[len(life)-1], "interrupted Life")

	p.follow(14)
	p.awaitText("#agent", "Agent 14 (gen 1)runs camp")
	p.await(`$('#steps button')`)
	assert.NotContains(t, p.timeline(), life[len(life)-1])
	p.click(alsoFollowed("14"))
	p.awaitText("#agent", "was removed")
	assert.Equal(t, life, p.timeline())
	assert.Equal(t, "false", p.eval(isPaused))

	p.fill("agent", "99"+kb.Enter)
	p.awaitText("#toast", "no entity has the ID 99")
}

func TestAnEntityIsFollowedWhileItHasNoTree(t *testing.T) {
	t.Parallel()
	c := newCamp(200, nil)
	for _, agent := range c.agents[162:] {
		c.ai.Stop(agent)
	}
	p := visitGame(t, c.serve(t, ":0").url)
	p.awaitText("#totals", "200 entities: 162 in this tree, 38 with no tree")
	p.follow(170)
	p.awaitText("#agent", "has no tree now")
	p.breakAt("Life", "break one")
	c.between(func() { c.ai.MustStart(c.agents[169], c.tree) })
	p.awaitText("#cause", "Breakpoint: agent 170 entered Life")
	p.awaitText("#steps", "the tree was started")
	p.awaitText("#totals", "200 entities: 163 in this tree, 37 with no tree")
}

func TestALargeGameIsWaitedFor(t *testing.T) {
	t.Parallel()
	c := newCamp(20_000, nil)
	require.NoError(t, c.ai.Reload(campTree(called("Doze", bp.Idle()))))
	p := visitGame(t, c.serve(t, ":0").url)
	p.await(hasFigures)
	c.between(func() {
		p.eval(`import('./model/navigation.js').then((m) => m.select(Number(card('Doze').dataset.uid))), $('#canvas').focus(), 0`)
		p.awaitText("#population", "agents now20,000")
		p.awaitText("#population", "Looking for agents…")
		p.press("p")
		p.awaitText("#cause", "Pausing…")
		p.press("p")
		p.awaitText("#cause", "Resuming…")
	})
	p.await(`$$('[data-agent]').length === 8 && $('#cause').textContent === ''`)
	p.await(fmt.Sprintf(`!%s && %s > %d`, isPaused, frame, c.frame()+5))

	// Only the ring around the followed agent has any colour: the others are grey.
	const ring = `((c) => c.getContext('2d').getImageData(0, c.height * 0.9, c.width, c.height * 0.1).data
		.some((red, i, data) => i % 4 === 0 && red > data[i + 2] + 100))($('#arena canvas'))`
	assert.Equal(t, "false", p.eval(ring))
	p.follow(19_100)
	p.await(ring)
}

func TestTheTimelineOfAFighterCanBeRead(t *testing.T) {
	t.Parallel()
	browser := inChromium(t)
	resize := func(width int64) {
		require.NoError(t, chromedp.Do(browser.(chromiumTab).ctx, chromedp.EmulateViewport(width, 800)))
	}
	resize(1280)
	p := watch(t, browser, start(t, "fighter", "-serve", ":0", "-agents", "200").url)
	p.follow(1)
	p.breakAt("Attack", "break any")
	p.awaitText("#steps .hit", "Attack")
	assert.Equal(t, p.eval(`$('#steps .hit').parentNode.querySelector('.frame-number').textContent`), p.eval(frame+`.toLocaleString('en-GB')`))
	assert.Equal(t, `[]`, p.eval(`$$('#steps h4 *, #steps button *').filter((e) => e.scrollWidth > e.clientWidth + 1 ||
		e.getBoundingClientRect().right > $('#steps').getBoundingClientRect().right).map((e) => e.textContent)`))
	assert.Equal(t, "true", p.eval(`$('#toast').textContent === '' && $('#cause').getBoundingClientRect().bottom <= $('#canvas').getBoundingClientRect().top`))

	p.press(kb.Delete)
	p.await(isUnsaved)
	resize(960)
	p.await(`innerWidth === 960`)
	for _, selector := range []string{"#file b", "#file .dirty", "[data-command=save]", "#cause button", "[name=agent]"} {
		assert.Equal(t, "true", p.eval(fmt.Sprintf(`((e, r = e.getBoundingClientRect()) => e.scrollWidth <= e.clientWidth + 1 &&
			[r.left + 4, r.right - 4].every((x) => e.contains(document.elementFromPoint(x, r.y + r.height / 2))))($(%q))`, selector)), selector)
	}
}

func TestAHitKeepsTheTimelinesOfOthers(t *testing.T) {
	t.Parallel()
	c := newCamp(20, nil).serve(t, ":0")
	p := visitGame(t, c.url)
	p.follow(1)
	p.await(`$('#steps button')`)
	c.runUntil(c.frame()) // lest the timeline grow past its length
	before := p.timeline()
	p.breakAt("Life", "break any")
	for i := 1; i <= 9; i++ { // more than there is room for
		c.between(func() { c.replace(i); c.until = c.ai.Frame() + 1 })
		p.awaitText("#agent h2", fmt.Sprintf("Agent %d (gen 1)", i+1))
		p.press("p")
		p.await(`$('#cause').textContent === ''`)
	}
	p.await(alsoFollowed("9 (gen 1)"))
	p.click(alsoFollowed("1"))
	p.awaitText("#agent", "Agent 1runs camp")
	assert.Equal(t, before, p.timeline()[:len(before)])
}
