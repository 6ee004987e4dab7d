package pagetest

import (
	"fmt"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// upheavals kills agents, the first among them, and twice gives most nodes another ID.
func upheavals(c *camp) {
	var err error
	switch frame := c.ai.Frame(); {
	case frame == 50:
		err = c.ai.Reload(campTree(pray, hunt, gather, rest))
	case frame == 70:
		c.replace(0)
	case frame == 130:
		err = c.ai.Reload(campTree(gather, pray, rest))
	case c.random.IntN(4) == 0:
		c.replace(2 + c.random.IntN(len(c.agents)-2))
	}
	if err != nil {
		panic(err)
	}
}

// plainLog has the steps of a game that no inspector has seen.
type plainLog struct {
	steps   []bttask.Step
	version bttask.Version
}

func logUntil(frame int64) (log plainLog) {
	c := newCamp(30, upheavals)
	c.ai.Observe(ecs.Entity{}, func(step bttask.Step) { log.steps = append(log.steps, step) })
	for c.ai.Frame() < frame {
		c.update(false)
	}
	log.version = c.tree.Version()
	return log
}

func wordFor(step bttask.Step) string {
	switch {
	case step.Event != bttask.Ended:
		return string(step.Event)
	case step.Outcome == bp.Failure:
		return "failed"
	}
	return "succeeded"
}

func (l plainLog) timeline(agent ecs.Entity, from int64) (lines []string) {
	for _, step := range l.steps {
		if step.Agent == agent && step.Frame >= from {
			lines = append(lines, fmt.Sprint(step.Frame, " ", wordFor(step), " ", step.Name))
		}
	}
	return lines
}

// figures returns, by title, the number on the card and the four in the panel. It knows nodes by name alone.
func (l plainLog) figures() map[string][5]int {
	all := map[string][5]int{}
	for _, step := range l.steps {
		row, moved := all[step.Name], -1
		if step.Event == bttask.Entered {
			moved = 1
		} else if step.Version == l.version {
			row[map[string]int{"succeeded": 2, "failed": 3, "interrupted": 4}[wordFor(step)]]++
		}
		row[0], row[1] = row[0]+moved, row[1]+moved
		all[step.Name] = row
	}
	present := map[string][5]int{}
	for n := range l.version.Blueprint().Nodes() {
		present[n.Name] = all[n.Name]
	}
	return present
}

func (p *page) figures() (all map[string][5]int) {
	p.eval(`import('./model/navigation.js').then((module) => { window.select = module.select }), 0`)
	p.await(`window.select`)
	p.decode(`Object.fromEntries($$('.card').map((c) => {
		const title = c.querySelector('.title').textContent;
		select(Number(c.dataset.uid));
		return [title, [inside(title), ...$$('.figures b').slice(0, 4).map((b) => Number(b.textContent))]];
	}))`, &all)
	return all
}

func TestThePageAgreesWithAPlainLog(t *testing.T) {
	t.Parallel()
	begin := func(address string) *camp {
		c := newCamp(30, upheavals)
		c.runUntil(0)
		return c.serve(t, address)
	}
	c := begin(":0")
	first, second := c.agents[0], c.agents[1]
	p := visitGame(t, c.url)
	compareAt := func(frame int64) plainLog {
		c.runUntil(frame)
		p.awaitFrame(int(frame - 1))
		log := logUntil(frame)
		p.await(fmt.Sprintf(`%s && $$('.card').length === %d`, hasFigures, len(log.figures())))
		require.Equal(t, log.figures(), p.figures(), "frame %d", frame)
		return log
	}

	p.follow(first.ID())
	p.follow(second.ID())
	for _, frame := range []int64{40, 51, 100} {
		assert.Equal(t, compareAt(frame).timeline(second, 0), p.timeline())
	}
	p.follow(first.ID())
	p.awaitText("#agent h2", "1 (gen 1)")
	log := compareAt(200)
	assert.Equal(t, log.timeline(c.agents[0], 100), p.timeline())
	for name, agent := range map[string]ecs.Entity{"1": first, "2": second} {
		p.click(alsoFollowed(name))
		p.roundTrip()
		require.Greater(t, len(p.timeline()), 10)
		assert.Equal(t, log.timeline(agent, 0), p.timeline())
	}

	c.stop()
	p.awaitText("#connection", "Reconnecting")
	c = begin(addressOf(c.url))
	p.awaitText("#banner", "The game was started again")
	compareAt(20)
	p.follow(second.ID())
	assert.Equal(t, compareAt(90).timeline(second, 20), p.timeline())
	p.click(alsoFollowed("2, earlier run"))
	p.awaitText("#agent", "was in an earlier run")
	assert.Equal(t, log.timeline(second, 0), p.timeline())
}
