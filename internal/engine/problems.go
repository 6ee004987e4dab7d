package engine

import (
	"log/slog"

	"github.com/archebt/arche-bt/internal/exec"
)

// maxProblems bounds what is remembered of them, and so how many are told.
const maxProblems = 1000

// IsNewProblem reports whether a cause has not been told yet. A game may meet one for every agent in every frame.
func (b *Behaviours) IsNewProblem(cause string) bool {
	b.team.told.Lock()
	defer b.team.told.Unlock()
	isNew := !b.told[cause] && len(b.told) < maxProblems
	if isNew {
		b.told[cause] = true
	}
	return isNew
}

// Complain tells the game of a mistake that does not stop it.
func (b *Behaviours) Complain(problem error) {
	switch {
	case b.team.sharing:
		step := b.team.caller().machine.Leftovers()
		step.Problems = append(step.Problems, exec.Problem{Cause: problem.Error(), Err: problem})
	case b.settings.Complain != nil:
		b.settings.Complain(problem)
	default:
		slog.Error("bttask: " + problem.Error())
	}
}

func (b *Behaviours) tellProblems(step *exec.Step) {
	for len(step.Problems) > 0 {
		problem := step.Problems[0]
		if step.Problems = step.Problems[1:]; b.IsNewProblem(problem.Cause) {
			b.Complain(problem.Err)
		}
	}
}
