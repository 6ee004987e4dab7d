package proof

import (
	"math/rand/v2"
	"slices"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/components"
)

// The tasks. Walk and Talk have systems, Errand ends by its ticket, Chore is
// external, and Nap is a bare tag without hooks.
type (
	Walk   ports
	Talk   ports
	Errand ports
	Chore  ports
	Nap    struct{}
)

// blast is the data of an event.
type blast struct {
	Out int `bt:"out"`
}

// stage is a world with a plugin, on which a scenario is played.
type stage struct {
	t     *generator
	world *ecs.World
	ai    *bttask.Plugin
	trees []*bttask.Tree
	body  bttask.Component[Body]
	purse bttask.Component[Purse]
	horn  bttask.Event[blast]
	*cast
}

// cast is the game's side of things, which goes with it from world to world.
type cast struct {
	players []*player
	frame   int
	trail   []int
}

type player struct {
	*actor
	entity  ecs.Entity
	tickets []bttask.Ticket
	// tampered: something was taken from it with plain arche calls.
	tampered bool
}

// newStage registers the components, leaves and trees in an order that the seed decides.
func newStage(t *generator, trees []*blueprint.Tree, seed uint64) *stage {
	s := &stage{t: t, world: new(ecs.NewWorld()), cast: &cast{}, trees: make([]*bttask.Tree, len(trees))}
	s.ai = bttask.New(s.world, t.options...)
	order, registrations := rand.New(new(splitMix(seed))), s.registrations()
	for _, i := range order.Perm(len(registrations)) {
		registrations[i]()
	}
	for _, i := range order.Perm(len(trees)) {
		var err error
		s.trees[i], err = s.ai.Compile(trees[i])
		require.NoError(t, err)
	}
	return s
}

func (s *stage) of(run bttask.Run) *player { return s.players[s.body.Of(run).Name] }

func (s *stage) registrations() []func() {
	ai, named, failures := s.ai, bttask.Outcomes(success, failure, odd), bttask.Failures(stuck)
	answer := func(run bttask.Run, outcome blueprint.Outcome) bool {
		return outcome == success || outcome == stuck && run.Refuse(stuck)
	}
	action := func(name string, then func(bttask.Run, *ports)) func() {
		return func() {
			bttask.ActionWith(ai, name, func(run bttask.Run, p *ports) bool {
				then(run, p)
				return answer(run, s.of(run).act(p))
			}, failures)
		}
	}
	decide := func(run bttask.Run, p *ports, turn bttask.Turn) bttask.Decision {
		child, end := s.of(run).decide(p, turn)
		if end != running {
			return turn.End(end)
		}
		return turn.Run(child)
	}
	return []func(){
		func() { s.body = bttask.Access[Body](ai) },
		func() { s.purse = bttask.Access[Purse](ai) },
		func() { bttask.Task(ai, "Walk", system[Walk](s), hooks[Walk](s, named, failures)...) },
		func() { bttask.Task(ai, "Talk", system[Talk](s), hooks[Talk](s, named, failures)...) },
		func() { bttask.Task[Errand](ai, "Errand", nil, hooks[Errand](s, named, failures)...) },
		func() { bttask.External[Chore](ai, "Chore", hooks[Chore](s, named, failures, bttask.OnBranches())...) },
		func() {
			bttask.Task(ai, "Nap", func(naps bttask.Running[Nap]) {
				for run := range naps.All() {
					if s.of(run).isDone(0) {
						run.Succeed()
					}
				}
			})
		},
		func() { bttask.EventOf[struct{}](ai, "bell") },
		func() { s.horn = bttask.EventOf[blast](ai, withData) },
		func() { bttask.EventOf[struct{}](ai, lasting, bttask.Lasts(lastsFor)) },
		func() { bttask.Has[Purse](ai, "Rich") },
		func() {
			bttask.ConditionWith(ai, "Is", func(run bttask.Run, p *ports) bool { return s.of(run).read(p) })
		},
		func() {
			bttask.Condition(ai, "Sunny", func(run bttask.Run) bool { return s.of(run).read(&ports{Tag: sunny}) })
		},
		action("Do", func(bttask.Run, *ports) {}),
		action("Ring", func(run bttask.Run, p *ports) { ai.Raise(run.Agent(), eventNames[p.Tag%2]) }),
		action("Quit", func(run bttask.Run, p *ports) {
			if s.of(run).isDone(p.Tag) {
				s.start(s.of(run), input{n: p.Tag % 12})
			}
		}),
		func() {
			bttask.ScoreWith(ai, "Worth", func(run bttask.Run, p *ports) float64 { return s.of(run).score(p) })
		},
		func() {
			exit := bttask.OnStop(func(_ bttask.Run, p *ports, end bttask.End) { s.players[p.Who].close("scope", p, end.Outcome) })
			bttask.Scope(ai, "Hold", func(run bttask.Run, p *ports) bool { return answer(run, s.of(run).enter(p)) },
				func(bttask.Run, *ports) {}, append(s.t.leafOptions, failures, exit)...)
		},
		func() { bttask.Control(ai, "Pick", decide, named, failures) },
		func() { bttask.Control(ai, "Rota", decide, named, failures, bttask.Remembers()) },
	}
}

type task interface{ Walk | Talk | Errand | Chore }

// drive lets an actor work on a task, and reports the outcome if there is one.
func drive[T task](run bttask.Run, t *T, work func(*ports) blueprint.Outcome) {
	p := ports(*t)
	defer func() { *t = T(p) }()
	if outcome := work(&p); outcome != running {
		run.End(outcome)
	}
}

func system[T task](s *stage) func(bttask.Running[T]) {
	return func(tasks bttask.Running[T]) {
		for run, t := range tasks.All() {
			drive(run, t, func(p *ports) blueprint.Outcome { return s.of(run).work(p, run.Delta()) })
		}
	}
}

// unknownIn stands for the input of a task whose agent was removed by hand. A live one is the latest only if the task was on a sub-entity.
const unknownIn = -1

func hooks[T task](s *stage, more ...bttask.LeafOption) []bttask.LeafOption {
	return append(append(more, s.t.leafOptions...),
		bttask.OnStart(func(run bttask.Run, t *T) {
			if _, byTicket := any(t).(*Errand); byTicket {
				s.of(run).tickets = append(s.of(run).tickets, run.Ticket())
			}
			drive(run, t, s.of(run).start)
		}),
		bttask.OnStop(func(run bttask.Run, t *T, end bttask.End) {
			p := ports(*t)
			if !s.world.Alive(run.Agent()) {
				p.In = unknownIn
			}
			s.players[p.Who].close("task", &p, end.Outcome)
		}))
}

func (s *stage) start(p *player, d input) {
	options := []bttask.StartOption{bttask.Var("b", d.n%4)}
	if d.hasAttachment() {
		options = append(options, []bttask.StartOption{bttask.Detached(), bttask.Attached()}[d.n%4/3])
	}
	require.NoError(s.t, s.ai.Start(p.entity, s.trees[d.tree(len(s.trees))], options...))
}

// do carries out an input. If that drops a task or a branch, it returns the ID of the node.
func (s *stage) do(d input) (dropped string) {
	if d.verb == spawn {
		p := &player{actor: newActor(len(s.players), s.frame, &s.trail), entity: s.world.NewEntity()}
		s.players = append(s.players, p)
		s.body.Set(p.entity, Body{Name: p.name})
		s.ai.Reseed(p.entity, uint64(p.name))
		s.start(p, d)
		return ""
	}
	p := s.players[d.agent%len(s.players)]
	if !s.world.Alive(p.entity) {
		return ""
	}
	switch d.verb {
	case raise:
		if e := d.event(); e.data != 0 {
			s.horn.Raise(p.entity, blast{e.data})
		} else {
			s.ai.Raise(p.entity, e.name)
		}
	case finish:
		if len(p.tickets) > 0 {
			s.ai.Finish(p.tickets[d.ticket(len(p.tickets))], d.outcome(), Errand{Out: d.n % 4})
		}
	case start:
		s.start(p, d)
	case stop:
		s.ai.Stop(p.entity)
	case pause:
		s.ai.Pause(p.entity)
	case resume:
		s.ai.Resume(p.entity)
	case pace:
		s.ai.SetPace(p.entity, d.pace())
	case trade:
		if s.purse.Get(p.entity) == nil {
			s.purse.Set(p.entity, Purse{Coins: d.n % 4})
		} else {
			s.purse.Remove(p.entity)
		}
	case remove:
		s.ai.Remove(p.entity)
	case kill:
		s.world.RemoveEntity(p.entity)
	default:
		return s.drop(p, d)
	}
	return ""
}

// update ends a frame, and returns what can be seen of each agent.
func (s *stage) update() []observation {
	s.ai.Update(s.world)
	observations := s.endFrame()
	s.audit()
	return observations
}

func (s *stage) endFrame() []observation {
	s.doChores()
	s.frame++
	var observations []observation
	for _, p := range s.players {
		status, _ := s.ai.Inspect(p.entity)
		seen := observation{Calls: p.nextFrame(), Variables: status.Variables, Result: status.Result, Events: status.Events}
		for _, branch := range status.Branches {
			for _, id := range branch.Path {
				seen.Inside = append(seen.Inside, branch.Prefix+id)
			}
		}
		slices.Sort(seen.Inside)
		if body := s.body.Get(p.entity); body != nil {
			seen.Mood = body.Mood
		}
		if purse := s.purse.Get(p.entity); purse != nil {
			seen.Purse = new(*purse)
		}
		observations = append(observations, seen)
	}
	return observations
}

func (s *stage) inQuery(open bool, do func()) {
	if open {
		query := s.world.Query(ecs.All())
		defer query.Close()
	}
	do()
}

// doChores is the plain arche system of the external task.
func (s *stage) doChores() {
	cursor, chore := ecs.ComponentID[components.TaskTree](s.world), ecs.ComponentID[Chore](s.world)
	transition := ecs.ComponentID[components.TaskTransition](s.world)
	done, runners := map[ecs.Entity]blueprint.Outcome{}, []ecs.Entity{}
	for query := s.world.Query(new(ecs.All(cursor, chore).Without(transition))); query.Next(); {
		agent, p := (*components.TaskTree)(query.Get(cursor)).Agent, (*ports)(query.Get(chore))
		if body := s.body.Get(agent); body != nil && s.players[body.Name].isDone(p.Tag) {
			done[query.Entity()], runners = s.players[body.Name].end(p), append(runners, query.Entity())
		}
	}
	for _, runner := range runners {
		s.world.Add(runner, transition)
		*(*components.TaskTransition)(s.world.Get(runner, transition)) = components.Ended(done[runner])
	}
}
