package pagetest

import (
	"fmt"
	"os"
	"strconv"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"
)

const (
	frame      = `Number($('.clock').textContent.match(/[\d,]+/)[0].replaceAll(',', ''))`
	isPaused   = `document.body.classList.contains('paused')`
	hasFigures = `$('[data-count]')`
	noBanner   = `$('#banner').textContent === ''`
	// noFigures holds once the page has said why, and nothing of the game is left on the cards.
	noFigures = `$('#totals').textContent.includes('runs another version') &&
		!$('[data-count], #flows path, .card.active, .card.breakpoint') && $$('.gauge').every((gauge) => gauge.textContent === '')`
	breakpoints = `$$('.card.breakpoint .title').map((title) => title.textContent).join()`
)

func visitGame(t *testing.T, url string) *page { return watch(t, inChromium(t), url) }

// watch waits for the first news too, which brings the arena and so moves the form.
func watch(t *testing.T, browser tab, url string) *page {
	p := visit(t, browser, url)
	p.await(`!$('#arena').hidden && $('#totals').textContent.includes('in this tree')`)
	return p
}

// startGuard runs that example on a copy of its file.
func startGuard(t *testing.T) (_ *process, path, text string) {
	data, err := os.ReadFile("../../examples/guard/guard.json")
	require.NoError(t, err)
	path = newFile(t, string(data))
	return start(t, "guard", "-serve", ":0", "-agents", "60", "-watch", path), path, string(data)
}

func (p *page) number(expression string) int {
	p.t.Helper()
	n, err := strconv.Atoi(p.eval(expression))
	require.NoError(p.t, err, expression)
	return n
}

func (p *page) awaitFrame(n int) {
	p.t.Helper()
	p.await(fmt.Sprintf(`%s === %d`, frame, n))
}

// follow types an ID, and waits until the game keeps that entity's timeline.
func (p *page) follow(id any) {
	p.t.Helper()
	p.fill("agent", fmt.Sprint(id, kb.Enter))
	p.roundTrip()
	p.await(fmt.Sprintf(`$('#agent h2').textContent.split(' ')[1] === '%v' && !$('#agent').textContent.includes('waiting') && $('#steps section')`, id))
}

// roundTrip waits until the game has heard all that the page wants, and the page its answer.
func (p *page) roundTrip() {
	p.t.Helper()
	since := p.eval(`performance.clearResourceTimings(), performance.now()`)
	p.await(`performance.getEntriesByType('resource').filter((r) => r.name.endsWith('api/poll') && r.startTime > ` + since + `).length >= 2`)
}

func (p *page) breakAt(title, button string) {
	p.t.Helper()
	p.click(card(title))
	p.click(named(button) + `?.closest(':enabled')`)
	p.roundTrip()
}

func (p *page) pause() {
	p.t.Helper()
	p.click(command("pause"))
	p.await(isPaused)
	p.roundTrip()
}

// timeline drags the slider along all of it, and returns each step as "frame event node".
func (p *page) timeline() (steps []string) {
	p.t.Helper()
	p.decode(`(() => {
		const slider = $('#scrub'), all = [], last = Number(slider.max);
		for (let at = 0; at < last + 40; at += 40) {
			slider.value = at;
			slider.dispatchEvent(new Event('input'));
			const rows = $$('#steps section > :not(h4)'), first = slider.valueAsNumber - rows.indexOf($('#steps [aria-current]'));
			rows.forEach((row, i) => {
				const parts = [row.parentNode.querySelector('.frame-number'), ...row.children];
				all[first + i] = row.matches('button') && parts.map((part) => part.textContent).join(' ');
			});
		}
		$('#now').click();
		return all.filter(Boolean);
	})()`, &steps)
	return steps
}

// alsoFollowed is the button that brings another agent back into the drawer.
func alsoFollowed(name string) string {
	return fmt.Sprintf(`$$('#agent .others button').find((button) => button.textContent === %q)`, name)
}
