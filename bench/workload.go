package main

import (
	"math"
	"strconv"
)

// workload is one behaviour that every contender implements.
type workload struct {
	name string
	// mean is the mean length of a task, in frames.
	mean uint64
	// depth is the number of sequences between the loop and the selector.
	depth int
	// wide agents carry more components.
	wide bool
	// game agents are wider still and of many kinds, and one is replaced in each frame.
	game                              bool
	guarded, parallel, asleep, colony bool
	// expression: arche-bt has the guards as expressions, for which the sensor writes a field too.
	expression bool
}

var workloads = []workload{
	{name: "patrol", mean: 30},
	{name: "churn", mean: 1},
	{name: "wide", mean: 30, wide: true},
	{name: "deep", mean: 30, depth: 32},
	{name: "asleep", asleep: true},
	{name: "guarded", mean: 30, guarded: true},
	{name: "expression", mean: 30, guarded: true, expression: true},
	{name: "parallel", mean: 30, parallel: true},
	{name: "game", mean: 30, wide: true, game: true},
	{name: "colony", mean: 12, colony: true},
}

// The tasks are numbered. Route r of a patrol, or branch r of the parallel, has the tasks 2r and 2r+1.
const (
	routes   = 4
	branches = 3
	flee     = 2 * routes
	rest     = flee + 1
	tasks    = rest + 1

	sleepFrames = 1 << 30
)

type (
	position struct{ X, Y float32 }
	velocity struct{ X, Y float32 }
	// alarm is the component that guards flee, and shift is what the function that guards rest reads.
	alarm struct{}
	shift struct{ Offset int32 }
	// cargo and label make an agent wide. The type parameters only tell components apart.
	cargo[_ any] struct{ A, B int64 }
	label        struct{ Text string }
	task[_ any]  struct{ Left int32 }
	// gear and trait make an agent of a game.
	gear[_ any]  struct{ A, B, C int64 }
	trait[_ any] struct{}
)

func (p *position) move(v *velocity) { p.X, p.Y = p.X+v.X, p.Y+v.Y }

func velocityOf(agent int) velocity { return velocity{float32(agent%7) - 3, float32(agent%5) + 0.5} }

func labelOf(agent int) label { return label{"agent " + strconv.Itoa(agent)} }

// traitsOf has a bit for each of the five tags that an agent of a game has.
func traitsOf(agent int) uint64 { return new(streamOf(-agent)).next() % 32 }

// replaced returns the place of the agent that leaves a game before a frame, and the number of the one that takes it.
func replaced(frame, agents int) (place, newcomer int) { return frame * 7919 % agents, agents + frame }

// Each guard holds for 30 frames in 300, at times that are staggered over the agents.
const (
	guardPeriod = 300
	guardHolds  = 30
)

func shiftOf(agent int) shift { return shift{int32(agent * 7 % guardPeriod)} }

func (s shift) tired(frame int) bool {
	return (uint32(frame)+uint32(s.Offset))%guardPeriod < guardHolds
}

// sense raises and clears the alarms that change in a frame.
func sense(frame, agents int, set func(agent int, on bool)) {
	for agent := frame % guardPeriod; agent < agents; agent += guardPeriod {
		set(agent, true)
	}
	for agent := (frame + guardPeriod - guardHolds) % guardPeriod; agent < agents && frame >= guardHolds; agent += guardPeriod {
		set(agent, false)
	}
}

// stream is SplitMix64, which is also what arche-bt gives each agent.
type stream uint64

func streamOf(agent int) stream { return stream(agent) * 0x2545f4914f6cdd1d }

func (s *stream) next() uint64 {
	*s += 0x9e3779b97f4a7c15
	z := uint64(*s)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// oneInFour is the condition before a route.
func oneInFour(draw uint64) bool { return draw%4 == 0 }

// ledger is the part of a simulation that all contenders share.
type ledger struct {
	workload
	frame int
	// starts is a checksum of which task started when, with which draw.
	starts uint64
}

// start records the start of a task, and returns its length in frames.
func (l *ledger) start(task int, draw uint64) int32 {
	l.starts += l.stamp(task, draw)
	return l.length(draw)
}

func (l *ledger) length(draw uint64) int32 { return 1 + int32((draw>>32)*(2*l.mean-1)>>32) }

func (l *ledger) stamp(task int, draw uint64) uint64 {
	return (draw ^ uint64(l.frame)) * uint64(2*task+1)
}

// checksum adds the agents' positions to the starts.
func (l *ledger) checksum(agents int, positionOf func(agent int) position) uint64 {
	sum := l.starts
	for agent := range agents {
		p := positionOf(agent)
		sum = sum*31 + uint64(math.Float32bits(p.X))<<32 + uint64(math.Float32bits(p.Y))
	}
	return sum
}
