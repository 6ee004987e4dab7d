package pagetest

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/mlange-42/arche-model/model"
	"github.com/mlange-42/arche-model/resource"
	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/inspector"
)

func TestTwoWorldsHaveOnePause(t *testing.T) {
	t.Parallel()
	game := start(t, "beans", "-serve", ":0")
	machine, tree := visitGame(t, game.url), visitGame(t, game.nextURL())
	tree.pause()
	machine.awaitText("#cause", "Paused from the inspector")
	stopped := tree.number(frame)
	for i, p := range []*page{machine, tree} {
		p.click(command("step"))
		machine.awaitFrame(stopped + i + 1)
		tree.awaitFrame(stopped + i + 1)
	}
	tree.breakAt("Hit", "break any")
	machine.click(command("pause"))
	machine.await(`$('#cause').textContent.match(/Breakpoint of another page: agent \d+ of another world entered Hit/)`)
	tree.await(isPaused)
	machine.awaitFrame(tree.number(frame))
}

func TestAReloadedPageKeepsItsBreakpoints(t *testing.T) {
	t.Parallel()
	c := newCamp(20, nil).serve(t, ":0")
	p, other := visitGame(t, c.url), visitGame(t, c.url)
	p.follow(3)
	p.breakAt("Pick", "break one")
	p.awaitText("#cause", "Breakpoint: agent 3 entered Pick")
	other.awaitText("#cause", "Breakpoint of another page: agent 3 entered Pick")
	stopped := p.number(frame)

	p.open(c.url)
	p.await(breakpoints + ` === 'Pick' && $('#agent').textContent.startsWith('Agent 3runs') && $('#steps .hit')`)
	p.click(command("pause"))
	p.await(fmt.Sprintf(`$('#cause').textContent === 'Breakpoint: agent 3 entered Pick' && %s > %d`, frame, stopped))

	// No breakpoint of the old page is left behind.
	p.click(named("break one"))
	p.click(command("pause"))
	p.await(fmt.Sprintf(`%s > %d`, frame, c.frame()+300))
}

func TestAHiddenTabGoesOnWatching(t *testing.T) {
	t.Parallel()
	c := newCamp(20, nil).serve(t, ":0")
	p := visitGame(t, c.url)
	setWindow := func(state browser.WindowState) {
		ctx := p.tab.(chromiumTab).ctx
		window, err := chromedp.Call(ctx, browser.GetWindowForTarget, browser.GetWindowForTargetParams{})
		require.NoError(t, err)
		_, err = chromedp.Call(ctx, browser.SetWindowBounds, browser.SetWindowBoundsParams{WindowID: window.WindowID, Bounds: &browser.Bounds{WindowState: state}})
		require.NoError(t, err)
	}
	p.breakAt("Life", "break any")
	setWindow(browser.WindowStateMinimized)
	p.await(`document.hidden`)
	p.eval(`window.setTimeout = () => 0`) // the most that a browser can do to a hidden tab's timers
	c.between(func() { c.replace(4) })
	p.await(isPaused)
	stopped := c.frame()
	time.Sleep(5500 * time.Millisecond) // a page that is silent for five seconds is forgotten
	assert.Equal(t, stopped, c.frame())

	setWindow(browser.WindowStateNormal)
	p.await(`!document.hidden && $('#steps .hit') && card('Life').matches('.active.breakpoint')`)
	p.awaitText("#cause", "Breakpoint: agent 5 (gen 1) entered Life")
}

// console is a game's own UI system, through which the test reaches the model.
type console struct {
	orders chan func()
	tick   atomic.Int64
}

func (*console) InitializeUI(*ecs.World) {}
func (*console) PostUpdateUI(*ecs.World) {}
func (*console) FinalizeUI(*ecs.World)   {}

func (c *console) UpdateUI(world *ecs.World) {
	c.tick.Store(ecs.GetResource[resource.Tick](world).Tick)
	select {
	case order := <-c.orders:
		order()
	default:
	}
}

func TestAModelHasOnePause(t *testing.T) {
	t.Parallel()
	m, ui := model.New(), &console{orders: make(chan func())}
	m.TPS = 60
	ai := bttask.New(&m.World)
	ai.MustStart(m.World.NewEntity(), ai.MustCompile(campTree(rest)))
	m.AddSystem(ai)
	m.AddUISystem(ui)
	in, err := inspector.Serve(ai, ":0")
	require.NoError(t, err)
	var running sync.WaitGroup
	running.Go(func() { m.Run(); in.Close() })
	t.Cleanup(func() {
		ui.orders <- func() { ecs.GetResource[resource.Termination](&m.World).Terminate = true }
		running.Wait()
	})

	ui.orders <- func() { m.Paused = true }
	p := visit(t, inChromium(t), in.URL())
	p.awaitText("#cause", "Paused by the game")
	p.click(command("pause"))
	p.await(fmt.Sprintf(`!%s && %s > %d`, isPaused, frame, ui.tick.Load()+5))

	p.pause()
	stopped := p.number(frame)
	p.click(command("step"))
	p.awaitFrame(stopped + 1)
	p.roundTrip()
	assert.EqualValues(t, stopped+2, ui.tick.Load(), "the number of ticks that have run")
	ui.orders <- func() { m.Paused = false }
	p.await(fmt.Sprintf(`$('#cause').textContent === '' && %s > %d`, frame, stopped+5))
}
