package pagetest

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/inspector"
)

type (
	counter struct{ calls int }
	point   struct{ X, Y int }
	// report has ports that no file could fill.
	report struct {
		Into       *counter
		Any, Other any
		Step       int
	}
)

// goGame runs a tree that is built in Go.
type goGame struct {
	url     string
	stop    func()
	counter counter
	mu      sync.Mutex
	last    report
}

func startGoGame(t *testing.T, address string, withPointer bool) *goGame {
	g, world := &goGame{}, ecs.NewWorld()
	ai := bttask.New(&world)
	leaf := bttask.ActionWith(ai, "Report", func(_ bttask.Run, r *report) bool { g.last = *r; return true })
	if leaf = leaf.Set("Any", point{1, 2}).Set("Other", uint8(3)).Set("Step", 1); withPointer {
		g.counter.calls = 1
		leaf = leaf.Set("Into", &g.counter)
	}
	ai.MustStart(world.NewEntity(), ai.MustCompile(blueprint.NewTree("report", blueprint.Forever(leaf))))
	in, err := inspector.Serve(ai, address)
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		defer in.Close()
		for ; ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
			g.mu.Lock()
			ai.Update(&world)
			g.mu.Unlock()
		}
	})
	g.url, g.stop = in.URL(), func() { cancel(); running.Wait() }
	t.Cleanup(g.stop)
	return g
}

func (g *goGame) expect(t *testing.T, step int, at point) {
	t.Helper()
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		g.mu.Lock()
		defer g.mu.Unlock()
		assert.Equal(t, report{&g.counter, at, uint8(3), step}, g.last)
		assert.Same(t, &g.counter, g.last.Into)
	}, patience, 10*time.Millisecond)
}

func TestATreeBuiltInGoKeepsItsLiterals(t *testing.T) {
	t.Parallel()
	browser, game := inChromium(t), startGoGame(t, ":0", true)
	p, address := visit(t, browser, game.url), addressOf(game.url)
	set := func(port, text string) {
		p.click(card("Report"))
		p.fill(port, text)
		p.press("s", ctrl)
		p.awaitText("#file", "not downloaded")
	}
	set("Any", `{"X": 5}`)
	game.expect(t, 1, point{X: 5})

	p.open(game.url)
	set("Step", "2")
	game.expect(t, 2, point{X: 5})

	game.stop()
	game = startGoGame(t, address, true)
	p.click(choice("Apply mine"))
	game.expect(t, 2, point{X: 5})

	game.stop()
	startGoGame(t, address, false)
	p.awaitText("#own-problems", "the game no longer has the Go value")
	_, text := p.download(choice("Download mine"))
	assert.Contains(t, text, `"Other": {"$uint8": 3}, "Step": 2`)
	p.awaitText("#banner", "lacks what JSON cannot hold of the Go values of Into")
}
