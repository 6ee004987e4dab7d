package pagetest

import (
	"context"
	"math"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/inspector"
)

// called gives a node a title. No two in a camp's tree share one.
func called(name string, n bp.Node) bp.Node {
	n.Name = name
	return n
}

func busy(name string, frames time.Duration) bp.Node {
	return called(name, bp.WaitBetween(frames*time.Second/60, 2*frames*time.Second/60))
}

var (
	hunt   = called("Hunt", bp.Sequence(called("Hungry", bp.Chance(0.4)), called("Patience", bp.Timeout(time.Second/2, busy("Stalk", 20)))))
	gather = called("Gather", bp.Sequence(called("Ripe", bp.Chance(0.5)), busy("Pick", 15)))
	pray   = called("Pray", bp.Sequence(called("Afraid", bp.Chance(0.3)), busy("Kneel", 12)))
	rest   = busy("Rest", 10)
)

func campTree(choices ...bp.Node) *bp.Tree {
	return bp.NewTree("camp", called("Life", bp.Forever(called("Choose", bp.Selector(choices...)))))
}

// camp is a game inside the test, which can so say what happens in which frame.
type camp struct {
	world  ecs.World
	ai     *bttask.Plugin
	tree   *bttask.Tree
	agents []ecs.Entity
	// script runs before each frame.
	script func(*camp)
	random *rand.Rand

	url  string
	stop func()
	// mu is held during an update. The game waits at frame until.
	mu    sync.Mutex
	until int64
}

func newCamp(agents int, script func(*camp)) *camp {
	c := &camp{world: ecs.NewWorld(), script: script, random: rand.New(rand.NewPCG(1, 2)), until: math.MaxInt64}
	c.ai = bttask.New(&c.world, bttask.Seed(7))
	c.tree = c.ai.MustCompile(campTree(hunt, gather, rest))
	for i := range agents {
		c.agents = append(c.agents, c.world.NewEntity())
		c.ai.MustStart(c.agents[i], c.tree)
	}
	c.ai.Gate(func() bool { return c.ai.Frame() < c.until })
	return c
}

// replace removes an agent, and starts another that gets its ID.
func (c *camp) replace(i int) {
	c.ai.Remove(c.agents[i])
	c.agents[i] = c.world.NewEntity()
	c.ai.MustStart(c.agents[i], c.tree)
}

func (c *camp) update(isPaused bool) {
	if c.script != nil && !isPaused && c.ai.Frame() < c.until {
		c.script(c)
	}
	c.ai.Update(&c.world)
}

func (c *camp) shapes(yield func(inspector.Shape) bool) {
	for i, agent := range c.agents {
		if !yield(inspector.Shape{X: float64(i % 200), Y: float64(i / 200), W: 1, Agent: agent}) {
			return
		}
	}
}

func (c *camp) serve(t *testing.T, address string) *camp {
	in, err := inspector.Serve(c.ai, address, inspector.Arena(200, 100, c.shapes))
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		defer in.Close()
		for ; ctx.Err() == nil; time.Sleep(4 * time.Millisecond) {
			c.between(func() { c.update(in.Paused()) })
		}
	})
	c.url, c.stop = in.URL(), func() { cancel(); running.Wait() }
	t.Cleanup(c.stop)
	return c
}

func (c *camp) between(do func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	do()
}

func (c *camp) frame() (frame int64) {
	c.between(func() { frame = c.ai.Frame() })
	return frame
}

func (c *camp) runUntil(frame int64) { c.between(func() { c.until = frame }) }
