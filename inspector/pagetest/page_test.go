package pagetest

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// patience is generous, for a busy machine. No test depends on how long a thing takes.
const patience = 2 * time.Minute

const (
	isSound        = `!$('#problems[aria-busy]') && $('#problems').children.length === 0`
	isUnsaved      = `$('#file .dirty')`
	warnsOnLeaving = `!dispatchEvent(new Event('beforeunload', {cancelable: true}))`
)

// helpers are added to every page. They let it be left with unsaved work, and catch a download on its way to the browser.
const helpers = `(() => {
	window.thrown = [];
	addEventListener('error', (e) => thrown.push(e.message));
	addEventListener('unhandledrejection', (e) => thrown.push(String(e.reason?.stack)));
	BeforeUnloadEvent.prototype.preventDefault = () => {};
	window.$ = (selector) => document.querySelector(selector);
	window.$$ = (selector) => [...document.querySelectorAll(selector)];
	window.cards = (title) => $$('.card').filter((c) => c.querySelector('.title').textContent === title)
		.sort((a, b) => a.getBoundingClientRect().y - b.getBoundingClientRect().y);
	window.card = (title) => cards(title)[0];
	window.inside = (title) => Number($('[data-count="' + card(title).dataset.uid + '"]')?.textContent ?? 0);
	const createObjectURL = URL.createObjectURL, blobs = new Map();
	URL.createObjectURL = (blob) => { const url = createObjectURL(blob); blobs.set(url, blob); return url };
	HTMLAnchorElement.prototype.click = function () {
		blobs.get(this.href).text().then((text) => { window.downloaded = {name: this.download, text} });
	};
	return 0;
})()`

type page struct {
	t *testing.T
	tab
}

// visit opens a page, and fails the test if a script of it throws.
func visit(t *testing.T, browser tab, url string) *page {
	p := &page{t, browser}
	p.open(url)
	t.Cleanup(p.checkNothingThrown)
	return p
}

func (p *page) checkNothingThrown() {
	if thrown, err := p.evaluate(`window.thrown ?? []`); err == nil { // else the test has closed the browser
		require.Equal(p.t, "[]", thrown)
	}
}

// open loads the page afresh, whatever is unsaved.
func (p *page) open(url string) {
	p.t.Helper()
	p.checkNothingThrown()
	require.NoError(p.t, p.navigate(url))
	p.eval(helpers)
	p.await(`$('.entry') && $('#heading h2')`)
}

func (p *page) eval(expression string) string {
	p.t.Helper()
	result, err := p.evaluate(expression)
	require.NoError(p.t, err, expression)
	return result
}

func (p *page) decode(expression string, into any) {
	p.t.Helper()
	require.NoError(p.t, json.Unmarshal([]byte(p.eval(expression)), into))
}

func (p *page) await(condition string) {
	p.t.Helper()
	safely := fmt.Sprintf(`(() => { try { return Boolean(%s) } catch { return false } })()`, condition)
	for end := time.Now().Add(patience); p.eval(safely) != "true"; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(end) {
			p.t.Fatalf("never true: %s\nthe page says: %s", condition,
				p.eval(`['header', '#transport', 'main', 'aside'].map((part) => $(part).innerText.replace(/\s+/g, ' ')).concat(thrown)`))
		}
	}
}

func (p *page) awaitText(selector, text string) {
	p.t.Helper()
	p.await(fmt.Sprintf(`$(%q).textContent.includes(%q)`, selector, text))
}

// settle waits until nothing will move: the list of problems changes the canvas's size, and the drawing follows a frame later.
func (p *page) settle() {
	p.t.Helper()
	p.await(`!$('#problems[aria-busy]')`)
	p.eval(`window.painted = false, requestAnimationFrame(() => requestAnimationFrame(() => { window.painted = true }))`)
	p.await(`window.painted`)
}

// within finds a place in an element, by fractions of its width and height.
func (p *page) within(element string, across, down float64) position {
	p.t.Helper()
	p.await(element)
	p.settle()
	var r struct{ X, Y, Width, Height float64 }
	p.decode(fmt.Sprintf(`(%[1]s).closest('#canvas') || (%[1]s).scrollIntoView({block: 'nearest'}), (%[1]s).getBoundingClientRect().toJSON()`, element), &r)
	return position{r.X + across*r.Width, r.Y + down*r.Height}
}

func (p *page) clickAt(at position) {
	p.t.Helper()
	require.NoError(p.t, p.point(at, at))
}

func (p *page) click(element string) {
	p.t.Helper()
	p.clickAt(p.within(element, 0.5, 0.5))
}

// clickAway clicks the background, which shows the form of the tree.
func (p *page) clickAway() {
	p.t.Helper()
	p.clickAt(p.within(query("#canvas"), 0.01, 0.9))
}

func (p *page) drag(from, to string, down float64) {
	p.t.Helper()
	require.NoError(p.t, p.point(p.within(from, 0.5, 0.5), p.within(to, 0.5, down)))
}

func (p *page) press(keys string, modifiers ...modifier) {
	p.t.Helper()
	var held modifier
	for _, m := range modifiers {
		held |= m
	}
	for _, key := range keys {
		require.NoError(p.t, p.tab.press(key, held))
	}
}

// typeOver types over the text of an input.
func (p *page) typeOver(input, text string) {
	p.t.Helper()
	p.click(input)
	p.eval(`document.activeElement.select(), 0`)
	p.press(text)
}

func (p *page) fill(name, text string) {
	p.t.Helper()
	p.typeOver(named(name), text)
}

// pick chooses from a list. A headless browser has no menu to click in.
func (p *page) pick(name, label string) {
	p.t.Helper()
	p.await(named(name))
	p.eval(fmt.Sprintf(`((list) => {
		list.selectedIndex = [...list.options].findIndex((option) => option.text === %q);
		return list.dispatchEvent(new Event('change', {bubbles: true}));
	})(%s)`, label, named(name)))
}

func (p *page) download(button string) (name, text string) {
	p.t.Helper()
	p.eval(`window.downloaded = null`)
	p.click(button)
	p.await(`window.downloaded`)
	var got struct{ Name, Text string }
	p.decode(`window.downloaded`, &got)
	return got.Name, got.Text
}

func query(selector string) string { return fmt.Sprintf(`$(%q)`, selector) }
func named(name string) string     { return query(`[name="` + name + `"]`) }
func entry(name string) string     { return query(`[data-entry="` + name + `"]`) }
func command(name string) string   { return query(`[data-command="` + name + `"]`) }
func card(title string) string     { return nthCard(title, 0) }
func variable(n int) string        { return fmt.Sprintf(`$$('[name=variable]')[%d]`, n) }

// nthCard counts the cards of one title from the top.
func nthCard(title string, n int) string {
	return fmt.Sprintf(`cards(%q)[%d].querySelector('.body')`, title, n)
}

func hasError(card string) string { return card + `.closest('.card.error')` }

// choice is a button of a banner.
func choice(label string) string {
	return fmt.Sprintf(`$$('#banner button').find((button) => button.textContent === %q)`, label)
}
