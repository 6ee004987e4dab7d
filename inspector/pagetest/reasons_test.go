package pagetest

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

func TestAGuardsFiguresSayHowOftenItHolds(t *testing.T) {
	t.Parallel()
	c := newCamp(24, nil)
	hasTarget := bttask.Condition(c.ai, "HasTarget", func(run bttask.Run) bool { return run.Agent().ID() <= 2 })
	require.NoError(t, c.ai.Reload(bp.NewTree("camp", bp.Machine(
		bp.State("idle", bp.Idle(), bp.When(hasTarget, "chase")),
		bp.State("chase", bp.Idle(), bp.When(bp.Invert(hasTarget), "idle")),
	))))
	c.runUntil(0)
	p := visitGame(t, c.serve(t, ":0").url)
	c.runUntil(51)
	p.awaitFrame(50)
	p.click(card("HasTarget"))
	// Two agents took the edge in frame 1, and 22 have been told no in each of 50 frames.
	p.awaitText("#population", "succeeded2<1%failed1,100>99%interrupted00%of those, read again1,100")
	assert.Equal(t, `"\u003c1%"`, p.eval(`card('HasTarget').querySelector('.gauge').textContent`))
}

type Foe struct {
	Distance, Reach float32
	Name            string
}

func TestTheTimelineSaysWhatWasRead(t *testing.T) {
	t.Parallel()
	c := newCamp(1, nil)
	foes, agent := bttask.Access[Foe](c.ai), c.agents[0]
	bttask.Func1(c.ai, "half", func(x float64) float64 { return x / 2 })
	bttask.EventOf[struct{}](c.ai, "horn", bttask.Lasts(time.Second))
	foes.Set(agent, Foe{Distance: 9, Reach: 1.5, Name: "wolf"})
	c.ai.MustCompile(bp.NewTree("errand", called("Fetch", bp.Idle())))
	require.NoError(t, c.ai.Reload(bp.NewTree("camp", bp.ReactiveSelector(
		bp.Sequence(bp.Compare("Foe.Distance", "<=", bp.Key("Foe.Reach")), bp.Expr(`Foe.Name != "dog"`), called("Attack", bp.Idle()), bp.Event("horn")),
		bp.Utility(
			bp.Scored(bp.Expr("half(Foe.Distance)"), bp.Run("job")),
			bp.Scored(bp.Expr("0.25"), called("Sleep", bp.Idle()))),
	), bp.Var("job", "errand"))))
	recorder := c.ai.Record(1 << 20)
	c.runUntil(0)
	p := visitGame(t, c.serve(t, ":0").url)
	p.follow(1)
	c.runUntil(2)
	p.awaitText("#agent", "Branch 2 · tree errandFetch")
	for _, row := range []string{"4.5, from Foe.Distance = 9, half(Foe.Distance) = 4.5", "scoredSleep0.25", "chose errand"} {
		p.awaitText("#steps", row)
	}
	p.click(`$$('#agent .path button').at(-1)`)
	p.await(`card('Fetch').matches('.active.selected')`)
	p.awaitText("#totals", "1 entity: 0 in this tree, 1 in other trees · called by 1 run node")

	c.between(func() { foes.Get(agent).Distance = 1.2; c.ai.Raise(agent, "horn"); c.until = 3 })
	p.awaitText("#steps", `2guard: {Foe.Distance} <= {Foe.Reach} holds (Foe.Distance = 1.2, Foe.Reach = 1.5); Foe.Name != "dog" holds (Foe.Name = "wolf")`)
	assert.Contains(t, p.eval(`$$('#steps section').at(-1).textContent`), "enteredAttackinterruptedFetchinterruptedRun")
	p.awaitText("#steps", "queuedEvent horn")
	p.awaitText("#agent", "Queued eventshorn")
	c.runUntil(70)
	p.awaitText("#steps", "droppedEvent hornno node acted on it")
	p.awaitText("#totals", "events dropped: horn 1")
	assert.NotContains(t, p.eval(`$('#agent').textContent`), "Queued")

	// A replay says the same, and in the other browser.
	const rows = `$$('#steps button').map((row) => row.textContent)`
	said, path := p.eval(rows), filepath.Join(t.TempDir(), "camp.rec")
	c.between(func() { require.NoError(t, recorder.WriteFile(path)) })
	p = visit(t, inFirefox(t), start(t, "arche-bt", "replay", path).url)
	p.awaitText("#totals", "After frame 69")
	p.follow(1)
	p.awaitText("#steps", "droppedEvent horn")
	assert.JSONEq(t, said, p.eval(rows))
	p.lookAt(1)
	p.awaitText("#agent", "Branch 2 · tree errandFetch")
}
