package exec

import "github.com/archebt/arche-bt/internal/program"

func (m *Machine) isCounted(i index) bool { return len(m.tree.Operands[i]) > 0 }

// spent is the result of a counted loop that has no round left.
func spent(n *program.Inst) result { return program.Verdict(n.Is(program.StopsAtFailure)) }

func (m *Machine) beginLoop(i index, n *program.Inst) result {
	switch {
	case !m.isCounted(i):
	case !m.Prime(i):
		return failure
	case *m.mem.Word(n, program.Rounds) == 0:
		return spent(n)
	}
	return m.descend(i, i+1)
}

// loop goes round until a child takes time, the loop ends, or a round has taken no time.
func (m *Machine) loop(i, child index, answer result, fresh bool) result {
	n := &m.insts[i]
	roundIsFresh := fresh && child == i+1
	for ; answer != running; answer = m.enter(child) {
		if n.StopsAt(answer) {
			if answer.Failed() && n.Result == success {
				return success
			}
			return answer
		}
		if child = m.insts[child].End; child < n.End {
			continue
		}
		if m.endDetours(i); m.isCounted(i) {
			// An unlimited count never runs out.
			if left := m.mem.Word(n, program.Rounds); *left == 0 || *left == 1 {
				return spent(n)
			} else if *left > 0 {
				*left--
			}
		}
		if child = i + 1; !m.waitedWithin(i) && roundIsFresh && !n.Is(program.Eager) || n.Is(program.Yield) {
			return m.postpone(child)
		}
		roundIsFresh = true
	}
	return running
}
