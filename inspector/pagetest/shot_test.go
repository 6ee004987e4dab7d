package pagetest

import (
	"flag"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/emulation"
	cdp "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

var shots = flag.String("shots", "", "a `folder` for pictures of the page")

// shot takes a picture in each colour scheme, if those are asked for.
func (p *page) shot(name string) {
	c, ok := p.tab.(chromiumTab)
	if !ok || *shots == "" {
		return
	}
	p.settle()
	for _, scheme := range []string{"dark", "light"} {
		features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
		_, err := chromedp.Call(c.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
		require.NoError(p.t, err)
		r, err := chromedp.Call(c.ctx, cdp.CaptureScreenshot, cdp.CaptureScreenshotParams{})
		require.NoError(p.t, err)
		require.NoError(p.t, os.WriteFile(filepath.Join(*shots, name+"-"+scheme+".png"), r.Data, 0o644))
	}
}
