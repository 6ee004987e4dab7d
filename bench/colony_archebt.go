package main

import (
	"strconv"
	"sync/atomic"
	"time"

	"github.com/mlange-42/arche/ecs"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// archeColony is the colony on this library.
type archeColony struct {
	crowd
	mode   mode
	ai     *bttask.Plugin
	vitals bttask.Component[vitals]
	site   bttask.Component[site]
	sites  []ecs.Entity
}

// The ports of the colony's leaves.
type (
	rating struct{ Job, Skill int32 }
	search struct {
		Job    int32
		Site   ecs.Entity `bt:"Site,out"`
		Rounds int32      `bt:"Rounds,out"`
	}
	atSite  struct{ Site ecs.Entity }
	harvest struct{ Yield int32 }
	// labour is any of the colony's tasks.
	labour[_ any] struct {
		Site  ecs.Entity
		Skill int32
		Yield int32 `bt:"Yield,out"`
		Left  int32 `bt:"-"`
	}
)

func newArcheColony(w workload, agents int, m mode) *archeColony {
	s := &archeColony{mode: m}
	s.init(w, agents)
	s.ai = bttask.New(&s.world, m.options...)
	s.vitals, s.site = bttask.Access[vitals](s.ai), bttask.Access[site](s.ai)
	skills := bttask.Access[skills](s.ai)
	for number := range jobs * sitesPerJob {
		s.sites = append(s.sites, s.world.NewEntity(s.site.ID()))
		*s.site.Get(s.sites[number]) = siteOf(number)
	}
	tree := s.ai.MustCompile(s.behaviour())
	for agent := range agents {
		entity := s.spawn(agent, agent, s.vitals.ID(), skills.ID())
		*s.vitals.Get(entity), *skills.Get(entity) = vitalsOf(agent), skillsOf(agent)
		s.ai.Reseed(entity, uint64(streamOf(agent)))
		s.ai.MustStart(entity, tree)
		if hasPace(agent) {
			s.ai.SetPace(entity, slowPace)
		}
	}
	return s
}

func (s *archeColony) step() {
	sense(s.frame, len(s.entities), func(agent int, on bool) { s.vitals.Get(s.entities[agent]).Threat = threatOf(on) })
	s.ai.Update(&s.world)
	s.frame++
}

func (s *archeColony) sum() uint64 {
	s.mode.settle(&s.ledger)
	return s.crowd.sum()
}

func (s *archeColony) behaviour() *bp.Tree {
	enter := func(_ bttask.Run, p *atSite) bool { s.site.Get(p.Site).Claims++; return true }
	exit := func(_ bttask.Run, p *atSite) { s.site.Get(p.Site).Claims-- }
	handIn := func(run bttask.Run, p *harvest) bool { s.store(s.vitals.Of(run), p.Yield); return true }
	if s.mode.concurrent {
		enter = func(_ bttask.Run, p *atSite) bool { atomic.AddInt32(&s.site.Get(p.Site).Claims, 1); return true }
		exit = func(_ bttask.Run, p *atSite) { atomic.AddInt32(&s.site.Get(p.Site).Claims, -1) }
		handIn = func(run bttask.Run, p *harvest) bool {
			var own ledger
			own.store(s.vitals.Of(run), p.Yield)
			s.mode.count(run, own.starts)
			return true
		}
	}
	promise := s.mode.promise()
	rate := bttask.ScoreWith(s.ai, "Appeal", func(run bttask.Run, r *rating) float64 { return appeal(r.Job, r.Skill, s.vitals.Of(run)) }, promise...)
	find := bttask.ActionWith(s.ai, "FindSite", func(run bttask.Run, p *search) bool {
		number, rounds := findSite(p.Job, run.Rand().Uint64())
		p.Site, p.Rounds = s.sites[number], rounds
		return true
	}, promise...)
	claim := bttask.Scope(s.ai, "Claim", enter, exit, promise...)
	isOpen := bttask.ConditionWith(s.ai, "IsOpen", func(_ bttask.Run, p *atSite) bool { return s.site.Get(p.Site).isOpen(s.frame) }, promise...)
	store := bttask.ActionWith(s.ai, "Store", handIn, promise...)
	walks, chats := registerLabour[[walk]int](s, walk), registerLabour[[chat]int](s, chat)
	works := []bp.Node{
		registerLabour[[firstWork]int](s, firstWork), registerLabour[[firstWork + 1]int](s, firstWork+1),
		registerLabour[[firstWork + 2]int](s, firstWork+2), registerLabour[[firstWork + 3]int](s, firstWork+3),
		registerLabour[[firstWork + 4]int](s, firstWork+4),
	}

	var choices []bp.Node
	for job, work := range works {
		if work = work.Bind("Site", "site").Bind("Skill", "skill").Bind("Yield", "yield"); job == 0 {
			work = bp.Parallel(work, chats)
		}
		round := bp.Sequence(walks.Bind("Site", "site"), work, store.Bind("Yield", "yield"))
		tree := bp.NewTree("job"+strconv.Itoa(job), bp.Sequence(
			find.Set("Job", int32(job)).Bind("Site", "site").Bind("Rounds", "rounds"),
			claim.Bind("Site", "site").Over(
				bp.While(isOpen.Bind("Site", "site"), bp.Timeout(jobTimeout*time.Second/60, bp.Repeat(0, round).Bind("count", "rounds")))),
		), bp.Var("site", ecs.Entity{}), bp.Var("rounds", int32(0)), bp.Var("yield", int32(0)), bp.Var("skill", int32(0)))
		skill := bp.Key("skills.S" + strconv.Itoa(job))
		choices = append(choices, bp.Scored(rate.Set("Job", int32(job)).Bind("Skill", skill), bp.Call(tree).Bind("skill", skill)))
	}
	return bp.NewTree("colony", bp.Forever(bp.ReactiveSelector(
		bp.Sequence(bp.Compare("vitals.Threat", ">", bp.Key("vitals.Nerve")), registerLabour[[hide]int](s, hide)),
		bp.Sequence(bp.Compare("vitals.Hunger", ">", bp.Key("vitals.Patience")), registerLabour[[eat]int](s, eat), bp.Assign("vitals.Hunger", int32(0))),
		bp.Utility(choices...),
	).Every(guardInterval*time.Second/60)))
}

func registerLabour[Tag any](s *archeColony, number int) bp.Node {
	positions, velocities := bttask.Access[position](s.ai), bttask.Access[velocity](s.ai)
	system := func(tasks bttask.Running[labour[Tag]]) {
		for run, t := range tasks.All() {
			positions.Of(run).move(velocities.Of(run))
			t.Yield += t.Skill
			if t.Left--; t.Left == 0 {
				run.Succeed()
			}
		}
	}
	start := func(run bttask.Run, t *labour[Tag]) { t.Left = s.start(number, run.Rand().Uint64()) }
	if s.mode.concurrent {
		start = func(run bttask.Run, t *labour[Tag]) { t.Left = s.mode.start(&s.ledger, run, number) }
	}
	return bttask.Task(s.ai, "Task"+strconv.Itoa(number), system, s.mode.promise(bttask.OnStart(start))...)
}
