package main

import (
	"slices"

	"github.com/mlange-42/arche/ecs"
)

// handFSM is the behaviour written by hand on arche: a component for each state,
// one Exchange for each change, and no tree. It is the floor for this design.
// It does nothing about arche's fault with pointers, which makes it faster on wide agents.
type handFSM struct {
	crowd
	random ecs.ID
	// states holds each state's component, as the list that Exchange takes.
	states   [tasks][]ecs.ID
	filters  [tasks]ecs.CachedFilter
	anyState ecs.Mask
	// branchStarts are the first states of the parallel's branches.
	branchStarts []ecs.ID
	changes      []change
}

// change is an agent that is to leave a state.
type change struct {
	entity ecs.Entity
	state  int32
}

// countdown has the layout of every task.
type countdown = task[struct{}]

func newHandFSM(w workload, agents int) simulation {
	s := &handFSM{}
	s.init(w, agents)
	world := &s.world
	s.random = ecs.ComponentID[stream](world)
	for state, id := range []ecs.ID{
		ecs.ComponentID[task[[0]int]](world), ecs.ComponentID[task[[1]int]](world), ecs.ComponentID[task[[2]int]](world),
		ecs.ComponentID[task[[3]int]](world), ecs.ComponentID[task[[4]int]](world), ecs.ComponentID[task[[5]int]](world),
		ecs.ComponentID[task[[6]int]](world), ecs.ComponentID[task[[7]int]](world),
		ecs.ComponentID[task[[flee]int]](world), ecs.ComponentID[task[[rest]int]](world),
	} {
		s.states[state], s.filters[state] = []ecs.ID{id}, world.Cache().Register(ecs.All(id))
		s.anyState.Set(id, true)
	}
	s.branchStarts = []ecs.ID{s.states[0][0], s.states[2][0], s.states[4][0]}
	// Agents are made in their first state, so no memory goes to an archetype without one.
	for agent := range agents {
		s.add(agent, agent)
	}
	return s
}

func (s *handFSM) add(place, agent int) {
	random := streamOf(agent)
	first := s.firstStates(make([]int32, 0, branches), agent, &random)
	components := append(make([]ecs.ID, 0, 1+branches), s.random)
	for _, state := range first {
		components = append(components, s.states[state][0])
	}
	entity := s.spawn(place, agent, components...)
	*s.stream(entity) = random
	for _, state := range first {
		s.begin(entity, state)
	}
}

func (s *handFSM) firstStates(states []int32, agent int, random *stream) []int32 {
	switch {
	case s.asleep:
		return nil
	case s.parallel:
		return append(states, 0, 2, 4)
	case s.guarded && agent%guardPeriod == 0: // the first frame's alarms
		return append(states, flee)
	case s.guarded && shiftOf(agent).tired(0):
		return append(states, rest)
	}
	return append(states, chooseRoute(random))
}

// replace has an agent leave the game, and another join it.
func (s *handFSM) replace() {
	place, newcomer := replaced(s.frame, len(s.entities))
	leaver := s.entities[place]
	if s.frame == 0 { // it was made in its first state, but leaves before that would begin
		random := streamOf(place)
		s.starts -= s.stamp(int(chooseRoute(&random)), random.next())
	}
	s.changes = slices.DeleteFunc(s.changes, func(c change) bool { return c.entity == leaver })
	s.world.RemoveEntity(leaver)
	s.add(place, newcomer)
}

func chooseRoute(random *stream) int32 {
	route := int32(0)
	for route < routes-1 && !oneInFour(random.next()) {
		route++
	}
	return 2 * route
}

func (s *handFSM) step() {
	switch {
	case s.asleep && s.frame < sleepFrames: // it knows when the first sleeper wakes
	case s.guarded:
		s.senseAlarms()
		s.stepGuarded()
	case s.parallel:
		s.changeBranches()
		s.work(2 * branches)
	default:
		if s.game {
			s.replace()
		}
		for _, c := range s.changes {
			s.exchange(c, s.successor(c))
		}
		s.work(2 * routes)
	}
	s.frame++
}

func (s *handFSM) stream(entity ecs.Entity) *stream {
	return (*stream)(s.world.GetUnchecked(entity, s.random))
}

func (s *handFSM) successor(c change) int32 {
	if c.state < flee && c.state%2 == 0 {
		return c.state + 1
	}
	return chooseRoute(s.stream(c.entity))
}

func (s *handFSM) exchange(c change, next int32) *countdown {
	if next != c.state {
		s.world.Exchange(c.entity, s.states[next], s.states[c.state])
	}
	return s.begin(c.entity, next)
}

func (s *handFSM) begin(entity ecs.Entity, state int32) *countdown {
	t := (*countdown)(s.world.GetUnchecked(entity, s.states[state][0]))
	t.Left = s.start(int(state), s.stream(entity).next())
	return t
}

// work runs the first so many states for a frame, and lists the agents that are done.
func (s *handFSM) work(states int32) {
	s.changes = s.changes[:0]
	positions, velocities := s.position, s.velocity
	for state := range states {
		id := s.states[state][0]
		query := s.world.Query(&s.filters[state])
		for query.Next() {
			(*position)(query.Get(positions)).move((*velocity)(query.Get(velocities)))
			t := (*countdown)(query.Get(id))
			if t.Left--; t.Left == 0 {
				s.changes = append(s.changes, change{query.Entity(), state})
			}
		}
	}
}

// changeBranches keeps the states of all three branches on the agent itself.
// The changes are in the order of their states, so branches draw left to right.
func (s *handFSM) changeBranches() {
	for _, c := range s.changes {
		if c.state%2 == 0 {
			s.exchange(c, c.state+1)
			continue
		}
		others := s.world.Mask(c.entity)
		if others.Set(s.states[c.state][0], false); others.ContainsAny(&s.anyState) {
			s.world.Exchange(c.entity, nil, s.states[c.state])
			continue
		}
		s.world.Exchange(c.entity, s.branchStarts, s.states[c.state])
		for branch := range int32(branches) {
			s.begin(c.entity, 2*branch)
		}
	}
}

// patrolling stands for any of the patrol's states.
const patrolling = 0

func (s *handFSM) wanted(alarmed bool, at *shift) int32 {
	switch {
	case alarmed:
		return flee
	case at.tired(s.frame):
		return rest
	}
	return patrolling
}

// stepGuarded reads the guards in the same pass that does the work.
// An agent that changes state does its work afterwards.
func (s *handFSM) stepGuarded() {
	s.changes = s.changes[:0]
	positions, velocities, shifts, alarms := s.position, s.velocity, s.shift, s.alarm[0]
	for state := range int32(tasks) {
		id, group := s.states[state][0], int32(patrolling)
		if state >= flee {
			group = state
		}
		query := s.world.Query(&s.filters[state])
		for query.Next() {
			t := (*countdown)(query.Get(id))
			if t.Left == 0 || s.wanted(query.Has(alarms), (*shift)(query.Get(shifts))) != group {
				s.changes = append(s.changes, change{query.Entity(), state})
				continue
			}
			(*position)(query.Get(positions)).move((*velocity)(query.Get(velocities)))
			t.Left--
		}
	}
	world := &s.world
	for _, c := range s.changes {
		next := s.wanted(world.HasUnchecked(c.entity, alarms), (*shift)(world.GetUnchecked(c.entity, shifts)))
		if next == patrolling {
			next = s.successor(c)
		}
		s.exchange(c, next).Left--
		(*position)(world.GetUnchecked(c.entity, positions)).move((*velocity)(world.GetUnchecked(c.entity, velocities)))
	}
}
