package engine

import "log/slog"

// maxProblems bounds what is remembered of them, and so how many are told.
const maxProblems = 1000

// IsNewProblem reports whether a cause has not been told yet. A game may meet one for every agent in every frame.
func (b *Behaviours) IsNewProblem(cause string) bool {
	isNew := !b.told[cause] && len(b.told) < maxProblems
	if isNew {
		b.told[cause] = true
	}
	return isNew
}

// Complain tells the game of a mistake that does not stop it.
func (b *Behaviours) Complain(problem error) {
	if b.settings.Complain != nil {
		b.settings.Complain(problem)
	} else {
		slog.Error("bttask: " + problem.Error())
	}
}
