package inspector

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	archemodel "github.com/mlange-42/arche-model/model"
	"github.com/mlange-42/arche-model/resource"
	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

var blinker = blueprint.NewTree("blink", blueprint.Forever(blueprint.Wait(time.Second)))

// everyFrame runs a game's loop until the test ends.
func everyFrame(t *testing.T, update func()) {
	var loop sync.WaitGroup
	t.Cleanup(loop.Wait)
	loop.Go(func() {
		for ; t.Context().Err() == nil; time.Sleep(frame) {
			update()
		}
	})
}

func TestWorldsThatShareAPauseStayInStep(t *testing.T) {
	for _, inParallel := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			games, options := []*testGame{newTestGame(), newTestGame(), newTestGame()}, []Option{}
			for _, g := range games {
				g.spawn(t, blinker, 1)
				var err error
				g.Inspector, err = New(g.ai, options...)
				require.NoError(t, err)
				options = []Option{SharePause(g.Inspector)}
			}
			var own int64
			everyFrame(t, func() {
				if !games[0].Paused() {
					own++
				}
				var all sync.WaitGroup
				for _, g := range games {
					if all.Go(func() { g.ai.Update(&g.world) }); !inParallel {
						all.Wait()
					}
				}
				all.Wait()
				for _, g := range games {
					assert.Equal(t, own, g.ai.Frame())
				}
			})

			for i, g := range games {
				other := games[(i+1)%len(games)]
				hit := g.pollFor(t, 2*time.Second, pollRequest{Breakpoints: g.breakAt(t, "blink", "root.0", agentID{})})
				require.NotNil(t, hit.Pause)
				assert.Equal(t, hit.Pause, other.pollFor(t, 0, pollRequest{}).Pause)
				g.pollFor(t, 0, pollRequest{})
				other.order(t, "step")
				assert.Equal(t, hit.Frame+1, g.pollFor(t, time.Second, pollRequest{}).Frame)
				other.order(t, "resume")
				g.order(t, "pause")
				assert.Equal(t, "page", other.pollFor(t, time.Second, pollRequest{}).Pause.By)
				g.order(t, "resume")
			}
		})
	}
}

// underModel starts the inspector after the model was initialised, which is the harder case.
func underModel(t *testing.T, withUI bool) (*testGame, *archemodel.Model) {
	m := archemodel.New()
	g := &testGame{ai: bttask.New(&m.World)}
	g.ai.MustStart(m.World.NewEntity(), g.ai.MustCompile(blinker))
	m.AddSystem(g.ai)
	m.Initialize()
	var err error
	g.Inspector, err = New(g.ai)
	require.NoError(t, err)
	everyFrame(t, func() {
		if m.Update(); withUI {
			m.UpdateUI()
			assert.Equal(t, ecs.GetResource[resource.Tick](&m.World).Tick, g.ai.Frame())
		}
	})
	return g, m
}

func TestAModelIsPausedOnlyWhileSomeoneWantsItSo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, m := underModel(t, true)
		isPaused := func() (is bool) {
			g.between(t, func() { is = m.Paused })
			return is
		}
		require.NotNil(t, g.pollFor(t, 2*time.Second, pollRequest{Breakpoints: g.breakAt(t, "blink", "root.0", agentID{})}).Pause)
		assert.True(t, isPaused())
		time.Sleep(2 * timeout)
		assert.False(t, isPaused(), "the page has gone")

		g.between(t, func() { m.Paused = true })
		stopped := g.pollFor(t, time.Second, pollRequest{})
		assert.Equal(t, "game", stopped.Pause.By)
		g.order(t, "step")
		time.Sleep(2 * timeout)
		assert.Equal(t, stopped.Frame+1, g.pollFor(t, 0, pollRequest{}).Frame, "the game's own pause needs no page")

		g.between(t, func() { m.Paused = false })
		assert.Nil(t, g.pollFor(t, 0, pollRequest{}).Pause)
		g.order(t, "pause")
		g.pollFor(t, 0, pollRequest{})
		g.between(t, func() {
			assert.True(t, m.Paused)
			assert.NoError(t, g.Close())
			assert.False(t, m.Paused)
		})
	})
}

func TestAModelWithoutUIUpdatesIsNeverPausedForGood(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, _ := underModel(t, false)
		g.pollFor(t, 0, pollRequest{})
		g.order(t, "pause")
		stopped := g.pollFor(t, 0, pollRequest{}).Frame
		assert.Equal(t, stopped, g.pollFor(t, time.Second, pollRequest{}).Frame)
		g.order(t, "resume")
		assert.Greater(t, g.pollFor(t, time.Second, pollRequest{}).Frame, stopped)
	})
}
