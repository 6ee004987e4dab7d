package proof

import (
	"sync"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

type Follow struct {
	Leader ecs.Entity
	Party  []ecs.Entity
	ByName map[string]*ecs.Entity
}

func TestAnImportTranslatesEntitiesWhereverTheyAre(t *testing.T) {
	open := func() (*loggedGame, *bttask.Tree) {
		d := newLoggedGame(t)
		follow := bttask.Task[Follow](d.ai, "Follow", nil).Bind("Leader", "v.Leader").Bind("Party", "v.Party").Bind("ByName", "v.ByName")
		return d, d.compile(bp.Parallel(follow), bp.Var("v", Follow{}))
	}
	home, tree := open()
	friend, agent := home.world.NewEntity(), home.world.NewEntity()
	party := func(friend, agent ecs.Entity) Follow {
		return Follow{friend, []ecs.Entity{agent, {}, friend}, map[string]*ecs.Entity{"friend": &friend, "nobody": nil}}
	}
	home.ai.MustStart(agent, tree, bttask.Var("v", party(friend, agent)))
	home.run(1)
	data, err := home.ai.Export(agent)
	require.NoError(t, err)

	abroad, _ := open()
	newAgent, loner, newFriend := abroad.world.NewEntity(), abroad.world.NewEntity(), abroad.world.NewEntity()
	require.NoError(t, abroad.ai.Import(newAgent, data, func(e ecs.Entity) ecs.Entity {
		assert.Equal(t, friend, e)
		return newFriend
	}))
	require.NoError(t, abroad.ai.Import(loner, data, nil))
	for agent, want := range map[ecs.Entity]Follow{newAgent: party(newFriend, newAgent), loner: party(ecs.Entity{}, loner)} {
		status, _ := abroad.ai.Inspect(agent)
		assert.Equal(t, want, status.Variables["v"])
		assert.Equal(t, want, status.Branches[1].Task)
	}
}

func TestAStaleTicketStaysStaleInAnotherWorld(t *testing.T) {
	root := bp.Sequence(bp.Parallel(job("long", 2), bp.Sequence(job("short", 1), bp.Fail())).Join().Set("successes", 1), job("next", 0))
	home, abroad := newLoggedGame(t), newLoggedGame(t)
	agent := home.spawn(home.compile(root))
	abroad.compile(root)
	home.run(2)
	data, err := home.ai.Export(agent)
	require.NoError(t, err)
	arrival := abroad.world.NewEntity()
	require.NoError(t, abroad.ai.Import(arrival, data, nil))
	require.Equal(t, "end long after 2, start next", abroad.run(1))

	abroad.ai.Finish(bttask.Ticket{Agent: arrival, Run: home.tickets["short"].Run}, success, nil)
	assert.Empty(t, abroad.run(1))
}

// This is one for the race detector.
func TestWorldsOnSeparateGoroutinesShareABlueprint(t *testing.T) {
	shared := bp.NewTree("clerk", bp.Forever(bp.Parallel(job("a", 1), say("x"))), bp.Var("list", []int{1}))
	var worlds sync.WaitGroup
	for range 4 {
		worlds.Go(func() {
			d := newLoggedGame(t)
			d.spawn(d.ai.MustCompile(shared))
			assert.Equal(t, "say x, start a", d.run(1))
			assert.NoError(t, d.ai.Reload(shared))
			d.save()
			assert.Equal(t, "end a after 1, say x, start a", d.run(1))
		})
	}
	worlds.Wait()
}
