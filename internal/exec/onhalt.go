package exec

import "github.com/archebt/arche-bt/internal/program"

// interrupt does what node i does when it is halted, once all below it has been left.
func (m *Machine) interrupt(i index) {
	switch n := &m.insts[i]; {
	case n.Op == program.OpResuming && n.Is(program.Rewind):
		clear(m.mem.Bits(i, 0))
	case n.Op == program.OpOnHalt && m.world.Alive(m.place.Agent) && !m.departing:
		m.epoch++
		m.enter(m.insts[i+1].End) // it is instant and opens no lane, so it moves no cursor
	}
}
