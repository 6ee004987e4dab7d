package exec

import (
	"math/bits"
	"time"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/program"
)

// Prime sets the memory that node i starts a run with, unless it has [program.NeedsEntry].
// It reports whether the node's keys were there.
func (m *Machine) Prime(i program.Index) bool {
	switch n := &m.insts[i]; {
	case n.Is(program.Periodic):
		d, ok := m.duration(i, m.tree.Interval(i))
		if m.env.Spread && d > 0 {
			d = m.untilOwnTurn(d)
		}
		*m.mem.Time(n, program.Deadline) = agents.Later(m.now, d)
		return ok
	case n.Op == program.OpTimeout:
		d, ok := m.duration(i, program.First)
		*m.mem.Time(n, program.Deadline) = agents.Later(m.now, d)
		return ok
	case n.Op == program.OpLoop && m.isCounted(i):
		rounds, ok := m.count(i, program.First)
		if rounds != blueprint.Unlimited {
			rounds = max(rounds, 0)
		}
		*m.mem.Word(n, program.Rounds) = rounds
		return ok
	case n.Op == program.OpCooldown:
		d, ok := m.duration(i, program.First)
		if ok {
			*m.mem.Time(n, program.Held) = agents.Later(d, 1)
		}
		return ok
	case n.Op == program.OpShuffled:
		clear(m.mem.Bits(i, 0))
	}
	return true
}

// untilOwnTurn returns the time to the agent's next moment in a cycle. Multiples of
// the golden ratio put any run of IDs evenly round it, whenever each has begun.
func (m *Machine) untilOwnTurn(cycle time.Duration) time.Duration {
	phase, _ := bits.Mul64(uint64(m.place.Agent.ID())*0x9e3779b97f4a7c15, uint64(cycle))
	return cycle - time.Duration((uint64(m.now)+phase)%uint64(cycle))
}

func (m *Machine) beginWait(i index, n *program.Inst) result {
	d, ok := m.duration(i, program.First)
	upTo, upToOK := m.duration(i, program.Second)
	if !ok || !upToOK {
		return failure
	}
	if upTo > d {
		d += time.Duration(m.random().Uint64N(uint64(upTo-d) + 1))
	}
	if *m.mem.Time(n, program.Deadline) = agents.Later(m.now, d); d == 0 {
		return m.endWait(i, n)
	}
	return m.rest(i)
}

func (m *Machine) pollWait(i index, n *program.Inst) result {
	if m.now < *m.mem.Time(n, program.Deadline) {
		return running
	}
	if m.because(ByTimer, i); n.Op == program.OpEdge {
		m.wake(n.Target())
	}
	return m.endWait(i, n)
}

func (m *Machine) endWait(i index, n *program.Inst) result {
	if n.Op == program.OpDelay {
		return m.enter(i + 1)
	}
	return success
}

func (m *Machine) checkTimeout(i, child index, was cursor) (_ result, halted bool) {
	n := &m.insts[i]
	if m.now < *m.mem.Time(n, program.Deadline) {
		return running, false
	}
	m.because(ByTimer, i)
	m.halt(m.lane, child, was)
	return n.Result, true
}

// NextMoment returns the time at which the agent at hand would next be stepped if it had no pace, leaving out
// guards, work that was put off, and the deadlines before some time. A step takes all results, so it waits for the last.
func (m *Machine) NextMoment(from time.Duration) time.Duration {
	m.readLanes()
	m.walking = false
	earliest := agents.Never
	for _, l := range m.lanes[:m.used] {
		if m.stored(l).Result.Ended() {
			earliest = m.agent.ResultAt()
			break
		}
		m.SwitchTo(l.call)
		for _, watch := range m.sites[l.at].Watches {
			n := &m.insts[watch.Node]
			if watch.Timed && !n.Is(program.Periodic) && (watch.Node != l.at || l.result != pending) && *m.mem.Time(n, program.Deadline) >= from {
				earliest = min(earliest, *m.mem.Time(n, program.Deadline))
			}
		}
	}
	m.SwitchTo(0)
	return earliest
}
