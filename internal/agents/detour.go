package agents

import "github.com/archebt/arche-bt/internal/program"

// Detour keeps an agent whose tree was edited from repeating or missing work. It is taken once.
type Detour struct {
	// Node is passed over, with the result that it had. If Back, it is the one that runs,
	// and its end leads back to the first child of its sequence, after which it too is passed over.
	Node         program.Index
	Failed, Back bool
	// Until is the ancestor with whose run, or round, the detour ends.
	Until program.Index
	Tree  uint16
}

// Detours returns the agent's, which few ever have.
func (a Agent) Detours() []Detour { return a.table.detours[a.entity.ID()] }

// SetDetours replaces them.
func (a Agent) SetDetours(detours []Detour) {
	if len(detours) == 0 {
		delete(a.table.detours, a.entity.ID())
	} else {
		a.table.detours[a.entity.ID()] = detours
	}
}

// HasDetours reports whether any agent has one.
func (t *Table) HasDetours() bool { return len(t.detours) > 0 }
