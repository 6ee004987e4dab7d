package pagetest

import (
	"context"
	"encoding/json"
	"os"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"
)

type chromiumTab struct{ ctx context.Context }

// startChromium starts a browser with a profile folder. Its stop lets it close in good order.
func startChromium(program, profile string) (_ context.Context, stop func(), _ error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.UserDataDir(profile), chromedp.WindowSize(1500, 1000), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ = chromedp.NewContext(ctx)
	stop = sync.OnceFunc(func() {
		_ = chromedp.Cancel(ctx)
		stopAllocator()
	})
	return ctx, stop, chromedp.Do(ctx)
}

func findChromium(t *testing.T) string {
	return lookFor(t, "chromium", "chromium-browser", "google-chrome")
}

var shared struct {
	once sync.Once
	ctx  context.Context
	stop func()
	err  error
}

// inChromium returns a window of the one browser that the tests share, with storage of its own.
func inChromium(t *testing.T) tab {
	program := findChromium(t)
	shared.once.Do(func() { shared.ctx, shared.stop, shared.err = startChromium(program, scratch+"/chromium") })
	require.NoError(t, shared.err)
	ctx, stop := chromedp.NewContext(shared.ctx, chromedp.WithNewBrowserContext())
	t.Cleanup(stop)
	require.NoError(t, chromedp.Do(ctx, chromedp.EmulateViewport(1500, 1000)))
	return chromiumTab{ctx}
}

func (c chromiumTab) navigate(url string) error { return chromedp.Do(c.ctx, chromedp.Navigate(url)) }

func (c chromiumTab) evaluate(expression string) (string, error) {
	result, err := chromedp.Run(c.ctx, chromedp.Evaluate[any](expression))
	data, _ := json.Marshal(result)
	return string(data), err
}

func (c chromiumTab) point(from, to position) error {
	if from == to {
		return chromedp.Do(c.ctx, chromedp.MouseClickXY(from.X, from.Y))
	}
	return chromedp.Do(c.ctx, chromedp.DragAndDropXY(from.X, from.Y, to.X, to.Y))
}

func (c chromiumTab) press(key rune, held modifier) error {
	events := kb.Encode(key)
	down, up := events[0], events[len(events)-1]
	// As from a real keyboard, the text comes with the press, so that a shortcut can hold it back.
	if len(events) > 2 && held == 0 {
		down.Text = events[1].Text
	}
	chromedp.KeyModifiers(chromedp.Modifier(held))(down)
	for _, event := range []*input.DispatchKeyEventParams{down, up} {
		if _, err := chromedp.Call(c.ctx, input.DispatchKeyEvent, *event); err != nil {
			return err
		}
	}
	return nil
}
