// Package pagetest uses the inspector's page in Chromium, with the mouse and the keyboard.
package pagetest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"
)

// patience is generous, for a busy machine. No test depends on how long a thing takes.
const patience = 40 * time.Second

type page struct {
	t   *testing.T
	ctx context.Context
}

func chromium(t *testing.T) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("ARCHE_BT_REQUIRE_BROWSER") != "" {
		t.Fatal("ARCHE_BT_REQUIRE_BROWSER is set, but there is no chromium on the PATH")
	}
	t.Skip("there is no chromium on the PATH, so the page is not tested")
	return ""
}

// visit opens a page, and fails the test if a script of it throws.
func visit(t *testing.T, url string) *page {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium(t)), chromedp.WindowSize(1500, 1000), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stopAllocator)
	ctx, stop := chromedp.NewContext(ctx)
	t.Cleanup(stop)

	p := &page{t, ctx}
	p.do(chromedp.Navigate(url))
	p.eval(`window.thrown = [];
		addEventListener('error', (e) => thrown.push(e.message));
		addEventListener('unhandledrejection', (e) => thrown.push(String(e.reason?.stack)));
		window.$ = (selector) => document.querySelector(selector);
		window.card = (title) => [...document.querySelectorAll('.card')].find((c) => c.querySelector('.title').textContent === title);
		window.inside = (title) => Number($('[data-count="' + card(title).dataset.uid + '"]')?.textContent ?? 0); 0`)
	t.Cleanup(func() { require.Equal(t, "[]", p.eval(`thrown`)) })
	p.await(`$('.entry') && $('#heading h2')`)
	return p
}

func (p *page) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	require.NoError(p.t, chromedp.Do(p.ctx, actions...))
}

// eval returns the JSON of an expression.
func (p *page) eval(expression string) string {
	p.t.Helper()
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[any](expression))
	require.NoError(p.t, err, expression)
	data, _ := json.Marshal(result)
	return string(data)
}

func (p *page) decode(expression string, into any) {
	p.t.Helper()
	require.NoError(p.t, json.Unmarshal([]byte(p.eval(expression)), into))
}

func (p *page) await(condition string) {
	p.t.Helper()
	safely := fmt.Sprintf(`(() => { try { return Boolean(%s) } catch { return false } })()`, condition)
	for end := time.Now().Add(patience); p.eval(safely) != "true"; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			p.t.Fatalf("never true: %s\nthe page says: %s", condition, p.eval(`document.body.innerText`))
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
	p.eval(`window.painted = false; requestAnimationFrame(() => requestAnimationFrame(() => { painted = true })); 0`)
	p.await(`painted`)
}

// point finds a place in an element, by fractions of its width and height.
func (p *page) point(element string, across, down float64) (x, y float64) {
	p.t.Helper()
	p.await(element)
	p.settle()
	var r struct{ X, Y, Width, Height float64 }
	p.decode(fmt.Sprintf(`(%[1]s).closest('#canvas') || (%[1]s).scrollIntoView({block: 'nearest'}), (%[1]s).getBoundingClientRect().toJSON()`, element), &r)
	return r.X + across*r.Width, r.Y + down*r.Height
}

func (p *page) click(element string) {
	p.t.Helper()
	p.do(chromedp.MouseClickXY(p.point(element, 0.5, 0.5)))
}

func (p *page) drag(from, to string, down float64) {
	p.t.Helper()
	x, y := p.point(from, 0.5, 0.5)
	toX, toY := p.point(to, 0.5, down)
	p.do(chromedp.DragAndDropXY(x, y, toX, toY))
}

func (p *page) press(keys string, modifiers ...chromedp.Modifier) {
	p.t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		// As from a real keyboard, the text comes with the press, so that a shortcut can hold it back.
		if len(events) > 2 && len(modifiers) == 0 {
			down.Text = events[1].Text
		}
		chromedp.KeyModifiers(modifiers...)(down)
		for _, event := range []*input.DispatchKeyEventParams{down, up} {
			_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, *event)
			require.NoError(p.t, err)
		}
	}
}

// fill types over the text of a form field.
func (p *page) fill(name, text string) {
	p.t.Helper()
	p.click(named(name))
	p.eval(`document.activeElement.select(), 0`)
	p.press(text)
}

func query(selector string) string { return fmt.Sprintf(`$(%q)`, selector) }
func named(name string) string     { return query(`[name="` + name + `"]`) }
func entry(name string) string     { return query(`[data-entry="` + name + `"]`) }
func command(name string) string   { return query(`[data-command="` + name + `"]`) }
func card(title string) string     { return fmt.Sprintf(`card(%q).querySelector('.body')`, title) }
