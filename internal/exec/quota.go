package exec

import (
	"time"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/program"
)

// A cooldown and a limit keep one number from run to run: in a word of their own or, to share it, in a key.

func (m *Machine) quotaWord(i index) *int64 {
	if m.insts[i].Op == program.OpCooldown {
		return m.mem.Word(&m.insts[i], program.ReadyAt)
	}
	return m.mem.Word(&m.insts[i], program.Runs)
}

func (m *Machine) quota(i index) (_ int64, ok bool) {
	if m.tree.Operand(i, program.Second).Source == program.Omitted {
		return *m.quotaWord(i), true
	}
	return m.count(i, program.Second)
}

func (m *Machine) setQuota(i index, number int64) (ok bool) {
	key := m.tree.Operand(i, program.Second)
	if key.Source == program.Omitted {
		*m.quotaWord(i) = number
		return true
	}
	m.epoch++
	return m.canRead(key) && m.setCount(key, number)
}

// canRead reports whether the frames of an operand's variables are open, as they are inside its node.
func (m *Machine) canRead(o *program.Operand) bool {
	for _, arg := range o.Args {
		if !m.canRead(arg) {
			return false
		}
	}
	return o.Source != program.InVariable || m.mem.IsOpen(o.Variable.Frame)
}

// reset makes a cooldown ready, or gives a limit its runs back. It reports whether its key, if it has one, was there.
func (m *Machine) reset(i index) bool {
	m.effects++
	return m.setQuota(i, 0)
}

// ResetAtRest resets a node for the agent at hand, between its steps.
func (m *Machine) ResetAtRest(i program.Index) {
	m.readLanes()
	m.reset(i)
	m.walking = false
}

// cooldownTime is the agent's own, unless other agents may share the key.
func (m *Machine) cooldownTime(i index) time.Duration {
	if m.tree.Operand(i, program.Second).Source > program.InComponent {
		return m.env.Agents.Clock().Read().Now
	}
	return m.now
}

func (m *Machine) beginCooldown(i index) result {
	readyAt, ok := m.quota(i)
	return m.descendIf(ok && m.cooldownTime(i) >= time.Duration(readyAt) && m.Prime(i), i, i+1)
}

// CoolDown starts the wait of a cooldown that the agent is inside, as its child has ended or was still running.
func (m *Machine) CoolDown(i program.Index, answer program.Result) {
	held := m.mem.Time(&m.insts[i], program.Held)
	length := *held - 1
	if *held = 0; length >= 0 && m.counts(i, answer) {
		m.setQuota(i, int64(agents.Later(m.cooldownTime(i), length)))
	}
}

func (m *Machine) counts(i index, answer result) bool {
	return !m.insts[i].Is(program.OnSuccess) || answer.Ended() && !answer.Failed()
}

func (m *Machine) beginLimit(i index, n *program.Inst) result {
	limit, ok := m.count(i, program.First)
	switch runs, known := m.quota(i); {
	case !ok || !known:
		return failure
	case runs < limit:
		return m.descend(i, i+1)
	case runs > 0 && n.Is(program.Replay):
		return program.Verdict(*m.mem.Word(n, program.LastFailed) == 0)
	}
	return n.Result
}

func (m *Machine) countRun(i index, answer result) result {
	if runs, known := m.quota(i); known && m.counts(i, answer) {
		m.setQuota(i, runs+1)
		*m.mem.Word(&m.insts[i], program.LastFailed) = int64(answer & 1)
	}
	return answer
}
