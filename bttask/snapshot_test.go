package bttask_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/ecs/event"
	"github.com/mlange-42/arche/listener"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

type (
	// diary has a reference of each kind.
	diary struct {
		Lines   []int
		Counts  map[string][]int
		Common  *ledgerPage
		Any     any
		Big     *big.Int
		Scratch []int `json:"-"`
	}
	ledgerPage struct {
		Total int
		Next  *ledgerPage
	}
	nickname   struct{ Text string }
	followerOf struct {
		ecs.Relation
		Since int
	}
)

// newDiarists returns a game whose tasks change all that they point at in each frame.
func newDiarists(count int) (*ecs.World, *bttask.Plugin, *ledgerPage) {
	world, common := new(ecs.NewWorld()), &ledgerPage{}
	ai := bttask.New(world)
	common.Next = &ledgerPage{Next: common}
	write := bttask.Task(ai, "Write", func(tasks bttask.Running[diary]) {
		for run, d := range tasks.All() {
			d.Lines[0]++
			d.Lines = append(d.Lines, d.Common.Total)
			d.Counts["all"][0]++
			d.Counts[fmt.Sprint(len(d.Lines))] = nil
			d.Common.Total++
			d.Common.Next.Total--
			d.Any.([]int)[0]++
			if d.Big.Lsh(d.Big, 1); run.Rand().IntN(8) == 0 {
				run.Succeed()
			}
		}
	}, bttask.OnStart(func(_ bttask.Run, d *diary) {
		*d = diary{Lines: make([]int, 1, 64), Counts: map[string][]int{"all": {0}}, Common: common, Any: []int{0}, Big: big.NewInt(1)}
	}), bttask.OnStop(func(bttask.Run, *diary, bttask.End) {}))
	tree := ai.MustCompile(bp.NewTree("diarist", bp.Forever(bp.Parallel(write, write))))
	for range count {
		ai.MustStart(world.NewEntity(), tree)
	}
	return world, ai, common
}

func savedAfter(t *testing.T, world *ecs.World, ai *bttask.Plugin, frames int) string {
	for range frames {
		ai.Update(world)
	}
	data, err := ai.Save()
	require.NoError(t, err)
	return string(data)
}

func TestARestoreTakesBackWhatValuesPointAt(t *testing.T) {
	world, ai, common := newDiarists(5)
	var s bttask.Snapshot
	for range 3 {
		before, total := savedAfter(t, world, ai, 3), common.Total
		require.NoError(t, ai.Snapshot(&s))
		after, later := savedAfter(t, world, ai, 6), common.Total
		runtime.GC()
		require.NoError(t, ai.Restore(&s))
		assert.Equal(t, total, common.Total)
		assert.Equal(t, before, savedAfter(t, world, ai, 0))
		assert.Equal(t, after, savedAfter(t, world, ai, 6))
		assert.Equal(t, later, common.Total, "the tasks still share it with the game")
	}
}

func TestASnapshotIsSavedWhileTheGamePlaysOnAndRestores(t *testing.T) {
	world, ai, _ := newDiarists(20)
	want := savedAfter(t, world, ai, 4)
	var s bttask.Snapshot
	require.NoError(t, ai.Snapshot(&s))
	var savers sync.WaitGroup
	for range 2 {
		savers.Go(func() {
			data, err := s.Save()
			assert.NoError(t, err)
			assert.Equal(t, want, string(data))
		})
	}
	for range 3 {
		savedAfter(t, world, ai, 5)
		require.NoError(t, ai.Restore(&s))
	}
	savedAfter(t, world, ai, 5)
	savers.Wait()
}

// describeWorld lists each entity with its components, and what a query for its followers finds.
func describeWorld(world *ecs.World) (lines []string) {
	name, follower := ecs.ComponentID[nickname](world), ecs.ComponentID[followerOf](world)
	for query := world.Query(ecs.All()); query.Next(); {
		line := fmt.Sprint(query.Entity(), (*nickname)(world.Get(query.Entity(), name)))
		if query.Has(follower) {
			line += fmt.Sprint((*followerOf)(world.Get(query.Entity(), follower)).Since, query.Relation(follower))
		}
		followers := world.Query(new(ecs.NewRelationFilter(ecs.All(follower), query.Entity())))
		lines = append(lines, fmt.Sprint(line, followers.Count()))
		followers.Close()
	}
	slices.Sort(lines)
	dump := world.DumpEntities()
	return append(lines, fmt.Sprint(dump.Entities, dump.Next, dump.Available))
}

func TestARestoreBringsBackEntitiesWithTheirComponentsAndRelations(t *testing.T) {
	world := new(ecs.NewWorld(4))
	ai, follower := bttask.New(world), ecs.ComponentID[followerOf](world)
	names, followers := bttask.Access[nickname](ai), bttask.Access[followerOf](ai)
	play := func(seed uint64) {
		random, alive := rand.New(rand.NewPCG(seed, 0)), []ecs.Entity{world.NewEntity()}
		for id, e := range world.DumpEntities().Entities {
			if id > 0 && int(e.ID()) == id && ai.Alive(e) {
				alive = append(alive, e)
			}
		}
		for step := range 30 {
			e, other := alive[random.IntN(len(alive))], alive[random.IntN(min(len(alive), 4))]
			switch choice := random.IntN(6); {
			case choice < 2:
				alive = append(alive, world.NewEntity(names.ID()))
				require.Zero(t, *names.Get(alive[len(alive)-1]), "a new row")
			case !world.Alive(e) || !world.Alive(other):
			case choice == 2:
				names.Set(e, nickname{fmt.Sprint(seed, step)})
			case choice == 3:
				ai.Remove(e)
			default:
				followers.Set(e, followerOf{Since: step})
				world.Relations().Set(e, follower, other)
			}
		}
	}
	heard := 0
	world.SetListener(new(listener.NewCallback(func(*ecs.World, ecs.EntityEvent) { heard++ }, event.All)))
	var s bttask.Snapshot
	for round := range uint64(60) {
		require.NoError(t, ai.Snapshot(&s))
		before := describeWorld(world)
		play(round)
		after := describeWorld(world)
		if play(round + 100); round%7 == 0 {
			world.Reset()
		}
		heard = 0
		require.NoError(t, ai.Restore(&s))
		require.Zero(t, heard)
		require.Equal(t, before, describeWorld(world))
		play(round)
		require.Equal(t, after, describeWorld(world))
		require.NotZero(t, heard)
	}
}

func TestARestoreKeepsALaterReload(t *testing.T) {
	world := new(ecs.NewWorld())
	ai, said := bttask.New(world), ""
	say := func(word string) bp.Node {
		return bttask.Action(ai, word, func(bttask.Run) bool { said += word; return true })
	}
	hello, old, now := say("hello "), say("old"), say("new")
	ai.MustStart(world.NewEntity(), ai.MustCompile(bp.NewTree("t", bp.Sequence(hello, bp.Wait(time.Second/20), old))))
	ai.Update(world)
	var s bttask.Snapshot
	require.NoError(t, ai.Snapshot(&s))
	require.NoError(t, ai.Reload(bp.NewTree("t", bp.Sequence(hello, bp.Wait(time.Second/20), now, now))))
	for range 2 {
		savedAfter(t, world, ai, 5)
		require.NoError(t, ai.Restore(&s))
	}
	assert.Equal(t, "hello newnewnewnew", said)
}

func TestMistakesWithSnapshotsAreNamed(t *testing.T) {
	world, ai, _ := newDiarists(1)
	_, other, _ := newDiarists(1)
	var s bttask.Snapshot
	require.ErrorContains(t, ai.Restore(&s), "has not been taken")
	_, err := s.Save()
	require.ErrorContains(t, err, "has not been taken")
	require.NoError(t, other.Snapshot(&s))
	require.ErrorContains(t, ai.Restore(&s), "another plugin")
	require.NoError(t, ai.Snapshot(&s))

	agent, query := world.NewEntity(), world.Query(ecs.All())
	require.ErrorContains(t, ai.Restore(&s), "inside a query")
	ai.Remove(agent)
	query.Close()
	require.ErrorContains(t, ai.Snapshot(&s), "orders are queued")
	require.NoError(t, ai.Restore(&s))
	assert.Equal(t, agent, world.NewEntity())
	ai.Update(world)
	assert.True(t, ai.Alive(agent), "the order was given in the abandoned future")
}

type inquiry struct {
	About  int `bt:"about"`
	Answer int `bt:"answer,out"`
}

func TestAReplayGivesTheSameTicketsAndAnotherFutureOthers(t *testing.T) {
	world := new(ecs.NewWorld())
	ai := bttask.New(world)
	var tickets []bttask.Ticket
	note := func(run bttask.Run) { tickets = append(tickets, run.Ticket()) }
	ask := bttask.Task(ai, "Ask", func(tasks bttask.Running[inquiry]) {
		for run, task := range tasks.All() {
			task.Answer++
			note(run)
		}
	}, bttask.OnStart(func(run bttask.Run, task *inquiry) {
		note(run)
		task.Answer++
		note(run)
	}), bttask.OnStop(func(run bttask.Run, _ *inquiry, _ bttask.End) { note(run) }))
	tree := ai.MustCompile(bp.NewTree("asker", ask.Bind("about", "topic"), bp.Var("topic", 0)))
	agent := world.NewEntity()
	var s bttask.Snapshot
	require.NoError(t, ai.Snapshot(&s))
	future := func(delay, topic int) bttask.Ticket {
		require.NoError(t, ai.Restore(&s))
		savedAfter(t, world, ai, delay)
		tickets = nil
		ai.MustStart(agent, tree, bttask.Var("topic", topic))
		savedAfter(t, world, ai, 2)
		return tickets[0]
	}
	ends := func(ticket bttask.Ticket) bool {
		before := savedAfter(t, world, ai, 0)
		ai.Finish(ticket, bp.Success, nil)
		isSaved := before != savedAfter(t, world, ai, 0)
		ai.Update(world)
		_, ended := ai.Result(agent)
		assert.Equal(t, ended, isSaved, "a save holds only a result that counts")
		assert.Len(t, slices.Compact(tickets), 1, "a run has one ticket")
		tickets = tickets[:1]
		return ended
	}

	logged := future(0, 1)
	ai.Finish(logged, bp.Failure, nil) // the restore drops this
	assert.Equal(t, logged, future(0, 1))
	assert.True(t, ends(logged))
	for _, other := range [][2]int{{0, 2}, {1, 1}} {
		own := future(other[0], other[1])
		require.Equal(t, logged.Run, own.Run)
		assert.False(t, ends(logged))
		assert.True(t, ends(own))
	}

	future(0, 1)
	require.NoError(t, ai.Reload(bp.NewTree("asker", bp.Idle())))
	assert.Equal(t, []bttask.Ticket{logged}, slices.Compact(tickets), "the stop hook of a reload has it too")
}
