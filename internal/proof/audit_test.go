package proof

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/engine"
)

// drop takes a task or a branch from an agent behind the plugin's back.
func (s *stage) drop(p *player, d input) (node string) {
	status, _ := s.ai.Inspect(p.entity)
	if len(status.Branches) == 0 {
		return ""
	}
	i := d.n % len(status.Branches)
	branch := status.Branches[i]
	switch {
	case d.verb == dropTask && branch.Task != nil:
		s.world.Remove(branch.Runner, ecs.TypeID(s.world, reflect.TypeOf(branch.Task)))
		node = branch.Path[len(branch.Path)-1]
	case d.verb == dropBranch && i > 0 && len(branch.Path) > 0 && s.world.Alive(branch.Runner):
		s.world.RemoveEntity(branch.Runner)
		node = branch.Path[0]
	default:
		return ""
	}
	p.tampered = true
	return branch.Prefix + node
}

func stampOf(task any) int {
	if v := reflect.ValueOf(task); v.IsValid() && v.CanConvert(reflect.TypeFor[ports]()) {
		return int(v.FieldByName("Stamp").Int())
	}
	return 0
}

// audit checks what must hold after every frame, whatever the trees mean.
func (s *stage) audit() {
	require.False(s.t, ecs.GetResource[engine.Behaviours](s.world).Tampered(), "the claims do not add up")
	entities, agents := 0, 0
	for _, p := range s.players {
		require.Empty(s.t, p.faults)
		if s.world.Alive(p.entity) {
			entities++
		}
		status, hasTree := s.ai.Inspect(p.entity)
		if hasTree {
			agents++
		}
		for _, branch := range status.Branches {
			if branch.Runner != p.entity && !branch.Runner.IsZero() {
				entities++
			}
		}
		s.auditHooks(p, status)
		s.auditPlaces(p, status)
	}
	require.Equal(s.t, entities, countEntities(s.world), "entities")
	if agents == 0 && len(ecs.GetResource[engine.Behaviours](s.world).Raised()) == 0 {
		require.Zero(s.t, blocks(s.world), "blocks of memory")
	}
}

// auditHooks checks that the tasks and scopes which an agent is in are those whose hooks are owed.
func (s *stage) auditHooks(p *player, status bttask.Status) {
	var tasks, owedTasks []int
	scopes, owedScopes := 0, 0
	for stamp, what := range p.owed {
		if what == "task" {
			owedTasks = append(owedTasks, stamp)
		} else {
			owedScopes++
		}
	}
	for _, branch := range status.Branches {
		// A task that had ended when its agent travelled has had its stop.
		if stamp := stampOf(branch.Task); stamp != 0 && (p.owed[stamp] != "" || bttask.Access[components.TaskTransition](s.ai).Get(branch.Runner) == nil) {
			tasks = append(tasks, stamp)
		}
		for _, id := range branch.Path {
			if branch.Tree.Node(id).Name == "Hold" {
				scopes++
			}
		}
	}
	require.Subset(s.t, owedTasks, tasks, "the tasks of agent %d that run", p.name)
	// A dropped task or branch gets its hooks when the agent thinks.
	if !p.tampered || status.Tree == nil {
		require.Len(s.t, owedTasks, len(tasks), "the tasks of agent %d that were started and not stopped", p.name)
		require.Equal(s.t, owedScopes, scopes, "the scopes of agent %d that were entered and not left", p.name)
	}
}

// auditPlaces checks that an agent which has thought stands where something can happen to it.
func (s *stage) auditPlaces(p *player, status bttask.Status) {
	if status.Paused || status.Pace > 1 || p.tampered {
		return
	}
	for i, branch := range status.Branches {
		switch n := branch.Node; {
		case n == nil:
		case n.Kind == blueprint.KindParallel:
			require.Less(s.t, i+1, len(status.Branches), "agent %d waits for no branch", p.name)
			require.True(s.t, status.Branches[i+1].Node == nil || slices.Contains(below(n), status.Branches[i+1].Node), "agent %d waits for no branch", p.name)
		case n.Kind == blueprint.KindLeaf && len(n.Children) == 0:
			require.NotNil(s.t, branch.Task, "agent %d waits for no task", p.name)
		}
	}
}

// close stops every agent, after which the plugin must hold and owe nothing.
func (s *stage) close() {
	for _, p := range s.players {
		s.ai.Stop(p.entity)
	}
	s.update()
	for _, p := range s.players {
		require.Empty(s.t, p.owed)
		if s.world.Alive(p.entity) {
			require.Subset(s.t, []ecs.ID{s.body.ID(), s.purse.ID()}, s.world.Ids(p.entity))
		}
	}
}

func countEntities(world *ecs.World) int {
	query := world.Query(ecs.All())
	defer query.Close()
	return query.Count()
}

// blocks counts the frames and other memory that the public API does not show.
func blocks(world *ecs.World) int { return ecs.GetResource[engine.Behaviours](world).Agents().Blocks() }

// witness checks that what Observe tells, what Census counts, what a Feed says and what Inspect shows all agree.
type witness struct {
	*stage
	census *bttask.Census
	inside map[ecs.Entity]map[place]int
	told   map[place]bttask.NodeCount
	client *client
}

type place struct {
	tree *bttask.Tree
	node string
}

func newWitness(s *stage) *witness {
	w := &witness{stage: s, census: s.ai.Census(), inside: map[ecs.Entity]map[place]int{}, told: map[place]bttask.NodeCount{}}
	w.client = &client{feed: s.ai.Feed(), copies: map[ecs.Entity]standing{}}
	s.ai.Observe(ecs.Entity{}, w.hear)
	return w
}

// restartCensus forgets the counts so far, as a reload does.
func (w *witness) restartCensus() {
	w.ai.Flush()
	w.census.Close()
	w.census = w.ai.Census()
	clear(w.told)
}

func (w *witness) hear(step bttask.Step) {
	count := w.told[place{step.Tree, step.Node}]
	switch {
	case step.Event == bttask.Interrupted:
		count.Interrupted++
	case fails(step.Outcome):
		count.Failed++
	case step.Event == bttask.Ended:
		count.Succeeded++
	}
	w.told[place{step.Tree, step.Node}] = count

	if w.inside[step.Agent] == nil {
		w.inside[step.Agent] = map[place]int{}
	}
	// Only a tree that is run can be entered twice.
	inside, at, enters := w.inside[step.Agent], place{step.Tree, step.Node}, step.Event == bttask.Entered
	inTurn := enters == (inside[at] == 0) || enters && strings.HasPrefix(step.Tree.Name(), "job")
	if i := slices.IndexFunc(w.players, func(p *player) bool { return p.entity == step.Agent }); !inTurn && !w.players[i].tampered {
		w.players[i].faults = append(w.players[i].faults, "node "+step.Node+" was "+string(step.Event)+" out of turn")
	}
	if inside[at] += 2*truth(enters) - 1; inside[at] <= 0 {
		delete(inside, at)
	}
}

func (w *witness) compare() {
	w.client.compare(w.stage)
	inside := map[place]int{}
	for i, p := range w.players {
		status, _ := w.ai.Inspect(p.entity)
		own := map[place]int{}
		for _, branch := range status.Branches {
			for _, node := range branch.Path {
				inside[place{branch.Tree, node}]++
				own[place{branch.Tree, node}]++
			}
		}
		if w.world.Alive(p.entity) && !p.tampered && !maps.Equal(own, w.inside[p.entity]) {
			require.Fail(w.t, "the observer is wrong", "agent %d is in %v, and not in %v", i, own, w.inside[p.entity])
		}
	}
	for _, tree := range w.trees {
		for _, count := range w.census.Of(tree) {
			told := w.told[place{tree, count.Node}]
			want := [...]int{inside[place{tree, count.Node}], told.Succeeded, told.Failed, told.Interrupted}
			if got := [...]int{count.Inside, count.Succeeded, count.Failed, count.Interrupted}; got != want {
				require.Equal(w.t, want, got, "the census of node %s", count.Node)
			}
		}
	}
}
